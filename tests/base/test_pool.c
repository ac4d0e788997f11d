/* The worker threads. Under ThreadSanitizer, the plain counters here also show that a job's writes reach its caller. */
#include "base/clock.h"
#include "base/pool.h"
#include "support/expect.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>

enum { MOST_ITEMS = 300 };

typedef struct {
    int count, grain;
    int visits[MOST_ITEMS];
} tally;

/* A chunk with the wrong ends counts for two. */
static void visit(void *context, int begin, int end) {
    tally *job = context;
    bool whole = begin % job->grain == 0 && (end == begin + job->grain || end == job->count) && end > begin;
    for (int i = begin; i < end; i++) job->visits[i] += whole ? 1 : 2;
}

typedef struct {
    pool *workers;
    uint64_t seed;
    int wrong_items;
} caller;

static void *run_jobs(void *context) {
    caller *self = context;
    for (int round = 0; round < 100; round++) {
        tally job = {.count = round ? (int)expect_random(&self->seed, 0, MOST_ITEMS) : 0,
                     .grain = (int)expect_random(&self->seed, 1, 40)};
        pool_for(self->workers, job.count, job.grain, visit, &job);
        for (int i = 0; i < MOST_ITEMS; i++) self->wrong_items += job.visits[i] != (i < job.count);
    }
    return NULL;
}

static pool *pool_of(int threads) {
    pool *workers;
    assert_int_equal(pool_create(threads, &workers, &(fault){0}), DRENCH_OK);
    assert_int_equal(pool_threads(workers), threads);
    return workers;
}

TEST(every_chunk_runs_once_on_any_number_of_threads) {
    for (int threads = 0; threads <= 4; threads++) {
        caller only = {.workers = threads ? pool_of(threads) : NULL, .seed = (uint64_t)threads};
        run_jobs(&only);
        assert_int_equal(only.wrong_items, 0);
        pool_destroy(only.workers);
    }
}

TEST(many_callers_share_one_pool) {
    enum { CALLERS = 20 };
    pool *workers = pool_of(3);
    pthread_t threads[CALLERS];
    caller callers[CALLERS];
    for (int i = 0; i < CALLERS; i++) {
        callers[i] = (caller){.workers = workers, .seed = (uint64_t)i};
        assert_int_equal(pthread_create(&threads[i], NULL, run_jobs, &callers[i]), 0);
    }
    for (int i = 0; i < CALLERS; i++) pthread_join(threads[i], NULL);
    for (int i = 0; i < CALLERS; i++) assert_int_equal(callers[i].wrong_items, 0);
    pool_destroy(workers);
}

typedef struct {
    atomic_int arrived, met;
} meeting;

/* Each of three chunks waits for the others, which only three threads at once can satisfy. */
static void meet(void *context, int begin, int end) {
    meeting *place = context;
    atomic_fetch_add(&place->arrived, end - begin);
    const double give_up = clock_seconds() + 20;
    while (atomic_load(&place->arrived) < 3 && clock_seconds() < give_up) sched_yield();
    atomic_fetch_add(&place->met, atomic_load(&place->arrived) == 3);
}

TEST(idle_workers_wake_for_the_next_job) {
    pool *workers = pool_of(3);
    for (int round = 0; round < 3; round++) {
        nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
        meeting place = {0};
        pool_for(workers, 3, 1, meet, &place);
        assert_int_equal(atomic_load(&place.met), 3);
    }
    pool_destroy(workers);
}

TEST(a_number_of_threads_out_of_range_is_refused) {
    const int counts[] = {-1, POOL_MAX_THREADS + 1};
    for (int i = 0; i < 2; i++) {
        pool *workers;
        fault why;
        assert_int_equal(pool_create(counts[i], &workers, &why), DRENCH_INVALID);
        assert_null(workers);
        assert_string_equal(why.message, "the number of threads must be from 1 to 256, or 0 for every core");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_chunk_runs_once_on_any_number_of_threads),
        cmocka_unit_test(many_callers_share_one_pool),
        cmocka_unit_test(idle_workers_wake_for_the_next_job),
        cmocka_unit_test(a_number_of_threads_out_of_range_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
