/* The liquid that is there at the start. */
#include "liquid/supply/fill_pattern.h"
#include "support/trial.h"

/* clang-format off */
static const char BLOCK[] = CASES_JSON({
    "domain": {"size": [0.55, 0.5, 0.45], "cell": 0.05},
    "fills": {"a": {"shape": {"type": "box", "min": [0.113, 0.07, 0.1], "max": [0.42, 0.333, 0.372]},
                    "velocity": [0.5, -1, 2]}}});
/* clang-format on */

static const double BLOCK_VOLUME = 0.307 * 0.263 * 0.272;

static void expect_volume(const char *settings, double wanted, double percent) {
    trial run = trial_open(BLOCK, settings);
    expect_percent(trial_stats(&run).initial, wanted, percent);
    expect_near(trial_stats(&run).free, trial_stats(&run).initial, 0);
    trial_close(&run);
}

TEST(a_box_between_grid_lines_gets_its_volume_place_and_velocity) {
    const int counts[] = {4, 8, 11, 27, 64};
    const double low[3] = {0.113, 0.07, 0.1}, high[3] = {0.42, 0.333, 0.372}, velocity[3] = {0.5, -1, 2};
    for (size_t i = 0; i < CASES_COUNT(counts); i++) {
        trial run = trial_vary(BLOCK, "solver.particles_per_cell=%d", counts[i]);
        const double layer = 0.05 / counts[i];
        expect_percent(trial_stats(&run).particle_volume, 0.05 * 0.05 * layer, 1e-9);
        expect_percent(trial_stats(&run).initial, BLOCK_VOLUME, 100 * 2 * layer / 0.263);
        for (int axis = 0; axis < 3; axis++) {
            expect_near(vectors_least(trial_vectors(&run, "liquid.position"), axis), low[axis], 1.25 * layer);
            expect_near(vectors_most(trial_vectors(&run, "liquid.position"), axis), high[axis], 1.25 * layer);
            expect_near(vectors_mean(trial_vectors(&run, "liquid.velocity"), axis), velocity[axis], 0);
        }
        trial_close(&run);
    }
}

TEST(round_shapes_get_their_volumes) {
    expect_volume("fills.a.shape={\"type\":\"sphere\",\"center\":[0.27,0.24,0.22],\"radius\":0.2}",
                  4 * M_PI / 3 * 0.008, 2);
    expect_volume(
        "fills.a.shape={\"type\":\"cylinder\",\"from\":[0.15,0.15,0.2],\"to\":[0.39,0.33,0.2],\"radius\":0.13}",
        M_PI * 0.13 * 0.13 * 0.3, 2);
}

TEST(a_disc_is_measured_for_a_metre_of_depth) {
    expect_volume("domain={\"size\":[1,1],\"cell\":0.02};"
                  "fills.a={\"shape\":{\"type\":\"sphere\",\"center\":[0.5,0.4],\"radius\":0.3}}",
                  M_PI * 0.09, 1);
}

TEST(only_what_is_in_the_domain_is_filled) {
    expect_volume("fills.a.shape.min=[-9,-9,-9];fills.a.shape.max=[9,0.2,9]", 0.55 * 0.2 * 0.45, 1e-9);
}

TEST(an_overlap_is_filled_once) {
    expect_volume("fills.b.shape={\"type\":\"box\",\"min\":[0,0,0],\"max\":[0.5,0.4,0.4]}", 0.5 * 0.4 * 0.4, 1e-9);
}

TEST(a_fill_however_small_gets_one_particle) {
    trial run = trial_open(BLOCK, "fills.a.shape={\"type\":\"sphere\",\"center\":[0.31,0.22,0.13],\"radius\":1e-6}");
    vectors at = trial_vectors(&run, "liquid.position");
    assert_int_equal(at.count, 1);
    expect_near(at.at[0][0], 0.31, 1e-6);
    expect_near(at.at[0][1], 0.22, 1e-6);
    expect_near(at.at[0][2], 0.13, 1e-6);
    trial_close(&run);
}

/* clang-format off */
/* A layer that ends on a slope of 45 degrees. That runs through a row of the pattern's points, to within rounding. */
static const char ON_SLOPE[] = CASES_JSON({
    "domain": {"size": [1.99, 1.98], "cell": 0.005}, "time": {"fps": 200}, "gravity": [6.9367, -6.9367],
    "liquid": {"surface_tension": 0},
    "fills": {"a": {"shape": {"type": "cylinder", "from": [0.03292893218813452, 0.022071067811865477],
                              "to": [1.9421172413918133, 1.931259377015544], "radius": 0.01}}},
    "obstacles": {"o": {"shape": {"type": "cylinder", "from": [-0.3135533905932739, -1.0456601717798213],
                                  "to": [3.0098484809835, 2.277741699796952], "radius": 0.5}}}});
/* clang-format on */

TEST(liquid_that_starts_right_on_a_surface_is_not_crushed) {
    trial run = trial_open(ON_SLOPE, NULL);
    trial_run_to(&run, 0.005);
    expect_percent(trial_stats(&run).free, 0.02 * 2.7, 100 * 0.0025 / 0.02); /* to a row of particles */
    trial_close(&run);
}

/* The density's wave along a diagonal has the power 1 if all the particles lie in planes, and 1 / count at random. */
TEST(a_fill_does_not_lie_in_diagonal_planes) {
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        const fill_pattern pattern = fill_pattern_of(1 << dimensions, dimensions);
        for (int diagonal = 0; diagonal < (dimensions == 2 ? 2 : 6); diagonal++) {
            double cosines = 0, sines = 0;
            for (int i = 0; i < pattern.count; i++) {
                const vec3 at = pattern.in_cell[i];
                const double phase =
                    2 * M_PI * (at[diagonal / 2] + (diagonal % 2 ? 1.0 : -1.0) * at[(diagonal / 2 + 1) % 3]);
                cosines += cos(phase) / pattern.count;
                sines += sin(phase) / pattern.count;
            }
            expect_below(cosines * cosines + sines * sines, 1.01 / pattern.count);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_between_grid_lines_gets_its_volume_place_and_velocity),
        cmocka_unit_test(round_shapes_get_their_volumes),
        cmocka_unit_test(a_disc_is_measured_for_a_metre_of_depth),
        cmocka_unit_test(only_what_is_in_the_domain_is_filled),
        cmocka_unit_test(an_overlap_is_filled_once),
        cmocka_unit_test(a_fill_however_small_gets_one_particle),
        cmocka_unit_test(liquid_that_starts_right_on_a_surface_is_not_crushed),
        cmocka_unit_test(a_fill_does_not_lie_in_diagonal_planes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
