#include "session/storage/archive.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct archive {
    pthread_mutex_t lock;
    archive_handles handles;
    int users;
    bool rolling, sealed;
    recording_host host;
    char path[];
};

archive *archive_create(const char *path, bool rolling, recording_host host) {
    size_t size = strlen(path) + 1;
    archive *stored = calloc(1, sizeof *stored + size);
    if (!stored) return NULL;
    memcpy(stored->path, path, size);
    stored->rolling = rolling;
    stored->host = host;
    pthread_mutex_init(&stored->lock, NULL);
    return stored;
}

void archive_destroy(archive *stored) {
    if (!stored) return;
    pthread_mutex_destroy(&stored->lock);
    free(stored);
}

static void close_handles(archive *stored) {
    recorder_destroy(stored->handles.writer);
    recording_close(stored->handles.file);
    stored->handles = (archive_handles){0};
}

static drench_status open_file(const archive *stored, recording **out, fault *why) {
    drench_status status =
        (stored->rolling ? recording_open_rolling : recording_open)(stored->path, RECORDING_READ, out, why);
    if (status == DRENCH_OK) recording_set_host(*out, stored->host);
    if (status == DRENCH_NOT_FOUND) status = why->status = DRENCH_IO;
    return status;
}

static drench_status open_handles(archive *stored, recording_access access, fault *why) {
    archive_handles *open = &stored->handles;
    drench_status status = open->file ? DRENCH_OK : open_file(stored, &open->file, why);
    if (status == DRENCH_OK && access == RECORDING_WRITE && !open->writer) {
        status = recording_allow_writing(open->file, why);
        if (status == DRENCH_OK) status = recorder_start(open->file, &open->writer, why);
    }
    if (status != DRENCH_OK && stored->users == 0) close_handles(stored);
    return status;
}

drench_status archive_enter(archive *stored, recording_access access, archive_handles *out, fault *why) {
    pthread_mutex_lock(&stored->lock);
    drench_status status =
        stored->sealed ? fault_set(why, DRENCH_NOT_FOUND, "the session is gone") : open_handles(stored, access, why);
    if (status == DRENCH_OK) stored->users++;
    *out = status == DRENCH_OK ? stored->handles : (archive_handles){0};
    pthread_mutex_unlock(&stored->lock);
    return status;
}

void archive_leave(archive *stored) {
    pthread_mutex_lock(&stored->lock);
    if (--stored->users == 0) close_handles(stored);
    pthread_mutex_unlock(&stored->lock);
}

void archive_seal(archive *stored) {
    pthread_mutex_lock(&stored->lock);
    stored->sealed = true;
    pthread_mutex_unlock(&stored->lock);
}
