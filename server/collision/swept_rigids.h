/* The rigid surfaces through an interval: their sweeps (solid/rigid_sweeps.h), measured in metres from the domain's
 * origin, and the changes of frame between the nodes' fixed point and a surface's own frame.
 *
 * A sweep's `box` is round the surface at the end of the interval.
 *
 * Reads: the rigid surfaces. Writes: only itself, all of which is a warm start. */
#ifndef COLLISION_SWEPT_RIGIDS_H
#define COLLISION_SWEPT_RIGIDS_H

#include "solid/rigid_sweeps.h"

typedef struct {
    rigid_sweeps sweeps;
    float unit; /* m: of a fixed-point position */
} swept_rigids;

/* Each stands still, at its pose at `time`. `solids` is borrowed. False if memory ran out. Free them either way. */
bool swept_rigids_init(swept_rigids *rigids, const solid_set *solids, float unit, double time);
void swept_rigids_free(swept_rigids *rigids);

/* Starts each sweep where the last one ended, and ends it at `time`. */
void swept_rigids_advance(swept_rigids *rigids, double time);

/* Ends each sweep where the present one starts, and starts it at the earlier `time`. */
void swept_rigids_rewind(swept_rigids *rigids, double time);

/* A fixed-point position in the own frame of a surface that has this pose. */
void swept_rigids_to_own(const swept_rigids *rigids, const pose *at, quad_int fixed, double own[3]);

/* Where a point that is at `start` as the interval starts would end it, if it moved with the surface. Fixed point. */
quad_int swept_rigids_carry(const swept_rigids *rigids, int rigid, quad_int start);

/* Where the surface's point `own` is as the interval starts, in metres from the domain's origin. */
void swept_rigids_start_of(const swept_rigids *rigids, int rigid, const double own[3], double start[3]);

/* m/s, in an interval of `span` seconds: the velocity of that point. */
vec3 swept_rigids_velocity(const swept_rigids *rigids, int rigid, const double own[3], float span);

#endif
