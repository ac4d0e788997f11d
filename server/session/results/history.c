/* Waiting for a session's frames, and reading what it has made, from memory or from its recording. */
#include "session/session_internal.h"

#include "base/clock.h"
#include "session/producer/replay.h"
#include "session/turn.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Under the lock. */
static bool has_work_ahead(const session *shared) {
    return shared->runners > 0 || (shared->status.state == SESSION_QUEUED && !atomic_load(&shared->cancel));
}

void session_await_frame(session *shared, int64_t number, session_client client) {
    const double began = clock_seconds();
    pthread_mutex_lock(&shared->lock);
    bool is_awaited = true;
    while (is_awaited && has_work_ahead(shared) && shared->status.frames <= number)
        is_awaited = turn_await_change(shared, client, began);
    pthread_mutex_unlock(&shared->lock);
}

static drench_status read_recorded(archive *stored, int64_t number, frame **out, fault *why) {
    archive_handles open;
    drench_status status = archive_enter(stored, RECORDING_READ, &open, why);
    if (status != DRENCH_OK) return status;
    status = open.writer ? recorder_read_frame(open.writer, number, out, why)
                         : recording_read_frame(open.file, number, out, why);
    archive_leave(stored);
    return status;
}

/* A rolling recording may gain a frame, and drop this one, while it is read. */
drench_status session_read_frame(session *shared, int64_t number, frame **out, fault *why) {
    for (;;) {
        const int64_t newest = session_status_of(shared, out).frames - 1;
        const int64_t wanted = number == SESSION_NEWEST ? newest : number;
        if (*out && wanted == newest) return DRENCH_OK;
        frame_release(*out);
        *out = NULL;
        if (newest < 0) return fault_set(why, DRENCH_NOT_FOUND, "the session has no frames");
        if (wanted > newest || !shared->stored || (shared->about.rolling && wanted < newest))
            return fault_set(why, DRENCH_NOT_FOUND, "there is no frame %" PRId64 ": the newest is %" PRId64, wanted,
                             newest);
        drench_status status = read_recorded(shared->stored, wanted, out, why);
        if (status == DRENCH_OK || !shared->about.rolling || session_status_of(shared, NULL).frames - 1 == newest)
            return status;
    }
}

drench_status session_open_recording(session *shared, recording **out, fault *why) {
    archive_handles open;
    drench_status status = archive_enter(shared->stored, RECORDING_READ, &open, why);
    if (open.writer) recorder_catch_up(open.writer);
    *out = open.file;
    return status;
}

void session_close_recording(session *shared) { archive_leave(shared->stored); }

drench_status session_read_stats(session *shared, int64_t number, char **out, fault *why) {
    *out = NULL;
    if (!shared->about.recorded || atomic_load(&shared->held)) {
        frame *held = NULL;
        drench_status status = session_read_frame(shared, number, &held, why);
        if (status != DRENCH_OK) return status;
        *out = strdup(frame_stats(held));
        frame_release(held);
        return *out ? DRENCH_OK : fault_no_memory(why, "a frame's stats");
    }
    recording *file = NULL;
    drench_status status = session_open_recording(shared, &file, why);
    if (status != DRENCH_OK) return status;
    if (number == SESSION_NEWEST) number = recording_progress_of(file).frames - 1;
    status = recording_read_stats(file, number, out, why);
    session_close_recording(shared);
    return status;
}

typedef drench_status text_reader(recording *file, char **out, fault *why);

static drench_status read_stored_text(archive *stored, text_reader *read, char **out, fault *why) {
    archive_handles open;
    drench_status status = archive_enter(stored, RECORDING_READ, &open, why);
    if (status != DRENCH_OK) return status;
    status = read(open.file, out, why);
    archive_leave(stored);
    return status;
}

drench_status session_read_scene(session *shared, char **out, fault *why) {
    *out = session_edited_scene(shared);
    if (*out || !shared->stored) return *out ? DRENCH_OK : fault_no_memory(why, "the scene");
    return read_stored_text(shared->stored, replay_present_scene, out, why);
}

drench_status session_read_written_scene(session *shared, char **out, fault *why) {
    char *resolved = NULL, *source = NULL;
    drench_status status = session_read_scene(shared, &resolved, why);
    if (status == DRENCH_OK && shared->stored)
        status = read_stored_text(shared->stored, recording_read_source, &source, why);
    *out = status == DRENCH_OK ? scene_as_written(source ? source : shared->source_json, resolved) : NULL;
    free(resolved);
    free(source);
    return *out || status != DRENCH_OK ? status : fault_no_memory(why, "the scene");
}

/* No edit changes an obstacle's shape. Only a scene that has a mesh is read again, and one that this release cannot
 * read can still be watched. NULL if memory ran out. */
static char *print_recorded_meshes(recording *file) {
    scene *parsed = NULL;
    const char *text = NULL;
    if (recording_scene(file, &text, &(fault){0}) == DRENCH_OK && strstr(text, "\"type\":\"mesh\"") &&
        replay_scene_at(file, &(checkpoint){0}, &parsed, &(fault){0}) == DRENCH_NO_MEMORY)
        return NULL;
    char *meshes = parsed ? scene_obstacle_meshes_json(parsed) : strdup("{}");
    scene_destroy(parsed);
    return meshes;
}

drench_status session_read_meshes(session *shared, char **out, fault *why) {
    *out = NULL;
    if (shared->stored) {
        archive_handles open;
        drench_status status = archive_enter(shared->stored, RECORDING_READ, &open, why);
        if (status != DRENCH_OK) return status;
        *out = print_recorded_meshes(open.file);
        archive_leave(shared->stored);
    } else {
        *out = strdup(shared->meshes_json);
    }
    return *out ? DRENCH_OK : fault_no_memory(why, "the obstacles' meshes");
}
