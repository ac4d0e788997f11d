/* A sink drains a pool by leaving a void in it, at which the pressure is 0 as at any surface. The grid cannot see a
 * void that is much thinner than a cell, and no flow runs into a wall. So a particle is drained if
 *
 *     its path meets the sink, however fast it goes;
 *     or its path meets the sink as thickened to a void that the grid can see;
 *     or it comes that close over a part of a wall or an obstacle that the sink covers.
 *
 * The last two never reach through an obstacle or cloth. Spray and films need no void, only to lie on the sink. */
#include "geometry/point.h"
#include "liquid/supply.h"

enum { GRAIN = 8192 };

/* Cells. A cell is air if under half of its weights lie on liquid. They reach one cell each way, so a void of this
 * thickness takes at least 0.6 of some cell's, wherever the grid lies. */
static const float VOID = 1.25F;

/* Cells. A film lies within this of its surface. */
static const float FILM = 0.25F;

typedef struct {
    const liquid *water;
    const liquid_surfaces *surfaces;
} draining;

/* A sink, as one kind of particle meets it. */
typedef struct {
    const draining *all;
    const volume *shape;
    volume thickened;
    float thickness; /* cells: the least that it has */
    float height;    /* cells: how far over a surface it reaches */
} intake;

static const domain *box_of(const intake *sink) { return &sink->all->water->grid.box; }

static intake intake_of(const draining *all, const volume *shape, float thickness, float height) {
    const domain *box = &all->water->grid.box;
    return (intake){all, shape, volume_thickened(shape, box->dimensions, thickness * box->cell), thickness, height};
}

/* The sink's nearest point. */
static vec3 nearest_in(const intake *sink, const double point[3]) {
    double nearest[3];
    if (volume_contains(sink->shape, point)) return domain_point_to_cells(box_of(sink), point);
    volume_nearest(sink->shape, box_of(sink)->dimensions, point, INFINITY, nearest);
    return domain_point_to_cells(box_of(sink), nearest);
}

/* Whether a point of a sink is in the open on a particle's side, or flush with a surface that faces `up`. The domain's
 * size is rounded to whole cells, so a sink on a high side as that was typed may be half a cell beyond it. */
static bool is_exposed(const intake *sink, vec3 particle, vec3 point, vec3 up) {
    const liquid_surfaces *surfaces = sink->all->surfaces;
    const vec3 size = domain_size(box_of(sink));
    if (quad_bits((point < -2 * LIQUID_FLUSH) | (point > size + 0.5F + 2 * LIQUID_FLUSH))) return false;
    point = quad_clamp(point, vec3_all(0), size);
    point += (vec3_unit(particle - point) + up) * (2 * LIQUID_FLUSH);
    return !surfaces || !surfaces->blocks(surfaces->context, particle, point);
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
        if (domain_is_open(box, side) || fabsf(foot[axis] - target[axis]) >= sink->height) continue;
        foot[axis] += side % 2 ? 0.5F + LIQUID_FLUSH : -LIQUID_FLUSH;
        if (passes_over(sink, position, target, foot)) return true;
    }
    const liquid_surfaces *surfaces = sink->all->surfaces;
    vec3 foot;
    if (!surfaces ||
        !surfaces->nearest(surfaces->context, position, sink->height + vec3_length(target - position), &foot))
        return false;
    const vec3 up = vec3_unit(position - foot);
    return vec3_dot(target - foot, up) < sink->height && passes_over(sink, position, target, foot - up * LIQUID_FLUSH);
}

static void drain_into(const draining *pass, const volume *shape, bounds paths, int begin, int end) {
    const particles *all = &pass->water->particles;
    const domain *box = &pass->water->grid.box;
    const intake of_pool = intake_of(pass, shape, VOID, VOID), of_spray = intake_of(pass, shape, LIQUID_FLUSH, FILM);
    double low[3], high[3];
    volume_bounds(&of_pool.thickened, low, high);
    const bounds around =
        bounds_grown((bounds){domain_point_to_cells(box, low), domain_point_to_cells(box, high)}, VOID + 0.5F);
    if (!bounds_overlap(around, paths)) return;
    for (int i = begin; i < end; i++) {
        vec3 position = vec3_load(all->position, i), target = vec3_load(all->target, i);
        if (!bounds_overlap(around, bounds_of_path(position, target))) continue;
        double from[3], to[3];
        domain_point_to_metres(box, position, from);
        domain_point_to_metres(box, target, to);
        const bool flies = (all->flags[i] & (PARTICLE_LOOSE | PARTICLE_STRANDED)) == PARTICLE_LOOSE;
        if (volume_meets_path(shape, from, to) || is_taken_in(flies ? &of_spray : &of_pool, position, target))
            all->target[0][i] = PARTICLE_GONE;
    }
}

static void drain_particles(void *context, int begin, int end) {
    const draining *pass = context;
    const liquid_def *def = pass->water->def;
    const particles *all = &pass->water->particles;
    bounds paths = bounds_none();
    for (int i = begin; i < end; i++)
        paths = bounds_with(bounds_with(paths, vec3_load(all->position, i)), vec3_load(all->target, i));
    for (int sink = 0; sink < def->sink_count; sink++) drain_into(pass, &def->sinks[sink].shape, paths, begin, end);
}

/* If the host stops this, it stops the sort that follows too. */
void sinks_drain(liquid *water, const liquid_step *step) {
    if (water->def->sink_count > 0)
        (void)!pool_try_for(step->cpu->workers, water->particles.count, GRAIN, drain_particles,
                            &(draining){water, step->surfaces});
}
