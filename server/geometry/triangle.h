/* Tests of a point or a segment against one triangle, which is still or moving. Lengths are in cells, which the
 * tolerances assume. Weights are barycentric, a height is a signed distance from the triangle's plane, and the front is
 * the side that the normal points to. */
#ifndef GEOMETRY_TRIANGLE_H
#define GEOMETRY_TRIANGLE_H

#include "math/vec3.h"
#include "math/wide.h"

/* In the swept test, a point is in a triangle if no weight is below minus this. Neighbours then overlap by far more
 * than the rounding of a position, so that no point slips between them. */
#define TRIANGLE_SWEEP_MARGIN 1e-3

typedef struct {
    vec3 corner[3];
    vec3 normal; /* unit; zero if the triangle has no area */
} triangle;

/* A triangle each of whose corners moves in a straight line during a step. */
typedef struct {
    bounds box; /* around its whole motion, with a margin */
    triangle start, end;
    float lowest, highest; /* the range of the heights of `end` over `start`, widened by the slack */
    float slack;           /* a height that covers rounding, and the margin of the swept test */
} moving_triangle;

typedef struct {
    float time;   /* as a fraction of the step */
    vec3 weights; /* of the corners */
    bool from_front;
} triangle_crossing;

INLINE triangle triangle_of(vec3 a, vec3 b, vec3 c) {
    return (triangle){{a, b, c}, vec3_unit(vec3_cross(b - a, c - a))};
}

INLINE vec3 triangle_point(const triangle *shape, vec3 weights) {
    return shape->corner[0] * weights[0] + shape->corner[1] * weights[1] + shape->corner[2] * weights[2];
}

INLINE float triangle_height(const triangle *shape, vec3 point) {
    return vec3_dot(point - shape->corner[0], shape->normal);
}

INLINE wide triangle_heights(const triangle *shape, wide3 points) {
    return wide3_dot(wide3_subtract(points, wide3_splat(shape->corner[0])), wide3_splat(shape->normal));
}

/* From the corners at the start and at the end. The box is grown by `margin`. */
INLINE moving_triangle triangle_sweep(const vec3 from[3], const vec3 to[3], float margin) {
    const triangle start = triangle_of(from[0], from[1], from[2]);
    bounds box = bounds_of_path(from[0], to[0]);
    float lowest = triangle_height(&start, to[0]), highest = lowest;
    float off_plane = 0; /* a sliver's normal is inexact, so its own corners have heights */
    UNROLLED for (int corner = 1; corner < 3; corner++) {
        box = bounds_with(bounds_with(box, from[corner]), to[corner]);
        lowest = float_min(lowest, triangle_height(&start, to[corner]));
        highest = float_max(highest, triangle_height(&start, to[corner]));
        off_plane = float_max(off_plane, fabsf(triangle_height(&start, from[corner])));
    }
    /* A point whose weights are as low as −m has heights up to 2 m × their range outside that range. The slack has
     * 3 m × that range, and 3 m cells more for rounding. */
    const float slack = 2 * off_plane + 3 * (float)TRIANGLE_SWEEP_MARGIN * (1 + highest - lowest);
    return (moving_triangle){bounds_grown(box, margin), start, triangle_of(to[0], to[1], to[2]), lowest - slack,
                             highest + slack,           slack};
}

/* Culling for triangle_crossed: true only if a point that goes from `from` to `to` is above every corner at both ends
 * of the step, or below every one. Heights over the starting plane are linear in time, so it then is so throughout. */
INLINE bool triangle_stays_clear(const moving_triangle *sweep, vec3 from, vec3 to) {
    float before = triangle_height(&sweep->start, from), after = triangle_height(&sweep->start, to);
    return (before > sweep->slack && after > sweep->highest) || (before < -sweep->slack && after < sweep->lowest);
}

/* The same for eight points: positive where it is true. */
INLINE wide triangle_clearances(const moving_triangle *sweep, wide3 from, wide3 to) {
    const wide before = triangle_heights(&sweep->start, from), after = triangle_heights(&sweep->start, to);
    return wide_max(wide_min(before - sweep->slack, after - sweep->highest),
                    wide_min(-sweep->slack - before, sweep->lowest - after));
}

/* The corners' weights at the triangle's nearest point. */
vec3 triangle_nearest(const triangle *shape, vec3 point);

/* Whether a segment passes through the triangle, or within a small margin of its edges. So a segment through an edge is
 * blocked by the triangles on both sides. */
bool triangle_blocks_segment(const triangle *shape, vec3 from, vec3 to);

/* Whether the line along `axis` through `point` meets the triangle, and the corners' weights there. A line through an
 * edge meets the triangles on both sides of it, so none slips through a mesh. That needs no margin: products of
 * floats are exact in doubles, so the two triangles get exactly opposite areas for their shared edge. */
INLINE bool triangle_meets_axis_line(const triangle *shape, int axis, vec3 point, vec3 *weights) {
    const int first = (axis + 1) % 3, second = (axis + 2) % 3;
    double areas[3];
    UNROLLED for (int corner = 0; corner < 3; corner++) {
        vec3 from = shape->corner[(corner + 1) % 3] - point, to = shape->corner[(corner + 2) % 3] - point;
        areas[corner] = (double)from[first] * to[second] - (double)from[second] * to[first];
    }
    const double whole = areas[0] + areas[1] + areas[2];
    if (whole == 0 || double_min(double_min(areas[0] * whole, areas[1] * whole), areas[2] * whole) < 0) return false;
    *weights = vec3_of((double[3]){areas[0] / whole, areas[1] / whole, areas[2] / whole});
    return true;
}

/* As triangle_blocks_segment, but in doubles and with no margin, so that a segment cuts only one of two neighbours.
 * `met` is where it does. */
bool triangle_cuts_segment(const triangle *shape, vec3 from, vec3 to, vec3 *met);

/* Continuous collision detection: the first time that a point going from `from` to `to` passes through the triangle, if
 * it does. */
bool triangle_crossed(const moving_triangle *sweep, vec3 from, vec3 to, triangle_crossing *out);

#endif
