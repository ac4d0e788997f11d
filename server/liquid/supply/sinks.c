#include "liquid/supply/sinks.h"

#include "math/point.h"
#include "math/random.h"

enum { GRAIN = 8192 }; /* particles in a chunk of work */

/* The bins of distance, within the catchment, by which the nearest particles are found. */
enum { RINGS = 64 };

typedef struct {
    const liquid_params *params;
    const liquid_step *step;
    const liquid_grid *grid;
    const sealed_surplus *surplus;
    const liquid_boundary *boundary; /* or NULL */
    particles *particles;
    sink_opening *openings;
    const float *swallowed;
} draining;

typedef struct {
    const draining *pass;
    const volume *shape;
    const sink_opening *opening;
    volume thickened; /* to LIQUID_FLUSH, so that rounding cannot hide a flat sink */
} intake;

static const domain *box_of(const intake *sink) { return &sink->pass->params->box; }

static intake intake_of(const draining *pass, int index) {
    const domain *box = &pass->params->box;
    const volume *shape = &pass->params->def->sinks[index].shape;
    return (intake){pass, shape, &pass->openings[index],
                    volume_thickened(shape, box->dimensions, LIQUID_FLUSH * box->cell)};
}

/* Cells: the sink's nearest point to one in metres. */
static vec3 nearest_in(const intake *sink, const double point[3]) {
    double nearest[3];
    if (volume_contains(sink->shape, point)) return domain_point_to_cells(box_of(sink), point);
    volume_nearest(sink->shape, box_of(sink)->dimensions, point, INFINITY, nearest);
    return domain_point_to_cells(box_of(sink), nearest);
}

/* Whether a particle can reach a point of the sink. No boundary may lie between them, except one that is flush with
 * the point and faces `up`. Nor may the point be under more shells than the sink's own. */
static bool is_exposed(const intake *sink, vec3 particle, vec3 point, vec3 up) {
    const liquid_boundary *boundary = sink->pass->boundary;
    if (!sink_clamp_to_domain(box_of(sink), &point)) return false;
    const vec3 lift = (vec3_unit(particle - point) + up) * (2 * LIQUID_FLUSH);
    return !boundary ||
           (!boundary->blocks(boundary->context, particle, point + lift) &&
            boundary->count_shells(boundary->context, point + lift, point - lift) <= sink->opening->own_shells);
}

/* Whether a path meets the thickened sink at a place whose nearest point of the true sink is exposed to the
 * particle. */
static bool meets_exposed(const intake *sink, vec3 particle, vec3 from, vec3 to, vec3 up) {
    double start[3], end[3];
    volume_hit hit = {0};
    domain_point_to_metres(box_of(sink), from, start);
    domain_point_to_metres(box_of(sink), to, end);
    if (!volume_contains(&sink->thickened, start) &&
        !volume_first_hit(&sink->thickened, box_of(sink)->dimensions, start, end, &hit))
        return false;
    for (int axis = 0; axis < 3; axis++) start[axis] += hit.fraction * (end[axis] - start[axis]);
    return is_exposed(sink, particle, nearest_in(sink, start), up);
}

/* Tests the path straight down to `foot`, which is just under a surface, and then the particle's path as projected
 * on to that surface. */
static bool passes_over(const intake *sink, vec3 position, vec3 target, vec3 foot) {
    const vec3 up = vec3_unit(position - foot), move = target - position;
    return meets_exposed(sink, position, position, foot, up) ||
           meets_exposed(sink, position, foot, foot + move - up * vec3_dot(move, up), up);
}

/* Whether a film lies on the sink, where that covers a wall or the nearest prescribed boundary. */
static bool lies_on_sink(const intake *sink, vec3 position, vec3 target) {
    const domain *box = box_of(sink);
    for (int side = 0; side < 2 * box->dimensions; side++) {
        const int axis = side / 2;
        vec3 foot = position;
        foot[axis] = side % 2 ? (float)box->cells[axis] : 0;
        if (!liquid_has_wall(sink->pass->params, side) || fabsf(foot[axis] - target[axis]) >= LIQUID_FILM_HEIGHT)
            continue;
        /* Just under the wall, allowing for sink_clamp_to_domain's half cell on a high side. */
        foot[axis] += side % 2 ? 0.5F + LIQUID_FLUSH : -LIQUID_FLUSH;
        if (passes_over(sink, position, target, foot)) return true;
    }
    const liquid_boundary *boundary = sink->pass->boundary;
    vec3 foot;
    if (!boundary ||
        !boundary->nearest(boundary->context, position, LIQUID_FILM_HEIGHT + vec3_length(target - position), &foot))
        return false;
    const vec3 up = vec3_unit(position - foot);
    return vec3_dot(target - foot, up) < LIQUID_FILM_HEIGHT &&
           passes_over(sink, position, target, foot - up * LIQUID_FLUSH);
}

/* Cells: a generous box round a sink. No path that stays outside it is drained. */
static bounds reach_of(const domain *box, const volume *shape) {
    double low[3], high[3];
    volume_bounds(shape, low, high);
    return bounds_grown((bounds){domain_point_to_cells(box, low), domain_point_to_cells(box, high)},
                        SINK_CATCHMENT + 0.5F);
}

static void drain_into(const draining *pass, int index, bounds paths, int begin, int end) {
    const particles *all = pass->particles;
    const domain *box = &pass->params->box;
    const intake sink = intake_of(pass, index);
    const volume *shape = sink.shape;
    const bounds around = reach_of(box, shape);
    if (!bounds_overlap(around, paths)) return;
    for (int i = begin; i < end; i++) {
        vec3 position = vec3_load(all->position, i), target = vec3_load(all->target, i);
        if (!bounds_overlap(around, bounds_of_path(position, target))) continue;
        double from[3], to[3];
        domain_point_to_metres(box, position, from);
        domain_point_to_metres(box, target, to);
        const bool falls_freely = (all->flags[i] & (PARTICLE_SUBGRID | PARTICLE_EXTRAPOLATED)) == PARTICLE_SUBGRID;
        if (volume_meets_path(shape, from, to) || (falls_freely && lies_on_sink(&sink, position, target)))
            all->target[0][i] = PARTICLE_GONE;
    }
}

static void drain_particles(void *context, int begin, int end) {
    const draining *pass = context;
    const liquid_def *def = pass->params->def;
    const particles *all = pass->particles;
    bounds paths = bounds_none();
    for (int i = begin; i < end; i++)
        paths = bounds_with(bounds_with(paths, vec3_load(all->position, i)), vec3_load(all->target, i));
    for (int sink = 0; sink < def->sink_count; sink++) drain_into(pass, sink, paths, begin, end);
}

/* Whether a particle has the head to get to a point. It has not if that is above the free surface, as a weir may be.
 * Sealed liquid's pressure gives no head, and its surplus must leave.  */
static bool can_rise_to(const draining *pass, int particle, vec3 point) {
    if (pass->surplus->flow > 0) return true;
    const liquid_grid *grid = pass->grid;
    const vec3 position = vec3_load(pass->particles->position, particle);
    const float speed =
        float_max(vec3_dot(vec3_load(pass->particles->velocity, particle), vec3_unit(point - position)), 0);
    const int cell = grid_cell_at(grid, position);
    const double pressure = fmax(grid_line_of(grid, cell)->pressure[grid_lane_of(cell)], 0);
    return pressure / pass->params->def->density + speed * speed / 2 +
               grid->box.cell * vec3_dot(pass->params->gravity, point - position) >=
           0;
}

/* The ring of a particle's distance from the sink, or RINGS if it is beyond the catchment or cannot reach the sink. */
static int ring_of(const intake *sink, int particle) {
    const vec3 position = vec3_load(sink->pass->particles->position, particle);
    double point[3];
    domain_point_to_metres(box_of(sink), position, point);
    const vec3 nearest = nearest_in(sink, point);
    const float share = vec3_length(position - nearest) / SINK_CATCHMENT;
    return share < 1 && can_rise_to(sink->pass, particle, nearest) && is_exposed(sink, position, nearest, vec3_all(0))
               ? (int)(share * RINGS)
               : RINGS;
}

/* Counts the particles in each ring, and returns the number in the catchment that are marked as gone already. If
 * there is a `quota`, it also drains that many from each ring. */
static int sweep_rings(const intake *sink, int counts[RINGS], const int *quota) {
    const particles *all = sink->pass->particles;
    const bounds around = reach_of(box_of(sink), sink->shape), origins = bounds_grown(around, TILE_EDGE + 1);
    int gone = 0;
    for (const particle_tile *tile = all->tiles.at; tile < all->tiles.at + all->tiles.count; tile++) {
        const vec3 origin = __builtin_convertvector(tile->origin, vec3);
        if (!bounds_overlap(origins, (bounds){origin, origin})) continue;
        for (int i = tile->begin; i < tile->end; i++) {
            const vec3 position = vec3_load(all->position, i);
            const int ring = bounds_overlap(around, (bounds){position, position}) ? ring_of(sink, i) : RINGS;
            if (ring == RINGS) continue;
            if (all->target[0][i] == PARTICLE_GONE)
                gone++;
            else if (counts[ring]++ < (quota ? quota[ring] : 0))
                all->target[0][i] = PARTICLE_GONE;
        }
    }
    return gone;
}

/* Drains what is due, less what has entered the sink by itself, from the innermost rings. */
static void meter(const draining *pass, int index) {
    static const uint64_t GOLDEN = 0x9E3779B97F4A7C15; /* 2⁶⁴ over the golden ratio */
    const liquid_params *params = pass->params;
    const intake sink = intake_of(pass, index);
    const liquid_step *step = pass->step;
    const uint64_t key = random_at(random_at(params->seed, RANDOM_SINK), (uint64_t)index);
    int quota[RINGS] = {0};
    double due = floor(sink.opening->flow * step->dt / params->particle_volume +
                       random_unit(key + sink_sequence_index(step) * GOLDEN));
    due -= sweep_rings(&sink, quota, NULL);
    if (due <= 0) return;
    for (int ring = 0; ring < RINGS; ring++) {
        quota[ring] = (int)fmin(quota[ring], due);
        due -= quota[ring];
    }
    sweep_rings(&sink, (int[RINGS]){0}, quota);
}

static void survey_sinks(void *context, int begin, int end) {
    const draining *pass = context;
    for (int i = begin; i < end; i++)
        pass->openings[i] = sink_opening_of(pass->params, pass->step, pass->grid, pass->surplus, pass->swallowed[i],
                                            &pass->params->def->sinks[i].shape);
}

/* ---- What the pressure lets a sink swallow ---- */

/* m/s: a liquid cell's net inflow, over h². */
static float inflow_of(const liquid_grid *grid, const grid_line *line, int lane) {
    const cut_line *cut = grid_cut(grid, line);
    float inflow = 0;
    for (int side = 0; side < 2 * grid->box.dimensions; side++) {
        const float open = grid_prescribed(grid, line, side) >> lane & 1 ? 0 : cut->aperture[side][lane];
        const float flow = cut->boundary_flux[side][lane] + open * line->velocity[side][lane];
        inflow += side & 1 ? -flow : flow;
    }
    return inflow;
}

/* Lists the liquid cells of the catchment, with weights that fall steeply from the opening, and adds up their inflow.
 * False if memory ran out. */
static bool list_catchment(const intake *sink, sinks_scratch *scratch, double *inflow) {
    const liquid_grid *grid = sink->pass->grid;
    const liquid_boundary *boundary = sink->pass->boundary;
    const bounds around = reach_of(box_of(sink), sink->shape);
    scratch->cells.count = 0;
    for (int index = 1; index < grid_line_count(grid); index++) {
        const vec3 first = cell_sample_point(grid_cell_place(grid, index * LANES));
        if (!bounds_overlap(around, (bounds){first, first + (vec3){LANES - 1, 0, 0, 0}})) continue;
        const grid_line *line = &grid->lines.at[index];
        for (unsigned cells = line->liquid; cells; cells &= cells - 1) {
            const int lane = __builtin_ctz(cells);
            vec3 place = first + (vec3){(float)lane, 0, 0, 0}, foot;
            /* A buried cell's liquid lies on the boundary. */
            if (boundary && line->buried >> lane & 1 && boundary->nearest(boundary->context, place, 1, &foot))
                place = foot + vec3_unit(foot - place) * LIQUID_WALL_GAP;
            double point[3];
            domain_point_to_metres(box_of(sink), place, point);
            const vec3 nearest = nearest_in(sink, point);
            const float near = 1 - vec3_length(place - nearest) / SINK_CATCHMENT;
            if (!(near > 0) || !is_exposed(sink, place, nearest, vec3_all(0))) continue;
            *inflow += inflow_of(grid, line, lane);
            if (!list_push(&scratch->cells,
                           ((sink_cell){vec3_unit(nearest - place), index * LANES + lane, near * near * near * near})))
                return false;
        }
    }
    return true;
}

/* `flow` is in m/s, over h². A face that a flush sink lies on has no velocity, so particles would slow down before they
 * got there, and the meter would empty the whole cell to reach them. A displacement carries them on. */
static void swallow_in_cell(liquid_grid *grid, const sink_cell *own, float flow, float dt_over_cell) {
    grid_line *line = grid_line_of(grid, own->cell);
    const int lane = grid_lane_of(own->cell);
    line->chord_divergence[lane] -= flow;
    for (int side = 0; side < 2 * grid->box.dimensions; side++)
        if (grid_prescribed(grid, line, side) >> lane & 1 && vec3_dot(own->towards, side_outwards(side)) > 0)
            line->displacement[side][lane] += own->towards[side / 2] * flow * dt_over_cell;
}

bool sinks_swallow(const liquid_params *params, const liquid_step *step, liquid_grid *grid, sinks_scratch *scratch) {
    const int count = params->def->sink_count;
    if (!list_renew(&scratch->openings, count) || !list_renew(&scratch->swallowed, count)) return false;
    const sealed_surplus none = {0};
    const draining pass = {params, step, grid, &none, liquid_inner_boundary(params), .openings = scratch->openings.at};
    const double area = params->cell * params->cell;
    for (int index = 0; index < count; index++) {
        scratch->swallowed.at[index] = 0;
        if (liquid_solves_viscosity(params)) continue;
        scratch->openings.at[index] = sink_opening_of(params, step, grid, &none, 0, &params->def->sinks[index].shape);
        if (host_has_stopped()) return false;
        if (!(scratch->openings.at[index].flow > 0)) continue;
        const intake sink = intake_of(&pass, index);
        double inflow = 0, weights = 0;
        if (!list_catchment(&sink, scratch, &inflow)) return false;
        const double swallowed = fmin(inflow, sink.opening->flow / area);
        if (!(swallowed > 0)) continue;
        scratch->swallowed.at[index] = (float)(swallowed * area);
        for (int i = 0; i < scratch->cells.count; i++) weights += scratch->cells.at[i].weight;
        for (const sink_cell *own = scratch->cells.at; own < scratch->cells.at + scratch->cells.count; own++)
            swallow_in_cell(grid, own, (float)(swallowed * own->weight / weights), step->dt / (float)params->cell);
    }
    return true;
}

void sinks_scratch_free(sinks_scratch *scratch) {
    list_free(&scratch->openings);
    list_free(&scratch->swallowed);
    list_free(&scratch->cells);
}

bool sinks_drain(const liquid_params *params, const liquid_step *step, const liquid_grid *grid,
                 const sealed_surplus *surplus, particles *all, sinks_scratch *scratch) {
    const int count = params->def->sink_count;
    if (count == 0 || all->count == 0) return true;
    ASSERT(all->has_targets);
    ASSERT(scratch->swallowed.count == count);
    draining pass = {
        params, step, grid, surplus, liquid_inner_boundary(params), all, scratch->openings.at, scratch->swallowed.at};
    if (pool_try_for(step->cpu->workers, count, 1, survey_sinks, &pass) &&
        pool_try_for(step->cpu->workers, all->count, GRAIN, drain_particles, &pass))
        for (int i = 0; i < count && !host_has_stopped(); i++)
            if (pass.openings[i].flow > 0) meter(&pass, i);
    return true;
}
