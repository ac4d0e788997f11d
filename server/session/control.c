#include "session/control.h"

#include "record/disk/system_fault.h"
#include "scene/edit/edit.h"
#include "session/producer/replay.h"
#include "session/run.h"
#include "session/runner.h"
#include "session/scheduler.h"
#include "session/turn.h"

#include <stdlib.h>
#include <string.h>

static drench_status check_alive(session *subject, fault *why) {
    session_status status = session_status_of(subject, NULL);
    if (atomic_load(&subject->cancel))
        return fault_set(why, DRENCH_CANCELLED, "the session is being deleted, or the daemon is stopping");
    if (status.state == SESSION_FAILED)
        return fault_set(why, DRENCH_INVALID, "the session has failed: %s", status.error);
    if (status.state == SESSION_FINISHED)
        return fault_set(why, DRENCH_INVALID, "the session has finished; fork it to go on from an earlier frame");
    return DRENCH_OK;
}

/* Passes on DRENCH_OK. Anything else has spoilt the world. That ends the run, unless it only lacked memory that others
 * hold and can be built again from its recording. */
static drench_status survive(session *subject, drench_status status, fault *why) {
    if (status == DRENCH_OK) return status;
    runner_dismiss(subject);
    if (status == DRENCH_NO_MEMORY && subject->was_crowded_out && subject->stored) {
        run_conclude(subject, DRENCH_CANCELLED, NULL);
        if (!subject->paused) runner_queue_again(subject);
        return status;
    }
    run_conclude(subject, status, why);
    return system_fault_is_full_disk(why) ? status : check_alive(subject, why);
}

/* ---- Pausing and resuming ---- */

static drench_status store_paused(session *subject, bool paused, fault *why) {
    if (!subject->stored || subject->paused == paused) return DRENCH_OK;
    archive_handles open;
    drench_status status = run_flush(subject, why);
    if (status == DRENCH_OK) status = archive_enter(subject->stored, RECORDING_WRITE, &open, why);
    if (status != DRENCH_OK) return status;
    status = recording_set_paused(open.file, paused, why);
    archive_leave(subject->stored);
    return status;
}

/* One that has no frames keeps its runner, or its place in the queue, until it has made frame 0. */
static void halt(session *subject) {
    session_status status = session_status_of(subject, NULL);
    if (status.frames > 0) {
        scheduler_rest(subject->shared->queue, subject);
        runner_dismiss(subject);
    }
    if (status.state == SESSION_RUNNING || (status.state == SESSION_QUEUED && status.frames > 0))
        session_publish_state(subject, SESSION_PAUSED);
}

/* With the turn. */
static drench_status set_paused(session *subject, bool paused, fault *why) {
    drench_status status = check_alive(subject, why);
    if (status == DRENCH_OK) status = survive(subject, store_paused(subject, paused, why), why);
    if (status != DRENCH_OK || subject->paused == paused) return status;
    subject->paused = paused;
    if (paused)
        halt(subject);
    else
        runner_submit(subject);
    return DRENCH_OK;
}

static void pause_unanswered(session *subject) { set_paused(subject, true, &(fault){0}); }

static void resume_unanswered(session *subject) { set_paused(subject, false, &(fault){0}); }

static drench_status ask_paused(session *subject, bool paused, session_client client, session_status *out, fault *why) {
    const bool has_turn = turn_take_for(subject, client, paused ? pause_unanswered : resume_unanswered);
    drench_status status = has_turn ? set_paused(subject, paused, why) : DRENCH_OK;
    *out = session_status_of(subject, NULL);
    if (has_turn) turn_end(subject);
    return status;
}

drench_status session_pause(session *subject, session_client client, session_status *out, fault *why) {
    drench_status status = ask_paused(subject, true, client, out, why);
    if (status == DRENCH_OK && out->state == SESSION_PAUSED && out->frames == 0) {
        session_await_frame(subject, 0, client);
        *out = session_status_of(subject, NULL);
    }
    return status;
}

drench_status session_resume(session *subject, session_client client, session_status *out, fault *why) {
    return ask_paused(subject, false, client, out, why);
}

/* ---- Editing and stepping ---- */

static drench_status wake(session *subject, fault *why) {
    if (!subject->paused && session_status_of(subject, NULL).state == SESSION_QUEUED)
        return fault_set(why, DRENCH_INVALID, "the session is queued; pause it, or wait until it runs");
    drench_status status = subject->stored ? budget_charge_disk(&subject->shared->room, 0, why) : DRENCH_OK;
    if (status == DRENCH_OK) status = scheduler_admit(subject->shared->queue, subject, subject->need_bytes, why);
    if (status != DRENCH_OK) return status;
    if (subject->paused) {
        runner_dismiss(subject);
        if (session_status_of(subject, NULL).state == SESSION_QUEUED) session_publish_state(subject, SESSION_PAUSED);
    }
    return survive(subject, run_wake(subject, why), why);
}

static scene *judge(const producer *making, session_edit *edit) {
    const scene_files recorded = {.load = recording_load_file, .context = making->file};
    scene *next = NULL;
    host_watch watching;
    host_watch_begin(&watching, making->options.cancel);
    edit->verdict = scene_edit_recorded(making->current, edit->patch, edit->size, edit->files,
                                        making->file ? &recorded : NULL, &next, &edit->report);
    if (!host_watch_end(&watching)) return next;
    edit->verdict = DRENCH_CANCELLED;
    scene_destroy(next);
    return NULL;
}

/* The caller frees *patch once the run has been flushed or has ended. */
static drench_status apply(session *subject, session_edit *edit, char **patch, fault *why) {
    scene *next = judge(&subject->making, edit);
    if (edit->verdict == DRENCH_NO_MEMORY) return fault_no_memory(why, "the edit");
    if (!next) return fault_set(why, edit->verdict, "the edit is wrong");
    if (run_reserve_edit(subject, next, why) != DRENCH_OK) {
        scene_destroy(next);
        return why->status;
    }
    char *scene_json = strdup(scene_resolved_json(next));
    *patch = strdup(scene_applied_patch(next));
    if (!scene_json || !*patch) {
        free(scene_json);
        scene_destroy(next);
        return fault_no_memory(why, "the edit");
    }
    drench_status status = producer_make_edit(&subject->making, next, why);
    if (status == DRENCH_OK)
        status = session_publish_edit(subject, scene_json, *patch, why);
    else
        free(scene_json);
    if (status == DRENCH_OK) status = producer_checkpoint_if_due(&subject->making, why);
    return survive(subject, status, why);
}

static drench_status advance(session *subject, int64_t frames, session_client client, fault *why) {
    drench_status status = DRENCH_OK;
    for (int64_t made = 0; status == DRENCH_OK && made < frames && !run_is_at_end(subject); made++) {
        if (made > 0 && (turn_has_errand(subject) || session_client_has_left(client))) break;
        status = run_advance(subject, why);
    }
    return status;
}

/* An edit or none, and then some frames or none, stored in one commit if they are few. */
static drench_status act(session *subject, session_edit *edit, int64_t frames, session_client client, fault *why) {
    if (edit && run_is_at_end(subject))
        return fault_set(why, DRENCH_INVALID, "the session is at its last frame, so an edit would change nothing");
    char *patch = NULL;
    drench_status status = run_is_at_end(subject) ? DRENCH_OK : wake(subject, why);
    if (status == DRENCH_OK && edit) status = apply(subject, edit, &patch, why);
    if (status == DRENCH_OK) status = survive(subject, advance(subject, frames, client, why), why);
    if (status == DRENCH_OK) status = survive(subject, run_flush(subject, why), why);
    free(patch);
    if (status == DRENCH_OK && frames > 0 && run_is_at_end(subject))
        run_conclude(subject, DRENCH_OK, NULL);
    else if (session_status_of(subject, NULL).state == SESSION_PAUSED)
        scheduler_rest(subject->shared->queue, subject);
    return status;
}

drench_status session_apply_edit(session *subject, session_edit *edit, session_client client, char **scene_json,
                                 fault *why) {
    *scene_json = NULL;
    if (!turn_take_for(subject, client, NULL)) return turn_abandoned(why);
    drench_status status = check_alive(subject, why);
    if (status == DRENCH_OK) status = act(subject, edit, 0, client, why);
    if (status == DRENCH_OK) status = session_read_scene(subject, scene_json, why);
    turn_end(subject);
    return status;
}

drench_status session_step(session *subject, session_edit *edit, int64_t frames, session_client client,
                           session_status *out, frame **newest, fault *why) {
    *newest = NULL;
    if (!turn_take_for(subject, client, NULL)) return turn_abandoned(why);
    drench_status status = check_alive(subject, why);
    if (status == DRENCH_OK && !subject->paused)
        status = fault_set(why, DRENCH_INVALID, "the session is %s; pause it, or create it with paused=true",
                           SESSION_STATES[session_status_of(subject, NULL).state]);
    if (status == DRENCH_OK) status = act(subject, edit, frames, client, why);
    if (status == DRENCH_OK) status = session_read_frame(subject, SESSION_NEWEST, newest, why);
    *out = session_status_of(subject, NULL);
    turn_end(subject);
    return status;
}
