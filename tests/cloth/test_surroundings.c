/* Cloth in motion: damping, air, walls and open sides. */
#include "dynamics/dynamics.h"
#include "support/lone_cloth.h"
#include "support/trial.h"

/* clang-format off */
/* Level, free, and without air. */
static const char SHEET[] = CASES_JSON({
    "domain": {"size": [4, 4, 4]}, "air": {"density": 0, "gusts": 0}, "time": {"fps": 20},
    "cloths": {"c": {
        "shape": {"type": "sheet", "origin": [1, 3, 1], "u": [0.3, 0, 0], "v": [0, 0, 0.3], "resolution": [5, 5]},
        "material": {"density": 0.25, "stretch": 600, "shear": 60, "damping": 80, "friction": 0.8, "thickness": 0.002}}}});

/* One spring of 0.2 m, held at one end and let go 2 mm long. Its free end has 0.1 kg/m, and it has 50 N/m². */
static const char SPRING[] = CASES_JSON({
    "domain": {"size": [1, 1]}, "gravity": [0, 0], "time": {"fps": 200},
    "cloths": {"c": {
        "shape": {"type": "strip", "points": [[0.2, 0.5], [0.4, 0.5]], "resolution": 2},
        "positions": [[0.2, 0.5], [0.402, 0.5]],
        "material": {"density": 1, "stretch": 10, "damping": 3},
        "pins": {"p": {"at": ["start"]}}}}});
/* clang-format on */

static double mean_of(trial *run, const char *tensor, int axis) {
    return vectors_mean(trial_vectors(run, tensor), axis);
}

TEST(damping_leaves_a_free_fall_alone) {
    trial run = trial_open(SHEET, NULL);
    trial_run_to(&run, 0.6);
    expect_percent(3 - mean_of(&run, "cloths.c.position", 1), TRIAL_GRAVITY * 0.6 * 0.6 / 2, 0.02);
    expect_percent(mean_of(&run, "cloths.c.velocity", 1), -TRIAL_GRAVITY * 0.6, 0.1);
    trial_close(&run);
}

TEST(damping_leaves_a_spin_alone) {
    trial run = trial_open(SHEET, "gravity=[0,0,0];cloths.c.pins.p={\"at\":[\"all\"],\"release\":0.1,"
                                  "\"motion\":[{\"time\":1,\"rotation\":[0,180,0]}]}");
    trial_run_to(&run, 1); /* half a turn, in which the first corner and the last change places */
    vectors at = trial_vectors(&run, "cloths.c.position");
    expect_near(at.at[0][0], 1.3, 1e-3);
    expect_near(at.at[0][2], 1.3, 1e-3);
    trial_close(&run);
}

/* The amplitude goes as exp(-damping t / 2). The damping of ringing adds a fifth of a substep's worth: 0.14/s here. */
TEST(damping_is_the_rate_at_which_a_vibration_loses_energy) {
    const double frequency = sqrt(50 / 0.1 - 1.5 * 1.5), three_periods = 3 * 2 * M_PI / frequency;
    trial run = trial_open(SPRING, NULL);
    trial_run_to(&run, three_periods);
    expect_percent(trial_vectors(&run, "cloths.c.position").at[1][0] - 0.4, 0.002 * exp(-3.14 * three_periods / 2), 2);
    trial_close(&run);
}

/* A flat plate has a drag coefficient of 1.2. */
TEST(a_level_sheet_falls_at_the_terminal_speed_of_a_plate) {
    trial run = trial_open(SHEET, "air.density=4");
    trial_run_to(&run, 0.6);
    expect_percent(mean_of(&run, "cloths.c.velocity", 1), -sqrt(2 * 0.25 * TRIAL_GRAVITY / (1.2 * 4)), 0.5);
    trial_close(&run);
}

static trial in_wind(const char *wind, double gusts, int seed) {
    return trial_vary(SHEET,
                      "gravity=[0,0,0];cloths.c.pins.p.at=[\"all\"];air.density=1.1;air.wind=%s;air.gusts=%g;seed=%d",
                      wind, gusts, seed);
}

TEST(wind_presses_with_the_square_of_its_speed_along_the_normal) {
    trial run = in_wind("[7,-3,2]", 0, 0);
    trial_run_to(&run, 0.1);
    expect_percent(trial_pin_load(&run, 1), -1.2 * 1.1 / 2 * 0.09 * 3 * 3, 0.1);
    expect_near(trial_pin_load(&run, 0), 0, 1e-6);
    trial_close(&run);
}

/* A speed that varies by a tenth makes a load that varies by a fifth. */
TEST(gusts_are_a_seeded_share_of_the_wind) {
    const double steady = 1.2 * 1.1 / 2 * 0.09 * 5 * 5;
    trial run = in_wind("[0,5,0]", 0.1, 1), other = in_wind("[0,5,0]", 0.1, 2);
    double squares = 0;
    while (trial_before(&run, 20)) {
        squares += pow(trial_pin_load(&run, 1) / steady - 1, 2);
        if (trial_before(&other, 0.1)) assert_true(trial_pin_load(&run, 1) != trial_pin_load(&other, 1));
    }
    expect_percent(sqrt(squares / 400), 0.2, 20);
    trial_close(&run);
    trial_close(&other);
}

/* The coefficient is the geometric mean of 0.8 and 0.2. */
TEST(cloth_on_a_wall_sticks_or_slides_by_coulombs_law) {
    const double pulls[] = {3.8, 4.5, 9};
    for (size_t i = 0; i < CASES_COUNT(pulls); i++) {
        trial run = trial_vary(SHEET, "domain.friction=0.2;cloths.c.shape.origin.1=0.001;gravity=[%g,-10,%g]",
                               0.6 * pulls[i], 0.8 * pulls[i]);
        trial_run_to(&run, 0.5);
        double slid = fmax(pulls[i] - 0.4 * 10, 0) * 0.5 * 0.5 / 2;
        expect_near(mean_of(&run, "cloths.c.position", 0) - 1.15, 0.6 * slid, 1e-4);
        expect_near(mean_of(&run, "cloths.c.position", 2) - 1.15, 0.8 * slid, 1e-4);
        trial_close(&run);
    }
}

TEST(a_dropped_sheet_rests_half_its_thickness_above_the_floor) {
    trial run = trial_open(SHEET, NULL);
    trial_run_to(&run, 1);
    expect_near(mean_of(&run, "cloths.c.position", 1), 0.001, 1e-6);
    expect_below(vectors_rms(trial_vectors(&run, "cloths.c.velocity")), 1e-4);
    trial_close(&run);
}

TEST(cloth_is_frozen_one_domain_length_beyond_an_open_side) {
    for (int up = 0; up < 2; up++) {
        trial run = trial_vary(SHEET, "domain.open=[\"y-\",\"y+\"];gravity=[3,%d,0]", up ? 200 : -200);
        trial_run_to(&run, 0.3);
        expect_near(mean_of(&run, "cloths.c.position", 1), up ? 8 : -4, 1e-3);
        expect_near(vectors_rms(trial_vectors(&run, "cloths.c.velocity")), 0, 0);
        uint64_t frozen = trial_digest(&run);
        int64_t substeps = world_profile_of(run.sim).cloth.substeps;
        trial_run_to(&run, 1);
        assert_int_equal(trial_digest(&run), frozen);
        assert_int_equal(world_profile_of(run.sim).cloth.substeps, substeps);
        trial_close(&run);
    }
}

/* One step of a large, stiff cloth can take minutes. */
TEST(a_step_can_be_cancelled_between_substeps) {
    scene *parsed = cases_accept(SHEET, NULL);
    const world_def *def = scene_definition(parsed);
    atomic_bool cancel = false;
    lone_cloth lone;
    world_host owner = {.cancel = &cancel, .lock = PTHREAD_MUTEX_INITIALIZER};
    host_swap(&owner);
    lone_cloth_open(&lone, def);
    dynamics *set = dynamics_create(&lone.solids, 0);
    fault why;
    dynamics_begin_step(set, 0, 0.01F, &(compute){0});
    assert_int_equal(dynamics_advance(set, 0, 0.01F, &(compute){0}, &why), DRENCH_OK);
    atomic_store(&cancel, true);
    dynamics_begin_step(set, 0.01, 0.01F, &(compute){0});
    assert_int_equal(dynamics_advance(set, 0.01, 0.01F, &(compute){0}, &why), DRENCH_CANCELLED);
    host_swap(NULL);
    dynamics_destroy(set);
    lone_cloth_close(&lone);
    scene_destroy(parsed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damping_leaves_a_free_fall_alone),
        cmocka_unit_test(damping_leaves_a_spin_alone),
        cmocka_unit_test(damping_is_the_rate_at_which_a_vibration_loses_energy),
        cmocka_unit_test(a_level_sheet_falls_at_the_terminal_speed_of_a_plate),
        cmocka_unit_test(wind_presses_with_the_square_of_its_speed_along_the_normal),
        cmocka_unit_test(gusts_are_a_seeded_share_of_the_wind),
        cmocka_unit_test(cloth_on_a_wall_sticks_or_slides_by_coulombs_law),
        cmocka_unit_test(a_dropped_sheet_rests_half_its_thickness_above_the_floor),
        cmocka_unit_test(cloth_is_frozen_one_domain_length_beyond_an_open_side),
        cmocka_unit_test(a_step_can_be_cancelled_between_substeps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
