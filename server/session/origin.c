#include "session/origin.h"

#include "session/run.h"
#include "session/scheduler.h"
#include "session/turn.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

/* Starts of the daemon that a session has begun to run in, with no new frame and no clean stop. */
enum { ATTEMPTS_BEFORE_SUSPICION = 2, ATTEMPTS_BEFORE_FAILURE = 5 };

/* Takes over `about`, which may have failed with `status`. */
static drench_status create(const data_folder *data, commons *shared, manifest *about, drench_status status,
                            session **out, fault *why) {
    char path[PATH_MAX];
    if (status == DRENCH_OK) status = data_folder_recording_path(data, about, path, why);
    *out = status == DRENCH_OK ? session_create(about, shared, path) : NULL;
    manifest_clear(about);
    return *out || status != DRENCH_OK ? status : fault_no_memory(why, "a session");
}

static drench_status discard_unless_ok(drench_status status, session **made) {
    if (status == DRENCH_OK) return status;
    session_release(*made);
    *made = NULL;
    return status;
}

static void count_recording(const data_folder *data, session *made) {
    char path[PATH_MAX];
    struct stat found;
    if (data_folder_recording_path(data, &made->about, path, &(fault){0}) == DRENCH_OK && stat(path, &found) == 0)
        made->disk_bytes = (double)found.st_size;
    budget_count_disk(&made->shared->room, made->disk_bytes);
}

/* `bytes` is about what the recording will take. */
static drench_status store(const data_folder *data, session *made, double bytes, data_folder_recorder *record,
                           void *context, fault *why) {
    budget *room = &made->shared->room;
    drench_status status = budget_reserve_disk(room, bytes, why);
    if (status != DRENCH_OK) return status;
    status = data_folder_add(data, &made->about, record, context, why);
    if (status == DRENCH_OK) count_recording(data, made);
    budget_unreserve_disk(room, bytes);
    if (status == DRENCH_INVALID || status == DRENCH_NOT_FOUND) status = why->status = DRENCH_IO; /* not the client's */
    return status;
}

/* For a session without a recording, which has just been given these three texts. */
static drench_status hold_in_memory(session *made, fault *why) {
    if (!made->scene_json || !made->meshes_json || !made->source_json) return fault_no_memory(why, "the scene");
    double bytes = run_kept_bytes(made);
    drench_status status = budget_check_kept(&made->shared->room, bytes, why);
    if (status == DRENCH_OK) scheduler_release(made->shared->queue, made, bytes);
    return status;
}

/* ---- From a scene ---- */

static drench_status begin_recording(void *start, const char *path, fault *why) {
    recording *file = NULL;
    drench_status status = recording_begin(path, start, &file, why);
    recording_close(file);
    return status;
}

drench_status origin_scene(const data_folder *data, commons *shared, scene *parsed, const session_options *options,
                           session **out, fault *why) {
    manifest about;
    drench_status status = manifest_make(&about, parsed, options, why);
    if (status == DRENCH_OK) status = budget_check_run(&shared->room, about.memory_bytes, why);
    status = create(data, shared, &about, status, out, why);
    session *made = *out;
    if (!made) {
        scene_destroy(parsed);
        return status;
    }
    made->making.current = made->making.owned = parsed;
    made->paused = options->paused;
    if (!made->stored) {
        made->scene_json = strdup(scene_resolved_json(parsed));
        made->meshes_json = scene_obstacle_meshes_json(parsed);
        made->source_json = strdup(scene_source_json(parsed));
        return discard_unless_ok(hold_in_memory(made, why), out);
    }
    recording_start start = {.scene_json = scene_resolved_json(parsed),
                             .source_json = scene_source_json(parsed),
                             .plan = options->plan,
                             .paused = made->paused,
                             .rolling = options->rolling};
    start.memory_bytes = world_def_estimate(scene_definition(parsed)).memory_bytes;
    start.files = scene_attachments(parsed, &start.file_count);
    return discard_unless_ok(store(data, made, (double)strlen(start.scene_json), begin_recording, &start, why), out);
}

/* ---- From another session ---- */

static drench_status check_frame_has_come(const session_status *parent, int64_t number, fault *why) {
    if (parent->frames == 0) return fault_set(why, DRENCH_INVALID, "the session has no frames to fork from");
    if (number < parent->frames) return DRENCH_OK;
    return fault_set(why, DRENCH_NOT_FOUND, "there is no frame %" PRId64 ": the newest is %" PRId64, number,
                     parent->frames - 1);
}

typedef struct {
    session *parent;
    recording *file;
    const session_status *wanted;
} recorded_fork;

static drench_status copy_recording(void *context, const char *path, fault *why) {
    const recorded_fork *job = context;
    return recording_fork(job->file, job->wanted->frames - 1, job->wanted->edits, path, &job->parent->cancel, why);
}

/* A fork at the newest frame is the session as it stands. An earlier one leaves out the edits made at that frame, so
 * that others can be tried in their place. */
static drench_status fork_recorded(const data_folder *data, session *parent, int64_t number, session *made,
                                   fault *why) {
    session_status now = session_status_of(parent, NULL);
    if (number == SESSION_NEWEST) number = now.frames - 1;
    recorded_fork job = {.parent = parent, .wanted = &made->status};
    drench_status status = check_frame_has_come(&now, number, why);
    if (status == DRENCH_OK) status = session_open_recording(parent, &job.file, why);
    if (status != DRENCH_OK) return status;
    recording_progress stored = recording_progress_of(job.file);
    made->status.frames = number + 1;
    made->status.edits = now.edits < stored.edits ? now.edits : stored.edits;
    if (stored.held && number >= stored.frames)
        status =
            fault_set(why, DRENCH_INVALID,
                      "another program is reading the recording, so the frames after %" PRId64 " are not stored yet",
                      stored.frames - 1);
    else
        status = check_frame_has_come(&(session_status){.frames = stored.frames}, number, why);
    if (status == DRENCH_OK && number < now.frames - 1)
        status = recording_count_edits(job.file, number, &made->status.edits, why);
    if (status == DRENCH_OK)
        status = store(data, made, (double)stored.bytes * (double)(number + 1) / (double)stored.frames, copy_recording,
                       &job, why);
    session_close_recording(parent);
    return status;
}

/* One that has finished has no world left, and its fork needs none. */
static drench_status fork_in_memory(session *parent, session *made, fault *why) {
    session_status now = session_status_of(parent, &made->newest);
    if (now.state == SESSION_FAILED)
        return fault_set(why, DRENCH_INVALID, "the session has failed and is not recorded, so its world is gone");
    drench_status status = parent->making.current ? producer_copy(&parent->making, &made->making, why) : DRENCH_OK;
    made->status.frames = now.frames;
    made->status.edits = now.edits;
    made->need_bytes = parent->need_bytes;
    made->scene_json = session_edited_scene(parent);
    made->meshes_json = strdup(parent->meshes_json);
    made->source_json = strdup(parent->source_json);
    return status == DRENCH_OK ? hold_in_memory(made, why) : status;
}

/* With the parent's turn. */
static drench_status fork_current(const data_folder *data, session *parent, int64_t number, session *made, fault *why) {
    session_status now = session_status_of(parent, NULL);
    if (atomic_load(&parent->cancel)) return fault_set(why, DRENCH_CANCELLED, "stopped");
    drench_status status = check_frame_has_come(&now, number, why);
    if (status != DRENCH_OK) return status;
    if (number != SESSION_NEWEST && number != now.frames - 1)
        return fault_set(why, DRENCH_INVALID,
                         "the session is not recorded, so only its current frame, %" PRId64 ", can be forked",
                         now.frames - 1);
    if (!parent->stored) return fork_in_memory(parent, made, why);
    status = parent->making.sim ? run_store_for_later(parent, why) : DRENCH_OK;
    return status == DRENCH_OK ? fork_recorded(data, parent, number, made, why) : status;
}

drench_status origin_fork(const data_folder *data, session *parent, int64_t number, session_client client,
                          session **out, fault *why) {
    manifest about;
    drench_status status = create(data, parent->shared, &about, manifest_fork(&about, &parent->about, why), out, why);
    if (!*out) return status;
    (*out)->paused = true;
    (*out)->status.state = SESSION_PAUSED;
    if (parent->about.recorded) return discard_unless_ok(fork_recorded(data, parent, number, *out, why), out);
    if (!turn_take_for(parent, client, NULL)) return discard_unless_ok(turn_abandoned(why), out);
    parent->saves_freely = true;
    status = fork_current(data, parent, number, *out, why);
    parent->saves_freely = false;
    turn_end(parent);
    return discard_unless_ok(status, out);
}

/* ---- From the data folder ---- */

static drench_status check_can_go_on(session *made, const recording_progress *progress, fault *why) {
    if (progress->attempts >= ATTEMPTS_BEFORE_FAILURE && !progress->paused)
        return fault_set(why, DRENCH_FAILED,
                         "the daemon has crashed %d times running while this session made no progress; fork it to "
                         "try again",
                         progress->attempts);
    return budget_check_run(&made->shared->room, made->need_bytes, why);
}

static drench_status read_recording(session *made, fault *why) {
    archive_handles open;
    drench_status status = archive_enter(made->stored, RECORDING_READ, &open, why);
    if (status != DRENCH_OK) return status;
    recording_progress progress = recording_progress_of(open.file);
    made->status = (session_status){.frames = progress.frames, .edits = progress.edits};
    memcpy(made->status.error, progress.error, sizeof progress.error);
    if (progress.state == RECORDING_UNFINISHED) {
        made->paused = progress.paused;
        made->restarted = !progress.paused;
        made->seat.suspect = made->restarted && progress.attempts >= ATTEMPTS_BEFORE_SUSPICION;
        made->status.state = progress.paused && progress.frames > 0 ? SESSION_PAUSED : SESSION_QUEUED;
        status = check_can_go_on(made, &progress, why);
    } else {
        made->status.state = progress.state == RECORDING_FINISHED ? SESSION_FINISHED : SESSION_FAILED;
    }
    archive_leave(made->stored);
    return status;
}

drench_status origin_restore(const data_folder *data, commons *shared, const char *id, session **out, fault *why) {
    manifest about;
    fault cause, no_manifest;
    drench_status described = data_folder_read_manifest(data, id, &about, &no_manifest);
    drench_status status = create(data, shared, &about, DRENCH_OK, out, why);
    if (!*out) return status;
    count_recording(data, *out);
    status = read_recording(*out, &cause);
    if (described != DRENCH_OK || status != DRENCH_OK)
        run_conclude(*out, DRENCH_FAILED, described != DRENCH_OK ? &no_manifest : &cause);
    return DRENCH_OK;
}
