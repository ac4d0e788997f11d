#include "liquid/viscosity/system.h"

INLINE wide change_of(const viscous_pass *pass, int axis, int index) {
    return pass->change[axis] ? pass->change[axis][index] : wide_zero();
}

INLINE wide change_beside(const viscous_pass *pass, int axis, int index, int side) {
    return line_beside(side, change_of(pass, axis, index),
                       change_of(pass, axis, viscous_neighbours(pass->system, index)[side]));
}

/* The difference of one component across the cell's low edge, along the axis `across`. */
INLINE wide difference_across(const viscous_pass *pass, int axis, int index, int across) {
    wide difference = change_of(pass, axis, index) - change_beside(pass, axis, index, 2 * across);
    if (!pass->with_velocity) return difference;
    return difference + (pass->system->lines.at[index].velocity[axis] -
                         VISCOUS_BESIDE(pass->system, index, 2 * across, velocity[axis]));
}

void KERNEL(viscous_find_stresses)(void *context, int begin, int end) {
    const viscous_pass pass = *(const viscous_pass *)context;
    const chord_strain *chords = pass.system->chords.at;
    for (int index = int_max(begin, 1); index < end; index++) {
        viscous_line *own = &pass.system->lines.at[index];
        const grid_line *line = &pass.grid->lines.at[own->grid_index];
        const wide *faces = line->velocity;
        wide stretch[3];
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            stretch[axis] = change_beside(&pass, axis, index, 2 * axis + 1) - change_of(&pass, axis, index);
            if (pass.with_velocity)
                stretch[axis] += faces[2 * axis + 1] - faces[2 * axis] - chords[own->grid_index].normal[axis];
        }
        wide bulk = own->bulk_stiffness * (stretch[0] + stretch[1] + stretch[2]);
        if (pass.with_velocity)
            own->bulk_stress = bulk =
                wide_keep(wide_positive(own->bulk_stiffness), bulk - pass.diffusion * line->viscous_pressure);
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            const int first = (axis + 1) % 3, second = (axis + 2) % 3;
            own->normal_stress[axis] = own->normal_stiffness[axis] * stretch[axis] + bulk;
            wide shear =
                difference_across(&pass, first, index, second) + difference_across(&pass, second, index, first);
            if (pass.with_velocity) shear -= chord_shear_at_edge(pass.grid, chords, own->grid_index, axis);
            own->shear_stress[axis] = own->shear_stiffness[axis] * shear;
        }
    }
}

/* The derivative of the stresses' energy by the velocity of each low face on an axis. It is minus the divergence of
 * the stress. */
INLINE wide stress_gradient(const viscous_system *system, int index, int axis) {
    const viscous_line *own = &system->lines.at[index];
    const int first = (axis + 1) % 3, second = (axis + 2) % 3;
    wide sum = (VISCOUS_BESIDE(system, index, 2 * axis, normal_stress[axis]) - own->normal_stress[axis]) +
               (own->shear_stress[second] - VISCOUS_BESIDE(system, index, 2 * first + 1, shear_stress[second])) +
               (own->shear_stress[first] - VISCOUS_BESIDE(system, index, 2 * second + 1, shear_stress[first]));
    return wide_keep(wide_mask(own->unknown[axis]), sum);
}

/* u_b at a low face: the mean velocity of the boundaries and sources at its two cells, weighted by their nearness.
 * It is 0, as a wall's is, if there are none. */
INLINE wide no_slip_velocity(const viscous_pass *pass, int index, int axis) {
    const viscous_line *own = &pass->system->lines.at[index],
                       *below = &pass->system->lines.at[viscous_neighbours(pass->system, index)[2 * axis]];
    wide nearness[2], weighted_velocity[2];
    UNROLLED for (int i = 0; i < 2; i++) {
        const viscous_line *cells = i == 0 ? own : below;
        const cut_line *cut = grid_cut(pass->grid, &pass->grid->lines.at[cells->grid_index]);
        nearness[i] = cells->boundary_nearness[axis] + SOURCE_NO_SLIP * cells->in_source;
        weighted_velocity[i] = cells->boundary_nearness[axis] * cut->boundary_velocity[axis] +
                               SOURCE_NO_SLIP * cells->source_velocity[axis];
    }
    return (weighted_velocity[0] + line_beside(2 * axis, weighted_velocity[0], weighted_velocity[1])) /
           (nearness[0] + line_beside(2 * axis, nearness[0], nearness[1]) + GRID_TINY_WEIGHT);
}

void KERNEL(viscous_find_rhs)(void *context, int begin, int end) {
    const viscous_pass *pass = context;
    viscous_system *system = pass->system;
    for (int index = int_max(begin, 1); index < end; index++) UNROLLED for (int axis = 0; axis < 3; axis++) {
            if (axis >= system->dimensions) continue;
            const viscous_line *own = &system->lines.at[index];
            wide sliding = own->velocity[axis] - no_slip_velocity(pass, index, axis);
            pcg_finest(&system->blocks[axis])->rhs.at[index] =
                -(stress_gradient(system, index, axis) + own->no_slip[axis] * sliding);
        }
}

void KERNEL(viscous_multiply)(void *context, int begin, int end) {
    const viscous_pass pass = *(const viscous_pass *)context;
    viscous_system *system = pass.system;
    wide sum = wide_zero();
    for (int index = begin; index < end; index++) UNROLLED for (int axis = 0; axis < 3; axis++) {
            if (axis >= system->dimensions) continue;
            const viscous_line *own = &system->lines.at[index];
            wide change = pass.change[axis][index];
            wide product = (own->inertia[axis] + own->no_slip[axis]) * change + stress_gradient(system, index, axis);
            system->blocks[axis].product.at[index] = product;
            sum += product * change;
        }
    system->blocks[0].partials.at[begin / PCG_GRAIN] = wide_sum(sum);
}

/* m/s: the momentum that a cell gives prescribed boundaries, over ρ h³. That is its half of the no-slip term of its
 * two faces on the axis, plus its normal stress on those that are blocked. */
INLINE wide traction(const viscous_pass *pass, int index, int axis, const grid_line *line) {
    const viscous_line *own = &pass->system->lines.at[index];
    const cut_line *cut = grid_cut(pass->grid, line);
    const int low = 2 * axis, high = low + 1;
    wide sliding_low = own->velocity[axis] + change_of(pass, axis, index) - cut->boundary_velocity[axis];
    wide sliding_high = VISCOUS_BESIDE(pass->system, index, high, velocity[axis]) +
                        change_beside(pass, axis, index, high) - cut->boundary_velocity[axis];
    wide dragged = own->mass[axis] * sliding_low + VISCOUS_BESIDE(pass->system, index, high, mass[axis]) * sliding_high;
    return pass->diffusion * own->boundary_nearness[axis] * dragged / 2 +
           wide_keep(wide_mask(line->prescribed[low]), own->normal_stress[axis]) -
           wide_keep(wide_mask(line->prescribed[high]), own->normal_stress[axis]);
}

/* A face on an open side of the domain is no unknown, and changes as the cell's opposite face does. */
void KERNEL(viscous_apply)(void *context, int begin, int end) {
    const viscous_pass *pass = context;
    for (int index = int_max(begin, 1); index < end; index++) {
        const viscous_line *own = &pass->system->lines.at[index];
        grid_line *line = &pass->grid->lines.at[own->grid_index];
        line->viscous_pressure = -own->bulk_stress / pass->diffusion;
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            wide change[2] = {change_of(pass, axis, index), change_beside(pass, axis, index, 2 * axis + 1)};
            unsigned unknown[2] = {own->unknown[axis],
                                   VISCOUS_BITS_BESIDE(pass->system, index, 2 * axis + 1, unknown[axis])};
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
