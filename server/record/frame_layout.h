/* Writing a frame: the safetensors header, and each tensor's place behind it. */
#ifndef RECORD_FRAME_LAYOUT_H
#define RECORD_FRAME_LAYOUT_H

#include "record/frame.h"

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
