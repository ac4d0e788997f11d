#include "record/recording/recorder.h"

#include "base/clock.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* The queue is full at either limit, but takes two frames of any size, so that the run overlaps the write. A batch is
 * stored once it reaches a size of its own, or has waited BATCH_SECONDS: each commit costs several disk syncs. */
enum { QUEUE_FRAMES = 256, QUEUE_BYTES = 64 << 20, BATCH_FRAMES = QUEUE_FRAMES / 2, BATCH_BYTES = 8 << 20 };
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
    recording_batch rest;     /* at most one edit and one checkpoint wait with the frames */
    int64_t queued, finished; /* items ever queued, and how many of them are stored */
    double deadline;          /* by clock_seconds, for the next batch */
    int flushers;
    bool stopping;
    fault failure;
};

static bool is_full(const recorder *writer) {
    return writer->count == QUEUE_FRAMES || (writer->count >= 2 && writer->bytes >= QUEUE_BYTES);
}

static bool is_due(const recorder *writer) {
    return writer->stopping || writer->flushers > 0 || writer->rest.saved.state || writer->count >= BATCH_FRAMES ||
           writer->bytes >= BATCH_BYTES || clock_seconds() >= writer->deadline;
}

/* Under the lock. False once there is nothing more to store. */
static bool await_batch(recorder *writer) {
    while (writer->finished == writer->queued && !writer->stopping) pthread_cond_wait(&writer->work, &writer->lock);
    while (!is_due(writer)) deadline_wait(&writer->work, &writer->lock, writer->deadline);
    return writer->finished < writer->queued;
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
        recording_batch batch = writer->rest;
        batch.frames = writer->queue;
        batch.frame_count = writer->count;
        int64_t taken = writer->queued;
        writer->deadline = clock_seconds() + BATCH_SECONDS;
        pthread_mutex_unlock(&writer->lock); /* others only add to the queue, beyond the batch */
        fault why;
        drench_status status = recording_store(writer->file, &batch, &why);
        pthread_mutex_lock(&writer->lock);
        if (status == DRENCH_OK) {
            drop_oldest(writer, batch.frame_count);
            if (batch.edit.patch) writer->rest.edit.patch = NULL;
            if (batch.saved.state) checkpoint_clear(&writer->rest.saved);
            writer->finished = taken;
        } else {
            writer->failure = why;
        }
        pthread_cond_broadcast(&writer->stored);
    }
    pthread_mutex_unlock(&writer->lock);
    return NULL;
}

static void free_recorder(recorder *writer) {
    drop_oldest(writer, writer->count);
    checkpoint_clear(&writer->rest.saved);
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
    deadline_init_condition(&writer->work);
    deadline_init_condition(&writer->stored);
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

static bool is_sound(const recorder *writer) { return writer->failure.status == DRENCH_OK; }

/* Under the lock, once the item is in its place. */
static void count_item(recorder *writer) {
    bool is_first = writer->queued++ == writer->finished;
    if (is_first) writer->deadline = clock_seconds() + BATCH_SECONDS;
    if (is_first || is_due(writer)) pthread_cond_signal(&writer->work);
}

static void await_room(recorder *writer) {
    while (is_sound(writer) && is_full(writer)) pthread_cond_wait(&writer->stored, &writer->lock);
}

drench_status recorder_await_room(recorder *writer, fault *why) {
    pthread_mutex_lock(&writer->lock);
    await_room(writer);
    return unlock_with_status(writer, why);
}

drench_status recorder_append(recorder *writer, frame *next, fault *why) {
    pthread_mutex_lock(&writer->lock);
    await_room(writer);
    if (is_sound(writer)) {
        writer->queue[writer->count++] = frame_retain(next);
        writer->bytes += frame_size(next);
        count_item(writer);
    }
    return unlock_with_status(writer, why);
}

drench_status recorder_add_edit(recorder *writer, recording_edit edit, const attachment *files, int file_count,
                                fault *why) {
    pthread_mutex_lock(&writer->lock);
    while (is_sound(writer) && writer->rest.edit.patch) pthread_cond_wait(&writer->stored, &writer->lock);
    if (is_sound(writer)) {
        writer->rest.edit = edit;
        writer->rest.files = files;
        writer->rest.file_count = file_count;
        count_item(writer);
    }
    return unlock_with_status(writer, why);
}

static void await_checkpoint(recorder *writer) {
    while (is_sound(writer) && writer->rest.saved.state) pthread_cond_wait(&writer->stored, &writer->lock);
}

drench_status recorder_add_checkpoint(recorder *writer, checkpoint *saved, int64_t spacing, fault *why) {
    pthread_mutex_lock(&writer->lock);
    await_checkpoint(writer);
    if (is_sound(writer)) {
        writer->rest.saved = *saved;
        writer->rest.spacing = spacing;
        *saved = (checkpoint){0};
        count_item(writer);
    }
    checkpoint_clear(saved);
    return unlock_with_status(writer, why);
}

drench_status recorder_await_checkpoint(recorder *writer, fault *why) {
    pthread_mutex_lock(&writer->lock);
    await_checkpoint(writer);
    return unlock_with_status(writer, why);
}

static drench_status flush(recorder *writer, bool is_patient, fault *why) {
    const double look_seconds = 0.1;
    pthread_mutex_lock(&writer->lock);
    int64_t wanted = writer->queued;
    writer->flushers++;
    pthread_cond_signal(&writer->work);
    while (is_sound(writer) && writer->finished < wanted && (is_patient || !recording_progress_of(writer->file).held))
        deadline_wait(&writer->stored, &writer->lock, clock_seconds() + look_seconds);
    writer->flushers--;
    return unlock_with_status(writer, why);
}

drench_status recorder_flush(recorder *writer, fault *why) { return flush(writer, true, why); }

void recorder_catch_up(recorder *writer) { flush(writer, false, &(fault){0}); }

drench_status recorder_read_frame(recorder *writer, int64_t number, frame **out, fault *why) {
    pthread_mutex_lock(&writer->lock);
    *out = NULL;
    for (int i = 0; i < writer->count && !*out; i++)
        if (frame_number(writer->queue[i]) == number) *out = frame_retain(writer->queue[i]);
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
