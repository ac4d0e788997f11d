#include "support/sample_sessions.h"

registry_options sample_registry_options(void) {
    registry_options options = registry_defaults();
    options.data_folder = "data";
    options.threads = 2;
    return options;
}

registry *sample_registry(const registry_options *options) {
    registry_options defaults = sample_registry_options();
    registry *all = NULL;
    fault why;
    if (registry_open(options ? options : &defaults, &all, &why) != DRENCH_OK) fail_msg("%s", why.message);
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
    fault why;
    if (registry_create(all, sample_scene(text), pace, recorded, &made, &why) != DRENCH_OK) fail_msg("%s", why.message);
    return made;
}

session_status sample_outcome(session *subject) {
    session_await_frame(subject, INT64_MAX);
    return session_status_of(subject, NULL);
}

const char *sample_recording_path(const char *id) {
    static char path[64];
    snprintf(path, sizeof path, "data/sessions/%s/recording.drench", id);
    return path;
}
