#include "solid/solid.h"

bool solid_set_init(solid_set *set, int deformable_count, int rigid_count) {
    solid *all = memory_allocate((size_t)deformable_count + (size_t)rigid_count + 1, sizeof *all);
    *set = (solid_set){0};
    if (!all) return false;
    set->deformable = all;
    set->rigid = set->deformable + deformable_count;
    set->walls = set->rigid + rigid_count;
    set->deformable_count = deformable_count;
    set->rigid_count = rigid_count;
    return true;
}

void solid_set_free(solid_set *set) {
    memory_free(set->deformable);
    list_free(&set->volumes.rows);
    list_free(&set->volumes.entries);
}

/* The walls are planes along the axes, so a node's contact with them is a bound on each of its coordinates. Beyond an
 * open side the bound is the domain's longest side away. */
static void set_limits(const solid_set *set, const solid *body) {
    const domain *box = set->surroundings.box;
    const surface *walls = &set->walls->surface;
    const double longest = domain_longest_side(box);
    node_set *nodes = body->nodes;
    node_limits *limits = &nodes->limits;
    for (int axis = 0; axis < box->dimensions; axis++) {
        const double size = box->cells[axis] * box->cell;
        const double gap = fmin(fmax(set->surroundings.clearance, body->surface.material.thickness / 2), size / 2);
        const bool wall_below = wall_surface_closes(&walls->walls, 2 * axis);
        const bool wall_above = wall_surface_closes(&walls->walls, 2 * axis + 1);
        limits->pin_low[axis] = nodes_to_fixed(nodes, wall_below ? 0 : -longest);
        limits->pin_high[axis] = nodes_to_fixed(nodes, size + (wall_above ? 0 : longest));
        limits->low[axis] = limits->pin_low[axis] + (wall_below ? nodes_to_fixed(nodes, gap) : 0);
        limits->high[axis] = limits->pin_high[axis] - (wall_above ? nodes_to_fixed(nodes, gap) : 0);
    }
    limits->friction = (float)surface_friction(&walls->material, &body->surface.material);
}

static float size_of(const deformable_surface *sheet) {
    vec3 low = sheet->rest[0], high = low;
    for (int node = 1; node < sheet->nodes->count; node++) {
        low = quad_min(low, sheet->rest[node]);
        high = quad_max(high, sheet->rest[node]);
    }
    return vec3_length(high - low);
}

static void check_deformable(const solid *body) {
    const deformable_surface *sheet = &body->surface.deformable;
    ASSERT(body->surface.form == SURFACE_DEFORMABLE);
    ASSERT(body->nodes && body->pins && body->model && sheet->nodes == body->nodes);
    ASSERT(sheet->piece_count > 0 && sheet->piece_ends[sheet->piece_count - 1] == body->nodes->count);
    const int corners = (sheet->is_ribbon ? 2 : 1) * body->nodes->count;
    for (int triangle = 0; triangle < sheet->triangle_count; triangle++)
        for (int corner = 0; corner < 3; corner++) ASSERT_INDEX(sheet->triangles[triangle][corner], corners);
}

void solid_set_update(solid_set *set, const solid_surroundings *surroundings) {
    ASSERT(set->walls->surface.form == SURFACE_WALLS);
    for (int i = 0; i < set->rigid_count; i++) ASSERT(set->rigid[i].surface.form == SURFACE_RIGID);
    set->surroundings = *surroundings;
    set->node_count = set->triangle_count = 0;
    for (solid *body = set->deformable; body < set->deformable + set->deformable_count; body++) {
        if (CHECKED_BUILD) check_deformable(body);
        ASSERT(body->nodes->unit == set->deformable->nodes->unit); /* so that positions can be subtracted */
        body->first_node = set->node_count;
        body->first_triangle = set->triangle_count;
        set->node_count += body->nodes->count;
        set->triangle_count += body->surface.deformable.triangle_count;
        body->size = size_of(&body->surface.deformable);
        set_limits(set, body);
    }
}

void solid_set_begin_frame(solid_set *set) {
    for (solid *body = set->deformable; body <= set->walls; body++) {
        memset(body->impulse, 0, sizeof body->impulse);
        for (int i = 0; body->pins && i < body->pins->rows.count; i++)
            memset(body->pins->rows.at[i].impulse, 0, sizeof body->pins->rows.at[i].impulse);
    }
}

void solid_set_serialize_loads(solid_set *set, snapshot *state) {
    snapshot_array(state, "impulse", SNAPSHOT_DOUBLES, SNAPSHOT_COLUMN(set->rigid, set->rigid_count, impulse));
}
