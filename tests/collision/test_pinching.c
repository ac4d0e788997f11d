/* Cloth that is left little room, or none. */
#include "support/dry_scenes.h"
#include "support/intersections.h"
#include "support/readings.h"

#include <stdlib.h>
#include <string.h>

/* clang-format off */
/* A strip that hangs between two jaws, 0.1 m apart, until its pin lets go. */
static const char GRIPPER[] = CASES_JSON({
    "domain": {"size": [0.6, 0.7], "cell": 0.02}, "time": {"fps": 20},
    "obstacles": {"a": {"shape": {"type": "box", "min": [0.2, 0.4], "max": [0.25, 0.48]}, "friction": 1},
                  "b": {"shape": {"type": "box", "min": [0.35, 0.4], "max": [0.4, 0.48]}, "friction": 1}},
    "cloths": {"c": {"shape": {"type": "strip", "points": [[0.3, 0.5], [0.3, 0.2]], "resolution": 16},
                     "material": {"stretch": 1000, "thickness": 0.001}, "pins": {"top": {"at": ["start"], "release": 0.4}}}}});

/* A strip that lies flat on the floor, up to the wall. */
static const char RUG[] = CASES_JSON({
    "domain": {"size": [0.6, 0.3], "cell": 0.02}, "time": {"fps": 20},
    "cloths": {"c": {"shape": {"type": "strip", "points": [[0.15, 0], [0.6, 0]], "resolution": 24},
                     "material": {"stretch": 1000, "thickness": 0.001, "bend": 1e-5}}}});

/* A sheet of 175 g/m², 0.3 mm thick, that hangs in the plane x = 0.3. */
static const char CURTAIN[] = CASES_JSON({
    "domain": {"size": [0.6, 0.6, 0.4], "cell": 0.02}, "time": {"fps": 20},
    "cloths": {"c": {"shape": {"type": "sheet", "origin": [0.3, 0.4, 0.1], "u": [0, 0, 0.2], "v": [0, -0.2, 0], "resolution": [11, 11]},
                     "material": {"density": 0.175, "stretch": 2000, "thickness": 0.0003, "damping": 20},
                     "pins": {"top": {"at": ["v-"], "release": 0.1}}}}});
/* clang-format on */

static trial close_jaws(double by) {
    return trial_vary(GRIPPER,
                      "obstacles.a.motion=[{\"time\":0.3,\"offset\":[%g,0]},{\"time\":0.5,\"offset\":[%g,0]},{\"time\":"
                      "0.8,\"offset\":[%g,0.1]}];"
                      "obstacles.b.motion=[{\"time\":0.3,\"offset\":[%g,0]},{\"time\":0.5,\"offset\":[%g,0]},{\"time\":"
                      "0.8,\"offset\":[%g,0.1]}]",
                      by, by, by, -by, -by, -by);
}

TEST(jaws_that_stop_a_thickness_apart_lift_the_cloth) {
    trial run = close_jaws(0.0495);
    assert_int_equal(intersections_worst(&run, 1), 0);
    expect_near(vectors_least(trial_vectors(&run, "cloths.c.position"), 1), 0.3, 0.005);
    trial_close(&run);
}

/* ---- A grip's force: 5000 weights of what is in the jaws, times (thickness / room)² ---- */

static double grip_force(double kilograms, double thicknesses) {
    return 5000 * kilograms * 9.80665 / (thicknesses * thicknesses);
}

/* Both have their faces 0.02 m from the curtain. The flat ones are 0.06 m square. */
static const char FLAT_JAWS[] = "obstacles.a.shape=" BOX(
    "0.26,0.331,0.171", "0.28,0.391,0.231") ";obstacles.b.shape=" BOX("0.32,0.331,0.171", "0.34,0.391,0.231");
static const char ROUND_JAWS[] =
    "obstacles.a.shape={\"type\":\"cylinder\",\"from\":[0.26,0.37,0.17],\"to\":[0.26,0.37,0.23],\"radius\":0.02};"
    "obstacles.b.shape={\"type\":\"cylinder\",\"from\":[0.34,0.37,0.17],\"to\":[0.34,0.37,0.23],\"radius\":0.02}";

/* The jaws close to `thicknesses` in 0.1 s, and must then hold the curtain still. Returns the force on one. */
static double grip(const char *jaws, double thicknesses, const char *settings) {
    const double by = 0.02 - thicknesses * 0.0003 / 2;
    trial run = trial_vary(CURTAIN,
                           "%s;obstacles.a.motion=[{\"time\":0.1,\"offset\":[%.9g,0,0]}];"
                           "obstacles.b.motion=[{\"time\":0.1,\"offset\":[%.9g,0,0]}];%s",
                           jaws, by, -by, settings);
    assert_int_equal(intersections_worst(&run, 0.5), 0);
    expect_below(vectors_rms(trial_vectors(&run, "cloths.c.velocity")), 0.02);
    expect_below(world_cloth_stats_of(run.sim, 0).max_strain, 0.005);
    expect_near(vectors_least(trial_vectors(&run, "cloths.c.position"), 1), 0.2, 0.003);
    const double force = -readings_force(&run, 0);
    trial_close(&run);
    return force;
}

TEST(a_grip_follows_the_squeeze_on_any_mesh_and_beside_liquid) {
    const char *const variants[] = {"seed=0", "cloths.c.shape.resolution=[21,21]",
                                    "fills.w.shape=" BOX("0.56,0,0", "0.6,0.02,0.04")};
    const double rooms[] = {1, 0.5, 0.25}, held = 0.175 * 0.06 * 0.06;
    for (size_t variant = 0; variant < CASES_COUNT(variants); variant++) {
        expect_between(grip(FLAT_JAWS, 2, variants[variant]), 0.5 * grip_force(held, 2), 1.1 * grip_force(held, 2));
        for (size_t i = 0; i < CASES_COUNT(rooms); i++)
            expect_percent(grip(FLAT_JAWS, rooms[i], variants[variant]), grip_force(held, rooms[i]), 10);
    }
}

/* The manual's advice, on a cloth that is 5000 times the area of the pads. */
TEST(small_pads_a_thickness_apart_hold_a_bath_towel) {
    trial run =
        trial_open(CURTAIN, "domain.size=[0.6,2,2];cloths.c.material=\"towel\";cloths.c.shape.origin=[0.3,1.8,0.3];"
                            "cloths.c.shape.u=[0,0,1.4];cloths.c.shape.v=[0,-1.4,0];cloths.c.shape.resolution=[21,21];"
                            "obstacles.a.shape=" BOX("0.26,1.72,0.99", "0.28,1.74,1.01") ";obstacles.b.shape=" BOX(
                                "0.32,1.72,0.99",
                                "0.34,1.74,1.01") ";obstacles.a.motion=[{\"time\":0.1,\"offset\":[0.0185,0,0]}];"
                                                  "obstacles.b.motion=[{\"time\":0.1,\"offset\":[-0.0185,0,0]}]");
    trial_run_to(&run, 1);
    expect_above(vectors_most(trial_vectors(&run, "cloths.c.position"), 1), 1.72);
    trial_close(&run);
}

/* They close on the middle of a row of edges, which could rock between them. */
TEST(round_jaws_hold_cloth_between_its_vertices) {
    expect_above(grip(ROUND_JAWS, 0.25, "seed=0"), 8 * grip(ROUND_JAWS, 1, "seed=0"));
}

/* The rims of the jaws add to the law's force, since the layers are held a gap apart just beyond them. */
TEST(two_layers_take_the_force_of_one_at_twice_the_room) {
    const char *lined = "cloths.d={\"shape\":{\"type\":\"sheet\",\"origin\":[0.301,0.4,0.1],\"u\":[0,0,0.2],\"v\":[0,-"
                        "0.2,0],\"resolution\":[13,10]},"
                        "\"material\":{\"density\":0.175,\"stretch\":2000,\"thickness\":0.0003,\"damping\":20},"
                        "\"pins\":{\"top\":{\"at\":[\"v-\"],\"release\":0.1}}}";
    const double law = grip_force(0.175 * 0.06 * 0.06, 0.5);
    expect_between(grip(FLAT_JAWS, 1, lined), 0.9 * law, 2 * law);
}

#define PRESS "obstacles.press.shape={\"type\":\"box\",\"min\":[0.3,0.05],\"max\":[0.4,0.15]};obstacles.press.motion="

TEST(a_press_on_the_floor_follows_the_same_law) {
    const double rooms[] = {1, 0.5, 0.25};
    for (size_t i = 0; i < CASES_COUNT(rooms); i++) {
        trial run = trial_vary(RUG,
                               "cloths.c.material.density=0.2;cloths.c.shape={\"type\":\"strip\",\"points\":[[0.11,0."
                               "001],[0.51,0.001]],\"resolution\":21};" PRESS "[{\"time\":0.2,\"offset\":[0,%.9g]}]",
                               0.001 * rooms[i] - 0.05);
        assert_int_equal(intersections_worst(&run, 0.4), 0);
        expect_percent(readings_force(&run, 1), grip_force(0.2 * 0.1, rooms[i]), 5);
        expect_below(vectors_rms(trial_vectors(&run, "cloths.c.velocity")), 0.001);
        trial_close(&run);
    }
}

static void expect_crush(trial run, const char *words) {
    fault why = trial_failure(&run, 1);
    assert_int_equal(why.status, DRENCH_FAILED);
    if (!strstr(why.message, words)) fail_msg("%s", why.message);
    trial_close(&run);
}

TEST(jaws_that_shut_fail_the_run_by_name) {
    expect_crush(close_jaws(0.051), "crushes the cloth \"c\" against another");
}

TEST(a_press_that_comes_right_down_to_the_floor_does_not_cut_the_cloth) {
    trial run = trial_open(RUG, PRESS
                           "[{\"time\":0.2,\"offset\":[0,-0.05]},{\"time\":0.3,\"offset\":[0,-0.05]},{\"time\":0.4}]");
    assert_int_equal(intersections_worst(&run, 0.6), 0);
    assert_int_equal(world_profile_of(run.sim).cloth.corrections, 0);
    expect_below(vectors_rms(trial_vectors(&run, "cloths.c.velocity")), 0.05);
    trial_close(&run);
}

#define ON_THE_FLOOR "cloths.c.pins={};cloths.c.shape.origin=[0.2,0.001,0.1];cloths.c.shape.v=[0.2,0,0]"

TEST(a_ball_with_no_clearance_rolls_over_cloth_calmly_and_cheaply) {
    trial run = trial_open(CURTAIN, ON_THE_FLOOR
                           ";obstacles.o={\"shape\":{\"type\":\"sphere\",\"center\":[0.15,0.08,0.2],\"radius\":0.08},"
                           "\"motion\":[{\"time\":0.6,\"offset\":[0.3,0,0],\"rotation\":[0,0,-214.86]}]}");
    double most_force = 0;
    while (trial_before(&run, 0.6)) {
        assert_int_equal(intersections_total(&run), 0);
        expect_below(world_cloth_stats_of(run.sim, 0).max_strain, 0.01);
        expect_above(vectors_least(trial_vectors(&run, "cloths.c.position"), 1), -0.0003);
        most_force = fmax(most_force, readings_force(&run, 1));
    }
    expect_above(most_force, grip_force(0.175 * 0.02 * 0.02, 1));
    trial alone = trial_open(CURTAIN, ON_THE_FLOOR);
    trial_run_to(&alone, 0.6);
    assert_true(world_profile_of(run.sim).cloth.substeps < 10 * world_profile_of(alone.sim).cloth.substeps);
    trial_close(&alone);
    trial_close(&run);
}

TEST(cloth_that_starts_in_a_clamp_with_no_room_has_no_impacts) {
    trial run = trial_open(CURTAIN, "obstacles.a.shape=" BOX("0.25,0.35,0", "0.3,0.42,0.4") ";obstacles.b.shape=" BOX(
                                        "0.3,0.35,0", "0.35,0.42,0.4"));
    trial_run_to(&run, 0.2);
    assert_int_equal(world_profile_of(run.sim).cloth.rewinds, 0);
    trial_close(&run);
}

/* One upright triangle lifts a rubber sheet of 44 m, which hangs down on both sides of it. Taken for jaws, those sides
 * would let it through to their cores. */
TEST(cloth_that_is_folded_over_a_blade_is_not_pinched) {
    char *text = dry_scene(321);
    trial run = trial_open(text, NULL);
    assert_int_equal(intersections_worst(&run, 5), 0);
    assert_int_equal(world_profile_of(run.sim).cloth.corrections, 0);
    trial_close(&run);
    free(text);
}

/* One obstacle, of two tetrahedra whose faces are a thickness apart. */
TEST(a_slot_grips_as_two_jaws_do) {
    trial run = trial_open(CURTAIN, "obstacles.o.shape={\"type\":\"mesh\",\"vertices\":["
                                    "[0.29985,0.35,0],[0.29985,0.35,0.4],[0.29985,0.55,0.2],[0.25,0.4,0.2],"
                                    "[0.30015,0.35,0],[0.30015,0.35,0.4],[0.30015,0.55,0.2],[0.35,0.4,0.2]],"
                                    "\"triangles\":[[0,1,2],[0,1,3],[1,2,3],[2,0,3],[4,5,6],[4,5,7],[5,6,7],[6,4,7]]}");
    assert_int_equal(intersections_worst(&run, 0.5), 0);
    expect_below(vectors_rms(trial_vectors(&run, "cloths.c.velocity")), 0.002);
    expect_below(world_cloth_stats_of(run.sim, 0).max_strain, 0.001);
    expect_near(vectors_least(trial_vectors(&run, "cloths.c.position"), 1), 0.2, 0.001);
    trial_close(&run);
}

TEST(a_press_that_goes_on_through_the_floor_fails_the_run_by_name) {
    expect_crush(trial_open(RUG, PRESS "[{\"time\":0.2,\"offset\":[0,-0.12]}]"),
                 "\"press\" crushes the cloth \"c\" against a wall");
}

/* Crushed flat instead, it would push back with nearly half of its stretch: over 400 N/m. */
TEST(flat_cloth_that_is_pushed_along_the_floor_buckles) {
    trial run = trial_open(RUG, "obstacles.broom={\"shape\":{\"type\":\"box\",\"min\":[0,-0.1],\"max\":[0.14,0.1]},"
                                "\"motion\":[{\"time\":1,\"offset\":[0.2,0]}]}");
    assert_int_equal(intersections_worst(&run, 1), 0);
    expect_above(vectors_most(trial_vectors(&run, "cloths.c.position"), 1), 0.01);
    expect_near(readings_mean_force(&run, 0, 1.5), 0, 5);
    trial_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jaws_that_stop_a_thickness_apart_lift_the_cloth),
        cmocka_unit_test(a_grip_follows_the_squeeze_on_any_mesh_and_beside_liquid),
        cmocka_unit_test(small_pads_a_thickness_apart_hold_a_bath_towel),
        cmocka_unit_test(round_jaws_hold_cloth_between_its_vertices),
        cmocka_unit_test(two_layers_take_the_force_of_one_at_twice_the_room),
        cmocka_unit_test(a_press_on_the_floor_follows_the_same_law),
        cmocka_unit_test(jaws_that_shut_fail_the_run_by_name),
        cmocka_unit_test(a_press_that_comes_right_down_to_the_floor_does_not_cut_the_cloth),
        cmocka_unit_test(a_ball_with_no_clearance_rolls_over_cloth_calmly_and_cheaply),
        cmocka_unit_test(cloth_that_starts_in_a_clamp_with_no_room_has_no_impacts),
        cmocka_unit_test(cloth_that_is_folded_over_a_blade_is_not_pinched),
        cmocka_unit_test(a_slot_grips_as_two_jaws_do),
        cmocka_unit_test(a_press_that_goes_on_through_the_floor_fails_the_run_by_name),
        cmocka_unit_test(flat_cloth_that_is_pushed_along_the_floor_buckles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
