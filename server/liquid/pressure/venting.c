#include "liquid/pressure/venting.h"

#include "liquid/grid/face_conditions.h"

/* A jet may clear a boundary by less than a cell, and the grid then shows it pressing lightly on it. So air also passes
 * where the pressure is under this share of ρ u² / 2. Tuned by eye: at 0, a jet clings to a hole two cells deep when
 * the steps are short, and with much more a fast paddle loses its suction. */
static const float VENTED_PRESSURE_COEFFICIENT = 0.5F;

/* The cells of a line through which air goes on, if it has reached them. */
static unsigned drawing_air(const liquid_params *params, const liquid_grid *grid, const grid_line *line,
                            float from_pascals) {
    const wide scaled_pressure = line->pressure * from_pascals;
    wide speed_squared = wide_zero();
    for (int axis = 0; axis < 3; axis++) {
        const wide relative = grid_centre_velocity(line, axis) - grid_cut(grid, line)->boundary_velocity[axis];
        speed_squared += relative * relative;
    }
    const float light = VENTED_PRESSURE_COEFFICIENT * (float)params->def->density / 2;
    unsigned cells = wide_bits(wide_less(line->pressure, light * speed_squared));
    /* A free surface that does not meet the boundary lets air through only as part of a fast sheet. Suction that the
     * flow's speed cannot explain comes from a boundary that accelerates, and the liquid over it follows it whole. */
    cells &=
        ~(line->at_surface & ~grid_touching(grid, line) & wide_bits(wide_less(line->pressure, -light * speed_squared)));
    for (int side = 0; side < SIDES; side++) {
        if (!line->prescribed[side]) continue;
        cells |=
            line->prescribed[side] & wide_bits(wide_positive(face_separation_speed(grid, line, side, scaled_pressure)));
    }
    return cells;
}

static bool vent(liquid_grid *grid, venting_scratch *scratch, int index, unsigned cells) {
    grid_line *line = &grid->lines.at[index];
    cells &= line->liquid & ~line->vented;
    if (!cells) return true;
    line->vented |= cells;
    return list_push(&scratch->lines, index);
}

/* The cells along a slanted boundary may meet only at their corners, so air may cross one other cell between two. */
static bool pass_on(const liquid_params *params, liquid_grid *grid, venting_scratch *scratch, int index,
                    float from_pascals) {
    const grid_line *line = &grid->lines.at[index];
    const unsigned drawing = line->vented & drawing_air(params, grid, line, from_pascals);
    const unsigned touching = grid_touching(grid, line);
    for (int side = 0; side < SIDES && drawing; side++) {
        const int beyond = line->next[side];
        const unsigned to_touching = line_bits_beside(side, touching, grid_touching(grid, &grid->lines.at[beyond]));
        const unsigned from = drawing & grid_joined(line, side) & (touching | to_touching);
        if (!vent(grid, scratch, index, line_bits_beside(side ^ 1, from, 0)) ||
            !vent(grid, scratch, beyond, line_bits_beside(side ^ 1, 0, from)))
            return false;
    }
    return true;
}

bool venting_spread(const liquid_params *params, const liquid_step *step, liquid_grid *grid, venting_scratch *scratch) {
    if (!params->separates_from_walls || grid->cuts.count <= 1) return true;
    const float from_pascals = 1 / liquid_pascals(params, step);
    scratch->lines.count = 0;
    for (int index = 1; index < grid_line_count(grid); index++)
        if (grid->lines.at[index].at_surface && !list_push(&scratch->lines, index)) return false;
    for (int next = 0; next < scratch->lines.count; next++)
        if (host_has_stopped_at(next) || !pass_on(params, grid, scratch, scratch->lines.at[next], from_pascals))
            return false;
    for (int i = 0; i < scratch->lines.count; i++) {
        grid_line *line = &grid->lines.at[scratch->lines.at[i]];
        for (int side = 0; side < SIDES; side++) {
            line->may_separate[side] |= line->vented & line->prescribed[side];
            /* The first step has no pressure to guess from, and leaves the choice to the projection's review. */
            if (step->number > 0) face_choose_separating(grid, line, side, line->pressure * from_pascals);
        }
    }
    return true;
}
