/* The engine's memory, which is charged to the thread's host (host.h). Arrays that grow are in list.h. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stddef.h>

enum { CACHE_LINE = 64 }; /* bytes */

/* Like calloc, but aligned to a cache line, and so for any vector. Only memory_free, which accepts NULL, frees it. */
void *memory_allocate(size_t count, size_t item_size);
void memory_free(void *items);

/* Like malloc, for a caller that remembers the size, and aligned likewise. The block is the C library's own, so `free`
 * may replace memory_give_back where no host is counting. A large block asks for huge pages, since arrays such as the
 * particles' are read out of order. */
void *memory_take(size_t bytes);
void memory_give_back(void *items, size_t bytes);

#endif
