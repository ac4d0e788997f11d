/* Keeps a file that is written once out of the system's page cache. A long run then reuses a few pages, where it would
 * otherwise touch gigabytes of fresh ones. On a virtual machine, the first use of a page costs more than compressing
 * its contents. */
#ifndef RECORD_DISK_CACHE_DRAIN_H
#define RECORD_DISK_CACHE_DRAIN_H

#include <stdint.h>

typedef struct cache_drain cache_drain;

/* NULL on failure, which costs only speed: the other functions accept it. */
cache_drain *cache_drain_open(const char *path);

/* The first `stored` bytes are on the disk, and will not be read soon. */
void cache_drain_up_to(cache_drain *drain, int64_t stored);

/* Closing a file drops all of the process's locks on it, so close a recording before its drain. */
void cache_drain_close(cache_drain *drain);

#endif
