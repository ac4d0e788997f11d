/* Frames as files for other programs (docs/formats.md). */
#ifndef RECORD_EXPORT_H
#define RECORD_EXPORT_H

#include "record/frame.h"

typedef struct {
    const char *name;
    const char *files; /* a shell pattern for what it writes */
    /* Writes one frame's files into `folder`. They appear whole, and replace nothing that holds other data: that is
     * DRENCH_INVALID. NULL for a format that this release lacks. */
    drench_status (*write_frame)(const char *folder, const frame *next, fault *why);
} export_format;

enum { EXPORT_FORMAT_COUNT = 7 };

extern const export_format EXPORT_FORMATS[EXPORT_FORMAT_COUNT];

/* The format whose name is the first `length` bytes of `name`. DRENCH_INVALID if this release has none. */
drench_status export_format_find(const char *name, size_t length, const export_format **out, fault *why);

drench_status export_safetensors_frame(const char *folder, const frame *next, fault *why);

#endif
