#include "base/host.h"
#include "math/merge_sort.h"
#include "support/expect.h"

#include <stdlib.h>

enum { MANY = 150001 };

static atomic_bool cancel;
static long comparisons, cancel_at = -1;

static int compare(const void *first, const void *second) {
    if (comparisons++ == cancel_at) cancel = true;
    return *(const int *)first - *(const int *)second;
}

static int *random_items(size_t count) {
    uint64_t seed = count;
    int *items = calloc(count + 1, sizeof *items);
    for (size_t i = 0; i < count; i++) items[i] = (int)expect_random(&seed, 0, MANY);
    return items;
}

TEST(it_orders_as_qsort_does) {
    const size_t counts[] = {0, 1, 1 << 15, (1 << 15) + 1, MANY};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        int *items = random_items(counts[i]), *wanted = random_items(counts[i]);
        qsort(wanted, counts[i], sizeof *wanted, compare);
        assert_true(merge_sort(items, counts[i], sizeof *items, compare));
        assert_memory_equal(items, wanted, counts[i] * sizeof *items);
        free(items);
        free(wanted);
    }
}

/* The whole sort takes 2.4 million comparisons. */
TEST(it_stops_within_one_run_of_being_cancelled) {
    world_host owner = {.cancel = &cancel, .lock = PTHREAD_MUTEX_INITIALIZER};
    host_swap(&owner);
    for (cancel_at = 0; cancel_at < 2000000; cancel_at += 490000) {
        int *items = random_items(MANY);
        comparisons = 0;
        cancel = false;
        assert_false(merge_sort(items, MANY, sizeof *items, compare));
        assert_in_range(comparisons - cancel_at, 1, 16 << 15);
        expect_near(owner.held, 0, 0);
        free(items);
    }
    host_swap(NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_orders_as_qsort_does),
        cmocka_unit_test(it_stops_within_one_run_of_being_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
