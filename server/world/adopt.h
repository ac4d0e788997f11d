/* Putting a world into the state that a frame shows, so that it can go on from a frame that it cannot compute: one that
 * another release made. */
#ifndef WORLD_ADOPT_H
#define WORLD_ADOPT_H

#include "world/world.h"

/* Arrays are by vertex, as a frame numbers them. */
typedef struct {
    const float (*position)[3], (*velocity)[3];
    const float *wetness; /* may be NULL if it holds nothing */
    double absorbed;      /* m³, as in its stats */
} shown_cloth;

/* All of it is borrowed. The values need not be sound. */
typedef struct {
    world_stats stats;                          /* its frame, particles, and initial, emitted and drained volumes */
    const float (*position)[3], (*velocity)[3]; /* by particle */
    const int64_t *id;                          /* NULL to give them new ones */
    int64_t unused_id;                          /* no frame so far has shown this id or a higher one */
    const shown_cloth *cloths;                  /* as in the definition */
} shown_frame;

/* Replaces *sim by a world at that frame, which is no earlier than its own and has had the same edits. Liquid, cloth
 * and the accounts of volume are as shown; pins, sources and obstacles are where their schedules put them; and solvers
 * and contacts start cold. *sim is NULL on failure, which is DRENCH_INVALID if no world could show such a frame. */
drench_status world_adopt(world **sim, const world_options *options, const shown_frame *shown, fault *why);

#endif
