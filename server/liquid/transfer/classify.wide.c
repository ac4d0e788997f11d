#include "liquid/transfer/classify.h"

#include "liquid/grid/face_conditions.h"
#include "liquid/transfer/to_grid.h"

/* The liquid cells of a line that are joined to an air cell. */
INLINE unsigned find_surface(const liquid_grid *grid, const grid_line *line) {
    unsigned beside_air = 0;
    UNROLLED for (int side = 0; side < SIDES; side++) {
        wide beyond = line_beside(side, line->fraction, grid->lines.at[line->next[side]].fraction);
        beside_air |= grid_joined(line, side) & ~wide_bits(wide_less(wide_splat(GRID_LIQUID_FRACTION), beyond));
    }
    return line->liquid & beside_air;
}

/* Pa: the greatest pressure in each cell and its neighbours, over the air's. One of those is over half a cell deeper
 * than the free surface, so under gravity this is over half a cell of head. In free fall it is about 0. */
INLINE wide pressure_nearby(const liquid_grid *grid, const grid_line *line) {
    wide most = wide_max(line->pressure, line->air_pressure);
    UNROLLED for (int side = 0; side < SIDES; side++) most =
        wide_max(most, line_beside(side, line->pressure, grid->lines.at[line->next[side]].pressure));
    return most - line->air_pressure;
}

void KERNEL(classify_lines)(void *context, int begin, int end) {
    const classify_pass *pass = context;
    const liquid_params *params = pass->params;
    const liquid_grid *grid = pass->grid;
    const float from_pascals = 1 / liquid_pascals(params, pass->step);
    const vec3 fall = grid->fall;
    const int ceiling = liquid_upward_side(params);
    const float per_half_cell = vec3_length(fall) > 0 ? 2 * from_pascals / vec3_length(fall) : 0; /* 1/Pa */
    for (int index = int_max(begin, 1); index < end; index++) {
        grid_line *line = &grid->lines.at[index];
        grid_fetch_ahead(grid, line);
        line->liquid = (uint8_t)wide_bits(wide_less(wide_splat(GRID_LIQUID_FRACTION), line->fraction));
        line->known = line->liquid; /* where the extrapolation will start */
        line->vented = line->at_surface = line->liquid ? (uint8_t)find_surface(grid, line) : 0;
        line->vented |= line->liquid & grid_walled(grid, line, ceiling); /* see pressure/venting.h */
        line->support = wide_zero();
        if (line->at_surface)
            line->support = wide_keep(wide_mask(line->at_surface),
                                      wide_min(pressure_nearby(grid, line) * per_half_cell, wide_splat(1)));
        for (int side = 0; side < 2 * grid->box.dimensions && params->separates_from_walls; side++)
            line->may_separate[side] = line->liquid & grid_prescribed(grid, line, side);
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            wide velocity[2];
            to_grid_velocities(grid, index, axis, velocity);
            UNROLLED for (int high = 0; high < 2; high++) {
                const int side = 2 * axis + high;
                line->velocity[side] =
                    face_prevent_penetration(grid, line, side, ~line->liquid, velocity[high] + fall[axis]);
                /* This guess uses the last step's pressure. The projection revises it if it is clearly wrong. */
                if (pass->step->number > 0) face_choose_separating(grid, line, side, line->pressure * from_pascals);
            }
        }
    }
}
