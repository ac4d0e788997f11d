/* Named arrays in one buffer: the form of a saved state (docs/formats.md).
 *
 * One function, a serializer, names a thing's arrays both to save them and to load them, so the two cannot drift apart.
 * After the first failure every call does nothing. An array's type and size are checked before any of it is loaded, and
 * no value that is out of range is ever loaded.
 *
 * Some arrays are lasting: every later release reads them, so their names and meanings are fixed. The rest are warm
 * starts, such as a solver's last solution, which only the release that wrote them reads. */
#ifndef BASE_FORMAT_SNAPSHOT_H
#define BASE_FORMAT_SNAPSHOT_H

#include "base/fault.h"
#include "base/list.h"

#include <stdint.h>

enum { SNAPSHOT_VERSION = 1 };

typedef struct snapshot snapshot;

typedef void snapshot_serializer(snapshot *state, void *context);

/* The serializer runs twice, first to measure, and must name the same arrays each time. The caller frees *bytes, which
 * is NULL on failure. */
drench_status snapshot_save(snapshot_serializer *serialize, void *context, void **bytes, size_t *size, fault *why);

/* DRENCH_INVALID if the bytes are damaged or newer, or are not what the serializer asks for. */
drench_status snapshot_load(snapshot_serializer *serialize, void *context, const void *bytes, size_t size, fault *why);

/* Makes a snapshot load as another release's would: without its warm starts. */
void snapshot_drop_warm_starts(void *bytes, size_t size);

/* Writes the checksum in a snapshot's last 8 bytes. */
void snapshot_seal(void *bytes, size_t size);

/* ---- For a serializer ---- */

/* Whether this is a load. False once it has failed. */
bool snapshot_is_loading(const snapshot *state);

/* Whether warm starts are to be serialized: always in a save, and in a load only of this release's own state. */
bool snapshot_is_warm(const snapshot *state);

/* Sets the prefix of the names that follow. */
void snapshot_enter(snapshot *state, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Each fails the save or the load unless its condition holds. Returns false if that has failed, now or before. */
bool snapshot_expect(snapshot *state, bool condition, const char *name);
bool snapshot_has_memory(snapshot *state, bool enough);

/* Fails the save or the load with this cause. */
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
/* These leave headroom, so that sums of loaded values cannot overflow. */
#define SNAPSHOT_LONGS ((snapshot_kind){SNAPSHOT_I64, INT64_MIN / 4, INT64_MAX / 4})
#define SNAPSHOT_COUNTS ((snapshot_kind){SNAPSHOT_I64, 0, INT64_MAX / 4})
#define SNAPSHOT_FLOATS ((snapshot_kind){.type = SNAPSHOT_F32})
#define SNAPSHOT_DOUBLES ((snapshot_kind){.type = SNAPSHOT_F64})

/* Where an array's rows are in memory: row i is the `width` bytes at base + offset + i × stride. */
typedef struct {
    void *base;
    size_t offset, width, stride, count;
    const int32_t *order; /* row i is at order[i]; NULL for i */
} snapshot_rows;

/* Saves these rows, or loads them from a stored array of just this type, width and count. */
void snapshot_array(snapshot *state, const char *name, snapshot_kind kind, snapshot_rows rows);

/* The rows of one variable; of `count` items; and of one member of each of `count` structs. */
#define SNAPSHOT_ONE(variable) SNAPSHOT_ITEMS(&(variable), 1)
#define SNAPSHOT_ITEMS(items, count) \
    ((snapshot_rows){(items), 0, sizeof *(items), sizeof *(items), (size_t)(count), NULL})
#define SNAPSHOT_COLUMN(items, count, member)                                                                   \
    ((snapshot_rows){(items), offsetof(__typeof__(*(items)), member), sizeof((items)->member), sizeof *(items), \
                     (size_t)(count), NULL})

/* When loading, the rows that an array has, or -1 if it is absent. Otherwise `count`. */
int snapshot_length(snapshot *state, const char *name, int count);

/* When loading, gives a list as many zeroed items as the array of this name has rows. False after a failure. */
#define SNAPSHOT_LIST(state, name, list) \
    snapshot_fit(state, name, &(list)->at, &(list)->count, &(list)->capacity, sizeof *(list)->at)
bool snapshot_fit(snapshot *state, const char *name, void *items, int *count, int *capacity, size_t item_size);

/* Saves these bytes or, when loading, points to them where they lie. */
void snapshot_text(snapshot *state, const char *name, const char **bytes, size_t *size);

#endif
