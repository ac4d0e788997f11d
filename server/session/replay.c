#include "session/replay.h"

#include "scene/edit.h"

#include <drench/version.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool is_ours(const recording *file) { return strcmp(recording_release(file), DRENCH_VERSION) == 0; }

drench_status replay_check_release(const recording *file, fault *why) {
    if (is_ours(file)) return DRENCH_OK;
    return fault_set(why, DRENCH_INVALID, "the run was recorded by Drench %s, and %s cannot add to its recording",
                     recording_release(file), DRENCH_VERSION);
}

drench_status replay_check_frame(recording *file, int64_t number, fault *why) {
    recording_progress progress = recording_progress_of(file);
    if (is_ours(file) && number >= progress.since) return DRENCH_OK;
    checkpoint saved;
    drench_status status = recording_read_checkpoint(file, number, CHECKPOINT_WITHOUT_STATE, &saved, why);
    int64_t nearest = saved.frame;
    checkpoint_clear(&saved);
    if (status != DRENCH_OK || (nearest > 0 && nearest == number)) return status;
    const char *maker = is_ours(file) ? "of another release" : recording_release(file);
    if (progress.checkpoint == 0)
        return fault_set(why, DRENCH_INVALID,
                         "the run was recorded by Drench %s with no checkpoint, so %s can read its frames but cannot "
                         "carry it on; run its scene again",
                         maker, DRENCH_VERSION);
    return fault_set(why, DRENCH_INVALID,
                     "frame %" PRId64 " was recorded by Drench %s, and %s can carry such a run on only from a "
                     "checkpoint: fork it at frame %" PRId64,
                     number, maker, DRENCH_VERSION, nearest > 0 ? nearest : progress.checkpoint);
}

/* Clears the report. */
static drench_status explain(drench_status status, const char *what, scene_report *report, fault *why) {
    if (status != DRENCH_OK && (status == DRENCH_NO_MEMORY || report->error_count == 0))
        status = fault_no_memory(why, what);
    else if (status != DRENCH_OK)
        status = fault_set(why, DRENCH_INVALID, "%s cannot be run: %s: %s", what, report->errors[0].pointer,
                           report->errors[0].detail);
    scene_report_clear(report);
    return status;
}

drench_status replay_scene_at(recording *file, const checkpoint *saved, scene **out, fault *why) {
    const char *text = saved->scene ? saved->scene : recording_scene(file);
    const scene_files files = {.load = recording_load_file, .context = file};
    scene_report report = {0};
    return explain(scene_parse_edited(text, strlen(text), &files, out, &report), "the recorded scene", &report, why);
}

drench_status replay_edit(recording *file, const scene *current, const char *patch, scene **out, fault *why) {
    const scene_files files = {.load = recording_load_file, .context = file};
    scene_report report = {0};
    return explain(scene_replay_edit(current, patch, &files, out, &report), "a recorded edit", &report, why);
}

static drench_status print_edited(recording *file, const checkpoint *saved, int64_t edits, char **out, fault *why) {
    scene *current = NULL;
    drench_status status = replay_scene_at(file, saved, &current, why);
    for (int64_t number = saved->edits + 1; status == DRENCH_OK && number <= edits; number++) {
        recording_edit edit;
        scene *next = NULL;
        status = recording_read_edit(file, number, &edit, why);
        if (status == DRENCH_OK) status = replay_edit(file, current, edit.patch, &next, why);
        free(edit.patch);
        scene_destroy(current);
        current = next;
    }
    if (status == DRENCH_OK) *out = strdup(scene_resolved_json(current));
    scene_destroy(current);
    return status;
}

drench_status replay_present_scene(recording *file, char **out, fault *why) {
    *out = NULL;
    int64_t edits = recording_progress_of(file).edits;
    checkpoint saved = {0};
    drench_status status =
        edits > 0 ? recording_read_checkpoint(file, INT64_MAX, CHECKPOINT_WITHOUT_STATE, &saved, why) : DRENCH_OK;
    if (status == DRENCH_OK && saved.edits < edits)
        status = print_edited(file, &saved, edits, out, why);
    else if (status == DRENCH_OK)
        *out = strdup(saved.scene ? saved.scene : recording_scene(file));
    checkpoint_clear(&saved);
    return status != DRENCH_OK || *out ? status : fault_no_memory(why, "the scene");
}
