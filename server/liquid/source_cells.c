/* The cells in which a source sets the velocity, and out of which it drives a flow once they are full. */
#include "liquid/emitter.h"

static void undo_pose(const emitter *tap, const pose *at, vec3 cells, double at_rest[3]) {
    double point[3];
    domain_point_to_metres(&tap->water->grid.box, cells, point);
    pose_undo(at, point, at_rest);
}

/* A layer that is a cell thick holds some centres, wherever it lies. */
static volume thickened(const emitter *tap, const volume *shape) {
    const domain *box = &tap->water->grid.box;
    return volume_thickened(shape, box->dimensions, box->cell);
}

/* Whether nothing hides the point of the source that is nearest to a centre outside it, or that point is flush. */
static bool is_in_sight(const emitter *tap, const pose *at, vec3 centre, const double at_rest[3]) {
    if (!tap->surfaces) return true;
    const domain *box = &tap->water->grid.box;
    double nearest[3], posed[3];
    volume_nearest(&tap->def->shape, box->dimensions, at_rest, INFINITY, nearest);
    pose_apply(at, nearest, posed);
    const vec3 point = domain_point_to_cells(box, posed);
    return !tap->surfaces->blocks(tap->surfaces->context, centre,
                                  point + vec3_unit(centre - point) * (2 * LIQUID_FLUSH));
}

/* Whether the source lies between a centre and the next, where that one is in a wall or an obstacle. */
static bool lines_surface(const emitter *tap, const pose *at, vec3 centre, const double at_rest[3]) {
    const domain *box = &tap->water->grid.box;
    for (int side = 0; side < 2 * box->dimensions; side++) {
        vec3 next = centre;
        double next_at_rest[3];
        next[side / 2] += side & 1 ? 1 : -1;
        if (!quad_bits((next < 0) | (next > domain_size(box))) && !liquid_excludes(&tap->water->params, next)) continue;
        undo_pose(tap, at, next, next_at_rest);
        if (volume_meets_path(&tap->def->shape, at_rest, next_at_rest)) return true;
    }
    return false;
}

/* A cell has the source's flow if its centre is in it, or is the nearest to a part that is too thin to hold one. */
static bool stands_for_source(const emitter *tap, const pose *at, vec3 centre, const double at_rest[3]) {
    if (volume_contains(&tap->def->shape, at_rest)) return true;
    const volume thick = thickened(tap, &tap->def->shape);
    return (volume_contains(&thick, at_rest) || lines_surface(tap, at, centre, at_rest)) &&
           is_in_sight(tap, at, centre, at_rest);
}

/* `around` is at rest, and holds every centre that could stand for the source. */
static bool list_in_line(const emitter *tap, const pose *at, const volume *around, double time, int line) {
    liquid *water = tap->water;
    for (unsigned rest = water->grid.lines.at[line].has_particles; rest; rest &= rest - 1) {
        int cell = line * LANES + __builtin_ctz(rest);
        const vec3 centre = cell_sample_point(grid_cell_place(&water->grid, cell));
        double at_rest[3];
        undo_pose(tap, at, centre, at_rest);
        if (volume_contains(around, at_rest) && stands_for_source(tap, at, centre, at_rest) &&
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
    volume around = {.type = VOLUME_BOX};
    for (int axis = 0; axis < 3; axis++) {
        around.min[axis] = low[axis] - box->cell;
        around.max[axis] = high[axis] + box->cell;
    }
    for (int line = 1; line < grid_line_count(&water->grid); line++) {
        vec3 offset =
            cell_sample_point(grid_cell_place(&water->grid, line * LANES)) - domain_point_to_cells(box, center);
        if (vec3_length(offset) < reach && !list_in_line(tap, &at, &around, time, line)) return false;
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
        fill += grid_line_of(&water->grid, cell)->fraction[grid_lane_of(cell)];
        count++;
    }
    return count > 0 ? fmin(fmax((fill / count - filling) / (full - filling), 0), 1) : 0;
}

bool sources_find_cells(liquid *water, const liquid_step *step) {
    const domain *box = &water->grid.box;
    water->source_cells.count = 0;
    for (int index = 0; index < water->params.def->source_count; index++) {
        const source_def *def = &water->params.def->sources[index];
        source_state *state = &water->sources[index];
        state->running = def->rate > 0 && step->time >= def->start && step->time < def->stop;
        if (!state->running) continue;
        emitter tap = emitter_of(water, index);
        int first = water->source_cells.count;
        if (host_has_stopped() || !list_cells(&tap, step->time)) return false;
        /* Those that were found are all of its cells, unless much of it is dry and so not on the grid. */
        double found = water->source_cells.count - first, area = box->cell * box->cell;
        const volume thick = thickened(&tap, &tap.drawn_from);
        double whole = volume_measure(&thick, box->dimensions) * domain_depth(box) / (area * box->cell);
        double inflow =
            submerged_share(water, first) * def->rate * domain_depth(box) / area / (found > whole / 2 ? found : whole);
        for (int i = first; i < water->source_cells.count; i++) water->source_cells.at[i].inflow = (float)inflow;
    }
    return true;
}
