/* Wringing: cloth that is pressed, stretched or creased has less room between its fibres. All of it is tuned by eye. */
#include "solid/cloth/moisture.h"

/* The three loads, as lanes of a vector: pressure in Pa, strain along the weave, and curvature x thickness. */
enum { PRESSURE, STRAIN, CREASE };

/* Each does nothing up to the first value. The second more, of any one, takes half of the room that can be taken. */
static const vec3 HARMLESS = {40, 0.02F, 0.04F, 0}, HALVING = {200, 0.1F, 0.1F, 1};
static const float MOST_TAKEN = 0.75F;

static vec3 load_on(const moisture *damp, int index, const int corners[3]) {
    const cloth *fabric = damp->fabric;
    float force = 0, area = TINY_SQUARE, curvature_squared = 0;
    for (int i = 0; i < 3; i++) {
        const int from = corners[i], to = corners[(i + 1) % 3];
        const vec3 turn = vec3_load(fabric->nodes.normal, to) - vec3_load(fabric->nodes.normal, from);
        const vec3 edge = nodes_edge(&fabric->nodes, from, to);
        curvature_squared = float_max(curvature_squared, vec3_dot(turn, turn) / (vec3_dot(edge, edge) + TINY_SQUARE));
        force += fabric->nodes.contact_force[from];
        area += fabric->area[from];
    }
    return (vec3){force / area, cloth_triangle_strains(fabric, index).most,
                  sqrtf(curvature_squared) * (float)fabric->def->material.thickness, 0};
}

/* Each vertex gets the worst of its triangles. */
static void find_loads(moisture *damp) {
    const cloth *fabric = damp->fabric;
    for (int vertex = 0; vertex < fabric->nodes.count; vertex++) damp->vertices[vertex].load = vec3_all(0);
    for (int index = 0; index < cloth_triangle_count(fabric); index++) {
        int corners[3];
        cloth_triangle(fabric, index, corners);
        for (int i = 0; i < 3; i++) corners[i] %= fabric->nodes.count;
        const vec3 load = load_on(damp, index, corners);
        for (int i = 0; i < 3; i++) damp->vertices[corners[i]].load = quad_max(load, damp->vertices[corners[i]].load);
    }
}

void moisture_squeeze(moisture *damp, float renewed) {
    find_loads(damp);
    for (int i = 0; i < damp->fabric->nodes.count; i++) {
        moist_vertex *vertex = &damp->vertices[i];
        if (!damp->started && damp->fabric->shell) vertex->own_crease = vertex->load[CREASE];
        vertex->load[CREASE] -= vertex->own_crease;
        const vec3 loads = quad_max(vertex->load - HARMLESS, vec3_all(0)) / HALVING;
        const float load = float_min(loads[PRESSURE] + loads[STRAIN] + loads[CREASE], 1e6F);
        vertex->squeezed += (MOST_TAKEN * load / (1 + load) - vertex->squeezed) * renewed;
        damp->capacity[i] = moisture_soaked(damp, i) * (1 - vertex->squeezed);
    }
    damp->started = true;
}
