#include "session/producer/producer_internal.h"

#include "base/clock.h"
#include "scene/edit/edit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A checkpoint comes this early, so that the run can go on while it is stored. */
enum { CHECKPOINT_FRAMES = PRODUCER_MOST_LOST_FRAMES - 6 };
static const double CHECKPOINT_SECONDS = 45;

/* Older checkpoints are thinned to gaps that take about this long to replay, within these numbers of frames. */
static const double GAP_SECONDS = 10;
enum { LEAST_GAP_FRAMES = CHECKPOINT_FRAMES, MOST_GAP_FRAMES = 10 * CHECKPOINT_FRAMES };

/* By the clock, between the checkpoints of a rolling recording. */
static const double ROLLING_SECONDS = 10;

void producer_clear(producer *self) {
    frame_release(self->withheld);
    world_destroy(self->sim);
    scene_destroy(self->owned);
    checkpoint_clear(&self->parked);
    *self = (producer){0};
}

drench_status producer_change_scene(producer *self, scene *next, fault *why) {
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

drench_status producer_advance_world(producer *self, fault *why) {
    double began = clock_seconds();
    drench_status status = world_advance(self->sim, why);
    self->work_seconds += clock_seconds() - began;
    self->edited = false;
    return status;
}

drench_status producer_capture(const producer *self, frame **out, fault *why) {
    char *stats = scene_stats_json(self->sim);
    if (!stats) return fault_no_memory(why, "a frame's stats");
    drench_status status = self->file ? frame_capture_part(self->sim, stats, recording_plan(self->file),
                                                           scene_last_frame(self->current), out, why)
                                      : frame_capture(self->sim, stats, out, why);
    free(stats);
    return status;
}

/* ---- Running ---- */

static bool is_rolling(const producer *self) { return self->file && recording_is_rolling(self->file); }

/* An edit or a checkpoint is stored with the frame that it follows. */
static drench_status queue_withheld(producer *self, fault *why) {
    drench_status status = self->withheld ? recorder_append(self->writer, self->withheld, why) : DRENCH_OK;
    frame_release(self->withheld);
    self->withheld = NULL;
    return status;
}

drench_status producer_flush(producer *self, fault *why) {
    drench_status status = queue_withheld(self, why);
    return status == DRENCH_OK ? recorder_flush(self->writer, why) : status;
}

/* A fork at an earlier frame leaves out the edits made there, so only a rolling recording may fold them in. */
static bool can_checkpoint(const producer *self) {
    const bool has_new_frame = self->frames - 1 > self->last_checkpoint;
    return is_rolling(self) ? has_new_frame || self->edits > self->checkpoint_edits : has_new_frame && !self->edited;
}

static drench_status checkpoint_by(producer *self, bool is_queued, fault *why) {
    int64_t number = self->frames - 1;
    if (!can_checkpoint(self)) return DRENCH_OK;
    checkpoint saved = {.frame = number, .edits = self->edits};
    if (self->edits > 0 && !(saved.scene = strdup(scene_resolved_json(self->current))))
        return fault_no_memory(why, "a checkpoint");
    drench_status status = recorder_await_checkpoint(self->writer, why); /* so that only one is ever in memory */
    if (status == DRENCH_OK) status = queue_withheld(self, why);
    if (status == DRENCH_OK) status = world_save(self->sim, &saved.state, &saved.size, why);
    double gap = GAP_SECONDS * (double)(number - self->last_checkpoint) / self->work_seconds;
    int64_t spacing = (int64_t)fmax(LEAST_GAP_FRAMES, fmin(gap, MOST_GAP_FRAMES));
    const recording_batch alone = {.saved = saved, .spacing = spacing, .optional = true};
    if (status == DRENCH_OK)
        status = is_queued ? recorder_add_checkpoint(self->writer, &saved, spacing, why)
                           : recording_store(self->file, &alone, why);
    checkpoint_clear(&saved);
    self->previous_checkpoint = self->last_checkpoint;
    self->last_checkpoint = number;
    self->checkpoint_edits = self->edits;
    self->checkpoint_time = clock_seconds();
    self->work_seconds = 0;
    return status;
}

drench_status producer_checkpoint(producer *self, fault *why) { return checkpoint_by(self, true, why); }

drench_status producer_last_checkpoint(producer *self, fault *why) { return checkpoint_by(self, false, why); }

drench_status producer_checkpoint_if_due(producer *self, fault *why) {
    if (!self->file) return DRENCH_OK;
    if (is_rolling(self))
        return clock_seconds() - self->checkpoint_time >= ROLLING_SECONDS ? producer_checkpoint(self, why) : DRENCH_OK;
    const int64_t number = self->frames - 1, since = number - self->last_checkpoint;
    /* The next frame is taken to cost as much as those before it. */
    const bool is_due = since >= CHECKPOINT_FRAMES ||
                        (since > 0 && self->work_seconds * (double)(since + 1) / (double)since >= CHECKPOINT_SECONDS);
    drench_status status = DRENCH_OK;
    if (is_due && number != scene_last_frame(self->current)) status = producer_checkpoint(self, why);
    if (status == DRENCH_OK && number - self->previous_checkpoint >= PRODUCER_MOST_LOST_FRAMES)
        status = recorder_await_checkpoint(self->writer, why);
    return status;
}

drench_status producer_make_frame(producer *self, frame **out, fault *why) {
    *out = NULL;
    drench_status status = self->frames > 0 ? producer_advance_world(self, why) : DRENCH_OK;
    self->world_failed = status == DRENCH_FAILED;
    if (status == DRENCH_OK) status = producer_capture(self, out, why);
    if (status == DRENCH_OK) self->frames++;
    return status == DRENCH_OK && self->file && !is_rolling(self) ? recorder_await_room(self->writer, why) : status;
}

drench_status producer_queue_frame(producer *self, frame *next, fault *why) {
    if (!self->file) return DRENCH_OK;
    if (!is_rolling(self)) return recorder_append(self->writer, next, why);
    frame_release(self->withheld);
    self->withheld = frame_retain(next);
    return DRENCH_OK;
}

drench_status producer_make_edit(producer *self, scene *next, fault *why) {
    drench_status status = producer_change_scene(self, next, why);
    return status == DRENCH_OK ? queue_withheld(self, why) : status;
}

drench_status producer_queue_edit(producer *self, char *patch, fault *why) {
    if (!self->file) return DRENCH_OK;
    int count = 0;
    const attachment *files = scene_attachments(self->current, &count);
    return recorder_add_edit(self->writer, (recording_edit){.frame = self->frames - 1, .patch = patch}, files, count,
                             why);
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
