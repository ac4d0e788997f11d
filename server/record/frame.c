#include "record/frame.h"

#include "base/decimal.h"

#include <cjson/cJSON.h>
#include <endian.h>
#include <stdalign.h>
#include <string.h>

_Static_assert(BYTE_ORDER == LITTLE_ENDIAN, "safetensors is little-endian, and tensors are written as they are held");

/* One allocation: this, the buffer, then the stats and their terminator. */
struct frame {
    atomic_int references;
    int64_t number;
    size_t size;
    alignas(int64_t) unsigned char bytes[];
};

typedef struct {
    tensor_info info;
    int index;     /* in the world */
    size_t offset; /* from the end of the header */
} placed_tensor;

typedef struct {
    placed_tensor *tensors; /* in the world's order */
    int count;
    size_t bytes;
} layout;

const frame_type FRAME_TYPES[FRAME_TYPE_COUNT] = {
    [TENSOR_F32] = {"F32", 4}, [TENSOR_I32] = {"I32", 4}, [TENSOR_I64] = {"I64", 8}};

enum { WIDEST = 8 };

/* The format allows no gaps between tensors, so the widest go first: then each is aligned for its type. */
static void place_tensors(layout *plan) {
    for (size_t width = WIDEST; width > 0; width /= 2) {
        for (int i = 0; i < plan->count; i++) {
            placed_tensor *tensor = &plan->tensors[i];
            if (FRAME_TYPES[tensor->info.type].width != width) continue;
            tensor->offset = plan->bytes;
            plan->bytes += tensor->info.bytes;
        }
    }
}

static bool add_integers(cJSON *entry, const char *key, const int64_t *values, int count) {
    cJSON *list = cJSON_AddArrayToObject(entry, key);
    bool added = list != NULL;
    for (int i = 0; added && i < count; i++) added = cJSON_AddItemToArray(list, cJSON_CreateNumber((double)values[i]));
    return added;
}

static bool add_tensor(cJSON *header, const placed_tensor *tensor) {
    const int64_t range[2] = {(int64_t)tensor->offset, (int64_t)(tensor->offset + tensor->info.bytes)};
    cJSON *entry = cJSON_AddObjectToObject(header, tensor->info.name);
    return entry && cJSON_AddStringToObject(entry, "dtype", FRAME_TYPES[tensor->info.type].name) &&
           add_integers(entry, "shape", tensor->info.shape, tensor->info.rank) &&
           add_integers(entry, "data_offsets", range, 2);
}

static bool add_metadata(cJSON *header, const world_stats *now, const char *encoding, const char *stats_json) {
    cJSON *metadata = cJSON_AddObjectToObject(header, "__metadata__");
    return metadata && cJSON_AddStringToObject(metadata, "frame", decimal_of((double)now->frame).text) &&
           cJSON_AddStringToObject(metadata, "time", decimal_of(now->time).text) &&
           cJSON_AddStringToObject(metadata, "encoding", encoding) &&
           cJSON_AddStringToObject(metadata, "stats", stats_json);
}

/* A frame with its header written, and room at *body for the tensors. NULL if memory ran out. */
static frame *start_frame(const layout *plan, const world_stats *now, const char *encoding, const char *stats_json,
                          unsigned char **body) {
    cJSON *header = cJSON_CreateObject();
    bool built = header && add_metadata(header, now, encoding, stats_json);
    for (int i = 0; built && i < plan->count; i++) built = add_tensor(header, &plan->tensors[i]);
    char *text = built ? cJSON_PrintUnformatted(header) : NULL;
    cJSON_Delete(header);
    if (!text) return NULL;

    size_t length = strlen(text);
    uint64_t padded = (length + WIDEST - 1) / WIDEST * WIDEST;
    unsigned char *bytes = NULL;
    frame *made = frame_allocate(now->frame, stats_json, sizeof padded + padded + plan->bytes, &bytes);
    if (made) {
        unsigned char *padding = mempcpy(mempcpy(bytes, &padded, sizeof padded), text, length);
        memset(padding, ' ', padded - length);
        *body = bytes + sizeof padded + padded;
    }
    free(text);
    return made;
}

drench_status frame_capture(world *sim, const char *stats_json, frame **out, fault *why) {
    static const record_plan EVERYTHING;
    return frame_capture_part(sim, stats_json, &EVERYTHING, -1, out, why);
}

drench_status frame_capture_part(world *sim, const char *stats_json, const record_plan *kept, int64_t last_frame,
                                 frame **out, fault *why) {
    *out = NULL;
    layout plan = {.tensors = calloc((size_t)world_tensor_count(sim), sizeof *plan.tensors)};
    if (!plan.tensors) return fault_no_memory(why, "a frame");
    world_stats now = world_stats_of(sim);
    for (int i = 0; i < world_tensor_count(sim) && record_plan_keeps_frame(kept, now.frame, last_frame); i++) {
        tensor_info info = world_tensor_info(sim, i);
        if (record_plan_keeps_tensor(kept, info.name))
            plan.tensors[plan.count++] = (placed_tensor){.info = info, .index = i};
    }
    place_tensors(&plan);
    unsigned char *body = NULL;
    *out = start_frame(&plan, &now, "full", stats_json, &body);
    for (int i = 0; *out && i < plan.count; i++)
        world_tensor_read(sim, plan.tensors[i].index, body + plan.tensors[i].offset);
    free(plan.tensors);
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
