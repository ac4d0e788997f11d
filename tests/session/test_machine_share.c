/* The memory of runs that are no daemon's. */
#include "session/host/machine_share.h"
#include "support/expect.h"
#include "support/workspace.h"

TEST(runs_share_the_limit_and_give_their_part_back) {
    machine_share first = {.limit_bytes = 100e6}, second = first;
    fault why;
    assert_int_equal(machine_share_reserve(&first, 101e6, &why), DRENCH_NO_MEMORY);
    assert_mentions(why.message, "needs at least 101 MB");
    assert_null(strstr(why.message, "--threads"));
    assert_int_equal(machine_share_reserve(&first, 30e6, &why), DRENCH_OK);
    assert_int_equal(machine_share_reserve(&first, 60e6, &why), DRENCH_OK);
    assert_int_equal(machine_share_reserve(&second, 40e6, &why), DRENCH_OK);
    assert_int_equal(machine_share_reserve(&second, 41e6, &why), DRENCH_NO_MEMORY);
    assert_mentions(why.message, "allows 100 MB for all the runs");
    machine_share_end(&first);
    assert_int_equal(machine_share_reserve(&second, 100e6, &why), DRENCH_OK);
    machine_share_end(&second);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(runs_share_the_limit_and_give_their_part_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
