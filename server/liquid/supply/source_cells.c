#include "liquid/supply/source_cells.h"

#include "math/point.h"

/* The mean volume fractions of a source's liquid cells between which its submerged share rises from 0 to 1.
 * Tuned by eye: lower ones make a tap spray, and higher ones let a submerged source overfill its cells. */
static const double FILLING_FRACTION = 0.83, SUBMERGED_FRACTION = 0.93;

/* From a point in cells to the same point at rest (emitter.h). */
static void undo_pose(const emitter *source, const pose *at, vec3 cells, double at_rest[3]) {
    double point[3];
    domain_point_to_metres(&source->params->box, cells, point);
    pose_apply_inverse(at, point, at_rest);
}

/* The shape, made at least a cell thick, so that it holds some centres wherever it lies. */
static volume thickened(const emitter *source, const volume *shape) {
    const domain *box = &source->params->box;
    return volume_thickened(shape, box->dimensions, box->cell);
}

/* Whether no boundary lies between a centre outside the source and the source's nearest point. One that is flush
 * with that point does not count. */
static bool is_in_sight(const emitter *source, const pose *at, vec3 centre, const double at_rest[3]) {
    if (!source->boundary) return true;
    const domain *box = &source->params->box;
    double nearest[3], posed[3];
    volume_nearest(&source->def->shape, box->dimensions, at_rest, INFINITY, nearest);
    pose_apply(at, nearest, posed);
    const vec3 point = domain_point_to_cells(box, posed);
    return !source->boundary->blocks(source->boundary->context, centre,
                                     point + vec3_unit(centre - point) * (2 * LIQUID_FLUSH));
}

/* Whether the source lies between a centre and a neighbouring one that is beyond a side of the domain or in a
 * boundary's interior. */
static bool lies_on_boundary(const emitter *source, const pose *at, vec3 centre, const double at_rest[3]) {
    const domain *box = &source->params->box;
    for (int side = 0; side < 2 * box->dimensions; side++) {
        vec3 next = centre;
        double next_at_rest[3];
        next[side / 2] += side & 1 ? 1 : -1;
        if (!quad_bits((next < 0) | (next > domain_size(box))) && !liquid_excludes(source->params, next)) continue;
        undo_pose(source, at, next, next_at_rest);
        if (volume_meets_path(&source->def->shape, at_rest, next_at_rest)) return true;
    }
    return false;
}

/* A cell stands for the source if its centre is in it, or is the nearest to a part of it that is too thin to hold a
 * centre. */
static bool stands_for_source(const emitter *source, const pose *at, vec3 centre, const double at_rest[3]) {
    if (volume_contains(&source->def->shape, at_rest)) return true;
    const volume thick = thickened(source, &source->def->shape);
    return (volume_contains(&thick, at_rest) || lies_on_boundary(source, at, centre, at_rest)) &&
           is_in_sight(source, at, centre, at_rest);
}

/* `around` is at rest, and holds every centre that could stand for the source. */
static bool list_in_line(const emitter *source, const pose *at, const volume *around, double time,
                         const liquid_grid *grid, int line, liquid_inflow *inflow) {
    for (unsigned cells = grid->lines.at[line].has_particles; cells; cells &= cells - 1) {
        const int cell = line * LANES + __builtin_ctz(cells);
        const vec3 centre = cell_sample_point(grid_cell_place(grid, cell));
        double at_rest[3];
        undo_pose(source, at, centre, at_rest);
        if (volume_contains(around, at_rest) && stands_for_source(source, at, centre, at_rest) &&
            !list_push(&inflow->cells,
                       ((source_cell){.velocity = emitter_velocity(source, at, at_rest, time), .cell = cell})))
            return false;
    }
    return true;
}

static bool list_cells(const emitter *source, double time, const liquid_grid *grid, liquid_inflow *inflow) {
    const domain *box = &grid->box;
    const int before = inflow->cells.count;
    const pose at = emitter_pose(source, time);
    double low[3], high[3], center[3];
    volume_bounds(&source->def->shape, low, high);
    pose_apply(&at, source->state->course.center, center);
    volume around = {.type = VOLUME_BOX};
    for (int axis = 0; axis < 3; axis++) {
        around.min[axis] = low[axis] - box->cell;
        around.max[axis] = high[axis] + box->cell;
    }
    /* Cells: a line whose first cell is further than this from the source's centre cannot touch the source. */
    const float reach = (float)(point_distance(low, high) / 2 / box->cell) + LANES;
    for (int line = 1; line < grid_line_count(grid); line++) {
        const vec3 offset = cell_sample_point(grid_cell_place(grid, line * LANES)) - domain_point_to_cells(box, center);
        if (vec3_length(offset) < reach && !list_in_line(source, &at, &around, time, grid, line, inflow)) return false;
    }
    /* A source that is too small to have any cell so far takes that of its last birth. */
    const int cell = grid_cell_at(grid, source->state->last_birth);
    if (inflow->cells.count > before || source->state->emitted == 0 || cell < LANES) return true;
    const vec3 velocity = emitter_velocity(source, &at, source->state->course.center, time);
    return list_push(&inflow->cells, ((source_cell){.velocity = velocity, .cell = cell}));
}

/* Of the source whose cells are listed from `first` on. */
static double submerged_share(const liquid_grid *grid, const liquid_inflow *inflow, int first) {
    double fractions = 0, count = 0;
    for (int i = first; i < inflow->cells.count; i++) {
        const int cell = inflow->cells.at[i].cell;
        if (!grid_is_liquid(grid, cell)) continue;
        fractions += grid_line_of(grid, cell)->fraction[grid_lane_of(cell)];
        count++;
    }
    if (count == 0) return 0;
    return fmin(fmax((fractions / count - FILLING_FRACTION) / (SUBMERGED_FRACTION - FILLING_FRACTION), 0), 1);
}

static void set_outflow(const emitter *source, const liquid_grid *grid, liquid_inflow *inflow, int first) {
    const domain *box = &grid->box;
    const volume thick = thickened(source, &source->drawn_from);
    const double listed = inflow->cells.count - first, area = box->cell * box->cell;
    const double by_volume = volume_measure(&thick, box->dimensions) * domain_depth(box) / (area * box->cell);
    /* The listed cells are all that it has, unless much of it is dry and so is not on the grid. */
    const double cells = listed > by_volume / 2 ? listed : by_volume;
    const double outflow = submerged_share(grid, inflow, first) * source->def->rate * domain_depth(box) / area / cells;
    for (int i = first; i < inflow->cells.count; i++) inflow->cells.at[i].outflow = (float)outflow;
}

bool source_cells_find(const liquid_params *params, const liquid_step *step, const source_state *states,
                       const liquid_grid *grid, liquid_inflow *inflow) {
    inflow->cells.count = inflow->sources.count = 0;
    for (int index = 0; index < params->def->source_count; index++) {
        const source_def *def = &params->def->sources[index];
        if (!(def->rate > 0 && step->time >= def->start && step->time < def->stop)) continue;
        const emitter source = emitter_of(params, states, index);
        const int first = inflow->cells.count;
        if (host_has_stopped() ||
            !list_push(&inflow->sources, ((running_source){def->name, states[index].last_birth})) ||
            !list_cells(&source, step->time, grid, inflow))
            return false;
        set_outflow(&source, grid, inflow, first);
    }
    return true;
}
