#include "coupling/boundary/cut_loads.h"

#include "liquid/grid/face_conditions.h"

/* kg m/s, for one of the two cells of an open face. The pressure's load is the reaction to a mass of A ρ h³ on the
 * face, but it is the particles' mass m that takes the face's change of velocity. Beside a surface the two differ,
 * since the transfer spreads particles on to faces that are closed. This is the reaction to the rest, m − A ρ h³. */
static float momentum_beyond_aperture(const liquid_params *params, const liquid_grid *grid, int cell, int side) {
    const grid_line *line = grid_line_of(grid, cell);
    const int lane = grid_lane_of(cell), other = grid_cell_beside(grid, cell, side);
    const float mass = grid_face_mass(grid, cell, side) + grid_face_mass(grid, other, side ^ 1);
    if (mass == 0) return 0;
    const float velocity = line->velocity[side][lane];
    const float lost =
        grid_momentum_lost(grid, cell, side, velocity) + grid_momentum_lost(grid, other, side ^ 1, velocity);
    return lost / mass * (mass - grid_cut(grid, line)->aperture[side][lane] * liquid_cell_mass(params)) / 2;
}

/* The pressure on the closed part of each face, carried from the centre to the surface as if the liquid were at rest;
 * and the momentum that the particles lose on the faces that are blocked. Where liquid is separating there is only the
 * pressure in the gap.
 *
 * One point stands for all of the cell's patch of surface, though both the normal and the pressure vary over a curved
 * one. Such a patch has a variance of 1/12 cells² along each of its axes. For the sum κ of its curvatures, the total
 * over a body is then right to second order if the point is moved κ / 24 out along the normal. Without that, a sphere
 * of R cells' radius would lack 1 / (12 R²) of its buoyancy. It applies to interiors only, which close apertures. */
static void load_from_cell(const liquid_params *params, const liquid_grid *grid, const cut_cell *cell, int number,
                           float dt, solid_set *solids) {
    const grid_line *line = grid_line_of(grid, number);
    const cut_line *cut = grid_cut(grid, line);
    const int lane = grid_lane_of(number);
    const double h = params->cell;
    for (int side = 0; side < 2 * grid->box.dimensions; side++) {
        const cut_face *face = &cell->faces[side];
        solid *body = &solids->rigid[face->owner];
        if (line->separating[side] >> lane & 1) {
            const double push = face_gap_pressure(grid, line, side)[lane] * (1 - cut->aperture[side][lane]);
            solid_add_impulse(body, side / 2, (side & 1 ? push : -push) * h * h * dt);
            continue;
        }
        const vec3 gradient = params->gravity * (float)(params->def->density * h); /* Pa a cell */
        const double pressure = line->pressure[lane] + vec3_dot(gradient, face->offset);
        const double from_curvature = vec3_dot(gradient, face->normal) * cell->curvature / 24;
        const double push = pressure * (1 - cut->aperture[side][lane]) + from_curvature * (1 - face->aperture);
        solid_add_impulse(body, side / 2, (side & 1 ? push : -push) * h * h * dt);
        if (line->prescribed[side] >> lane & 1)
            solid_add_impulse(body, side / 2, grid_momentum_lost(grid, number, side, cut->slip_velocity[side][lane]));
        /* At the free surface, the mass that a face lacks is air, and has nothing to do with the solid. */
        if ((grid_joined(line, side) & ~line->at_surface) >> lane & 1)
            solid_add_impulse(body, side / 2, momentum_beyond_aperture(params, grid, number, side));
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
