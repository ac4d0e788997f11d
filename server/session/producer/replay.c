#include "session/producer/replay.h"

#include "scene/edit/edit.h"

#include <stdlib.h>
#include <string.h>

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

static drench_status text_at(const recording *file, const checkpoint *saved, const char **out, fault *why) {
    *out = saved->scene;
    return *out ? DRENCH_OK : recording_scene(file, out, why);
}

drench_status replay_scene_at(recording *file, const checkpoint *saved, scene **out, fault *why) {
    *out = NULL;
    const char *text = NULL;
    if (text_at(file, saved, &text, why) != DRENCH_OK) return why->status;
    const scene_files files = {.load = recording_load_file, .context = file};
    scene_report report = {0};
    return explain(scene_parse_edited(text, strlen(text), &files, out, &report), "the recorded scene", &report, why);
}

drench_status replay_edit(recording *file, const scene *current, const recording_edit *edit, scene **out, fault *why) {
    const scene_files files = {.load = recording_load_file, .context = file};
    scene_report report = {0};
    const former_default *defaults = edit->release ? former_defaults_of(edit->release) : NULL;
    return explain(scene_replay_edit(current, edit->patch, &files, defaults, out, &report), "a recorded edit", &report,
                   why);
}

static drench_status print_edited(recording *file, const checkpoint *saved, int64_t edits, char **out, fault *why) {
    scene *current = NULL;
    drench_status status = replay_scene_at(file, saved, &current, why);
    for (int64_t number = saved->edits + 1; status == DRENCH_OK && number <= edits; number++) {
        recording_edit edit;
        scene *next = NULL;
        status = recording_read_edit(file, number, &edit, why);
        if (status == DRENCH_OK) status = replay_edit(file, current, &edit, &next, why);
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
    const char *text = NULL;
    if (status == DRENCH_OK)
        status = saved.edits < edits ? print_edited(file, &saved, edits, out, why) : text_at(file, &saved, &text, why);
    if (text) *out = strdup(text);
    checkpoint_clear(&saved);
    return status != DRENCH_OK || *out ? status : fault_no_memory(why, "the scene");
}
