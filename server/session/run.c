#include "session/run.h"

#include "base/clock.h"
#include "record/replay.h"
#include "session/log.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A run at real-time pace makes up this much lost time, and no more: it never races after a slow stretch. */
static const double CATCH_UP_SECONDS = 0.25;

typedef struct {
    session *subject;
    scene *parsed;
    pool *workers;
    budget *room;
    archive_handles stored; /* both NULL without a recording */
    world *sim;
} run;

static drench_status emit_frame(run *self, fault *why) {
    char *stats = scene_stats_json(self->sim);
    if (!stats) return fault_no_memory(why, "a frame's stats");
    frame *next = NULL;
    drench_status status = frame_capture(self->sim, stats, &next, why);
    free(stats);
    if (status == DRENCH_OK && self->stored.writer) status = recorder_append(self->stored.writer, next, why);
    if (status == DRENCH_OK) session_publish(self->subject, next);
    frame_release(next);
    return status;
}

/* Leaves the world at the session's newest frame. */
static drench_status build_world(run *self, fault *why) {
    const world_def *def = scene_definition(self->parsed);
    world_options options = {.workers = self->workers, .cancel = &self->subject->cancel};
    if (self->stored.file && recording_progress_of(self->stored.file).frames > 0)
        return replay_restore(self->stored.file, def, &options, NULL, &self->sim, why);
    drench_status status = world_create(def, &options, &self->sim, why);
    return status == DRENCH_OK ? emit_frame(self, why) : status;
}

static drench_status play(run *self, fault *why) {
    const manifest *about = &self->subject->about;
    double interval = about->pace == PACE_REALTIME ? 1 / about->fps : 0;
    double due = clock_seconds();
    drench_status status = DRENCH_OK;
    while (status == DRENCH_OK && (about->last_frame < 0 || world_stats_of(self->sim).frame < about->last_frame)) {
        due = fmax(due + interval, clock_seconds() - CATCH_UP_SECONDS);
        if (!session_sleep_until(self->subject, due)) return fault_set(why, DRENCH_CANCELLED, "stopped");
        status = world_advance(self->sim, why);
        if (status == DRENCH_OK) status = emit_frame(self, why);
    }
    return status;
}

/* Stores the last frames, and how the run ended if that is final: a full disk or a want of memory may have passed by
 * the daemon's next start, but a world that has failed would only fail again. */
static drench_status end_recording(const run *self, drench_status status, fault *why) {
    fault trouble;
    drench_status storing = recorder_flush(self->stored.writer, &trouble);
    if (storing == DRENCH_OK && (status == DRENCH_OK || status == DRENCH_FAILED))
        storing = recording_end(self->stored.file, status == DRENCH_OK ? NULL : why->message, &trouble);
    if (storing == DRENCH_OK || status != DRENCH_OK) return status;
    *why = trouble;
    return storing;
}

/* *frames gets the number that the session is left with. */
static drench_status simulate(run *self, int64_t *frames, fault *why) {
    archive *stored = self->subject->stored;
    *frames = session_status_of(self->subject, NULL).frames;
    drench_status status = stored ? archive_enter(stored, RECORDING_WRITE, &self->stored, why) : DRENCH_OK;
    if (status != DRENCH_OK) return status;
    status = build_world(self, why);
    bool built = status == DRENCH_OK;
    if (built) status = play(self, why);
    world_destroy(self->sim);
    *frames = session_status_of(self->subject, NULL).frames;
    if (!stored) return status;
    if (built) status = end_recording(self, status, why);
    *frames = recording_progress_of(self->stored.file).frames;
    archive_leave(stored);
    return status;
}

/* Without a recording, a session keeps its scene and its last frame in memory. */
static double kept_bytes(session *subject) {
    if (subject->stored) return 0;
    frame *newest = NULL;
    session_status_of(subject, &newest);
    size_t bytes = strlen(subject->scene_json) + (newest ? frame_size(newest) : 0);
    frame_release(newest);
    return (double)bytes;
}

/* A run that was cancelled leaves its session running, as the daemon's next start will find it. */
static void conclude(session *subject, int64_t frames, drench_status status, const fault *why) {
    session_status outcome = {.state = status == DRENCH_OK ? SESSION_FINISHED : SESSION_RUNNING, .frames = frames};
    if (status == DRENCH_OK) {
        log_event("finished", subject->about.id, "%" PRId64 " frames", frames);
    } else if (status != DRENCH_CANCELLED) {
        outcome.state = SESSION_FAILED;
        memcpy(outcome.error, why->message, sizeof outcome.error);
        log_event("failed", subject->about.id, "%s", why->message);
    }
    session_conclude(subject, &outcome);
}

static void *run_thread(void *context) {
    run self = *(run *)context;
    free(context);
    fault why = {0};
    int64_t frames = 0;
    drench_status status = simulate(&self, &frames, &why);
    scene_destroy(self.parsed);
    /* First the share, so that whoever sees the end can use the room. The registry may be gone after that. */
    budget_settle(self.room, &self.subject->share, kept_bytes(self.subject));
    conclude(self.subject, frames, status, &why);
    session_release(self.subject);
    return NULL;
}

void run_refuse(session *subject, const fault *why) {
    conclude(subject, session_status_of(subject, NULL).frames, DRENCH_FAILED, why);
}

void run_start(session *subject, scene *parsed, pool *workers, budget *room) {
    run *self = malloc(sizeof *self);
    if (self) {
        *self = (run){.subject = session_retain(subject), .parsed = parsed, .workers = workers, .room = room};
        pthread_mutex_lock(&subject->lock);
        subject->has_run = true;
        pthread_mutex_unlock(&subject->lock);
        pthread_t thread;
        if (pthread_create(&thread, NULL, run_thread, self) == 0) {
            pthread_detach(thread);
            return;
        }
        session_release(subject);
        free(self);
    }
    scene_destroy(parsed);
    budget_settle(room, &subject->share, 0);
    fault why;
    fault_no_memory(&why, "the session's thread");
    run_refuse(subject, &why);
}
