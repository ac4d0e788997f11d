#include "record/frame_layout.h"

#include "base/decimal.h"

#include <cjson/cJSON.h>
#include <endian.h>
#include <string.h>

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
