/* Cloth against itself and other cloth: it never passes through, and contact carries the right forces. */
#include "support/intersections.h"
#include "support/swatch.h"

/* clang-format off */
/* Two free squares, one over the other and turned against it, with no weight or air. The upper one is flung down. */
static const char SQUARES[] = CASES_JSON({
    "domain": {"size": [1, 2, 1], "cell": 0.05}, "time": {"fps": 200}, "gravity": [0, 0, 0], "air": {"density": 0},
    "cloths": {
        "a": {"shape": {"type": "sheet", "origin": [0.35, 1.7, 0.35], "u": [0.3, 0, 0], "v": [0, 0, 0.3], "resolution": [9, 9]},
              "material": {"density": 0.2, "stretch": 1000, "shear": 50, "damping": 10}},
        "b": {"shape": {"type": "sheet", "origin": [0.5, 1.8, 0.36], "u": [0.12, 0, 0.16], "v": [-0.16, 0, 0.12], "resolution": [6, 6]},
              "material": {"density": 0.5, "stretch": 1000, "shear": 50, "damping": 10},
              "pins": {"hand": {"at": ["all"]}}}}});

static const char SQUARES_2D[] = CASES_JSON({
    "domain": {"size": [1, 2], "cell": 0.05}, "time": {"fps": 200}, "gravity": [0, 0], "air": {"density": 0},
    "cloths": {
        "a": {"shape": {"type": "strip", "points": [[0.35, 1.7], [0.65, 1.7]], "resolution": 13},
              "material": {"density": 0.2, "stretch": 1000, "damping": 10}},
        "b": {"shape": {"type": "strip", "points": [[0.41, 1.8], [0.61, 1.8]], "resolution": 8},
              "material": {"density": 0.5, "stretch": 1000, "damping": 10},
              "pins": {"hand": {"at": ["all"]}}}}});

/* A long band that stands on end, and leans a little. */
static const char BAND[] = CASES_JSON({
    "domain": {"size": [0.3, 0.6, 0.2], "cell": 0.05}, "air": {"density": 0},
    "cloths": {"a": {"shape": {"type": "sheet", "origin": [0.14, 0.01, 0.06], "u": [0.02, 0.55, 0], "v": [0.003, 0.003, 0.08], "resolution": [29, 5]},
                     "material": {"density": 0.2, "stretch": 300, "shear": 10, "bend": 2e-6, "damping": 5, "friction": 0.5}}}});

static const char BAND_2D[] = CASES_JSON({
    "domain": {"size": [0.3, 1], "cell": 0.05}, "air": {"density": 0},
    "cloths": {"a": {"shape": {"type": "strip", "points": [[0.14, 0.01], [0.16, 0.95]], "resolution": 80},
                     "material": {"density": 0.2, "stretch": 300, "bend": 2e-6, "damping": 5, "friction": 0.5}}}});

/* For a swatch, whose part below y = 0.5002 is held. */
static const char LINED[] = CASES_JSON({
    "domain": {"size": [1, 1, 1], "cell": 0.05},
    "cloths": {"c": {"material": {"density": 0.2, "stretch": 300, "thickness": 0.001},
                     "pins": {"under": {"region": {"type": "box", "min": [0, 0, 0], "max": [1, 0.5002, 1]}}}}}});
/* clang-format on */

static const char *const BOTH_SQUARES[] = {SQUARES_2D, SQUARES};

/* The hand lets go well before the cloths meet. */
static trial fling(int dimensions, double speed, const char *settings) {
    return trial_vary(
        BOTH_SQUARES[dimensions - 2],
        "cloths.b.pins.hand={\"at\":[\"all\"],\"release\":%g,\"motion\":[{\"time\":%g,\"offset\":[0,-1%s]}]};%s",
        0.04 / speed, 1 / speed, dimensions == 3 ? ",0" : "", settings);
}

/* m/s, upward: that of a cloth's centre of mass. A vertex on a border has half the mass, and a corner a quarter. */
static double rise_of(trial *run, int cloth_index) {
    const int *size = world_definition(run->sim)->cloths[cloth_index].shape.resolution;
    const float(*velocity)[3] = trial_cloth_tensor(run, cloth_index, "velocity", NULL);
    double sum = 0, shares = 0;
    for (int vertex = 0; vertex < size[0] * size[1]; vertex++) {
        const int i = vertex % size[0], j = vertex / size[0];
        const double share = (i == 0 || i == size[0] - 1 ? 0.5 : 1) * (j == 0 || j == size[1] - 1 ? 0.5 : 1);
        sum += share * velocity[vertex][1];
        shares += share;
    }
    return sum / shares;
}

TEST(an_impact_keeps_momentum_and_gains_no_energy) {
    const double speeds[] = {1, 10};
    for (int dimensions = 2; dimensions <= 3; dimensions++)
        for (size_t i = 0; i < CASES_COUNT(speeds); i++) {
            const double struck = 0.2 * pow(0.3, dimensions - 1), thrown = 0.5 * pow(0.2, dimensions - 1);
            trial run = fling(dimensions, speeds[i], "seed=0");
            assert_int_equal(intersections_worst(&run, 0.3 / speeds[i]), 0);
            const double a = -rise_of(&run, 0) / speeds[i], b = -rise_of(&run, 1) / speeds[i];
            expect_percent(struck * a + thrown * b, thrown, 0.5);
            expect_above(a, 0.3);
            expect_below(struck * a * a + thrown * b * b, thrown);
            trial_close(&run);
        }
}

/* At 60 m/s it would cross the whole gap six times in a frame. */
TEST(a_net_stops_cloth_however_fast_it_comes) {
    const double speeds[] = {5, 60};
    for (int dimensions = 2; dimensions <= 3; dimensions++)
        for (size_t i = 0; i < CASES_COUNT(speeds); i++) {
            trial run = fling(dimensions, speeds[i], "cloths.a.pins.rim.at=[\"border\"];time.fps=100");
            while (trial_before(&run, 0.05)) {
                assert_int_equal(intersections_total(&run), 0);
                expect_above(vectors_mean(trial_vectors(&run, "cloths.b.position"), 1),
                             vectors_least(trial_vectors(&run, "cloths.a.position"), 1));
            }
            trial_close(&run);
        }
}

/* The heavier one presses with 500 Pa, and has 250 times the net's density. */
TEST(the_weight_of_one_cloth_reaches_the_pins_of_another) {
    const double densities[] = {0.5, 50};
    for (int dimensions = 2; dimensions <= 3; dimensions++)
        for (size_t i = 0; i < CASES_COUNT(densities); i++) {
            trial run =
                trial_vary(BOTH_SQUARES[dimensions - 2],
                           "gravity.1=-9.81;time.fps=30;cloths.a.pins.rim.at=[\"border\"];cloths.b.pins=null;"
                           "cloths.a.material.damping=100;cloths.b.material.density=%g;cloths.b.shape.%s",
                           densities[i], dimensions == 3 ? "origin.1=1.71" : "points=[[0.41,1.71],[0.61,1.71]]");
            assert_int_equal(intersections_worst(&run, 1), 0);
            const double mass = 0.2 * pow(0.3, dimensions - 1) + densities[i] * pow(0.2, dimensions - 1);
            expect_percent(-trial_mean_pin_load(&run, 1, 2), mass * TRIAL_GRAVITY, 2);
            trial_close(&run);
        }
}

TEST(a_band_folds_into_a_pile_and_rests) {
    const char *const bands[] = {BAND_2D, BAND};
    for (size_t i = 0; i < CASES_COUNT(bands); i++) {
        trial run = trial_open(bands[i], NULL);
        assert_int_equal(intersections_worst(&run, 2.5), 0);
        expect_between(vectors_most(trial_vectors(&run, "cloths.a.position"), 1), 0.002, 0.12);
        expect_below(vectors_rms(trial_vectors(&run, "cloths.a.velocity")), 0.005);
        trial_close(&run);
    }
}

TEST(a_band_that_is_wrung_and_unwound_comes_out_flat) {
    trial run = trial_open(
        BAND, "gravity=[0,0,0];cloths.a.material.damping=20;cloths.a.shape.u.0=0;cloths.a.shape.v=[0,0,0.08];"
              "cloths.a.pins={\"foot\":{\"at\":[\"u-\"]},\"hand\":{\"at\":[\"u+\"],\"motion\":["
              "{\"time\":0.5,\"rotation\":[0,1080,0],\"offset\":[0,-0.06,0]},{\"time\":1}]}}");
    assert_int_equal(intersections_worst(&run, 1.6), 0);
    const vectors at = trial_vectors(&run, "cloths.a.position");
    expect_below(vectors_most(at, 0) - vectors_least(at, 0), 0.02);
    trial_close(&run);
}

static uint64_t pile_digest(int threads, bool baseline_kernels) {
    world_options options = {.baseline_kernels = baseline_kernels};
    assert_int_equal(pool_create(threads, &options.workers, &(fault){0}), DRENCH_OK);
    trial run = trial_open_with(SQUARES,
                                "gravity.1=-200;cloths.a.shape.resolution=[47,47];cloths.b.shape.resolution=[24,24];"
                                "cloths.a.material={\"density\":2,\"stretch\":50,\"shear\":5,\"bend\":1e-7};"
                                "cloths.b.material={\"density\":2,\"stretch\":50,\"shear\":5,\"bend\":1e-7};"
                                "cloths.b.shape.origin.1=1.705;cloths.b.pins=null;"
                                "obstacles.o.shape={\"type\":\"sphere\",\"center\":[0.5,1.595,0.5],\"radius\":0.1}",
                                &options);
    trial_run_to(&run, 0.02);
    expect_above(vectors_most(trial_vectors(&run, "cloths.b.position"), 1), 1.694); /* a free fall is 0.04 m */
    const uint64_t digest = trial_digest(&run);
    trial_close(&run);
    pool_destroy(options.workers);
    return digest;
}

TEST(threads_and_kernels_change_no_bit_of_a_contact) {
    const uint64_t alone = pile_digest(1, false);
    assert_int_equal(pile_digest(2, true), alone);
    assert_int_equal(pile_digest(3, false), alone);
}

/* Layers that lie far nearer at rest than the cloth is thick do not collide, so the upper one loses its contacts. */
TEST(a_lining_that_stops_colliding_when_it_is_made_thicker_can_be_saved) {
    swatch *cut = swatch_grid(3, 3, 0.3, 0.3, 0);
    const int first = swatch_add_vertex(cut, 0.25, 0.5004, 0.35);
    swatch_add_vertex(cut, 0.45, 0.5004, 0.35);
    swatch_add_vertex(cut, 0.25, 0.5004, 0.55);
    swatch_add_triangle(cut, first, first + 1, first + 2);
    trial run = swatch_open(cut, LINED, NULL, NULL);
    trial_run_to(&run, 0.2);
    expect_above(vectors_least(trial_vectors(&run, "cloths.c.position"), 1), 0.4999);
    trial_edit(&run, CASES_JSON({"cloths" : {"c" : {"material" : {"thickness" : 0.02}}}}));
    while (trial_before(&run, 0.8)) trial_reopen(&run);
    expect_below(vectors_least(trial_vectors(&run, "cloths.c.position"), 1), 0.4);
    trial_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_impact_keeps_momentum_and_gains_no_energy),
        cmocka_unit_test(a_net_stops_cloth_however_fast_it_comes),
        cmocka_unit_test(the_weight_of_one_cloth_reaches_the_pins_of_another),
        cmocka_unit_test(a_band_folds_into_a_pile_and_rests),
        cmocka_unit_test(a_band_that_is_wrung_and_unwound_comes_out_flat),
        cmocka_unit_test(a_lining_that_stops_colliding_when_it_is_made_thicker_can_be_saved),
        cmocka_unit_test(threads_and_kernels_change_no_bit_of_a_contact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
