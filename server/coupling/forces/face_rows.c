#include "coupling/forces/face_rows.h"

#include "liquid/pressure/forecast.h"

/* Blocked faces make a staircase of a slanted surface, on which liquid would stick. So a face lets through the liquid's
 * velocity along the true surface, its *slip*, less this share in each fall time. That brings a pond to rest. Tuned by
 * eye. */
static const float SLIP_DRAG = 0.225F;

/* Cells in a fall time: a speed that a stirring pond stays under. The drag grows no further with speed, so that a flow
 * has little but the friction of the law of the wall. Under it a face has its cell's mean velocity, which smooths the
 * stirring away. Tuned by eye: less leaves ponds stirring, and more brakes a flow. */
static const float STIRRING_SPEED = 0.2F;

/* What setting the faces' velocities works with. */
typedef struct {
    const liquid_params *params;
    liquid_grid *grid;
    const liquid_step *step;
    const blocked_faces *blocked;
    const shear *sheared;
} face_pass;

void face_rows_free(face_rows *set) {
    list_free(&set->of_blocked);
    list_free(&set->faces);
    list_free(&set->states);
    list_free(&set->entries);
    list_free(&set->velocity_change);
}

/* ---- The faces' velocity: the surface's v̄, and the slip ---- */

/* m/s: what the liquid will gain on the surface in this step. It gains what is forecast, less the part of that which
 * the surface also gained in the last step, as a falling bag does. The rest of the surface's gain is left out: a step
 * late, it would be negative damping, and keep a tarp whirling under its pond. */
static vec3 relative_gain(const face_pass *pass, const blocked_face *face, int cell) {
    const vec3 gain = forecast_gain(pass->params, pass->step, pass->grid, cell);
    const vec3 of_surface = pass->sheared->faces.at[face - pass->blocked->faces.at].velocity_change;
    return gain * (1 - float_clamp(vec3_dot(of_surface, gain) / (vec3_dot(gain, gain) + TINY_SQUARE), 0, 1));
}

/* m/s along the face's axis, at the end of the step. In a flow it is from the face's own particles, as on a rigid wall
 * (cut_cells.c). Viscosity slows it as it would half a cell of liquid, half a cell from a wall: at the rate ν / (h/2)².
 */
static float slip_beside(const face_pass *pass, const blocked_face *face, int above) {
    const liquid_params *params = pass->params;
    const int cell = face->cell[above];
    const int side = 2 * face->axis + !above;
    const float mass = grid_face_mass(pass->grid, cell, side);
    vec3 relative = grid_cell_relative_velocity(pass->grid, cell, face->velocity);
    const float speed = vec3_length(relative - face->normal * vec3_dot(relative, face->normal));
    const float calm = STIRRING_SPEED * liquid_fall_speed(params), dt = pass->step->dt;
    const float stirring = calm / float_max(speed, calm), drag = SLIP_DRAG * dt / params->fall_time * stirring;
    if (mass > 0) {
        const float own = grid_momentum_lost(pass->grid, cell, side, face->velocity[face->axis]) / mass;
        relative[face->axis] += (1 - stirring) * (own - relative[face->axis]);
    }
    return split_velocity_of(relative + relative_gain(pass, face, cell), face->normal, face->axis).slip /
           (1 + drag + 4 * liquid_diffusion_number(params, dt));
}

/* Sets one side of a face moving with the surface, but for its slip. Returns the momentum that this will take from the
 * particles, in N s. It is the solid's. */
static float prescribe_side(const face_pass *pass, const blocked_face *face, int above) {
    const int cell = face->cell[above], side = 2 * face->axis + !above;
    const float velocity = face->velocity[face->axis] + slip_beside(pass, face, above);
    grid_line_of(pass->grid, cell)->velocity[side][grid_lane_of(cell)] = velocity;
    return grid_momentum_lost(pass->grid, cell, side, velocity);
}

/* For a face with a liquid cell on one side at least. False if memory ran out. */
static bool add_face(face_rows *set, const face_pass *pass, const blocked_face *face, bool below, bool above) {
    const float cell_mass = liquid_cell_mass(pass->params);
    const bool is_porous = face->resistance < INFINITY;
    face_state state = {
        .gravity_force = cell_mass * pass->params->gravity[face->axis] * (below && above ? 1 : face->distance[above]),
        .blocked = (int)(face - pass->blocked->faces.at),
    };
    for (int side = !below; side <= above; side++) {
        state.momentum_lost += prescribe_side(pass, face, side);
        state.mass += grid_face_mass(pass->grid, face->cell[side], 2 * face->axis + !side);
    }
    state.mass = float_max(state.mass, cell_mass * (float)(below + above) / 2);
    coupled_face coupled = {.cell = {below ? face->cell[0] : 0, above ? face->cell[1] : 0}, .axis = face->axis};
    const porous_face porous = {face, coupled.cell, state.gravity_force};
    if (is_porous) state.pores = pores_blend(&porous, pass->params, pass->step->dt, pass->grid, &state.momentum_lost);
    coupled.pore_response = state.pores.response;
    return list_push(&set->faces, coupled) && list_push(&set->states, state);
}

static bool list_faces(face_rows *set, const face_pass *pass, const blocked_faces *blocked) {
    set->faces.count = set->states.count = 0;
    if (!list_renew(&set->of_blocked, blocked->faces.count)) return false;
    for (int index = 0; index < blocked->faces.count; index++) {
        const blocked_face *face = &blocked->faces.at[index];
        bool is_wet[2] = {grid_is_liquid(pass->grid, face->cell[0]), grid_is_liquid(pass->grid, face->cell[1])};
        if (face->resistance < INFINITY) pores_vent_outlet(face, pass->params, pass->step->dt, pass->grid, is_wet);
        const bool below = is_wet[0], above = is_wet[1];
        set->of_blocked.at[index] = below || above ? set->faces.count : -1;
        if ((below || above) && !add_face(set, pass, face, below, above)) return false;
    }
    return true;
}

/* ---- The rows ---- */

/* Lists J, and applies Jᵀ to the faces' mass, area, weight and momentum. The momentum has the factor 1 − α already. */
static bool list_entries(face_rows *set, const face_pass *pass, const face_weights *weights,
                         const deformable_surfaces *deformable, coupled_nodes *nodes) {
    const float area = (float)(pass->params->cell * pass->params->cell), rate = 1 / pass->step->dt;
    set->entries.count = 0;
    if (!list_reserve(&set->entries, weights->entries.count)) return false;
    for (const face_weight *whole = weights->entries.at; whole < weights->entries.at + weights->entries.count;
         whole++) {
        const int number = set->of_blocked.at[whole->face];
        if (number < 0) continue;
        const blocked_face *face = &pass->blocked->faces.at[whole->face];
        const face_state *state = &set->states.at[number];
        const int axis = face->axis;
        const float weight = whole->weight * (1 - state->pores.porosity);
        const float behind = face->velocity[axis] - deformable->nodes.at[whole->node].velocity[axis];
        set->entries.at[set->entries.count++] = (face_entry){number, whole->node, axis, .weight = weight};
        coupled_node *node = &nodes->nodes.at[whole->node];
        node->added_mass[axis] += weight * state->mass;
        node->wet_area[axis] += vec3_dot(face->normal, node->normal) > 0 ? weight * area : -weight * area;
        node->force[axis] +=
            weight * (state->gravity_force + state->mass * behind * rate) + whole->weight * state->momentum_lost * rate;
    }
    return true;
}

/* The degree of freedom that an entry is on, in the nodes' change of velocity. */
INLINE float *change_at(const face_rows *set, const face_entry *entry) {
    return (float *)&set->velocity_change.at[entry->node] + entry->axis;
}

/* Sets each face's change of velocity to J x that of the nodes, plus what its own jump drives through its pores. */
static void gather_changes(face_rows *set) {
    coupled_face *faces = set->faces.at;
    for (coupled_face *face = faces; face < faces + set->faces.count; face++)
        face->velocity_change = face->pore_response * face->jump;
    for (const face_entry *entry = set->entries.at; entry < set->entries.at + set->entries.count; entry++)
        faces[entry->face].velocity_change += entry->weight * *change_at(set, entry);
}

/* C x the jumps, without a matrix: scatter them to the nodes as changes of velocity, and gather those. */
static void apply_coupling(void *context) {
    face_rows *set = context;
    const face_entry *const first = set->entries.at, *const last = first + set->entries.count;
    for (const face_entry *entry = first; entry < last; entry++) *change_at(set, entry) = 0;
    for (const face_entry *entry = first; entry < last; entry++)
        *change_at(set, entry) += entry->response * set->faces.at[entry->face].jump;
    gather_changes(set);
}

/* Sets the rows' responses, and the row sums of C, which are what each face gains when all have a jump of 1. */
static void prepare_operator(face_rows *set, const liquid_params *params, const coupled_nodes *nodes) {
    const float cell_mass = liquid_cell_mass(params);
    for (face_entry *entry = set->entries.at; entry < set->entries.at + set->entries.count; entry++)
        entry->response = entry->weight * cell_mass * nodes->nodes.at[entry->node].inverse_mass[entry->axis];
    for (int i = 0; i < set->faces.count; i++) set->faces.at[i].jump = 1;
    apply_coupling(set);
    for (int i = 0; i < set->faces.count; i++) {
        set->faces.at[i].lumped = set->faces.at[i].velocity_change;
        ASSERT(!(set->faces.at[i].lumped < 0));
    }
}

/* Each face's weights sum to 1 − α. With the α that goes through, none of the pressure's force is lost. */
static void check_rows(face_rows *set) {
    for (int i = 0; i < set->faces.count; i++) set->faces.at[i].velocity_change = set->states.at[i].pores.porosity;
    for (const face_entry *entry = set->entries.at; entry < set->entries.at + set->entries.count; entry++)
        set->faces.at[entry->face].velocity_change += entry->weight;
    for (int i = 0; i < set->faces.count; i++) ASSERT(!(fabsf(set->faces.at[i].velocity_change - 1) > 1e-3F));
}

bool face_rows_build(face_rows *set, const blocked_faces *blocked, const face_weights *weights,
                     const deformable_surfaces *deformable, const shear *sheared, const liquid_params *params,
                     const liquid_step *step, liquid_grid *grid, coupled_nodes *nodes) {
    const face_pass pass = {params, grid, step, blocked, sheared};
    if (!list_renew(&set->velocity_change, nodes->nodes.count) || !list_faces(set, &pass, blocked) ||
        !list_entries(set, &pass, weights, deformable, nodes))
        return false;
    if (CHECKED_BUILD) check_rows(set); /* it sums in each face's velocity_change, which is set just below */

    /* The faces have J v̄ so far. Add J (v⁺ − v̄), as predicted with no pressure. */
    coupled_nodes_predict(nodes, step->dt, set->velocity_change.at);
    gather_changes(set);
    coupled_faces_add_velocity(grid, set->faces.at, set->faces.count);

    prepare_operator(set, params, nodes);
    return true;
}

coupled_faces face_rows_for_liquid(face_rows *set) {
    return (coupled_faces){set->faces.at, set->faces.count, apply_coupling, set};
}

bool face_rows_find_bodies(face_rows *set, const liquid_grid *grid, liquid_bodies *bodies) {
    bodies->bodies.count = 0;
    if (set->faces.count > 0 && !bodies_begin(bodies, grid)) return false;
    for (int i = 0; i < set->faces.count; i++)
        for (int above = 0; above < 2; above++) {
            const int cell = set->faces.at[i].cell[above];
            set->states.at[i].body[above] = cell ? bodies_find(bodies, grid, cell) : -1;
            if (cell && set->states.at[i].body[above] < 0) return false;
        }
    return true;
}

void face_rows_load_nodes(const face_rows *set, const liquid_params *params, float dt, coupled_nodes *nodes) {
    const float jump_to_force = liquid_cell_mass(params) / dt; /* h² [p] = ρh³ [p̃] / Δt */
    for (const face_entry *entry = set->entries.at; entry < set->entries.at + set->entries.count; entry++)
        nodes->nodes.at[entry->node].force[entry->axis] +=
            entry->weight * set->faces.at[entry->face].total_jump * jump_to_force;
}
