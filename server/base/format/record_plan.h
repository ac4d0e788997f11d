/* What a recording keeps of its run: a job's `record`. Zeroed, it keeps everything. Every frame's stats are kept. */
#ifndef BASE_FORMAT_RECORD_PLAN_H
#define BASE_FORMAT_RECORD_PLAN_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { RECORD_PLAN_TEXT_SIZE = 4096 };

typedef struct {
    int every;                           /* frames from one that has tensors to the next; 0 means 1 */
    char tensors[RECORD_PLAN_TEXT_SIZE]; /* patterns, each followed by a comma; "" for all, and "," for none */
} record_plan;

/* The last frame is kept wherever it falls. */
static inline bool record_plan_keeps_frame(const record_plan *plan, int64_t number, int64_t last_frame) {
    return plan->every <= 1 || number % plan->every == 0 || number == last_frame;
}

/* A pattern is a tensor's name or its first dot-separated fields, any of which may be `*`. It ends at a comma or a
 * terminator. */
static inline bool record_pattern_matches(const char *pattern, const char *name) {
    for (;;) {
        size_t pattern_length = strcspn(pattern, ".,"), name_length = strcspn(name, ".");
        bool is_any = pattern_length == 1 && pattern[0] == '*';
        if (!is_any && (pattern_length != name_length || memcmp(pattern, name, name_length) != 0)) return false;
        if (pattern[pattern_length] != '.') return true;
        if (name[name_length] != '.') return false;
        pattern += pattern_length + 1;
        name += name_length + 1;
    }
}

static inline bool record_plan_keeps_tensor(const record_plan *plan, const char *name) {
    for (const char *pattern = plan->tensors, *end; (end = strchr(pattern, ',')); pattern = end + 1)
        if (record_pattern_matches(pattern, name)) return true;
    return plan->tensors[0] == '\0';
}

#endif
