/* A sink drains a pool by leaving a void in it, at which the pressure is 0 as at any surface. The grid cannot see a
 * void that is much thinner than a cell, and no flow runs into a wall. So a particle is drained if
 *
 *     its path meets the sink, however fast it goes;
 *     or its path meets the sink as thickened to a void that the grid can see;
 *     or it comes that close over a part of a wall or an obstacle that the sink covers.
 *
 * The last two never reach through an obstacle or cloth. Spray and films need no void, only to lie on the sink.
 *
 * The void of a narrow sink would be seen or missed as the grid lies, and is mostly sides. So under liquid such a sink
 * is metered instead: it takes the particles that are nearest to it, as many as Torricelli's law gives. */
#include "base/host.h"
#include "liquid/sink_opening.h"
#include "liquid/supply.h"
#include "math/point.h"
#include "math/random.h"

enum { GRAIN = 8192 };

/* Cells. A cell is air if under half of its weights lie on liquid. They reach one cell each way, so a void of this
 * thickness takes at least 0.6 of some cell's, wherever the grid lies. */
static const float VOID = 1.25F;

/* Cells. A film lies within this of its surface. */
static const float FILM = 0.25F;

/* Cells. A metered sink draws from this far. A void of that size is always seen, so more liquid follows. */
static const float CATCHMENT = 2;

/* Distances within that are told apart in this many steps. */
enum { RINGS = 64 };

typedef struct {
    const liquid *water;
    const liquid_boundary *surfaces;
} draining;

/* A sink, as one kind of particle meets it. */
typedef struct {
    const draining *all;
    const volume *shape;
    const sink_opening *opening;
    volume thickened;
    float thickness; /* cells: the least that it has */
    float height;    /* cells: how far over a surface it reaches */
} intake;

static const domain *box_of(const intake *sink) { return &sink->all->water->grid.box; }

static intake intake_of(const draining *all, int index, float thickness, float height) {
    const domain *box = &all->water->grid.box;
    const volume *shape = &all->water->params.def->sinks[index].shape;
    return (intake){all,
                    shape,
                    &all->water->openings.at[index],
                    volume_thickened(shape, box->dimensions, thickness * box->cell),
                    thickness,
                    height};
}

/* The sink's nearest point. */
static vec3 nearest_in(const intake *sink, const double point[3]) {
    double nearest[3];
    if (volume_contains(sink->shape, point)) return domain_point_to_cells(box_of(sink), point);
    volume_nearest(sink->shape, box_of(sink)->dimensions, point, INFINITY, nearest);
    return domain_point_to_cells(box_of(sink), nearest);
}

/* Whether a point of a sink is in the open on a particle's side, or flush with a surface that faces `up`, and not
 * under a shell that merely stands on the sink. */
static bool is_exposed(const intake *sink, vec3 particle, vec3 point, vec3 up) {
    const liquid_boundary *surfaces = sink->all->surfaces;
    if (!sink_point_enters(box_of(sink), &point)) return false;
    const vec3 lift = (vec3_unit(particle - point) + up) * (2 * LIQUID_FLUSH);
    return !surfaces ||
           (!surfaces->blocks(surfaces->context, particle, point + lift) &&
            surfaces->count_shells(surfaces->context, point + lift, point - lift) <= sink->opening->own_shells);
}

static bool meets_exposed(const intake *sink, vec3 particle, vec3 from, vec3 to, vec3 up) {
    double start[3], end[3];
    volume_hit hit = {0};
    domain_point_to_metres(box_of(sink), from, start);
    domain_point_to_metres(box_of(sink), to, end);
    if (!volume_contains(&sink->thickened, start) &&
        !volume_first_hit(&sink->thickened, box_of(sink)->dimensions, start, end, &hit))
        return false;
    for (int axis = 0; axis < 3; axis++) start[axis] += hit.share * (end[axis] - start[axis]);
    return is_exposed(sink, particle, nearest_in(sink, start), up);
}

/* A mesh is thickened as it is met: a target is in it if the point opposite, across the thickness, is beyond it. */
static bool is_beside_thin_mesh(const intake *sink, vec3 position, vec3 target) {
    const domain *box = box_of(sink);
    const double thickness = sink->thickness * box->cell;
    double point[3], nearest[3];
    domain_point_to_metres(box, target, point);
    const double gap = volume_nearest(sink->shape, 3, point, thickness / 2, nearest);
    if (gap == 0 || gap >= thickness / 2) return false;
    for (int axis = 0; axis < 3; axis++) point[axis] += (nearest[axis] - point[axis]) * (thickness - gap) / gap;
    return !volume_contains(sink->shape, point) &&
           is_exposed(sink, position, domain_point_to_cells(box, nearest), vec3_all(0));
}

/* Straight down to `foot`, which is just under a surface, and then along the shadow of the particle's path. */
static bool passes_over(const intake *sink, vec3 position, vec3 target, vec3 foot) {
    const vec3 up = vec3_unit(position - foot), move = target - position;
    return meets_exposed(sink, position, position, foot, up) ||
           meets_exposed(sink, position, foot, foot + move - up * vec3_dot(move, up), up);
}

static bool is_taken_in(const intake *sink, vec3 position, vec3 target) {
    const domain *box = box_of(sink);
    if (meets_exposed(sink, position, position, target, vec3_all(0)) ||
        (sink->shape->type == VOLUME_MESH && is_beside_thin_mesh(sink, position, target)))
        return true;
    for (int side = 0; side < 2 * box->dimensions; side++) {
        const int axis = side / 2;
        vec3 foot = position;
        foot[axis] = side % 2 ? (float)box->cells[axis] : 0;
        if (!liquid_has_wall(&sink->all->water->params, side) || fabsf(foot[axis] - target[axis]) >= sink->height)
            continue;
        foot[axis] += side % 2 ? 0.5F + LIQUID_FLUSH : -LIQUID_FLUSH;
        if (passes_over(sink, position, target, foot)) return true;
    }
    const liquid_boundary *surfaces = sink->all->surfaces;
    vec3 foot;
    if (!surfaces ||
        !surfaces->nearest(surfaces->context, position, sink->height + vec3_length(target - position), &foot))
        return false;
    const vec3 up = vec3_unit(position - foot);
    return vec3_dot(target - foot, up) < sink->height && passes_over(sink, position, target, foot - up * LIQUID_FLUSH);
}

/* No path that keeps out of this is drained. */
static bounds reach_of(const domain *box, const volume *shape) {
    double low[3], high[3];
    volume_bounds(shape, low, high);
    return bounds_grown((bounds){domain_point_to_cells(box, low), domain_point_to_cells(box, high)},
                        float_max(1.5F * VOID, CATCHMENT) + 0.5F);
}

static void drain_into(const draining *pass, int index, bounds paths, int begin, int end) {
    const particles *all = &pass->water->particles;
    const domain *box = &pass->water->grid.box;
    const intake of_pool = intake_of(pass, index, VOID, VOID), of_spray = intake_of(pass, index, LIQUID_FLUSH, FILM);
    const volume *shape = of_pool.shape;
    const bounds around = reach_of(box, shape);
    if (!bounds_overlap(around, paths)) return;
    for (int i = begin; i < end; i++) {
        vec3 position = vec3_load(all->position, i), target = vec3_load(all->target, i);
        if (!bounds_overlap(around, bounds_of_path(position, target))) continue;
        double from[3], to[3];
        domain_point_to_metres(box, position, from);
        domain_point_to_metres(box, target, to);
        const bool flies = (all->flags[i] & (PARTICLE_SUBGRID | PARTICLE_EXTRAPOLATED)) == PARTICLE_SUBGRID;
        if (volume_meets_path(shape, from, to) ||
            ((flies || !of_pool.opening->is_metered) && is_taken_in(flies ? &of_spray : &of_pool, position, target)))
            all->target[0][i] = PARTICLE_GONE;
    }
}

static void drain_particles(void *context, int begin, int end) {
    const draining *pass = context;
    const liquid_def *def = pass->water->params.def;
    const particles *all = &pass->water->particles;
    bounds paths = bounds_none();
    for (int i = begin; i < end; i++)
        paths = bounds_with(bounds_with(paths, vec3_load(all->position, i)), vec3_load(all->target, i));
    for (int sink = 0; sink < def->sink_count; sink++) drain_into(pass, sink, paths, begin, end);
}

/* How many rings out from the sink a particle is. RINGS if that is too far, or the sink is hidden from it. */
static int ring_of(const intake *sink, vec3 position) {
    double point[3];
    domain_point_to_metres(box_of(sink), position, point);
    const vec3 nearest = nearest_in(sink, point);
    const float share = vec3_length(position - nearest) / CATCHMENT;
    return share < 1 && is_exposed(sink, position, nearest, vec3_all(0)) ? (int)(share * RINGS) : RINGS;
}

/* Counts the particles in each ring, and those that have gone already. If there is a `quota`, takes that many from each
 * ring. */
static int sweep_rings(const intake *sink, int counts[RINGS], const int *quota) {
    const particles *all = &sink->all->water->particles;
    const bounds around = reach_of(box_of(sink), sink->shape), origins = bounds_grown(around, TILE_EDGE + 1);
    int gone = 0;
    for (const particle_tile *tile = all->tiles.at; tile < all->tiles.at + all->tiles.count; tile++) {
        const vec3 origin = __builtin_convertvector(tile->origin, vec3);
        if (!bounds_overlap(origins, (bounds){origin, origin})) continue;
        for (int i = tile->begin; i < tile->end; i++) {
            const vec3 position = vec3_load(all->position, i);
            const int ring = bounds_overlap(around, (bounds){position, position}) ? ring_of(sink, position) : RINGS;
            if (ring == RINGS) continue;
            if (all->target[0][i] == PARTICLE_GONE)
                gone++;
            else if (counts[ring]++ < (quota ? quota[ring] : 0))
                all->target[0][i] = PARTICLE_GONE;
        }
    }
    return gone;
}

/* A part of a particle is rounded up or down by an even sequence, so nothing is carried from step to step. */
static void meter(const draining *pass, int index, const liquid_step *step) {
    static const uint64_t GOLDEN = 0x9E3779B97F4A7C15; /* 2⁶⁴ over the golden ratio */
    const liquid *water = pass->water;
    const intake sink = intake_of(pass, index, 0, 0);
    const uint64_t key = random_at(random_at(water->params.seed, RANDOM_SINK), (uint64_t)index);
    int quota[RINGS] = {0};
    double due =
        floor(sink.opening->flow * step->dt / water->params.particle_volume + random_unit(key + step->number * GOLDEN));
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
    const liquid *water = pass->water;
    for (int i = begin; i < end; i++)
        water->openings.at[i] = sink_opening_of(water, pass->surfaces, &water->params.def->sinks[i].shape);
}

/* If the host stops this, it stops the sort that follows too. */
bool sinks_drain(liquid *water, const liquid_step *step) {
    const int count = water->params.def->sink_count;
    draining pass = {water, liquid_inner_boundary(&water->params)};
    if (count == 0 || water->particles.count == 0) return true;
    if (!list_renew(&water->openings, count)) return false;
    if (pool_try_for(step->cpu->workers, count, 1, survey_sinks, &pass) &&
        pool_try_for(step->cpu->workers, water->particles.count, GRAIN, drain_particles, &pass))
        for (int i = 0; i < count && !host_has_stopped(); i++)
            if (water->openings.at[i].is_metered) meter(&pass, i, step);
    return true;
}
