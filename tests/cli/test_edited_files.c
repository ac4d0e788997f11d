/* The files that a run writes again as it grows, once the user has changed them. */
#include "cli/output/written_files.h"
#include "support/invocation.h"
#include "support/sample_jobs.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define RUN(folder) "run", "a.json", "--out", folder, "--export", "safetensors,npz,vtk,usd,pc2"
#define LONGER "--set", "time.duration=0.4"

static const char *const GROWING[][2] = {
    {"stats", "csv"}, {"npz/run", "npz"}, {"vtk/run", "pvd"}, {"usd/run", "usda"}, {"pc2/band", "pc2"}};
enum { GROWING_COUNT = sizeof GROWING / sizeof *GROWING };

typedef struct {
    char text[64];
} file_path;

static file_path path_of(const char *folder, int file, const char *mark) {
    file_path path;
    snprintf(path.text, sizeof path.text, "%s/%s%s.%s", folder, GROWING[file][0], mark, GROWING[file][1]);
    return path;
}

static void add_note(const char *path) {
    FILE *file = fopen(path, "a");
    assert_non_null(file);
    fputs("my note", file);
    fclose(file);
}

static bool has_note(const char *path) {
    size_t size = 0;
    char *bytes = workspace_read(path, &size);
    bool has = memmem(bytes, size, "my note", 7) != NULL;
    free(bytes);
    return has;
}

static int enter_with_runs(void **state) {
    int status = workspace_enter(state);
    invocation_write_scene("a.json");
    drench_exits(0, RUN("whole"), LONGER);
    drench_exits(0, RUN("out"));
    return status;
}

static void assert_whole(const char *mark) {
    for (int i = 0; i < GROWING_COUNT; i++)
        assert_true(workspace_same(path_of("out", i, mark).text, path_of("whole", i, "").text));
}

static void they_are_kept_and_a_longer_run_goes_beside_them(void **state) {
    (void)state;
    for (int i = 0; i < GROWING_COUNT; i++) add_note(path_of("out", i, "").text);
    assert_mentions(drench_exits(0, RUN("out"))->err, "out/usd/run.usda has been changed");
    for (int i = 0; i < GROWING_COUNT; i++) assert_false(workspace_has(path_of("out", i, ".new").text));
    drench_exits(0, RUN("out"), "--set", "time.duration=0.3");
    assert_mentions(drench_exits(0, RUN("out"), LONGER)->err, "the run's own is out/stats.new.csv");
    assert_whole(".new");
    for (int i = 0; i < GROWING_COUNT; i++) {
        assert_true(has_note(path_of("out", i, "").text));
        assert_int_equal(unlink(path_of("out", i, "").text), 0);
    }
    add_note("out/stats.new.csv");
    drench_exits(0, RUN("out"), LONGER);
    assert_whole("");
    assert_true(has_note("out/stats.new.csv"));
    assert_false(workspace_has("out/usd/run.new.usda"));
}

static void a_table_whose_last_rows_were_deleted_is_kept(void **state) {
    (void)state;
    assert_int_equal(truncate("out/stats.csv", 40), 0);
    uint64_t before = workspace_fingerprint("out/stats.csv");
    drench_exits(0, RUN("out"));
    assert_int_equal(unlink("out/" WRITTEN_FILES_NAME), 0);
    drench_exits(0, RUN("out"));
    assert_int_equal(workspace_fingerprint("out/stats.csv"), before);
}

static void a_format_that_was_left_out_for_a_while_catches_up(void **state) {
    (void)state;
    drench_exits(0, "run", "a.json", "--out", "out", "--set", "time.duration=0.3");
    drench_exits(0, RUN("out"), LONGER);
    assert_whole("");
}

/* As 0.4.0 left its folders. */
static void without_the_list_the_recording_tells_which_are_unchanged(void **state) {
    (void)state;
    assert_int_equal(unlink("out/" WRITTEN_FILES_NAME), 0);
    add_note("out/usd/run.usda");
    drench_exits(0, RUN("out"), LONGER);
    assert_true(has_note("out/usd/run.usda"));
    assert_int_equal(rename("out/usd/run.new.usda", "out/usd/run.usda"), 0);
    assert_whole("");
}

static void a_killed_run_without_the_list_is_brought_into_step(void **state) {
    (void)state;
    workspace_write("out/" WRITTEN_FILES_NAME, "{\"stats");
    workspace_sql("out/recording.drench", "UPDATE run SET state = 'unfinished'");
    assert_int_equal(truncate("out/stats.csv", 40), 0);
    workspace_copy("whole/safetensors/frame_00004.safetensors", "out/safetensors/frame_00003.safetensors");
    workspace_copy("whole/safetensors/frame_00004.safetensors", "out/safetensors/frame_00007.safetensors");
    drench_exits(0, RUN("out"), LONGER);
    assert_whole("");
    assert_int_equal(workspace_count("out/safetensors"), 5);
    assert_true(workspace_same("whole/safetensors/frame_00003.safetensors", "out/safetensors/frame_00003.safetensors"));
}

static void a_frames_file_with_other_data_is_kept_and_the_run_goes_on(void **state) {
    (void)state;
    static const char *const FILES[] = {"out/safetensors/frame_00001.safetensors",
                                        "out/vtk/liquid_00001.vtp",
                                        "out/ply/liquid_00001.ply",
                                        "out/obj/liquid_00001.obj",
                                        "out/obj/liquid_00002.obj",
                                        "out/pc2/band.obj",
                                        "out/safetensors/frame_00003.safetensors"};
    drench_exits(0, RUN("out"), "--export", "ply,obj");
    for (size_t i = 0; i < sizeof FILES / sizeof *FILES; i++) add_note(FILES[i]);
    assert_mentions(drench_exits(0, RUN("out"), "--export", "ply,obj", LONGER)->err,
                    "out/obj/liquid_00001.obj and 1 more have been changed or are from another release");
    for (size_t i = 0; i < sizeof FILES / sizeof *FILES; i++) assert_true(has_note(FILES[i]));
    assert_whole("");
    assert_true(workspace_has("out/ply/liquid_00004.ply") && workspace_has("out/safetensors/frame_00004.safetensors"));
}

static void a_jobs_table_is_kept_too(void **state) {
    (void)state;
    sample_job_write("job.json", "\"runs\": [{}, {\"seed\": 2}]");
    drench_exits(0, "run", "job.json", "--out", "job");
    workspace_copy("job/runs.csv", "first.csv");
    assert_int_equal(unlink("job/" WRITTEN_FILES_NAME), 0);
    drench_exits(0, "run", "job.json", "--out", "job", "--set", "time.duration=0.5");
    assert_false(workspace_same("job/runs.csv", "first.csv"));
    add_note("job/runs.csv");
    add_note("job/0/stats.csv");
    drench_exits(0, "run", "job.json", "--out", "job", "--set", "time.duration=0.5");
    assert_false(workspace_has("job/runs.new.csv"));
    drench_exits(0, "run", "job.json", "--out", "job", "--set", "time.duration=0.6", "--index", "0");
    drench_exits(0, "run", "job.json", "--out", "job", "--set", "time.duration=0.6", "--index", "1");
    assert_true(has_note("job/runs.csv") && has_note("job/0/stats.csv"));
    assert_true(workspace_has("job/runs.new.csv"));
}

#define folder_test(test) cmocka_unit_test_setup_teardown(test, enter_with_runs, workspace_leave)

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(they_are_kept_and_a_longer_run_goes_beside_them),
        folder_test(a_table_whose_last_rows_were_deleted_is_kept),
        folder_test(a_format_that_was_left_out_for_a_while_catches_up),
        folder_test(without_the_list_the_recording_tells_which_are_unchanged),
        folder_test(a_killed_run_without_the_list_is_brought_into_step),
        folder_test(a_frames_file_with_other_data_is_kept_and_the_run_goes_on),
        workspace_test(a_jobs_table_is_kept_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
