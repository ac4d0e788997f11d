#include "coupling/boundary/cut_loads.h"

/* The pressure on the closed part of each face, carried from the centre to the surface as if the liquid were at rest;
 * and the momentum that the particles lose on the faces that are blocked. Liquid that is separating gives neither. */
static void load_from_cell(const liquid_params *params, const liquid_grid *grid, const cut_cell *cell, int number,
                           float dt, solid_set *solids) {
    const grid_line *line = grid_line_of(grid, number);
    const cut_line *cut = grid_cut(grid, line);
    const int lane = grid_lane_of(number);
    const double h = params->cell;
    for (int side = 0; side < 2 * grid->box.dimensions; side++) {
        if (line->separating[side] >> lane & 1) continue;
        const cut_face *face = &cell->faces[side];
        solid *body = &solids->rigid[face->owner];
        const double pressure =
            line->pressure[lane] + params->def->density * h * vec3_dot(params->gravity, face->offset);
        solid_add_impulse(body, side / 2,
                          (side & 1 ? 1 : -1) * pressure * (1 - cut->aperture[side][lane]) * h * h * dt);
        if (line->prescribed[side] >> lane & 1)
            solid_add_impulse(body, side / 2, grid_momentum_lost(grid, number, side, cut->slip_velocity[side][lane]));
    }
}

void cut_loads_add(const cut_cells *cuts, const liquid_params *params, const liquid_grid *grid, float dt,
                   solid_set *solids) {
    for (int cut = 1; cut < cuts->lines.count; cut++)
        for (int lane = 0; lane < LANES; lane++) {
            const cut_cell *cell = &cut_cells_of(cuts, cut)[lane];
            const int number = cuts->lines.at[cut].line * LANES + lane;
            if (cell->kind == CELL_CLEAR || cell->kind == CELL_COVERED) continue;
            ASSERT_INDEX(cell->owner, solids->rigid_count);
            if (grid_is_liquid(grid, number)) load_from_cell(params, grid, cell, number, dt, solids);
            for (int axis = 0; axis < 3; axis++) /* the viscous stress */
                solid_add_impulse(&solids->rigid[cell->owner], axis,
                                  liquid_cell_mass(params) * grid->cuts.at[cut].traction[axis][lane]);
        }
}
