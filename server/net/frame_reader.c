#include "net/frame_reader.h"

#include <pthread.h>
#include <stdlib.h>

struct frame_order {
    session *source;
    int64_t number;
    const session_watcher *watcher; /* NULL once cancelled: the thread then frees the order */
    bool ready;
    frame *result;
    fault why;
    frame_order *next;
};

struct frame_reader {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t work;
    frame_order *first, **end;
    bool stopping;
};

static void free_order(frame_order *order) {
    frame_release(order->result);
    session_release(order->source);
    free(order);
}

/* Under the lock. NULL when it is time to stop. */
static frame_order *await_order(frame_reader *reader) {
    while (!reader->first && !reader->stopping) pthread_cond_wait(&reader->work, &reader->lock);
    frame_order *order = reader->first;
    if (order) reader->first = order->next;
    if (!reader->first) reader->end = &reader->first;
    return order;
}

static void *serve_orders(void *context) {
    frame_reader *reader = context;
    pthread_mutex_lock(&reader->lock);
    for (frame_order *order; (order = await_order(reader));) {
        if (order->watcher) {
            pthread_mutex_unlock(&reader->lock);
            session_read_frame(order->source, order->number, &order->result, &order->why);
            pthread_mutex_lock(&reader->lock);
        }
        order->ready = true;
        if (order->watcher)
            order->watcher->changed(order->watcher->context);
        else
            free_order(order);
    }
    pthread_mutex_unlock(&reader->lock);
    return NULL;
}

static void free_reader(frame_reader *reader) {
    pthread_cond_destroy(&reader->work);
    pthread_mutex_destroy(&reader->lock);
    free(reader);
}

drench_status frame_reader_start(frame_reader **out, fault *why) {
    *out = NULL;
    frame_reader *reader = calloc(1, sizeof *reader);
    if (!reader) return fault_no_memory(why, "the frame reader");
    reader->end = &reader->first;
    pthread_mutex_init(&reader->lock, NULL);
    pthread_cond_init(&reader->work, NULL);
    if (pthread_create(&reader->thread, NULL, serve_orders, reader) != 0) {
        free_reader(reader);
        return fault_no_memory(why, "the frame reader's thread");
    }
    *out = reader;
    return DRENCH_OK;
}

void frame_reader_destroy(frame_reader *reader) {
    if (!reader) return;
    pthread_mutex_lock(&reader->lock);
    reader->stopping = true;
    pthread_cond_signal(&reader->work);
    pthread_mutex_unlock(&reader->lock);
    pthread_join(reader->thread, NULL);
    free_reader(reader);
}

frame_order *frame_reader_order(frame_reader *reader, session *source, int64_t number, const session_watcher *watcher) {
    frame_order *order = malloc(sizeof *order);
    if (!order) return NULL;
    *order = (frame_order){.source = session_retain(source), .number = number, .watcher = watcher};
    pthread_mutex_lock(&reader->lock);
    *reader->end = order;
    reader->end = &order->next;
    pthread_cond_signal(&reader->work);
    pthread_mutex_unlock(&reader->lock);
    return order;
}

bool frame_reader_collect(frame_reader *reader, frame_order *order, frame **out, fault *why) {
    pthread_mutex_lock(&reader->lock);
    bool ready = order->ready;
    pthread_mutex_unlock(&reader->lock);
    if (!ready) return false;
    *out = order->result;
    *why = order->why;
    order->result = NULL;
    free_order(order);
    return true;
}

void frame_reader_cancel(frame_reader *reader, frame_order *order) {
    pthread_mutex_lock(&reader->lock);
    bool ready = order->ready;
    order->watcher = NULL;
    pthread_mutex_unlock(&reader->lock);
    if (ready) free_order(order);
}
