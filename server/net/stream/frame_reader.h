/* The threads that fetch and encode frames for viewers, so that neither a run nor the thread which serves them all
 * waits for that. Orders for the same frame in the same form share one result, for as long as any of them is held. */
#ifndef NET_STREAM_FRAME_READER_H
#define NET_STREAM_FRAME_READER_H

#include "net/stream/encoding.h"
#include "session/session.h"

typedef struct frame_reader frame_reader;
typedef struct frame_order frame_order;

typedef struct {
    session *source;
    int64_t number;
    frame_form form;
    frame *full; /* that frame, if it is at hand; or NULL */
} frame_wish;

drench_status frame_reader_start(frame_reader **out, fault *why);

/* Accepts NULL. Every order must have been released. */
void frame_reader_destroy(frame_reader *reader);

/* Orders are served in turn, those with a `full` frame apart from the rest. Unless this one is ready at once, `watcher`
 * is called when it is, and is borrowed until the order is released. NULL if memory ran out. */
frame_order *frame_reader_order(frame_reader *reader, const frame_wish *wish, const session_watcher *watcher);

/* False if the order is not ready. Otherwise *out lasts as long as the order or, if it is NULL, *why is set. */
bool frame_reader_collect(frame_reader *reader, const frame_order *order, frame **out, fault *why);

/* Frees the order, ready or not, without waiting. Accepts NULL. */
void frame_reader_release(frame_reader *reader, frame_order *order);

#endif
