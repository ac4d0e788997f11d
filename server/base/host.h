/* What the program that runs a world allows it: memory, and going on.
 *
 * A thread has a host for the length of a call on a world, and pool_for hands it to the workers. So every array that
 * grows during the call is charged to that world, wherever it is. No result depends on the host: it can only make the
 * call fail. A thread with no host is refused nothing. */
#ifndef BASE_HOST_H
#define BASE_HOST_H

#include "base/fault.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* DRENCH_OK lets a world hold `total_bytes` in all. */
typedef drench_status host_reserve(void *context, double total_bytes, fault *why);

typedef struct {
    host_reserve *reserve; /* or NULL */
    void *context;
    const atomic_bool *cancel; /* or NULL */
    atomic_bool refused;       /* in this call, for the cause in `refusal` */
    pthread_mutex_t lock;      /* over what follows */
    double held, granted;      /* bytes */
    double most_held;
    fault refusal;
} world_host;

/* Makes `next`, which may be NULL, this thread's host. Returns the one to restore. */
world_host *host_swap(world_host *next);
world_host *host_current(void);

/* A host that only cancels, for long work that is no world's, such as reading a scene with a large mesh. Work that is
 * cancelled gives up as if for want of memory, so the end says whether it was. */
typedef struct {
    world_host own, *outer;
} host_watch;

void host_watch_begin(host_watch *watching, const atomic_bool *cancel);
bool host_watch_end(host_watch *watching);

/* Counts memory that is about to be taken. False if the host refuses it, or has stopped the call: so every way out for
 * want of memory is also a way out of a call that has been cancelled. */
bool host_charge(size_t bytes);

/* Counts memory that has been freed. */
void host_credit(size_t bytes);

/* Whether the call has been cancelled, or refused memory. Once true, it stays so. Work that can be long asks this
 * often, and gives up as it would for want of memory. */
bool host_has_stopped(void);

/* The same, for a loop whose items take microseconds: it asks at one in 256. */
static inline bool host_has_stopped_at(int item) { return item % 256 == 0 && host_has_stopped(); }

/* DRENCH_CANCELLED if it has stopped, and otherwise DRENCH_OK. */
drench_status host_check(fault *why);

#endif
