/* Viscous stresses, and the forces that they give. */
#include "liquid/viscosity.h"

INLINE wide change_of(const viscosity_pass *pass, int axis, int index) {
    return pass->change[axis] ? pass->change[axis][index] : wide_zero();
}

INLINE wide change_beside(const viscosity_pass *pass, int axis, int index, int side) {
    return line_beside(side, change_of(pass, axis, index),
                       change_of(pass, axis, viscosity_next(pass->thick, index)[side]));
}

/* Of one component, across an edge, going up the axis `across`. */
INLINE wide slope(const viscosity_pass *pass, int axis, int index, int across) {
    wide difference = change_of(pass, axis, index) - change_beside(pass, axis, index, 2 * across);
    if (!pass->with_velocity) return difference;
    return difference + (pass->thick->lines.at[index].velocity[axis] -
                         VISCOUS_BESIDE(pass->thick, index, 2 * across, velocity[axis]));
}

void KERNEL(viscosity_find_stresses)(void *context, int begin, int end) {
    const viscosity_pass pass = *(const viscosity_pass *)context;
    for (int index = int_max(begin, 1); index < end; index++) {
        viscous_line *own = &pass.thick->lines.at[index];
        const grid_line *line = &pass.grid->lines.at[own->line];
        const wide *faces = line->velocity;
        wide stretch[3];
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            stretch[axis] = change_beside(&pass, axis, index, 2 * axis + 1) - change_of(&pass, axis, index);
            if (pass.with_velocity) stretch[axis] += faces[2 * axis + 1] - faces[2 * axis];
        }
        wide swelling = own->swelling * (stretch[0] + stretch[1] + stretch[2]);
        if (pass.with_velocity)
            own->bulk_stress = swelling =
                wide_keep(wide_positive(own->swelling), swelling - pass.diffusion * line->viscous_pressure);
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            const int first = (axis + 1) % 3, second = (axis + 2) % 3;
            own->stress[axis] = own->stretching[axis] * stretch[axis] + swelling;
            own->shear[axis] =
                own->shearing[axis] * (slope(&pass, first, index, second) + slope(&pass, second, index, first));
        }
    }
}

/* What the stresses take from each low face on an axis. */
INLINE wide resistance(const viscosity *thick, int index, int axis) {
    const viscous_line *own = &thick->lines.at[index];
    const int first = (axis + 1) % 3, second = (axis + 2) % 3;
    wide sum = (VISCOUS_BESIDE(thick, index, 2 * axis, stress[axis]) - own->stress[axis]) +
               (own->shear[second] - VISCOUS_BESIDE(thick, index, 2 * first + 1, shear[second])) +
               (own->shear[first] - VISCOUS_BESIDE(thick, index, 2 * second + 1, shear[first]));
    return wide_keep(wide_mask(own->unknown[axis]), sum);
}

/* How much an obstacle, and not a wall, grips a cell's motion along an axis. */
INLINE wide obstacle_grip(const cut_line *cut, int axis) {
    const int first = (axis + 1) % 3, second = (axis + 2) % 3;
    return cut->inverse_distance[2 * first] + cut->inverse_distance[2 * first + 1] + cut->inverse_distance[2 * second] +
           cut->inverse_distance[2 * second + 1];
}

/* The velocity of what grips a low face: that of a nozzle or an obstacle at either of its cells, or else a wall's. */
INLINE wide gripped_by(const viscosity_pass *pass, int index, int axis) {
    const viscous_line *own = &pass->thick->lines.at[index],
                       *below = &pass->thick->lines.at[viscosity_next(pass->thick, index)[2 * axis]];
    wide grip[2], pull[2];
    UNROLLED for (int i = 0; i < 2; i++) {
        const viscous_line *cells = i == 0 ? own : below;
        const cut_line *cut = grid_cut(pass->grid, &pass->grid->lines.at[cells->line]);
        grip[i] = obstacle_grip(cut, axis) + NOZZLE_GRIP * cells->nozzle;
        pull[i] = obstacle_grip(cut, axis) * cut->boundary_velocity[axis] + NOZZLE_GRIP * cells->nozzle_velocity[axis];
    }
    return (pull[0] + line_beside(2 * axis, pull[0], pull[1])) /
           (grip[0] + line_beside(2 * axis, grip[0], grip[1]) + 1e-20F);
}

void KERNEL(viscosity_find_wanted)(void *context, int begin, int end) {
    const viscosity_pass *pass = context;
    viscosity *thick = pass->thick;
    for (int index = int_max(begin, 1); index < end; index++) UNROLLED for (int axis = 0; axis < 3; axis++) {
            if (axis >= thick->dimensions) continue;
            const viscous_line *own = &thick->lines.at[index];
            wide sliding = own->velocity[axis] - gripped_by(pass, index, axis);
            solver_finest(&thick->blocks[axis])->wanted.at[index] =
                -(resistance(thick, index, axis) + own->grip[axis] * sliding);
        }
}

void KERNEL(viscosity_multiply)(void *context, int begin, int end) {
    const viscosity_pass pass = *(const viscosity_pass *)context;
    viscosity *thick = pass.thick;
    wide sum = wide_zero();
    for (int index = begin; index < end; index++) UNROLLED for (int axis = 0; axis < 3; axis++) {
            if (axis >= thick->dimensions) continue;
            const viscous_line *own = &thick->lines.at[index];
            wide change = pass.change[axis][index];
            wide product = (own->mass[axis] + own->grip[axis]) * change + resistance(thick, index, axis);
            thick->blocks[axis].product.at[index] = product;
            sum += product * change;
        }
    thick->blocks[0].partials.at[begin / SOLVER_GRAIN] = wide_sum(sum);
}

/* The momentum that a cell gives an obstacle: its half of the grip on its two faces, and its stress on blocked ones. */
INLINE wide traction(const viscosity_pass *pass, int index, int axis, const grid_line *line) {
    const viscous_line *own = &pass->thick->lines.at[index];
    const cut_line *cut = grid_cut(pass->grid, line);
    const int low = 2 * axis, high = low + 1;
    wide sliding_low = own->velocity[axis] + change_of(pass, axis, index) - cut->boundary_velocity[axis];
    wide sliding_high = VISCOUS_BESIDE(pass->thick, index, high, velocity[axis]) +
                        change_beside(pass, axis, index, high) - cut->boundary_velocity[axis];
    wide dragged = own->mass[axis] * sliding_low + VISCOUS_BESIDE(pass->thick, index, high, mass[axis]) * sliding_high;
    return pass->diffusion * obstacle_grip(cut, axis) * dragged / 2 +
           wide_keep(wide_mask(line->prescribed[low]), own->stress[axis]) -
           wide_keep(wide_mask(line->prescribed[high]), own->stress[axis]);
}

/* A face at an open side changes as the cell's other face does. */
void KERNEL(viscosity_finish)(void *context, int begin, int end) {
    const viscosity_pass *pass = context;
    for (int index = int_max(begin, 1); index < end; index++) {
        const viscous_line *own = &pass->thick->lines.at[index];
        grid_line *line = &pass->grid->lines.at[own->line];
        line->viscous_pressure = -own->bulk_stress / pass->diffusion;
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            wide change[2] = {change_of(pass, axis, index), change_beside(pass, axis, index, 2 * axis + 1)};
            unsigned unknown[2] = {own->unknown[axis],
                                   VISCOUS_BITS_BESIDE(pass->thick, index, 2 * axis + 1, unknown[axis])};
            if (line->cut) grid_cut(pass->grid, line)->traction[axis] = traction(pass, index, axis, line);
            UNROLLED for (int high = 0; high < 2; high++) {
                const int side = 2 * axis + high;
                unsigned open = line->liquid & ~(line->blocked[side] | grid_walled(pass->grid, line, side));
                line->velocity[side] +=
                    wide_keep(wide_mask(open), wide_select(wide_mask(unknown[high]), change[high], change[!high]));
            }
        }
    }
}
