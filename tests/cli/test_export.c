#include "support/invocation.h"
#include "support/sample_frames.h"

#include <stdlib.h>

#define EXPORT(path) "export", path, "--format", "safetensors", "--out", "frames"

static void it_gives_the_files_of_the_run(void **state) {
    (void)state;
    invocation_write_scene("a.json");
    drench_exits(0, "run", "a.json", "--out", "run", "--export", "safetensors");
    uint64_t before = workspace_fingerprint("run");
    const invocation *done = drench_exits(0, EXPORT("run/recording.drench"));
    assert_string_equal(done->out, "3 frames in frames\n");
    assert_string_equal(done->err, "");
    assert_int_equal(workspace_count("frames"), 3);
    assert_true(workspace_same("frames/frame_00002.safetensors", "run/safetensors/frame_00002.safetensors"));
    assert_int_equal(workspace_fingerprint("run"), before);
}

static void it_says_when_the_run_is_not_whole(void **state) {
    (void)state;
    recording_close(sample_recording("a.drench", 2, 100));
    assert_mentions(drench_exits(0, EXPORT("a.drench"))->err, "has not finished");
    workspace_sql("a.drench", "UPDATE run SET state = 'failed', error = 'too fast'");
    assert_mentions(drench_exits(0, EXPORT("a.drench"))->err, "failed: too fast");
}

static void it_saves_all_but_a_damaged_frame(void **state) {
    (void)state;
    recording_close(sample_recording("a.drench", 3, 100));
    workspace_sql("a.drench", "UPDATE frames SET data = zeroblob(100) WHERE frame = 1");
    assert_mentions(drench_exits(2, EXPORT("a.drench"))->err, "frame 1 of a.drench is damaged: 2 of 3 frames");
    assert_int_equal(workspace_count("frames"), 2);
    assert_true(workspace_has("frames/frame_00002.safetensors"));
}

static void what_is_no_recording_leaves_no_folder(void **state) {
    (void)state;
    invocation_write_scene("a.json");
    assert_mentions(drench_exits(2, EXPORT("a.json"))->err, "not a Drench recording");
    assert_mentions(drench_exits(2, EXPORT("none.drench"))->err, "No such file");
    assert_false(workspace_has("frames"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(it_gives_the_files_of_the_run),
        workspace_test(it_says_when_the_run_is_not_whole),
        workspace_test(it_saves_all_but_a_damaged_frame),
        workspace_test(what_is_no_recording_leaves_no_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
