/* Collects a scene's errors and warnings into a report, each with its place. */
#ifndef SCENE_JSON_FINDINGS_H
#define SCENE_JSON_FINDINGS_H

#include "base/list.h"
#include "scene/json/report.h"

#include <drench/drench.h>
#include <stdbool.h>
#include <stdint.h>

/* One step of a JSON Pointer. Steps live on the stack and become text only when there is something to report.
 * NULL is the whole scene. */
typedef struct place {
    const struct place *parent;
    const char *key; /* NULL for an item of a list */
    int index;
} place;

#define PLACE_KEY(from, name) (&(const place){.parent = (from), .key = (name)})
#define PLACE_ITEM(from, number) (&(const place){.parent = (from), .index = (number)})

/* The caller frees it; NULL if memory ran out. */
char *findings_pointer(const place *at);

enum { FINDINGS_MAX = 200 }; /* errors, and warnings apart */

/* A hash of the place and the words of each of a scene's warnings, those past FINDINGS_MAX too. */
typedef LIST(uint64_t) warning_set;

typedef struct {
    scene_report *report;
    warning_set *raised;      /* gains each warning, unless NULL */
    const warning_set *known; /* sorted; these are left out of the report. NULL for none. */
    bool closed;              /* reading should stop: nothing more is reported */
    bool out_of_memory;
} findings;

void findings_error(findings *found, const place *at, const char *format, ...) __attribute__((format(printf, 3, 4)));
void findings_warn(findings *found, const place *at, const char *format, ...) __attribute__((format(printf, 3, 4)));

void warning_set_sort(warning_set *warnings);

static inline void findings_out_of_memory(findings *found) { found->out_of_memory = found->closed = true; }

/* Whether the value at this place can be relied on: no error lies at it, inside it, or on the way to it. */
bool findings_sound(findings *found, const place *at);

/* DRENCH_OK, DRENCH_SYNTAX, DRENCH_INVALID or DRENCH_NO_MEMORY. */
drench_status findings_status(const findings *found);

/* A user's UTF-8 made fit for a message: cut short between characters, and without control characters. */
typedef struct {
    char text[80];
} excerpt;

excerpt excerpt_of(const char *text);

#endif
