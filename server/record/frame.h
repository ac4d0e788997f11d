/* One frame as a safetensors buffer (docs/formats.md). It never changes once made, so threads may share it. */
#ifndef RECORD_FRAME_H
#define RECORD_FRAME_H

#include "base/format/record_plan.h"
#include "world/world.h"

#include <cjson/cJSON.h>

typedef struct frame frame;

typedef struct {
    const char *name;
    size_t width; /* bytes */
} frame_type;

enum { FRAME_TYPE_COUNT = TENSOR_I64 + 1 };

/* By tensor_type. */
extern const frame_type FRAME_TYPES[FRAME_TYPE_COUNT];

/* The world's current frame in the `full` encoding, with `stats_json` copied into it. The caller holds the one
 * reference to *out, which is NULL on failure. */
drench_status frame_capture(world *sim, const char *stats_json, frame **out, fault *why);

/* The same, with only the tensors that `kept` wants of this frame, in a run that ends at `last_frame`. */
drench_status frame_capture_part(world *sim, const char *stats_json, const record_plan *kept, int64_t last_frame,
                                 frame **out, fault *why);

/* For a reader of stored frames: room for `size` bytes, to be written through *bytes before the frame is shared.
 * NULL if memory ran out. */
frame *frame_allocate(int64_t number, const char *stats_json, size_t size, unsigned char **bytes);

/* Likewise before it is shared: gives it the stats that its header holds, which may move it. DRENCH_INVALID if there
 * are none. */
drench_status frame_take_own_stats(frame **unshared);

/* Its header, for the caller to delete, and the offset at which its tensors start. NULL if it has no sound one. */
cJSON *frame_parse_header(const frame *shared, size_t *body_offset);

/* Takes another reference, and returns `shared`. */
frame *frame_retain(frame *shared);

/* Drops a reference. Accepts NULL. */
void frame_release(frame *shared);

int64_t frame_number(const frame *shared);
size_t frame_size(const frame *shared);

/* These last as long as the reference. */
const unsigned char *frame_bytes(const frame *shared);
const char *frame_stats(const frame *shared);

/* ---- Writing a frame: the safetensors header, and each tensor's place behind it ---- */

typedef struct {
    char name[TENSOR_NAME_SIZE];
    frame_type type;       /* 8 bytes wide at most */
    int64_t rows, columns; /* no columns for a tensor of rank 1 */
    size_t offset;         /* from the end of the header; frame_lay_out sets this and `data` */
    void *data;
} frame_part;

typedef struct {
    int64_t number;
    double time; /* s */
    const char *encoding, *stats_json;
} frame_heading;

frame_part frame_part_like(const tensor_info *info);

/* A frame whose tensors are to be written through each part's `data` before it is shared. NULL if memory ran out. */
frame *frame_lay_out(const frame_heading *heading, frame_part *parts, int count);

#endif
