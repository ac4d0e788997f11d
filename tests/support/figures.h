/* Points and cloth surfaces for the audits, which share no geometry with the engine that they judge. */
#ifndef SUPPORT_FIGURES_H
#define SUPPORT_FIGURES_H

#include "support/trial.h"

#include <stdlib.h>

typedef struct {
    double at[3];
} spot;

static inline spot spot_of(const float p[3]) { return (spot){{p[0], p[1], p[2]}}; }
static inline spot spot_from(const double p[3]) { return (spot){{p[0], p[1], p[2]}}; }

/* a + scale x b */
static inline spot spot_step(spot a, double scale, spot b) {
    return (spot){{a.at[0] + scale * b.at[0], a.at[1] + scale * b.at[1], a.at[2] + scale * b.at[2]}};
}

static inline spot spot_less(spot a, spot b) { return spot_step(a, -1, b); }
static inline double spot_dot(spot a, spot b) { return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2]; }
static inline double spot_length(spot a) { return sqrt(spot_dot(a, a)); }

static inline spot spot_cross(spot a, spot b) {
    return (spot){{a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
                   a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

typedef struct {
    spot low, high;
} extent;

static inline extent extent_with(extent box, spot p) {
    for (int axis = 0; axis < 3; axis++) {
        if (p.at[axis] < box.low.at[axis]) box.low.at[axis] = p.at[axis];
        if (p.at[axis] > box.high.at[axis]) box.high.at[axis] = p.at[axis];
    }
    return box;
}

static inline extent extent_of(spot a, spot b) { return extent_with((extent){a, a}, b); }

static inline bool extents_meet(const extent *a, const extent *b) {
    for (int axis = 0; axis < 3; axis++)
        if (a->low.at[axis] > b->high.at[axis] || b->low.at[axis] > a->high.at[axis]) return false;
    return true;
}

/* A cloth in a trial's current frame. */
typedef struct {
    const float (*position)[3];
    const int32_t (*corners)[3];
    int vertices, triangles;
} figure;

static inline figure figure_of(trial *run, int cloth_index) {
    figure cloth = {0};
    cloth.position = trial_cloth_tensor(run, cloth_index, "position", &cloth.vertices);
    cloth.corners = trial_cloth_tensor(run, cloth_index, "triangles", &cloth.triangles);
    return cloth;
}

static inline spot figure_corner(const figure *cloth, int triangle_index, int corner) {
    return spot_of(cloth->position[cloth->corners[triangle_index][corner]]);
}

/* As calloc, but never NULL. */
static inline void *figures_zeroed(int count, size_t size) {
    void *items = calloc((size_t)count + 1, size);
    if (!items) abort();
    return items;
}

#endif
