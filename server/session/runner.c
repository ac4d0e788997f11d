#include "session/runner.h"

#include "base/clock.h"
#include "session/run.h"
#include "session/scheduler.h"
#include "session/turn.h"

#include <math.h>
#include <stdlib.h>

/* A run at real-time pace makes up this much lost time, and no more: it never races after a slow stretch. */
static const double CATCH_UP_SECONDS = 0.25;

typedef struct {
    session *subject;
    uint64_t number;
} runner;

/* Waits until `deadline`, by clock_seconds. False, at once, if the runner is no longer wanted. */
static bool sleep_until(const runner *self, double deadline) {
    session *subject = self->subject;
    pthread_mutex_lock(&subject->lock);
    bool wanted = false;
    while ((wanted = subject->runner_number == self->number && !atomic_load(&subject->cancel)) &&
           clock_seconds() < deadline)
        deadline_wait(&subject->changed, &subject->lock, deadline);
    pthread_mutex_unlock(&subject->lock);
    return wanted;
}

void runner_queue_again(session *subject) {
    if (session_status_of(subject, NULL).state != SESSION_FAILED) runner_submit(subject);
}

/* Its first turn wakes the world, and each later one makes a frame. Returns whether there is more to do. */
static bool play_turn(session *subject, bool is_first) {
    fault why;
    drench_status status = DRENCH_OK;
    if (is_first && session_status_of(subject, NULL).state == SESSION_QUEUED)
        session_publish_state(subject, subject->paused ? SESSION_PAUSED : SESSION_RUNNING);
    if (!run_is_at_end(subject)) status = is_first ? run_wake(subject, &why) : run_advance(subject, &why);
    if (status == DRENCH_OK && subject->paused) status = run_flush(subject, &why);
    if (status == DRENCH_OK && subject->paused)
        scheduler_rest(subject->shared->queue, subject);
    else if (status == DRENCH_NO_MEMORY && run_stand_back(subject))
        runner_queue_again(subject);
    else if (status != DRENCH_OK || run_is_at_end(subject))
        run_conclude(subject, status, &why);
    else
        return true;
    return false;
}

static bool take_turn(const runner *self, bool is_first) {
    session *subject = self->subject;
    turn_take(subject);
    bool goes_on = sleep_until(self, 0) && (!is_first || scheduler_has_room(subject->shared->queue, subject)) &&
                   play_turn(subject, is_first);
    turn_end(subject);
    return goes_on;
}

static void *drive(void *context) {
    runner self = *(runner *)context;
    free(context);
    session *subject = self.subject;
    double interval = subject->about.pace == PACE_REALTIME ? 1 / subject->about.fps : 0;
    bool goes_on = take_turn(&self, true);
    double due = clock_seconds();
    while (goes_on) {
        due = fmax(due + interval, clock_seconds() - CATCH_UP_SECONDS);
        goes_on = sleep_until(&self, due) && take_turn(&self, false);
    }
    pthread_mutex_lock(&subject->lock);
    subject->runners--;
    pthread_cond_broadcast(&subject->changed);
    pthread_mutex_unlock(&subject->lock);
    session_release(subject);
    return NULL;
}

bool runner_start(session *subject) {
    runner *self = malloc(sizeof *self);
    if (!self) return false;
    pthread_mutex_lock(&subject->lock);
    *self = (runner){session_retain(subject), ++subject->runner_number};
    pthread_t thread;
    bool started = !atomic_load(&subject->cancel) && pthread_create(&thread, NULL, drive, self) == 0;
    subject->runners += started;
    pthread_mutex_unlock(&subject->lock);
    if (started) {
        pthread_detach(thread);
        return true;
    }
    session_release(subject);
    free(self);
    return false;
}

void runner_submit(session *subject) {
    if (atomic_load(&subject->cancel)) return;
    bool started = scheduler_submit(subject->shared->queue, subject, subject->need_bytes);
    session_publish_state(subject, !started ? SESSION_QUEUED : subject->paused ? SESSION_PAUSED : SESSION_RUNNING);
    /* Its recording has the scene, and there may be thousands in the queue. */
    if (!started && subject->stored && !subject->making.file) producer_clear(&subject->making);
}

void runner_dismiss(session *subject) {
    pthread_mutex_lock(&subject->lock);
    subject->runner_number++;
    pthread_cond_broadcast(&subject->changed);
    pthread_mutex_unlock(&subject->lock);
}

void runner_stop(session *subject, runner_ending ending) {
    session_cancel(subject);
    turn_take(subject);
    if (ending == RUNNER_SAVE && subject->stored)
        run_suspend(subject);
    else
        run_conclude(subject, DRENCH_CANCELLED, NULL);
    scheduler_release(subject->shared->queue, subject, 0);
    turn_end(subject);
    session_await_frame(subject, INT64_MAX, SESSION_NO_CLIENT);
}
