#include "session/scheduler.h"

#include "session/session_internal.h"

#include "base/clock.h"
#include "session/turn.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A program that steps a session at least this often does not lose its room to the queue. */
static const double LEAST_REST_SECONDS = 1;

TAILQ_HEAD(session_list, session);

/* The lists hold no references: a session is released before it is freed. */
struct scheduler {
    budget *room;
    scheduler_options options;
    pthread_t keeper;
    pthread_mutex_t lock; /* over what follows, and every seat */
    pthread_cond_t changed, parked;
    struct session_list waiting, resting; /* each from the one that has been there longest */
    const session *on_trial;              /* the suspect that has room */
    int claimants; /* threads that are making room for a session, which the queue must not take */
    int parking;   /* sessions that are giving up their room */
    bool keeper_has_no_deadline, stopping;
};

/* ---- Under the lock ---- */

static void leave_list(scheduler *self, session *subject) {
    if (subject->seat.list == SEAT_WAITING) TAILQ_REMOVE(&self->waiting, subject, seat.link);
    if (subject->seat.list == SEAT_RESTING) TAILQ_REMOVE(&self->resting, subject, seat.link);
    subject->seat.list = SEAT_NONE;
}

static bool try_start(scheduler *self, session *subject) {
    scheduler_seat *seat = &subject->seat;
    budget_share before = seat->share;
    if (seat->suspect && self->on_trial && self->on_trial != subject) return false;
    if (budget_admit(self->room, seat->wanted_bytes, &seat->share, NULL) != DRENCH_OK) return false;
    if (!self->options.start(subject)) {
        if (!before.runs) budget_settle(self->room, &seat->share, before.bytes);
        return false;
    }
    if (seat->suspect) self->on_trial = subject;
    leave_list(self, subject);
    return true;
}

/* In order, but one that does not fit holds up none that does: the room that it needs may never come. */
static void start_waiting(scheduler *self) {
    session *next = TAILQ_FIRST(&self->waiting);
    while (next && self->claimants == 0 && budget_used(self->room).runs < self->room->most.runs) {
        session *subject = next;
        next = TAILQ_NEXT(subject, seat.link);
        try_start(self, subject);
    }
}

static void begin_rest(scheduler *self, session *subject) {
    TAILQ_INSERT_TAIL(&self->resting, subject, seat.link);
    subject->seat.list = SEAT_RESTING;
    subject->seat.rest_began = clock_seconds();
}

/* False if the session is in use. Otherwise it lets go of the lock meanwhile. */
static bool try_park(scheduler *self, session *idle) {
    if (!turn_try(idle)) return false;
    leave_list(self, session_retain(idle));
    self->parking++;
    pthread_mutex_unlock(&self->lock);
    self->options.park(idle);
    turn_end(idle);
    session_release(idle);
    pthread_mutex_lock(&self->lock);
    self->parking--;
    pthread_cond_broadcast(&self->parked);
    return true;
}

/* Parks the session that has rested longest, or waits for one that is being parked. False if there is neither. */
static bool free_some_room(scheduler *self) {
    session *idle = TAILQ_FIRST(&self->resting);
    while (idle && !try_park(self, idle)) idle = TAILQ_NEXT(idle, seat.link);
    if (idle || self->parking == 0) return idle != NULL;
    pthread_cond_wait(&self->parked, &self->lock);
    return true;
}

static void *keep(void *context) {
    scheduler *self = context;
    pthread_mutex_lock(&self->lock);
    while (!self->stopping) {
        session *idle = TAILQ_FIRST(&self->resting);
        bool wanted = !TAILQ_EMPTY(&self->waiting);
        double patience = fmin(self->options.idle_seconds, wanted ? LEAST_REST_SECONDS : INFINITY);
        double due = idle ? idle->seat.rest_began + patience : INFINITY, now = clock_seconds();
        if (idle && due <= now) {
            if (try_park(self, idle)) continue;
            leave_list(self, idle);
            begin_rest(self, idle);
            continue;
        }
        self->keeper_has_no_deadline = !idle && !wanted;
        deadline_wait(&self->changed, &self->lock, wanted ? fmin(due, now + LEAST_REST_SECONDS) : due);
        start_waiting(self); /* one may have been refused a thread, or have stood back for a claimant */
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

/* ---- The interface ---- */

static void free_scheduler(scheduler *self) {
    pthread_cond_destroy(&self->changed);
    pthread_cond_destroy(&self->parked);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

drench_status scheduler_create(budget *room, const scheduler_options *options, scheduler **out, fault *why) {
    *out = NULL;
    scheduler *self = calloc(1, sizeof *self);
    if (!self) return fault_no_memory(why, "the queue");
    self->room = room;
    self->options = *options;
    TAILQ_INIT(&self->waiting);
    TAILQ_INIT(&self->resting);
    pthread_mutex_init(&self->lock, NULL);
    deadline_init_condition(&self->changed);
    pthread_cond_init(&self->parked, NULL);
    int cause = pthread_create(&self->keeper, NULL, keep, self);
    if (cause != 0) {
        free_scheduler(self);
        return fault_set(why, DRENCH_NO_MEMORY, "cannot start the queue's thread: %s", strerror(cause));
    }
    *out = self;
    return DRENCH_OK;
}

void scheduler_destroy(scheduler *self) {
    if (!self) return;
    pthread_mutex_lock(&self->lock);
    self->stopping = true;
    pthread_cond_signal(&self->changed);
    pthread_mutex_unlock(&self->lock);
    pthread_join(self->keeper, NULL);
    free_scheduler(self);
}

bool scheduler_submit(scheduler *self, session *subject, double bytes) {
    pthread_mutex_lock(&self->lock);
    leave_list(self, subject);
    subject->seat.wanted_bytes = bytes;
    bool started = try_start(self, subject);
    if (!started) {
        if (TAILQ_EMPTY(&self->waiting)) pthread_cond_signal(&self->changed);
        TAILQ_INSERT_TAIL(&self->waiting, subject, seat.link);
        subject->seat.list = SEAT_WAITING;
    }
    pthread_mutex_unlock(&self->lock);
    return started;
}

drench_status scheduler_admit(scheduler *self, session *subject, double bytes, fault *why) {
    pthread_mutex_lock(&self->lock);
    if (subject->seat.list == SEAT_RESTING) leave_list(self, subject);
    drench_status status = DRENCH_OK;
    self->claimants++;
    do status = budget_admit(self->room, bytes, &subject->seat.share, why);
    while (status != DRENCH_OK && free_some_room(self));
    self->claimants--;
    if (status == DRENCH_OK) leave_list(self, subject);
    pthread_mutex_unlock(&self->lock);
    return status;
}

bool scheduler_has_room(scheduler *self, const session *subject) {
    pthread_mutex_lock(&self->lock);
    bool has_room = subject->seat.share.runs;
    pthread_mutex_unlock(&self->lock);
    return has_room;
}

static void end_trial(scheduler *self, const session *subject) {
    if (self->on_trial == subject) self->on_trial = NULL;
}

void scheduler_rest(scheduler *self, session *subject) {
    pthread_mutex_lock(&self->lock);
    leave_list(self, subject);
    if (subject->seat.share.runs) {
        if (self->keeper_has_no_deadline) pthread_cond_signal(&self->changed);
        begin_rest(self, subject);
    }
    pthread_mutex_unlock(&self->lock);
}

void scheduler_acquit(scheduler *self, session *subject) {
    pthread_mutex_lock(&self->lock);
    subject->seat.suspect = false;
    end_trial(self, subject);
    start_waiting(self);
    pthread_mutex_unlock(&self->lock);
}

void scheduler_release(scheduler *self, session *subject, double kept_bytes) {
    pthread_mutex_lock(&self->lock);
    bool frees_room = subject->seat.share.runs || subject->seat.share.bytes > kept_bytes;
    leave_list(self, subject);
    end_trial(self, subject);
    budget_settle(self->room, &subject->seat.share, kept_bytes);
    if (frees_room) start_waiting(self);
    pthread_mutex_unlock(&self->lock);
}
