/* Folders that hold a run which another release began. */
#include "support/invocation.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#define RUN "run", "a.json", "--out", "out"
#define RUN_JOB "run", "job.json", "--out", "job"
#define LONGER "--set", "time.duration=1.6"
#define LONGEST "--set", "time.duration=1.7"
#define BOX(low, high) "{\"shape\":{\"type\":\"box\",\"min\":[" low "],\"max\":[" high "]}}"
#define BURIED_FILL BOX("0.1,0.1", "0.2,0.2")

static const char RECORDING[] = "out/recording.drench";

static void copy_fixture(const char *recording) {
    workspace_copy(workspace_project_path("tests/fixtures/unfinished_v2/recording.drench"), recording);
}

static int enter_with_old_run(void **state) {
    int status = workspace_enter(state);
    if (status != 0 || mkdir("out", 0777) != 0) return -1;
    workspace_copy(workspace_project_path("tests/fixtures/unfinished_v2/scene.json"), "a.json");
    copy_fixture(RECORDING);
    return 0;
}

static void assert_frames(const char *recording, const char *count) {
    assert_string_equal(workspace_sql(recording, "SELECT count(*) FROM frames"), count);
}

static void write_job(const char *scene, const char *variation) {
    FILE *out = fopen("job.json", "w");
    assert_non_null(out);
    fprintf(out, "{\"scene\": %s, %s}", scene, variation);
    fclose(out);
}

static void it_goes_on_under_its_stored_defaults_time_after_time(void **state) {
    (void)state;
    static const char TIMELESS[] = "SELECT json_remove(scene, '$.time.duration') FROM run";
    /* As a release would leave it that had other defaults, and no gusts. */
    workspace_sql(RECORDING, "UPDATE run SET release = '0.3.0', scene = json_set(json_remove(scene, '$.air.gusts'), "
                             "'$.air.density', 500, '$.cloths.towel.material.damping', 7)");
    char *stored = strdup(workspace_sql(RECORDING, TIMELESS));
    assert_int_equal(mkdir("plain", 0777), 0);
    copy_fixture("plain/recording.drench");
    drench_exits(0, "run", "a.json", "--out", "plain", LONGEST);
    drench_exits(0, RUN);
    drench_exits(0, RUN, LONGER);
    drench_exits(0, RUN, LONGEST);
    assert_frames(RECORDING, "52");
    assert_string_equal(workspace_sql(RECORDING, TIMELESS), stored);
    assert_false(workspace_same("out/stats.csv", "plain/stats.csv"));
    assert_mentions(drench_exits(2, RUN, LONGEST, "--set", "air.density=1.2")->err, "different scene, at /air/density");
    assert_mentions(drench_exits(2, RUN, LONGER)->err, "different scene, at /time/duration");
    free(stored);
}

static void a_value_that_was_no_default_is_missed(void **state) {
    (void)state;
    workspace_sql(RECORDING, "UPDATE run SET scene = json_set(scene, '$.air.density', 500)");
    uint64_t before = workspace_fingerprint(RECORDING);
    assert_mentions(drench_exits(2, RUN)->err, "different scene, at /air/density");
    assert_int_equal(workspace_fingerprint(RECORDING), before);
    drench_exits(0, RUN, "--set", "air.density=500");
}

static void a_scene_that_is_refused_now_goes_on(void **state) {
    (void)state;
    workspace_sql(RECORDING, "UPDATE run SET scene = json_set(scene, '$.cloths.towel.material.preset', 'silk')");
    workspace_write("a.json", workspace_sql(RECORDING, "SELECT scene FROM run"));
    assert_mentions(drench_exits(2, "run", "a.json", "--out", "new")->err, "would have no effect");
    drench_exits(0, RUN);
    drench_exits(0, RUN, LONGER);
    assert_frames(RECORDING, "49");
}

static void a_job_with_a_buried_fill_goes_on(void **state) {
    (void)state;
    write_job("{\"domain\":{\"size\":[1,1],\"cell\":0.05},\"time\":{\"duration\":0.1,\"fps\":10},"
              "\"obstacles\":{\"o\":" BOX("0,0", "0.3,0.3") "}}",
              "\"runs\":[{},{\"seed\":1}]");
    drench_exits(0, RUN_JOB, "--index", "0");
    workspace_sql("job/0/recording.drench",
                  "UPDATE releases SET release = '0.4.0'; UPDATE run SET checksum = NULL, release = '0.4.0', "
                  "scene = json_set(scene, '$.fills.f', json('" BURIED_FILL "'))");
    char *marker = workspace_read("job/.drench-job", NULL), *buried = NULL;
    const char *keys = strstr(marker, "\"domain\"");
    assert_true(asprintf(&buried, "%.*s\"fills\":{\"f\":" BURIED_FILL "},%s", (int)(keys - marker), marker, keys) > 0);
    workspace_write("job/.drench-job", buried);
    workspace_write("job.json", strstr(buried, "{\"runs\""));
    assert_mentions(drench_exits(2, "run", "job.json", "--out", "new")->err, "leaves no room");
    drench_exits(0, RUN_JOB);
    drench_exits(0, RUN_JOB, "--set", "time.duration=0.3");
    assert_frames("job/0/recording.drench", "4");
    assert_frames("job/1/recording.drench", "4");
    free(marker);
    free(buried);
}

static void a_run_that_a_sweep_of_presets_got_wrong_is_called_so(void **state) {
    (void)state;
    /* The user's own friction happens to be that of silk. */
    workspace_sql(RECORDING, "UPDATE run SET scene = json_set(scene, '$.cloths.towel.material.friction', 0.15)");
    write_job(workspace_sql(RECORDING, "SELECT scene FROM run"),
              "\"sweep\": {\"cloths.towel.material.preset\": [\"towel\", \"silk\"]}");
    assert_true(mkdir("job", 0777) == 0 && mkdir("job/0", 0777) == 0 && mkdir("job/1", 0777) == 0);
    workspace_copy(RECORDING, "job/0/recording.drench");
    workspace_copy(RECORDING, "job/1/recording.drench");
    workspace_sql("job/1/recording.drench",
                  "UPDATE run SET scene = json_set(scene, '$.cloths.towel.material.preset', 'silk')");
    assert_mentions(drench_exits(2, RUN_JOB)->err, "job/1 holds a wrong run: release 0.4.0 ignored a change of preset, "
                                                   "and gave /cloths/towel/material the values of \"towel\"");
    assert_frames("job/0/recording.drench", "46");
    assert_frames("job/1/recording.drench", "32");
}

#define old_run_test(test) cmocka_unit_test_setup_teardown(test, enter_with_old_run, workspace_leave)

int main(void) {
    const struct CMUnitTest tests[] = {
        old_run_test(it_goes_on_under_its_stored_defaults_time_after_time),
        old_run_test(a_value_that_was_no_default_is_missed),
        old_run_test(a_scene_that_is_refused_now_goes_on),
        workspace_test(a_job_with_a_buried_fill_goes_on),
        old_run_test(a_run_that_a_sweep_of_presets_got_wrong_is_called_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
