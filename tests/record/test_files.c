#include "record/disk/folder.h"
#include "record/disk/whole_file.h"
#include "support/sample_frames.h"
#include "support/workspace.h"

#include <stdlib.h>
#include <unistd.h>

static fault why;

static void a_folder_has_one_holder_at_a_time(void **state) {
    (void)state;
    folder_lock *first = NULL, *second = NULL;
    assert_int_equal(folder_lock_take("a//b/c/", &first, &why), DRENCH_OK);
    assert_int_equal(folder_lock_take("a/b/../b/c", &second, &why), DRENCH_INVALID);
    assert_mentions(why.message, "another drench process");
    folder_unlock(first);
    assert_int_equal(workspace_count("a/b/c"), 0);
    assert_int_equal(folder_lock_take("a/b/c", &second, &why), DRENCH_OK);
    folder_unlock(second);
}

static void a_file_in_the_way_or_a_long_path_is_named(void **state) {
    (void)state;
    workspace_write("notes", "");
    assert_int_equal(folder_create("notes/out", &why), DRENCH_INVALID);
    assert_string_equal(why.message, "notes is not a folder");
    char path[PATH_MAX + 1] = "";
    memset(path, 'a', PATH_MAX);
    assert_int_equal(folder_create(path, &why), DRENCH_INVALID);
    assert_mentions(why.message, "longer than");
}

static void a_file_appears_whole_or_not_at_all(void **state) {
    (void)state;
    static const char LARGE[200000];
    whole_file file;
    assert_int_equal(whole_file_begin(&file, "table", &why), DRENCH_OK);
    fputs("first", file.stream);
    fflush(file.stream);
    assert_false(workspace_has("table"));
    assert_int_equal(whole_file_finish(&file, WHOLE_FILE_DURABLE, &why), DRENCH_OK);

    sample_disk_limit(sizeof LARGE / 2);
    drench_status status = whole_file_write("table", LARGE, sizeof LARGE, WHOLE_FILE_CACHED, &why);
    sample_disk_limit(0);
    assert_int_equal(status, DRENCH_IO);
    assert_string_equal(why.message, "cannot write table: File too large");
    char *text = workspace_read("table", NULL);
    assert_string_equal(text, "first");
    free(text);
    assert_int_equal(workspace_count("."), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(a_folder_has_one_holder_at_a_time),
        workspace_test(a_file_in_the_way_or_a_long_path_is_named),
        workspace_test(a_file_appears_whole_or_not_at_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
