/* A session's life, and the state that its run shares with its readers. */
#include "session/owner.h"

#include "base/clock.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const SESSION_STATES[] = {[SESSION_RUNNING] = "running",
                                      [SESSION_FINISHED] = "finished",
                                      [SESSION_FAILED] = "failed",
                                      [SESSION_DELETED] = "deleted"};

session *session_create(manifest *about, const char *recording_path, const char *scene_json) {
    session *made = calloc(1, sizeof *made);
    if (!made) {
        manifest_clear(about);
        return NULL;
    }
    atomic_init(&made->references, 1);
    made->about = *about;
    about->name = NULL;
    pthread_mutex_init(&made->lock, NULL);
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&made->changed, &monotonic);
    pthread_condattr_destroy(&monotonic);
    if (made->about.recorded)
        made->stored = archive_create(recording_path);
    else
        made->scene_json = strdup(scene_json);
    if (made->stored || made->scene_json) return made;
    session_release(made);
    return NULL;
}

session *session_retain(session *shared) {
    atomic_fetch_add(&shared->references, 1);
    return shared;
}

void session_release(session *shared) {
    if (!shared || atomic_fetch_sub(&shared->references, 1) > 1) return;
    frame_release(shared->newest);
    archive_destroy(shared->stored);
    free(shared->scene_json);
    manifest_clear(&shared->about);
    pthread_cond_destroy(&shared->changed);
    pthread_mutex_destroy(&shared->lock);
    free(shared);
}

const manifest *session_manifest(const session *shared) { return &shared->about; }

session_status session_status_of(session *shared, frame **newest) {
    pthread_mutex_lock(&shared->lock);
    session_status status = shared->status;
    if (newest) *newest = shared->newest ? frame_retain(shared->newest) : NULL;
    pthread_mutex_unlock(&shared->lock);
    return status;
}

void session_watch(session *shared, session_watcher *watcher) {
    pthread_mutex_lock(&shared->lock);
    watcher->next = shared->watchers;
    shared->watchers = watcher;
    pthread_mutex_unlock(&shared->lock);
}

void session_unwatch(session *shared, session_watcher *watcher) {
    pthread_mutex_lock(&shared->lock);
    session_watcher **link = &shared->watchers;
    while (*link != watcher) link = &(*link)->next;
    *link = watcher->next;
    pthread_mutex_unlock(&shared->lock);
}

static void announce_and_unlock(session *shared) {
    for (const session_watcher *watcher = shared->watchers; watcher; watcher = watcher->next)
        watcher->changed(watcher->context);
    pthread_cond_broadcast(&shared->changed);
    pthread_mutex_unlock(&shared->lock);
}

void session_publish(session *shared, frame *next) {
    pthread_mutex_lock(&shared->lock);
    frame *previous = shared->newest;
    shared->newest = frame_retain(next);
    shared->status.frames = frame_number(next) + 1;
    announce_and_unlock(shared);
    frame_release(previous);
}

void session_conclude(session *shared, const session_status *outcome) {
    pthread_mutex_lock(&shared->lock);
    shared->status = *outcome;
    shared->has_run = false;
    if (shared->stored || outcome->state == SESSION_DELETED) {
        frame_release(shared->newest);
        shared->newest = NULL;
    }
    announce_and_unlock(shared);
}

void session_await_frame(session *shared, int64_t number) {
    pthread_mutex_lock(&shared->lock);
    while (shared->has_run && shared->status.frames <= number) pthread_cond_wait(&shared->changed, &shared->lock);
    pthread_mutex_unlock(&shared->lock);
}

bool session_sleep_until(session *shared, double deadline) {
    pthread_mutex_lock(&shared->lock);
    while (!atomic_load(&shared->cancel) && clock_seconds() < deadline) {
        double wake = fmin(deadline, clock_seconds() + 3600); /* a far deadline would overflow time_t */
        struct timespec until = {(time_t)wake, (long)(1e9 * (wake - floor(wake)))};
        pthread_cond_timedwait(&shared->changed, &shared->lock, &until);
    }
    pthread_mutex_unlock(&shared->lock);
    return !atomic_load(&shared->cancel);
}

void session_cancel(session *shared) {
    pthread_mutex_lock(&shared->lock);
    atomic_store(&shared->cancel, true);
    pthread_cond_broadcast(&shared->changed);
    pthread_mutex_unlock(&shared->lock);
}

void session_stop(session *shared, budget *room) {
    session_cancel(shared);
    session_await_frame(shared, INT64_MAX);
    budget_settle(room, &shared->share, 0);
}
