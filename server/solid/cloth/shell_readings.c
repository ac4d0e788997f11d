/* How hard a mesh's triangles are pulled. */
#include "solid/cloth/shell.h"

/* One triangle's share of membrane_measure. */
typedef struct {
    float strains[2];
    float shear; /* N/m, over `stretch` */
} reading;

static reading read_triangle(const cloth *fabric, int index) {
    const membrane_block *block = &fabric->shell->membranes[index / LANES];
    const int lane = index % LANES;
    vec3 edges[2], threads[2];
    for (int i = 0; i < 2; i++)
        edges[i] = nodes_edge(&fabric->nodes, block->corners[0][lane], block->corners[i + 1][lane]);
    for (int i = 0; i < 2; i++)
        threads[i] = edges[0] * block->threads[i][0][lane] + edges[1] * block->threads[i][1][lane];
    float squares[2] = {vec3_dot(threads[0], threads[0]), vec3_dot(threads[1], threads[1])};
    float product = vec3_dot(threads[0], threads[1]), mean = (squares[0] + squares[1]) / 2, slant = block->slant[lane];
    if (!block->woven[lane]) {
        float radius = sqrtf((squares[0] - mean) * (squares[0] - mean) + product * product);
        squares[0] = mean + radius;
        squares[1] = float_max(mean - radius, 0);
    }
    return (reading){.strains = {(sqrtf(squares[0]) - block->rest[0][lane]) * block->gauge[lane],
                                 sqrtf(squares[1]) - block->rest[1][lane]},
                     .shear = block->shear[lane] * (product - slant * mean) * sqrtf(1 - slant * slant)};
}

strain_range shell_triangle_strains(const cloth *fabric, int index) {
    reading now = read_triangle(fabric, index);
    return strain_range_of(now.strains[0], now.strains[1]);
}

float shell_triangle_tension(const cloth *fabric, int index) {
    reading now = read_triangle(fabric, index);
    wide stiffening,
        pulls = weave_effective_strain(&fabric->springs, (wide){now.strains[0], now.strains[1]}, &stiffening);
    return (float)fabric->def->material.stretch * weave_principal(pulls[0], pulls[1], now.shear);
}
