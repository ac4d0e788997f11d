#include "record/frame_view.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <string.h>

static const cJSON *member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

/* -1 unless that item of the list is a whole number from 0 to `most`. */
static int64_t count_at(const cJSON *list, int index, double most) {
    double value = cJSON_GetNumberValue(cJSON_GetArrayItem(list, index));
    return value >= 0 && value <= most && value == floor(value) ? (int64_t)value : -1;
}

static bool is_known(const cJSON *entry, tensor_info *info) {
    const char *type = cJSON_GetStringValue(member(entry, "dtype"));
    info->rank = cJSON_GetArraySize(member(entry, "shape"));
    if (!type || info->rank < 1 || info->rank > 2) return false;
    for (info->type = 0; (int)info->type < FRAME_TYPE_COUNT; info->type++)
        if (strcmp(type, FRAME_TYPES[info->type].name) == 0) return true;
    return false;
}

static bool place(const cJSON *entry, const unsigned char *body, size_t size, frame_tensor *tensor) {
    static const char ALPHABET[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";
    enum { MOST_COLUMNS = 1 << 16 };
    tensor_info *info = &tensor->info;
    const cJSON *shape = member(entry, "shape"), *range = member(entry, "data_offsets");
    size_t length = strlen(entry->string), width = FRAME_TYPES[info->type].width;
    int64_t rows = count_at(shape, 0, INT_MAX), columns = info->rank == 2 ? count_at(shape, 1, MOST_COLUMNS) : 1;
    int64_t from = count_at(range, 0, (double)size), to = count_at(range, 1, (double)size);
    if (length >= sizeof info->name || strspn(entry->string, ALPHABET) != length) return false;
    if (rows < 0 || columns < 1 || from < 0 || to - from != rows * columns * (int64_t)width) return false;
    memcpy(info->name, entry->string, length + 1);
    info->shape[0] = rows;
    info->shape[1] = info->rank == 2 ? columns : 0;
    info->bytes = (size_t)(to - from);
    tensor->data = body + from;
    return (uintptr_t)tensor->data % width == 0;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const frame_tensor *)a)->info.name, ((const frame_tensor *)b)->info.name);
}

static drench_status read_header(frame_view *view, const cJSON *header, const unsigned char *body, size_t size) {
    const char *time = cJSON_GetStringValue(member(member(header, "__metadata__"), "time"));
    view->time = time ? strtod(time, NULL) : NAN;
    if (!isfinite(view->time)) return DRENCH_INVALID;
    for (const cJSON *entry = header->child; entry; entry = entry->next) {
        frame_tensor tensor = {0};
        if (!is_known(entry, &tensor.info)) continue;
        if (!place(entry, body, size, &tensor)) return DRENCH_INVALID;
        if (!list_push(&view->tensors, tensor)) return DRENCH_NO_MEMORY;
    }
    if (view->tensors.count > 0)
        qsort(view->tensors.at, (size_t)view->tensors.count, sizeof(frame_tensor), compare_names);
    return DRENCH_OK;
}

drench_status frame_view_read(frame_view *view, const frame *source, fault *why) {
    view->tensors.count = 0;
    size_t body = 0;
    cJSON *header = frame_parse_header(source, &body);
    drench_status status =
        header ? read_header(view, header, frame_bytes(source) + body, frame_size(source) - body) : DRENCH_INVALID;
    cJSON_Delete(header);
    if (status == DRENCH_OK) return status;
    view->tensors.count = 0;
    if (status == DRENCH_NO_MEMORY) return fault_no_memory(why, "a frame's tensors");
    return fault_set(why, status, "frame %" PRId64 " is damaged", frame_number(source));
}

void frame_view_free(frame_view *view) { list_free(&view->tensors); }

static int compare_to_name(const void *name, const void *tensor) {
    return strcmp(name, ((const frame_tensor *)tensor)->info.name);
}

const frame_tensor *frame_view_find(const frame_view *view, const char *name) {
    if (view->tensors.count == 0) return NULL;
    return bsearch(name, view->tensors.at, (size_t)view->tensors.count, sizeof(frame_tensor), compare_to_name);
}
