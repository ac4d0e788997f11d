/* The cells in which a source sets the velocity, and out of which it drives a flow once they are full. */
#include "liquid/emitter.h"

static bool list_in_line(const emitter *tap, const pose *at, double time, int line) {
    liquid *water = tap->water;
    for (unsigned rest = water->grid.lines.at[line].touched; rest; rest &= rest - 1) {
        int cell = line * LANES + __builtin_ctz(rest);
        double point[3], at_rest[3];
        domain_point_to_metres(&water->grid.box, cell_anchor(grid_cell_place(&water->grid, cell)), point);
        pose_undo(at, point, at_rest);
        if (volume_contains(&tap->def->shape, at_rest) &&
            !list_push(&water->source_cells,
                       ((source_cell){.velocity = emitter_velocity(tap, at, at_rest, time), .cell = cell})))
            return false;
    }
    return true;
}

/* A source too small to hold a centre has the cell of its last birth. */
static bool list_cells(const emitter *tap, double time) {
    liquid *water = tap->water;
    const domain *box = &water->grid.box;
    const int before = water->source_cells.count;
    pose at = emitter_pose(tap, time);
    double low[3], high[3], center[3];
    volume_bounds(&tap->def->shape, low, high);
    pose_apply(&at, tap->state->course.center, center);
    float reach = (float)(point_distance(low, high) / 2 / box->cell) + LANES;
    for (int line = 1; line < grid_line_count(&water->grid); line++) {
        vec3 offset = cell_anchor(grid_cell_place(&water->grid, line * LANES)) - domain_point_to_cells(box, center);
        if (vec3_length(offset) < reach && !list_in_line(tap, &at, time, line)) return false;
    }
    int cell = grid_cell_at(&water->grid, tap->state->last_birth);
    if (water->source_cells.count > before || tap->state->emitted == 0 || cell < LANES) return true;
    return list_push(
        &water->source_cells,
        ((source_cell){.velocity = emitter_velocity(tap, &at, tap->state->course.center, time), .cell = cell}));
}

/* A source in full cells drives a flow out of them. In cells that are still filling, as in a tap, it does not. */
static double submerged_share(const liquid *water, int first) {
    const double filling = 0.83, full = 0.93; /* the mean fill of its liquid cells */
    double fill = 0, count = 0;
    for (int i = first; i < water->source_cells.count; i++) {
        int cell = water->source_cells.at[i].cell;
        if (!grid_is_liquid(&water->grid, cell)) continue;
        fill += grid_line_of(&water->grid, cell)->fill[grid_lane_of(cell)];
        count++;
    }
    return count > 0 ? fmin(fmax((fill / count - filling) / (full - filling), 0), 1) : 0;
}

bool sources_find_cells(liquid *water, const liquid_step *step) {
    const domain *box = &water->grid.box;
    water->source_cells.count = 0;
    for (int index = 0; index < water->def->source_count; index++) {
        const source_def *def = &water->def->sources[index];
        source_state *state = &water->sources[index];
        state->running = def->rate > 0 && step->time >= def->start && step->time < def->stop;
        if (!state->running) continue;
        emitter tap = emitter_of(water, index);
        int first = water->source_cells.count;
        if (host_has_stopped() || !list_cells(&tap, step->time)) return false;
        /* Those that were found are all of its cells, unless much of it is dry and so not on the grid. */
        double found = water->source_cells.count - first, area = box->cell * box->cell;
        double whole = volume_measure(&tap.drawn_from, box->dimensions) * domain_depth(box) / (area * box->cell);
        double inflow =
            submerged_share(water, first) * def->rate * domain_depth(box) / area / (found > whole / 2 ? found : whole);
        for (int i = first; i < water->source_cells.count; i++) water->source_cells.at[i].inflow = (float)inflow;
    }
    return true;
}
