/* The host is the program that runs a world. It may limit the world's memory, and cancel a call.
 *
 * A thread has a host for the length of a call on a world, and pool_for hands it to the workers. So every array that
 * grows during the call is charged to that world, wherever it is. No result depends on the host: it can only make the
 * call fail. A thread with no host has no limits. */
#ifndef BASE_HOST_H
#define BASE_HOST_H

#include "base/fault.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* Asks the host whether the world may hold `total_bytes` in all. DRENCH_OK grants that. */
typedef drench_status host_reserve(void *context, double total_bytes, fault *why);

typedef struct {
    host_reserve *reserve; /* or NULL */
    void *context;
    const atomic_bool *cancel; /* or NULL */
    atomic_bool refused;       /* `reserve` has refused during this call; `refusal` says why */
    pthread_mutex_t lock;      /* guards the members below */
    double held, granted;      /* bytes: in use, and the most that `reserve` has granted */
    double most_held;          /* bytes: the peak of `held` */
    fault refusal;
} world_host;

/* Makes `next`, which may be NULL, this thread's host. Returns the one to restore. */
world_host *host_swap(world_host *next);
world_host *host_current(void);

/* A host that only cancels, for long work outside any world, such as reading a scene with a large mesh. Cancelled work
 * fails as if memory had run out. To tell the two apart, host_watch_end returns whether it was cancelled. */
typedef struct {
    world_host own, *outer;
} host_watch;

void host_watch_begin(host_watch *watching, const atomic_bool *cancel);
bool host_watch_end(host_watch *watching);

/* Counts memory that is about to be taken. False if the host refuses it, or has stopped the call. So the code that
 * handles a failed allocation also ends a cancelled call. */
bool host_charge(size_t bytes);

/* Counts memory that has been freed. */
void host_credit(size_t bytes);

/* Whether the call has been cancelled, or refused memory. Once true, it stays so. Work that can be long asks this
 * often, and then fails as if memory had run out. */
bool host_has_stopped(void);

/* The same, for a loop whose items take microseconds: it asks only at every 256th item. */
static inline bool host_has_stopped_at(int item) { return item % 256 == 0 && host_has_stopped(); }

/* DRENCH_CANCELLED if it has stopped, and otherwise DRENCH_OK. */
drench_status host_check(fault *why);

#endif
