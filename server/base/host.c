#include "base/host.h"

#include "base/check.h"

#include <math.h>

static _Thread_local world_host *thread_host;

world_host *host_swap(world_host *next) {
    world_host *before = thread_host;
    thread_host = next;
    return before;
}

world_host *host_current(void) { return thread_host; }

bool host_has_stopped(void) {
    const world_host *own = thread_host;
    return own && (atomic_load(&own->refused) || (own->cancel && atomic_load(own->cancel)));
}

drench_status host_check(fault *why) {
    return host_has_stopped() ? fault_set(why, DRENCH_CANCELLED, "the run was stopped") : DRENCH_OK;
}

void host_watch_begin(host_watch *watching, const atomic_bool *cancel) {
    watching->own = (world_host){.cancel = cancel};
    pthread_mutex_init(&watching->own.lock, NULL);
    watching->outer = host_swap(&watching->own);
}

bool host_watch_end(host_watch *watching) {
    ASSERT(thread_host == &watching->own); /* watches and calls on worlds nest */
    const bool cancelled = host_has_stopped();
    host_swap(watching->outer);
    pthread_mutex_destroy(&watching->own.lock);
    return cancelled;
}

/* Call this under the lock. To make room, `reserve` may save and destroy other worlds on this thread. This world must
 * not be charged for that, so the thread has no host meanwhile. */
static bool is_granted(world_host *own, double total) {
    if (total <= own->granted || !own->reserve) return true;
    host_swap(NULL);
    const drench_status answer = own->reserve(own->context, total, &own->refusal);
    ASSERT(!thread_host); /* whatever `reserve` did has restored it */
    host_swap(own);
    if (answer == DRENCH_OK) {
        own->granted = total;
        return true;
    }
    own->refusal.status = answer;
    atomic_store(&own->refused, true);
    return false;
}

bool host_charge(size_t bytes) {
    world_host *own = thread_host;
    if (!own) return true;
    pthread_mutex_lock(&own->lock);
    const bool granted = !host_has_stopped() && is_granted(own, own->held + (double)bytes);
    if (granted) {
        own->held += (double)bytes;
        own->most_held = fmax(own->most_held, own->held);
    }
    pthread_mutex_unlock(&own->lock);
    return granted;
}

void host_credit(size_t bytes) {
    world_host *own = thread_host;
    if (!own) return;
    pthread_mutex_lock(&own->lock);
    own->held -= (double)bytes;
    pthread_mutex_unlock(&own->lock);
}
