#include "net/frame_reader.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/queue.h>

/* One frame in one form. */
typedef struct rendition {
    frame_wish wish; /* it holds the source, and the full frame until it has been encoded */
    enum { WAITING, IN_HAND, READY } stage;
    frame *result;
    fault why;
    LIST_HEAD(, frame_order) orders;
    TAILQ_ENTRY(rendition) link;
} rendition;

struct frame_order {
    rendition *shared;
    const session_watcher *watcher;
    LIST_ENTRY(frame_order) link;
};

struct frame_reader {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t work;
    TAILQ_HEAD(, rendition) renditions; /* oldest first */
    bool stopping;
};

/* ---- Under the lock ---- */

static void free_if_unwanted(frame_reader *reader, rendition *shared) {
    if (!LIST_EMPTY(&shared->orders) || shared->stage == IN_HAND) return;
    TAILQ_REMOVE(&reader->renditions, shared, link);
    frame_release(shared->result);
    frame_release(shared->wish.full);
    session_release(shared->wish.source);
    free(shared);
}

/* NULL when it is time to stop. */
static rendition *await_work(frame_reader *reader) {
    for (; !reader->stopping; pthread_cond_wait(&reader->work, &reader->lock))
        for (rendition *at = TAILQ_FIRST(&reader->renditions); at; at = TAILQ_NEXT(at, link))
            if (at->stage == WAITING) return at;
    return NULL;
}

/* One that has failed is not shared any further, since the cause may pass. NULL if memory ran out. */
static rendition *rendition_for(frame_reader *reader, const frame_wish *wish) {
    for (rendition *at = TAILQ_FIRST(&reader->renditions); at; at = TAILQ_NEXT(at, link))
        if (at->wish.source == wish->source && at->wish.number == wish->number &&
            frame_form_equals(at->wish.form, wish->form) && (at->stage != READY || at->result))
            return at;
    rendition *added = malloc(sizeof *added);
    if (!added) return NULL;
    *added = (rendition){.wish = *wish};
    session_retain(wish->source);
    if (wish->full) frame_retain(wish->full);
    TAILQ_INSERT_TAIL(&reader->renditions, added, link);
    pthread_cond_signal(&reader->work);
    return added;
}

/* ---- The thread ---- */

static void render(rendition *shared) {
    frame *full = shared->wish.full;
    shared->wish.full = NULL;
    if (full || session_read_frame(shared->wish.source, shared->wish.number, &full, &shared->why) == DRENCH_OK)
        encoding_make(full, shared->wish.form, &shared->result, &shared->why);
    frame_release(full);
}

static void *serve_orders(void *context) {
    frame_reader *reader = context;
    pthread_mutex_lock(&reader->lock);
    for (rendition *shared; (shared = await_work(reader));) {
        shared->stage = IN_HAND;
        pthread_mutex_unlock(&reader->lock);
        render(shared);
        pthread_mutex_lock(&reader->lock);
        shared->stage = READY;
        for (const frame_order *order = LIST_FIRST(&shared->orders); order; order = LIST_NEXT(order, link))
            order->watcher->changed(order->watcher->context);
        free_if_unwanted(reader, shared);
    }
    pthread_mutex_unlock(&reader->lock);
    return NULL;
}

/* ---- Any other thread ---- */

static void free_reader(frame_reader *reader) {
    pthread_cond_destroy(&reader->work);
    pthread_mutex_destroy(&reader->lock);
    free(reader);
}

drench_status frame_reader_start(frame_reader **out, fault *why) {
    *out = NULL;
    frame_reader *reader = calloc(1, sizeof *reader);
    if (!reader) return fault_no_memory(why, "the frame reader");
    TAILQ_INIT(&reader->renditions);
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

frame_order *frame_reader_order(frame_reader *reader, const frame_wish *wish, const session_watcher *watcher) {
    frame_order *order = malloc(sizeof *order);
    if (!order) return NULL;
    pthread_mutex_lock(&reader->lock);
    *order = (frame_order){.shared = rendition_for(reader, wish), .watcher = watcher};
    if (order->shared) LIST_INSERT_HEAD(&order->shared->orders, order, link);
    pthread_mutex_unlock(&reader->lock);
    if (order->shared) return order;
    free(order);
    return NULL;
}

bool frame_reader_collect(frame_reader *reader, const frame_order *order, frame **out, fault *why) {
    pthread_mutex_lock(&reader->lock);
    bool ready = order->shared->stage == READY;
    pthread_mutex_unlock(&reader->lock);
    if (!ready) return false;
    *out = order->shared->result;
    if (!*out) *why = order->shared->why;
    return true;
}

void frame_reader_release(frame_reader *reader, frame_order *order) {
    if (!order) return;
    pthread_mutex_lock(&reader->lock);
    LIST_REMOVE(order, link);
    free_if_unwanted(reader, order->shared);
    pthread_mutex_unlock(&reader->lock);
    free(order);
}
