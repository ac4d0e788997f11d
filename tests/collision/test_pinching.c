/* Cloth that is left little room, or none. */
#include "support/intersections.h"
#include "support/readings.h"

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

static void expect_crush(trial run, const char *words) {
    fault why = trial_failure(&run, 1);
    assert_int_equal(why.status, DRENCH_FAILED);
    if (!strstr(why.message, words)) fail_msg("%s", why.message);
    trial_close(&run);
}

TEST(jaws_that_shut_fail_the_run_by_name) {
    expect_crush(close_jaws(0.051), "crushes the cloth \"c\" against another");
}

#define PRESS "obstacles.press.shape={\"type\":\"box\",\"min\":[0.3,0.05],\"max\":[0.4,0.15]};obstacles.press.motion="

TEST(a_press_that_comes_right_down_to_the_floor_does_not_cut_the_cloth) {
    trial run = trial_open(RUG, PRESS
                           "[{\"time\":0.2,\"offset\":[0,-0.05]},{\"time\":0.3,\"offset\":[0,-0.05]},{\"time\":0.4}]");
    assert_int_equal(intersections_worst(&run, 0.6), 0);
    assert_true(world_profile_of(run.sim).cloth.zones > 0);
    expect_below(vectors_rms(trial_vectors(&run, "cloths.c.velocity")), 0.05);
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
        cmocka_unit_test(jaws_that_shut_fail_the_run_by_name),
        cmocka_unit_test(a_press_that_comes_right_down_to_the_floor_does_not_cut_the_cloth),
        cmocka_unit_test(a_press_that_goes_on_through_the_floor_fails_the_run_by_name),
        cmocka_unit_test(flat_cloth_that_is_pushed_along_the_floor_buckles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
