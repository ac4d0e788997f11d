/* The thread that fetches old frames for viewers, so that the thread which serves them all never waits for a disk. */
#ifndef NET_FRAME_READER_H
#define NET_FRAME_READER_H

#include "session/session.h"

typedef struct frame_reader frame_reader;
typedef struct frame_order frame_order;

drench_status frame_reader_start(frame_reader **out, fault *why);

/* Accepts NULL. Every order must have been collected or cancelled. */
void frame_reader_destroy(frame_reader *reader);

/* Orders are served in turn, and `watcher` is called when this one is ready. It is borrowed until the order is
 * collected or cancelled. NULL if memory ran out. */
frame_order *frame_reader_order(frame_reader *reader, session *source, int64_t number, const session_watcher *watcher);

/* False if the order is not ready. Otherwise it is freed, and the caller releases *out or, if that is NULL, has *why.
 */
bool frame_reader_collect(frame_reader *reader, frame_order *order, frame **out, fault *why);

/* Frees the order, ready or not, without waiting. */
void frame_reader_cancel(frame_reader *reader, frame_order *order);

#endif
