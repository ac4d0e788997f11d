/* A frame in the form that a viewer asks for (api/stream.md). */
#ifndef NET_ENCODING_H
#define NET_ENCODING_H

#include "record/frame.h"

/* Zeroed, it is the frame as it was recorded. */
typedef struct {
    bool compact;
    bool omits_triangles; /* and UVs: for a compact viewer that has them */
    int max_particles;    /* 0 for all */
} frame_form;

static inline bool frame_form_equals(frame_form a, frame_form b) {
    return a.compact == b.compact && a.omits_triangles == b.omits_triangles && a.max_particles == b.max_particles;
}

/* The caller releases *out, which may be `full` itself, and is NULL on failure. */
drench_status encoding_make(frame *full, frame_form form, frame **out, fault *why);

/* Whether a compact frame has the triangles of any cloth. */
bool encoding_has_triangles(const frame *any);

#endif
