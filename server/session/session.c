/* A session's life, and the state that its run shares with its readers. */
#include "session/session_internal.h"

#include "base/clock.h"
#include "session/host/log.h"

#include <stdlib.h>
#include <string.h>

const char *const SESSION_STATES[] = {
    [SESSION_QUEUED] = "queued",     [SESSION_RUNNING] = "running", [SESSION_PAUSED] = "paused",
    [SESSION_FINISHED] = "finished", [SESSION_FAILED] = "failed",   [SESSION_DELETED] = "deleted"};

static void note_held(void *context, bool held) {
    session *shared = context;
    atomic_store(&shared->held, held);
    log_event(held ? "held" : "released", shared->about.id, "another program %s its recording",
              held ? "is reading, and the run waits to add to" : "no longer holds up");
}

session *session_create(manifest *about, commons *shared, const char *recording_path) {
    session *made = calloc(1, sizeof *made);
    if (!made) {
        manifest_clear(about);
        return NULL;
    }
    atomic_init(&made->references, 1);
    made->about = *about;
    about->name = NULL;
    made->shared = shared;
    made->need_bytes = made->about.memory_bytes;
    pthread_mutex_init(&made->lock, NULL);
    deadline_init_condition(&made->changed);
    TAILQ_INIT(&made->turn.waiting);
    if (!made->about.recorded && !made->about.rolling) return made;
    made->stored =
        archive_create(recording_path, made->about.rolling, (recording_host){&made->cancel, note_held, made});
    if (made->stored) return made;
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
    producer_clear(&shared->making);
    free(shared->scene_json);
    free(shared->meshes_json);
    free(shared->source_json);
    manifest_clear(&shared->about);
    pthread_cond_destroy(&shared->changed);
    pthread_mutex_destroy(&shared->lock);
    free(shared);
}

const manifest *session_manifest(const session *shared) { return &shared->about; }

session_status session_status_of(session *shared, frame **newest) {
    pthread_mutex_lock(&shared->lock);
    session_status status = shared->status;
    status.held = atomic_load(&shared->held);
    if (newest) *newest = shared->newest ? frame_retain(shared->newest) : NULL;
    pthread_mutex_unlock(&shared->lock);
    return status;
}

char *session_edited_scene(session *shared) {
    pthread_mutex_lock(&shared->lock);
    char *text = shared->scene_json ? strdup(shared->scene_json) : NULL;
    pthread_mutex_unlock(&shared->lock);
    return text;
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

drench_status session_publish(session *shared, frame *next, fault *why) {
    frame *spare = NULL;
    pthread_mutex_lock(&shared->lock);
    const drench_status status = producer_queue_frame(&shared->making, next, why);
    if (status == DRENCH_OK) {
        spare = shared->newest;
        shared->newest = frame_retain(next);
        shared->status.frames = frame_number(next) + 1;
    }
    announce_and_unlock(shared);
    frame_release(spare);
    return status;
}

drench_status session_publish_edit(session *shared, char *scene_json, char *patch, fault *why) {
    char *spare = scene_json;
    pthread_mutex_lock(&shared->lock);
    const drench_status status = producer_queue_edit(&shared->making, patch, why);
    if (status == DRENCH_OK) {
        spare = shared->scene_json;
        shared->scene_json = scene_json;
        shared->status.edits++;
        shared->status.edit_frame = shared->status.frames - 1;
    }
    announce_and_unlock(shared);
    free(spare);
    return status;
}

void session_publish_state(session *shared, session_state state) {
    pthread_mutex_lock(&shared->lock);
    shared->status.state = state;
    announce_and_unlock(shared);
}

void session_publish_status(session *shared, const session_status *status) {
    pthread_mutex_lock(&shared->lock);
    shared->status = *status;
    if (shared->stored || status->state == SESSION_DELETED) {
        frame_release(shared->newest);
        shared->newest = NULL;
    }
    if (shared->stored && !shared->watchers) {
        free(shared->scene_json);
        shared->scene_json = NULL;
    }
    announce_and_unlock(shared);
}

void session_cancel(session *shared) {
    pthread_mutex_lock(&shared->lock);
    atomic_store(&shared->cancel, true);
    pthread_cond_broadcast(&shared->changed);
    pthread_mutex_unlock(&shared->lock);
}
