#include "liquid/supply/source_cells.h"

#include "liquid/grid/face_conditions.h"
#include "liquid/supply/nozzle.h"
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

/* Whether the source meets a path between two points in cells. */
static bool meets(const emitter *source, const pose *at, vec3 from, vec3 to) {
    double start[3], end[3];
    undo_pose(source, at, from, start);
    undo_pose(source, at, to, end);
    return volume_meets_path(&source->def->shape, start, end);
}

/* Whether the source lies between a centre and a neighbouring one that is beyond a side of the domain or a prescribed
 * face. */
static bool lies_on_boundary(const emitter *source, const pose *at, const grid_line *line, int lane, vec3 centre) {
    for (int side = 0; side < 2 * source->params->box.dimensions; side++)
        if ((line->edge[side] | line->prescribed[side]) >> lane & 1 &&
            meets(source, at, centre, centre + side_outwards(side)))
            return true;
    return false;
}

/* A buried cell is open only from the boundary's surface to half a cell from its centre. It has the weight of that
 * depth if the source also holds the next centre, and otherwise a whole cell's weight. */
static float weight_of_buried(const emitter *source, const pose *at, const grid_line *line, int lane, vec3 centre) {
    unsigned joined = 0;
    for (int side = 0; side < SIDES; side++) joined |= grid_joined(line, side);
    vec3 foot;
    if (!(joined >> lane & 1) || !source->boundary->nearest(source->boundary->context, centre, 1, &foot)) return 0;
    const vec3 up = vec3_unit(foot - centre);
    const float depth = float_max(0.5F - vec3_length(foot - centre), LIQUID_FLUSH);
    if (!meets(source, at, foot - up * LIQUID_FLUSH, foot + up * depth)) return 0;
    return meets(source, at, centre + up, centre + up) ? depth : 1;
}

/* How much of the source a cell stands for, from 0 to 1. It stands for the source if its centre is in it, or is the
 * nearest to a part of it that is too thin to hold a centre. */
static float weight_of(const emitter *source, const pose *at, const grid_line *line, int lane, vec3 centre,
                       const double at_rest[3]) {
    if (line->buried >> lane & 1) return weight_of_buried(source, at, line, lane, centre);
    if (volume_contains(&source->def->shape, at_rest)) return 1;
    const volume thick = thickened(source, &source->def->shape);
    return (volume_contains(&thick, at_rest) || lies_on_boundary(source, at, line, lane, centre)) &&
           is_in_sight(source, at, centre, at_rest);
}

/* The share of a cell's outflow that enters by its prescribed face on `side`: 1 − d / H of source_cells.h, or 0 if the
 * source does not touch the boundary there. */
static float inlet_share(const emitter *source, const pose *at, const grid_line *line, int lane, int side,
                         vec3 centre) {
    const vec3 out = side_outwards(side), far_face = centre - out * 0.5F, next_centre = centre + out;
    double start[3], end[3];
    undo_pose(source, at, far_face, start);
    undo_pose(source, at, next_centre, end);
    volume_hit hit;
    if (volume_contains(&source->def->shape, start) ||
        !volume_first_hit(&source->def->shape, source->params->box.dimensions, start, end, &hit))
        return 0;
    const vec3 top = far_face + (next_centre - far_face) * (float)hit.fraction;
    vec3 foot = centre + out * 0.5F; /* on a wall */
    if (line->prescribed[side] >> lane & 1 && !source->boundary->nearest(source->boundary->context, top, 1, &foot))
        return 0;
    if (!meets(source, at, foot - out * LIQUID_FLUSH, foot + out * LIQUID_FLUSH)) return 0;
    const float thickness = float_max(vec3_dot(foot - top, out), 0), clear = vec3_length(top - far_face);
    return clear / (clear + thickness + GRID_TINY_WEIGHT);
}

/* Shares one unit of outflow among the cell's inlets. */
static void find_inlets(const emitter *source, const pose *at, const liquid_grid *grid, vec3 centre,
                        source_cell *listed) {
    const grid_line *line = grid_line_of(grid, listed->cell);
    const int lane = grid_lane_of(listed->cell);
    float sum = 0;
    for (int side = 0; side < 2 * grid->box.dimensions; side++)
        if ((line->liquid & grid_prescribed(grid, line, side)) >> lane & 1)
            sum += listed->inlet[side] = inlet_share(source, at, line, lane, side, centre);
    for (int side = 0; side < SIDES; side++) listed->inlet[side] /= float_max(sum, 1);
}

/* `around` is at rest, and holds every centre that could stand for the source. Each cell's `outflow` is its weight
 * until set_outflow. */
static bool list_in_line(const emitter *source, const pose *at, const volume *around, double time,
                         const liquid_grid *grid, int index, liquid_inflow *inflow) {
    const grid_line *line = &grid->lines.at[index];
    for (unsigned cells = line->has_particles; cells; cells &= cells - 1) {
        const int lane = __builtin_ctz(cells);
        source_cell listed = {.cell = index * LANES + lane};
        const vec3 centre = cell_sample_point(grid_cell_place(grid, listed.cell));
        double at_rest[3];
        undo_pose(source, at, centre, at_rest);
        if (!volume_contains(around, at_rest)) continue;
        listed.outflow = weight_of(source, at, line, lane, centre, at_rest);
        if (listed.outflow == 0) continue;
        listed.velocity = emitter_velocity(source, at, at_rest, time);
        find_inlets(source, at, grid, centre, &listed);
        if (!list_push(&inflow->cells, listed)) return false;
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
    return list_push(&inflow->cells, ((source_cell){.velocity = velocity, .cell = cell, .outflow = 1}));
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

/* The share of a shape at rest that, once posed, is in no boundary's interior. */
static double open_share(const emitter *source, const pose *at, const volume *shape) {
    enum { SIDE = 5 }; /* points each way; the share is only needed to within a factor of 2 */
    const domain *box = &source->params->box;
    double in_shape = 0, excluded = 0;
    for (int i = 0; source->boundary && i < SIDE * SIDE * (box->dimensions == 2 ? 1 : SIDE); i++) {
        double at_rest[3], posed[3];
        if (!volume_lattice_point(shape, box->dimensions, SIDE, i, at_rest)) continue;
        pose_apply(at, at_rest, posed);
        in_shape++;
        excluded += liquid_excludes(source->params, domain_point_to_cells(box, posed));
    }
    return 1 - excluded / fmax(in_shape, 1);
}

static void set_outflow(const emitter *source, const pose *at, const liquid_grid *grid, liquid_inflow *inflow,
                        int first) {
    if (inflow->cells.count == first) return;
    const domain *box = &grid->box;
    const volume thick = thickened(source, &source->drawn_from);
    const double area = box->cell * box->cell;
    double listed = 0;
    for (int i = first; i < inflow->cells.count; i++) listed += inflow->cells.at[i].outflow;
    const double by_volume = open_share(source, at, &thick) * volume_measure(&thick, box->dimensions) *
                             domain_depth(box) / (area * box->cell);
    /* The listed cells are all that it has, unless much of it is dry and so is not on the grid. */
    const double cells = listed > by_volume / 2 ? listed : by_volume;
    const double outflow = submerged_share(grid, inflow, first) * source->def->rate * domain_depth(box) / area / cells;
    for (int i = first; i < inflow->cells.count; i++) inflow->cells.at[i].outflow *= (float)outflow;
}

bool source_cells_find(const liquid_params *params, const liquid_step *step, const source_state *states,
                       const liquid_grid *grid, liquid_inflow *inflow) {
    inflow->cells.count = inflow->sources.count = 0;
    for (int index = 0; index < params->def->source_count; index++) {
        const source_def *def = &params->def->sources[index];
        if (!source_def_runs_at(def, step->time)) continue;
        const emitter source = emitter_of(params, states, index);
        const pose at = emitter_pose(&source, step->time);
        const nozzle tap = nozzle_of(&source, &at, grid);
        const int first = inflow->cells.count;
        if (host_has_stopped() ||
            !list_push(&inflow->sources, ((running_source){def->name, states[index].last_birth})) ||
            (!nozzle_is_bypassed(&tap) && !list_cells(&source, step->time, grid, inflow)))
            return false;
        set_outflow(&source, &at, grid, inflow, first);
    }
    return true;
}

/* m/s, along the face's axis: the velocity at which liquid enters a cell by one face. */
static float inlet_velocity(const source_cell *source, int side) {
    return (side & 1 ? -source->outflow : source->outflow) * source->inlet[side];
}

void source_cells_subtract_inlets(const liquid_params *params, const liquid_step *step, const liquid_inflow *inflow,
                                  liquid_grid *grid) {
    for (int i = 0; i < inflow->cells.count; i++)
        for (int side = 0; side < SIDES; side++) {
            const source_cell *source = &inflow->cells.at[i];
            const float velocity = inlet_velocity(source, side);
            if (velocity == 0) continue;
            grid_line *line = grid_line_of(grid, source->cell);
            transfer_line *sums = &grid->transfers.at[source->cell / LANES];
            const int lane = grid_lane_of(source->cell), face = grid_face_lane(side);
            line->velocity[side][lane] -= velocity;
            sums->momentum[face][lane] -= sums->weight[face][lane] * velocity;
            face_choose_separating(grid, line, side, line->pressure / liquid_pascals(params, step));
        }
}

void source_cells_add_inlets(const liquid_inflow *inflow, liquid_grid *grid) {
    for (int i = 0; i < inflow->cells.count; i++) {
        const source_cell *source = &inflow->cells.at[i];
        grid_line *line = grid_line_of(grid, source->cell);
        for (int side = 0; side < SIDES; side++)
            line->velocity[side][grid_lane_of(source->cell)] += inlet_velocity(source, side);
    }
}
