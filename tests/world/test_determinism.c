/* Equal bytes, whatever computes them. */
#include "support/trial.h"

#include <fenv.h>

/* clang-format off */
/* Enough of everything for each stage to have several chunks: over 2048 vertices, 32768 particles, and 1024 lines of
 * liquid cells. The sheet lies aslant through the pool's surface, with spray landing on it. */
static const char BUSY[] = CASES_JSON({
    "domain": {"size": [0.18, 0.5, 0.72], "cell": 0.02, "open": ["z+"]}, "time": {"fps": 100}, "seed": 5,
    "air": {"wind": [1, 0, 3]}, "solver": {"particles_per_cell": 6},
    "fills": {"pool": {"shape": {"type": "box", "min": [0, 0, 0], "max": [1, 0.35, 1]}, "velocity": [0.2, 0, 0.4]}},
    "sources": {
        "spray": {"shape": {"type": "box", "min": [0.02, 0.44, 0.5], "max": [0.16, 0.46, 0.68]}, "rate": 0.01, "velocity": [0, -2, 0]},
        "spring": {"shape": {"type": "sphere", "center": [0.1, 0.1, 0.3], "radius": 0.02}, "rate": 0.01}},
    "sinks": {"drain": {"shape": {"type": "sphere", "center": [0.05, 0, 0.5], "radius": 0.04}}},
    "cloths": {"c": {
        "shape": {"type": "sheet", "origin": [0.01, 0.25, 0.02], "u": [0.16, 0, 0], "v": [0, 0.18, 0.68], "resolution": [23, 95]},
        "material": {"density": 2, "stretch": 40, "shear": 5, "bend": 1e-5},
        "pins": {"edge": {"at": ["v-"], "motion": [{"time": 1, "offset": [0, 0.2, 0], "rotation": [0, 0, 40]}]}}}}});

/* The same for obstacles, viscosity and surface tension: a blade turns through the surface, by a ball and a shell. */
static const char STIRRED[] = CASES_JSON({
    "domain": {"size": [0.09, 0.25, 0.36], "cell": 0.01, "contact_angle": 60}, "time": {"fps": 100},
    "liquid": {"viscosity": 0.5, "surface_tension": 0.25}, "solver": {"particles_per_cell": 4},
    "fills": {"pool": {"shape": {"type": "box", "min": [0, 0, 0], "max": [1, 0.17, 1]}}},
    "sources": {"spray": {"shape": {"type": "box", "min": [0.01, 0.21, 0.2], "max": [0.08, 0.22, 0.34]}, "rate": 0.002, "velocity": [0, -1, 0]}},
    "obstacles": {
        "ball": {"shape": {"type": "sphere", "center": [0.05, 0.05, 0.3], "radius": 0.04}},
        "blade": {"shape": {"type": "box", "min": [0.01, 0.1, 0.1], "max": [0.07, 0.22, 0.103]}, "motion": [{"time": 1, "rotation": [500, 90, 0]}]},
        "shell": {"shape": {"type": "mesh", "vertices": [[0, 0.2, 0.18], [0.09, 0.2, 0.2], [0.05, 0.19, 0.36]], "triangles": [[0, 1, 2]]}}}});
/* clang-format on */

static const double SECONDS = 0.03;

static uint64_t outcome(const char *text, const char *settings, world_options options, double seconds) {
    trial run = trial_open_with(text, settings, &options);
    trial_run_to(&run, seconds);
    uint64_t digest = trial_digest(&run);
    if (options.baseline_kernels) assert_string_equal(world_profile_of(run.sim).kernels, "baseline");
    trial_close(&run);
    return digest;
}

static pool *pool_of(int threads) {
    pool *workers;
    assert_int_equal(pool_create(threads, &workers, &(fault){0}), DRENCH_OK);
    return workers;
}

TEST(threads_and_kernels_change_no_bit) {
    trial alone = trial_open(BUSY, NULL);
    trial_run_to(&alone, SECONDS);
    assert_true(trial_stats(&alone).particles > 32768 && trial_stats(&alone).drained > 0);
    const int counts[] = {1, 2, 3, 5};
    for (size_t i = 0; i < CASES_COUNT(counts); i++) {
        world_options options = {.workers = pool_of(counts[i]), .baseline_kernels = i % 2 == 0};
        assert_int_equal(outcome(BUSY, NULL, options, SECONDS), trial_digest(&alone));
        pool_destroy(options.workers);
    }
    trial_close(&alone);
}

TEST(nor_do_they_in_steps_so_short_that_particles_keep_their_residuals) {
    const world_options options = {.workers = pool_of(3), .baseline_kernels = true};
    assert_int_equal(outcome(BUSY, "time.fps=5000", options, 0.0006),
                     outcome(BUSY, "time.fps=5000", (world_options){0}, 0.0006));
    pool_destroy(options.workers);
}

/* A stiff sheet of several chunks, whose threads are solved in bundles. */
TEST(solved_threads_give_the_same_bits_on_any_pool) {
    const char *dry = "fills=null;sources=null;cloths.c.material.stretch=1e5;cloths.c.shape.resolution=[45,95]";
    const uint64_t alone = outcome(BUSY, dry, (world_options){0}, SECONDS);
    for (int threads = 2; threads <= 3; threads++) {
        world_options options = {.workers = pool_of(threads), .baseline_kernels = threads == 3};
        assert_int_equal(outcome(BUSY, dry, options, SECONDS), alone);
        pool_destroy(options.workers);
    }
}

static uint64_t stirred_outcome(int threads, bool baseline_kernels, double forces[3][3]) {
    world_options options = {.workers = pool_of(threads), .baseline_kernels = baseline_kernels};
    trial run = trial_open_with(STIRRED, NULL, &options);
    trial_run_to(&run, 0.02);
    for (int i = 0; i < 3; i++) world_obstacle_force(run.sim, i, forces[i]);
    uint64_t digest = trial_digest(&run);
    trial_close(&run);
    pool_destroy(options.workers);
    return digest;
}

TEST(nor_do_they_with_obstacles_viscosity_and_surface_tension) {
    double alone[3][3], shared[3][3];
    assert_int_equal(stirred_outcome(1, true, alone), stirred_outcome(3, false, shared));
    assert_memory_equal(alone, shared, sizeof alone);
    for (int i = 0; i < 3; i++) expect_above(fabs(alone[i][1]), 1e-3);
}

/* The sheet soaks, leaks and drips, over the pool's surface and under it. */
TEST(nor_do_they_with_wet_cloth) {
    const char *wet = "cloths.c.wetness=0.95;cloths.c.material.absorbency=20;cloths.c.material.wicking=1e-3;"
                      "cloths.c.material.permittivity=5;cloths.c.material.leak_permittivity=5;cloths.c.prestrain=0.15;"
                      "cloths.c.material.max_strain=1";
    trial alone = trial_open(BUSY, wet);
    const double absorbed = trial_stats(&alone).absorbed;
    trial_run_to(&alone, SECONDS);
    assert_true(trial_stats(&alone).absorbed != absorbed);
    world_options options = {.workers = pool_of(3), .baseline_kernels = true};
    assert_int_equal(outcome(BUSY, wet, options, SECONDS), trial_digest(&alone));
    pool_destroy(options.workers);
    trial_close(&alone);
}

/* A splash magnifies any difference. */
TEST(kernels_agree_through_a_long_run) {
    const char *scenes[] = {CASES_STRIP, CASES_TARP};
    for (size_t i = 0; i < CASES_COUNT(scenes); i++)
        assert_int_equal(outcome(scenes[i], NULL, (world_options){.baseline_kernels = true}, 0.7),
                         outcome(scenes[i], NULL, (world_options){0}, 0.7));
}

TEST(another_seed_gives_another_run) {
    assert_int_not_equal(outcome(CASES_STRIP, "seed=1", (world_options){0}, 0.1),
                         outcome(CASES_STRIP, "seed=2", (world_options){0}, 0.1));
}

TEST(reading_frames_changes_nothing) {
    trial run = trial_open(CASES_STRIP, NULL);
    while (trial_before(&run, 0.4)) trial_digest(&run);
    assert_int_equal(trial_digest(&run), outcome(CASES_STRIP, NULL, (world_options){0}, 0.4));
    trial_close(&run);
}

static bool rounds_up(void) {
    volatile float sum = 1;
    sum += 1e-20F;
    return sum > 1;
}

/* Threads inherit the mode of the one that starts them. */
TEST(a_hosts_rounding_mode_changes_nothing_and_is_kept) {
    trial plain = trial_open(BUSY, NULL), odd = trial_open(BUSY, NULL);
    trial_run_to(&plain, 0.01);
    world_destroy(odd.sim);
    fault why;
    fesetround(FE_UPWARD);
    world_options options = {.workers = pool_of(3)};
    bool ran = world_create(scene_definition(odd.parsed), &options, &odd.sim, &why) == DRENCH_OK &&
               world_advance(odd.sim, &why) == DRENCH_OK;
    uint64_t digest = ran ? trial_digest(&odd) : 0;
    bool kept = rounds_up();
    fesetround(FE_TONEAREST);
    assert_true(kept);
    assert_int_equal(digest, trial_digest(&plain));
    trial_close(&plain);
    trial_close(&odd);
    pool_destroy(options.workers);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_and_kernels_change_no_bit),
        cmocka_unit_test(nor_do_they_in_steps_so_short_that_particles_keep_their_residuals),
        cmocka_unit_test(solved_threads_give_the_same_bits_on_any_pool),
        cmocka_unit_test(nor_do_they_with_obstacles_viscosity_and_surface_tension),
        cmocka_unit_test(nor_do_they_with_wet_cloth),
        cmocka_unit_test(kernels_agree_through_a_long_run),
        cmocka_unit_test(another_seed_gives_another_run),
        cmocka_unit_test(reading_frames_changes_nothing),
        cmocka_unit_test(a_hosts_rounding_mode_changes_nothing_and_is_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
