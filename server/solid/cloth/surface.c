/* A cloth as triangles, and how hard they are pulled. */
#include "solid/cloth/shell.h"

void cloth_triangle(const cloth *fabric, int index, int corners[3]) {
    if (fabric->shell)
        memcpy(corners, fabric->def->shape.mesh->triangles[index].corners, sizeof(int[3]));
    else
        cloth_def_grid_triangle(fabric->columns, index, corners);
}

static float strain_of(const cloth *fabric, vec3 edge, int along) {
    return vec3_length(edge) / fabric->springs.length[along] - 1;
}

/* N/m. */
static float thread_tension(const cloth *fabric, vec3 edge, int along) {
    wide stiffening;
    wide strain = weave_effective_strain(&fabric->springs, wide_splat(strain_of(fabric, edge, along)), &stiffening);
    return (float)fabric->def->material.stretch * strain[0];
}

float cloth_triangle_tension(const cloth *fabric, int index) {
    if (fabric->shell) return shell_triangle_tension(fabric, index);
    if (cloth_is_strip(fabric))
        return thread_tension(fabric, nodes_edge(&fabric->nodes, index / 2, index / 2 + 1), ALONG_U);
    int corners[3];
    cloth_triangle(fabric, index, corners);
    /* In every other triangle both edges run backwards, which changes nothing here. */
    vec3 v = nodes_edge(&fabric->nodes, corners[0], corners[1]), u = nodes_edge(&fabric->nodes, corners[1], corners[2]);
    float along_u = thread_tension(fabric, u, ALONG_U), along_v = thread_tension(fabric, v, ALONG_V);
    float shear = 2 * fabric->springs.shear * (4 * vec3_dot(u, v) - fabric->springs.skew);
    return weave_principal(along_u, along_v, shear);
}

strain_range cloth_triangle_strains(const cloth *fabric, int index) {
    if (fabric->shell) return shell_triangle_strains(fabric, index);
    if (cloth_is_strip(fabric)) {
        float strain = strain_of(fabric, nodes_edge(&fabric->nodes, index / 2, index / 2 + 1), ALONG_U);
        return (strain_range){strain, strain};
    }
    int corners[3];
    cloth_triangle(fabric, index, corners);
    return strain_range_of(strain_of(fabric, nodes_edge(&fabric->nodes, corners[0], corners[1]), ALONG_V),
                           strain_of(fabric, nodes_edge(&fabric->nodes, corners[1], corners[2]), ALONG_U));
}

double cloth_max_strain(const cloth *fabric) {
    float most = -1;
    for (int index = 0; index < cloth_triangle_count(fabric); index++)
        most = float_max(most, cloth_triangle_strains(fabric, index).most);
    return most;
}
