/* Small scenes, and sessions of them, for tests of the daemon. */
#ifndef SUPPORT_SAMPLE_SESSIONS_H
#define SUPPORT_SAMPLE_SESSIONS_H

#include "session/control.h"
#include "session/registry.h"
#include "support/workspace.h"

#include <unistd.h>

/* A block of 4 x 4 cells of water in 2D, with that JSON for its time. */
#define SAMPLE_SCENE(time)                                                                         \
    "{\"name\": \"Block\", \"domain\": {\"size\": [1, 1], \"cell\": 0.125}, \"time\": " time ",\n" \
    " \"fills\": {\"block\": {\"shape\": {\"type\": \"box\", \"min\": [0, 0.25], \"max\": [0.5, 0.75]}}}}\n"

/* Frames 0 to 10. */
#define SHORT_SCENE SAMPLE_SCENE("{\"duration\": 0.1, \"fps\": 100}")

/* At real-time pace, this one stays at frame 0 for over a quarter of an hour. */
#define SLOW_SCENE SAMPLE_SCENE("{\"duration\": 2000, \"fps\": 0.001}")

#define ENDLESS_SCENE SAMPLE_SCENE("{\"fps\": 100}")

#define TILT "{\"gravity\": [3, -9]}"

/* Polls for up to a minute. */
#define eventually(condition)                                            \
    for (int tries = 0; !(condition); tries++, usleep(5000)) {           \
        if (tries == 12000) fail_msg("never came true: %s", #condition); \
    }

/* The defaults, with two threads, and "data" in the working directory. */
registry_options sample_registry_options(void);

/* NULL stands for those. */
registry *sample_registry(const registry_options *options);

scene *sample_scene(const char *text);

/* The caller releases it. */
session *sample_session(registry *all, const char *text, session_pace pace, bool recorded);

session *sample_paused(registry *all, const char *text, bool recorded);
session *sample_fork(registry *all, session *parent, int64_t number);

/* Each fails the test unless it succeeds. For a step, `patch` may be NULL. */
session_status sample_step(session *subject, const char *patch, int64_t frames);
void sample_edit(session *subject, const char *patch);
session_status sample_resume(session *subject);

session_state sample_state(session *subject);

/* Whether the two have the same bytes for that frame, which both must have. */
bool sample_same_frame(session *one, session *other, int64_t number);

/* Replaces the registry and the session by those of the next start. */
void sample_restart(registry **all, session **subject);

/* Waits until the run has stopped. */
session_status sample_outcome(session *subject);

/* The session's recording. Good until the next call. */
const char *sample_recording_path(const char *id);

#endif
