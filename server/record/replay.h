/* Brings back the world of a recorded run, so that the run can carry on. */
#ifndef RECORD_REPLAY_H
#define RECORD_REPLAY_H

#include "record/recording.h"

typedef struct {
    void (*reached)(void *context, int64_t number); /* called after each replayed frame */
    void *context;
} replay_watcher;

/* DRENCH_INVALID if another release wrote the recording, since only the same one gives the same bytes. */
drench_status replay_check_release(const recording *file, fault *why);

/* As world_create, but the world is at the last stored frame, or at frame 0 if there is none. It gets there by
 * simulating from the start, and answers DRENCH_INVALID unless that gives the stored frame. `watcher` may be NULL. */
drench_status replay_restore(recording *file, const world_def *def, const world_options *options,
                             const replay_watcher *watcher, world **out, fault *why);

#endif
