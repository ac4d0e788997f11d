#include "record/disk/folder.h"
#include "record/disk/system_fault.h"
#include "support/expect.h"
#include "support/workspace.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

static fault why;

/* A byte-range lock is all that another node of a cluster sees. */
TEST(the_lock_is_a_byte_range_lock_that_outlasts_another_descriptor) {
    folder_lock *lock = NULL;
    assert_int_equal(folder_lock_take("out", &lock, &why), DRENCH_OK);
    close(open("out/.drench-lock", O_RDONLY));
    int other = open("out/.drench-lock", O_RDWR);
    struct flock found = {.l_type = F_RDLCK, .l_whence = SEEK_SET};
    assert_int_equal(fcntl(other, F_OFD_GETLK, &found), 0);
    assert_int_equal(found.l_type, F_WRLCK);
    close(other);
    folder_unlock(lock);
}

TEST(a_folder_that_an_earlier_release_holds_is_in_use) {
    int earlier = open(".drench-lock", O_RDWR | O_CREAT, 0600);
    assert_int_equal(flock(earlier, LOCK_EX), 0);
    folder_lock *lock = NULL;
    assert_int_equal(folder_lock_take(".", &lock, &why), DRENCH_INVALID);
    assert_mentions(why.message, "another drench process");
    close(earlier);
}

TEST(a_full_disk_or_quota_is_told_from_other_faults) {
    assert_int_equal(system_fault(&why, ENOSPC, "cannot write %s", "a"), DRENCH_IO);
    assert_string_equal(why.message, "cannot write a: the disk is full");
    assert_true(system_fault_is_full_disk(&why));
    fault_set(&why, DRENCH_IO, "another");
    assert_false(system_fault_is_full_disk(&why));
    system_fault(&why, EDQUOT, "cannot write");
    assert_true(system_fault_is_full_disk(&why));
    system_fault(&why, EIO, "cannot write");
    assert_false(system_fault_is_full_disk(&why));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(the_lock_is_a_byte_range_lock_that_outlasts_another_descriptor),
        workspace_test(a_folder_that_an_earlier_release_holds_is_in_use),
        cmocka_unit_test(a_full_disk_or_quota_is_told_from_other_faults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
