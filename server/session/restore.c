#include "session/restore.h"

#include "record/replay.h"
#include "session/log.h"
#include "session/run.h"

#include <inttypes.h>
#include <string.h>

static drench_status parse_stored_scene(const recording *file, scene **out, fault *why) {
    const char *text = recording_scene(file);
    scene_report report = {0};
    drench_status status = scene_parse(text, strlen(text), NULL, 0, out, &report);
    if (status != DRENCH_OK && report.error_count == 0) fault_no_memory(why, "the scene");
    if (status != DRENCH_OK && report.error_count > 0)
        fault_set(why, status, "the recorded scene cannot be run: %s: %s", report.errors[0].pointer,
                  report.errors[0].detail);
    scene_report_clear(&report);
    return status;
}

/* Gives the session the state of its recording. *unfinished gets the scene if there is more of it to run. */
static drench_status read_recording(session *subject, scene **unfinished, fault *why) {
    static const session_state STATES[] = {[RECORDING_UNFINISHED] = SESSION_RUNNING,
                                           [RECORDING_FINISHED] = SESSION_FINISHED,
                                           [RECORDING_FAILED] = SESSION_FAILED};
    archive_handles open;
    drench_status status = archive_enter(subject->stored, RECORDING_READ, &open, why);
    if (status != DRENCH_OK) return status;
    recording_progress progress = recording_progress_of(open.file);
    session_status found = {.state = STATES[progress.state], .frames = progress.frames};
    memcpy(found.error, progress.error, sizeof found.error);
    session_conclude(subject, &found);
    if (progress.state == RECORDING_UNFINISHED) status = replay_check_release(open.file, why);
    if (progress.state == RECORDING_UNFINISHED && status == DRENCH_OK)
        status = parse_stored_scene(open.file, unfinished, why);
    archive_leave(subject->stored);
    return status;
}

static drench_status carry_on(session *subject, scene *parsed, pool *workers, budget *room, fault *why) {
    double bytes = world_def_estimate(scene_definition(parsed)).memory_bytes;
    drench_status status = budget_admit(room, bytes, &subject->share, why);
    if (status != DRENCH_OK) {
        scene_destroy(parsed);
        return status;
    }
    log_event("resumed", subject->about.id, "replaying %" PRId64 " recorded frames",
              session_status_of(subject, NULL).frames);
    run_start(subject, parsed, workers, room);
    return DRENCH_OK;
}

drench_status restore_session(const data_folder *data, const char *id, pool *workers, budget *room, session **out,
                              fault *why) {
    char path[PATH_MAX];
    drench_status status = data_folder_recording_path(data, id, path, why);
    if (status != DRENCH_OK) return status;
    manifest about;
    fault cause, no_manifest;
    drench_status described = data_folder_read_manifest(data, id, &about, &no_manifest);
    *out = session_create(&about, path, NULL);
    if (!*out) return fault_no_memory(why, "a session");
    scene *unfinished = NULL;
    status = read_recording(*out, &unfinished, &cause);
    if (described != DRENCH_OK) {
        scene_destroy(unfinished);
        run_refuse(*out, &no_manifest);
        return DRENCH_OK;
    }
    if (unfinished) status = carry_on(*out, unfinished, workers, room, &cause);
    if (status != DRENCH_OK) run_refuse(*out, &cause);
    return DRENCH_OK;
}
