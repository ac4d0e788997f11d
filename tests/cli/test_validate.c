#include "scene/scene.h"
#include "support/invocation.h"
#include "support/sample_frames.h"

#include <unistd.h>

static void it_gives_the_size_of_the_run(void **state) {
    (void)state;
    invocation_write_scene("a.json");
    const char *out = drench_exits(0, "validate", "a.json")->out;
    assert_mentions(out, "frames          3 ");
    assert_mentions(out, "cells           256\n");
    assert_mentions(out, "particles       about 128 ");
    assert_mentions(out, " MB\n");
    out =
        invocation_expect(0, "a.json", WORDS("validate", "-", "--set", "domain.cell=0.125", "--set=time.fps=20"))->out;
    assert_mentions(out, "frames          5 ");
    assert_mentions(out, "cells           64\n");
}

static void every_error_comes_with_its_place(void **state) {
    (void)state;
    workspace_write("a.json", "{\"domain\": {\"size\": [1, 1]}, \"gravty\": [0, -1], \"time\": {\"fps\": -1}}");
    const invocation *refused = drench_exits(2, "validate", "a.json");
    assert_mentions(refused->err, "a.json: error: /gravty: ");
    assert_mentions(refused->err, "gravity");
    assert_mentions(refused->err, "a.json: error: /time/fps: ");
    assert_string_equal(refused->out, "");
    workspace_write("a.json", "{\n  \"domain\": {\n    \"size\": [1, ?]}}");
    assert_mentions(drench_exits(2, "validate", "a.json")->err, "a.json:3:17: error: ");
}

static void a_warning_does_not_fail_it(void **state) {
    (void)state;
    workspace_write("a.json", "{\"domain\": {\"size\": [1, 1], \"cell\": 0.3}}");
    assert_mentions(drench_exits(0, "validate", "a.json")->err, "a.json: warning: /domain");
}

static void what_is_no_scene_is_named(void **state) {
    (void)state;
    assert_mentions(drench_exits(2, "validate", "none.json")->err, "none.json: No such file");
    assert_mentions(drench_exits(2, "validate", ".")->err, "Is a directory");
    assert_mentions(drench_exits(2, "validate", "-")->err, "<stdin>");
    recording_close(sample_recording("a.drench", 0, 0));
    assert_mentions(drench_exits(2, "validate", "a.drench")->err, "drench export");
    workspace_write("large.json", "");
    assert_int_equal(truncate("large.json", SCENE_MAX_BYTES + 1), 0);
    assert_mentions(drench_exits(2, "validate", "large.json")->err, "over the limit");
}

static void a_scene_cannot_drive_the_terminal(void **state) {
    (void)state;
    workspace_write("a.json", "{\"domain\": {\"size\": [1, 1]}, \"name\": \"\\u001b[2Jé\"}");
    assert_mentions(drench_exits(0, "validate", "a.json")->out, "valid: ?[2Jé\n");
    workspace_write("a.json", "{\"domain\": {\"size\": [1, 1]}, \"\\u001b[2J\": 1}");
    assert_null(strchr(drench_exits(2, "validate", "a.json")->err, '\033'));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(it_gives_the_size_of_the_run),      workspace_test(every_error_comes_with_its_place),
        workspace_test(a_warning_does_not_fail_it),        workspace_test(what_is_no_scene_is_named),
        workspace_test(a_scene_cannot_drive_the_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
