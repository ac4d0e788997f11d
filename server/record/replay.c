#include "record/replay.h"

#include <drench/version.h>
#include <inttypes.h>
#include <string.h>

drench_status replay_check_release(const recording *file, fault *why) {
    if (strcmp(recording_release(file), DRENCH_VERSION) == 0) return DRENCH_OK;
    return fault_set(why, DRENCH_INVALID, "the run was recorded by Drench %s, and %s cannot carry it on",
                     recording_release(file), DRENCH_VERSION);
}

static drench_status check_frame(world *sim, const frame *recorded, fault *why) {
    frame *replayed = NULL;
    drench_status status = frame_capture(sim, frame_stats(recorded), &replayed, why);
    if (status != DRENCH_OK) return status;
    size_t size = frame_size(recorded);
    bool equal = frame_size(replayed) == size && memcmp(frame_bytes(replayed), frame_bytes(recorded), size) == 0;
    frame_release(replayed);
    if (equal) return DRENCH_OK;
    return fault_set(why, DRENCH_INVALID,
                     "this build does not reproduce the recorded frame %" PRId64 ", so it cannot carry the run on",
                     frame_number(recorded));
}

drench_status replay_restore(recording *file, const world_def *def, const world_options *options,
                             const replay_watcher *watcher, world **out, fault *why) {
    *out = NULL;
    int64_t last = recording_progress_of(file).frames - 1;
    frame *recorded = NULL;
    world *sim = NULL;
    drench_status status = replay_check_release(file, why);
    if (status == DRENCH_OK && last >= 0) status = recording_read_frame(file, last, &recorded, why);
    if (status == DRENCH_OK) status = world_create(def, options, &sim, why);
    for (int64_t number = 1; status == DRENCH_OK && number <= last; number++) {
        status = world_advance(sim, why);
        if (status == DRENCH_OK && watcher) watcher->reached(watcher->context, number);
    }
    if (status == DRENCH_OK && recorded) status = check_frame(sim, recorded, why);
    frame_release(recorded);
    if (status == DRENCH_OK)
        *out = sim;
    else
        world_destroy(sim);
    return status;
}
