#include "liquid/pressure/forecast.h"

#include "liquid/grid/face_conditions.h"

vec3 forecast_gain(const liquid_params *params, const liquid_step *step, const liquid_grid *grid, int cell) {
    const grid_line *line = grid_line_of(grid, cell);
    const int lane = grid_lane_of(cell);
    /* A pressure of 0 is that of a cell that was not liquid in the last step. */
    if (!grid_is_over_half_full(grid, cell) || line->pressure[lane] == 0) return vec3_all(0);
    vec3 rise = vec3_all(0), span = vec3_all(0); /* Pa and cells, between the furthest known pressures on each axis */
    for (int side = 0; side < 2 * grid->box.dimensions; side++) {
        if (!(grid_joined(line, side) >> lane & 1)) continue;
        const int other = grid_cell_beside(grid, cell, side);
        const grid_line *beyond = grid_line_of(grid, other);
        float pressure = line->air_pressure[lane], distance = 1;
        if (grid_is_over_half_full(grid, other)) {
            pressure = beyond->pressure[grid_lane_of(other)];
            if (pressure == 0) continue;
        } else {
            distance = face_ghost_fraction(line->fraction, wide_splat(beyond->fraction[grid_lane_of(other)]))[lane];
        }
        rise[side / 2] += (side & 1 ? 1.0F : -1.0F) * (pressure - line->pressure[lane]);
        span[side / 2] += distance;
    }
    vec3 gain = vec3_all(0);
    for (int axis = 0; axis < 3; axis++)
        if (span[axis] > 0) gain[axis] = grid->fall[axis] - rise[axis] / (span[axis] * liquid_pascals(params, step));
    const float length = vec3_length(gain), most = vec3_length(grid->fall);
    return length > most ? gain * (most / length) : gain;
}
