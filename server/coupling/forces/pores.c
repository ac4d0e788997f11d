#include "coupling/forces/pores.h"

#include "liquid/grid/face_conditions.h"

/* m/s: p̃ in a cell, as the last step left it. */
static float last_pressure(const liquid_params *params, float dt, const liquid_grid *grid, int cell) {
    return grid_line_of(grid, cell)->pressure[grid_lane_of(cell)] * dt / (float)(params->def->density * params->cell);
}

/* ---- Liquid that leaves the surface behind ---- */

/* Whether air can get to a liquid cell: whether the liquid straight below it meets air before it rests on anything. */
static bool hangs_in_air(const liquid_grid *grid, vec3 gravity, int cell) {
    int axis = 0;
    for (int other = 1; other < 3; other++)
        if (fabsf(gravity[other]) > fabsf(gravity[axis])) axis = other;
    const int down = 2 * axis + (gravity[axis] > 0);
    for (;; cell = grid_cell_beside(grid, cell, down)) {
        const grid_line *line = grid_line_of(grid, cell);
        const unsigned bit = 1U << grid_lane_of(cell);
        if (line->at_surface & bit) return true;
        if (gravity[axis] == 0 || ((line->blocked[down] | grid_walled(grid, line, down)) & bit)) return false;
        if (line->edge[down] & bit) return true;
    }
}

void pores_vent_outlet(const blocked_face *face, const liquid_params *params, float dt, liquid_grid *grid,
                       bool is_wet[2]) {
    if (!is_wet[0] || !is_wet[1] || !params->separates_from_walls) return;
    float across[2]; /* m/s, along the normal and relative to the surface */
    for (int above = 0; above < 2; above++)
        across[above] = vec3_dot(grid_cell_relative_velocity(grid, face->cell[above], face->velocity), face->normal);
    const int outlet = across[0] + across[1] > 0, cell = face->cell[outlet], side = 2 * face->axis + !outlet;
    grid_line *line = grid_line_of(grid, cell);
    const int lane = grid_lane_of(cell);

    /* This is face_separation_speed, with the liquid that feeds the pores in place of a boundary. */
    const float gained = across[outlet] + vec3_dot(grid->fall, face->normal) - across[!outlet];
    const float held = last_pressure(params, dt, grid, cell) + face_suction(grid, line, side)[lane];
    const float separation = (outlet ? gained : -gained) - face_separating_link(line)[lane] * held;
    if (!(separation > 0) || !hangs_in_air(grid, params->gravity, cell)) return;
    line->separating[side] |= 1U << lane;
    is_wet[outlet] = false;
}

/* ---- The blend ---- */

/* Cells: the least depth of liquid between a centre and the surface. It bounds the face's entry in the pressure's
 * matrix, and moves the surface by no more than this. */
static const float LEAST_DEPTH = 0.05F;

/* kg: m. */
static float mass_of(const porous_face *face, const liquid_params *params) {
    const bool is_submerged = face->wet_cell[0] && face->wet_cell[1];
    const float depth = is_submerged ? 1 : face->blocked->distance[face->wet_cell[1] != 0];
    return liquid_cell_mass(params) * float_max(depth, LEAST_DEPTH);
}

/* α, from two estimates of |q|. One is the speed that the particles are `arriving` with, which is too low while the
 * flow builds up. The other is α x `unhindered`, the speed that the last pressure would give if the pores did not
 * resist. That is too low where the surface has just passed a cell's centre, and left its jump behind. So the greater
 * one counts. */
static float porosity_of(const porous_face *face, const liquid_params *params, float dt, float arriving,
                         float unhindered) {
    const float per_mass = dt * (float)(params->cell * params->cell) / mass_of(face, params);
    const float linear = 1 + per_mass * face->blocked->resistance;
    const float per_speed = per_mass * (float)params->def->density * face->blocked->loss_coefficient / 2;
    /* This is the root of q (linear + per_speed q) = unhindered. */
    const float driven = 2 * fabsf(unhindered) / (linear + sqrtf(linear * linear + 4 * per_speed * fabsf(unhindered)));
    return 1 / (linear + per_speed * float_max(fabsf(arriving), driven));
}

pore_flow pores_blend(const porous_face *face, const liquid_params *params, float dt, liquid_grid *grid,
                      float *momentum_lost) {
    const float trace = 1e-6F; /* of the face's mass, moving with the surface, for a face that has no particles */
    const blocked_face *blocked = face->blocked;
    const int32_t *wet_cell = face->wet_cell;
    const int axis = blocked->axis;
    const float face_mass = mass_of(face, params);
    float mass = trace * face_mass, momentum = mass * blocked->velocity[axis], slip = 0, last_jump = 0;
    for (int above = 0; above < 2; above++) {
        if (!wet_cell[above]) continue;
        mass += grid_face_mass(grid, wet_cell[above], 2 * axis + !above);
        momentum += grid_momentum_lost(grid, wet_cell[above], 2 * axis + !above, 0);
        const vec3 relative = grid_cell_relative_velocity(grid, wet_cell[above], blocked->velocity);
        slip += split_velocity_of(relative, blocked->normal, axis).slip / (wet_cell[!above] ? 2.0F : 1.0F);
        last_jump += (above ? -1.0F : 1.0F) * last_pressure(params, dt, grid, wet_cell[above]);
    }
    const float fall = face->gravity_force * dt / face_mass, if_open = momentum / mass + fall;
    const float approach = if_open - blocked->velocity[axis] - slip;
    const float unhindered = approach + last_jump * liquid_cell_mass(params) / face_mass;
    pore_flow flow = {.porosity = porosity_of(face, params, dt, approach - fall, unhindered)};
    ASSERT(!(flow.porosity < 0 || flow.porosity > 1));
    flow.response = flow.porosity * liquid_cell_mass(params) / face_mass;
    flow.through_velocity = flow.porosity * approach;
    for (int above = 0; above < 2; above++) {
        if (!wet_cell[above]) continue;
        wide *velocity = &grid_line_of(grid, wet_cell[above])->velocity[2 * axis + !above];
        const int lane = grid_lane_of(wet_cell[above]);
        (*velocity)[lane] += flow.porosity * (if_open - (*velocity)[lane]);
    }
    /* The pressure takes the face's mass to be m, and so must the drag, or it would not be the law's. With liquid on
     * both sides the face is full, however few particles have weight on it. With one, the particles' own mass counts
     * for the speed that they lose, and m for the speed that they keep. */
    if (wet_cell[0] && wet_cell[1]) {
        *momentum_lost *= face_mass / mass;
    } else {
        *momentum_lost -= (mass - face_mass) * flow.porosity * unhindered;
    }
    *momentum_lost *= 1 - flow.porosity; /* only that share of the face takes it from the particles */
    return flow;
}
