/* One source, made ready for a step. */
#ifndef LIQUID_EMITTER_H
#define LIQUID_EMITTER_H

#include "liquid/supply.h"

typedef struct {
    liquid *water;
    const liquid_boundary *surfaces; /* or NULL */
    const source_def *def;
    source_state *state;
    uint64_t random_key;
    volume drawn_from; /* the shape or, if it is smaller, the part of its bounding box that is in the domain */
    bool clipped, shower;
} emitter;

emitter emitter_of(liquid *water, int index);

static inline pose emitter_pose(const emitter *tap, double time) { return trajectory_pose(&tap->state->course, time); }

/* m/s: the source's own velocity, turned with it, plus that of its point that was at `rest` before the pose. */
vec3 emitter_velocity(const emitter *tap, const pose *at, const double rest[3], double time);

#endif
