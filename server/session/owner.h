/* The side of a session that only its run and its registry use. */
#ifndef SESSION_OWNER_H
#define SESSION_OWNER_H

#include "session/archive.h"
#include "session/budget.h"
#include "session/session.h"

struct session {
    atomic_int references;
    manifest about;
    archive *stored;    /* NULL without a recording */
    char *scene_json;   /* NULL with one */
    budget_share share; /* the run's while it has one, and then the registry's */
    atomic_bool cancel;

    pthread_mutex_t lock;   /* over what follows */
    pthread_cond_t changed; /* on CLOCK_MONOTONIC */
    session_status status;
    frame *newest;
    bool has_run; /* a thread is running it */
    session_watcher *watchers;
};

/* A running session with no frames and no run yet. It takes over `about`, even if it fails, and has the caller's one
 * reference. Give it `recording_path` if it is recorded, or else `scene_json`. NULL if memory ran out. */
session *session_create(manifest *about, const char *recording_path, const char *scene_json);

/* Makes `next` the newest frame, taking a reference of its own. */
void session_publish(session *shared, frame *next);

/* Says that the session has no run, from now on, and what became of it. */
void session_conclude(session *shared, const session_status *outcome);

/* Waits until `deadline`, by clock_seconds. False, at once, if the session is cancelled. */
bool session_sleep_until(session *shared, double deadline);

/* Asks the run to stop, and does not wait. */
void session_cancel(session *shared);

/* Stops the run, waits for it, and gives back the session's share of `room`. */
void session_stop(session *shared, budget *room);

#endif
