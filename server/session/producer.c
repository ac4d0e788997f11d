#include "session/producer.h"

#include "base/clock.h"
#include "scene/edit.h"
#include "session/replay.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A checkpoint comes this early, so that the run can go on while it is stored. */
enum { CHECKPOINT_FRAMES = PRODUCER_MOST_LOST_FRAMES - 6 };
static const double CHECKPOINT_SECONDS = 45;

/* Older checkpoints are thinned to gaps that take about this long to replay, within these numbers of frames. */
static const double GAP_SECONDS = 10;
enum { LEAST_GAP_FRAMES = CHECKPOINT_FRAMES, MOST_GAP_FRAMES = 10 * CHECKPOINT_FRAMES };

void producer_clear(producer *self) {
    world_destroy(self->sim);
    scene_destroy(self->owned);
    checkpoint_clear(&self->parked);
    *self = (producer){0};
}

/* Takes over `next`. */
static drench_status change_scene(producer *self, scene *next, fault *why) {
    drench_status status = world_edit(self->sim, scene_definition(next), why);
    if (status != DRENCH_OK) { /* the world may refer to either scene */
        world_destroy(self->sim);
        self->sim = NULL;
    }
    scene_destroy(self->owned);
    self->current = self->owned = next;
    self->edits++;
    self->edited = true;
    return status;
}

static drench_status advance_world(producer *self, fault *why) {
    double began = clock_seconds();
    drench_status status = world_advance(self->sim, why);
    self->work_seconds += clock_seconds() - began;
    self->edited = false;
    return status;
}

static drench_status capture(const producer *self, frame **out, fault *why) {
    char *stats = scene_stats_json(self->sim);
    if (!stats) return fault_no_memory(why, "a frame's stats");
    drench_status status = self->file ? frame_capture_part(self->sim, stats, recording_plan(self->file),
                                                           scene_last_frame(self->current), out, why)
                                      : frame_capture(self->sim, stats, out, why);
    free(stats);
    return status;
}

/* ---- Waking ---- */

static drench_status build_world(producer *self, const checkpoint *saved, fault *why) {
    const world_def *def = scene_definition(self->current);
    return saved->state ? world_restore(def, &self->options, saved->state, saved->size, &self->sim, why)
                        : world_create(def, &self->options, &self->sim, why);
}

/* Whether a run's last frame has its tensors depends on its duration, which may have grown; its stats do not. */
static drench_status check_replayed(const producer *self, int64_t number, fault *why) {
    frame *recorded = NULL, *replayed = NULL;
    drench_status status = recording_read_frame(self->file, number, &recorded, why);
    if (status == DRENCH_OK) status = capture(self, &replayed, why);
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

/* Advances from *reached to `wanted`, and checks the newest frame on coming to it. */
static drench_status replay_frames(producer *self, int64_t *reached, int64_t wanted, fault *why) {
    if (wanted < *reached || wanted >= self->frames)
        return fault_set(why, DRENCH_INVALID, "the recorded edits and checkpoints are damaged");
    drench_status status = DRENCH_OK;
    while (status == DRENCH_OK && *reached < wanted) {
        status = advance_world(self, why);
        if (++*reached == self->frames - 1 && status == DRENCH_OK) status = check_replayed(self, *reached, why);
    }
    return status;
}

static drench_status replay(producer *self, int64_t edits, fault *why) {
    int64_t reached = self->last_checkpoint;
    drench_status status = self->frames == 1 ? check_replayed(self, 0, why) : DRENCH_OK;
    while (status == DRENCH_OK && self->edits < edits) {
        recording_edit edit;
        scene *next = NULL;
        status = recording_read_edit(self->file, self->edits + 1, &edit, why);
        if (status == DRENCH_OK) status = replay_frames(self, &reached, edit.frame, why);
        if (status == DRENCH_OK) status = replay_edit(self->file, self->current, edit.patch, &next, why);
        if (status == DRENCH_OK) status = change_scene(self, next, why);
        free(edit.patch);
    }
    return status == DRENCH_OK ? replay_frames(self, &reached, self->frames - 1, why) : status;
}

static drench_status wake_from_recording(producer *self, fault *why) {
    recording_progress progress = recording_progress_of(self->file);
    checkpoint saved = {0};
    drench_status status = replay_check_release(self->file, why);
    if (status == DRENCH_OK) status = recording_read_checkpoint(self->file, INT64_MAX, CHECKPOINT_WHOLE, &saved, why);
    if (status == DRENCH_OK && !self->current) {
        status = replay_scene_at(self->file, &saved, &self->owned, why);
        self->current = self->owned;
    }
    if (status == DRENCH_OK) status = build_world(self, &saved, why);
    self->frames = progress.frames;
    self->edits = saved.edits;
    self->last_checkpoint = self->previous_checkpoint = saved.frame;
    checkpoint_clear(&saved);
    return status == DRENCH_OK && self->frames > 0 ? replay(self, progress.edits, why) : status;
}

drench_status producer_wake(producer *self, fault *why) {
    if (self->file) return wake_from_recording(self, why);
    drench_status status = build_world(self, &self->parked, why);
    checkpoint_clear(&self->parked);
    return status;
}

/* ---- Running ---- */

static drench_status checkpoint_by(producer *self, bool is_queued, fault *why) {
    int64_t number = self->frames - 1;
    if (self->edited || number <= self->last_checkpoint) return DRENCH_OK;
    checkpoint saved = {.frame = number, .edits = self->edits};
    if (self->edits > 0 && !(saved.scene = strdup(scene_resolved_json(self->current))))
        return fault_no_memory(why, "a checkpoint");
    drench_status status = recorder_await_checkpoint(self->writer, why); /* so that only one is ever in memory */
    if (status == DRENCH_OK) status = world_save(self->sim, &saved.state, &saved.size, why);
    double gap = GAP_SECONDS * (double)(number - self->last_checkpoint) / self->work_seconds;
    int64_t spacing = (int64_t)fmax(LEAST_GAP_FRAMES, fmin(gap, MOST_GAP_FRAMES));
    if (status == DRENCH_OK)
        status = is_queued ? recorder_add_checkpoint(self->writer, &saved, spacing, why)
                           : recording_store(self->file, &(recording_batch){.saved = saved, .spacing = spacing}, why);
    checkpoint_clear(&saved);
    self->previous_checkpoint = self->last_checkpoint;
    self->last_checkpoint = number;
    self->work_seconds = 0;
    return status;
}

drench_status producer_checkpoint(producer *self, fault *why) { return checkpoint_by(self, true, why); }

drench_status producer_last_checkpoint(producer *self, fault *why) { return checkpoint_by(self, false, why); }

static drench_status record(producer *self, frame *next, fault *why) {
    int64_t number = frame_number(next), since = number - self->last_checkpoint;
    drench_status status = recorder_append(self->writer, next, why);
    /* The next frame is taken to cost as much as those before it. */
    bool is_due = since >= CHECKPOINT_FRAMES ||
                  (since > 0 && self->work_seconds * (double)(since + 1) / (double)since >= CHECKPOINT_SECONDS);
    if (status == DRENCH_OK && is_due && number != scene_last_frame(self->current))
        status = producer_checkpoint(self, why);
    if (status == DRENCH_OK && number - self->previous_checkpoint >= PRODUCER_MOST_LOST_FRAMES)
        status = recorder_await_checkpoint(self->writer, why);
    return status;
}

drench_status producer_advance(producer *self, frame **out, fault *why) {
    *out = NULL;
    drench_status status = self->frames > 0 ? advance_world(self, why) : DRENCH_OK;
    self->world_failed = status == DRENCH_FAILED;
    if (status == DRENCH_OK) status = capture(self, out, why);
    if (status == DRENCH_OK) self->frames++;
    return status == DRENCH_OK && self->file ? record(self, *out, why) : status;
}

drench_status producer_edit(producer *self, scene *next, char *patch, fault *why) {
    drench_status status = change_scene(self, next, why);
    if (status != DRENCH_OK || !self->file) return status;
    int count = 0;
    const attachment *files = scene_attachments(next, &count);
    return recorder_add_edit(self->writer, (recording_edit){self->frames - 1, patch}, files, count, why);
}

/* ---- Without a recording ---- */

drench_status producer_park(producer *self, fault *why) {
    drench_status status = self->sim ? world_save(self->sim, &self->parked.state, &self->parked.size, why) : DRENCH_OK;
    world_destroy(self->sim);
    self->sim = NULL;
    return status;
}

drench_status producer_copy(const producer *self, producer *out, fault *why) {
    scene_report report = {0};
    drench_status status = scene_edit(self->current, "{}", 2, NULL, &out->owned, &report);
    scene_report_clear(&report);
    if (status != DRENCH_OK) return fault_no_memory(why, "the scene");
    out->current = out->owned;
    out->frames = self->frames;
    out->edits = self->edits;
    if (self->sim) return world_save(self->sim, &out->parked.state, &out->parked.size, why);
    out->parked.state = malloc(self->parked.size);
    if (!out->parked.state) return fault_no_memory(why, "a copy of the world");
    out->parked.size = self->parked.size;
    memcpy(out->parked.state, self->parked.state, self->parked.size);
    return DRENCH_OK;
}
