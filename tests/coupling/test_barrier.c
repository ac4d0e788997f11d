/* No particle passes through cloth, however roughly either is treated. */
#include "support/side_audit.h"

#include <stdio.h>
#include <string.h>

/* clang-format off */
/* Each parts its domain from wall to wall, with a pool under it, and a blob and a jet over it. */
static const char STRIP[] = CASES_JSON({
    "domain": {"size": [0.55, 0.6], "cell": 0.05},
    "fills": {"pool": {"shape": {"type": "box", "min": [0, 0], "max": [0.4, 0.1]}},
              "blob": {"shape": {"type": "sphere", "center": [0.2, 0.45], "radius": 0.1}, "velocity": [0, 0]}},
    "sources": {"jet": {"shape": {"type": "sphere", "center": [0.4, 0.55], "radius": 0.03}, "rate": 0.05, "velocity": [0, 0]}},
    "cloths": {"c": {
        "shape": {"type": "strip", "points": [[0, 0.25], [0.55, 0.25]], "resolution": 12},
        "material": {"preset": "rubber", "bend": 1e-4}, "pins": {"rim": {"at": ["border"]}}}}});

static const char SHEET[] = CASES_JSON({
    "domain": {"size": [0.35, 0.6, 0.25], "cell": 0.05},
    "fills": {"pool": {"shape": {"type": "box", "min": [0, 0, 0], "max": [0.25, 0.1, 1]}},
              "blob": {"shape": {"type": "sphere", "center": [0.15, 0.45, 0.1], "radius": 0.1}, "velocity": [0, 0, 0]}},
    "sources": {"jet": {"shape": {"type": "sphere", "center": [0.25, 0.55, 0.15], "radius": 0.03}, "rate": 0.008, "velocity": [0, 0, 0]}},
    "cloths": {"c": {
        "shape": {"type": "sheet", "origin": [0, 0.25, 0], "u": [0.35, 0, 0], "v": [0, 0, 0.25], "resolution": [8, 6]},
        "material": {"preset": "rubber", "bend": 1e-4}, "pins": {"rim": {"at": ["border"]}}}}});
/* clang-format on */

enum { IN_STRIPS_POOL = 8 * 2 * 4, IN_SHEETS_POOL = 5 * 2 * 5 * 8 };

static const double UNDER_THE_JET = 0.52; /* m. Cloth that is thrown higher has liquid born underneath it. */

static void expect_tight(trial run, int under, double seconds) {
    side_audit audit = side_audit_run(&run, "c", seconds);
    if (audit.crossings > 0) print_error("%s\n", scene_resolved_json(run.parsed));
    assert_int_equal(audit.crossings, 0);
    assert_in_range(audit.under, under, audit.highest < UNDER_THE_JET ? under : INT32_MAX);
    trial_close(&run);
}

TEST(the_audit_notices_liquid_that_goes_round_a_loose_end) {
    trial run = trial_open(STRIP, "cloths.c.pins.rim.at=[\"start\"]");
    assert_true(side_audit_run(&run, "c", 0.6).crossings > 10);
    trial_close(&run);
}

/* The jet in 2D is turned off before the strip whips back over its source, where liquid would be born underneath. */
TEST(a_very_fast_jet_is_stopped_at_the_longest_step) {
    expect_tight(trial_open(STRIP, "sources.jet.velocity=[-30,-120];sources.jet.stop=0.04;solver.cfl=4"),
                 IN_STRIPS_POOL, 0.2);
    expect_tight(trial_open(SHEET, "sources.jet.velocity=[-9,-40,5];solver.cfl=4"), IN_SHEETS_POOL, 0.1);
}

TEST(a_sheet_that_crosses_many_cells_in_a_step_sweeps_all_before_it) {
    expect_tight(trial_open(SHEET, "sources=null;cloths.c.pins.rim={\"at\":[\"all\"],\"motion\":[{\"time\":0.008,"
                                   "\"offset\":[0,0.25,0]}]}"),
                 IN_SHEETS_POOL, 0.1);
}

TEST(slack_cloth_pressed_on_the_floor_keeps_what_is_under_it) {
    expect_tight(trial_open(STRIP, "cloths.c.prestrain=-0.5;sources.jet.velocity=[-2,-6]"), IN_STRIPS_POOL, 1);
}

TEST(a_sheet_that_leaves_liquid_no_room_fails_the_run_by_name) {
    trial run =
        trial_open(STRIP, "cloths.c.pins.rim={\"at\":[\"all\"],\"motion\":[{\"time\":0.1,\"offset\":[0,-1]}]};"
                          "cloths.b.shape={\"type\":\"strip\",\"points\":[[0.1,0.58],[0.2,0.58]],\"resolution\":3}");
    fault why = trial_failure(&run, 0.2);
    assert_int_equal(why.status, DRENCH_FAILED);
    assert_non_null(strstr(why.message, "the cloth \"c\" crushes liquid"));
    trial_close(&run);
}

/* A coarse or fine mesh, taut or slack, whose rim is whipped up and down the walls. */
static trial harsh_scene(uint64_t seed, bool flat) {
    double draws[9];
    for (size_t i = 0; i < CASES_COUNT(draws); i++) draws[i] = expect_random(&seed, 0, 1);
    char resolution[32];
    int across = 3 + (int)(draws[0] * (flat ? 25 : 10));
    (void)snprintf(resolution, sizeof resolution, flat ? "%d" : "[%d,%d]", across, across * 2 / 3 + 1);
    const char *z = flat ? "" : ",0";
    return trial_vary(flat ? STRIP : SHEET,
                      "cloths.c.shape.resolution=%s;cloths.c.prestrain=%g;cloths.c.material.stretch=%g;solver.cfl=%g;"
                      "sources.jet.velocity.0=%g;sources.jet.velocity.1=%g;fills.blob.velocity.1=%g;"
                      "cloths.c.pins.rim.motion=[{\"time\":0.07,\"offset\":[0,%g%s]},"
                      "{\"time\":0.14,\"offset\":[0,%g%s]},{\"time\":0.2}]",
                      resolution, 0.1 - 0.5 * draws[1], 100 + 2000 * draws[2], 1 + 3 * draws[3], 10 * draws[4] - 5,
                      -12 * draws[5], -6 * draws[6], 0.2 * draws[7], z, -0.12 * draws[8], z);
}

TEST(random_harsh_scenes_in_2d_are_tight) {
    for (uint64_t seed = 0; seed < 60; seed++) expect_tight(harsh_scene(seed, true), IN_STRIPS_POOL, 0.4);
}

TEST(random_harsh_scenes_in_3d_are_tight) {
    for (uint64_t seed = 0; seed < 10; seed++) expect_tight(harsh_scene(seed, false), IN_SHEETS_POOL, 0.4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_audit_notices_liquid_that_goes_round_a_loose_end),
        cmocka_unit_test(a_very_fast_jet_is_stopped_at_the_longest_step),
        cmocka_unit_test(a_sheet_that_crosses_many_cells_in_a_step_sweeps_all_before_it),
        cmocka_unit_test(slack_cloth_pressed_on_the_floor_keeps_what_is_under_it),
        cmocka_unit_test(a_sheet_that_leaves_liquid_no_room_fails_the_run_by_name),
        cmocka_unit_test(random_harsh_scenes_in_2d_are_tight),
        cmocka_unit_test(random_harsh_scenes_in_3d_are_tight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
