#include "support/tensor_view.h"

#include "support/workspace.h"

#include <stdlib.h>

static size_t element(const cJSON *entry, const char *key, int index) {
    return (size_t)cJSON_GetNumberValue(cJSON_GetArrayItem(cJSON_GetObjectItemCaseSensitive(entry, key), index));
}

static const char *type_of(const cJSON *entry) {
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(entry, "dtype"));
}

static int rank_of(const cJSON *entry) { return cJSON_GetArraySize(cJSON_GetObjectItemCaseSensitive(entry, "shape")); }

/* Where the tensor ends that holds bytes from `offset` on, or 0 if none starts there. */
static size_t end_of_tensor_at(const cJSON *header, size_t offset) {
    for (const cJSON *entry = header->child; entry; entry = entry->next)
        if (type_of(entry) && element(entry, "data_offsets", 0) == offset && element(entry, "data_offsets", 1) > offset)
            return element(entry, "data_offsets", 1);
    return 0;
}

tensor_view tensor_view_of(const void *bytes, size_t size) {
    uint64_t length = 0;
    assert_true(size > sizeof length);
    memcpy(&length, bytes, sizeof length);
    size_t start = sizeof length + length;
    assert_true(start <= size);
    const char *text = (const char *)bytes + sizeof length, *end = NULL;
    tensor_view view = {cJSON_ParseWithLengthOpts(text, length, &end, false), (const unsigned char *)bytes + start};
    assert_true(cJSON_IsObject(view.header));
    for (; end < text + length; end++) assert_int_equal(*end, ' ');

    size_t total = 0;
    for (const cJSON *entry = view.header->child; entry; entry = entry->next) {
        if (strcmp(entry->string, "__metadata__") == 0) continue;
        size_t expected = strtoul(type_of(entry) + 1, NULL, 10) / 8;
        assert_int_equal((start + element(entry, "data_offsets", 0)) % expected, 0);
        for (int axis = 0; axis < rank_of(entry); axis++) expected *= element(entry, "shape", axis);
        assert_int_equal(element(entry, "data_offsets", 1) - element(entry, "data_offsets", 0), expected);
        total += expected;
    }
    assert_int_equal(start + total, size);
    for (size_t offset = 0; offset < total;) {
        offset = end_of_tensor_at(view.header, offset);
        assert_int_not_equal(offset, 0);
    }
    return view;
}

const char *tensor_view_metadata(const tensor_view *view, const char *key) {
    const cJSON *metadata = cJSON_GetObjectItemCaseSensitive(view->header, "__metadata__");
    const char *value = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(metadata, key));
    assert_non_null(value);
    return value;
}

const void *tensor_view_data(const tensor_view *view, const char *name, const char *type, int rows, int columns) {
    const cJSON *entry = cJSON_GetObjectItemCaseSensitive(view->header, name);
    if (!entry) fail_msg("there is no tensor %s", name);
    assert_string_equal(type_of(entry), type);
    assert_int_equal(rank_of(entry), columns ? 2 : 1);
    assert_int_equal(element(entry, "shape", 0), rows);
    if (columns) assert_int_equal(element(entry, "shape", 1), columns);
    return view->body + element(entry, "data_offsets", 0);
}
