/* The liquid's mass, momentum and energy, as the particles hold them and as the grid does. */
#include "liquid/liquid.h"

liquid_totals liquid_particle_totals(const liquid *water, bool at_targets) {
    const particles *all = &water->particles;
    float *const *place = at_targets && all->has_targets ? all->target : all->position;
    double count = 0, speed_squared = 0, velocity[3] = {0}, cells[3] = {0};
    for (int i = 0; i < all->count; i++) {
        if (all->has_targets && all->target[0][i] == PARTICLE_GONE) continue;
        double own_squared = 0;
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            const double component = all->velocity[axis][i];
            velocity[axis] += component;
            own_squared += component * component;
            cells[axis] += place[axis][i];
        }
        speed_squared += own_squared;
        count++;
    }
    const double mass = water->grid.particle_mass;
    liquid_totals totals = {.mass = mass * count, .kinetic = mass * speed_squared / 2};
    for (int axis = 0; axis < 3; axis++) {
        totals.momentum[axis] = mass * velocity[axis];
        totals.moment[axis] = mass * cells[axis] * water->params.cell;
    }
    return totals;
}

/* The solves update only a liquid cell's copy of a face, so a cell of air beside one reads that copy. */
INLINE wide current_velocity(const liquid_grid *grid, const grid_line *line, int side) {
    const unsigned from_neighbour = ~line->liquid & grid_beside_liquid(grid, line, side);
    if (!from_neighbour) return line->velocity[side];
    const wide beyond =
        line_beside(side, line->velocity[side ^ 1], grid->lines.at[line->next[side]].velocity[side ^ 1]);
    return wide_select(wide_mask(from_neighbour), beyond, line->velocity[side]);
}

liquid_totals liquid_grid_totals(const liquid *water) {
    const liquid_grid *grid = &water->grid;
    /* A sum for each lane, so that the additions do not wait for each other. */
    double velocity[3][LANES] = {{0}}, speed_squared[LANES] = {0};
    for (int index = 1; index < grid_line_count(grid); index++) UNROLLED for (int side = 0; side < SIDES; side++) {
            if (side >= 2 * grid->box.dimensions) break;
            const wide weight = grid->transfers.at[index].weight[grid_face_lane(side)];
            const wide u = current_velocity(grid, &grid->lines.at[index], side);
            for (int lane = 0; lane < LANES; lane++) {
                const double weighted = (double)weight[lane] * u[lane];
                velocity[side / 2][lane] += weighted;
                speed_squared[lane] += weighted * u[lane];
            }
        }
    liquid_totals totals = {0};
    for (int lane = 0; lane < LANES; lane++) {
        for (int axis = 0; axis < 3; axis++) totals.momentum[axis] += grid->particle_mass * velocity[axis][lane];
        totals.kinetic += grid->particle_mass * speed_squared[lane] / 2;
    }
    return totals;
}
