/* Named arrays in one buffer: the form of a saved state (docs/formats.md).
 *
 * One walk over a thing's parts serves to save it and to load it, so the two cannot drift apart. After the first
 * failure every call does nothing, and an array that is refused leaves its place as it was.
 *
 * Some arrays are lasting: every later release reads them, so their names and meanings are fixed. The rest are warm
 * starts, which only the release that wrote them reads. */
#ifndef BASE_SNAPSHOT_H
#define BASE_SNAPSHOT_H

#include "base/fault.h"
#include "base/list.h"

#include <stdint.h>

enum { SNAPSHOT_VERSION = 1 };

typedef struct snapshot snapshot;

typedef void snapshot_serializer(snapshot *state, void *context);

/* The walk is taken twice, first to measure. The caller frees *bytes, which is NULL on failure. */
drench_status snapshot_save(snapshot_serializer *walk, void *context, void **bytes, size_t *size, fault *why);

/* DRENCH_INVALID if the bytes are damaged or newer, or are not what the walk wants. */
drench_status snapshot_load(snapshot_serializer *walk, void *context, const void *bytes, size_t size, fault *why);

/* Makes a snapshot load as another release's would: without its warm starts. */
void snapshot_drop_warm_starts(void *bytes, size_t size);

/* Writes the checksum that a snapshot ends with. */
void snapshot_seal(void *bytes, size_t size);

/* ---- For a walk ---- */

/* False once it has failed. */
bool snapshot_is_loading(const snapshot *state);

/* Whether warm starts are to be walked. */
bool snapshot_is_warm(const snapshot *state);

/* Sets what the next names begin with. */
void snapshot_enter(snapshot *state, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Each fails the walk unless its condition holds, and returns whether the walk goes on. */
bool snapshot_expect(snapshot *state, bool sound, const char *name);
bool snapshot_has_memory(snapshot *state, bool enough);

/* Fails the walk with this cause. */
void snapshot_fail(snapshot *state, const fault *cause);

typedef enum { SNAPSHOT_U8 = 1, SNAPSHOT_I32, SNAPSHOT_I64, SNAPSHOT_F32, SNAPSHOT_F64 } snapshot_type;

/* What an array's values may be. A float may be anything but NaN. */
typedef struct {
    snapshot_type type;
    int64_t low, high;
} snapshot_kind;

#define SNAPSHOT_BYTES ((snapshot_kind){SNAPSHOT_U8, 0, UINT8_MAX})
#define SNAPSHOT_FLAGS ((snapshot_kind){SNAPSHOT_U8, 0, 1})
#define SNAPSHOT_INTS(low, high) ((snapshot_kind){SNAPSHOT_I32, low, high})
#define SNAPSHOT_ANY_INTS SNAPSHOT_INTS(INT32_MIN, INT32_MAX)
#define SNAPSHOT_LONGS ((snapshot_kind){SNAPSHOT_I64, INT64_MIN / 4, INT64_MAX / 4})
#define SNAPSHOT_COUNTS ((snapshot_kind){SNAPSHOT_I64, 0, INT64_MAX / 4})
#define SNAPSHOT_FLOATS ((snapshot_kind){.type = SNAPSHOT_F32})
#define SNAPSHOT_DOUBLES ((snapshot_kind){.type = SNAPSHOT_F64})

/* Where an array's rows are in memory. Sizes are bytes. */
typedef struct {
    void *base;
    size_t offset, width, stride, count;
    const int32_t *order; /* row i is at order[i]; NULL for i */
} snapshot_rows;

void snapshot_array(snapshot *state, const char *name, snapshot_kind kind, snapshot_rows rows);

/* A variable; `count` items; and one member of each of `count` structs. */
#define SNAPSHOT_ONE(variable) SNAPSHOT_ITEMS(&(variable), 1)
#define SNAPSHOT_ITEMS(items, count) \
    ((snapshot_rows){(items), 0, sizeof *(items), sizeof *(items), (size_t)(count), NULL})
#define SNAPSHOT_COLUMN(items, count, member)                                                                   \
    ((snapshot_rows){(items), offsetof(__typeof__(*(items)), member), sizeof((items)->member), sizeof *(items), \
                     (size_t)(count), NULL})

/* When loading, the rows that an array has, or -1 if it is absent. Otherwise `count`. */
int snapshot_length(snapshot *state, const char *name, int count);

/* When loading, gives a list as many zeroed items as the array of this name has rows. False once the walk has failed.
 */
#define SNAPSHOT_LIST(state, name, list) \
    snapshot_fit(state, name, &(list)->at, &(list)->count, &(list)->capacity, sizeof *(list)->at)
bool snapshot_fit(snapshot *state, const char *name, void *items, int *count, int *capacity, size_t item_size);

/* Saves these bytes or, when loading, points to them where they lie. */
void snapshot_text(snapshot *state, const char *name, const char **bytes, size_t *size);

#endif
