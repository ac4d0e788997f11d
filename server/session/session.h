/* One run of a scene, as others see it. Sessions come from session/registry.h. For any thread that holds a
 * reference. */
#ifndef SESSION_SESSION_H
#define SESSION_SESSION_H

#include "record/frame.h"
#include "session/manifest.h"

#include <stdio.h>

typedef struct session session;

typedef enum { SESSION_RUNNING, SESSION_FINISHED, SESSION_FAILED, SESSION_DELETED } session_state;

/* By session_state. */
extern const char *const SESSION_STATES[];

/* Whether no more frames will come. */
static inline bool session_is_over(session_state state) {
    return state == SESSION_FINISHED || state == SESSION_FAILED || state == SESSION_DELETED;
}

typedef struct {
    session_state state;
    int64_t frames;                 /* how many there have been */
    char error[FAULT_MESSAGE_SIZE]; /* why it failed, or "" */
} session_status;

/* Takes another reference, and returns `shared`. */
session *session_retain(session *shared);

/* Drops a reference. Accepts NULL. */
void session_release(session *shared);

/* ---- These never wait for the run or the disk. ---- */

const manifest *session_manifest(const session *shared);

/* Unless `newest` is NULL it gets, for the caller to release, the last of those frames if that is in memory, as it
 * always is without a recording; or else NULL. */
session_status session_status_of(session *shared, frame **newest);

/* `changed` is called, on any thread, after each frame and each change of state. It must be brief, and must not call
 * the session. */
typedef struct session_watcher {
    void (*changed)(void *context);
    void *context;
    struct session_watcher *next; /* the session's own */
} session_watcher;

/* `watcher` is borrowed until session_unwatch, after which it is not called. */
void session_watch(session *shared, session_watcher *watcher);
void session_unwatch(session *shared, session_watcher *watcher);

/* ---- These may wait. Once the session is deleted they may answer DRENCH_NOT_FOUND. ---- */

/* Returns once there has been such a frame, or the run has stopped short of it. */
void session_await_frame(session *shared, int64_t number);

enum { SESSION_NEWEST = -1 };

/* The caller releases *out. DRENCH_NOT_FOUND for a frame that has not come or, without a recording, has gone. */
drench_status session_read_frame(session *shared, int64_t number, frame **out, fault *why);

/* The resolved scene as JSON. The caller frees *out. */
drench_status session_read_scene(session *shared, char **out, fault *why);

typedef enum { STATS_JSON, STATS_CSV } stats_format;

/* The stats of every frame so far, of a recorded session. The caller checks `out` for write errors. */
drench_status session_write_stats(session *shared, stats_format format, FILE *out, fault *why);

#endif
