#include "net/stream/encoding.h"

#include "math/random.h"
#include "record/frame.h"
#include "record/frame_view.h"

#include <math.h>
#include <string.h>

static const frame_type U8 = {"U8", 1}, U16 = {"U16", 2};

/* The particles that are sent. A recording may keep only some tensors, so any of these may be NULL. */
typedef struct {
    const float *position, *velocity;
    int total, count;
    int32_t *rows; /* NULL for all of them */
} chosen_liquid;

static size_t row_of(const chosen_liquid *liquid, int index) { return liquid->rows ? liquid->rows[index] : index; }

static bool is_liquid(const frame_tensor *tensor) { return strncmp(tensor->info.name, "liquid.", 7) == 0; }

static const void *liquid_data(const frame_view *view, const char *name, tensor_type type, int columns, int rows) {
    const frame_tensor *found = frame_view_find(view, name);
    bool fits = found && found->info.type == type && found->info.shape[0] == rows && found->info.shape[1] == columns;
    return fits ? found->data : NULL;
}

/* Without ids, the rows are evenly spaced. False if memory ran out. */
static bool choose_liquid(const frame_view *view, int most, chosen_liquid *out) {
    for (int i = 0; i < view->tensors.count; i++)
        if (is_liquid(&view->tensors.at[i])) out->count = out->total = (int)view->tensors.at[i].info.shape[0];
    out->position = liquid_data(view, "liquid.position", TENSOR_F32, 3, out->total);
    out->velocity = liquid_data(view, "liquid.velocity", TENSOR_F32, 3, out->total);
    if (most == 0 || out->total <= most) return true;
    out->count = most;
    out->rows = malloc((size_t)most * sizeof *out->rows);
    if (!out->rows) return false;
    const int64_t *ids = liquid_data(view, "liquid.id", TENSOR_I64, 0, out->total);
    if (ids)
        sample_choose(ids, out->total, most, out->rows);
    else
        for (int i = 0; i < most; i++) out->rows[i] = (int32_t)((int64_t)i * out->total / most);
    return true;
}

/* ---- The compact liquid ---- */

enum { RANGE, POSITION, SPEED, COMPACT_PARTS };

/* x, y, z and the speed. */
static void read_particle(const chosen_liquid *liquid, int index, float out[4]) {
    size_t at = 3 * row_of(liquid, index);
    memcpy(out, liquid->position + at, sizeof(float[3]));
    const float *velocity = liquid->velocity ? liquid->velocity + at : (const float[3]){0};
    out[3] = sqrtf(velocity[0] * velocity[0] + velocity[1] * velocity[1] + velocity[2] * velocity[2]);
}

static void find_range(const chosen_liquid *liquid, float low[4], float high[4]) {
    for (int k = 0; k < 4; k++) low[k] = high[k] = 0;
    for (int i = 0; i < liquid->count; i++) {
        float values[4];
        read_particle(liquid, i, values);
        for (int k = 0; k < 4; k++) {
            low[k] = i == 0 || values[k] < low[k] ? values[k] : low[k];
            high[k] = i == 0 || values[k] > high[k] ? values[k] : high[k];
        }
    }
    low[3] = 0;
}

/* `share` is from 0 to 1, or is no number where the range is empty. */
static int quantise(float share, int top) { return share > 0 && share <= 1 ? (int)lrintf(share * (float)top) : 0; }

static void write_compact_liquid(const chosen_liquid *liquid, const frame_part parts[COMPACT_PARTS]) {
    float *low = parts[RANGE].data, *high = low + 4;
    uint16_t(*position)[3] = parts[POSITION].data;
    uint8_t *speed = parts[SPEED].data;
    find_range(liquid, low, high);
    for (int i = 0; i < liquid->count; i++) {
        float values[4];
        read_particle(liquid, i, values);
        for (int k = 0; k < 3; k++)
            position[i][k] = (uint16_t)quantise((values[k] - low[k]) / (high[k] - low[k]), UINT16_MAX);
        speed[i] = (uint8_t)quantise(sqrtf(values[3] / high[3]), UINT8_MAX);
    }
}

/* ---- The frame ---- */

static bool is_copied(const frame_tensor *tensor, frame_form form, const chosen_liquid *liquid) {
    if (is_liquid(tensor)) return !form.compact && tensor->info.shape[0] == liquid->total;
    const char *kind = strrchr(tensor->info.name, '.');
    if (!form.compact || !kind) return true;
    if (strcmp(kind, ".triangles") == 0 || strcmp(kind, ".uv") == 0) return !form.omits_triangles;
    return strcmp(kind, ".velocity") != 0 && strcmp(kind, ".pin_force") != 0;
}

static void copy_tensor(const frame_tensor *tensor, const chosen_liquid *liquid, char *out) {
    if (!is_liquid(tensor) || !liquid->rows) {
        memcpy(out, tensor->data, tensor->info.bytes);
        return;
    }
    size_t width = tensor->info.bytes / (size_t)liquid->total;
    for (int i = 0; i < liquid->count; i++)
        out = mempcpy(out, (const char *)tensor->data + width * row_of(liquid, i), width);
}

/* NULL if memory ran out. */
static frame *rewrite(const frame *full, const frame_view *view, frame_form form, const chosen_liquid *liquid) {
    frame_part *parts = calloc((size_t)view->tensors.count + COMPACT_PARTS, sizeof *parts);
    if (!parts) return NULL;
    int first_copy = form.compact && liquid->position ? COMPACT_PARTS : 0, count = first_copy;
    if (first_copy > 0) {
        parts[RANGE] = (frame_part){"liquid.range", FRAME_TYPES[TENSOR_F32], .rows = 2, .columns = 4};
        parts[POSITION] = (frame_part){"liquid.position", U16, .rows = liquid->count, .columns = 3};
        parts[SPEED] = (frame_part){"liquid.speed", U8, .rows = liquid->count};
    }
    for (int i = 0; i < view->tensors.count; i++) {
        const frame_tensor *tensor = &view->tensors.at[i];
        if (!is_copied(tensor, form, liquid)) continue;
        parts[count] = frame_part_like(&tensor->info);
        if (is_liquid(tensor)) parts[count].rows = liquid->count;
        count++;
    }
    frame_heading heading = {frame_number(full), view->time, form.compact ? "compact" : "full", frame_stats(full)};
    frame *made = frame_lay_out(&heading, parts, count);
    if (made && first_copy > 0) write_compact_liquid(liquid, parts);
    for (int i = first_copy; made && i < count; i++)
        copy_tensor(frame_view_find(view, parts[i].name), liquid, parts[i].data);
    free(parts);
    return made;
}

drench_status encoding_make(frame *full, frame_form form, frame **out, fault *why) {
    *out = NULL;
    frame_view view = {0};
    chosen_liquid liquid = {0};
    bool is_plain = frame_form_equals(form, (frame_form){0});
    drench_status status = is_plain ? DRENCH_OK : frame_view_read(&view, full, why);
    if (status == DRENCH_OK && choose_liquid(&view, form.max_particles, &liquid))
        *out = form.compact || liquid.rows ? rewrite(full, &view, form, &liquid) : frame_retain(full);
    free(liquid.rows);
    frame_view_free(&view);
    return status != DRENCH_OK || *out ? status : fault_no_memory(why, "a viewer's frame");
}

bool encoding_has_triangles(const frame *any) {
    static const char KEY[] = ".triangles\":";
    uint64_t header_size = 0;
    memcpy(&header_size, frame_bytes(any), sizeof header_size);
    return memmem(frame_bytes(any) + sizeof header_size, header_size, KEY, strlen(KEY));
}

/* ---- Choosing particles ---- */

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

static uint64_t rank_of(int64_t id) { return random_at(0, (uint64_t)id); }

/* A bound that `wanted` ranks are within, found a digit at a time. Only ids that repeat can put more within it. */
static uint64_t find_bound(const int64_t *ids, int count, int wanted) {
    uint64_t prefix = 0;
    for (int shift = 64 - DIGIT_BITS;; shift -= DIGIT_BITS) {
        int tally[DIGITS] = {0}, digit = 0;
        for (int i = 0; i < count; i++) {
            uint64_t leading = rank_of(ids[i]) >> shift;
            if (leading >> DIGIT_BITS == prefix) tally[leading % DIGITS]++;
        }
        while (tally[digit] < wanted) wanted -= tally[digit++];
        prefix = prefix << DIGIT_BITS | (uint64_t)digit;
        if (tally[digit] == wanted || shift == 0) return prefix << shift | ((UINT64_C(1) << shift) - 1);
    }
}

void sample_choose(const int64_t *ids, int count, int wanted, int32_t *rows) {
    uint64_t bound = find_bound(ids, count, wanted);
    for (int i = 0, chosen = 0; chosen < wanted; i++)
        if (rank_of(ids[i]) <= bound) rows[chosen++] = i;
}
