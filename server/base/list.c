#include "base/list.h"

#include <limits.h>
#include <string.h>
#include <sys/mman.h>

enum { LEAST_CAPACITY = 16, HUGE_PAGE = 2 << 20 };

void *list_allocate(size_t count, size_t item_size) {
    const size_t size = count * item_size, alignment = size >= HUGE_PAGE ? HUGE_PAGE : CACHE_LINE;
    void *items = aligned_alloc(alignment, (size / alignment + 1) * alignment);
    if (items && size >= HUGE_PAGE) (void)madvise(items, (size / alignment + 1) * alignment, MADV_HUGEPAGE);
    return items;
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
