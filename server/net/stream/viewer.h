/* One viewer's place in a session: which message it gets next (api/stream.md). It is a cursor, never a queue, so a
 * viewer that stalls holds one frame. It knows nothing of sockets, and never waits. One thread at a time. */
#ifndef NET_STREAM_VIEWER_H
#define NET_STREAM_VIEWER_H

#include "net/stream/frame_reader.h"

typedef struct viewer viewer;

typedef struct {
    int64_t from;     /* or SESSION_NEWEST */
    bool every_frame; /* needs a recorded session */
    const char *root; /* for the session's url */
    bool compact;
    int max_particles; /* 0 for all */
} viewer_options;

typedef enum {
    VIEWER_WAIT, /* nothing, until the viewer says that something has changed */
    VIEWER_EVENT,
    VIEWER_FRAME,
    VIEWER_DONE,  /* follows the `end` event */
    VIEWER_BROKEN /* the bytes say why */
} viewer_message_kind;

typedef struct {
    viewer_message_kind kind;
    const void *bytes; /* the viewer's, until the next call */
    size_t size;
} viewer_message;

/* This one call may wait for the disk, to read the scene. *out is NULL on failure. */
drench_status viewer_create(session *watched, const viewer_options *options, viewer **out, fault *why);

/* From now until the viewer is destroyed, `changed` is called as for a session_watcher whenever viewer_next may have
 * more. `reader` is borrowed. */
void viewer_start(viewer *self, frame_reader *reader, void (*changed)(void *context), void *context);

viewer_message viewer_next(viewer *self);

/* Accepts NULL. */
void viewer_destroy(viewer *self);

#endif
