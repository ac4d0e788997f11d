#include "net/stream/frame_reader.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/queue.h>

/* Each has a thread, so that a frame which is at hand never waits behind a read from the disk. */
typedef enum { FROM_DISK, FROM_MEMORY, LANES } lane_kind;

typedef struct {
    frame_reader *reader;
    lane_kind kind;
    pthread_t thread;
    pthread_cond_t work;
} lane;

/* One frame in one form. */
typedef struct rendition {
    frame_wish wish; /* it holds the source, and the full frame until it has been encoded */
    lane_kind kind;
    enum { WAITING, IN_HAND, READY } phase;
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
    lane lanes[LANES];
    int started; /* how many of them */
    pthread_mutex_t lock;
    TAILQ_HEAD(, rendition) renditions; /* oldest first */
    bool stopping;
};

/* ---- Under the lock ---- */

static void free_if_unwanted(frame_reader *reader, rendition *shared) {
    if (!LIST_EMPTY(&shared->orders) || shared->phase == IN_HAND) return;
    TAILQ_REMOVE(&reader->renditions, shared, link);
    frame_release(shared->result);
    frame_release(shared->wish.full);
    session_release(shared->wish.source);
    free(shared);
}

/* NULL when it is time to stop. */
static rendition *await_work(lane *self) {
    frame_reader *reader = self->reader;
    for (; !reader->stopping; pthread_cond_wait(&self->work, &reader->lock))
        for (rendition *at = TAILQ_FIRST(&reader->renditions); at; at = TAILQ_NEXT(at, link))
            if (at->phase == WAITING && at->kind == self->kind) return at;
    return NULL;
}

/* One that has failed is not shared any further, since the cause may pass. */
static bool can_serve(const rendition *shared, const frame_wish *wish) {
    if (shared->wish.source != wish->source || shared->wish.number != wish->number ||
        !frame_form_equals(shared->wish.form, wish->form))
        return false;
    return shared->phase == READY ? shared->result != NULL : shared->kind == FROM_MEMORY || !wish->full;
}

/* NULL if memory ran out. */
static rendition *rendition_for(frame_reader *reader, const frame_wish *wish) {
    for (rendition *at = TAILQ_FIRST(&reader->renditions); at; at = TAILQ_NEXT(at, link))
        if (can_serve(at, wish)) return at;
    rendition *added = malloc(sizeof *added);
    if (!added) return NULL;
    *added = (rendition){.wish = *wish, .kind = wish->full ? FROM_MEMORY : FROM_DISK};
    session_retain(wish->source);
    if (wish->full) frame_retain(wish->full);
    TAILQ_INSERT_TAIL(&reader->renditions, added, link);
    pthread_cond_signal(&reader->lanes[added->kind].work);
    return added;
}

/* ---- The threads ---- */

static void render(rendition *shared) {
    frame *full = shared->wish.full;
    shared->wish.full = NULL;
    if (full || session_read_frame(shared->wish.source, shared->wish.number, &full, &shared->why) == DRENCH_OK)
        encoding_make(full, shared->wish.form, &shared->result, &shared->why);
    frame_release(full);
}

static void *serve_orders(void *context) {
    lane *self = context;
    frame_reader *reader = self->reader;
    pthread_mutex_lock(&reader->lock);
    for (rendition *shared; (shared = await_work(self));) {
        shared->phase = IN_HAND;
        pthread_mutex_unlock(&reader->lock);
        render(shared);
        pthread_mutex_lock(&reader->lock);
        shared->phase = READY;
        for (const frame_order *order = LIST_FIRST(&shared->orders); order; order = LIST_NEXT(order, link))
            order->watcher->changed(order->watcher->context);
        free_if_unwanted(reader, shared);
    }
    pthread_mutex_unlock(&reader->lock);
    return NULL;
}

/* ---- Any other thread ---- */

drench_status frame_reader_start(frame_reader **out, fault *why) {
    *out = NULL;
    frame_reader *reader = calloc(1, sizeof *reader);
    if (!reader) return fault_no_memory(why, "the frame reader");
    TAILQ_INIT(&reader->renditions);
    pthread_mutex_init(&reader->lock, NULL);
    for (lane_kind kind = 0; kind < LANES; kind++, reader->started++) {
        lane *next = &reader->lanes[kind];
        *next = (lane){.reader = reader, .kind = kind, .work = PTHREAD_COND_INITIALIZER};
        if (pthread_create(&next->thread, NULL, serve_orders, next) != 0) {
            frame_reader_destroy(reader);
            return fault_no_memory(why, "the frame reader's threads");
        }
    }
    *out = reader;
    return DRENCH_OK;
}

void frame_reader_destroy(frame_reader *reader) {
    if (!reader) return;
    pthread_mutex_lock(&reader->lock);
    reader->stopping = true;
    pthread_mutex_unlock(&reader->lock);
    for (int i = 0; i < reader->started; i++) {
        pthread_cond_signal(&reader->lanes[i].work);
        pthread_join(reader->lanes[i].thread, NULL);
        pthread_cond_destroy(&reader->lanes[i].work);
    }
    pthread_mutex_destroy(&reader->lock);
    free(reader);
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
    bool ready = order->shared->phase == READY;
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
