#include "record/frame.h"

#include "base/format/decimal.h"
#include "base/format/json_parse.h"

#include <cjson/cJSON.h>
#include <endian.h>
#include <stdalign.h>
#include <string.h>

/* One allocation: this, the buffer, then the stats and their terminator. */
struct frame {
    atomic_int references;
    int64_t number;
    size_t size;
    alignas(int64_t) unsigned char bytes[];
};

const frame_type FRAME_TYPES[FRAME_TYPE_COUNT] = {
    [TENSOR_F32] = {"F32", 4}, [TENSOR_I32] = {"I32", 4}, [TENSOR_I64] = {"I64", 8}};

drench_status frame_capture(world *sim, const char *stats_json, frame **out, fault *why) {
    static const record_plan EVERYTHING;
    return frame_capture_part(sim, stats_json, &EVERYTHING, -1, out, why);
}

drench_status frame_capture_part(world *sim, const char *stats_json, const record_plan *kept, int64_t last_frame,
                                 frame **out, fault *why) {
    *out = NULL;
    int total = world_tensor_count(sim), count = 0;
    frame_part *parts = calloc((size_t)total, sizeof *parts);
    int *indices = calloc((size_t)total, sizeof *indices); /* of the parts, in the world */
    world_stats now = world_stats_of(sim);
    if (parts && indices) {
        for (int i = 0; i < total && record_plan_keeps_frame(kept, now.frame, last_frame); i++) {
            tensor_info info = world_tensor_info(sim, i);
            if (!record_plan_keeps_tensor(kept, info.name)) continue;
            parts[count] = frame_part_like(&info);
            indices[count++] = i;
        }
        *out = frame_lay_out(&(frame_heading){now.frame, now.time, "full", stats_json}, parts, count);
    }
    for (int i = 0; *out && i < count; i++) world_tensor_read(sim, indices[i], parts[i].data);
    free(parts);
    free(indices);
    return *out ? DRENCH_OK : fault_no_memory(why, "a frame");
}

frame *frame_allocate(int64_t number, const char *stats_json, size_t size, unsigned char **bytes) {
    size_t stats_size = strlen(stats_json) + 1;
    frame *made = malloc(sizeof *made + size + stats_size);
    if (!made) return NULL;
    atomic_init(&made->references, 1);
    made->number = number;
    made->size = size;
    memcpy(made->bytes + size, stats_json, stats_size);
    *bytes = made->bytes;
    return made;
}

cJSON *frame_parse_header(const frame *shared, size_t *body_offset) {
    uint64_t length = 0;
    if (shared->size < sizeof length) return NULL;
    memcpy(&length, shared->bytes, sizeof length);
    if (length > shared->size - sizeof length) return NULL;
    *body_offset = sizeof length + length;
    return json_parse_first((const char *)shared->bytes + sizeof length, length, NULL);
}

drench_status frame_take_own_stats(frame **unshared) {
    const size_t size = (*unshared)->size;
    cJSON *header = frame_parse_header(*unshared, &(size_t){0});
    const char *stats = cJSON_GetStringValue(
        cJSON_GetObjectItemCaseSensitive(cJSON_GetObjectItemCaseSensitive(header, "__metadata__"), "stats"));
    const size_t stats_size = stats ? strlen(stats) + 1 : 0;
    frame *moved = stats ? realloc(*unshared, sizeof *moved + size + stats_size) : NULL;
    if (moved) {
        memcpy(moved->bytes + size, stats, stats_size);
        *unshared = moved;
    }
    cJSON_Delete(header);
    return moved ? DRENCH_OK : stats ? DRENCH_NO_MEMORY : DRENCH_INVALID;
}

frame *frame_retain(frame *shared) {
    atomic_fetch_add_explicit(&shared->references, 1, memory_order_relaxed);
    return shared;
}

void frame_release(frame *shared) {
    if (shared && atomic_fetch_sub_explicit(&shared->references, 1, memory_order_acq_rel) == 1) free(shared);
}

int64_t frame_number(const frame *shared) { return shared->number; }

size_t frame_size(const frame *shared) { return shared->size; }

const unsigned char *frame_bytes(const frame *shared) { return shared->bytes; }

const char *frame_stats(const frame *shared) { return (const char *)shared->bytes + shared->size; }

/* ---- Writing a frame: the safetensors header, and each tensor's place behind it ---- */

_Static_assert(BYTE_ORDER == LITTLE_ENDIAN, "safetensors is little-endian, and tensors are written as they are held");

enum { WIDEST = 8 };

frame_part frame_part_like(const tensor_info *info) {
    frame_part part = {
        .type = FRAME_TYPES[info->type], .rows = info->shape[0], .columns = info->rank == 2 ? info->shape[1] : 0};
    memcpy(part.name, info->name, sizeof part.name);
    return part;
}

static size_t bytes_of(const frame_part *part) {
    return (size_t)(part->rows * (part->columns ? part->columns : 1)) * part->type.width;
}

/* The format allows no gaps between tensors, so the widest go first: then each is aligned for its type. */
static size_t place_parts(frame_part *parts, int count) {
    size_t bytes = 0;
    for (size_t width = WIDEST; width > 0; width /= 2) {
        for (int i = 0; i < count; i++) {
            if (parts[i].type.width != width) continue;
            parts[i].offset = bytes;
            bytes += bytes_of(&parts[i]);
        }
    }
    return bytes;
}

static bool add_integers(cJSON *entry, const char *key, const int64_t *values, int count) {
    cJSON *list = cJSON_AddArrayToObject(entry, key);
    bool added = list != NULL;
    for (int i = 0; added && i < count; i++) added = cJSON_AddItemToArray(list, cJSON_CreateNumber((double)values[i]));
    return added;
}

static bool add_part(cJSON *header, const frame_part *part) {
    const int64_t shape[2] = {part->rows, part->columns};
    const int64_t range[2] = {(int64_t)part->offset, (int64_t)(part->offset + bytes_of(part))};
    cJSON *entry = cJSON_AddObjectToObject(header, part->name);
    return entry && cJSON_AddStringToObject(entry, "dtype", part->type.name) &&
           add_integers(entry, "shape", shape, part->columns ? 2 : 1) && add_integers(entry, "data_offsets", range, 2);
}

static bool add_metadata(cJSON *header, const frame_heading *heading) {
    cJSON *metadata = cJSON_AddObjectToObject(header, "__metadata__");
    return metadata && cJSON_AddStringToObject(metadata, "frame", decimal_of((double)heading->number).text) &&
           cJSON_AddStringToObject(metadata, "time", decimal_of(heading->time).text) &&
           cJSON_AddStringToObject(metadata, "encoding", heading->encoding) &&
           cJSON_AddStringToObject(metadata, "stats", heading->stats_json);
}

frame *frame_lay_out(const frame_heading *heading, frame_part *parts, int count) {
    size_t body_size = place_parts(parts, count);
    cJSON *header = cJSON_CreateObject();
    bool built = header && add_metadata(header, heading);
    for (int i = 0; built && i < count; i++) built = add_part(header, &parts[i]);
    char *text = built ? cJSON_PrintUnformatted(header) : NULL;
    cJSON_Delete(header);
    if (!text) return NULL;

    size_t length = strlen(text);
    uint64_t padded = (length + WIDEST - 1) / WIDEST * WIDEST;
    unsigned char *bytes = NULL;
    frame *made = frame_allocate(heading->number, heading->stats_json, sizeof padded + padded + body_size, &bytes);
    if (made) {
        unsigned char *padding = mempcpy(mempcpy(bytes, &padded, sizeof padded), text, length);
        memset(padding, ' ', padded - length);
        for (int i = 0; i < count; i++) parts[i].data = bytes + sizeof padded + padded + parts[i].offset;
    }
    free(text);
    return made;
}
