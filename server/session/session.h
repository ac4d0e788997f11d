/* One run of a scene, as others see it. Sessions come from session/registry.h. For any thread that holds a
 * reference. */
#ifndef SESSION_SESSION_H
#define SESSION_SESSION_H

#include "record/recording/recording.h"
#include "session/storage/manifest.h"

#include <stdio.h>

typedef struct session session;

typedef enum {
    SESSION_QUEUED,
    SESSION_RUNNING,
    SESSION_PAUSED,
    SESSION_FINISHED,
    SESSION_FAILED,
    SESSION_DELETED
} session_state;

/* By session_state. */
extern const char *const SESSION_STATES[];

/* Whether no more frames will come. */
static inline bool session_is_over(session_state state) {
    return state == SESSION_FINISHED || state == SESSION_FAILED || state == SESSION_DELETED;
}

typedef struct {
    session_state state;
    int64_t frames;                 /* how many there have been */
    int64_t edits;                  /* likewise */
    int64_t edit_frame;             /* the newest frame at the last edit that this process made */
    char error[FAULT_MESSAGE_SIZE]; /* why it failed, or "" */
    bool held;                      /* it is waiting for another program to stop reading its recording */
} session_status;

/* Whoever waits for a long piece of work. `has_left` must be brief. */
typedef struct {
    bool (*has_left)(const void *context);
    const void *context;
} session_client;

/* One that never leaves. */
#define SESSION_NO_CLIENT ((session_client){0})

static inline bool session_client_has_left(session_client client) {
    return client.has_left && client.has_left(client.context);
}

/* Takes another reference, and returns `shared`. */
session *session_retain(session *shared);

/* Drops a reference. Accepts NULL. */
void session_release(session *shared);

/* ---- These never wait for the run or the disk. ---- */

const manifest *session_manifest(const session *shared);

/* Unless `newest` is NULL it gets, for the caller to release, the last of those frames if that is in memory, as it
 * always is without a recording; or else NULL. */
session_status session_status_of(session *shared, frame **newest);

/* The resolved scene, for a watcher that has seen `edits` rise. The caller frees it. NULL if memory ran out. */
char *session_edited_scene(session *shared);

/* `changed` is called, on any thread, after each frame, each edit and each change of state. It must be brief, and must
 * not call the session. */
typedef struct session_watcher {
    void (*changed)(void *context);
    void *context;
    struct session_watcher *next; /* the session's own */
} session_watcher;

/* `watcher` is borrowed until session_unwatch, after which it is not called. */
void session_watch(session *shared, session_watcher *watcher);
void session_unwatch(session *shared, session_watcher *watcher);

/* ---- These may wait. Once the session is deleted they may answer DRENCH_NOT_FOUND. ---- */

/* Returns once there has been such a frame, or the session has ended, paused or been stopped short of it, or the client
 * has left. */
void session_await_frame(session *shared, int64_t number, session_client client);

enum { SESSION_NEWEST = -1 };

/* The caller releases *out. DRENCH_NOT_FOUND for a frame that has not come or, unless it is recorded, has gone. */
drench_status session_read_frame(session *shared, int64_t number, frame **out, fault *why);

/* That frame's stats as JSON, likewise. The caller frees *out. */
drench_status session_read_stats(session *shared, int64_t number, char **out, fault *why);

/* As scene_obstacle_meshes_json. The caller frees *out. */
drench_status session_read_meshes(session *shared, char **out, fault *why);

/* The resolved scene as JSON, with every edit made. The caller frees *out. */
drench_status session_read_scene(session *shared, char **out, fault *why);

/* The same scene in its user's words: see scene_as_written. */
drench_status session_read_written_scene(session *shared, char **out, fault *why);

/* Lends the recording of a recorded session, with every frame so far, until session_close_recording. Only a success
 * needs that. The run may go on adding to it, and deleting the session does not wait. */
drench_status session_open_recording(session *shared, recording **out, fault *why);
void session_close_recording(session *shared);

#endif
