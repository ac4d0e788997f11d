#include "base/memory.h"

#include "base/check.h"
#include "base/host.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    HUGE_PAGE = 2 << 20, /* bytes, on x86-64 */
    LARGE_PAGES = 4,     /* ordinary pages: a smaller block is not worth a system call when it is freed */
};

static size_t alignment_for(size_t bytes) { return bytes >= HUGE_PAGE ? HUGE_PAGE : CACHE_LINE; }

/* aligned_alloc wants a multiple of the alignment. */
static size_t rounded_up(size_t bytes) { return (bytes / alignment_for(bytes) + 1) * alignment_for(bytes); }

/* The tail of a block, after its last whole huge page, keeps ordinary pages. So the padding there takes no memory. */
void *memory_take(size_t bytes) {
    if (!host_charge(bytes)) return NULL;
    void *items = aligned_alloc(alignment_for(bytes), rounded_up(bytes));
    if (!items) host_credit(bytes);
    if (items && bytes >= HUGE_PAGE) (void)madvise(items, bytes / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    return items;
}

/* The C library keeps what is freed, and a list that has grown never fits in its old place. So the pages of a world's
 * large array go back to the system, or the process would hold a third more than was counted. */
static void drop_pages(char *items, size_t bytes) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), before_first = -(uintptr_t)items % page;
    if (bytes >= LARGE_PAGES * page)
        (void)madvise(items + before_first, (bytes - before_first) / page * page, MADV_DONTNEED);
}

void memory_give_back(void *items, size_t bytes) {
    if (!items) return;
    if (host_current()) drop_pages(items, bytes);
    free(items);
    host_credit(bytes);
}

/* The size is kept in a cache line before the items. */
void *memory_allocate(size_t count, size_t item_size) {
    ASSERT(item_size > 0 && count <= (SIZE_MAX - CACHE_LINE) / item_size); /* a negative int fails this */
    const size_t bytes = CACHE_LINE + count * item_size;
    char *block = memory_take(bytes);
    if (!block) return NULL;
    for (size_t done = 0; done < bytes; done += HUGE_PAGE) { /* the first touch of a gigabyte takes seconds */
        if (done > 0 && host_has_stopped()) {
            memory_give_back(block, bytes);
            return NULL;
        }
        memset(block + done, 0, bytes - done < HUGE_PAGE ? bytes - done : HUGE_PAGE);
    }
    memcpy(block, &bytes, sizeof bytes);
    return block + CACHE_LINE;
}

void memory_free(void *items) {
    if (!items) return;
    ASSERT((uintptr_t)items % CACHE_LINE == 0);
    char *block = (char *)items - CACHE_LINE;
    size_t bytes;
    memcpy(&bytes, block, sizeof bytes);
    ASSERT(bytes >= CACHE_LINE);
    memory_give_back(block, bytes);
}
