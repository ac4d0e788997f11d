#include "support/invocation.h"
#include "support/sample_frames.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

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

static void it_completes_its_own_file_and_spares_any_other(void **state) {
    (void)state;
    static const char NAME[] = "frames/frame_00001.safetensors";
    recording_close(sample_recording("a.drench", 2, 200000));
    drench_exits(0, EXPORT("a.drench"));
    workspace_copy(NAME, "whole");
    uint64_t before = workspace_fingerprint("frames");
    workspace_write("frames/.frame_00009.safetensors.drench-draft", "from an export that was killed");
    drench_exits(0, EXPORT("a.drench"));
    assert_int_equal(workspace_fingerprint("frames"), before);

    assert_int_equal(truncate(NAME, 100000), 0);
    drench_exits(0, EXPORT("a.drench"));
    assert_true(workspace_same(NAME, "whole"));

    workspace_write(NAME, "mine");
    before = workspace_fingerprint("frames");
    assert_mentions(drench_exits(2, EXPORT("a.drench"))->err, NAME);
    assert_int_equal(workspace_fingerprint("frames"), before);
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

#define ALL_FORMATS "safetensors,npz,vtk,usd,ply,obj,pc2"
#define EXPORT_AS(format) "export", "run/recording.drench", "--format", format, "--out", format

static const char *const WHOLE_RUN_FILES[] = {"npz/run.npz", "vtk/run.pvd", "usd/run.usda", "pc2/band.pc2"};

static void a_longer_run_gives_the_files_of_an_unbroken_one(void **state) {
    (void)state;
    invocation_write_scene("a.json");
    drench_exits(0, "run", "a.json", "--out", "whole", "--export", ALL_FORMATS, "--set", "time.duration=0.4");
    drench_exits(0, "run", "a.json", "--out", "run", "--export", ALL_FORMATS);
    drench_exits(0, "run", "a.json", "--out", "run", "--export", ALL_FORMATS, "--set", "time.duration=0.4");
    for (size_t i = 0; i < sizeof WHOLE_RUN_FILES / sizeof *WHOLE_RUN_FILES; i++) {
        char path[64], other[64];
        snprintf(path, sizeof path, "run/%s", WHOLE_RUN_FILES[i]);
        snprintf(other, sizeof other, "whole/%s", WHOLE_RUN_FILES[i]);
        assert_true(workspace_same(path, other));
    }
    assert_int_equal(workspace_count("run/ply"), workspace_count("whole/ply"));
    uint64_t before = workspace_fingerprint("run/usd");
    drench_exits(0, "run", "a.json", "--out", "run", "--export", "usd", "--set", "time.duration=0.4");
    assert_int_equal(workspace_fingerprint("run/usd"), before);
}

static void other_data_is_replaced_only_when_asked(void **state) {
    (void)state;
    invocation_write_scene("a.json");
    drench_exits(0, "run", "a.json", "--out", "run", "--export", "usd");
    drench_exits(0, EXPORT_AS("usd"));
    workspace_write("usd/run.usda", "an afternoon's work");
    assert_mentions(drench_exits(2, EXPORT_AS("usd"))->err, "usd/run.usda already holds other data");
    assert_int_equal(workspace_count("usd"), 1);
    assert_false(workspace_same("usd/run.usda", "run/usd/run.usda"));
    drench_exits(0, EXPORT_AS("usd"), "--replace");
    assert_true(workspace_same("usd/run.usda", "run/usd/run.usda"));
}

static void a_folder_holds_one_run(void **state) {
    (void)state;
    static const char *const FORMATS[] = {"safetensors", "vtk", "ply", "obj", "pc2"};
    static const char *const OTHERS[] = {"notes.txt",        "frame_00009.safetensors", "liquid_00009.vtp",
                                         "liquid_00009.ply", "liquid_00009.obj",        "mine.pc2",
                                         "mine.obj"};
    enum { OTHER_COUNT = sizeof OTHERS / sizeof *OTHERS };
    invocation_write_scene("a.json");
    drench_exits(0, "run", "a.json", "--out", "run", "--export", ALL_FORMATS);
    drench_exits(
        0, "run", "a.json", "--out", "long", "--set", "time.duration=0.4", "--set",
        "cloths.flag={\"shape\": {\"type\": \"strip\", \"points\": [[0.1, 0.95], [0.3, 0.95]], \"resolution\": 3}}");
    for (size_t i = 0; i < sizeof FORMATS / sizeof *FORMATS; i++) {
        char path[64];
        drench_exits(0, "export", "long/recording.drench", "--format", FORMATS[i], "--out", FORMATS[i]);
        for (int other = 0; other < OTHER_COUNT; other++) {
            snprintf(path, sizeof path, "%s/%s", FORMATS[i], OTHERS[other]);
            workspace_write(path, "mine");
        }
        uint64_t before = workspace_fingerprint(FORMATS[i]);
        drench_exits(2, EXPORT_AS(FORMATS[i]));
        assert_int_equal(workspace_fingerprint(FORMATS[i]), before);
        drench_exits(0, EXPORT_AS(FORMATS[i]), "--replace");
        snprintf(path, sizeof path, "run/%s", FORMATS[i]);
        assert_int_equal(workspace_count(FORMATS[i]), workspace_count(path) + OTHER_COUNT);
    }
    assert_true(workspace_same("ply/liquid_00002.ply", "run/ply/liquid_00002.ply"));
}

static void a_kept_copy_and_a_source_mesh_outlast_a_replacement(void **state) {
    (void)state;
    static const char *const COPIES[][3] = {{"obj", "obj/cloth_band_00002.obj", "obj/cloth_band_keep_00000.obj"},
                                            {"ply", "ply/cloth_band_00002.ply", "ply/cloth_band_keep_00002.ply"},
                                            {"vtk", "vtk/cloth_band_00002.vtp", "vtk/cloth_band_keep_00002.vtp"}};
    invocation_write_scene("a.json");
    drench_exits(0, "run", "a.json", "--out", "run");
    for (size_t i = 0; i < sizeof COPIES / sizeof *COPIES; i++) {
        drench_exits(0, EXPORT_AS(COPIES[i][0]));
        workspace_copy(COPIES[i][1], COPIES[i][2]);
        drench_exits(0, EXPORT_AS(COPIES[i][0]));
        drench_exits(0, EXPORT_AS(COPIES[i][0]), "--replace");
        assert_true(workspace_same(COPIES[i][1], COPIES[i][2]));
    }
    drench_exits(0, EXPORT_AS("pc2"));
    workspace_write("pc2/band.obj", "v 0 0 0\n");
    uint64_t before = workspace_fingerprint("pc2/band.obj");
    assert_mentions(drench_exits(2, EXPORT_AS("pc2"), "--replace")->err, "pc2/band.obj already holds other data");
    assert_int_equal(workspace_fingerprint("pc2/band.obj"), before);
}

static void the_start_of_a_longer_run_does_not_pass_for_it(void **state) {
    (void)state;
    invocation_write_scene("a.json");
    drench_exits(0, "run", "a.json", "--out", "run");
    drench_exits(0, "run", "a.json", "--out", "long", "--set", "time.duration=0.4");
    drench_exits(0, EXPORT("long/recording.drench"));
    workspace_copy("frames/frame_00004.safetensors", "frames/frame_00004 copy.safetensors");
    assert_mentions(drench_exits(2, EXPORT("run/recording.drench"))->err, "longer run, such as frame_00003");
    assert_int_equal(workspace_count("frames"), 6);
    workspace_sql("long/recording.drench", "UPDATE frames SET data = zeroblob(100) WHERE frame = 4");
    drench_exits(2, EXPORT("long/recording.drench"), "--replace");
    assert_true(workspace_has("frames/frame_00004.safetensors"));
    drench_exits(0, EXPORT("run/recording.drench"), "--replace");
    assert_int_equal(workspace_count("frames"), 4);
}

static void a_replacement_that_fails_leaves_the_old_run_whole(void **state) {
    (void)state;
    invocation_write_scene("a.json");
    drench_exits(0, "run", "a.json", "--out", "old", "--set", "seed=3", "--export", "vtk");
    drench_exits(0, "run", "a.json", "--out", "run", "--set", "time.fps=1000");
    uint64_t before = workspace_fingerprint("old/vtk");
    invocation run;
    sample_disk_limit(20000); /* room for each frame's files, but not for the list of them all */
    invocation_start(&run, NULL,
                     WORDS("export", "run/recording.drench", "--format", "vtk", "--out", "old/vtk", "--replace"));
    sample_disk_limit(0);
    invocation_wait(&run);
    assert_int_equal(run.status, 1);
    assert_mentions(run.err, "scratch file in old/vtk: File too large");
    assert_int_equal(workspace_fingerprint("old/vtk"), before);
}

static void a_format_with_nothing_to_hold_is_refused_before_the_run(void **state) {
    (void)state;
    workspace_write("a.json", "{\"domain\": {\"size\": [1, 1]}, \"time\": {\"duration\": 0.1}}");
    assert_mentions(drench_exits(2, "run", "a.json", "--out", "run", "--export", "pc2")->err,
                    "pc2 holds cloth, and the scene has none");
    assert_false(workspace_has("run"));
    drench_exits(0, "run", "a.json", "--out", "run", "--export", "npz");
    assert_mentions(drench_exits(2, EXPORT_AS("ply"))->err, "the scene has none");
    assert_false(workspace_has("ply"));
}

static void a_cache_keeps_time_across_a_damaged_frame(void **state) {
    (void)state;
    invocation_write_scene("a.json");
    drench_exits(0, "run", "a.json", "--out", "run", "--export", "pc2");
    workspace_sql("run/recording.drench", "UPDATE frames SET data = zeroblob(100) WHERE frame = 1");
    assert_mentions(drench_exits(2, EXPORT_AS("pc2"))->err, "2 of 3 frames");
    size_t size = 0, whole_size = 0;
    char *cache = workspace_read("pc2/band.pc2", &size), *whole = workspace_read("run/pc2/band.pc2", &whole_size);
    assert_int_equal(size, whole_size);
    assert_memory_equal(cache + size - 24, whole + size - 24, 24);
    free(cache);
    free(whole);
}

static void frames_that_do_not_fit_their_scene_are_refused(void **state) {
    (void)state;
    invocation_write_scene("a.json");
    drench_exits(0, "run", "a.json", "--out", "run");
    workspace_sql("run/recording.drench",
                  "UPDATE run SET checksum = NULL, scene = json_set(scene, '$.cloths.band.shape.resolution', 40)");
    assert_mentions(drench_exits(2, EXPORT_AS("obj"))->err, "cloths.band.position does not fit");
    workspace_sql("run/recording.drench", "UPDATE run SET scene = '{}'");
    assert_mentions(drench_exits(2, EXPORT_AS("obj"))->err, "the recorded scene cannot be read");
    recording_close(sample_recording("noise.drench", 2, 100));
    assert_mentions(drench_exits(2, "export", "noise.drench", "--format", "npz", "--out", "npz")->err,
                    "frame 0 is damaged");
}

static void a_full_disk_leaves_no_part_of_a_file(void **state) {
    (void)state;
    static const char *const FORMATS[] = {"npz", "usd", "vtk", "ply"};
    invocation_write_scene("a.json");
    drench_exits(0, "run", "a.json", "--out", "run");
    for (size_t i = 0; i < sizeof FORMATS / sizeof *FORMATS; i++) {
        invocation run;
        sample_disk_limit(1000);
        invocation_start(&run, NULL, WORDS(EXPORT_AS(FORMATS[i])));
        sample_disk_limit(0);
        invocation_wait(&run);
        assert_int_equal(run.status, 1);
        assert_mentions(run.err, "File too large");
        assert_int_equal(workspace_count(FORMATS[i]), 0);
    }
}

static void recordings_of_earlier_releases_export(void **state) {
    (void)state;
    workspace_copy(workspace_project_path("tests/fixtures/recording_v1_mesh.drench"), "old.drench");
    drench_exits(0, "export", "old.drench", "--format", "usd", "--out", "usd");
    char *text = workspace_read("usd/run.usda", NULL);
    assert_mentions(text, "def Mesh \"obstacle_");
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(it_gives_the_files_of_the_run),
        workspace_test(it_completes_its_own_file_and_spares_any_other),
        workspace_test(it_says_when_the_run_is_not_whole),
        workspace_test(it_saves_all_but_a_damaged_frame),
        workspace_test(what_is_no_recording_leaves_no_folder),
        workspace_test(a_longer_run_gives_the_files_of_an_unbroken_one),
        workspace_test(other_data_is_replaced_only_when_asked),
        workspace_test(a_folder_holds_one_run),
        workspace_test(a_kept_copy_and_a_source_mesh_outlast_a_replacement),
        workspace_test(the_start_of_a_longer_run_does_not_pass_for_it),
        workspace_test(a_replacement_that_fails_leaves_the_old_run_whole),
        workspace_test(a_format_with_nothing_to_hold_is_refused_before_the_run),
        workspace_test(a_cache_keeps_time_across_a_damaged_frame),
        workspace_test(frames_that_do_not_fit_their_scene_are_refused),
        workspace_test(a_full_disk_leaves_no_part_of_a_file),
        workspace_test(recordings_of_earlier_releases_export),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
