#include "support/expect.h"
#include "support/invocation.h"
#include "support/sample_jobs.h"
#include "support/sample_sessions.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#define RUN(folder) "run", "job.json", "--export", "safetensors", "--threads", "2", "--out", folder

static void assert_table_has(const char *path, const char *part) {
    char *table = workspace_read(path, NULL);
    assert_mentions(table, part);
    free(table);
}

static void assert_refused_untouched(const char *const *words, const char *cause) {
    uint64_t before = workspace_fingerprint(".");
    assert_mentions(invocation_expect(2, NULL, words)->err, cause);
    assert_int_equal(workspace_fingerprint("."), before);
}

TEST(a_failed_run_stops_no_other_and_tasks_side_by_side_give_the_same) {
    sample_job_write("job.json", SAMPLE_JOB_SWEEP);
    const invocation *whole = drench_exits(1, RUN("whole"));
    assert_mentions(whole->out, "3 runs finished in whole");
    assert_mentions(whole->err, "run 2 failed: the source \"tap\"");
    assert_table_has("whole/runs.csv", "run,state,error,scene.sources.tap.rate,frame,time,liquid.particles,");
    assert_table_has("whole/runs.csv", "\n2,failed,\"the source \"\"tap\"\"");
    assert_table_has("whole/runs.csv", "\n3,finished,,0.3,4,0.4,");

    static invocation tasks[4];
    const char *const indices[] = {"0", "1", "2", "3"};
    for (int i = 0; i < 3; i++) invocation_start(&tasks[i], NULL, WORDS(RUN("parts"), "--index", indices[i]));
    for (int i = 0; i < 3; i++) invocation_wait(&tasks[i]);
    for (int i = 0; i < 3; i++) assert_int_equal(tasks[i].status, i == 2);
    assert_false(workspace_has("parts/3") || workspace_has("parts/runs.csv"));
    drench_exits(0, RUN("parts"), "--index", indices[3]);
    sample_job_compare("whole", "parts", 4);
}

TEST(nothing_starts_unless_every_run_is_valid) {
    sample_job_write("job.json", "\"runs\": [{}, {}, {\"seed\": \"x\"}]");
    assert_refused_untouched(WORDS(RUN("out")), "job.json: error: /runs/2/seed: ");
    assert_refused_untouched(WORDS(RUN("out"), "--index", "0"), "/runs/2/seed");
    assert_refused_untouched(WORDS("validate", "job.json"), "/runs/2/seed");
    sample_job_write("job.json", "\"runs\": [{}, {}]");
    assert_mentions(drench_exits(0, "validate", "job.json")->out, "runs            2\n  frames          10 in all");
    assert_refused_untouched(WORDS(RUN("out"), "--index", "2"), "from 0 to 1");
    assert_refused_untouched(WORDS(RUN("out"), "--export", "gif"), "gif");
    assert_refused_untouched(WORDS("bench", "job.json"), "is a job");
    invocation_write_scene("a.json");
    assert_refused_untouched(WORDS("run", "a.json", "--index", "0"), "--index is for a job");
}

TEST(a_folder_takes_only_its_own_job_or_a_longer_one) {
    sample_job_write("job.json", "\"sweep\": {\"seed\": [1, 2]}");
    drench_exits(0, RUN("out"));
    assert_refused_untouched(WORDS(RUN("out"), "--set", "gravity=[0,-1]"), "holds a different job");
    assert_refused_untouched(WORDS(RUN("out"), "--set", "time.duration=0.2", "--index", "1"), "a different job");
    drench_exits(0, RUN("out"), "--set", "time.duration=0.6");
    drench_exits(0, RUN("long"), "--set", "time.duration=0.6");
    sample_job_compare("out", "long", 2);
    sample_job_write("job.json", "\"sweep\": {\"seed\": [1, 2, 3]}");
    assert_refused_untouched(WORDS(RUN("out"), "--set", "time.duration=0.6"), "a different job");
    mkdir("mine", 0777);
    workspace_write("mine/runs.csv", "my own");
    assert_refused_untouched(WORDS(RUN("mine")), "mine/runs.csv is in the way");

    sample_job_write_with_mesh("job.json");
    drench_exits(0, RUN("meshed"), "--index", "0");
    workspace_write("meshes/wedge.obj", "v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n");
    assert_refused_untouched(WORDS(RUN("meshed")), "a mesh file has changed");
    assert_refused_untouched(WORDS(RUN("meshed"), "--index", "1"), "a mesh file has changed (meshes/wedge.obj)");
}

TEST(a_finished_job_is_safe_from_wrong_exports_lone_scenes_and_other_jobs) {
    sample_job_write("job.json", "\"runs\": [{}]");
    drench_exits(0, RUN("out"));
    assert_refused_untouched(WORDS(RUN("out"), "--export", "pc2"), "pc2");
    assert_refused_untouched(WORDS(RUN("out"), "--export", "pc2", "--index", "0"), "pc2");
    invocation_write_scene("a.json");
    assert_refused_untouched(WORDS("run", "a.json", "--out", "out"), "holds a job");
    assert_int_equal(rename("out/0", "moved"), 0);
    assert_refused_untouched(WORDS(RUN("out"), "--set", "seed=5"), "a different job");
}

TEST(a_swept_size_has_one_column) {
    sample_job_write("job.json", "\"sweep\": {\"metadata.resolution\": [[3, 4]]}");
    drench_exits(0, "run", "job.json", "--out", "out");
    assert_table_has("out/runs.csv", "error,scene.metadata.resolution,frame");
}

TEST(a_run_that_borrows_meshes_gets_every_error) {
    workspace_write("patch.obj", "v 0 0 0\nv 0.5 0 0\nv 0 0 0.5\nf 1 2 3\n");
    workspace_write("job.json",
                    "{\"scene\": {\"domain\": {\"size\": [1, 1, 1], \"cell\": 0.125}, \"time\": {\"duration\": 1},"
                    " \"cloths\": {\"c\": {\"shape\": {\"type\": \"mesh\", \"file\": \"patch.obj\"}}}}, \"runs\": [{},"
                    " {\"domain\": {\"origin\": [3, 0, 0]}},"
                    " {\"cloths\": {\"c\": {\"pins\": {\"a\": {\"at\": [\"all\"]}, \"b\": {\"vertices\": [0]}}}}},"
                    " {\"cloths\": {\"c\": {\"shape\": {\"offset\": [0, 5, 0]}}}}]}");
    const char *errors = drench_exits(2, "validate", "job.json")->err;
    assert_mentions(errors, "beyond the domain's x- side");
    assert_mentions(errors, "/runs/2/cloths/c/pins/b: this pin holds no vertex");
    assert_mentions(errors, "beyond the domain's y+ side");
}

/* An open tap would fill the domain, and end a long run early. */
#define DRY "--set", "sources.tap.rate=0"

TEST(a_stopped_job_holds_its_folder_until_then_and_tells_how_far_it_came) {
    sample_job_write("job.json",
                     "\"runs\": [{}, {\"time\": {\"duration\": 1e4}}, {\"time\": {\"duration\": 1e4}}, {}]");
    static invocation run;
    invocation_start(&run, NULL, WORDS(RUN("out"), DRY));
    eventually(workspace_has("out/2/recording.drench") && workspace_has("out/1/recording.drench"));
    assert_mentions(drench_exits(2, RUN("out"), DRY, "--index", "3")->err, "another drench process");
    kill(run.process, SIGTERM);
    invocation_wait(&run);
    assert_int_equal(run.status, 1);
    assert_mentions(run.err, "stopped after 1 of 4 runs");
    assert_table_has("out/runs.csv", "\n2,unfinished,,10000,");
    assert_table_has("out/runs.csv", "\n3,queued,,,,");
}

TEST(record_keeps_some_frames_and_all_stats) {
    sample_job_write("job.json", "\"runs\": [{}], \"record\": {\"every\": 3, \"tensors\": [\"liquid.position\"]}");
    drench_exits(0, RUN("out"));
    assert_int_equal(workspace_count("out/0/safetensors"), 3);
    char *last = workspace_read("out/0/safetensors/frame_00004.safetensors", NULL);
    assert_mentions(last + 8, "\"liquid.position\"");
    assert_null(strstr(last + 8, "\"liquid.velocity\""));
    free(last);
    assert_table_has("out/0/stats.csv", "\n2,0.2,");
}

TEST(text_in_the_table_is_never_a_formula) {
    sample_job_write("job.json", "\"runs\": [{\"name\": \"=1+1\", \"gravity\": [0, -1]}, {\"name\": \" @a,\\\"b\\n\","
                                 " \"metadata\": {\"=a,b\": [\"x\"]}}]");
    drench_exits(0, "run", "job.json", "--out", "out");
    assert_table_has("out/runs.csv", "error,scene.gravity.x,scene.gravity.y,scene.name,\"scene.metadata.=a,b\",frame");
    assert_table_has("out/runs.csv", "\n0,finished,,0,-1,\"'=1+1\",,4,");
    assert_table_has("out/runs.csv", "\n1,finished,,,,\"' @a,\"\"b \",\"[\"\"x\"\"]\",4,");
}

TEST(nor_is_it_one_to_a_reader_that_splits_on_semicolons_or_tabs) {
    static const char *const CASES[][2] = {
        {"a;=1+1", "\"a;'=1+1\""},
        {"a;b; \\t@c;-d", "\"a;b;'  @c;'-d\""},
        {"a;\\\"+1\\\"", "\"a;'\"\"+1\"\"\""},
        {"\\u0001=1", "\"' =1\""},
        {"a\\t=1\\r\\n=2", "\"a =1  =2\""},
        {"a;＝1", "\"a;'＝1\""},
        {"wet; then dry, 1-2;", "\"wet; then dry, 1-2;\""},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        char text[128], folder[] = {(char)('a' + i), 0}, table[16];
        snprintf(text, sizeof text, "\"runs\": [{\"metadata\": {\"k;=2\": \"%s\", \"n\": -5}}]", CASES[i][0]);
        sample_job_write("job.json", text);
        drench_exits(0, "run", "job.json", "--out", folder);
        snprintf(table, sizeof table, "%s/runs.csv", folder);
        assert_table_has(table, "error,\"scene.metadata.k;'=2\",");
        snprintf(text, sizeof text, "\n0,finished,,%s,-5,", CASES[i][1]);
        assert_table_has(table, text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(a_failed_run_stops_no_other_and_tasks_side_by_side_give_the_same),
        workspace_test(nothing_starts_unless_every_run_is_valid),
        workspace_test(a_folder_takes_only_its_own_job_or_a_longer_one),
        workspace_test(a_finished_job_is_safe_from_wrong_exports_lone_scenes_and_other_jobs),
        workspace_test(a_swept_size_has_one_column),
        workspace_test(a_run_that_borrows_meshes_gets_every_error),
        workspace_test(a_stopped_job_holds_its_folder_until_then_and_tells_how_far_it_came),
        workspace_test(record_keeps_some_frames_and_all_stats),
        workspace_test(text_in_the_table_is_never_a_formula),
        workspace_test(nor_is_it_one_to_a_reader_that_splits_on_semicolons_or_tabs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
