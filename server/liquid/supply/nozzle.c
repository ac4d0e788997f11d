#include "liquid/supply/nozzle.h"

#include "math/point.h"

/* Drip spacings. A width up to the first is gathered wholly, and one over the second not at all. For water they are
 * 4.8 and 9.6 cm. Tuned by eye: more takes a shower head for a tap, and less takes a pipe for rain. */
static const double WIDEST_TAP = 2, NARROWEST_RAIN = 4;

/* Cells. The grid carries a viscous stream that stays so wide for so long. Tuned by eye: a narrower or a shorter one
 * would drip, where it should draw out into a thread. */
static const double LEAST_HELD_WIDTH = 4, LEAST_HELD_LENGTH = 12;

/* A thread that creeps under its own weight has the speed g z² / 6ν, at the distance z from its top. */
static bool is_thick_and_viscous(const liquid_params *params, const source_def *def) {
    const double speed = point_length(def->velocity);
    const double width = LEAST_HELD_WIDTH * params->cell, length = LEAST_HELD_LENGTH * params->cell;
    const double speed_at_width = def->rate / (params->box.dimensions == 2 ? width : width * width * M_PI / 4);
    return params->solved_share == 1 && speed > 0 && speed_at_width >= speed &&
           6 * params->kinematic_viscosity * speed_at_width >= vec3_length(params->gravity) * length * length;
}

/* Whether a point at rest is, once posed, in the domain and in no liquid cell. One within a cell of a boundary does not
 * count, since its cell may be covered, and so not be liquid even at the bottom of a pool. */
static bool is_in_air(const emitter *source, const liquid_grid *grid, const pose *at, const double rest[3]) {
    double posed[3];
    pose_apply(at, rest, posed);
    const vec3 point = domain_point_to_cells(&grid->box, posed);
    vec3 foot;
    return !quad_bits((point < 0) | (point > domain_size(&grid->box))) &&
           !grid_is_liquid(grid, grid_cell_at(grid, point)) &&
           !(source->boundary && source->boundary->nearest(source->boundary->context, point, 1, &foot));
}

/* From 1 for the width of a tap, to 0 for that of rain. */
static double share_gathered(const liquid_params *params, double width) {
    const double gravity = params->cell / ((double)params->fall_time * params->fall_time);
    const double spacing = 2 * M_PI * sqrt(2 * params->def->surface_tension / (params->def->density * gravity));
    if (width >= NARROWEST_RAIN * spacing) return 0;
    return fmin((NARROWEST_RAIN - width / spacing) / (NARROWEST_RAIN - WIDEST_TAP), 1);
}

/* In 3D the first direction is the shape's longest, as nearly as one that is square to the stream can be. */
static void find_across(const volume *shape, int dimensions, const double along[3], double across[2][3]) {
    double longest[3] = {0, 0, 1}, most = -1;
    for (int i = 0; dimensions == 3 && i < 3 + (shape->type == VOLUME_CYLINDER); i++) {
        double tried[3] = {i == 0, i == 1, i == 2}, square[3];
        if (i == 3) point_subtract(shape->to, shape->from, tried);
        point_normalise(tried);
        point_cross(along, tried, square);
        const double seen = volume_width(shape, tried) * point_length(square);
        if (point_length(square) < TINY_LENGTH || seen <= most) continue;
        most = seen;
        for (int axis = 0; axis < 3; axis++) longest[axis] = tried[axis];
    }
    point_cross(along, longest, across[1]);
    point_normalise(across[1]);
    if (dimensions == 3) point_cross(along, across[1], across[0]);
}

/* A mesh may be a ring or a rose, so it is gathered only if its middle is inside it. */
nozzle nozzle_of(const emitter *source, const pose *at, const liquid_grid *grid) {
    const liquid_params *params = source->params;
    const volume *shape = &source->drawn_from;
    const double *velocity = source->def->velocity, speed = point_length(velocity);
    const bool is_3d = params->box.dimensions == 3;
    nozzle tap = {.holds = is_thick_and_viscous(params, source->def)};
    volume_center(shape, tap.centre);
    if (!is_in_air(source, grid, at, tap.centre) || (shape->type == VOLUME_MESH && !volume_contains(shape, tap.centre)))
        return tap;
    double gravity[3] = {0}, *along = tap.directions[2];
    for (int axis = 0; axis < 3; axis++) {
        for (int row = 0; row < 3; row++) gravity[axis] += at->matrix[row][axis] * params->gravity[row];
        along[axis] = speed > 0 ? velocity[axis] : gravity[axis];
    }
    if (point_length(along) == 0) return tap;
    point_normalise(along);
    const double length = tap.holds ? 0 : volume_width(shape, along);
    const double time = length > 0 ? length / (speed + sqrt(speed * speed + point_length(gravity) * length)) : 0;
    for (int axis = 0; axis < 3; axis++) along[axis] = velocity[axis] + gravity[axis] * time;
    const double exit_speed = point_length(along);
    if (exit_speed == 0) return tap;
    point_normalise(along);

    find_across(shape, params->box.dimensions, along, tap.directions);
    const double widths[2] = {volume_width(shape, tap.directions[0]), volume_width(shape, tap.directions[1])};
    const double flow_if_full = exit_speed * widths[1] * (is_3d ? widths[0] * M_PI / 4 : 1);
    if (source->def->rate >= flow_if_full) return tap;
    const double filled = source->def->rate / flow_if_full, share = share_gathered(params, widths[1]);
    tap.shrinkage[0] = is_3d ? share_gathered(params, widths[0]) * (1 - sqrt(filled)) : 0;
    tap.shrinkage[1] = share * (1 - filled / (1 - tap.shrinkage[0]));
    tap.shrinkage[2] = tap.holds ? 0 : share * fmin(2 * (1 - filled), 1);
    tap.gathers = share > 0;
    for (int axis = 0; axis < 3; axis++) {
        tap.travel[axis] = tap.shrinkage[2] * (velocity[axis] + gravity[axis] * time / 2) * time;
        tap.gain[axis] = tap.shrinkage[2] * gravity[axis] * time;
    }
    return tap;
}

void nozzle_gather(const nozzle *tap, const double point[3], double gathered[3]) {
    double offset[3];
    point_subtract(point, tap->centre, offset);
    for (int axis = 0; axis < 3; axis++) {
        gathered[axis] = point[axis] + tap->travel[axis];
        for (int i = 0; i < 3; i++)
            gathered[axis] -= tap->shrinkage[i] * point_dot(offset, tap->directions[i]) * tap->directions[i][axis];
    }
}
