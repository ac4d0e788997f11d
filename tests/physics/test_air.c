/* Suction, and air that is closed in. */
#include "support/readings.h"

#define SHAPED(low, high) "{\"shape\":" BOX(low, high) "}"

/* clang-format off */
/* A tank whose floor is 0.15 m thick, with a pipe 2 cm wide through it. */
static const char DOWNPIPE[] = CASES_JSON({
    "domain": {"size": [0.2, 0.35], "cell": 0.005, "open": ["y-"]}, "time": {"fps": 10},
    "fills": {"f": {"shape": {"type": "box", "min": [0, 0.17], "max": [1, 0.32]}}},
    "obstacles": {"left": {"shape": {"type": "box", "min": [-1, 0.02], "max": [0.09, 0.17]}},
                  "right": {"shape": {"type": "box", "min": [0.11, 0.02], "max": [1, 0.17]}}}});

/* Its mouth is at 0.23 m, its crest at 0.37 m and its outlet at 0.03 m. It starts full. */
static const char SIPHON[] = CASES_JSON({
    "domain": {"size": [0.3, 0.42], "cell": 0.01, "open": ["y-"]}, "time": {"fps": 10},
    "obstacles": {"floor": {"shape": {"type": "box", "min": [-1, 0.18], "max": [0.22, 0.2]}},
                  "middle": {"shape": {"type": "box", "min": [0.2, 0.03], "max": [0.22, 0.36]}},
                  "inner": {"shape": {"type": "box", "min": [0.16, 0.23], "max": [0.18, 0.4]}},
                  "roof": {"shape": {"type": "box", "min": [0.16, 0.38], "max": [0.26, 0.4]}},
                  "outer": {"shape": {"type": "box", "min": [0.24, 0.03], "max": [0.26, 0.4]}}},
    "fills": {"tank": {"shape": {"type": "box", "min": [0, 0.2], "max": [0.2, 0.33]}},
              "crest": {"shape": {"type": "box", "min": [0.18, 0.33], "max": [0.24, 0.38]}},
              "leg": {"shape": {"type": "box", "min": [0.22, 0.03], "max": [0.24, 0.33]}}},
    "probes": {"p": {"type": "pressure", "at": [0.21, 0.37]}}});

/* A glass, mouth down in a basin, and off the grid's lines. Inside, it is 0.1 m wide and reaches up to 0.303 m. */
static const char GLASS[] = CASES_JSON({
    "domain": {"size": [0.3, 0.4], "cell": 0.01}, "time": {"fps": 10},
    "obstacles": {"a_top": {"shape": {"type": "box", "min": [0.09, 0.303], "max": [0.22, 0.32]}},
                  "left": {"shape": {"type": "box", "min": [0.09, 0.05], "max": [0.103, 0.303]}},
                  "right": {"shape": {"type": "box", "min": [0.203, 0.05], "max": [0.22, 0.303]}}},
    "fills": {"basin": {"shape": {"type": "box", "min": [0, 0], "max": [1, 0.1]}}},
    "probes": {"p": {"type": "pressure", "at": [0.15, 0.28]}}});

/* A closed cylinder 0.2 m high, half full, whose piston will move. */
static const char CYLINDER[] = CASES_JSON({
    "domain": {"size": [0.14, 0.4, 0.14], "cell": 0.02}, "time": {"fps": 10},
    "obstacles": {"a_piston": {"shape": {"type": "box", "min": [0, 0.24, 0], "max": [1, 0.29, 1]}},
                  "shell": {"solid": false, "shape": {"type": "box", "min": [0.02, 0.04, 0.02], "max": [0.12, 0.38, 0.12]}}},
    "fills": {"f": {"shape": {"type": "box", "min": [0.02, 0.04, 0.02], "max": [0.12, 0.12, 0.12]}}},
    "probes": {"p": {"type": "pressure", "at": [0.07, 0.15, 0.07]}}});

/* A square of air, 0.1 m wide, in 0.5 m of water. */
static const char BUBBLE[] = CASES_JSON({
    "domain": {"size": [0.4, 0.6], "cell": 0.0125}, "time": {"fps": 10},
    "fills": {"under": {"shape": {"type": "box", "min": [0, 0], "max": [1, 0.1]}},
              "left": {"shape": {"type": "box", "min": [0, 0.1], "max": [0.15, 0.2]}},
              "right": {"shape": {"type": "box", "min": [0.25, 0.1], "max": [1, 0.2]}},
              "over": {"shape": {"type": "box", "min": [0, 0.2], "max": [1, 0.5]}}}});
/* clang-format on */

static const double ATMOSPHERE = 101325, WEIGHT = 1000 * TRIAL_GRAVITY; /* Pa, and N/m³ */

/* m² in 2D: the liquid in a box. */
static double liquid_in(trial *run, double left, double right, double bottom, double top) {
    const vectors at = trial_vectors(run, "liquid.position");
    int count = 0;
    for (int i = 0; i < at.count; i++)
        count += at.at[i][0] > left && at.at[i][0] < right && at.at[i][1] > bottom && at.at[i][1] < top;
    return count * trial_stats(run).particle_volume;
}

/* A sharp inlet loses half of the velocity head, and the walls a tenth, so the coefficient is 1 / √1.6 for the head
 * down to the outlet. If air got up the pipe it would be 0.43. The grid places each lip to 0.3 of these 4 cells. */
TEST(a_downpipe_runs_full_and_pulls) {
    const double shifts[] = {0, 0.0012, 0};
    for (size_t i = 0; i < CASES_COUNT(shifts); i++) {
        trial run = trial_vary(DOWNPIPE, "time.fps=%d;obstacles.left.shape.max.0=%g;obstacles.right.shape.min.0=%g",
                               i == 2 ? 1000 : 10, 0.09 + shifts[i], 0.11 + shifts[i]);
        trial_run_to(&run, 0.3);
        const double before = sqrt(liquid_in(&run, 0, 1, 0.17, 1) / 0.2 + 0.15);
        trial_run_to(&run, 0.5);
        const double fall = (before - sqrt(liquid_in(&run, 0, 1, 0.17, 1) / 0.2 + 0.15)) / 0.2;
        expect_percent(fall * 0.2 / (0.02 * sqrt(TRIAL_GRAVITY / 2)), 1 / sqrt(1.6), 10);
        trial_close(&run);
    }
}

/* The suction is at least the crest's height over the tank, and at most that over the outlet. */
TEST(a_siphon_lowers_a_tank_to_its_mouth) {
    trial run = trial_open(SIPHON, "time.fps=100");
    double suction = 0;
    while (trial_before(&run, 0.5)) suction -= readings_probe(&run) / 50;
    expect_between(suction, WEIGHT * 0.04, WEIGHT * 0.34);
    trial_run_to(&run, 2.5);
    expect_near(liquid_in(&run, 0, 0.16, 0.2, 1) / 0.16, 0.03, 0.015);
    trial_close(&run);
}

#define FULL "fills.glass=" SHAPED("0.103,0.1", "0.203,0.303")

TEST(a_full_glass_that_is_upturned_in_a_basin_stays_full) {
    trial run = trial_open(GLASS, FULL);
    trial_run_to(&run, 0.5);
    expect_percent(readings_probe(&run), -WEIGHT * 0.18, 2);
    expect_percent(readings_force(&run, 1), -WEIGHT * 0.203 * 0.1, 10);
    expect_percent(liquid_in(&run, 0.103, 0.203, 0.1, 1), 0.1 * 0.203, 1);
    trial_close(&run);
}

/* The column swings about its level, with a period of about 1 s. */
TEST(a_barometer_stands_at_the_atmospheres_head) {
    trial run = trial_open(GLASS, FULL ";air.pressure=1500");
    double head = 0;
    for (trial_run_to(&run, 1); trial_before(&run, 3);)
        head += (liquid_in(&run, 0.103, 0.203, 0, 1) / 0.1 - liquid_in(&run, 0, 0.09, 0, 1) / 0.09) / 20;
    expect_near(head, 1500 / WEIGHT, 0.01);
    trial_close(&run);
}

/* The basin is filled to 0.35 m round the glass. */
TEST(air_under_a_glass_follows_boyles_law) {
    const double atmospheres[] = {ATMOSPHERE, 5000};
    for (size_t i = 0; i < CASES_COUNT(atmospheres); i++) {
        trial run =
            trial_vary(GLASS,
                       "air.pressure=%g;liquid.viscosity=20;fills.l=" SHAPED("0,0.1", "0.09,0.35") ";fills.r=" SHAPED(
                           "0.22,0.1", "1,0.35") ";fills.over=" SHAPED("0.09,0.32", "0.22,0.35"),
                       atmospheres[i]);
        trial_run_to(&run, 1.5);
        const double air = 0.203 - liquid_in(&run, 0.103, 0.203, 0.1, 0.303) / 0.1;
        const double head = liquid_in(&run, 0, 0.09, 0, 1) / 0.09 - (0.303 - air);
        expect_percent(readings_probe(&run), WEIGHT * head, 4);
        expect_percent((atmospheres[i] + readings_probe(&run)) * air, atmospheres[i] * 0.203, 2);
        trial_close(&run);
    }
}

/* The work is that of an isothermal change, less the atmosphere's. */
TEST(a_piston_compresses_and_expands_air_and_bears_its_pressure) {
    const double heights[] = {0.066, 0.174}, start = 0.12, area = 0.01;
    for (size_t i = 0; i < CASES_COUNT(heights); i++) {
        trial run =
            trial_vary(CYLINDER, "obstacles.a_piston.motion=[{\"time\":0.5,\"offset\":[0,%g,0]}]", heights[i] - start);
        trial_run_to(&run, 0.8);
        const double ratio = start / heights[i];
        expect_percent(readings_probe(&run), ATMOSPHERE * (ratio - 1), 3);
        expect_percent(readings_force(&run, 1), readings_probe(&run) * area, 1);
        expect_percent(world_air_energy(run.sim), ATMOSPHERE * area * start * (log(ratio) + 1 / ratio - 1), 5);
        expect_below(readings_speed(&run), 0.01);
        trial_close(&run);
    }
}

/* J for each kg. */
static double energy_of(trial *run) {
    const double speed = readings_speed(run), mass = 1000 * trial_stats(run).free;
    return speed * speed / 2 + TRIAL_GRAVITY * vectors_mean(trial_vectors(run, "liquid.position"), 1) +
           world_air_energy(run->sim) / mass;
}

TEST(a_bubble_keeps_its_volume_rises_and_bursts_with_no_gain_in_energy) {
    trial run = trial_open(BUBBLE, NULL);
    const double first = energy_of(&run), freed = TRIAL_GRAVITY * 0.01 * 0.34 / 0.19;
    trial_run_to(&run, 0.4);
    expect_percent(0.4 * 0.45 - liquid_in(&run, 0, 1, 0, 0.45), 0.01, 12);
    expect_percent(liquid_in(&run, 0, 1, 0, 0.15), 0.4 * 0.15, 2);
    while (trial_before(&run, 4)) expect_below(energy_of(&run), first + 0.05 * freed);
    expect_percent(2 * vectors_mean(trial_vectors(&run, "liquid.position"), 1), 0.19 / 0.4, 1.5);
    trial_close(&run);
}

TEST(a_gap_that_is_too_small_for_the_grid_stirs_nothing) {
    trial run = trial_open(BUBBLE, "fills.right.shape.min.0=0.1625;fills.over.shape.min.1=0.1125");
    while (trial_before(&run, 0.5)) expect_below(readings_speed(&run), 0.002);
    trial_close(&run);
}

/* With no basin, the glass is a pipe with a closed top. Air rises up the middle of a channel of width D at 0.23 √(g D)
 * (Garabedian 1957), and so up one wall at 0.23 √(2 g D). As much liquid comes down. */
TEST(a_wide_pipe_empties_about_as_fast_as_air_can_rise_in_it) {
    trial run = trial_open(GLASS, "domain.open=[\"y-\"];fills.basin=" SHAPED("0.103,0.05", "0.203,0.303"));
    trial_run_to(&run, 0.2);
    const double before = liquid_in(&run, 0, 1, 0.05, 1);
    trial_run_to(&run, 0.4);
    const double froude = (before - liquid_in(&run, 0, 1, 0.05, 1)) / 0.2 / 0.1 / sqrt(TRIAL_GRAVITY * 0.1);
    expect_between(froude, 0.23, 1.4 * 0.23 * sqrt(2));
    trial_close(&run);
}

TEST(air_in_a_sealed_tank_keeps_its_pressure_through_a_splash) {
    trial run =
        trial_open(GLASS, "obstacles=null;obstacles.tank={\"solid\":false,\"shape\":" BOX(
                              "0.023,0.021", "0.277,0.303") "};fills.basin=" SHAPED("0.023,0.021", "0.12,0.25"));
    trial_run_to(&run, 2);
    expect_near(readings_probe(&run), 0, ATMOSPHERE / 1000);
    trial_close(&run);
}

#define BOTTLE                                                                                                     \
    "domain.open=[\"y-\"];fills.basin=" SHAPED("0.103,0.08", "0.203,0.25") ";obstacles.neck=" SHAPED("0.103,0.05", \
                                                                                                     "0.165,0.08")

/* Torricelli's flow through the neck would empty it in 0.8 s. */
TEST(a_bottle_glugs_and_its_air_holds_the_liquid_up) {
    trial run = trial_open(GLASS, BOTTLE ";time.fps=100");
    double suction = 0, depth = 0;
    while (trial_before(&run, 1)) {
        suction -= readings_probe(&run) / 100;
        depth += liquid_in(&run, 0, 1, 0.08, 1) / 0.1 / 100;
    }
    expect_between(trial_stats(&run).drained / trial_stats(&run).initial, 0.1, 0.5);
    expect_percent(suction, WEIGHT * depth, 25);
    trial_close(&run);
}

TEST(pockets_give_the_same_bits_on_any_pool_and_after_a_restore) {
    pool *workers;
    assert_int_equal(pool_create(3, &workers, &(fault){0}), DRENCH_OK);
    trial run = trial_open(GLASS, BOTTLE), reopened = trial_open(GLASS, BOTTLE);
    trial threaded = trial_open_with(GLASS, BOTTLE, &(world_options){.workers = workers, .baseline_kernels = true});
    for (int frame = 1; frame <= 6; frame++) {
        trial_reopen(&reopened);
        trial_run_to(&run, frame / 10.0);
        trial_run_to(&reopened, frame / 10.0);
        trial_run_to(&threaded, frame / 10.0);
        assert_true(trial_digest(&run) == trial_digest(&reopened) && trial_digest(&run) == trial_digest(&threaded));
    }
    expect_above(world_air_energy(run.sim), 0);
    trial_close(&run);
    trial_close(&reopened);
    trial_close(&threaded);
    pool_destroy(workers);
}

/* The lining lies between the same two centres as the glass's wall, from under the water to well above it. */
TEST(a_lining_does_not_let_the_air_out_of_a_glass) {
    trial run = trial_open(GLASS, "obstacles.left.shape.max.0=0.096;fills.basin.shape.max.1=0.06;"
                                  "fills.left=" SHAPED("0,0.06", "0.09,0.25") ";fills.right=" SHAPED(
                                      "0.22,0.06", "1,0.25") ";"
                                                             "cloths.c={\"shape\":{\"type\":\"strip\",\"points\":[[0."
                                                             "101,0.055],[0.101,0.29]],\"resolution\":12},"
                                                             "\"pins\":{\"all\":{\"at\":[\"all\"]}}}");
    while (trial_before(&run, 0.6)) expect_below(liquid_in(&run, 0.102, 0.203, 0.09, 0.3), 0);
    trial_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_downpipe_runs_full_and_pulls),
        cmocka_unit_test(a_siphon_lowers_a_tank_to_its_mouth),
        cmocka_unit_test(a_full_glass_that_is_upturned_in_a_basin_stays_full),
        cmocka_unit_test(a_barometer_stands_at_the_atmospheres_head),
        cmocka_unit_test(air_under_a_glass_follows_boyles_law),
        cmocka_unit_test(a_piston_compresses_and_expands_air_and_bears_its_pressure),
        cmocka_unit_test(a_bubble_keeps_its_volume_rises_and_bursts_with_no_gain_in_energy),
        cmocka_unit_test(a_gap_that_is_too_small_for_the_grid_stirs_nothing),
        cmocka_unit_test(a_wide_pipe_empties_about_as_fast_as_air_can_rise_in_it),
        cmocka_unit_test(air_in_a_sealed_tank_keeps_its_pressure_through_a_splash),
        cmocka_unit_test(a_bottle_glugs_and_its_air_holds_the_liquid_up),
        cmocka_unit_test(pockets_give_the_same_bits_on_any_pool_and_after_a_restore),
        cmocka_unit_test(a_lining_does_not_let_the_air_out_of_a_glass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
