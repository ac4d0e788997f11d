/* Points against one triangle, still or moving. Lengths are in cells, which the tolerances assume. */
#ifndef GEOMETRY_TRIANGLE_H
#define GEOMETRY_TRIANGLE_H

#include "geometry/vec3.h"

typedef struct {
    vec3 corner[3];
    vec3 normal; /* unit; zero if the triangle has no area */
} triangle;

/* Each corner goes in a straight line during a step. */
typedef struct {
    bounds reach; /* of all of it, with a margin */
    triangle start, end;
    float lowest, highest; /* heights of the end's corners over the start's plane, widened by the slack */
    float slack;           /* for rounding, and for the margin of the swept test */
} moving_triangle;

typedef struct {
    float time;   /* as a share of the step */
    vec3 weights; /* of the corners */
    bool from_front;
} triangle_crossing;

INLINE triangle triangle_of(vec3 a, vec3 b, vec3 c) {
    return (triangle){{a, b, c}, vec3_unit(vec3_cross(b - a, c - a))};
}

INLINE vec3 triangle_point(const triangle *shape, vec3 weights) {
    return shape->corner[0] * weights[0] + shape->corner[1] * weights[1] + shape->corner[2] * weights[2];
}

/* Signed, from the triangle's plane. */
INLINE float triangle_height(const triangle *shape, vec3 point) {
    return vec3_dot(point - shape->corner[0], shape->normal);
}

/* `margin` is added to its reach. */
moving_triangle triangle_sweep(const vec3 from[3], const vec3 to[3], float margin);

/* A quick test: true only if a point going from `from` to `to` stays above, or below, all of the triangle. */
INLINE bool triangle_stays_clear(const moving_triangle *sweep, vec3 from, vec3 to) {
    float before = triangle_height(&sweep->start, from), after = triangle_height(&sweep->start, to);
    return (before > sweep->slack && after > sweep->highest) || (before < -sweep->slack && after < sweep->lowest);
}

/* The corners' weights at the triangle's nearest point. */
vec3 triangle_nearest(const triangle *shape, vec3 point);

bool triangle_blocks(const triangle *shape, vec3 from, vec3 to);

/* Whether the line along `axis` through `point` meets the triangle, and the corners' weights there. A line through an
 * edge meets the triangles on both sides of it, so none slips through a mesh. */
bool triangle_pierced(const triangle *shape, int axis, vec3 point, vec3 *weights);

/* As triangle_blocks, but in doubles and with no margin, so that a segment cuts only one of two neighbours. */
bool triangle_cuts(const triangle *shape, vec3 from, vec3 to, vec3 *met);

/* The first time that a point going from `from` to `to` passes through the triangle, if it does. */
bool triangle_crossed(const moving_triangle *sweep, vec3 from, vec3 to, triangle_crossing *out);

#endif
