#include "record/recorder.h"

#include "base/clock.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* The queue is full at either limit, but takes two frames of any size, so that the run overlaps the write. A batch is
 * stored once it is half as large, or has waited BATCH_SECONDS: each commit costs several disk syncs. */
enum { QUEUE_FRAMES = 256, QUEUE_BYTES = 64 << 20 };
static const double BATCH_SECONDS = 0.5;

struct recorder {
    recording *file;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t work, stored;
    /* Oldest first. A frame stays here until it is stored, so it can always be read from one place or the other. */
    frame *queue[QUEUE_FRAMES];
    int count;
    size_t bytes;
    double deadline; /* by clock_seconds, for the next batch */
    int flushers;
    bool stopping;
    fault failure;
};

static bool is_full(const recorder *writer) {
    return writer->count == QUEUE_FRAMES || (writer->count >= 2 && writer->bytes >= QUEUE_BYTES);
}

static bool is_due(const recorder *writer) {
    return writer->stopping || writer->flushers > 0 || writer->count >= QUEUE_FRAMES / 2 ||
           writer->bytes >= QUEUE_BYTES / 2 || clock_seconds() >= writer->deadline;
}

/* Under the lock. False once there is nothing more to store. */
static bool await_batch(recorder *writer) {
    while (writer->count == 0 && !writer->stopping) pthread_cond_wait(&writer->work, &writer->lock);
    while (!is_due(writer)) {
        time_t seconds = (time_t)writer->deadline;
        struct timespec until = {seconds, (long)(1e9 * (writer->deadline - (double)seconds))};
        pthread_cond_timedwait(&writer->work, &writer->lock, &until);
    }
    return writer->count > 0;
}

static void drop_oldest(recorder *writer, int count) {
    for (int i = 0; i < count; i++) {
        writer->bytes -= frame_size(writer->queue[i]);
        frame_release(writer->queue[i]);
    }
    writer->count -= count;
    for (int i = 0; i < writer->count; i++) writer->queue[i] = writer->queue[count + i];
}

static void *store_batches(void *context) {
    recorder *writer = context;
    pthread_mutex_lock(&writer->lock);
    while (writer->failure.status == DRENCH_OK && await_batch(writer)) {
        int count = writer->count;
        writer->deadline = clock_seconds() + BATCH_SECONDS;
        pthread_mutex_unlock(&writer->lock); /* others only add to the queue, beyond `count` */
        fault why;
        drench_status status = recording_append(writer->file, writer->queue, count, &why);
        pthread_mutex_lock(&writer->lock);
        if (status == DRENCH_OK)
            drop_oldest(writer, count);
        else
            writer->failure = why;
        pthread_cond_broadcast(&writer->stored);
    }
    pthread_mutex_unlock(&writer->lock);
    return NULL;
}

static void free_recorder(recorder *writer) {
    drop_oldest(writer, writer->count);
    pthread_cond_destroy(&writer->work);
    pthread_cond_destroy(&writer->stored);
    pthread_mutex_destroy(&writer->lock);
    free(writer);
}

drench_status recorder_start(recording *file, recorder **out, fault *why) {
    *out = NULL;
    recorder *writer = calloc(1, sizeof *writer);
    if (!writer) return fault_no_memory(why, "the recorder");
    writer->file = file;
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&writer->work, &monotonic);
    pthread_condattr_destroy(&monotonic);
    pthread_cond_init(&writer->stored, NULL);
    pthread_mutex_init(&writer->lock, NULL);
    int cause = pthread_create(&writer->thread, NULL, store_batches, writer);
    if (cause != 0) {
        free_recorder(writer);
        return fault_set(why, DRENCH_NO_MEMORY, "cannot start the recorder's thread: %s", strerror(cause));
    }
    *out = writer;
    return DRENCH_OK;
}

static drench_status unlock_with_status(recorder *writer, fault *why) {
    drench_status status = writer->failure.status;
    if (status != DRENCH_OK) *why = writer->failure;
    pthread_mutex_unlock(&writer->lock);
    return status;
}

drench_status recorder_append(recorder *writer, frame *next, fault *why) {
    pthread_mutex_lock(&writer->lock);
    while (writer->failure.status == DRENCH_OK && is_full(writer)) pthread_cond_wait(&writer->stored, &writer->lock);
    if (writer->failure.status == DRENCH_OK) {
        if (writer->count == 0) writer->deadline = clock_seconds() + BATCH_SECONDS;
        writer->queue[writer->count++] = frame_retain(next);
        writer->bytes += frame_size(next);
        if (writer->count == 1 || is_due(writer)) pthread_cond_signal(&writer->work);
    }
    return unlock_with_status(writer, why);
}

drench_status recorder_flush(recorder *writer, fault *why) {
    pthread_mutex_lock(&writer->lock);
    int64_t last = writer->count > 0 ? frame_number(writer->queue[writer->count - 1]) : -1;
    writer->flushers++;
    pthread_cond_signal(&writer->work);
    while (writer->failure.status == DRENCH_OK && writer->count > 0 && frame_number(writer->queue[0]) <= last)
        pthread_cond_wait(&writer->stored, &writer->lock);
    writer->flushers--;
    return unlock_with_status(writer, why);
}

drench_status recorder_read_frame(recorder *writer, int64_t number, frame **out, fault *why) {
    pthread_mutex_lock(&writer->lock);
    int64_t first = writer->count > 0 ? frame_number(writer->queue[0]) : 0;
    *out = number >= first && number - first < writer->count ? frame_retain(writer->queue[number - first]) : NULL;
    pthread_mutex_unlock(&writer->lock);
    return *out ? DRENCH_OK : recording_read_frame(writer->file, number, out, why);
}

void recorder_destroy(recorder *writer) {
    if (!writer) return;
    pthread_mutex_lock(&writer->lock);
    writer->stopping = true;
    pthread_cond_signal(&writer->work);
    pthread_mutex_unlock(&writer->lock);
    pthread_join(writer->thread, NULL);
    free_recorder(writer);
}
