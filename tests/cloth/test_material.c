/* A material's numbers are what a laboratory would measure, whatever the mesh. */
#include "support/readings.h"

/* clang-format off */
/* 0.3 by 0.2 m, weightless, and pulled 2 % longer. */
static const char SAMPLE[] = CASES_JSON({
    "domain": {"size": [1, 1, 1]}, "gravity": [0, 0, 0], "time": {"fps": 20},
    "cloths": {"c": {
        "shape": {"type": "sheet", "origin": [0.2, 0.5, 0.3], "u": [0.3, 0, 0], "v": [0, 0, 0.2], "resolution": [7, 5]},
        "material": {"density": 0.5, "stretch": 700, "shear": 40, "bend": 1e-5, "damping": 150},
        "pins": {"fixed": {"at": ["u-"]},
                 "jaw": {"at": ["u+"], "motion": [{"time": 0.1, "offset": [0.006, 0, 0]}]}}}}});

/* One cell, whose every vertex is held, with its far side slid 2 mm along u. */
static const char PICTURE_FRAME[] = CASES_JSON({
    "domain": {"size": [1, 1, 1]}, "gravity": [0, 0, 0], "time": {"fps": 20},
    "cloths": {"c": {
        "shape": {"type": "sheet", "origin": [0.2, 0.5, 0.3], "u": [0.3, 0, 0], "v": [0, 0, 0.2], "resolution": [2, 2]},
        "material": {"stretch": 300, "shear": 90},
        "pins": {"fixed": {"at": ["v-"]},
                 "jaw": {"at": ["v+"], "motion": [{"time": 0.05, "offset": [0.002, 0, 0]}]}}}}});

/* Clamped by its first two vertices, so from half way between them. */
static const char BEAM[] = CASES_JSON({
    "domain": {"size": [1, 1]}, "time": {"fps": 10},
    "cloths": {"c": {
        "shape": {"type": "strip", "points": [[0.295, 0.5], [0.455, 0.5]], "resolution": 17},
        "material": {"density": 0.3, "stretch": 500, "bend": 0.03, "damping": 90},
        "pins": {"clamp": {"vertices": [0, 1]}}}}});

/* 0.7 m of limp strip between pins 0.56 m apart. */
static const char CHAIN[] = CASES_JSON({
    "domain": {"size": [1, 1]}, "time": {"fps": 10},
    "cloths": {"c": {
        "shape": {"type": "strip", "points": [[0.2, 0.8], [0.48, 0.59], [0.76, 0.8]], "resolution": 29},
        "material": {"density": 0.8, "stretch": 4000, "bend": 0, "damping": 20},
        "pins": {"left": {"at": ["start"]}, "right": {"at": ["end"]}}}}});

/* Hangs by its top, with a weight of 0.4 x density x g for each metre of width. */
static const char BLIND[] = CASES_JSON({
    "domain": {"size": [1, 1]}, "time": {"fps": 10},
    "cloths": {"c": {
        "shape": {"type": "strip", "points": [[0.5, 0.9], [0.5, 0.5]], "resolution": 11},
        "material": {"density": 2, "stretch": 400, "bend": 0, "max_strain": 0.06, "damping": 60},
        "pins": {"top": {"at": ["start"]}}}}});
/* clang-format on */

enum { FIXED, JAW }; /* pins, by name */

static double load_on(const trial *run, int pin, int axis) { return world_pin_stats_of(run->sim, 0, pin).force[axis]; }

TEST(a_pull_is_stretch_times_width_times_strain_on_square_and_oblong_cells) {
    const char *meshes[] = {"[7,5]", "[2,2]", "[19,3]", "[4,12]"};
    for (size_t i = 0; i < CASES_COUNT(meshes); i++) {
        trial run = trial_vary(SAMPLE, "cloths.c.shape.resolution=%s", meshes[i]);
        trial_run_to(&run, 0.3);
        expect_percent(load_on(&run, FIXED, 0), 700 * 0.2 * 0.02, 0.2);
        expect_percent(load_on(&run, JAW, 0), -700 * 0.2 * 0.02, 0.2);
        expect_percent(world_cloth_stats_of(run.sim, 0).max_strain, 0.02, 0.2);
        readings_expect_even_tension(&run, 700 * 0.02);
        trial_close(&run);
    }
}

TEST(a_pull_along_v_meets_the_same_stiffness) {
    trial run = trial_open(SAMPLE, "cloths.c.shape.resolution=[11,4];cloths.c.pins.fixed.at=[\"v-\"];"
                                   "cloths.c.pins.jaw.at=[\"v+\"];cloths.c.pins.jaw.motion.0.offset=[0,0,0.006]");
    trial_run_to(&run, 0.3);
    expect_percent(load_on(&run, FIXED, 2), 700 * 0.3 * 0.03, 0.2);
    trial_close(&run);
}

/* Without shear, only the threads along u resist, and their width is measured square to them. */
TEST(a_skewed_weave_starts_at_rest_and_is_as_stiff_along_its_threads) {
    trial still = trial_open(SAMPLE, "cloths.c.shape.v=[0.15,0,0.2];cloths.c.pins=null");
    trial_run_to(&still, 0.1);
    expect_below(vectors_rms(trial_vectors(&still, "cloths.c.velocity")), 1e-4);
    trial_close(&still);

    trial run = trial_open(SAMPLE, "cloths.c.shape.v=[0.15,0,0.2];cloths.c.material.shear=0");
    trial_run_to(&run, 0.3);
    expect_percent(load_on(&run, FIXED, 0), 700 * 0.2 * 0.02, 0.2);
    trial_close(&run);
}

TEST(prestrain_is_the_strain_of_the_shape_as_given) {
    trial run = trial_open(SAMPLE, "cloths.c.prestrain=0.05;cloths.c.pins={\"rim\":{\"at\":[\"border\"]}}");
    expect_percent(world_cloth_stats_of(run.sim, 0).max_strain, 0.05, 0.1);
    trial_run_to(&run, 0.1);
    readings_expect_even_tension(&run, 700 * 0.05);
    trial_close(&run);
}

TEST(a_shear_is_resisted_by_the_modulus_times_the_angle) {
    const char *meshes[] = {"[2,2]", "[9,2]"};
    for (size_t i = 0; i < CASES_COUNT(meshes); i++) {
        trial run = trial_vary(PICTURE_FRAME, "cloths.c.shape.resolution=%s", meshes[i]);
        trial_run_to(&run, 0.15);
        expect_percent(load_on(&run, FIXED, 0), 90 * 0.3 * 0.01, 0.2);
        readings_expect_even_tension(&run, 90 * 0.01 + 300 * (sqrt(1 + 0.01 * 0.01) - 1) / 2);
        trial_close(&run);
    }
}

/* Euler and Bernoulli: the tip drops by weight x length⁴ / (8 bend). */
static void expect_beam_drop(trial run) {
    trial_run_to(&run, 0.4);
    expect_percent(0.5 - vectors_least(trial_vectors(&run, "cloths.c.position"), 1),
                   0.3 * TRIAL_GRAVITY * pow(0.155, 4) / (8 * 0.03), 1.5);
    trial_close(&run);
}

TEST(a_cantilever_drops_as_a_beam_does_along_either_thread) {
    static const char format[] =
        "domain.size=[1,1,1];cloths.c.material.shear=50;cloths.c.pins.clamp={\"region\":{\"type\":"
        "\"box\",\"min\":[0,0,0],\"max\":[0.305,1,1]}};cloths.c.shape={\"type\":\"sheet\",\"origin\":"
        "[0.295,0.5,0.4],\"%s\":[0.16,0,0],\"%s\":[0,0,0.05],\"resolution\":%s}";
    expect_beam_drop(trial_open(BEAM, NULL));
    expect_beam_drop(trial_vary(BEAM, format, "u", "v", "[17,3]"));
    expect_beam_drop(trial_vary(BEAM, format, "v", "u", "[3,17]"));
}

/* y = a cosh(x / a), where half the length is a sinh(half the span / a), and the pull is a x the weight of a metre. */
/* Loaded at once, it swings between no drop and twice that at rest, at 3.516 √(bend / (density length⁴)). The stiffer
 * its stretch, the more substeps its forces of bending are held for, which must neither damp nor delay it. */
TEST(a_cantilever_swings_as_a_beam_does_however_long_its_bending_is_held) {
    const double length = 0.155, bend = 0.003, gravity = 0.2;
    const double period = 2 * M_PI / (3.516 * sqrt(bend / (0.3 * pow(length, 4))));
    const double drop = 0.3 * gravity * pow(length, 4) / (8 * bend);
    for (int stretch = 100; stretch <= 100000; stretch *= 10) {
        trial run =
            trial_vary(BEAM,
                       "gravity=[0,%g];air.density=0;time.fps=%.9g;cloths.c.material={\"density\":0.3,\"stretch\":%d,"
                       "\"bend\":%g,\"damping\":0}",
                       -gravity, 4 / period, stretch, bend);
        for (int quarter = 1; quarter <= 8; quarter++) {
            trial_run_to(&run, quarter * period / 4);
            expect_near((0.5 - trial_vectors(&run, "cloths.c.position").at[16][1]) / drop, 1 - cos(quarter * M_PI / 2),
                        0.08);
        }
        trial_close(&run);
    }
}

TEST(a_limp_strip_hangs_as_a_catenary) {
    double a = 0.2;
    for (int i = 0; i < 200; i++) a = 0.28 / asinh(0.35 / a);
    trial run = trial_open(CHAIN, NULL);
    trial_run_to(&run, 2);
    expect_percent(0.8 - vectors_least(trial_vectors(&run, "cloths.c.position"), 1), a * (cosh(0.28 / a) - 1), 0.5);
    expect_percent(load_on(&run, 0, 0), a * 0.8 * TRIAL_GRAVITY, 0.5);
    expect_percent(trial_pin_load(&run, 1), -0.7 * 0.8 * TRIAL_GRAVITY, 0.1);
    trial_close(&run);
}

TEST(a_light_load_stretches_by_hookes_law) {
    trial run = trial_open(BLIND, NULL);
    trial_run_to(&run, 0.6);
    expect_percent(0.5 - vectors_least(trial_vectors(&run, "cloths.c.position"), 1),
                   2 * TRIAL_GRAVITY * 0.4 * 0.4 / (2 * 400), 0.5);
    trial_close(&run);
}

/* A linear spring would stretch by 28 %. */
TEST(a_heavy_load_is_held_just_under_the_stretch_limit) {
    trial run = trial_open(BLIND, "cloths.c.material.density=30");
    while (trial_before(&run, 1)) expect_below(world_cloth_stats_of(run.sim, 0).max_strain, 0.06 * 1.02);
    expect_between(world_cloth_stats_of(run.sim, 0).max_strain, 0.95 * 0.06, 0.06);
    expect_percent(trial_pin_load(&run, 1), -30 * 0.4 * TRIAL_GRAVITY, 0.5);
    trial_close(&run);
}

TEST(pins_can_force_the_limit_and_report_the_effort) {
    trial run = trial_open(SAMPLE, "cloths.c.pins.jaw.motion.0.offset=[0.045,0,0]");
    trial_run_to(&run, 0.3);
    expect_percent(world_cloth_stats_of(run.sim, 0).max_strain, 0.15, 0.5);
    expect_above(load_on(&run, FIXED, 0), 20 * 700 * 0.2 * 0.15);
    readings_expect_even_tension(&run, load_on(&run, FIXED, 0) / 0.2);
    trial_close(&run);
}

/* The far side of one cell slides by half its height, and the threads across are too soft to count. */
TEST(a_large_shear_is_the_same_on_oblong_and_square_cells) {
    const char *meshes[] = {"[2,2]", "[9,2]", "[40,2]"};
    for (size_t i = 0; i < CASES_COUNT(meshes); i++) {
        trial run =
            trial_vary(PICTURE_FRAME,
                       "cloths.c.shape.resolution=%s;cloths.c.material.stretch=0.01;cloths.c.material.max_strain=1;"
                       "cloths.c.pins.jaw.motion.0.offset=[0.1,0,0]",
                       meshes[i]);
        trial_run_to(&run, 0.15);
        expect_percent(load_on(&run, FIXED, 0), 90 * 0.3 * 0.5, 0.2);
        trial_close(&run);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pull_is_stretch_times_width_times_strain_on_square_and_oblong_cells),
        cmocka_unit_test(a_pull_along_v_meets_the_same_stiffness),
        cmocka_unit_test(a_skewed_weave_starts_at_rest_and_is_as_stiff_along_its_threads),
        cmocka_unit_test(prestrain_is_the_strain_of_the_shape_as_given),
        cmocka_unit_test(a_shear_is_resisted_by_the_modulus_times_the_angle),
        cmocka_unit_test(a_cantilever_drops_as_a_beam_does_along_either_thread),
        cmocka_unit_test(a_cantilever_swings_as_a_beam_does_however_long_its_bending_is_held),
        cmocka_unit_test(a_limp_strip_hangs_as_a_catenary),
        cmocka_unit_test(a_light_load_stretches_by_hookes_law),
        cmocka_unit_test(a_heavy_load_is_held_just_under_the_stretch_limit),
        cmocka_unit_test(pins_can_force_the_limit_and_report_the_effort),
        cmocka_unit_test(a_large_shear_is_the_same_on_oblong_and_square_cells),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
