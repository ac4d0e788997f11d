/* The order in which kernels go through a chunk of a cloth's vertices. */
#include "math/wide.h"
#include "solid/nodes.h"
#include "support/trial.h"

/* Checks that the chunk is walked whole, from `from` to `to`. */
static void expect_walk(int count, int begin, int end, int from, int to) {
    const node_set nodes = {.count = count};
    const int step = from <= to ? LANES : -LANES;
    int expected = from;
    FOR_EACH_EIGHT (first, &nodes, begin, end) {
        assert_int_equal(first, expected);
        expected += step;
    }
    assert_int_equal(expected, to + step);
}

static void two_chunks_are_walked_away_from_where_they_meet(void **state) {
    (void)state;
    expect_walk(1296, 0, 736, 728, 0);
    expect_walk(1296, 736, 1296, 736, 1288);
}

static void a_last_eight_that_is_not_full_is_included(void **state) {
    (void)state;
    expect_walk(1297, 736, 1297, 736, 1296);
    expect_walk(3, 0, 3, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_chunks_are_walked_away_from_where_they_meet),
        cmocka_unit_test(a_last_eight_that_is_not_full_is_included),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
