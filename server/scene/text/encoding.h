/* What a text's first bytes say of its encoding. This is the one place that knows byte-order marks. */
#ifndef SCENE_TEXT_ENCODING_H
#define SCENE_TEXT_ENCODING_H

#include <stdbool.h>
#include <stddef.h>

#define TEXT_ENCODING_WIDE "the text is UTF-16 or UTF-32 (\"Unicode\" on Windows): save it as UTF-8"

typedef struct {
    size_t mark_bytes; /* of UTF-8's byte-order mark, which a reader passes over; 0 if there is none */
    bool is_wide;      /* UTF-16 or UTF-32, which a reader refuses with TEXT_ENCODING_WIDE */
} text_encoding;

/* The bytes need no terminator. */
text_encoding text_encoding_of(const char *bytes, size_t length);

#endif
