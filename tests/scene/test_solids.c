/* An obstacle's `solid`: what the scene makes of it, and what liquid and cloth then meet. */
#include "scene/jobs/job.h"
#include "session/producer/replay.h"
#include "support/trial.h"
#include "support/workspace.h"

#include <string.h>

#define BALL(center, radius) "{\"type\":\"sphere\",\"center\":[" center "],\"radius\":" radius "}"
#define TANK "obstacles.tank.shape="
#define HOLLOW ";obstacles.tank.solid=false"
#define WATER ";fills.water.shape="

/* clang-format off */
static const char ROOM[] = CASES_JSON({"domain": {"size": [1, 1, 1], "cell": 0.05}, "time": {"fps": 10}});
static const char FLAT[] = CASES_JSON({"domain": {"size": [1, 1], "cell": 0.02}, "time": {"fps": 10}});

/* A house of 0.4 m each way with no floor, in a flood of 0.2 m. */
static const char HOUSE[] = CASES_JSON({
    "domain": {"size": [1, 1, 1], "cell": 0.05}, "time": {"fps": 10},
    "fills": {"water": {"shape": {"type": "box", "min": [0, 0, 0], "max": [1, 0.2, 1]}}},
    "probes": {"in": {"type": "volume", "shape": {"type": "box", "min": [0.31, 0, 0.31], "max": [0.71, 0.4, 0.71]}}},
    "obstacles": {"house": {"description": "last", "shape": {"type": "mesh", "scale": 0.4, "offset": [0.31, 0, 0.31],
        "vertices": [[0, 0, 0], [1, 0, 0], [1, 0, 1], [0, 0, 1], [0, 1, 0], [1, 1, 0], [1, 1, 1], [0, 1, 1]],
        "triangles": [[0, 1, 5], [0, 5, 4], [1, 2, 6], [1, 6, 5], [2, 3, 7], [2, 7, 6], [3, 0, 4], [3, 4, 7],
                      [4, 5, 6], [4, 6, 7]]}}}});

#define TAP_INSIDE "sources.tap={\"rate\":0.001,\"shape\":" BALL("0.5,0.3,0.5", "0.05") "}"
/* clang-format on */

static bool is_solid(const scene *parsed) { return volume_has_interior(&scene_definition(parsed)->obstacles[0].shape); }

static void expect_solid(const char *settings, bool solid) {
    scene *parsed = cases_accept(HOUSE, settings);
    assert_int_equal(is_solid(parsed), solid);
    assert_int_equal(strstr(scene_resolved_json(parsed), "hollow_at") != NULL, strstr(settings, "hollow_at") != NULL);
    scene_destroy(parsed);
}

TEST(a_floorless_house_is_solid_unless_something_starts_inside) {
    expect_solid("seed=1", true);
    expect_solid("obstacles.house.solid=false", false);
    expect_solid("domain.open=[\"y-\"]", false);
    expect_solid("domain.open=[\"y-\"];obstacles.house.solid=true", true);
    expect_solid("fills.more.shape=" BOX("0.31,-1,0.31", "0.71,0.3,0.71"), false);
    expect_solid(TAP_INSIDE, false);
    expect_solid(TAP_INSIDE ";obstacles.house.solid=true", true);
    expect_solid(TAP_INSIDE ";obstacles.house.hollow_at=[]", true);
    expect_solid("obstacles.house.hollow_at=[[0.5,0.1,0.5]]", false);
    expect_solid("cloths.c.shape={\"type\":\"sheet\",\"origin\":[0.4,0.3,0.4],\"u\":[0.2,0,0],\"v\":[0,0,0.2],"
                 "\"resolution\":[4,4]}",
                 false);
}

TEST(a_solid_that_is_lifted_has_a_floor) {
    trial run = trial_open(HOUSE, "obstacles.house.motion=[{\"time\":0.4,\"offset\":[0,0.3,0]},"
                                  "{\"time\":0.8,\"offset\":[0,0.06,0]}];probes.in.shape.min.1=0.06");
    expect_percent(trial_stats(&run).initial, 0.2 * (1 - 0.16), 1);
    trial_run_to(&run, 1);
    double inside[3];
    world_probe_value(run.sim, 0, inside);
    assert_true(inside[0] == 0);
    trial_close(&run);
}

static void expect_to_stay(const char *settings, const char *patch, bool solid) {
    trial run = trial_open(HOUSE, settings);
    trial_edit(&run, "{\"gravity\":[0,-9,0]}");
    assert_null(strstr(scene_resolved_json(run.parsed), "hollow_at"));
    trial_edit(&run, patch);
    assert_int_equal(is_solid(run.parsed), solid);
    char *before = strdup(scene_resolved_json(run.parsed));
    trial_reopen(&run);
    assert_int_equal(is_solid(run.parsed), solid);
    assert_string_equal(scene_resolved_json(run.parsed), before);
    free(before);
    trial_close(&run);
}

TEST(an_obstacle_stays_what_it_was_through_edits_and_when_read_back) {
    expect_to_stay(TAP_INSIDE, "{\"sources\":{\"tap\":null}}", false);
    expect_to_stay(NULL, "{\"sources\":{\"tap\":{\"rate\":0,\"shape\":" BALL("0.5,0.3,0.5", "0.05") "}}}", true);
}

/* clang-format off */
TEST(a_fill_that_is_left_no_room_is_refused) {
    EXPECT(errors, ROOM,
        {TANK BALL("0.5,0.5,0.5", "0.3") WATER BALL("0.5,0.5,0.5", "0.3"), "/fills/water/shape", "\"tank\" is solid"},
        {TANK BALL("0.5,0.5,0.5", "0.3") WATER BALL("0.5,0.5,0.5", "0.001"), "/fills/water/shape", "\"solid\": false"},
        {TANK BOX("0,0,0", "1,0.5,1") WATER BOX("-1,-1,-1", "2,0.5,2"), "/fills/water/shape", "no room"},
        {TANK BOX("0,0,0", "0.5,1,1") ";obstacles.b.shape=" BOX("0.5,0,0", "1,0.5,1") WATER BOX("0,0,0", "1,0.3,1"),
         "/fills/water/shape", "no room"});
    EXPECT(errors, FLAT, {TANK BOX("0.2,0.2", "0.8,0.8") WATER BOX("0.2,0.2", "0.8,0.5"), "/fills/water/shape", "no room"});
    EXPECT(errors, HOUSE, {"obstacles.house.solid=true" WATER BALL("0.5,0.2,0.5", "0.1"), "/fills/water/shape", "no room"});
    EXPECT_CLEAN(ROOM, TANK BOX("0,0,0", "0.6,1,1") ";obstacles.b.shape=" BOX("0.65,0,0", "1,1,1") WATER BOX("0,0,0", "1,1,1"));
}

TEST(what_cannot_be_meant_is_refused) {
    EXPECT(errors, HOUSE,
        {"obstacles.house.solid=\"no\"", "/obstacles/house/solid", "true or false"},
        {"obstacles.house.solid=true;obstacles.house.shape.triangles=[[4,5,6]]", "/obstacles/house/solid", "encloses nothing"},
        {"obstacles.house.solid=true;obstacles.house.hollow_at=[]", "/obstacles/house/hollow_at", "leave this out"});
    EXPECT(errors, ROOM, {TANK BOX("0.5,0.5,0.5", "0.5,0.5,0.5") HOLLOW, "/obstacles/tank/solid", "no triangle has any area"});
}
/* clang-format on */

/* clang-format off */
/* A closed tetrahedron round a fill, and then more triangles. */
#define BURIED(more) "{\"domain\":{\"size\":[1,1,1]},\"time\":{\"duration\":1},\"fills\":{\"f\":{\"shape\":" BALL("0.2,0.2,0.2", "0.1") \
    "}},\"obstacles\":{\"o\":{\"shape\":{\"type\":\"mesh\",\"vertices\":[[0,0,0],[1,0,0],[0,1,0],[0,0,1],[1,1,1]]," \
    "\"triangles\":[[0,2,1],[0,1,3],[0,3,2],[1,2,3]" more "]}}}}"
/* clang-format on */

TEST(a_stored_scene_with_a_buried_fill_opens_as_it_ran) {
    const char *const stored[] = {BURIED(""), BURIED(",[1,2,4]")};
    for (int stray = 0; stray < 2; stray++) {
        scene *parsed;
        scene_report report = {0};
        assert_int_equal(scene_parse_edited(stored[stray], strlen(stored[stray]), NULL, &parsed, &report), DRENCH_OK);
        assert_int_equal(is_solid(parsed), !stray);
        scene_report_clear(&report);
        scene_destroy(parsed);
    }
}

/* Release 0.4.0 ran the flooded house for 0.2 s, with liquid inside it as well as outside. */
TEST(a_run_from_before_solid_keeps_its_shell_and_its_liquid) {
    recording *file;
    checkpoint saved = {0};
    scene *stored;
    fault why;
    workspace_copy(workspace_project_path("tests/fixtures/recording_v2_house.drench"), "old.drench");
    assert_int_equal(recording_open("old.drench", RECORDING_READ, &file, &why), DRENCH_OK);
    assert_int_equal(recording_read_checkpoint(file, INT64_MAX, CHECKPOINT_WHOLE, &saved, &why), DRENCH_OK);
    assert_int_equal(replay_scene_at(file, &saved, &stored, &why), DRENCH_OK);
    assert_non_null(strstr(scene_resolved_json(stored), "\"solid\":false,\"friction\""));
    assert_false(is_solid(stored));
    trial run = trial_open(scene_resolved_json(stored), NULL);
    trial_edit(&run, "{\"gravity\":[0,-9,0]}");
    trial_reopen(&run);
    assert_false(is_solid(run.parsed));
    trial_run_to(&run, 0.6);
    double inside[3];
    world_probe_value(run.sim, 0, inside);
    expect_percent(inside[0], 0.4 * 0.4 * 0.1, 10); /* its upper half */
    trial_close(&run);
    scene_destroy(stored);
    checkpoint_clear(&saved);
    recording_close(file);
}

TEST(only_the_resolved_scene_says_auto_and_it_is_judged_afresh) {
    scene *parsed = cases_accept(HOUSE, NULL);
    const char *resolved = scene_resolved_json(parsed);
    assert_non_null(strstr(resolved, "\"solid\":\"auto\",\"friction\""));
    for (int has_source = 0; has_source < 2; has_source++) {
        char *written = scene_as_written(has_source ? HOUSE : NULL, resolved);
        assert_null(strstr(written, "solid"));
        free(written);
    }
    scene *changed = cases_accept(resolved, TAP_INSIDE);
    assert_true(is_solid(parsed) && !is_solid(changed));
    scene_destroy(changed);
    scene_destroy(parsed);
}

TEST(each_run_of_a_sweep_is_judged_and_a_stored_job_still_starts) {
    static const char JOB[] = "{\"scene\":" BURIED("") ",\"sweep\":{\"obstacles.o.solid\":[false,true]}}";
    job *batch;
    scene *parsed;
    scene_report report = {0};
    assert_int_equal(job_parse(JOB, strlen(JOB), NULL, 0, &batch, &report), DRENCH_OK);
    assert_int_equal(job_check(batch, &(job_inspection){0}, &(job_summary){0}, &report), DRENCH_INVALID);
    assert_non_null(strstr(report.errors[0].detail, "no room"));
    assert_int_equal(job_scene(batch, 1, NULL, &parsed, &(fault){0}), DRENCH_OK);
    scene_destroy(parsed);
    scene_report_clear(&report);
    job_destroy(batch);
}

/* The ramp rises along Y, so the side that is towards +Y is its underside. */
TEST(cloth_that_starts_right_on_a_shell_stays_on_top_whichever_way_is_up) {
    trial run = trial_open(ROOM, "gravity=[0,0,-9.81];" TANK "{\"type\":\"mesh\",\"triangles\":[[0,1,2],[0,2,3]],"
                                 "\"vertices\":[[0,0,0.5],[0.9,0,0.5],[0.9,1,0.6],[0,1,0.6]]};"
                                 "cloths.c.shape={\"type\":\"sheet\",\"origin\":[0.25,0.25,0.525],\"u\":[0.25,0,0],"
                                 "\"v\":[0,0.25,0.025],\"resolution\":[6,6]}");
    trial_run_to(&run, 0.4);
    expect_above(vectors_least(trial_vectors(&run, "cloths.c.position"), 2), 0.5);
    trial_close(&run);
}

static const struct {
    const char *scene, *shape;
} TANKS[] = {
    {ROOM, BOX("0.31,0.32,0.33", "0.61,0.62,0.63")},
    {ROOM, BALL("0.51,0.52,0.5", "0.18")},
    {ROOM, ROD("0.3,0.4,0.4", "0.7,0.6,0.5")},
    {FLAT, BOX("0.31,0.32", "0.61,0.62")},
    {FLAT, BALL("0.51,0.52", "0.18")},
    {FLAT, ROD("0.3,0.4", "0.7,0.6")},
};

TEST(a_hollow_shape_holds_a_fill_of_its_own_shape_as_it_moves) {
    for (size_t i = 0; i < CASES_COUNT(TANKS); i++) {
        const bool flat = TANKS[i].scene == FLAT;
        trial run = trial_vary(TANKS[i].scene,
                               TANK "%s" HOLLOW WATER "%s;obstacles.tank.motion=[{\"time\":0.3,\"offset\":[0.1,0%s]}]",
                               TANKS[i].shape, TANKS[i].shape, flat ? "" : ",0");
        const world_def *def = scene_definition(run.parsed);
        const volume *shape = &def->liquid.fills[0].shape;
        expect_percent(trial_stats(&run).initial, volume_measure(shape, def->domain.dimensions), 2);
        trial_run_to(&run, 0.3);
        vectors at = trial_vectors(&run, "liquid.position");
        for (int row = 0; row < at.count; row++) {
            double normal[3], own[3] = {at.at[row][0] - 0.1, at.at[row][1], at.at[row][2]};
            assert_true(volume_signed_distance(shape, def->domain.dimensions, own, (double[3]){0, 1, 0}, normal) <
                        0.0025 * 0.18);
        }
        trial_close(&run);
    }
}

TEST(cloth_lies_inside_a_hollow_shape) {
    for (size_t i = 0; i < CASES_COUNT(TANKS); i++) {
        if (strstr(TANKS[i].shape, "cylinder")) continue;
        trial run = trial_vary(
            TANKS[i].scene, TANK "%s" HOLLOW ";cloths.c={\"material\":\"cotton\",\"shape\":%s}", TANKS[i].shape,
            TANKS[i].scene == FLAT ? "{\"type\":\"strip\",\"points\":[[0.45,0.5],[0.55,0.5]],\"resolution\":8}"
                                   : "{\"type\":\"sheet\",\"origin\":[0.45,0.5,0.45],\"u\":[0.1,0,0],\"v\":[0,0,0.1],"
                                     "\"resolution\":[6,6]}");
        trial_run_to(&run, 0.6);
        const double floor = strstr(TANKS[i].shape, "box") ? 0.32 : 0.34;
        expect_between(vectors_least(trial_vectors(&run, "cloths.c.position"), 1), floor, floor + 0.02);
        trial_close(&run);
    }
}

/* clang-format off */
#define CUBE TANK BOX("0.2,0.2,0.2", "0.8,0.8,0.8")
#define LOST_TRIANGLE "obstacles.house.shape.triangles.9=[4,5,6]"

TEST(a_fill_that_is_a_little_too_large_for_its_tank_is_not_lost_in_silence) {
    EXPECT(errors, ROOM,
        {CUBE WATER BOX("0.19,0.2,0.2", "0.8,0.5,0.8"), "/fills/water/shape", "takes up 98 %"},
        {CUBE WATER BOX("0.18,0.18,0.18", "0.82,0.5,0.82"), "/fills/water/shape", "\"solid\": false"},
        {"gravity=[0,0,9];" CUBE WATER BOX("0.2,0.2,0.5", "0.8,0.8,0.82"), "/fills/water/shape", "only a skin"});
    EXPECT(errors, FLAT, {TANK BALL("0.5,0.5", "0.3") WATER BALL("0.5,0.49", "0.3"), "/fills/water/shape", "only a skin"});
    EXPECT(warnings, ROOM, {CUBE WATER BOX("0.1,0.2,0.2", "0.8,0.5,0.8"), "/fills/water/shape", "takes up 85 %"});
}

TEST(a_pool_round_a_rock_and_liquid_on_a_bed_are_meant) {
    EXPECT_CLEAN(ROOM,
        TANK BOX("0.06,0,0.06", "0.94,0.8,0.94") WATER BOX("0,0,0", "1,0.5,1"),
        CUBE WATER BOX("0.1,0,0.1", "0.9,0.5,0.9"),
        TANK BOX("0,0,0", "1,0.5,1") WATER BOX("0.2,0,0.2", "0.8,0.53,0.8"),
        CUBE ";obstacles.tank.solid=true" WATER BOX("0.18,0.18,0.18", "0.82,0.5,0.82"));
}

TEST(a_cap_that_liquid_could_have_gone_through_is_told_of) {
    EXPECT(warnings, HOUSE, {LOST_TRIANGLE ";obstacles.house.shape.vertices.7=[0.3,1,0.7]", "/obstacles/house/shape", "\"solid\": false"});
    EXPECT_CLEAN(HOUSE, "seed=1", LOST_TRIANGLE ";obstacles.house.solid=true",
        LOST_TRIANGLE ";obstacles.house.shape.vertices.7=[0.3,1,0.7];" TAP_INSIDE ";sources.tap.shape.center=[0.6,0.3,0.4]",
        LOST_TRIANGLE ";obstacles.house.shape.vertices.7=[0.45,1,0.55]");
}
/* clang-format on */

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_floorless_house_is_solid_unless_something_starts_inside),
        cmocka_unit_test(a_solid_that_is_lifted_has_a_floor),
        cmocka_unit_test(an_obstacle_stays_what_it_was_through_edits_and_when_read_back),
        cmocka_unit_test(a_fill_that_is_left_no_room_is_refused),
        cmocka_unit_test(what_cannot_be_meant_is_refused),
        cmocka_unit_test(a_stored_scene_with_a_buried_fill_opens_as_it_ran),
        workspace_test(a_run_from_before_solid_keeps_its_shell_and_its_liquid),
        cmocka_unit_test(only_the_resolved_scene_says_auto_and_it_is_judged_afresh),
        cmocka_unit_test(each_run_of_a_sweep_is_judged_and_a_stored_job_still_starts),
        cmocka_unit_test(cloth_that_starts_right_on_a_shell_stays_on_top_whichever_way_is_up),
        cmocka_unit_test(a_hollow_shape_holds_a_fill_of_its_own_shape_as_it_moves),
        cmocka_unit_test(cloth_lies_inside_a_hollow_shape),
        cmocka_unit_test(a_fill_that_is_a_little_too_large_for_its_tank_is_not_lost_in_silence),
        cmocka_unit_test(a_pool_round_a_rock_and_liquid_on_a_bed_are_meant),
        cmocka_unit_test(a_cap_that_liquid_could_have_gone_through_is_told_of),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
