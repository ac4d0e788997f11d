/* Every solid's surface during one step, as the liquid meets it, and the queries that treat them all alike. Points and
 * lengths are in cells.
 *
 * The walls need no query. They are the edge of the liquid's grid, and a box that particles are clamped to; the liquid
 * makes both from the liquid_boundary below. */
#ifndef COUPLING_SURFACES_SURFACES_H
#define COUPLING_SURFACES_SURFACES_H

#include "coupling/surfaces/deformable.h"
#include "coupling/surfaces/rigid.h"

/* Cells. Particles are kept this far from a rigid surface, as they are from a wall. Tuned by eye. */
#define RIGID_STANDOFF 0.05F

typedef struct {
    rigid_surfaces rigid;
    deformable_surfaces deformable; /* only once the world has liquid */
} step_surfaces;

/* Where a particle meets a surface, as things stand when the step ends. */
typedef struct {
    const solid *body;
    vec3 point;        /* on the surface */
    vec3 displacement; /* of that point during the step */
    vec3 normal;       /* unit, towards the particle's side */
    vec3 velocity;     /* m/s, of the surface */
    float standoff;    /* how far from this surface particles are kept */
    float distance;    /* from the surface to the particle: negative if it crossed */
} surface_hit;

/* A surface that a particle passes through, going from `from` to `to` during the step. */
bool surfaces_crossed(const step_surfaces *all, vec3 from, vec3 to, surface_hit *out);

/* A surface that a particle is nearer to than its standoff, when the step ends. */
bool surfaces_too_near(const step_surfaces *all, vec3 point, surface_hit *out);

/* Whether a rigid surface, or any, may come within its standoff of the box during the step. */
bool surfaces_rigid_near(const step_surfaces *all, bounds box);
bool surfaces_any_near(const step_surfaces *all, bounds box);

/* Whether any lies between two points when the step starts. */
bool surfaces_block(const step_surfaces *all, vec3 from, vec3 to);

/* All that the liquid knows of the solids. `all` is borrowed, and need not be ready until the liquid has particles. */
liquid_boundary surfaces_as_boundary(const step_surfaces *all, const solid_set *solids);

/* m/s along one axis of the grid: the parts of a velocity over a surface that are across it and along it. */
typedef struct {
    float normal, slip;
} split_velocity;

INLINE split_velocity split_velocity_of(vec3 relative, vec3 normal, int axis) {
    const float across = normal[axis] * vec3_dot(relative, normal);
    return (split_velocity){across, relative[axis] - across};
}

#endif
