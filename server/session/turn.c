#include "session/turn.h"

#include "session/session_internal.h"

#include "base/check.h"
#include "base/clock.h"

#include <stdlib.h>

/* A client is first looked for after this long, and then this often. One that sends a command and closes at once, or
 * closes only its sending side, is so still served by a session whose frames are quick. */
static const double GRACE_SECONDS = 0.5;

typedef struct turn_waiter {
    TAILQ_ENTRY(turn_waiter) link;
    turn_errand *errand;
    bool has_turn;
    bool is_left_behind; /* it has no thread, and is from malloc */
} waiter;

bool turn_await_change(session *subject, session_client client, double began) {
    if (!client.has_left) {
        pthread_cond_wait(&subject->changed, &subject->lock);
        return true;
    }
    if (clock_seconds() >= began + GRACE_SECONDS && session_client_has_left(client)) return false;
    deadline_wait(&subject->changed, &subject->lock, clock_seconds() + GRACE_SECONDS);
    return true;
}

drench_status turn_abandoned(fault *why) {
    return fault_set(why, DRENCH_INVALID,
                     "the connection was closed while the command waited for the frame in progress, so it was dropped");
}

static void drop_if_superseded(turn_queue *queue, waiter *earlier) {
    const waiter *later = earlier ? TAILQ_NEXT(earlier, link) : NULL;
    if (!later || !earlier->is_left_behind || !later->is_left_behind) return;
    TAILQ_REMOVE(&queue->waiting, earlier, link);
    free(earlier);
}

/* No two errands that are left behind stay side by side, so they never outnumber the threads that wait by more than
 * one. False if memory ran out. */
static bool give_up(turn_queue *queue, waiter *leaving) {
    waiter *before = TAILQ_PREV(leaving, turn_waiters, link), *left = NULL;
    if (leaving->errand) {
        left = malloc(sizeof *left);
        if (!left) return false;
        *left = (waiter){.errand = leaving->errand, .is_left_behind = true};
        TAILQ_INSERT_BEFORE(leaving, left, link);
    }
    TAILQ_REMOVE(&queue->waiting, leaving, link);
    drop_if_superseded(queue, left);
    drop_if_superseded(queue, before);
    return true;
}

bool turn_take_for(session *subject, session_client client, turn_errand *errand) {
    turn_queue *queue = &subject->turn;
    pthread_mutex_lock(&subject->lock);
    waiter self = {.errand = errand, .has_turn = !queue->is_taken};
    queue->is_taken = true;
    if (!self.has_turn) TAILQ_INSERT_TAIL(&queue->waiting, &self, link);
    for (const double began = clock_seconds(); !self.has_turn;) {
        if (turn_await_change(subject, client, began)) continue;
        if (give_up(queue, &self)) break;
        client = SESSION_NO_CLIENT;
    }
    pthread_mutex_unlock(&subject->lock);
    return self.has_turn;
}

void turn_take(session *subject) { turn_take_for(subject, SESSION_NO_CLIENT, NULL); }

bool turn_try(session *subject) {
    pthread_mutex_lock(&subject->lock);
    const bool was_free = !subject->turn.is_taken;
    subject->turn.is_taken = true;
    pthread_mutex_unlock(&subject->lock);
    return was_free;
}

bool turn_has_errand(session *subject) {
    pthread_mutex_lock(&subject->lock);
    const waiter *each = TAILQ_FIRST(&subject->turn.waiting);
    while (each && !each->errand) each = TAILQ_NEXT(each, link);
    pthread_mutex_unlock(&subject->lock);
    return each != NULL;
}

/* Returns the errand that comes next, with the turn still held; or else passes the turn on. */
static turn_errand *pass_on(session *subject) {
    turn_queue *queue = &subject->turn;
    turn_errand *errand = NULL;
    pthread_mutex_lock(&subject->lock);
    ASSERT(queue->is_taken);
    waiter *next = TAILQ_FIRST(&queue->waiting);
    queue->is_taken = next != NULL;
    if (next) TAILQ_REMOVE(&queue->waiting, next, link);
    if (next && next->is_left_behind) {
        errand = next->errand;
        free(next);
    } else if (next) {
        next->has_turn = true;
        pthread_cond_broadcast(&subject->changed);
    }
    pthread_mutex_unlock(&subject->lock);
    return errand;
}

void turn_end(session *subject) {
    for (turn_errand *errand; (errand = pass_on(subject));) errand(subject);
}
