#include "support/sample_sessions.h"

#include <stdlib.h>

static fault why;

static void must(drench_status status) {
    if (status != DRENCH_OK) fail_msg("%s", why.message);
}

registry_options sample_registry_options(void) {
    registry_options options = registry_defaults();
    options.data_folder = "data";
    options.threads = 2;
    return options;
}

registry *sample_registry(const registry_options *options) {
    registry_options defaults = sample_registry_options();
    registry *all = NULL;
    must(registry_open(options ? options : &defaults, &all, &why));
    registry_start(all);
    return all;
}

scene *sample_scene(const char *text) {
    scene *parsed = NULL;
    scene_report report = {0};
    if (scene_parse(text, strlen(text), NULL, 0, &parsed, &report) != DRENCH_OK)
        fail_msg("%s", report.errors[0].detail);
    scene_report_clear(&report);
    return parsed;
}

session *sample_session(registry *all, const char *text, session_pace pace, bool recorded) {
    session *made = NULL;
    must(registry_create(all, sample_scene(text), &(session_options){.pace = pace, .recorded = recorded}, &made, &why));
    return made;
}

session *sample_paused(registry *all, const char *text, bool recorded) {
    session *made = NULL;
    session_options options = {.pace = PACE_FAST, .recorded = recorded, .paused = true};
    must(registry_create(all, sample_scene(text), &options, &made, &why));
    return made;
}

session *sample_fork(registry *all, session *parent, int64_t number) {
    session *made = NULL;
    must(registry_fork(all, parent, number, SESSION_NO_CLIENT, &made, &why));
    return made;
}

session_status sample_step(session *subject, const char *patch, int64_t frames) {
    session_edit edit = {.patch = patch, .size = patch ? strlen(patch) : 0};
    session_status status;
    frame *newest = NULL;
    must(session_step(subject, patch ? &edit : NULL, frames, SESSION_NO_CLIENT, &status, &newest, &why));
    assert_int_equal(frame_number(newest), status.frames - 1);
    frame_release(newest);
    scene_report_clear(&edit.report);
    return status;
}

void sample_edit(session *subject, const char *patch) {
    session_edit edit = {.patch = patch, .size = strlen(patch)};
    char *text = NULL;
    must(session_apply_edit(subject, &edit, SESSION_NO_CLIENT, &text, &why));
    free(text);
    scene_report_clear(&edit.report);
}

session_status sample_resume(session *subject) {
    session_status status;
    must(session_resume(subject, SESSION_NO_CLIENT, &status, &why));
    return status;
}

session_state sample_state(session *subject) { return session_status_of(subject, NULL).state; }

bool sample_same_frame(session *one, session *other, int64_t number) {
    frame *first = NULL, *second = NULL;
    must(session_read_frame(one, number, &first, &why));
    must(session_read_frame(other, number, &second, &why));
    size_t size = frame_size(first);
    bool same = frame_size(second) == size && memcmp(frame_bytes(first), frame_bytes(second), size) == 0;
    frame_release(first);
    frame_release(second);
    return same;
}

void sample_restart(registry **all, session **subject) {
    session *before = *subject;
    registry_close(*all);
    *all = sample_registry(NULL);
    *subject = registry_find(*all, session_manifest(before)->id);
    assert_non_null(*subject);
    session_release(before);
}

session_status sample_outcome(session *subject) {
    session_await_frame(subject, INT64_MAX, SESSION_NO_CLIENT);
    return session_status_of(subject, NULL);
}

const char *sample_recording_path(const char *id) {
    static char path[64];
    snprintf(path, sizeof path, "data/sessions/%s/recording.drench", id);
    return path;
}
