#include "liquid/viscosity/system.h"

#include "liquid/grid/face_conditions.h"

/* The resistance to a change of volume, over the viscosity. Tuned by eye: more makes the flow incompressible in
 * fewer steps, and costs iterations. */
static const float BULK_VISCOSITY = 2;

/* The least m of an unknown face. Tuned by eye: less is truer at the free surface, and conditions the system worse. */
static const float LEAST_FACE_MASS = 0.1F;

static const float WALL_NEARNESS = 2; /* 1/cells: a wall is half a cell from the centre */

/* Cells: how far the free surface lies beyond a liquid cell's side, θ − ½; 0 if there is none on that side. */
INLINE wide overhang_at(const liquid_grid *grid, const grid_line *line, int side) {
    const unsigned to_air = line->liquid & grid_joined(line, side) & ~grid_beside_liquid(grid, line, side);
    const wide beyond = line_beside(side, line->fraction, grid->lines.at[line->next[side]].fraction);
    return wide_keep(wide_mask(to_air), face_ghost_fraction(line->fraction, beyond) - 0.5F);
}

/* An air cell beside a thin layer has that layer's drag, since the face between them moves as the layer does. */
INLINE wide layer_drag_of(const viscous_pass *pass, int grid_index) {
    const grid_line *line = &pass->grid->lines.at[grid_index];
    const wide own = pass->layers[grid_index].drag;
    wide drag = own;
    UNROLLED for (int side = 0; side < SIDES; side++) {
        const wide beside = line_beside(side, own, pass->layers[line->next[side]].drag);
        drag = wide_max(drag, wide_keep(wide_mask(grid_joined(line, side) & ~line->liquid), beside));
    }
    return drag;
}

/* A cell's shear against each wall or prescribed boundary is its relative velocity over their distance. One that holds
 * a whole layer has that layer's drag instead, which allows for its depth. */
void KERNEL(viscous_measure_cells)(void *context, int begin, int end) {
    const viscous_pass *pass = context;
    const liquid_grid *grid = pass->grid;
    for (int index = int_max(begin, 1); index < end; index++) {
        viscous_line *own = &pass->system->lines.at[index];
        const grid_line *line = &grid->lines.at[own->grid_index];
        const wide layer_drag = layer_drag_of(pass, own->grid_index);
        const wide fullness = pass->layers[own->grid_index].fullness;
        own->fullness = wide_select(wide_positive(fullness), fullness, wide_splat(1));
        const wide_int is_layer = wide_positive(layer_drag);
        wide overhang[3] = {0}, walls[3] = {0}, boundaries[3] = {0};
        for (int side = 0; side < 2 * grid->box.dimensions; side++) {
            const wide_int under_layer = is_layer & ~wide_mask(grid_beside_liquid(grid, line, side ^ 1));
            overhang[side / 2] += wide_keep(~is_layer, overhang_at(grid, line, side));
            walls[side / 2] += wide_keep(wide_mask(grid_walled(grid, line, side)),
                                         wide_select(under_layer, layer_drag, wide_splat(WALL_NEARNESS)));
            boundaries[side / 2] += grid_cut(grid, line)->inverse_distance[side];
        }
        const wide_int on_boundary = is_layer & wide_positive(boundaries[0] + boundaries[1] + boundaries[2]);
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            const int first = (axis + 1) % 3, second = (axis + 2) % 3;
            own->overhang[axis] = (1 + overhang[first]) * (1 + overhang[second]) - 1;
            own->wall_nearness[axis] = walls[first] + walls[second];
            own->boundary_nearness[axis] = wide_select(on_boundary, layer_drag, boundaries[first] + boundaries[second]);
        }
    }
}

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
            const wide fullness = (own->fullness + VISCOUS_BESIDE(pass->system, index, side, fullness)) / 2;
            own->mass[axis] = wide_keep(wide_mask(own->unknown[axis]), face_mass(grid, line, side) * fullness);
            const wide overhang = (own->overhang[axis] + VISCOUS_BESIDE(pass->system, index, side, overhang[axis])) / 2;
            const unsigned both = line->liquid & grid_beside_liquid(grid, line, side);
            own->inertia[axis] = wide_select(
                wide_mask(both), wide_max(own->mass[axis] + overhang, wide_splat(LEAST_FACE_MASS)), own->mass[axis]);
            own->velocity[axis] = wide_select(wide_mask(line->liquid), line->velocity[side],
                                              line_beside(side, line->velocity[side + 1], below->velocity[side + 1]));
        }
    }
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
            const wide normal = 2 * weight * (1 + own->overhang[axis]);
            own->normal_stiffness[axis] = wide_keep(wide_mask(stressed), normal / (1 + normal * own->compliance[axis]));
            own->shear_stiffness[axis] =
                pass->diffusion * edge_mass(pass->system, index, (axis + 1) % 3, (axis + 2) % 3);
            wide nearness = own->wall_nearness[axis] + own->boundary_nearness[axis],
                 below = VISCOUS_BESIDE(pass->system, index, 2 * axis, wall_nearness[axis]) +
                         VISCOUS_BESIDE(pass->system, index, 2 * axis, boundary_nearness[axis]);
            wide source_cells = own->in_source + VISCOUS_BESIDE(pass->system, index, 2 * axis, in_source);
            own->no_slip[axis] =
                pass->diffusion * own->mass[axis] * (nearness + below + SOURCE_NO_SLIP * source_cells) / 2;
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
            matrix->extra_diagonal = wide_keep(unknown, own->inertia[axis] + own->no_slip[axis] + to_fixed);
            matrix->link[axis] = wide_keep(unknown & below_unknown, below);
            matrix->link[(axis + 1) % 3] = own->shear_stiffness[(axis + 2) % 3];
            matrix->link[(axis + 2) % 3] = own->shear_stiffness[(axis + 1) % 3];
            system->blocks[axis].solution.at[index] = wide_zero();
        }
}
