#include "coupling/surfaces/surfaces.h"

/* A particle that is nearer than this to a rigid surface is pushed out again. The margin is for rounding. */
static const float RIGID_TOO_NEAR = 0.9F * RIGID_STANDOFF;

static surface_hit on_triangle(const deformable_surfaces *set, const triangle_hit *hit) {
    const moving_triangle *sweep = &set->sweeps.at[hit->triangle];
    const vec3 point = triangle_point(&sweep->end, hit->weights);
    return (surface_hit){.body = deformable_solid_of(set, hit->triangle),
                         .point = point,
                         .displacement = point - triangle_point(&sweep->start, hit->weights),
                         .normal = hit->normal,
                         .velocity = deformable_point_velocity(set, hit->triangle, hit->weights),
                         .standoff = DEFORMABLE_STANDOFF,
                         .distance = hit->gap};
}

static surface_hit on_rigid(const rigid_surfaces *set, const rigid_hit *hit) {
    const vec3 before = rigid_point_at_start(set, hit->index, hit->point);
    return (surface_hit){.body = &set->sweeps.solids->rigid[hit->index],
                         .point = hit->point,
                         .displacement = hit->point - before,
                         .normal = hit->normal,
                         .velocity = rigid_point_velocity(set, hit->index, before),
                         .standoff = RIGID_STANDOFF,
                         .distance = hit->distance};
}

bool surfaces_crossed(const step_surfaces *all, vec3 from, vec3 to, surface_hit *out) {
    triangle_hit deformable;
    rigid_hit rigid;
    if (all->deformable.triangles.count > 0 && bins_first_crossed(&all->deformable.bins, from, to, &deformable))
        *out = on_triangle(&all->deformable, &deformable);
    else if (rigid_first_crossed(&all->rigid, from, to, &rigid))
        *out = on_rigid(&all->rigid, &rigid);
    else
        return false;
    return true;
}

bool surfaces_too_near(const step_surfaces *all, vec3 point, surface_hit *out) {
    triangle_hit deformable;
    rigid_hit rigid;
    if (all->deformable.triangles.count > 0 &&
        bins_nearest_at_end(&all->deformable.bins, point, DEFORMABLE_TOO_NEAR, &deformable))
        *out = on_triangle(&all->deformable, &deformable);
    else if (rigid_nearest_at_end(&all->rigid, point, RIGID_TOO_NEAR, &rigid))
        *out = on_rigid(&all->rigid, &rigid);
    else
        return false;
    return true;
}

bool surfaces_rigid_near(const step_surfaces *all, bounds box) {
    return rigid_any_near(&all->rigid, bounds_grown(box, RIGID_STANDOFF));
}

bool surfaces_any_near(const step_surfaces *all, bounds box) {
    return bins_any_near(&all->deformable.bins, box) || surfaces_rigid_near(all, box);
}

bool surfaces_block(const step_surfaces *all, vec3 from, vec3 to) {
    return bins_block_sight(&all->deformable.bins, from, to) || rigid_blocks(&all->rigid, from, to, NULL);
}

/* ---- For the liquid ---- */

static const rigid_surfaces *rigid_of(const void *all) { return &((const step_surfaces *)all)->rigid; }

static bool contains(const void *all, vec3 point) { return rigid_contains(rigid_of(all), point); }

static bool nearest(const void *all, vec3 point, float within, vec3 *foot) {
    rigid_hit hit;
    if (!rigid_nearest(rigid_of(all), point, within, &hit)) return false;
    *foot = hit.point;
    return true;
}

static bool blocks(const void *all, vec3 from, vec3 to) { return surfaces_block(all, from, to); }

static int count_shells(const void *all, vec3 from, vec3 to) { return rigid_count_shells(rigid_of(all), from, to); }

liquid_boundary surfaces_as_boundary(const step_surfaces *all, const solid_set *solids) {
    return (liquid_boundary){.walls = solids->walls->surface.walls.sides,
                             .context = solids->deformable_count + solids->rigid_count > 0 ? all : NULL,
                             .contains = contains,
                             .nearest = nearest,
                             .blocks = blocks,
                             .count_shells = count_shells};
}
