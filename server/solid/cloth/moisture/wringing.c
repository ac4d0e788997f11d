#include "solid/cloth/moisture/wringing.h"

/* The three loads, as lanes of a vector. */
enum { PRESSURE, STRAIN, CREASE };

/* The onsets, the scales and q_max. All are tuned by eye: they trade how much a twist wrings out against how much cloth
 * that only hangs or lies in folds can hold. */
static const vec3 WRINGING_ONSET = {40, 0.02F, 0.04F, 0}, WRINGING_SCALE = {200, 0.1F, 0.1F, 1};
static const float MAX_LOST_ROOM = 0.75F;

static const float HUGE_LOAD = 1e6F; /* guards against dividing one infinity by another */

bool wringing_init(wringing_state *wringing, int node_count) {
    const size_t count = (size_t)node_count;
    *wringing = (wringing_state){.lost_room = memory_allocate(count, sizeof *wringing->lost_room),
                                 .rest_crease = memory_allocate(count, sizeof *wringing->rest_crease),
                                 .loads = memory_allocate(count, sizeof *wringing->loads)};
    return wringing->lost_room && wringing->rest_crease && wringing->loads;
}

void wringing_free(wringing_state *wringing) {
    memory_free(wringing->lost_room);
    memory_free(wringing->rest_crease);
    memory_free(wringing->loads);
}

/* A triangle's curvature is the fastest that the normal turns along any of its sides. */
static vec3 loads_on(const moisture_substrate *substrate, int triangle, const int corners[3]) {
    const node_set *nodes = substrate->nodes;
    float force = 0, area = TINY_SQUARE, curvature_squared = 0;
    for (int i = 0; i < 3; i++) {
        const int from = corners[i], to = corners[(i + 1) % 3];
        const vec3 turn = vec3_load(nodes->normal, to) - vec3_load(nodes->normal, from);
        const vec3 edge = nodes_edge(nodes, from, to);
        curvature_squared = float_max(curvature_squared, vec3_dot(turn, turn) / (vec3_dot(edge, edge) + TINY_SQUARE));
        force += nodes->contact_force[from];
        area += substrate->surface->area[from];
    }
    return (vec3){force / area, elastic_triangle_strains(substrate->elastic, triangle).most,
                  sqrtf(curvature_squared) * (float)substrate->def->material.thickness, 0};
}

static void find_loads(const moisture_substrate *substrate, vec3 *loads) {
    const deformable_surface *sheet = substrate->surface;
    const int count = substrate->nodes->count;
    memset(loads, 0, (size_t)count * sizeof *loads);
    for (int triangle = 0; triangle < sheet->triangle_count; triangle++) {
        int corners[3];
        for (int i = 0; i < 3; i++) corners[i] = sheet->triangles[triangle][i] % count;
        const vec3 own = loads_on(substrate, triangle, corners);
        for (int i = 0; i < 3; i++) loads[corners[i]] = quad_max(own, loads[corners[i]]);
    }
}

void wringing_update(wringing_state *wringing, const moisture_substrate *substrate, float share) {
    find_loads(substrate, wringing->loads);
    const bool takes_rest_crease = !wringing->has_started && substrate->def->shape.mesh;
    for (int node = 0; node < substrate->nodes->count; node++) {
        vec3 loads = wringing->loads[node];
        if (takes_rest_crease) wringing->rest_crease[node] = loads[CREASE];
        loads[CREASE] -= wringing->rest_crease[node];
        const vec3 terms = quad_max(loads - WRINGING_ONSET, vec3_all(0)) / WRINGING_SCALE;
        const float load = float_min(terms[PRESSURE] + terms[STRAIN] + terms[CREASE], HUGE_LOAD);
        wringing->lost_room[node] += (MAX_LOST_ROOM * load / (1 + load) - wringing->lost_room[node]) * share;
    }
    wringing->has_started = true;
    wringing->since_update = 0;
}
