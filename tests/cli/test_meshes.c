/* Scenes that name mesh files. */
#include "support/invocation.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define WEDGE "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
#define RUN(folder) "run", "in/a.json", "--threads", "1", "--out", folder
#define LONGER "--set", "time.duration=0.3"

static int enter_with_scene(void **state) {
    int status = workspace_enter(state);
    if (status != 0 || mkdir("in", 0700) != 0) return -1;
    workspace_write("in/wedge.obj", WEDGE);
    workspace_write(
        "in/a.json",
        "{\"domain\": {\"size\": [1, 1, 1], \"cell\": 0.125}, \"time\": {\"duration\": 0.1, \"fps\": 10},"
        " \"obstacles\": {\"o\": {\"shape\": {\"type\": \"mesh\", \"file\": \"wedge.obj\", \"scale\": 0.5}}},"
        " \"fills\": {\"f\": {\"shape\": {\"type\": \"mesh\", \"file\": \"wedge.obj\"}}}}");
    return 0;
}

static void a_file_is_beside_the_scene_or_in_the_working_folder_for_a_pipe(void **state) {
    (void)state;
    assert_mentions(drench_exits(0, "validate", "in/a.json")->out, "about 683 at the start");
    assert_mentions(invocation_expect(2, "in/a.json", WORDS("validate", "-"))->err,
                    "/obstacles/o/shape/file: \"wedge.obj\": there is no such file");
    assert_int_equal(rename("in/wedge.obj", "wedge.obj"), 0);
    invocation_expect(0, "in/a.json", WORDS("validate", "-"));
    drench_exits(2, "validate", "in/a.json");
}

static void a_bad_file_gets_its_cause(void **state) {
    (void)state;
    workspace_write("in/wedge.obj", WEDGE "f 1 2 5\n");
    assert_mentions(drench_exits(2, RUN("out"))->err, "\"wedge.obj\": line 9: \"5\" names no vertex");
    assert_false(workspace_has("out"));
    assert_int_equal(truncate("in/wedge.obj", 1 << 30), 0);
    assert_mentions(drench_exits(2, "validate", "in/a.json")->err, "limit of 768 MiB");
    assert_true(unlink("in/wedge.obj") == 0 && mkfifo("in/wedge.obj", 0600) == 0);
    assert_mentions(drench_exits(2, "validate", "in/a.json")->err, "not a plain file");
}

static void a_run_resumes_and_exports_once_the_file_is_gone(void **state) {
    (void)state;
    drench_exits(0, RUN("whole"), LONGER);
    drench_exits(0, RUN("out"));
    assert_string_equal(workspace_sql("out/recording.drench", "SELECT group_concat(name) FROM files"), "wedge.obj");
    assert_int_equal(unlink("in/wedge.obj"), 0);
    assert_mentions(drench_exits(0, RUN("out"), LONGER)->err, "using the recording's copy");
    assert_true(workspace_same("out/stats.csv", "whole/stats.csv"));
    drench_exits(0, "export", "out/recording.drench", "--format", "safetensors", "--out", "frames");
    assert_int_equal(workspace_count("frames"), 4);
    assert_mentions(drench_exits(2, RUN("other"))->err, "no such file");
}

static void a_changed_file_is_a_changed_scene(void **state) {
    (void)state;
    drench_exits(0, RUN("out"));
    uint64_t before = workspace_fingerprint("out");
    char moved[] = WEDGE;
    moved[sizeof "v 0 0 0\nv"] = '2';
    workspace_write("in/wedge.obj", moved);
    assert_mentions(drench_exits(2, RUN("out"))->err, "a mesh file has changed");
    drench_exits(2, RUN("out"), LONGER);
    assert_int_equal(workspace_fingerprint("out"), before);
}

static void a_damaged_copy_is_not_used(void **state) {
    (void)state;
    drench_exits(0, RUN("out"));
    workspace_sql("out/recording.drench", "UPDATE files SET data = substr(data, 1, length(data) - 1)");
    assert_mentions(drench_exits(2, RUN("out"), LONGER)->err, "damaged");
}

#define scene_test(test) cmocka_unit_test_setup_teardown(test, enter_with_scene, workspace_leave)

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(a_file_is_beside_the_scene_or_in_the_working_folder_for_a_pipe),
        scene_test(a_bad_file_gets_its_cause),
        scene_test(a_run_resumes_and_exports_once_the_file_is_gone),
        scene_test(a_changed_file_is_a_changed_scene),
        scene_test(a_damaged_copy_is_not_used),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
