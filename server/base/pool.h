/* Worker threads, shared by any number of worlds. */
#ifndef BASE_POOL_H
#define BASE_POOL_H

#include "base/fault.h"

#include <stdbool.h>

enum { POOL_MAX_THREADS = 256 };

/* A core that streams through an array prefetches up to this much beyond where it stops. If another core is writing
 * there, the cache lines bounce between them, which between two dies costs as much as a short task does. */
enum { POOL_PREFETCHED_BYTES = 4096 };

typedef struct pool pool;

/* Works on items begin to end - 1. It must not call pool_for, though the host's `reserve` may, for another world. */
typedef void pool_task(void *context, int begin, int end);

/* `threads` counts the caller, so 1 starts no thread; 0 means every core that the process may use (machine.h). */
drench_status pool_create(int threads, pool **out, fault *why);

/* Accepts NULL. No pool_for may be in progress. */
void pool_destroy(pool *workers);

/* The number of threads that pool_create takes 0 to mean. */
int pool_usable_cores(void);

/* The number of threads, with the caller's. 1 for NULL. */
int pool_threads(const pool *workers);

/* Cuts `count` items into chunks of `grain`, and returns once `task` has run on each. The chunks do not depend on the
 * number of threads, so a task may keep a partial result at begin / grain. The caller works too, and alone if
 * `workers` is NULL. Several threads may call this at once. */
void pool_for(pool *workers, int count, int grain, pool_task *task, void *context);

/* The same, for work that can be long. Once the caller's host has stopped (host.h) it leaves chunks undone, and returns
 * false. */
bool pool_try_for(pool *workers, int count, int grain, pool_task *task, void *context)
    __attribute__((warn_unused_result));

/* How many chunks pool_for makes. */
static inline int pool_chunks(int count, int grain) { return (count + grain - 1) / grain; }

#endif
