#include "session/run.h"

#include "session/host/log.h"
#include "session/scheduler.h"

#include <inttypes.h>
#include <malloc.h>
#include <math.h>
#include <string.h>

/* Beside its world, a run holds the frame that it is making, and two that wait to be stored. */
enum { FRAMES_HELD = 3 };

/* The C library keeps freed memory for later, unless it is told not to. A run this large is worth the telling. */
static const double TRIMMED_BYTES = 32e6;

bool run_is_at_end(session *subject) {
    return subject->about.last_frame >= 0 && session_status_of(subject, NULL).frames > subject->about.last_frame;
}

/* ---- Running ---- */

static void count_disk(session *subject) {
    double bytes = (double)recording_progress_of(subject->making.file).bytes;
    budget_count_disk(&subject->shared->room, bytes - subject->disk_bytes);
    subject->disk_bytes = bytes;
}

/* The world's `reserve`. A worker may call it, while the holder of the turn waits. A state that is saved to give up the
 * run's room is never refused, and one for a fork is charged to the fork. */
static drench_status reserve_memory(void *context, double world_bytes, fault *why) {
    session *subject = context;
    const double bytes = world_bytes + FRAMES_HELD * subject->frame_bytes;
    if (bytes <= subject->need_bytes || subject->saves_freely) return DRENCH_OK;
    subject->need_bytes = bytes;
    const drench_status status = scheduler_admit(subject->shared->queue, subject, bytes, why);
    subject->was_crowded_out = status != DRENCH_OK && bytes <= subject->shared->room.most.bytes;
    return status;
}

/* It asks for half as much again, so that it does not start over for every array; but it leaves half of the rest of the
 * budget, of which others may keep some for good. */
bool run_stand_back(session *subject) {
    if (!subject->was_crowded_out || !subject->stored || subject->about.last_frame < 0) return false;
    const double need = subject->need_bytes;
    subject->need_bytes = need + fmin(need, subject->shared->room.most.bytes - need) / 2;
    log_event("queued", subject->about.id, "it has outgrown its estimate, and waits for %.0f MB",
              subject->need_bytes / 1e6);
    run_conclude(subject, DRENCH_CANCELLED, NULL);
    return true;
}

drench_status run_reserve_edit(session *subject, const scene *next, fault *why) {
    const double need = subject->need_bytes;
    if (world_reserve_edit(subject->making.sim, scene_definition(next), why) == DRENCH_OK) return DRENCH_OK;
    if (why->status == DRENCH_NO_MEMORY && !subject->was_crowded_out) why->status = DRENCH_INVALID;
    subject->need_bytes = need;
    subject->was_crowded_out = false;
    return why->status;
}

static drench_status check_disk(session *subject, fault *why) {
    if (!subject->stored) return DRENCH_OK;
    count_disk(subject);
    return budget_charge_disk(&subject->shared->room, 0, why);
}

static void tally(commons *shared, const world_profile *before, const world_profile *after) {
    pthread_mutex_lock(&shared->tally_lock);
    shared->frames++;
    for (int stage = 0; stage < WORLD_STAGES; stage++)
        shared->stage_seconds[stage] += after->stage_seconds[stage] - before->stage_seconds[stage];
    pthread_mutex_unlock(&shared->tally_lock);
}

drench_status run_flush(session *subject, fault *why) {
    if (!subject->making.writer) return DRENCH_OK;
    drench_status status = producer_flush(&subject->making, why);
    count_disk(subject);
    return status;
}

drench_status run_advance(session *subject, fault *why) {
    drench_status status = check_disk(subject, why);
    if (status != DRENCH_OK) return status;
    frame *next = NULL;
    world_profile before = world_profile_of(subject->making.sim);
    status = producer_make_frame(&subject->making, &next, why);
    if (status == DRENCH_OK) {
        subject->frame_bytes = (double)frame_size(next);
        world_profile after = world_profile_of(subject->making.sim);
        tally(subject->shared, &before, &after);
        status = session_publish(subject, next, why);
    }
    frame_release(next);
    if (status == DRENCH_OK) status = producer_checkpoint_if_due(&subject->making, why);
    if (status != DRENCH_OK || !subject->restarted) return status;
    subject->restarted = false;
    status = run_flush(subject, why); /* which clears its attempts */
    scheduler_acquit(subject->shared->queue, subject);
    return status;
}

static drench_status open_recording(session *subject, fault *why) {
    archive_handles open;
    drench_status status = archive_enter(subject->stored, RECORDING_WRITE, &open, why);
    subject->making.file = open.file;
    subject->making.writer = open.writer;
    if (status != DRENCH_OK || !subject->restarted) return status;
    recording_progress progress = recording_progress_of(open.file);
    log_event("resumed", subject->about.id, "%" PRId64 " frames are recorded, and the latest checkpoint is at %" PRId64,
              progress.frames, progress.checkpoint);
    return recording_count_attempt(open.file, why);
}

drench_status run_wake(session *subject, fault *why) {
    producer *making = &subject->making;
    if (making->sim) return DRENCH_OK;
    const commons *shared = subject->shared;
    subject->has_woken = true;
    making->options = (world_options){.workers = shared->workers,
                                      .cancel = &subject->cancel,
                                      .most_particles = shared->max_particles,
                                      .particle_limit_name = LIMITS_PARTICLES_FLAG,
                                      .reserve = reserve_memory,
                                      .reserve_context = subject};
    drench_status status = subject->stored ? open_recording(subject, why) : DRENCH_OK;
    if (status == DRENCH_OK) status = producer_wake(making, why);
    if (status != DRENCH_OK) return status;
    return making->frames == 0 ? run_advance(subject, why) : DRENCH_OK;
}

/* ---- Giving it up ---- */

/* A parsed scene takes about twice the room of its text. */
double run_kept_bytes(session *subject) {
    if (subject->stored) return 0;
    size_t bytes = subject->making.parked.size + strlen(subject->meshes_json) + strlen(subject->source_json);
    pthread_mutex_lock(&subject->lock);
    bytes += (subject->making.current ? 3 : 1) * strlen(subject->scene_json);
    if (subject->newest) bytes += frame_size(subject->newest);
    pthread_mutex_unlock(&subject->lock);
    return (double)bytes;
}

/* First the room, so that whoever sees the change can use it. */
static void release(session *subject, const session_status *outcome) {
    if (subject->has_woken && subject->need_bytes >= TRIMMED_BYTES) malloc_trim(0);
    subject->has_woken = subject->was_crowded_out = false;
    scheduler_release(subject->shared->queue, subject, run_kept_bytes(subject));
    session_publish_status(subject, outcome);
}

/* Stores the last frames, and how the run ended if that is final: a full disk or a want of memory may have passed by
 * the daemon's next start, but a world that has failed would only fail again. */
static drench_status end_recording(session *subject, drench_status status, const fault *why, fault *trouble) {
    recording *file = subject->making.file;
    drench_status storing = run_flush(subject, trouble);
    if (storing == DRENCH_OK && (status == DRENCH_OK || subject->making.world_failed))
        return recording_end(file, status == DRENCH_OK ? NULL : why->message, trouble);
    recording_forget_attempts(file);
    return storing;
}

void run_conclude(session *subject, drench_status status, const fault *why) {
    session_status outcome = session_status_of(subject, NULL);
    fault trouble;
    if (status == DRENCH_OK && subject->stored && !subject->making.file) {
        subject->restarted = false;
        status = open_recording(subject, &trouble);
        why = &trouble;
    }
    recording *file = subject->making.file;
    if (file) {
        bool has_cause = status != DRENCH_OK && status != DRENCH_CANCELLED;
        if (end_recording(subject, status, why, &trouble) != DRENCH_OK && !has_cause) {
            status = trouble.status;
            why = &trouble;
        }
        outcome.frames = recording_progress_of(file).frames;
    }
    producer_clear(&subject->making);
    if (file) archive_leave(subject->stored);
    if (status == DRENCH_OK) {
        outcome.state = SESSION_FINISHED;
        log_event("finished", subject->about.id, "%" PRId64 " frames", outcome.frames);
    } else if (status != DRENCH_CANCELLED) {
        outcome.state = SESSION_FAILED;
        memcpy(outcome.error, why->message, sizeof outcome.error);
        log_event("failed", subject->about.id, "%s", why->message);
    }
    release(subject, &outcome);
}

/* The checkpoint only shortens the next replay, so the session can do without it. */
drench_status run_store_for_later(session *subject, fault *why) {
    drench_status status = run_flush(subject, why);
    if (status == DRENCH_OK && producer_last_checkpoint(&subject->making, why) != DRENCH_OK)
        log_event("error", subject->about.id, "a checkpoint was left out, and no frame is lost: %s", why->message);
    return status;
}

void run_suspend(session *subject) {
    producer *making = &subject->making;
    fault why;
    drench_status status = DRENCH_OK;
    subject->saves_freely = true;
    if (making->sim) status = subject->stored ? run_store_for_later(subject, &why) : producer_park(making, &why);
    subject->saves_freely = false;
    if (status != DRENCH_OK || subject->stored) {
        run_conclude(subject, status == DRENCH_OK ? DRENCH_CANCELLED : status, &why);
    } else {
        session_status unchanged = session_status_of(subject, NULL);
        release(subject, &unchanged);
    }
}
