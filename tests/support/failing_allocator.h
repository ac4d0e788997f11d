/* Replaces the allocator of the one test program that includes it, so that it can make an allocation fail. */
#ifndef SUPPORT_FAILING_ALLOCATOR_H
#define SUPPORT_FAILING_ALLOCATOR_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

static atomic_int allocations_left = -1; /* before the one that fails; negative for never */

static bool may_allocate(void) { return atomic_load(&allocations_left) < 0 || atomic_fetch_sub(&allocations_left, 1); }

static void *allocate(size_t alignment, size_t size) {
    void *block;
    return may_allocate() && posix_memalign(&block, alignment, size) == 0 ? block : NULL;
}

/* Being hidden, these replace the allocator for this program's own code, and not for its shared libraries. */
#define HIDDEN __attribute__((visibility("hidden")))

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved */
HIDDEN void *aligned_alloc(size_t alignment, size_t size) { return allocate(alignment, size); }
HIDDEN void *malloc(size_t size) { return allocate(_Alignof(max_align_t), size); }

HIDDEN void *calloc(size_t count, size_t size) {
    void *block = allocate(_Alignof(max_align_t), count * size);
    return block ? memset(block, 0, count * size) : NULL;
}

HIDDEN char *strdup(const char *text) {
    char *copy = allocate(_Alignof(max_align_t), strlen(text) + 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

#endif
