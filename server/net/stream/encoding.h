/* A frame in the form that a viewer asks for (api/stream.md). */
#ifndef NET_STREAM_ENCODING_H
#define NET_STREAM_ENCODING_H

#include "record/frame.h"

#include <stdint.h>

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

/* Choosing the particles that a viewer with max_particles gets. */

/* Writes to `rows`, in order, the `wanted` rows whose ids rank first, for 0 < wanted < count. A rank is a hash of the
 * id alone, so the choice is spread evenly through the liquid, and changes only as particles come and go. */
void sample_choose(const int64_t *ids, int count, int wanted, int32_t *rows);

#endif
