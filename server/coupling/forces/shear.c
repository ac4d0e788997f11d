#include "coupling/forces/shear.h"

/* The least rate in c_full, for each fall time, with liquid on both sides. It gives about the stress of water's
 * boundary layer at 10 Hz. Tuned by eye. */
static const float SUBMERGED_SHEAR = 0.015F;

/* The same with air on one side. It stands for the cling that the grid is too coarse for: the free surface is only
 * placed to a tenth of a cell, and that error would keep a floating sheet flapping. Tuned by eye. */
static const float FLOATING_SHEAR = 0.15F;

/* The greatest c, in ρh³ / Δt. From 0.5, a free sheet rings. */
static const float STABLE_SHEAR = 0.15F;

/* In faces. A node's τ is a mean over its wet area, which is taken to be at least this. */
static const float LEAST_AREA = 1e-3F;

typedef struct {
    float drag; /* kg/s: c */
    float kept; /* 1 − c / c_full */
} shear_law;

typedef struct {
    shear *set;
    const blocked_faces *blocked;
    const deformable_surfaces *deformable;
    coupled_node *nodes;
    shear_law laws[2]; /* with air on one side, and with none */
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

static shear_law law_of(const liquid_params *params, float least_rate, float dt) {
    const float full = float_max(2 * liquid_diffusion_number(params, dt), least_rate * dt / params->fall_time);
    const float stable = float_min(full, STABLE_SHEAR);
    return (shear_law){stable * liquid_cell_mass(params) / dt, 1 - stable / full};
}

static shear_law law_for(const shear_pass *pass, const sheared_face *state) {
    return pass->laws[state->is_wet[0] && state->is_wet[1]];
}

/* Which side of a node a side of a face is: 0 for the front. */
static int side_of(const coupled_node *node, const blocked_face *face, int above) {
    return (vec3_dot(face->normal, node->normal) > 0) != above;
}

/* kg/s by axis: the dashpot. Square to the surface there is no shear for it to steady, so it fades on an axis that is
 * within 45° of the normal. */
static vec3 dashpot_of(const blocked_face *face, shear_law law) {
    return quad_min(2 * (vec3_all(1) - face->normal * face->normal), vec3_all(1)) * law.drag;
}

/* Brings the last step's τ from the nodes to the faces. What really acted was τ less the dashpot's force. */
static void gather_from_nodes(const shear_pass *pass, const face_crossing *crossing) {
    const blocked_face *face = &pass->blocked->faces.at[crossing->face];
    sheared_face *state = &pass->set->faces.at[crossing->face];
    const shear_law law = law_for(pass, state);
    const jacobian_row row = blocked_crossing_row(pass->blocked, pass->deformable, crossing);
    for (int corner = 0; corner < 3; corner++) {
        const coupled_node *node = &pass->nodes[row.node[corner]];
        const vec3 *last = pass->set->nodes.at[row.node[corner]].force;
        state->velocity_change += node->velocity_change * row.weights[corner];
        for (int above = 0; above < 2; above++)
            state->force[above] += (last[side_of(node, face, above)] - node->velocity_change * law.drag) *
                                   (row.weights[corner] * law.kept);
    }
}

/* From 0 to 1. A cell with under half of a full one's particles along some axis takes so much less force, which would
 * otherwise fling the few that it has. */
static float share_to_push(const liquid_params *params, const liquid_grid *grid, int cell) {
    const vec3 weights = grid_cell_weights(grid, cell);
    const float least = float_min(float_min(weights[0], weights[1]), weights[2]);
    return float_min(2 * least / (float)params->def->particles_per_cell, 1);
}

/* Finds τ⁺, and gives the liquid its side of it. The faces of all three axes share the surface's area, each by the
 * normal's component along its axis. */
static void push_liquid(const blocked_face *face, sheared_face *state, shear_law law, const liquid_params *params,
                        float dt, liquid_grid *grid) {
    for (int above = 0; above < 2; above++) {
        const int cell = face->cell[above];
        if (!state->is_wet[above]) continue;
        state->area[above] = face->normal[face->axis] * share_to_push(params, grid, cell);
        const vec3 force = state->force[above] + grid_cell_relative_velocity(grid, cell, face->velocity) * law.drag;
        state->force[above] = force - face->normal * vec3_dot(force, face->normal);
        const vec3 given_back = state->velocity_change * dashpot_of(face, law);
        grid_add_cell_impulse(grid, cell, (given_back - state->force[above]) * (state->area[above] * dt));
    }
}

static void scatter_to_nodes(const shear_pass *pass, const face_crossing *crossing) {
    const blocked_face *face = &pass->blocked->faces.at[crossing->face];
    const sheared_face *state = &pass->set->faces.at[crossing->face];
    const vec3 dashpot = dashpot_of(face, law_for(pass, state));
    const jacobian_row row = blocked_crossing_row(pass->blocked, pass->deformable, crossing);
    for (int corner = 0; corner < 3; corner++) {
        coupled_node *node = &pass->nodes[row.node[corner]];
        sheared_node *sums = &pass->set->nodes.at[row.node[corner]];
        for (int above = 0; above < 2; above++) {
            if (!state->is_wet[above]) continue;
            const float area = row.weights[corner] * state->area[above];
            const int side = side_of(node, face, above);
            sums->force[side] += state->force[above] * area;
            sums->area[side] += area;
            node->shear_drag += dashpot * area;
        }
    }
}

bool shear_apply(shear *set, const blocked_faces *blocked, const deformable_surfaces *deformable,
                 const liquid_params *params, float dt, liquid_grid *grid, coupled_nodes *nodes) {
    ASSERT(set->nodes.count == nodes->nodes.count);
    const shear_pass pass = {set,
                             blocked,
                             deformable,
                             nodes->nodes.at,
                             {law_of(params, FLOATING_SHEAR, dt), law_of(params, SUBMERGED_SHEAR, dt)}};
    if (!list_renew(&set->faces, blocked->faces.count)) return false;
    for (int i = 0; i < set->faces.count; i++) {
        const int32_t *cell = blocked->faces.at[i].cell;
        set->faces.at[i] =
            (sheared_face){.is_wet = {grid_is_over_half_full(grid, cell[0]), grid_is_over_half_full(grid, cell[1])}};
    }
    for (int i = 0; i < blocked->crossings.count; i++) gather_from_nodes(&pass, &blocked->crossings.at[i]);
    for (int i = 0; i < set->faces.count; i++)
        push_liquid(&blocked->faces.at[i], &set->faces.at[i], law_for(&pass, &set->faces.at[i]), params, dt, grid);

    /* Each node sums its force, and then keeps the mean over its area as its τ. */
    for (int i = 0; i < set->nodes.count; i++) set->nodes.at[i] = (sheared_node){0};
    for (int i = 0; i < blocked->crossings.count; i++) scatter_to_nodes(&pass, &blocked->crossings.at[i]);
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
