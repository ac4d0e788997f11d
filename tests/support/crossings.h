/* Counts the particles that pass through a cloth, from frames alone and with none of the engine's geometry.
 *
 * A ray from a particle meets an odd or an even number of layers. However the cloth folds, that changes only when the
 * particle passes through, or when the cloth's border passes over the ray. So a change counts only along a ray that the
 * border stayed clear of. Rays go both ways along each axis, and only a particle right by the border has no such ray.
 * "Right by" grows if a frame has several steps, so the audit is keenest where a frame is one step. */
#ifndef SUPPORT_CROSSINGS_H
#define SUPPORT_CROSSINGS_H

#include "support/trial.h"

/* The bit of a ray. */
#define CROSSINGS_RAY(axis, rising) (1U << (2 * (axis) + (rising)))

/* For each particle, the rays that meet an odd number of the cloth's layers. The caller frees it. */
uint8_t *crossings_odd_rays(trial *run, int cloth_index);

typedef struct crossings crossings;

/* Starts to watch a cloth, from the current frame. */
crossings *crossings_open(trial *run, int cloth_index);
void crossings_close(crossings *watch);

/* How many particles have passed through since the last look, which should be one frame ago. Unless it is NULL, *id is
 * set to that of one that has. */
int crossings_look(crossings *watch, int64_t *id);

#endif
