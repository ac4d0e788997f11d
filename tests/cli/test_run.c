#include "support/invocation.h"
#include "support/sample_frames.h"
#include "support/tensor_view.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define RUN(folder) "run", "a.json", "--export", "safetensors", "--threads", "1", "--out", folder
#define LONGER "--set", "time.duration=0.4"

/* Short frames without end, to all intents. */
#define ENDLESS "--set", "time.fps=1000", "--set", "time.duration=3600"

static const char RECORDING[] = "out/recording.drench";

static int enter_with_scene(void **state) {
    int status = workspace_enter(state);
    if (status == 0) invocation_write_scene("a.json");
    return status;
}

static int stored_frames(void) {
    return (int)strtol(workspace_sql(RECORDING, "SELECT count(*) FROM frames"), NULL, 10);
}

/* That "out" is as an unbroken run left "whole". */
static void assert_as_if_unbroken(int frames) {
    for (int number = 0; number < frames; number++) {
        char ours[64], theirs[64];
        snprintf(ours, sizeof ours, "out/safetensors/frame_%05d.safetensors", number);
        snprintf(theirs, sizeof theirs, "whole/safetensors/frame_%05d.safetensors", number);
        assert_true(workspace_same(ours, theirs));
    }
    assert_true(workspace_same("out/stats.csv", "whole/stats.csv"));
    assert_int_equal(workspace_count("out"), 4);
    assert_int_equal(workspace_count("out/safetensors"), frames);
    assert_int_equal(stored_frames(), frames);
    assert_string_equal(
        workspace_sql(RECORDING, "ATTACH 'whole/recording.drench' AS whole;"
                                 "SELECT (SELECT count(*) FROM (SELECT * FROM run EXCEPT SELECT * FROM whole.run)) + "
                                 "(SELECT count(*) FROM (SELECT * FROM frames EXCEPT SELECT * FROM whole.frames))"),
        "0");
}

static void assert_refused_untouched(const char *const *words, const char *cause) {
    uint64_t before = workspace_fingerprint(".");
    assert_mentions(invocation_expect(2, NULL, words)->err, cause);
    assert_int_equal(workspace_fingerprint("."), before);
}

static void start_endless(invocation *run) {
    invocation_start(run, NULL, WORDS(RUN("out"), ENDLESS));
    for (int waited = 0; waited < 60000 && !workspace_has("out/safetensors/frame_00003.safetensors"); waited++)
        usleep(1000);
}

static void it_writes_a_recording_a_table_and_frames(void **state) {
    (void)state;
    assert_string_equal(drench_exits(0, RUN("out"))->out, "3 frames in out\n");
    assert_int_equal(workspace_count("out"), 4);
    assert_int_equal(workspace_count("out/safetensors"), 3);
    assert_string_equal(
        workspace_sql(RECORDING, "SELECT state || ' ' || json_extract(scene, '$.liquid.density') FROM run"),
        "finished 1000");

    size_t size = 0;
    char *bytes = workspace_read("out/safetensors/frame_00002.safetensors", &size);
    tensor_view view = tensor_view_of(bytes, size);
    const float *velocity = tensor_view_data(&view, "liquid.velocity", "F32", 128, 3);
    assert_float_equal(velocity[1], -9.81 * 0.2, 0.05);
    assert_string_equal(tensor_view_metadata(&view, "stats"),
                        workspace_sql(RECORDING, "SELECT json FROM stats WHERE frame = 2"));
    cJSON_Delete(view.header);
    free(bytes);

    char *table = workspace_read("out/stats.csv", NULL);
    assert_ptr_equal(strstr(table, "frame,time,liquid.particles,"), table);
    assert_mentions(table, ",cloths.band.pins.ends.force.y");
    assert_mentions(table, "\n2,0.2,128,");
    free(table);
}

static void the_folder_is_named_after_the_scene(void **state) {
    (void)state;
    invocation_write_scene("Bâche 1.5.JSON");
    drench_exits(0, "run", "./Bâche 1.5.JSON");
    invocation_expect(0, "a.json", WORDS("run", "-"));
    assert_true(workspace_same("out/Bâche 1.5/stats.csv", "out/scene/stats.csv"));
    assert_int_equal(workspace_count("out/scene"), 3);
}

static void a_bad_scene_leaves_no_folder(void **state) {
    (void)state;
    assert_refused_untouched(WORDS(RUN("out"), "--set", "time.fps=-1"), "/time/fps");
    workspace_write("a.json", "{\"domain\": {\"size\": [1, 1]}}");
    assert_refused_untouched(WORDS(RUN("out")), "time.duration");
}

static void a_finished_run_is_only_exported(void **state) {
    (void)state;
    drench_exits(0, RUN("whole"));
    drench_exits(0, "run", "a.json", "--out", "out", "--threads", "3");
    assert_int_equal(unlink("out/stats.csv"), 0);
    uint64_t before = workspace_fingerprint(RECORDING);
    assert_string_equal(drench_exits(0, RUN("out"))->err, "out already holds the whole run\n");
    assert_int_equal(workspace_fingerprint(RECORDING), before);
    assert_as_if_unbroken(3);
}

static void a_run_killed_just_before_its_end_is_finished(void **state) {
    (void)state;
    drench_exits(0, RUN("whole"));
    drench_exits(0, RUN("out"));
    workspace_sql(RECORDING, "UPDATE run SET state = 'unfinished'");
    drench_exits(0, RUN("out"));
    assert_as_if_unbroken(3);
}

static void a_longer_duration_extends_the_run(void **state) {
    (void)state;
    drench_exits(0, RUN("whole"), LONGER);
    drench_exits(0, RUN("out"));
    assert_mentions(drench_exits(0, RUN("out"), LONGER)->err, "after its 3 recorded frames");
    assert_as_if_unbroken(5);
}

static void any_other_change_is_refused(void **state) {
    (void)state;
    drench_exits(0, "run", "a.json", "--out", "out");
    assert_refused_untouched(WORDS(RUN("out"), "--set", "seed=7"), "different scene");
    assert_refused_untouched(WORDS(RUN("out"), "--set", "seed=7", LONGER), "different scene");
    assert_refused_untouched(WORDS(RUN("out"), "--set", "time.duration=0.1"), "longer duration");
}

static void a_run_that_cannot_be_reproduced_is_not_carried_on(void **state) {
    (void)state;
    drench_exits(0, "run", "a.json", "--out", "out");
    workspace_sql(RECORDING,
                  "UPDATE frames SET (size, data) = (SELECT size, data FROM frames WHERE frame = 1) WHERE frame = 2");
    assert_refused_untouched(WORDS(RUN("out"), LONGER), "does not reproduce the recorded frame 2");
    workspace_sql(RECORDING, "UPDATE run SET scene = substr(scene, 2)");
    assert_refused_untouched(WORDS(RUN("out"), LONGER), "the scene in out/recording.drench is damaged");
}

/* The fixture was cut short after frame 31, and must never be made again. Its scene leaves most things to the defaults,
 * which a release may change: the run keeps those that it began with. */
static void a_run_that_an_earlier_release_left_unfinished_is_carried_on(void **state) {
    (void)state;
    static const char FIRST_FRAMES[] = "SELECT group_concat(hex(substr(data, -4))) FROM frames WHERE frame <= 31";
    assert_int_equal(mkdir("out", 0777), 0);
    workspace_copy(workspace_project_path("tests/fixtures/unfinished_v2/scene.json"), "a.json");
    workspace_copy(workspace_project_path("tests/fixtures/unfinished_v2/recording.drench"), RECORDING);
    char *checksums = strdup(workspace_sql(RECORDING, FIRST_FRAMES));
    drench_exits(0, RUN("out"));
    assert_int_equal(workspace_count("out/safetensors"), 46);
    assert_string_equal(workspace_sql(RECORDING, FIRST_FRAMES), checksums);
    assert_string_equal(workspace_sql(RECORDING, "SELECT group_concat(first) || ' ' || min(release) FROM releases"),
                        "0,32 0.4.0");
    assert_string_equal(workspace_sql(RECORDING, "SELECT round(json ->> '$.liquid.emitted', 6) FROM stats"), "0.03");
    drench_exits(0, RUN("out"), "--set", "time.duration=2");
    assert_int_equal(stored_frames(), 61);
    free(checksums);
}

static void other_files_in_the_folder_are_safe(void **state) {
    (void)state;
    static const char *const IN_THE_WAY[] = {"out/stats.csv", RECORDING, "out/safetensors/frame_00001.safetensors"};
    assert_int_equal(mkdir("out", 0777), 0);
    assert_int_equal(mkdir("out/safetensors", 0777), 0);
    for (int i = 0; i < 3; i++) {
        workspace_write(IN_THE_WAY[i], "mine");
        assert_refused_untouched(WORDS(RUN("out")), "out/");
        assert_int_equal(unlink(IN_THE_WAY[i]), 0);
    }
    assert_refused_untouched(WORDS(RUN("a.json")), "a.json is not a folder");
    workspace_copy("a.json", "out/notes.txt");
    workspace_copy("a.json", "out/safetensors/model.safetensors");
    drench_exits(0, RUN("out"));
    assert_true(workspace_same("a.json", "out/notes.txt"));
    assert_true(workspace_same("a.json", "out/safetensors/model.safetensors"));
}

static void a_signal_stops_it_cleanly_and_it_holds_its_folder_until_then(void **state) {
    static const int SIGNALS[] = {SIGINT, SIGTERM};
    for (int i = 0; i < 2; i++) {
        invocation run;
        start_endless(&run);
        assert_mentions(drench_exits(2, RUN("out"), ENDLESS)->err, "another drench process is using out");
        kill(run.process, SIGNALS[i]);
        invocation_wait(&run);
        assert_int_equal(run.status, 1);
        assert_mentions(run.err, "the same command resumes");
        assert_int_equal(workspace_count("out"), 4);
        assert_int_equal(workspace_count("out/safetensors"), stored_frames());
        assert_string_equal(workspace_sql(RECORDING, "SELECT state FROM run"), "unfinished");
        assert_int_equal(workspace_leave(state) || enter_with_scene(state), 0);
    }
}

#define BRIEF "--set", "time.fps=1000", "--set", "time.duration=0.3"

static void killed_again_and_again_it_ends_as_if_unbroken(void **state) {
    (void)state;
    drench_exits(0, RUN("whole"), BRIEF);
    static const char *const MOMENTS[] = {"out", "out/safetensors/frame_00005.safetensors",
                                          "out/safetensors/frame_00130.safetensors",
                                          "out/safetensors/frame_00200.safetensors"};
    for (size_t i = 0; i < sizeof MOMENTS / sizeof *MOMENTS; i++) {
        invocation run;
        invocation_start(&run, NULL, WORDS(RUN("out"), BRIEF));
        for (int waited = 0; waited < 300000 && !workspace_has(MOMENTS[i]); waited++) usleep(200);
        kill(run.process, SIGKILL);
        invocation_wait(&run);
    }
    drench_exits(0, RUN("out"), BRIEF);
    assert_as_if_unbroken(301);
}

static void a_longer_run_goes_on_from_its_checkpoint(void **state) {
    (void)state;
    drench_exits(0, RUN("whole"), BRIEF);
    drench_exits(0, RUN("out"), "--set", "time.fps=1000", "--set", "time.duration=0.1");
    assert_mentions(drench_exits(0, RUN("out"), BRIEF)->err, "after its 101 recorded frames, from frame 96");
    assert_as_if_unbroken(301);
}

static void run_out_of_room(size_t bytes) {
    invocation run;
    sample_disk_limit(bytes);
    invocation_start(&run, NULL, WORDS(RUN("out"), BRIEF));
    sample_disk_limit(0);
    invocation_wait(&run);
    assert_int_equal(run.status, 1);
    assert_mentions(run.err, "recording.drench: File too large");
}

static void a_full_disk_fails_the_run_and_loses_nothing(void **state) {
    (void)state;
    drench_exits(0, RUN("whole"), BRIEF);
    drench_exits(0, RUN("out"), "--set", "time.fps=1000", "--set", "time.duration=0.002");
    run_out_of_room(150000);
    assert_true(stored_frames() >= 3);
    drench_exits(0, RUN("out"), BRIEF);
    assert_as_if_unbroken(301);
}

static void a_run_that_stored_no_frame_writes_no_table(void **state) {
    (void)state;
    run_out_of_room(98304); /* the size of an empty recording */
    assert_int_equal(workspace_has("out/stats.csv"), stored_frames() > 0);
}

static void a_failed_run_keeps_its_frames_and_its_cause(void **state) {
    (void)state;
    workspace_write("a.json", /* the tap opens in the third frame, and gives more than the domain can hold */
                    "{\"domain\": {\"size\": [1, 1], \"cell\": 0.125}, \"time\": {\"duration\": 1, \"fps\": 10},"
                    " \"sources\": {\"tap\": {\"rate\": 1000, \"start\": 0.25,"
                    "   \"shape\": {\"type\": \"sphere\", \"center\": [0.5, 0.5], \"radius\": 0.2}}}}");
    for (int again = 0; again < 2; again++) {
        assert_mentions(drench_exits(1, RUN("out"))->err, "the run failed: the source \"tap\"");
        assert_mentions(workspace_sql(RECORDING, "SELECT state || ': ' || error FROM run"),
                        "failed: the source \"tap\"");
        assert_int_equal(stored_frames(), 3);
        assert_true(workspace_has("out/stats.csv"));
    }
    assert_string_equal(drench_exits(1, "bench", "a.json")->out, "");
}

#define scene_test(test) cmocka_unit_test_setup_teardown(test, enter_with_scene, workspace_leave)

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(it_writes_a_recording_a_table_and_frames),
        scene_test(the_folder_is_named_after_the_scene),
        scene_test(a_bad_scene_leaves_no_folder),
        scene_test(a_finished_run_is_only_exported),
        scene_test(a_run_killed_just_before_its_end_is_finished),
        scene_test(a_longer_duration_extends_the_run),
        scene_test(a_longer_run_goes_on_from_its_checkpoint),
        scene_test(any_other_change_is_refused),
        scene_test(a_run_that_cannot_be_reproduced_is_not_carried_on),
        workspace_test(a_run_that_an_earlier_release_left_unfinished_is_carried_on),
        scene_test(other_files_in_the_folder_are_safe),
        scene_test(a_signal_stops_it_cleanly_and_it_holds_its_folder_until_then),
        scene_test(killed_again_and_again_it_ends_as_if_unbroken),
        scene_test(a_failed_run_keeps_its_frames_and_its_cause),
        scene_test(a_run_that_stored_no_frame_writes_no_table),
        scene_test(a_full_disk_fails_the_run_and_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
