/* Jobs: the runs that they stand for, and where their mistakes are placed. */
#include "scene/jobs/job.h"
#include "support/expect.h"
#include "support/scene_cases.h"
#include "support/workspace.h"

#include <stdio.h>
#include <stdlib.h>

#define SCENE                                                                                              \
    "\"scene\": " CASES_JSON({                                                                             \
        "domain" : {"size" : [ 1, 1 ], "cell" : 0.125},                                                    \
        "time" : {"duration" : 1, "fps" : 10},                                                             \
        "obstacles" : {"rock" : {"shape" : {"type" : "sphere", "center" : [ 0.5, 0.1 ], "radius" : 0.2}}}, \
        "cloths" : {                                                                                       \
            "band" : {                                                                                     \
                "material" : "silk",                                                                       \
                "shape" : {"type" : "strip", "points" : [ [ 0.1, 0.5 ], [ 0.9, 0.5 ] ], "resolution" : 7}  \
            }                                                                                              \
        }                                                                                                  \
    })
#define JOB(...) "{" SCENE ", " #__VA_ARGS__ "}"

static scene_report report;
static job_summary summary;

static job *read_job(const char *text, const char *setting) {
    job *batch = NULL;
    job_parse(text, strlen(text), &setting, setting != NULL, &batch, &report);
    if (batch) job_check(batch, &(job_inspection){0}, &summary, &report);
    return batch;
}

static job *accept_job(const char *text, const char *setting) {
    job *batch = read_job(text, setting);
    if (report.error_count > 0) fail_msg("%s: %s", report.errors[0].pointer, report.errors[0].detail);
    scene_report_clear(&report);
    return batch;
}

static scene *run_of(const job *batch, int run) {
    scene *parsed = NULL;
    assert_int_equal(job_scene(batch, run, NULL, &parsed, &(fault){0}), DRENCH_OK);
    return parsed;
}

static void expect_mistake(const char *text, const char *pointer, const char *words) {
    job_destroy(read_job(text, NULL));
    if (report.error_count != 1) fail_msg("%d mistakes, not one at %s", report.error_count, pointer);
    assert_string_equal(report.errors[0].pointer, pointer);
    assert_mentions(report.errors[0].detail, words);
    scene_report_clear(&report);
}

/* clang-format off */

TEST(a_sweep_goes_by_sorted_paths_with_the_last_fastest) {
    job *batch = accept_job(JOB("sweep": {"seed": [5, 6, 7], "liquid.density": [800, 0.1e4]}), "time.duration=2");
    assert_int_equal(job_run_count(batch), 6);
    assert_int_equal(summary.frames, 6 * 21);
    for (int run = 0; run < 6; run++) {
        scene *parsed = run_of(batch, run);
        assert_int_equal(scene_definition(parsed)->seed, 5 + run % 3);
        expect_near(scene_definition(parsed)->liquid.density, run < 3 ? 800 : 1000, 0);
        scene_destroy(parsed);
    }
    job_destroy(batch);
}

TEST(a_patch_and_a_sweep_give_one_scene_and_keep_the_preset) {
    job *swept = accept_job(JOB("sweep": {"cloths.band.material.stretch": [333.33333333333331], "obstacles.rock": [null]}), NULL);
    job *patched = accept_job(JOB("runs": [{"cloths": {"band": {"material": {"stretch": 333.33333333333331}}}, "obstacles": {"rock": null}}]), NULL);
    scene *first = run_of(swept, 0), *second = run_of(patched, 0);
    assert_string_equal(scene_resolved_json(first), scene_resolved_json(second));
    assert_mentions(scene_resolved_json(first), "\"preset\":\"silk\"");
    assert_mentions(scene_resolved_json(first), "333.3333333333333");
    assert_int_equal(scene_definition(first)->obstacle_count, 0);
    scene_destroy(first);
    scene_destroy(second);
    job_destroy(swept);
    job_destroy(patched);
}

TEST(a_mistake_is_told_once_at_its_place_in_the_job) {
    expect_mistake(JOB("sweep": {"seed": [1, 2, 3], "time.fps": [10, -1]}), "/sweep/time.fps/1", "must be from");
    expect_mistake(JOB("sweep": {"time.fsp": [10]}), "/sweep/time.fsp/0", "\"fps\"");
    expect_mistake(JOB("sweep": {"liqiud.density": [1, 2]}), "/sweep/liqiud.density", "\"liquid\"");
    expect_mistake(JOB("sweep": {"air": [{}, {"wind": [0, "a"]}]}), "/sweep/air/1/wind/1", "number");
    expect_mistake(JOB("runs": [{}, {"time": {"fps": -1}}]), "/runs/1/time/fps", "must be from");
    expect_mistake(JOB("runs": [{}, {"time": {"duration": null}}]), "/runs/1/time/duration", "need a duration");
    expect_mistake("{\"scene\": {\"domain\": {\"size\": [1, 1]}}, \"runs\": [{}, {}]}", "/scene/time/duration", "need a duration");
    expect_mistake("{\"scene\": {\"domain\": {\"size\": [1, 1]}, \"time\": {\"duration\": 1}, \"seed\": 0.5},"
                   " \"runs\": [{\"seed\": 1}, {}, {}]}", "/scene/seed", "(in run 1 and 1 more)");
}

TEST(the_jobs_own_keys_are_checked) {
    expect_mistake("{" SCENE "}", "", "needs \"sweep\" or \"runs\"");
    expect_mistake(JOB("runs": [{}], "sweep": {"seed": [1]}), "", "not both");
    expect_mistake(JOB("runs": [{}], "recrod": {}), "/recrod", "\"record\"");
    expect_mistake(JOB("runs": []), "/runs", "one merge patch or more");
    expect_mistake(JOB("runs": [{}, 3]), "/runs/1", "must be an object");
    expect_mistake(JOB("runs": [{"seed": 1e999}]), "/runs/0/seed", "too large");
    expect_mistake(JOB("sweep": {"seed": []}), "/sweep/seed", "one value or more");
    expect_mistake(JOB("sweep": {"/time/fps": [1]}), "/sweep/~1time~1fps", "a dot between");
    expect_mistake(JOB("sweep": {"seed": [1], "seed": [2]}), "/sweep/seed", "repeated");
    expect_mistake(JOB("runs": [{}], "record": {"every": 1.5}), "/record/every", "whole number");
    expect_mistake(JOB("runs": [{}], "record": {"tensors": ["liquid", "cloths.bnad"]}), "/record/tensors/1", "no run has");
    expect_mistake("{\"scene\": \"a.json\", \"runs\": [{}]}", "/scene", "the scene itself");
}

TEST(too_many_runs_are_refused_before_any_is_made) {
#define TEN "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]"
    expect_mistake("{" SCENE ", \"sweep\": {\"a\": " TEN ", \"b\": " TEN ", \"c\": " TEN ", \"d\": " TEN ", \"e\": " TEN
                   ", \"f\": [1, 2]}}", "/sweep", "200000 runs, and the limit for one job is 100000");
}

TEST(a_plan_keeps_what_it_names_and_the_last_frame) {
    job *batch = accept_job(JOB("runs": [{}], "record": {"every": 4, "tensors": ["cloths.*.pin", "obstacles"]}), NULL);
    const record_plan *plan = job_record_plan(batch);
    assert_true(record_plan_keeps_tensor(plan, "cloths.band.pin"));
    assert_true(record_plan_keeps_tensor(plan, "obstacles.rock.transform"));
    assert_false(record_plan_keeps_tensor(plan, "cloths.band.pin_force"));
    assert_false(record_plan_keeps_tensor(plan, "liquid.id"));
    for (int number = 0; number <= 10; number++)
        assert_int_equal(record_plan_keeps_frame(plan, number, 10), number % 4 == 0 || number == 10);
    job_destroy(batch);
    batch = accept_job(JOB("runs": [{}], "record": {"tensors": []}), NULL);
    assert_false(record_plan_keeps_tensor(job_record_plan(batch), "liquid.id"));
    job_destroy(batch);
}

TEST(each_tensor_of_a_world_may_be_named) {
    job *batch = accept_job(JOB("runs": [{}]), NULL);
    scene *parsed = run_of(batch, 0);
    world *sim = NULL;
    assert_int_equal(world_create(scene_definition(parsed), &(world_options){0}, &sim, &(fault){0}), DRENCH_OK);
    for (int i = 0; i < world_tensor_count(sim); i++) {
        char text[2048];
        snprintf(text, sizeof text, JOB("runs": [{}], "record": {"tensors": ["%s"]}), world_tensor_info(sim, i).name);
        job_destroy(accept_job(text, NULL));
    }
    world_destroy(sim);
    scene_destroy(parsed);
    job_destroy(batch);
}

/* clang-format on */

TEST(past_two_hundred_mistakes_the_check_stops) {
    char *text = cases_repeat("{" SCENE ", \"runs\": [", "{\"seed\": \"", "\"}", 300, "]}");
    job_destroy(read_job(text, NULL));
    assert_int_equal(report.error_count, 201);
    assert_string_equal(report.errors[199].pointer, "/runs/199/seed");
    assert_mentions(report.errors[200].detail, "more mistakes");
    scene_report_clear(&report);
    free(text);
}

TEST(runs_with_the_same_shapes_share_their_meshes) {
    job *batch = accept_job(
        "{\"scene\": {\"domain\": {\"size\": [1, 1, 1], \"cell\": 0.125}, \"time\": {\"duration\": 1},"
        " \"obstacles\": {\"o\": {\"shape\": {\"type\": \"mesh\", \"vertices\": [[0, 0, 0], [1, 0, 0], [0, 1, 1]],"
        " \"triangles\": [[0, 1, 2]]}}}}, \"sweep\": {\"obstacles.o.shape.scale\": [1, 0.5], \"seed\": [1, 2]}}",
        NULL);
    job_cursor cursor = {0};
    uintptr_t before = 0;
    for (int run = 0; run < 4; run++) {
        assert_int_equal(job_cursor_read(&cursor, batch, run, NULL, &report), DRENCH_OK);
        uintptr_t surface = (uintptr_t)scene_definition(cursor.last)->obstacles[0].shape.mesh;
        assert_int_equal(surface == before, run % 2);
        before = surface;
        scene *alone = run_of(batch, run);
        assert_string_equal(scene_resolved_json(cursor.last), scene_resolved_json(alone));
        scene_destroy(alone);
    }
    scene_report_clear(&report);
    job_cursor_clear(&cursor);
    job_destroy(batch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_with_the_same_shapes_share_their_meshes),
        cmocka_unit_test(a_sweep_goes_by_sorted_paths_with_the_last_fastest),
        cmocka_unit_test(a_patch_and_a_sweep_give_one_scene_and_keep_the_preset),
        cmocka_unit_test(a_mistake_is_told_once_at_its_place_in_the_job),
        cmocka_unit_test(the_jobs_own_keys_are_checked),
        cmocka_unit_test(too_many_runs_are_refused_before_any_is_made),
        cmocka_unit_test(a_plan_keeps_what_it_names_and_the_last_frame),
        cmocka_unit_test(each_tensor_of_a_world_may_be_named),
        cmocka_unit_test(past_two_hundred_mistakes_the_check_stops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
