/* The tensors of a frame, read in place. A frame may come from anyone's recording, so nothing in it is trusted. */
#ifndef RECORD_FRAME_VIEW_H
#define RECORD_FRAME_VIEW_H

#include "base/list.h"
#include "record/frame.h"

typedef struct {
    tensor_info info; /* shape[1] is 0 for rank 1 */
    const void *data; /* in the frame, and aligned for its type */
} frame_tensor;

/* Start one zeroed. It may be filled again and again, and lasts no longer than its frame. */
typedef struct {
    LIST(frame_tensor) tensors; /* sorted by name; those of a type or rank that this release lacks are left out */
    double time;                /* s */
} frame_view;

/* DRENCH_INVALID if the frame is not sound. */
drench_status frame_view_read(frame_view *view, const frame *source, fault *why);

void frame_view_free(frame_view *view);

/* NULL if the frame has no such tensor. */
const frame_tensor *frame_view_find(const frame_view *view, const char *name);

#endif
