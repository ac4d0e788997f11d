#include "collision/swept_mesh.h"

/* A patch's gap is its surface's thickness, kept between two shares of a typical edge. */

/* In edges. Much less would cost many impacts. Tuned by eye. */
static const float LEAST_GAP = 0.05F;

/* In edges. More would stiffen folds. Tuned by eye. */
static const float GREATEST_GAP = 0.2F;

/* Of the solid's size. It caps LEAST_GAP, so that a very coarse surface does not hover. Tuned by eye. */
static const float LEAST_GAP_OF_SIZE = 0.003F;

/* Of the patch's own longest edge. A guard against rounding: floats could not tell the sides of a much narrower gap. */
static const float FINEST_GAP = 0.01F;

/* A patch's core is this share of its thickness or its gap, whichever is less. With CCD_END_DISTANCE, jaws can then
 * close to a fiftieth of the thickness. Less would find impacts later, when they are harder to undo. Tuned by eye. */
static const float CORE_SHARE = 0.1F;

/* The least core, of the patch's longest edge and in fixed-point units. Guards against rounding. */
static const float FINEST_CORE = 2e-5F, FINEST_CORE_UNITS = 64;

/* How fast a gap may grow after an edit, as a share of itself in a fall time (solid.h). It is slower than contacts open
 * (see dynamics/contact/contact_batch.c), or CCD would find surfaces at rest too near each other. Tuned by eye. */
static const float GAP_GROWTH_RATE = 3;

/* m, at rest. A chain's segments are all of one length. */
static float longest_edge(const swept_mesh *swept, const patch *shape) {
    const deformable_surface *sheet = &swept_mesh_surface(swept, shape->corner[0])->deformable;
    if (sheet->is_ribbon) return sheet->edge;
    float longest = 0;
    for (int i = 0; i < PATCH_EDGES; i++)
        longest = float_max(longest, vec3_length(swept_mesh_rest(swept, shape->corner[PATCH_EDGE[i][1]]) -
                                                 swept_mesh_rest(swept, shape->corner[PATCH_EDGE[i][0]])));
    return longest;
}

/* m: the gap that a patch's material asks for. */
static float material_gap(const swept_mesh *swept, const patch *shape) {
    const surface *own = swept_mesh_surface(swept, shape->corner[0]);
    const float edge = own->deformable.edge, size = swept_mesh_solid(swept, shape->corner[0])->size;
    const float least = float_min(LEAST_GAP * edge, LEAST_GAP_OF_SIZE * size);
    const float gap = float_clamp((float)own->material.thickness, least, GREATEST_GAP * edge);
    return float_max(gap, FINEST_GAP * longest_edge(swept, shape));
}

/* m: the core that goes with a patch's gap. */
static float material_core(const swept_mesh *swept, const patch *shape) {
    const float thickness = (float)swept_mesh_surface(swept, shape->corner[0])->material.thickness;
    const float finest = float_max(FINEST_CORE * longest_edge(swept, shape), FINEST_CORE_UNITS * swept->unit);
    return float_min(float_max(CORE_SHARE * float_min(thickness, shape->gap), finest), shape->gap);
}

void swept_mesh_update_gaps(swept_mesh *swept, float dt) {
    swept->gaps_are_stale = false;
    for (patch *shape = swept->patches.at; shape < swept->patches.at + swept->patches.count; shape++) {
        const float target = material_gap(swept, shape);
        const float growth = 1 + GAP_GROWTH_RATE * dt / solid_fall_time(swept_mesh_solid(swept, shape->corner[0]));
        shape->gap = float_min(target, shape->gap * growth);
        const float core = material_core(swept, shape);
        shape->core = float_min(core, shape->core * growth);
        swept->gaps_are_stale |= shape->gap < target || shape->core < core;
    }
}

static quad_int position_of(const node_set *nodes, int node) {
    return (quad_int){nodes->position[0][node], nodes->position[1][node], nodes->position[2][node], 0};
}

bool swept_mesh_init(swept_mesh *swept, const solid_set *solids) {
    ASSERT(solids->deformable_count > 0);
    *swept = (swept_mesh){.solids = solids, .unit = (float)solids->deformable->surface.deformable.nodes->unit};
    if (!list_renew(&swept->nodes, solids->node_count)) return false;
    for (int owner = 0; owner < solids->deformable_count; owner++) {
        const solid *body = &solids->deformable[owner];
        const node_set *nodes = body->surface.deformable.nodes;
        for (int node = 0; node < nodes->count; node++) {
            const quad_int at = position_of(nodes, node);
            swept->nodes.at[body->first_node + node] = (swept_node){.start = at, .end = at, .owner = owner};
        }
        if (!patches_append(&swept->patches, body)) return false;
    }
    for (patch *shape = swept->patches.at; shape < swept->patches.at + swept->patches.count; shape++) {
        shape->gap = material_gap(swept, shape);
        shape->core = material_core(swept, shape);
    }
    return true;
}

void swept_mesh_free(swept_mesh *swept) {
    list_free(&swept->nodes);
    list_free(&swept->patches);
}

void swept_mesh_read_ends(swept_mesh *swept) {
    swept_mesh local = *swept; /* a copy, whose members no store can change */
    for (int owner = 0; owner < swept->solids->deformable_count; owner++) {
        const solid *body = &swept->solids->deformable[owner];
        const node_set nodes = *body->surface.deformable.nodes;
        const int first = body->first_node;
        for (int node = 0; node < nodes.count; node++)
            swept_mesh_set_end(&local, first + node, position_of(&nodes, node));
    }
}

vec3 swept_mesh_mean_move(const swept_mesh *swept) {
    vec3 sum = {0};
    for (const swept_node *path = swept->nodes.at; path < swept->nodes.at + swept->nodes.count; path++)
        sum += path->move;
    return sum / (float)swept->nodes.count;
}

void swept_mesh_end_interval(swept_mesh *swept, float span) {
    const vec3 mean = swept_mesh_mean_move(swept);
    swept_node *path = swept->nodes.at;
    swept->relative_speed = 0;
    for (int owner = 0; owner < swept->solids->deformable_count; owner++) {
        const deformable_surface *sheet = &swept->solids->deformable[owner].surface.deformable;
        float squared = 0;
        for (const swept_node *last = path + sheet->nodes->count; path < last; path++) {
            squared = float_max(squared, vec3_dot(path->move - mean, path->move - mean));
            path->start = path->end;
        }
        swept->relative_speed = float_max(swept->relative_speed, sqrtf(squared) / (sheet->edge * span));
    }
}
