/* Wet cloth opens no way through what is waterproof. */
#include "support/trial.h"

/* clang-format off */
/* Water is thrown on to a fixed, slanted strip that reaches from wall to wall. */
static const char ROOF[] = CASES_JSON({
    "domain": {"size": [0.4, 0.5], "cell": 0.02}, "time": {"fps": 20},
    "fills": {"f": {"shape": {"type": "sphere", "center": [0.25, 0.38], "radius": 0.07}, "velocity": [0, -2]}},
    "cloths": {"roof": {
        "shape": {"type": "strip", "points": [[0, 0.1], [0.4, 0.26]], "resolution": 15},
        "material": {"stretch": 1, "bend": 0}, "pins": {"all": {"at": ["all"]}}}}});

/* A soaked strip stands on the floor, between a wall and a solid ball that its foot is buried in. */
static const char WEDGED[] = CASES_JSON({
    "domain": {"size": [0.2, 0.2], "cell": 0.01}, "time": {"fps": 100},
    "obstacles": {"ball": {"shape": {"type": "sphere", "center": [0.03, 0], "radius": 0.05}}},
    "cloths": {"c": {
        "shape": {"type": "strip", "points": [[0.001, 0.18], [0.001, 0.03]], "resolution": 16}, "wetness": 1,
        "material": {"stretch": 1, "bend": 0, "absorbency": 30}, "pins": {"all": {"at": ["all"]}}}}});

/* A pool on a porous strip that lies on the floor. */
static const char MAT[] = CASES_JSON({
    "domain": {"size": [0.2, 0.2], "cell": 0.02}, "time": {"fps": 10},
    "fills": {"f": {"shape": {"type": "box", "min": [0, 0.006], "max": [0.2, 0.106]}}},
    "cloths": {"c": {
        "shape": {"type": "strip", "points": [[0, 0.006], [0.2, 0.006]], "resolution": 11},
        "material": {"stretch": 1, "bend": 0, "permittivity": 5}, "pins": {"all": {"at": ["all"]}}}}});
/* clang-format on */

/* A second fixed strip, `gap` metres over the roof. */
static trial roof_with_lining(double gap, const char *material, double wetness) {
    return trial_vary(
        ROOF,
        "cloths.lining={\"shape\":{\"type\":\"strip\",\"points\":[[0,%.9g],[0.4,%.9g]],\"resolution\":22},"
        "\"material\":{\"stretch\":1,\"bend\":0,%s},\"wetness\":%g,\"pins\":{\"all\":{\"at\":[\"all\"]}}}",
        0.1 + gap, 0.26 + gap, material, wetness);
}

/* The most particles that are under the roof in any frame. */
static int most_under_roof(trial *run, double seconds) {
    int most = 0;
    while (trial_before(run, seconds)) {
        vectors all = trial_vectors(run, "liquid.position");
        int count = 0;
        for (int i = 0; i < all.count; i++) count += all.at[i][1] < 0.1 + 0.4 * all.at[i][0];
        if (count > most) most = count;
    }
    return most;
}

static const double GAPS[] = {0.0003, 0.003, 0.009, 0.018, 0.03};

TEST(a_tarp_under_a_net_or_a_dripping_towel_lets_nothing_by) {
    for (size_t i = 0; i < CASES_COUNT(GAPS); i++) {
        trial run = roof_with_lining(GAPS[i], "\"permittivity\":1000,\"absorbency\":20", 1);
        assert_int_equal(most_under_roof(&run, 1.5), 0);
        trial_close(&run);
    }
}

TEST(a_towel_under_a_tarp_stays_dry) {
    for (size_t i = 0; i < CASES_COUNT(GAPS); i++) {
        trial run = roof_with_lining(-GAPS[i], "\"permittivity\":1,\"absorbency\":20", 0);
        assert_int_equal(most_under_roof(&run, 0.5), 0);
        expect_near(trial_stats(&run).absorbed, 0, 0);
        trial_close(&run);
    }
}

/* The blob wets the top of the roof, and leaves it to drain. */
TEST(waterproof_cloth_gives_back_only_to_the_side_that_wetted_it) {
    trial run = trial_open(ROOF, "cloths.roof.material.absorbency=20");
    assert_int_equal(most_under_roof(&run, 1), 0);
    const double soaked = trial_stats(&run).absorbed;
    expect_above(soaked, 0.004);
    assert_int_equal(most_under_roof(&run, 10), 0);
    expect_below(trial_stats(&run).absorbed, 0.95 * soaked);
    trial_close(&run);
}

TEST(no_drip_is_born_in_a_wall_or_an_obstacle) {
    trial run = trial_open(WEDGED, NULL);
    while (trial_before(&run, 2)) {
        vectors all = trial_vectors(&run, "liquid.position");
        for (int i = 0; i < all.count; i++)
            assert_true(all.at[i][0] > 0 && hypot(all.at[i][0] - 0.03, all.at[i][1]) > 0.05);
    }
    assert_true(trial_stats(&run).particles > 5);
    expect_near(trial_stats(&run).drained, 0, 0);
    trial_close(&run);
}

TEST(a_pool_does_not_drain_through_a_mat_into_the_floor) {
    trial run = trial_open(MAT, NULL);
    trial_run_to(&run, 2);
    expect_percent(vectors_mean(trial_vectors(&run, "liquid.position"), 1), 0.056, 5);
    trial_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tarp_under_a_net_or_a_dripping_towel_lets_nothing_by),
        cmocka_unit_test(a_towel_under_a_tarp_stays_dry),
        cmocka_unit_test(waterproof_cloth_gives_back_only_to_the_side_that_wetted_it),
        cmocka_unit_test(no_drip_is_born_in_a_wall_or_an_obstacle),
        cmocka_unit_test(a_pool_does_not_drain_through_a_mat_into_the_floor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
