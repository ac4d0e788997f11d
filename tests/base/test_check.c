/* The tests run a checked build. If they were ever built without one, this fails. */
#include "base/check.h"
#include "base/list.h"
#include "support/expect.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Calls a function in a child process, which prints nothing and leaves no core dump. */
static bool aborts(void (*call)(int), int argument) {
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        prctl(PR_SET_DUMPABLE, 0);
        signal(SIGABRT, SIG_DFL);
        close(STDERR_FILENO);
        call(argument);
        _exit(0);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT;
}

static void require(int condition) { ASSERT(condition); }

static void index_three_items(int index) { ASSERT_INDEX(index, 3); }

/* A negative count is the caller's mistake. Without assertions, list_grow does not notice it. */
static void grow_list_of(int count) {
    LIST(int) list = {.count = count};
    if (list_reserve(&list, 1)) list_free(&list);
}

TEST(a_false_assertion_aborts) {
    assert_true(CHECKED_BUILD);
    assert_true(aborts(require, false));
    assert_false(aborts(require, true));
}

TEST(an_index_must_be_from_zero_to_under_its_count) {
    for (int index = -1; index <= 3; index++)
        assert_int_equal(aborts(index_three_items, index), index < 0 || index == 3);
}

TEST(the_engine_that_the_tests_link_is_checked_too) {
    assert_true(aborts(grow_list_of, -1));
    assert_false(aborts(grow_list_of, 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_false_assertion_aborts),
        cmocka_unit_test(an_index_must_be_from_zero_to_under_its_count),
        cmocka_unit_test(the_engine_that_the_tests_link_is_checked_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
