/* Short runs are sorted by qsort, and then merged. The host is asked after each run, and during each merge. */
#include "math/merge_sort.h"

#include "base/check.h"
#include "base/host.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_RUN = 1 << 15 }; /* items, which qsort orders in a few milliseconds */

typedef struct {
    size_t item_size;
    int (*compare)(const void *, const void *);
    char *spare; /* for the first half of any merge */
} sorting;

/* Merges the sorted runs from `out` to `second` and from `second` to `end`, in place. */
static bool merge(const sorting *work, char *out, char *second, const char *end) {
    const size_t size = work->item_size;
    const char *first = memcpy(work->spare, out, (size_t)(second - out)), *first_end = first + (second - out);
    for (int merged = 0; first < first_end && second < end; merged++, out += size) {
        if (host_has_stopped_at(merged)) return false;
        const bool second_is_less = work->compare(first, second) > 0;
        memcpy(out, second_is_less ? second : first, size);
        second += second_is_less ? size : 0;
        first += second_is_less ? 0 : size;
    }
    ASSERT(out + (first_end - first) == second); /* so what is left of the second run is in its place already */
    memcpy(out, first, (size_t)(first_end - first));
    return true;
}

static bool sort_range(const sorting *work, char *items, size_t count) {
    if (count <= LONGEST_RUN) {
        qsort(items, count, work->item_size, work->compare);
        return !host_has_stopped();
    }
    char *second = items + count / 2 * work->item_size;
    return sort_range(work, items, count / 2) && sort_range(work, second, count - count / 2) &&
           merge(work, items, second, items + count * work->item_size);
}

bool merge_sort(void *items, size_t count, size_t item_size, int (*compare)(const void *, const void *)) {
    sorting work = {item_size, compare, NULL};
    if (count > LONGEST_RUN && !(work.spare = memory_allocate(count / 2, item_size))) return false;
    const bool sorted = count == 0 || sort_range(&work, items, count);
    memory_free(work.spare);
    return sorted;
}
