/* Decides which sessions may hold a world. A session's "room" is its share of the budget of memory and runs. The
 * scheduler queues sessions that have none, and takes it back from paused ones that are idle. Its calls on a session
 * need that session's turn (session/turn.h). */
#ifndef SESSION_SCHEDULER_H
#define SESSION_SCHEDULER_H

#include "session/host/budget.h"
#include "session/session.h"

typedef struct scheduler scheduler;

typedef struct {
    /* Starts the runner of a session that has left the queue. It must be brief. False if it cannot, for now. */
    bool (*start)(session *subject);
    /* Makes a resting session give up its room. It is called with the session's turn. */
    void (*park)(session *subject);
    double idle_seconds; /* of rest before that, when nobody waits */
} scheduler_options;

/* `room` is borrowed. *out is NULL on failure. */
drench_status scheduler_create(budget *room, const scheduler_options *options, scheduler **out, fault *why);

/* Accepts NULL. Every session must have been released. */
void scheduler_destroy(scheduler *self);

/* Starts a run of `bytes` if there is room now, or else queues it. Returns whether it has started. */
bool scheduler_submit(scheduler *self, session *subject, double bytes);

/* Gives it room for `bytes` now, ahead of the queue and at the cost of resting sessions; or DRENCH_NO_MEMORY. */
drench_status scheduler_admit(scheduler *self, session *subject, double bytes, fault *why);

bool scheduler_has_room(scheduler *self, const session *subject);

/* Takes it out of the queue. Any room that it has may be taken back, until it is next submitted or admitted. */
void scheduler_rest(scheduler *self, session *subject);

void scheduler_acquit(scheduler *self, session *subject);

/* Takes it out of the queue, and takes back its room but for `kept_bytes`. */
void scheduler_release(scheduler *self, session *subject, double kept_bytes);

#endif
