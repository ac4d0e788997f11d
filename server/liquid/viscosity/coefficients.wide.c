#include "liquid/viscosity/system.h"

#include "liquid/grid/face_conditions.h"

/* The resistance to a change of volume, over the viscosity. Tuned by eye: more makes the flow incompressible in
 * fewer steps, and costs iterations. */
static const float BULK_VISCOSITY = 2;

/* The least m of an unknown face. Tuned by eye: less is truer at the free surface, and conditions the system worse. */
static const float LEAST_FACE_MASS = 0.1F;

static const float WALL_NEARNESS = 2; /* 1/cells: a wall is half a cell from the centre */

/* m = A between liquid cells, and A θ at the free surface, where the liquid ends as it does for the pressure. */
INLINE wide face_mass(const liquid_grid *grid, const grid_line *line, int side) {
    wide other_fraction = line_beside(side, line->fraction, grid->lines.at[line->next[side]].fraction);
    wide_int own_liquid = wide_mask(line->liquid), both = own_liquid & wide_mask(grid_beside_liquid(grid, line, side));
    wide theta = face_ghost_fraction(wide_select(own_liquid, line->fraction, other_fraction),
                                     wide_select(own_liquid, other_fraction, line->fraction));
    return wide_max(wide_select(both, wide_splat(1), theta) * grid_cut(grid, line)->aperture[side],
                    wide_splat(LEAST_FACE_MASS));
}

void KERNEL(viscous_find_masses)(void *context, int begin, int end) {
    const viscous_pass *pass = context;
    const liquid_grid *grid = pass->grid;
    for (int index = int_max(begin, 1); index < end; index++) {
        viscous_line *own = &pass->system->lines.at[index];
        const grid_line *line = &grid->lines.at[own->grid_index];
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

/* 1/cells: Σ 1 / distance to the walls and prescribed boundaries that a cell's motion along an axis slides past. Its
 * shear against each is its relative velocity over that distance. */
INLINE wide cell_nearness(const liquid_grid *grid, const grid_line *line, int axis) {
    wide nearness = wide_zero();
    UNROLLED for (int side = 0; side < 2 * grid->box.dimensions; side++) {
        if (side / 2 == axis) continue;
        wide on_wall = wide_keep(wide_mask(grid_walled(grid, line, side)), wide_splat(WALL_NEARNESS));
        nearness += on_wall + grid_cut(grid, line)->inverse_distance[side];
    }
    return nearness;
}

/* The liquid cells whose two faces on an axis are each an unknown, a wall or blocked. Any other is on an open side
 * of the domain, and stretches freely. */
INLINE unsigned has_normal_stress(const viscous_pass *pass, int index, int axis) {
    const viscous_line *own = &pass->system->lines.at[index];
    const grid_line *line = &pass->grid->lines.at[own->grid_index];
    unsigned low = own->unknown[axis], high = VISCOUS_BITS_BESIDE(pass->system, index, 2 * axis + 1, unknown[axis]);
    return line->liquid & (low | line->blocked[2 * axis] | grid_walled(pass->grid, line, 2 * axis)) &
           (high | line->blocked[2 * axis + 1] | grid_walled(pass->grid, line, 2 * axis + 1));
}

/* The mean m of the four faces round an edge. It is 0, and the edge has no shear stress, unless all four are
 * `sheared`. */
INLINE wide edge_mass(const viscous_system *system, int index, int first, int second) {
    const viscous_line *own = &system->lines.at[index];
    unsigned whole = own->sheared[first] & VISCOUS_BITS_BESIDE(system, index, 2 * second, sheared[first]) &
                     own->sheared[second] & VISCOUS_BITS_BESIDE(system, index, 2 * first, sheared[second]);
    wide masses = own->mass[first] + VISCOUS_BESIDE(system, index, 2 * second, mass[first]) + own->mass[second] +
                  VISCOUS_BESIDE(system, index, 2 * first, mass[second]);
    return wide_keep(wide_mask(whole), masses / 4);
}

void KERNEL(viscous_find_stiffnesses)(void *context, int begin, int end) {
    const viscous_pass *pass = context;
    const liquid_grid *grid = pass->grid;
    for (int index = int_max(begin, 1); index < end; index++) {
        viscous_line *own = &pass->system->lines.at[index];
        const grid_line *line = &grid->lines.at[own->grid_index];
        wide weight = wide_keep(~wide_mask(line->buried), pass->diffusion * wide_min(line->fraction, wide_splat(1)));
        /* The bulk term leaves out cells that can change volume: at an open side, at a coupled face or in a source. */
        unsigned incompressible = ALL_LANES;
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            unsigned stressed = has_normal_stress(pass, index, axis);
            incompressible &= stressed & ~wide_bits(wide_positive(own->compliance[axis]));
            own->normal_stiffness[axis] =
                wide_keep(wide_mask(stressed), 2 * weight / (1 + 2 * weight * own->compliance[axis]));
            own->shear_stiffness[axis] =
                pass->diffusion * edge_mass(pass->system, index, (axis + 1) % 3, (axis + 2) % 3);
            wide nearness = cell_nearness(grid, line, axis),
                 below = cell_nearness(grid, &grid->lines.at[line->next[2 * axis]], axis);
            wide source_cells = own->in_source + VISCOUS_BESIDE(pass->system, index, 2 * axis, in_source);
            own->no_slip[axis] = pass->diffusion * own->mass[axis] *
                                 (nearness + line_beside(2 * axis, nearness, below) + SOURCE_NO_SLIP * source_cells) /
                                 2;
        }
        own->bulk_stiffness =
            wide_keep(wide_mask(incompressible) & ~wide_positive(own->in_source), BULK_VISCOSITY * weight);
    }
}

void KERNEL(viscous_assemble_blocks)(void *context, int begin, int end) {
    viscous_system *system = ((const viscous_pass *)context)->system;
    for (int index = int_max(begin, 1); index < end; index++) UNROLLED for (int axis = 0; axis < 3; axis++) {
            if (axis >= system->dimensions) continue;
            const viscous_line *own = &system->lines.at[index];
            const int low = 2 * axis, high = low + 1;
            matrix_line *matrix = &pcg_finest(&system->blocks[axis])->matrix.at[index];
            wide_int unknown = wide_mask(own->unknown[axis]);
            wide_int below_unknown = wide_mask(VISCOUS_BITS_BESIDE(system, index, low, unknown[axis]));
            wide_int above_unknown = wide_mask(VISCOUS_BITS_BESIDE(system, index, high, unknown[axis]));
            wide below = VISCOUS_BESIDE(system, index, low, normal_stiffness[axis]) +
                         VISCOUS_BESIDE(system, index, low, bulk_stiffness);
            /* A neighbour along the axis that is no unknown is held fixed, so its link goes to the diagonal. */
            wide to_fixed = wide_keep(~below_unknown, below) +
                            wide_keep(~above_unknown, own->normal_stiffness[axis] + own->bulk_stiffness);
            matrix->extra_diagonal = wide_keep(unknown, own->mass[axis] + own->no_slip[axis] + to_fixed);
            matrix->link[axis] = wide_keep(unknown & below_unknown, below);
            matrix->link[(axis + 1) % 3] = own->shear_stiffness[(axis + 2) % 3];
            matrix->link[(axis + 2) % 3] = own->shear_stiffness[(axis + 1) % 3];
            system->blocks[axis].solution.at[index] = wide_zero();
        }
}
