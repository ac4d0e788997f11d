/* The inside of a session, which only this layer uses. session/turn.h says who may change it. */
#ifndef SESSION_SESSION_INTERNAL_H
#define SESSION_SESSION_INTERNAL_H

#include "session/host/budget.h"
#include "session/producer/producer.h"
#include "session/session.h"
#include "session/storage/archive.h"

#include <sys/queue.h>

/* The scheduler's own part of a session. Start it zeroed, but for `suspect`. */
typedef struct {
    /* It may be what has been crashing the daemon. One such session runs at a time, so that the blame falls on it. */
    bool suspect;
    enum { SEAT_NONE, SEAT_WAITING, SEAT_RESTING } list;
    TAILQ_ENTRY(session) link;
    budget_share share;
    double wanted_bytes; /* while it waits */
    double rest_began;   /* by clock_seconds */
} scheduler_seat;

/* Who has the session's turn, and who waits for it. It is under the session's lock. */
typedef struct {
    bool is_taken;
    TAILQ_HEAD(turn_waiters, turn_waiter) waiting;
} turn_queue;

/* What a daemon's sessions share. It lasts until they have all been stopped. */
typedef struct {
    pool *workers;
    budget room;
    struct scheduler *queue;
    int max_particles;
    pthread_mutex_t tally_lock; /* over what follows */
    int64_t frames;
    double stage_seconds[WORLD_STAGES];
} commons;

struct session {
    atomic_int references;
    manifest about;
    commons *shared;
    archive *stored;   /* its recording, whole or rolling; NULL if it has neither */
    char *meshes_json; /* NULL with one */
    char *source_json; /* its scene as it was written; likewise */
    atomic_bool cancel, held;
    scheduler_seat seat;

    /* Under the turn. */
    producer making;      /* empty once it is over, and while a recorded session has no room */
    bool paused;          /* or will be, once it has left the queue */
    bool restarted;       /* it was running when the daemon last ended, and has not gained a frame since */
    double need_bytes;    /* of memory, for its run */
    double disk_bytes;    /* as counted in the budget */
    double frame_bytes;   /* of its newest frame */
    bool was_crowded_out; /* its world was refused memory that the whole budget has */
    bool has_woken;       /* since it last gave up its room */
    bool saves_freely;    /* it is being parked, stopped or forked, so its saved state is not charged to its run */

    pthread_mutex_t lock;   /* over what follows */
    pthread_cond_t changed; /* for deadline_wait */
    session_status status;
    frame *newest;
    char *scene_json; /* may be NULL with a recording */
    session_watcher *watchers;
    turn_queue turn;
    int runners;            /* threads that have not yet ended */
    uint64_t runner_number; /* of the one that counts; any other ends */
};

/* A queued session with no frames. It takes over `about`, even if it fails, and has the caller's one reference. NULL if
 * memory ran out. */
session *session_create(manifest *about, commons *shared, const char *recording_path);

/* Asks its work to stop for good, and does not wait. */
void session_cancel(session *shared);

/* ---- With the turn. Each tells the watchers. ---- */

/* These two queue a frame or an edit for the recording and show it in the status, under one hold of the lock. So a
 * reader who has found it in either place finds it in the other. If the recorder has failed, they show nothing. */

/* Makes `next`, from producer_make_frame, the newest frame. It takes a reference of its own. */
drench_status session_publish(session *shared, frame *next, fault *why);

/* Follows producer_make_edit. It takes over the edited scene's text, and borrows `patch` as producer_queue_edit does.
 */
drench_status session_publish_edit(session *shared, char *scene_json, char *patch, fault *why);

void session_publish_state(session *shared, session_state state);

/* For a session that has no world. It lets go of what its recording also has. */
void session_publish_status(session *shared, const session_status *status);

#endif
