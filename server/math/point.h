/* Points and vectors as three doubles, for scene coordinates and wherever floats would round too much. The floats of
 * the step's inner loops are in vec3.h. */
#ifndef MATH_POINT_H
#define MATH_POINT_H

#include "base/check.h"

#include <math.h>
#include <stdbool.h>

static inline double point_dot(const double a[3], const double b[3]) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

static inline double point_length(const double a[3]) { return sqrt(point_dot(a, a)); }

static inline void point_subtract(const double a[3], const double b[3], double out[3]) {
    for (int axis = 0; axis < 3; axis++) out[axis] = a[axis] - b[axis];
}

static inline double point_distance(const double a[3], const double b[3]) {
    double between[3];
    point_subtract(a, b, between);
    return point_length(between);
}

/* `out` is neither `a` nor `b`. */
static inline void point_cross(const double a[3], const double b[3], double out[3]) {
    ASSERT(out != a && out != b);
    for (int axis = 0; axis < 3; axis++)
        out[axis] = a[(axis + 1) % 3] * b[(axis + 2) % 3] - a[(axis + 2) % 3] * b[(axis + 1) % 3];
}

/* A zero vector becomes NaN. */
static inline void point_normalise(double a[3]) {
    double length = point_length(a);
    for (int axis = 0; axis < 3; axis++) a[axis] /= length;
}

/* Some vector that is perpendicular to `a`, whose `length` is given: a × x if `a` is within 60° of the z axis, and
 * otherwise a × z. So it is at least half as long as `a`, and it stays in the plane of a 2D scene. */
static inline void point_perpendicular(const double a[3], double length, double out[3]) {
    const bool near_z = fabs(a[2]) > 0.5 * length;
    point_cross(a, (double[3]){near_z, 0, !near_z}, out);
}

static inline bool point_equal(const double a[3], const double b[3]) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

#endif
