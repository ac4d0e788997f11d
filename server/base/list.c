#include "base/list.h"

#include <limits.h>
#include <string.h>

enum { ALIGNMENT = 64, LEAST_CAPACITY = 16 };

void *list_allocate(size_t count, size_t item_size) {
    return aligned_alloc(ALIGNMENT, (count * item_size / ALIGNMENT + 1) * ALIGNMENT);
}

bool list_grow(void *items, int *capacity, int kept, int wanted, size_t item_size) {
    if (wanted > INT_MAX / 2) return false;
    int room = wanted + wanted / 2 + LEAST_CAPACITY;
    void *before, *grown = list_allocate((size_t)room, item_size);
    if (!grown) return false;
    memcpy(&before, items, sizeof before);
    if (kept > 0) memcpy(grown, before, (size_t)kept * item_size);
    free(before);
    memcpy(items, &grown, sizeof grown);
    *capacity = room;
    return true;
}
