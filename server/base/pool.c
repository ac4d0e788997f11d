/* Each call of pool_for posts a job in one of a fixed number of slots. The caller and the workers claim ranges of its
 * chunks with a compare-and-swap on one word, so no lock is taken unless a worker has gone to sleep. */
#include "base/pool.h"

#include "base/check.h"
#include "base/float_mode.h"
#include "base/host.h"
#include "base/machine.h"
#include "base/memory.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    JOB_SLOTS = 16, /* callers beyond this many work alone */
    /* The stages of a step follow each other within microseconds, so an idle thread polls before it sleeps. These
     * three affect only timing. */
    POLLS_BEFORE_YIELDING = 200,
    POLLS_BEFORE_SLEEPING = 1200,
    NAP_NANOSECONDS = 20000,
};

typedef struct {
    /* The unclaimed chunks: the first in the low half, one past the last in the high half. The caller takes them from
     * the front and workers from the back, so that a core tends to meet the same data in stage after stage. */
    _Alignas(CACHE_LINE) _Atomic uint64_t unclaimed;
    atomic_int unfinished; /* chunks, apart from those that the caller kept back */
    /* Written before `unclaimed`, and read only by a thread that holds a chunk. */
    pool_task *task;
    void *context;
    world_host *host; /* the caller's */
    int count, grain;
    _Alignas(CACHE_LINE) atomic_bool taken; /* the slot is in use; on its own cache line, which workers do not poll */
} job;

struct pool {
    job jobs[JOB_SLOTS];
    atomic_int sleepers;
    atomic_bool stopping;
    pthread_mutex_t lock;
    pthread_cond_t wake;
    int thread_count, started; /* threads in all, and the workers that have been started */
    pthread_t threads[POOL_MAX_THREADS];
};

static bool holds_chunks(uint64_t range) { return (uint32_t)range < (uint32_t)(range >> 32); }

/* Each claim moves a cache line between cores, so a thread takes half of its share of what is left: guided
 * self-scheduling (Polychronopoulos and Kuck 1987). */
static int chunks_to_claim(int left, int threads) { return (left - 1) / (2 * threads) + 1; }

static void run_chunks(pool_task *task, void *context, int count, int grain, int first, int chunks) {
    for (int begin = first * grain; chunks > 0; chunks--) {
        ASSERT(begin < count);
        const int end = count - begin < grain ? count : begin + grain;
        task(context, begin, end);
        begin = end;
    }
}

/* Returns false if the job had no chunk left. */
static bool claim_and_run(job *work, bool from_back, int threads) {
    uint64_t range = atomic_load(&work->unclaimed), taken;
    do {
        if (!holds_chunks(range)) return false;
        taken = (uint64_t)chunks_to_claim((int)((range >> 32) - (uint32_t)range), threads);
    } while (
        !atomic_compare_exchange_weak(&work->unclaimed, &range, from_back ? range - (taken << 32) : range + taken));
    const int first = (int)(from_back ? (range >> 32) - taken : (uint32_t)range);
    world_host *before = host_swap(work->host);
    run_chunks(work->task, work->context, work->count, work->grain, first, (int)taken);
    host_swap(before);
    const int unfinished = atomic_fetch_sub(&work->unfinished, (int)taken);
    ASSERT(unfinished >= (int)taken); /* no chunk is claimed twice */
    return true;
}

static void idle(int polls) {
    if (polls >= POLLS_BEFORE_YIELDING) sched_yield();
#ifdef __x86_64__
    else
        _mm_pause();
#endif
}

static bool any_work(pool *workers) {
    for (int slot = 0; slot < JOB_SLOTS; slot++)
        if (holds_chunks(atomic_load(&workers->jobs[slot].unclaimed))) return true;
    return false;
}

/* A caller posts its job and then reads `sleepers`; a worker does the reverse, so one of them sees the other. */
static void sleep_until_work(pool *workers) {
    pthread_mutex_lock(&workers->lock);
    atomic_fetch_add(&workers->sleepers, 1);
    if (!any_work(workers) && !atomic_load(&workers->stopping)) pthread_cond_wait(&workers->wake, &workers->lock);
    atomic_fetch_sub(&workers->sleepers, 1);
    pthread_mutex_unlock(&workers->lock);
}

static void wake_all(pool *workers) {
    pthread_mutex_lock(&workers->lock);
    pthread_cond_broadcast(&workers->wake);
    pthread_mutex_unlock(&workers->lock);
}

/* One claim from each job in turn, so that worlds share the workers evenly. */
static void *worker_main(void *argument) {
    pool *workers = argument;
    (void)float_mode_enter();
    for (int polls = 0; !atomic_load(&workers->stopping); polls++) {
        for (int slot = 0; slot < JOB_SLOTS; slot++)
            if (claim_and_run(&workers->jobs[slot], true, workers->thread_count)) polls = 0;
        if (polls == POLLS_BEFORE_SLEEPING) {
            sleep_until_work(workers);
            polls = 0;
        } else if (polls > 0) {
            idle(polls);
        }
    }
    return NULL;
}

int pool_usable_cores(void) {
    const int cores = machine_cores();
    return cores < POOL_MAX_THREADS ? cores : POOL_MAX_THREADS;
}

drench_status pool_create(int threads, pool **out, fault *why) {
    *out = NULL;
    if (threads < 0 || threads > POOL_MAX_THREADS)
        return fault_set(why, DRENCH_INVALID, "the number of threads must be from 1 to %d, or 0 for every core",
                         POOL_MAX_THREADS);
    if (threads == 0) threads = pool_usable_cores();
    pool *workers = aligned_alloc(CACHE_LINE, sizeof *workers);
    if (!workers) return fault_no_memory(why, "the thread pool");
    memset(workers, 0, sizeof *workers);
    workers->thread_count = threads;
    pthread_mutex_init(&workers->lock, NULL);
    pthread_cond_init(&workers->wake, NULL);
    for (; workers->started < threads - 1; workers->started++) {
        if (pthread_create(&workers->threads[workers->started], NULL, worker_main, workers) == 0) continue;
        pool_destroy(workers);
        return fault_set(why, DRENCH_FAILED, "the system refused to start %d threads", threads);
    }
    *out = workers;
    return DRENCH_OK;
}

void pool_destroy(pool *workers) {
    if (!workers) return;
    for (int slot = 0; slot < JOB_SLOTS; slot++) ASSERT(!atomic_load(&workers->jobs[slot].taken));
    atomic_store(&workers->stopping, true);
    wake_all(workers);
    for (int i = 0; i < workers->started; i++) pthread_join(workers->threads[i], NULL);
    pthread_cond_destroy(&workers->wake);
    pthread_mutex_destroy(&workers->lock);
    free(workers);
}

int pool_threads(const pool *workers) { return workers ? workers->started + 1 : 1; }

static job *take_slot(pool *workers) {
    for (int slot = 0; slot < JOB_SLOTS; slot++)
        if (!atomic_exchange(&workers->jobs[slot].taken, true)) return &workers->jobs[slot];
    return NULL;
}

/* Waits for the chunks that workers hold. If polling runs out, a worker has probably been preempted, as by the thread
 * that records frames. The caller then sleeps, since only that frees its core for the worker. */
static void await_workers(job *work) {
    int polls = 0;
    while (atomic_load(&work->unfinished) > 0) {
        if (polls < POLLS_BEFORE_SLEEPING)
            idle(polls++);
        else
            nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    }
}

void pool_for(pool *workers, int count, int grain, pool_task *task, void *context) {
    ASSERT(count >= 0 && grain > 0);
    int chunks = pool_chunks(count, grain);
    job *work = chunks > 1 && pool_threads(workers) > 1 ? take_slot(workers) : NULL;
    if (!work) {
        run_chunks(task, context, count, grain, 0, chunks);
        return;
    }
    ASSERT(!holds_chunks(atomic_load(&work->unclaimed)) && atomic_load(&work->unfinished) == 0);
    work->task = task;
    work->context = context;
    work->host = host_current();
    work->count = count;
    work->grain = grain;
    const int own =
        chunks_to_claim(chunks, workers->thread_count); /* kept back, so that the first claim costs nothing */
    atomic_store_explicit(&work->unfinished, chunks - own, memory_order_relaxed);
    atomic_store(&work->unclaimed, (uint64_t)chunks << 32 | (uint64_t)own);
    if (atomic_load(&workers->sleepers) > 0) wake_all(workers);
    run_chunks(task, context, count, grain, 0, own);
    while (claim_and_run(work, false, workers->thread_count)) continue;
    await_workers(work);
    atomic_store_explicit(&work->taken, false, memory_order_release);
}

typedef struct {
    pool_task *task;
    void *context;
} stoppable;

static void run_unless_stopped(void *context, int begin, int end) {
    const stoppable *work = context;
    if (!host_has_stopped()) work->task(work->context, begin, end);
}

bool pool_try_for(pool *workers, int count, int grain, pool_task *task, void *context) {
    pool_for(workers, count, grain, run_unless_stopped, &(stoppable){task, context});
    return !host_has_stopped();
}
