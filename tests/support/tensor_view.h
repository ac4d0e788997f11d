/* A strict reader of safetensors buffers, which shares no code with the writer. */
#ifndef SUPPORT_TENSOR_VIEW_H
#define SUPPORT_TENSOR_VIEW_H

#include <cjson/cJSON.h>

typedef struct {
    cJSON *header; /* the caller deletes it */
    const unsigned char *body;
} tensor_view;

/* Fails the test unless the tensors are aligned, have the sizes of their shapes, and fill the buffer exactly. */
tensor_view tensor_view_of(const void *bytes, size_t size);

const char *tensor_view_metadata(const tensor_view *view, const char *key);

/* The tensor's data. Fails the test unless it has that type and shape; `columns` is 0 for one dimension. */
const void *tensor_view_data(const tensor_view *view, const char *name, const char *type, int rows, int columns);

#endif
