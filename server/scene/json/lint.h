/* Looks over JSON text before cJSON builds a tree of it. cJSON says neither why nor exactly where text is broken, lets
 * some broken text through, and would allocate 40 times the size of a hostile one. */
#ifndef SCENE_JSON_LINT_H
#define SCENE_JSON_LINT_H

#include <drench/status.h>

#include <stddef.h>

enum { JSON_MAX_DEPTH = 64, JSON_MAX_VALUES = 5000000, JSON_MAX_KEY_BYTES = 256 };

typedef struct {
    drench_status status; /* DRENCH_OK; DRENCH_SYNTAX; DRENCH_INVALID past a limit; DRENCH_NO_MEMORY */
    const char *cause;    /* static text */
    size_t offset;        /* bytes */
} json_flaw;

/* The first place where the text is not UTF-8. */
json_flaw json_lint_encoding(const char *text, size_t length);

/* The first flaw of any kind. `text` has a terminator after its `length` bytes, and no byte-order mark. */
json_flaw json_lint(const char *text, size_t length);

#endif
