/* A point or a direction in floats: a quad whose last lane is 0. */
#ifndef MATH_VEC3_H
#define MATH_VEC3_H

#include "math/quad.h"

#include <stdbool.h>

typedef quad vec3;

INLINE vec3 vec3_all(float value) { return (vec3){value, value, value, 0}; }
INLINE vec3 vec3_of(const double from[3]) { return (vec3){(float)from[0], (float)from[1], (float)from[2], 0}; }

/* Item `at` of three arrays, one for each component. */
INLINE vec3 vec3_load(float *const from[3], int at) { return (vec3){from[0][at], from[1][at], from[2][at], 0}; }

INLINE void vec3_store(float *const to[3], int at, vec3 a) {
    to[0][at] = a[0];
    to[1][at] = a[1];
    to[2][at] = a[2];
}

INLINE float vec3_dot(vec3 a, vec3 b) {
    vec3 product = a * b;
    return product[0] + product[1] + product[2];
}

INLINE vec3 vec3_cross(vec3 a, vec3 b) {
    vec3 turned = a * QUAD_SHUFFLE(b, 1, 2, 0, 3) - b * QUAD_SHUFFLE(a, 1, 2, 0, 3);
    return QUAD_SHUFFLE(turned, 1, 2, 0, 3);
}

INLINE float vec3_length(vec3 a) { return sqrtf(vec3_dot(a, a)); }

/* Zero stays zero. */
INLINE vec3 vec3_unit(vec3 a) { return a / float_max(vec3_length(a), TINY_LENGTH); }

/* An axis-aligned bounding box. bounds_none is empty, and bounds_with adds a point. */
typedef struct {
    vec3 low, high;
} bounds;

INLINE bounds bounds_none(void) { return (bounds){vec3_all(INFINITY), vec3_all(-INFINITY)}; }
INLINE bounds bounds_of_path(vec3 a, vec3 b) { return (bounds){quad_min(a, b), quad_max(a, b)}; }
INLINE bounds bounds_with(bounds box, vec3 a) { return (bounds){quad_min(box.low, a), quad_max(box.high, a)}; }
INLINE bounds bounds_grown(bounds box, float by) { return (bounds){box.low - vec3_all(by), box.high + vec3_all(by)}; }
INLINE bool bounds_overlap(bounds a, bounds b) { return quad_bits((a.low > b.high) | (b.low > a.high)) == 0; }

/* The least distance between two boxes; 0 if they overlap. */
INLINE float bounds_distance(bounds a, bounds b) {
    return vec3_length(quad_max(quad_max(a.low - b.high, b.low - a.high), vec3_all(0)));
}

#endif
