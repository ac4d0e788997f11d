/* Building a producer's world again: from its parked state, or from its recording. */
#include "session/producer/producer_internal.h"

#include "base/clock.h"
#include "session/producer/replay.h"
#include "session/producer/takeover.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static drench_status build_world(producer *self, const checkpoint *saved, fault *why) {
    const world_def *def = scene_definition(self->current);
    return saved->state ? world_restore(def, &self->options, saved->state, saved->size, &self->sim, why)
                        : world_create(def, &self->options, &self->sim, why);
}

/* Whether a run's last frame has its tensors depends on its duration, which may have grown; its stats do not. */
static drench_status check_replayed(const producer *self, int64_t number, fault *why) {
    frame *recorded = NULL, *replayed = NULL;
    drench_status status = recording_read_frame(self->file, number, &recorded, why);
    if (status == DRENCH_OK) status = producer_capture(self, &replayed, why);
    if (status == DRENCH_OK) {
        size_t size = frame_size(recorded);
        bool equal =
            record_plan_keeps_frame(recording_plan(self->file), number, -1)
                ? frame_size(replayed) == size && memcmp(frame_bytes(replayed), frame_bytes(recorded), size) == 0
                : strcmp(frame_stats(replayed), frame_stats(recorded)) == 0;
        if (!equal)
            status = fault_set(
                why, DRENCH_INVALID,
                "this build does not reproduce the recorded frame %" PRId64 ", so it cannot carry the run on", number);
    }
    frame_release(recorded);
    frame_release(replayed);
    return status;
}

typedef struct {
    int64_t reached;   /* the world's frame */
    int64_t unseen;    /* the first recorded frame that the world has not been brought to */
    int64_t inherited; /* as in recording_progress */
} replay_position;

/* Brings the world to the frame `wanted`. Another release's frames are adopted, and simulated only past the last one
 * that has its tensors. This release's are simulated, and the newest is checked on coming to it. */
static drench_status replay_frames(producer *self, replay_position *at, int64_t wanted, fault *why) {
    if (wanted < at->reached || wanted >= self->frames)
        return fault_set(why, DRENCH_INVALID, "the recorded edits and checkpoints are damaged");
    const int64_t last_inherited = wanted < at->inherited ? wanted : at->inherited - 1;
    drench_status status = DRENCH_OK;
    if (at->unseen <= last_inherited) {
        status = takeover_adopt_latest(self->file, at->unseen, last_inherited, &self->options, &self->sim, why);
        if (status != DRENCH_OK) return status;
        if (world_stats_of(self->sim).frame > at->reached) self->edited = false;
        at->reached = world_stats_of(self->sim).frame;
    }
    for (; status == DRENCH_OK && at->reached < wanted; at->reached++) status = producer_advance_world(self, why);
    if (status == DRENCH_OK && at->unseen <= wanted && wanted == self->frames - 1 && wanted >= at->inherited)
        status = check_replayed(self, wanted, why);
    at->unseen = wanted + 1;
    return status;
}

static drench_status replay(producer *self, replay_position at, int64_t edits, fault *why) {
    drench_status status = DRENCH_OK;
    while (status == DRENCH_OK && self->edits < edits) {
        recording_edit edit;
        scene *next = NULL;
        status = recording_read_edit(self->file, self->edits + 1, &edit, why);
        if (status == DRENCH_OK) status = replay_frames(self, &at, edit.frame, why);
        if (status == DRENCH_OK) status = replay_edit(self->file, self->current, &edit, &next, why);
        if (status == DRENCH_OK) status = producer_change_scene(self, next, why);
        free(edit.patch);
    }
    return status == DRENCH_OK ? replay_frames(self, &at, self->frames - 1, why) : status;
}

static drench_status read_scene(producer *self, const checkpoint *saved, fault *why) {
    host_watch watching;
    host_watch_begin(&watching, self->options.cancel);
    const drench_status status = replay_scene_at(self->file, saved, &self->owned, why);
    return host_watch_end(&watching) ? fault_set(why, DRENCH_CANCELLED, "the run was stopped") : status;
}

static drench_status wake_from_recording(producer *self, fault *why) {
    recording_progress progress = recording_progress_of(self->file);
    checkpoint saved = {0};
    drench_status status = recording_read_checkpoint(self->file, INT64_MAX, CHECKPOINT_WHOLE, &saved, why);
    if (status == DRENCH_OK && !self->current) {
        status = read_scene(self, &saved, why);
        self->current = self->owned;
    }
    if (status == DRENCH_OK) status = build_world(self, &saved, why);
    const replay_position start = {saved.frame, saved.state ? saved.frame + 1 : 0, progress.inherited};
    self->frames = progress.frames;
    self->edits = self->checkpoint_edits = saved.edits;
    self->last_checkpoint = self->previous_checkpoint = saved.frame;
    self->checkpoint_time = clock_seconds();
    checkpoint_clear(&saved);
    return status == DRENCH_OK && self->frames > 0 ? replay(self, start, progress.edits, why) : status;
}

drench_status producer_wake(producer *self, fault *why) {
    if (self->file) return wake_from_recording(self, why);
    drench_status status = build_world(self, &self->parked, why);
    checkpoint_clear(&self->parked);
    return status;
}
