/* The drag of liquid that slides along cloth. Faces only tie the two together across the cloth, so without this a sheet
 * would slice through a pool as through a vacuum, and honey would skate on it.
 *
 * The stress is the slip times a grip. A step can only bear a weak grip, so the rest is carried over from the last
 * step's stress, which in steady flow makes up the whole (an augmented Lagrangian). */
#include "coupling/coupling.h"

/* The least grip, in a cell's mass for each area and fall time. Under water it is about that of water's boundary layer
 * at 10 Hz. With air on one side it is more, which stands for the cling that the grid is too coarse for: the surface is
 * only placed to a tenth of a cell, and that error would keep a floating sheet flapping. */
static const float BOUNDARY_LAYER = 0.015F, CLING = 0.15F;

/* The most that a step bears, in a cell's mass for each area and step. From 0.5, a free sheet would ring. */
static const float BEARABLE = 0.15F;

typedef struct {
    float grip; /* kg/s, on a face */
    float kept; /* of the last step's force */
} shear_law;

static shear_law law_of(const liquid *water, float least, float dt) {
    const float over_half_a_cell = 2;
    float whole =
        float_max(over_half_a_cell * liquid_diffusion_number(&water->params, dt), least * dt / water->params.fall_time);
    float borne = float_min(whole, BEARABLE);
    return (shear_law){borne * liquid_cell_mass(&water->params) / dt, 1 - borne / whole};
}

/* `laws` are those with air on one side, and with none. */
static shear_law law_for(const cloth_face *face, const shear_law laws[2]) {
    return laws[face->rubbed[0] && face->rubbed[1]];
}

/* Which side of a vertex a side of a face is: 0 for the front. */
static int side_of(const coupled_vertex *vertex, const cloth_face *face, int above) {
    return (vec3_dot(face->normal, vertex->normal) > 0) != above;
}

static coupled_vertex *corner_of(const coupling *link, const face_hit *hit, int corner) {
    return &link->vertices.at[link->triangles.at[hit->triangle].vertex[corner]];
}

/* The vertices' dashpots took `grip` x their change of velocity off the last step's force. */
static void recall(const coupling *link, const shear_law laws[2]) {
    for (const face_hit *hit = link->hits.at; hit < link->hits.at + link->hits.count; hit++) {
        cloth_face *face = &link->faces.at[hit->face];
        const shear_law law = law_for(face, laws);
        for (int corner = 0; corner < 3; corner++) {
            const coupled_vertex *vertex = corner_of(link, hit, corner);
            const float share = hit->weights[corner] / (float)face->hits;
            face->change += vertex->change * share;
            for (int above = 0; above < 2; above++)
                face->shear[above] +=
                    (vertex->shear[side_of(vertex, face, above)] - vertex->change * law.grip) * (share * law.kept);
        }
    }
}

static vec3 along_cloth(const cloth_face *face, vec3 a) { return a - face->normal * vec3_dot(a, face->normal); }

/* kg/s by axis: what steadies the cloth against the stress. It has nothing to steady square to the cloth. */
static vec3 dashpot_of(const cloth_face *face, shear_law law) {
    return quad_min(2 * (vec3_all(1) - face->normal * face->normal), vec3_all(1)) * law.grip;
}

/* 1 for a cell that has half of a full one's particles to push on, along every axis. */
static float sturdiness(const liquid *water, int cell) {
    vec3 weights = grid_cell_weights(&water->grid, cell);
    float least = float_min(float_min(weights[0], weights[1]), weights[2]);
    return float_min(2 * least / (float)water->params.def->particles_per_cell, 1);
}

/* A face stands for an area of cloth of its own times the normal's part along its axis. The liquid also gets back what
 * the dashpots took in the last step, so that momentum is kept. */
static void rub(liquid *water, cloth_face *face, shear_law law, float dt) {
    for (int above = 0; above < 2; above++) {
        const int cell = face->cell[above];
        if (!face->rubbed[above]) continue;
        face->rubbing[above] = face->normal[face->axis] * sturdiness(water, cell);
        vec3 slip = grid_cell_relative_velocity(&water->grid, cell, face->velocity);
        face->shear[above] = along_cloth(face, face->shear[above] + slip * law.grip);
        grid_add_cell_impulse(&water->grid, cell,
                              (face->change * dashpot_of(face, law) - face->shear[above]) *
                                  (face->rubbing[above] * dt));
    }
}

static void hand_over(const coupling *link, const face_hit *hit, const shear_law laws[2]) {
    const cloth_face *face = &link->faces.at[hit->face];
    const vec3 dashpot = dashpot_of(face, law_for(face, laws));
    for (int corner = 0; corner < 3; corner++) {
        coupled_vertex *vertex = corner_of(link, hit, corner);
        for (int above = 0; above < 2; above++) {
            if (!face->rubbed[above]) continue;
            const float faces = hit->weights[corner] / (float)face->hits * face->rubbing[above];
            const int side = side_of(vertex, face, above);
            vertex->shear[side] += face->shear[above] * faces;
            vertex->sheared_faces[side] += faces;
            vertex->grip += dashpot * faces;
        }
    }
}

void coupling_shear(coupling *link, const liquid_step *step) {
    liquid *water = link->water;
    const shear_law laws[2] = {law_of(water, CLING, step->dt), law_of(water, BOUNDARY_LAYER, step->dt)};
    coupled_vertex *const first = link->vertices.at, *const last = first + link->vertices.count;
    for (cloth_face *face = link->faces.at; face < link->faces.at + link->faces.count; face++)
        for (int above = 0; above < 2; above++)
            face->rubbed[above] = grid_is_over_half_full(&water->grid, face->cell[above]);
    recall(link, laws);
    for (cloth_face *face = link->faces.at; face < link->faces.at + link->faces.count; face++)
        rub(water, face, law_for(face, laws), step->dt);
    for (coupled_vertex *vertex = first; vertex < last; vertex++) vertex->shear[0] = vertex->shear[1] = vec3_all(0);
    for (int index = 0; index < link->hits.count; index++) hand_over(link, &link->hits.at[index], laws);
    for (coupled_vertex *vertex = first; vertex < last; vertex++)
        for (int side = 0; side < 2; side++) {
            vertex->force += vertex->shear[side];
            vertex->shear[side] /= float_max(vertex->sheared_faces[side], 1e-3F);
        }
}
