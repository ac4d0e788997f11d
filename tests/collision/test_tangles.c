/* Cloth that starts cutting other cloth, or an obstacle, costs what clean cloth does, and collides again once clear. */
#include "support/intersections.h"

/* clang-format off */
/* Two sheets that graze through each other, over a ball. */
static const char LINED[] = CASES_JSON({
    "domain": {"size": [0.4, 0.4, 0.4], "cell": 0.025}, "time": {"fps": 20},
    "obstacles": {"o": {"shape": {"type": "sphere", "center": [0.2, 0.14, 0.2], "radius": 0.055}}},
    "cloths": {"a": {"shape": {"type": "sheet", "origin": [0.1, 0.2, 0.1], "u": [0.2, 0, 0], "v": [0, 0, 0.2], "resolution": [11, 12]}, "material": "silk"},
               "b": {"shape": {"type": "sheet", "origin": [0.1, 0.1997, 0.1], "u": [0.2, 0.0006, 0], "v": [0, 0, 0.2], "resolution": [12, 13]}, "material": "silk"}}});

/* A short strip that is stuck through a held one. A hand lifts it clear, and lets it go. */
static const char STUCK[] = CASES_JSON({
    "domain": {"size": [1, 1], "cell": 0.05}, "time": {"fps": 20},
    "cloths": {"a": {"shape": {"type": "strip", "points": [[0.1, 0.5], [0.9, 0.5]], "resolution": 17}, "pins": {"all": {"at": ["all"]}}},
               "b": {"shape": {"type": "strip", "points": [[0.46, 0.49], [0.56, 0.52]], "resolution": 3},
                     "pins": {"hand": {"at": ["all"], "release": 0.3, "motion": [{"time": 0.2, "offset": [0, 0.05]}]}}}}});
/* clang-format on */

static void expect_cheap_and_calm(const char *settings) {
    trial run = trial_open(LINED, settings);
    assert_true(intersections_total(&run) > 0);
    while (trial_before(&run, 0.5)) {
        expect_below(vectors_rms(trial_vectors(&run, "cloths.a.velocity")), 2); /* a fall to the floor */
        expect_below(world_cloth_stats_of(run.sim, 0).max_strain, 0.05);
    }
    expect_below((double)world_profile_of(run.sim).cloth.rewinds,
                 0.2 * (double)world_profile_of(run.sim).cloth.intervals);
    trial_close(&run);
}

TEST(layers_that_graze_are_seldom_taken_again) { expect_cheap_and_calm("seed=0"); }

TEST(cloth_that_starts_in_a_box_is_seldom_taken_again) {
    expect_cheap_and_calm(
        "cloths.b=null;cloths.a.shape.resolution=[18,6];obstacles.o.shape=" BOX("0.16,0.1,0.17", "0.25,0.214,0.24"));
}

TEST(cloth_collides_again_once_it_is_clear) {
    trial run = trial_open(STUCK, NULL);
    assert_int_equal(intersections_total(&run), 1);
    trial_run_to(&run, 0.2);
    expect_near(vectors_least(trial_vectors(&run, "cloths.b.position"), 1), 0.54, 1e-4);
    assert_int_equal(intersections_worst(&run, 0.8), 0);
    expect_between(vectors_least(trial_vectors(&run, "cloths.b.position"), 1), 0.5, 0.51);
    trial_close(&run);
}

TEST(a_saved_tangle_goes_on_bit_for_bit) {
    trial straight = trial_open(LINED, NULL), saved = trial_open(LINED, NULL);
    while (trial_before(&saved, 0.2)) trial_reopen(&saved);
    while (trial_before(&straight, 0.2)) continue;
    assert_int_equal(trial_digest(&saved), trial_digest(&straight));
    trial_close(&straight);
    trial_close(&saved);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(layers_that_graze_are_seldom_taken_again),
        cmocka_unit_test(cloth_that_starts_in_a_box_is_seldom_taken_again),
        cmocka_unit_test(cloth_collides_again_once_it_is_clear),
        cmocka_unit_test(a_saved_tangle_goes_on_bit_for_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
