#include "coupling/forces/shear.h"

#include "liquid/friction/wall_law.h"

/* With air on one side, the least rate in c_full, for each fall time. The free surface is only placed to a tenth of a
 * cell, and that error would keep a floating sheet flapping. Tuned by eye. */
static const float FLOATING_SHEAR = 0.15F;

/* Cells in a fall time: the speed of that flapping. The least stress grows no further with speed, so that a flow has
 * only the friction of the law of the wall. Tuned by eye. */
static const float FLAPPING_SPEED = 0.1F;

/* The greatest c, in ρh³ / Δt. From 0.5, a free sheet rings. */
static const float STABLE_SHEAR = 0.15F;

/* A cell whose share_to_push is under this holds no even layer: a quarter of a cell is the least that can be liquid. */
static const float LEAST_SHARE_MADE_UP = 0.5F;

/* In faces. A node's τ is a mean over its wet area, which is taken to be at least this. */
static const float LEAST_AREA = 1e-3F;

typedef struct {
    shear *set;
    const blocked_faces *blocked;
    coupled_node *nodes;
} shear_pass;

bool shear_init(shear *set, int node_count) {
    if (!list_renew(&set->nodes, node_count)) return false;
    for (int i = 0; i < node_count; i++) set->nodes.at[i] = (sheared_node){0};
    return true;
}

void shear_free(shear *set) {
    list_free(&set->nodes);
    list_free(&set->faces);
}

/* From 0 to 1. A cell with under half of a full one's particles along some axis takes so much less force, which would
 * otherwise fling the few that it has. */
static float share_to_push(const liquid_params *params, const liquid_grid *grid, int cell) {
    const vec3 weights = grid_cell_weights(grid, cell);
    const float least = float_min(float_min(weights[0], weights[1]), weights[2]);
    return float_min(2 * least / (float)params->def->particles_per_cell, 1);
}

static float sliding_speed(const liquid_grid *grid, const blocked_face *face, int above) {
    const vec3 relative = grid_cell_relative_velocity(grid, face->cell[above], face->velocity);
    return vec3_length(relative - face->normal * vec3_dot(relative, face->normal));
}

/* Sets the coefficients for one wet side of a face. Where that is the foot of a column, eddies also share the stress
 * out along the column. */
static void apply_wall_law(const blocked_face *face, int above, const liquid_params *params, float dt,
                           liquid_grid *grid, friction_scratch *scratch, sheared_face *state) {
    const float distance = face->distance[above], speed = sliding_speed(grid, face, above);
    float drag; /* m/s: the law's c */
    if (boundary_layer_axis(face->normal) == face->axis) {
        const column_foot foot = {.cell = face->cell[above],
                                  .side = 2 * face->axis + !above,
                                  .distance = distance,
                                  .hidden = boundary_layer_hidden(distance, DEFORMABLE_STANDOFF),
                                  .normal = face->normal,
                                  .velocity = face->velocity,
                                  .is_stress_applied = true};
        const column_friction column = boundary_layer_slow(params, dt, &foot, grid, scratch);
        state->unseen[above] = 1 - scratch->seen.at[foot.cell / LANES][grid_lane_of(foot.cell)] / column.first_mass;
        /* A thin layer is to have its whole drag, though it takes only a share of any force. */
        drag = column.drag / float_max(share_to_push(params, grid, foot.cell), LEAST_SHARE_MADE_UP);
    } else {
        drag = wall_law_at(params, speed, (distance * face->normal[face->axis] + 0.5F) / 2, 0).drag;
    }
    const float flapping = FLAPPING_SPEED * liquid_fall_speed(params);
    if (!state->is_wet[!above])
        drag = float_max(drag, FLOATING_SHEAR * liquid_fall_speed(params) * flapping / float_max(speed, flapping));
    const float full = drag * dt / (float)params->cell; /* c_full, in ρh³ / Δt */
    state->drag[above] = float_min(full, STABLE_SHEAR) * liquid_cell_mass(params) / dt;
    state->kept[above] = 1 - STABLE_SHEAR / float_max(full, STABLE_SHEAR);
}

/* Which side of a node a side of a face is: 0 for the front. */
static int side_of(const coupled_node *node, const blocked_face *face, int above) {
    return (vec3_dot(face->normal, node->normal) > 0) != above;
}

/* kg/s by axis: the dashpot. Square to the surface there is no shear for it to steady, so it fades on an axis that is
 * within 45° of the normal. */
static vec3 dashpot_of(const blocked_face *face, float drag) {
    return quad_min(2 * (vec3_all(1) - face->normal * face->normal), vec3_all(1)) * drag;
}

/* Brings the last step's τ from the nodes to the faces. What really acted was τ less the dashpot's force. */
static void gather_from_node(const shear_pass *pass, const face_weight *entry) {
    const blocked_face *face = &pass->blocked->faces.at[entry->face];
    sheared_face *state = &pass->set->faces.at[entry->face];
    const coupled_node *node = &pass->nodes[entry->node];
    const vec3 *last = pass->set->nodes.at[entry->node].force;
    state->velocity_change += node->velocity_change * entry->weight;
    for (int above = 0; above < 2; above++)
        state->force[above] += (last[side_of(node, face, above)] - node->velocity_change * state->drag[above]) *
                               (entry->weight * state->kept[above]);
}

/* Finds τ⁺, and gives the liquid its side of it. The faces of all three axes share the surface's area, each by the
 * normal's component along its axis. */
static void push_liquid(const blocked_face *face, sheared_face *state, const liquid_params *params, float dt,
                        liquid_grid *grid) {
    for (int above = 0; above < 2; above++) {
        const int cell = face->cell[above];
        if (!state->is_wet[above]) continue;
        state->area[above] = face->normal[face->axis] * share_to_push(params, grid, cell);
        const vec3 force =
            state->force[above] + grid_cell_relative_velocity(grid, cell, face->velocity) * state->drag[above];
        state->force[above] = force - face->normal * vec3_dot(force, face->normal);
        const vec3 given_back = state->velocity_change * dashpot_of(face, state->drag[above]);
        state->net_force += (state->force[above] - given_back) * state->area[above];
        grid_add_cell_impulse(
            grid, cell, (given_back - state->force[above]) * (state->area[above] * dt * (1 - state->unseen[above])));
    }
}

static void scatter_to_node(const shear_pass *pass, const face_weight *entry) {
    const blocked_face *face = &pass->blocked->faces.at[entry->face];
    const sheared_face *state = &pass->set->faces.at[entry->face];
    coupled_node *node = &pass->nodes[entry->node];
    sheared_node *sums = &pass->set->nodes.at[entry->node];
    for (int above = 0; above < 2; above++) {
        if (!state->is_wet[above]) continue;
        const float area = entry->weight * state->area[above];
        const int side = side_of(node, face, above);
        sums->force[side] += state->force[above] * area;
        sums->area[side] += area;
        node->shear_drag += dashpot_of(face, state->drag[above]) * area;
    }
}

bool shear_apply(shear *set, const blocked_faces *blocked, const face_weights *weights, const liquid_params *params,
                 float dt, liquid_grid *grid, friction_scratch *scratch, coupled_nodes *nodes) {
    ASSERT(set->nodes.count == nodes->nodes.count);
    const shear_pass pass = {set, blocked, nodes->nodes.at};
    if (!list_renew(&set->faces, blocked->faces.count)) return false;
    for (int i = 0; i < set->faces.count; i++) {
        const blocked_face *face = &blocked->faces.at[i];
        sheared_face *state = &set->faces.at[i];
        *state = (sheared_face){
            .is_wet = {grid_is_over_half_full(grid, face->cell[0]), grid_is_over_half_full(grid, face->cell[1])}};
        for (int above = 0; above < 2; above++)
            if (state->is_wet[above]) apply_wall_law(face, above, params, dt, grid, scratch, state);
    }
    for (int i = 0; i < weights->entries.count; i++) gather_from_node(&pass, &weights->entries.at[i]);
    for (int i = 0; i < set->faces.count; i++) push_liquid(&blocked->faces.at[i], &set->faces.at[i], params, dt, grid);

    /* Each node sums its force, and then keeps the mean over its area as its τ. */
    for (int i = 0; i < set->nodes.count; i++) set->nodes.at[i] = (sheared_node){0};
    for (int i = 0; i < weights->entries.count; i++) scatter_to_node(&pass, &weights->entries.at[i]);
    for (int i = 0; i < set->nodes.count; i++)
        for (int side = 0; side < 2; side++) {
            sheared_node *sums = &set->nodes.at[i];
            pass.nodes[i].force += sums->force[side];
            sums->force[side] /= float_max(sums->area[side], LEAST_AREA);
        }
    return true;
}

void buoyancy_apply(const blocked_faces *blocked, const deformable_surfaces *deformable, const liquid_params *params,
                    const liquid_grid *grid, coupled_nodes *nodes) {
    const double h = params->cell;
    for (int i = 0; i < blocked->crossings.count; i++) {
        const face_crossing *crossing = &blocked->crossings.at[i];
        const blocked_face *face = &blocked->faces.at[crossing->face];
        if (!grid_is_over_half_full(grid, face->cell[0]) || !grid_is_over_half_full(grid, face->cell[1])) continue;
        /* Each layer displaces its own. The grid could not make room for more than a cell. */
        const double depth =
            fmin(deformable_solid_of(deformable, crossing->triangle)->surface.material.displacement, h);
        const double displaced = params->def->density * depth * h * h * face->normal[face->axis];
        const jacobian_row row = deformable_point_row(deformable, crossing->triangle, crossing->weights);
        for (int corner = 0; corner < 3; corner++)
            nodes->nodes.at[row.node[corner]].force -= params->gravity * ((float)displaced * row.weights[corner]);
    }
}
