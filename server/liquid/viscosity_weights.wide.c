/* The terms of the viscous energy: which are there, and how stiff each is. */
#include "liquid/kernels.h"

/* The resistance to swelling, over the viscosity. The stress that it finds is kept for the next step, as `squeeze`, so
 * steady flow becomes truly incompressible (an augmented Lagrangian), and a thread has its true stiffness. */
static const float BULK_VISCOSITY = 2;

static const float LEAST_MASS = 0.1F;
static const float WALL_GRIP = 2; /* a wall is half a cell from the centre */

/* The liquid that a face moves: as in the pressure solve, it ends at the surface. */
INLINE wide face_mass(const liquid_grid *grid, const grid_line *line, int side) {
    wide other_fill = line_beside(side, line->fraction, grid->lines.at[line->next[side]].fraction);
    wide_int own_liquid = wide_mask(line->liquid), both = own_liquid & wide_mask(grid_beside_liquid(grid, line, side));
    wide to_surface = faces_surface_distance(wide_select(own_liquid, line->fraction, other_fill),
                                             wide_select(own_liquid, other_fill, line->fraction));
    return wide_max(wide_select(both, wide_splat(1), to_surface) * grid_cut(grid, line)->aperture[side],
                    wide_splat(LEAST_MASS));
}

void KERNEL(viscosity_weigh_faces)(void *context, int begin, int end) {
    const viscosity_pass *pass = context;
    const liquid_grid *grid = pass->grid;
    for (int index = int_max(begin, 1); index < end; index++) {
        viscous_line *own = &pass->thick->lines.at[index];
        const grid_line *line = &grid->lines.at[own->line];
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            const int side = 2 * axis;
            const grid_line *below = &grid->lines.at[line->next[side]];
            own->unknown[axis] = (line->liquid & grid_joined(line, side)) | grid_beside_liquid(grid, line, side);
            own->sheared[axis] =
                own->unknown[axis] & ~(line->buried & line_bits_beside(side, line->buried, below->buried));
            own->mass[axis] = wide_keep(wide_mask(own->unknown[axis]), face_mass(grid, line, side));
            own->velocity[axis] = wide_select(wide_mask(line->liquid), line->velocity[side],
                                              line_beside(side, line->velocity[side + 1], below->velocity[side + 1]));
        }
    }
}

/* Liquid does not slide on walls and obstacles: a cell's shear against each is its speed over its distance. */
INLINE wide cell_grip(const liquid_grid *grid, const grid_line *line, int axis) {
    wide grip = wide_zero();
    UNROLLED for (int side = 0; side < 2 * grid->box.dimensions; side++) {
        if (side / 2 == axis) continue;
        wide on_wall = wide_keep(wide_mask(grid_walled(grid, line, side)), wide_splat(WALL_GRIP));
        grip += on_wall + grid_cut(grid, line)->inverse_distance[side];
    }
    return grip;
}

/* The cells whose faces on an axis are both either unknown or fixed. Others are at an open side, and stretch freely. */
INLINE unsigned held_both_ends(const viscosity_pass *pass, int index, int axis) {
    const viscous_line *own = &pass->thick->lines.at[index];
    const grid_line *line = &pass->grid->lines.at[own->line];
    unsigned low = own->unknown[axis], high = VISCOUS_BITS_BESIDE(pass->thick, index, 2 * axis + 1, unknown[axis]);
    return line->liquid & (low | line->blocked[2 * axis] | grid_walled(pass->grid, line, 2 * axis)) &
           (high | line->blocked[2 * axis + 1] | grid_walled(pass->grid, line, 2 * axis + 1));
}

/* An edge has shear only if all four faces round it are in the liquid. */
INLINE wide edge_weight(const viscosity *thick, int index, int first, int second) {
    const viscous_line *own = &thick->lines.at[index];
    unsigned whole = own->sheared[first] & VISCOUS_BITS_BESIDE(thick, index, 2 * second, sheared[first]) &
                     own->sheared[second] & VISCOUS_BITS_BESIDE(thick, index, 2 * first, sheared[second]);
    wide masses = own->mass[first] + VISCOUS_BESIDE(thick, index, 2 * second, mass[first]) + own->mass[second] +
                  VISCOUS_BESIDE(thick, index, 2 * first, mass[second]);
    return wide_keep(wide_mask(whole), masses / 4);
}

void KERNEL(viscosity_weigh_stresses)(void *context, int begin, int end) {
    const viscosity_pass *pass = context;
    const liquid_grid *grid = pass->grid;
    for (int index = int_max(begin, 1); index < end; index++) {
        viscous_line *own = &pass->thick->lines.at[index];
        const grid_line *line = &grid->lines.at[own->line];
        wide weight = wide_keep(~wide_mask(line->buried), pass->diffusion * wide_min(line->fraction, wide_splat(1)));
        unsigned enclosed = ALL_LANES;
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            unsigned held = held_both_ends(pass, index, axis);
            enclosed &= held & ~wide_bits(wide_positive(own->give[axis]));
            own->stretching[axis] = wide_keep(wide_mask(held), 2 * weight / (1 + 2 * weight * own->give[axis]));
            own->shearing[axis] = pass->diffusion * edge_weight(pass->thick, index, (axis + 1) % 3, (axis + 2) % 3);
            wide grip = cell_grip(grid, line, axis),
                 below = cell_grip(grid, &grid->lines.at[line->next[2 * axis]], axis);
            wide in_nozzle = own->nozzle + VISCOUS_BESIDE(pass->thick, index, 2 * axis, nozzle);
            own->grip[axis] = pass->diffusion * own->mass[axis] *
                              (grip + line_beside(2 * axis, grip, below) + NOZZLE_GRIP * in_nozzle) / 2;
        }
        own->swelling = wide_keep(wide_mask(enclosed) & ~wide_positive(own->nozzle), BULK_VISCOSITY * weight);
    }
}

/* Each component's own 7-point part of the system, and a first guess of no change. */
void KERNEL(viscosity_precondition)(void *context, int begin, int end) {
    viscosity *thick = ((const viscosity_pass *)context)->thick;
    for (int index = int_max(begin, 1); index < end; index++) UNROLLED for (int axis = 0; axis < 3; axis++) {
            if (axis >= thick->dimensions) continue;
            const viscous_line *own = &thick->lines.at[index];
            const int low = 2 * axis, high = low + 1;
            system_line *system = &solver_finest(&thick->blocks[axis])->system.at[index];
            wide_int unknown = wide_mask(own->unknown[axis]);
            wide_int below_unknown = wide_mask(VISCOUS_BITS_BESIDE(thick, index, low, unknown[axis]));
            wide_int above_unknown = wide_mask(VISCOUS_BITS_BESIDE(thick, index, high, unknown[axis]));
            wide below =
                VISCOUS_BESIDE(thick, index, low, stretching[axis]) + VISCOUS_BESIDE(thick, index, low, swelling);
            wide to_fixed =
                wide_keep(~below_unknown, below) + wide_keep(~above_unknown, own->stretching[axis] + own->swelling);
            system->leak = wide_keep(unknown, own->mass[axis] + own->grip[axis] + to_fixed);
            system->link[axis] = wide_keep(unknown & below_unknown, below);
            system->link[(axis + 1) % 3] = own->shearing[(axis + 2) % 3];
            system->link[(axis + 2) % 3] = own->shearing[(axis + 1) % 3];
            thick->blocks[axis].solution.at[index] = wide_zero();
        }
}
