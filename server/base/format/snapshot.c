/* The buffer is a file_head, then each array as an array_head, its name and its values, and last a checksum. */
#include "base/format/snapshot.h"

#include "base/check.h"
#include "base/host.h"

#include <drench/version.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "values are stored as they lie in memory");

enum { WORD = sizeof(uint64_t), LONGEST_NAME = 255 };

/* Rows that are copied, or words that are summed, before the host is asked whether to go on. */
enum { SLICE = 1 << 16 };

static const size_t VALUE_SIZES[] = {
    [SNAPSHOT_U8] = 1, [SNAPSHOT_I32] = 4, [SNAPSHOT_I64] = 8, [SNAPSHOT_F32] = 4, [SNAPSHOT_F64] = 8};

typedef struct {
    char magic[8];
    uint32_t version;
    char release[20];
} file_head;

static const file_head OWN_HEAD = {"DRENCHSV", SNAPSHOT_VERSION, DRENCH_VERSION};

/* Its name follows, and then its values, each padded with zeros to a whole word. */
typedef struct {
    uint16_t name_length, type;
    uint32_t width;
    uint64_t rows;
} array_head;

typedef struct {
    array_head head;
    const char *name, *values;
} stored_array;

struct snapshot {
    bool loading, warm;
    /* A save. */
    char *out;             /* NULL while it is being measured */
    size_t size, capacity; /* bytes: of the arrays so far, and of `out` */
    /* A load. */
    LIST(stored_array) arrays;
    int next; /* where a look-up starts: arrays are nearly always asked for in their stored order */
    /* Either. */
    char name[LONGEST_NAME + 1]; /* the prefix, and then the name in hand */
    size_t prefix_length;
    fault failure;
};

static size_t padded(size_t size) { return (size + WORD - 1) / WORD * WORD; }

static bool is_ok(const snapshot *state) { return state->failure.status == DRENCH_OK; }

bool snapshot_is_loading(const snapshot *state) { return state->loading && is_ok(state); }

bool snapshot_is_warm(const snapshot *state) { return state->warm && is_ok(state); }

void snapshot_enter(snapshot *state, const char *format, ...) {
    va_list values;
    va_start(values, format);
    (void)vsnprintf(state->name, sizeof state->name, format, values);
    va_end(values);
    state->prefix_length = strlen(state->name);
}

static const char *full_name(snapshot *state, const char *name) {
    (void)snprintf(state->name + state->prefix_length, sizeof state->name - state->prefix_length, "%s", name);
    return state->name;
}

bool snapshot_expect(snapshot *state, bool condition, const char *name) {
    if (!condition && is_ok(state))
        fault_set(&state->failure, DRENCH_INVALID, "the saved state is damaged, or from another scene, at \"%s\"",
                  full_name(state, name));
    return is_ok(state);
}

bool snapshot_has_memory(snapshot *state, bool enough) {
    if (!enough && is_ok(state)) fault_no_memory(&state->failure, "a saved state");
    return is_ok(state);
}

void snapshot_fail(snapshot *state, const fault *cause) {
    ASSERT(cause->status != DRENCH_OK);
    if (is_ok(state)) state->failure = *cause;
}

static char *row_at(const snapshot_rows *rows, size_t row) {
    return (char *)rows->base + rows->offset + (rows->order ? (size_t)rows->order[row] : row) * rows->stride;
}

static bool is_contiguous(const snapshot_rows *rows) { return rows->width == rows->stride && !rows->order; }

/* How many rows to copy next, from `first`. 0 after the last row, after a failure, or if the host has stopped, which is
 * itself a failure. */
static size_t slice_from(snapshot *state, const snapshot_rows *rows, size_t first) {
    if (first == rows->count || !is_ok(state) || host_check(&state->failure) != DRENCH_OK) return 0;
    return rows->count - first < SLICE ? rows->count - first : SLICE;
}

/* Rotate, xor and multiply by an odd number. Each is one to one, so a change to any one word changes the sum. If the
 * host stops, the sum is left unfinished. */
static uint64_t checksum(const char *bytes, size_t size) {
    uint64_t sum = size;
    for (size_t at = 0; at + WORD <= size; at += WORD) {
        if (at / WORD % SLICE == 0 && host_has_stopped()) break;
        uint64_t word;
        memcpy(&word, bytes + at, WORD);
        sum = ((sum << 29 | sum >> 35) ^ word) * 0x9E3779B97F4A7C15U;
    }
    return sum;
}

/* ---- Saving ---- */

void snapshot_seal(void *bytes, size_t size) {
    ASSERT(size >= WORD);
    const uint64_t sum = checksum(bytes, size - WORD);
    memcpy((char *)bytes + size - WORD, &sum, WORD);
}

void snapshot_drop_warm_starts(void *bytes, size_t size) {
    ASSERT(size >= sizeof OWN_HEAD + WORD);
    memset((char *)bytes + offsetof(file_head, release), 0, sizeof OWN_HEAD.release);
    snapshot_seal(bytes, size);
}

static void write_array(snapshot *state, const char *name, snapshot_type type, const snapshot_rows *rows) {
    const array_head head = {(uint16_t)strlen(name), (uint16_t)type, (uint32_t)rows->width, rows->count};
    const size_t start = state->size, values = start + sizeof head + padded(head.name_length);
    state->size = values + padded(rows->width * rows->count);
    if (!state->out) return;
    ASSERT(state->size + WORD <= state->capacity); /* the serializer names no more than it did when measuring */
    memcpy(state->out + start, &head, sizeof head);
    memcpy(state->out + start + sizeof head, name, head.name_length);
    for (size_t first = 0, count; (count = slice_from(state, rows, first)) > 0; first += count) {
        const size_t together = is_contiguous(rows) ? count : 1;
        for (size_t row = first; row < first + count; row += together)
            memcpy(state->out + values + row * rows->width, row_at(rows, row), together * rows->width);
    }
}

/* Sets *size. Unless `out` is NULL, it also writes there, and *size comes as the size of `out`. */
static drench_status write_all(snapshot_serializer *serialize, void *context, char *out, size_t *size, fault *why) {
    snapshot state = {.warm = true, .out = out, .size = sizeof OWN_HEAD, .capacity = out ? *size : 0};
    if (out) memcpy(out, &OWN_HEAD, sizeof OWN_HEAD);
    serialize(&state, context);
    ASSERT(!out || !is_ok(&state) || state.size + WORD == state.capacity);
    *size = state.size + WORD;
    if (!is_ok(&state)) *why = state.failure;
    return state.failure.status;
}

drench_status snapshot_save(snapshot_serializer *serialize, void *context, void **bytes, size_t *size, fault *why) {
    *bytes = NULL;
    drench_status status = write_all(serialize, context, NULL, size, why);
    if (status != DRENCH_OK) return status;
    char *out = host_charge(*size) ? calloc(*size, 1) : NULL;
    if (!out) return fault_no_memory(why, "a saved state");
    status = write_all(serialize, context, out, size, why);
    if (status == DRENCH_OK) snapshot_seal(out, *size);
    if (status == DRENCH_OK) status = host_check(why);
    if (status == DRENCH_OK)
        *bytes = out;
    else
        memory_give_back(out, *size);
    return status;
}

/* ---- Loading ---- */

static drench_status damaged(fault *why) { return fault_set(why, DRENCH_INVALID, "the saved state is damaged"); }

static drench_status check_head(snapshot *state, const char *bytes, size_t size) {
    file_head head;
    uint64_t sum;
    if (size < sizeof head + WORD || memcmp(bytes, OWN_HEAD.magic, sizeof head.magic) != 0)
        return fault_set(&state->failure, DRENCH_INVALID, "this is not a saved state");
    memcpy(&head, bytes, sizeof head);
    memcpy(&sum, bytes + size - WORD, WORD);
    if (head.version > SNAPSHOT_VERSION)
        return fault_set(&state->failure, DRENCH_INVALID,
                         "the saved state has format version %u, and this release reads up to %d: upgrade Drench",
                         head.version, SNAPSHOT_VERSION);
    state->warm = memcmp(head.release, OWN_HEAD.release, sizeof head.release) == 0;
    return size % WORD == 0 && sum == checksum(bytes, size - WORD) ? DRENCH_OK : damaged(&state->failure);
}

/* Finds where each array is, and checks that it lies within the buffer. */
static drench_status list_arrays(snapshot *state, const char *at, const char *end) {
    while (at < end) {
        stored_array found;
        if ((size_t)(end - at) < sizeof found.head) return damaged(&state->failure);
        memcpy(&found.head, at, sizeof found.head);
        found.name = at + sizeof found.head;
        if ((size_t)(end - found.name) < padded(found.head.name_length)) return damaged(&state->failure);
        found.values = found.name + padded(found.head.name_length);
        if (found.head.width == 0 || found.head.rows > (size_t)(end - found.values) / found.head.width)
            return damaged(&state->failure);
        if (!list_push(&state->arrays, found)) return fault_no_memory(&state->failure, "a saved state");
        at = found.values + padded(found.head.rows * found.head.width);
    }
    return DRENCH_OK;
}

drench_status snapshot_load(snapshot_serializer *serialize, void *context, const void *bytes, size_t size, fault *why) {
    snapshot state = {.loading = true};
    if (check_head(&state, bytes, size) == DRENCH_OK &&
        list_arrays(&state, (const char *)bytes + sizeof OWN_HEAD, (const char *)bytes + size - WORD) == DRENCH_OK)
        serialize(&state, context);
    list_free(&state.arrays);
    if (!is_ok(&state)) *why = state.failure;
    return state.failure.status;
}

static const stored_array *find(snapshot *state, const char *name) {
    const size_t length = strlen(full_name(state, name));
    for (int tried = 0; tried < state->arrays.count; tried++) {
        const stored_array *found = &state->arrays.at[state->next];
        if (found->head.name_length == length && memcmp(found->name, state->name, length) == 0) return found;
        state->next = (state->next + 1) % state->arrays.count;
    }
    return NULL;
}

static bool values_pass(snapshot_kind kind, const char *at, const char *end) {
    bool pass = true;
    for (; at < end; at += VALUE_SIZES[kind.type]) {
        union {
            uint8_t u8;
            int32_t i32;
            int64_t i64;
            float f32;
            double f64;
        } value = {.i64 = 0};
        memcpy(&value, at, VALUE_SIZES[kind.type]);
        int64_t whole = kind.type == SNAPSHOT_I32 ? value.i32 : value.i64;
        pass &= kind.type == SNAPSHOT_F32   ? !isnan(value.f32)
                : kind.type == SNAPSHOT_F64 ? !isnan(value.f64)
                                            : whole >= kind.low && whole <= kind.high;
    }
    return pass;
}

static void read_array(snapshot *state, const char *name, snapshot_kind kind, const snapshot_rows *rows) {
    const stored_array *found = find(state, name);
    snapshot_expect(state,
                    found && found->head.type == kind.type && found->head.width == rows->width &&
                        found->head.rows == rows->count,
                    name);
    for (size_t first = 0, count; found && (count = slice_from(state, rows, first)) > 0; first += count) {
        const char *values = found->values + first * rows->width;
        if (!snapshot_expect(state, values_pass(kind, values, values + count * rows->width), name)) return;
        const size_t together = is_contiguous(rows) ? count : 1;
        for (size_t row = 0; row < count; row += together)
            memcpy(row_at(rows, first + row), values + row * rows->width, together * rows->width);
    }
}

/* ---- Either ---- */

void snapshot_array(snapshot *state, const char *name, snapshot_kind kind, snapshot_rows rows) {
    ASSERT(kind.type >= SNAPSHOT_U8 && kind.type <= SNAPSHOT_F64);
    ASSERT(rows.width > 0 && rows.width % VALUE_SIZES[kind.type] == 0 && rows.width <= rows.stride);
    if (!is_ok(state)) return;
    if (state->loading)
        read_array(state, name, kind, &rows);
    else
        write_array(state, full_name(state, name), kind.type, &rows);
}

int snapshot_length(snapshot *state, const char *name, int count) {
    if (!state->loading) return count;
    const stored_array *found = is_ok(state) ? find(state, name) : NULL;
    return found && found->head.rows <= INT_MAX / 2 ? (int)found->head.rows : -1;
}

bool snapshot_fit(snapshot *state, const char *name, void *items, int *count, int *capacity, size_t item_size) {
    if (!snapshot_is_loading(state)) return is_ok(state);
    const int wanted = snapshot_length(state, name, 0);
    if (!snapshot_expect(state, wanted >= 0, name) ||
        !snapshot_has_memory(state, wanted <= *capacity || list_grow(items, capacity, 0, wanted, item_size)))
        return false;
    void *first;
    memcpy(&first, items, sizeof first);
    if (wanted > 0) memset(first, 0, (size_t)wanted * item_size);
    *count = wanted;
    return true;
}

void snapshot_text(snapshot *state, const char *name, const char **bytes, size_t *size) {
    if (!state->loading) {
        snapshot_array(state, name, SNAPSHOT_BYTES, SNAPSHOT_ITEMS((char *)*bytes, *size));
        return;
    }
    const stored_array *found = find(state, name);
    if (!snapshot_expect(state, found && found->head.width == 1, name) || !found) return;
    *bytes = found->values;
    *size = found->head.rows;
}
