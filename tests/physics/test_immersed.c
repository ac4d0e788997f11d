/* Cloth in and on liquid: what it displaces, what drags on it, and that it comes to rest. */
#include "support/readings.h"

#include <stdio.h>
#include <string.h>

/* clang-format off */
/* A fixed strip, 0.2 m long, under 0.2 m of water. */
static const char POOL[] = CASES_JSON({
    "domain": {"size": [0.4, 0.4], "cell": 0.02}, "time": {"fps": 10},
    "fills": {"f": {"shape": {"type": "box", "min": [0, 0], "max": [0.4, 0.3]}}},
    "cloths": {"c": {
        "shape": {"type": "strip", "points": [[0.1, 0.108], [0.3, 0.108]], "resolution": 11},
        "material": {"density": 0.2, "thickness": 0.001, "stretch": 100, "bend": 1e-5, "damping": 5},
        "pins": {"all": {"at": ["all"]}}}}});

/* A layer of syrup, 0.04 m deep, on a fixed strip along the grid. Gravity is 20 degrees from square to it. */
static const char SLOPE[] = CASES_JSON({
    "domain": {"size": [1, 0.3], "cell": 0.01}, "time": {"fps": 20}, "gravity": [3.3552, -9.2184],
    "liquid": {"viscosity": 20},
    "fills": {"f": {"shape": {"type": "box", "min": [0.1, 0.1], "max": [0.8, 0.14]}}},
    "cloths": {"c": {
        "shape": {"type": "strip", "points": [[0, 0.1], [1, 0.1]], "resolution": 51},
        "material": {"density": 0.001, "stretch": 0.01, "bend": 0}, "pins": {"all": {"at": ["all"]}}}}});
/* clang-format on */

TEST(sealed_cloth_displaces_its_thickness) {
    trial run = trial_open(POOL, NULL);
    expect_percent(trial_mean_pin_load(&run, 1, 0.5), (1000 * 0.001 - 0.2) * 0.2 * TRIAL_GRAVITY, 3);
    trial_close(&run);
}

/* A row of cell centres lies between the two, and no particle. The head over them would be 390 N/m. */
TEST(an_empty_gap_between_two_layers_under_water_is_no_vacuum) {
    trial run = trial_open(POOL, "cloths.d={\"shape\":{\"type\":\"strip\",\"points\":[[0.1,0.112],[0.3,0.112]],"
                                 "\"resolution\":11},\"pins\":{\"all\":{\"at\":[\"all\"]}}}");
    trial_run_to(&run, 0.1);
    double loads[2] = {0}; /* means over four frames */
    while (trial_before(&run, 0.5))
        for (int layer = 0; layer < 2; layer++) loads[layer] += world_pin_stats_of(run.sim, layer, 0).force[1] / 4;
    expect_near(loads[0], 0, 10);
    expect_near(loads[1], 0, 10);
    expect_below(readings_speed(&run), 0.01);
    trial_close(&run);
}

TEST(a_light_sheet_stays_afloat_and_calms_down) {
    trial run = trial_open(POOL, "cloths.c.pins=null;cloths.c.shape.points=[[0.1,0.31],[0.3,0.33]]");
    trial_run_to(&run, 8);
    expect_near(vectors_mean(trial_vectors(&run, "cloths.c.position"), 1), 0.3, 0.005);
    expect_below(vectors_rms(trial_vectors(&run, "cloths.c.velocity")), 0.02);
    trial_close(&run);
}

TEST(a_heavy_sheet_that_starts_folded_sinks_and_rests) {
    trial run = trial_open(POOL, "cloths.c.pins=null;cloths.c.material.density=2;cloths.c.shape.resolution=31;"
                                 "cloths.c.shape.points=[[0.1,0.05],[0.3,0.055],[0.1,0.06],[0.3,0.08]]");
    trial_run_to(&run, 8);
    expect_below(vectors_mean(trial_vectors(&run, "cloths.c.position"), 1), 0.03);
    expect_below(vectors_rms(trial_vectors(&run, "cloths.c.velocity")), 0.02);
    trial_close(&run);
}

static double speed_in_the_middle(trial *run) {
    vectors position = trial_vectors(run, "liquid.position"), velocity = trial_vectors(run, "liquid.velocity");
    double sum = 0, count = 0;
    for (int i = 0; i < position.count; i++) {
        if (fabs(position.at[i][0] - 0.45) > 0.08) continue;
        sum += velocity.at[i][0];
        count++;
    }
    return sum / count;
}

/* Nusselt's film has the mean speed ρ g sin(slope) depth² / 3μ. */
TEST(viscous_liquid_sticks_to_cloth_and_drags_it) {
    trial run = trial_open(SLOPE, NULL);
    trial_run_to(&run, 0.3);
    double speed = 0, pull = 0;
    while (trial_before(&run, 0.6)) {
        speed += speed_in_the_middle(&run) / 6;
        pull += trial_pin_load(&run, 0) / 6;
    }
    expect_percent(speed, 1000 * 3.3552 * 0.04 * 0.04 / (3 * 20), 12);
    expect_percent(pull, 1000 * 3.3552 * trial_stats(&run).free, 12); /* the thin ends weigh nothing */
    trial_close(&run);
}

#define SLANTED                                                                                                 \
    "gravity=[0,-9.81];domain.open=[\"x+\"];cloths.c.shape.points=[[0,0.25],[1,0.05]];fills.f.shape={\"type\":" \
    "\"cylinder\","

TEST(tar_on_cloth_aslant_to_the_grid_weighs_straight_down) {
    trial run =
        trial_open(SLOPE, SLANTED "\"from\":[0.2,0.23],\"to\":[0.5,0.17],\"radius\":0.02};liquid.viscosity=1000");
    trial_run_to(&run, 0.5);
    const double weight = 1000 * TRIAL_GRAVITY * trial_stats(&run).free;
    expect_percent(-trial_pin_load(&run, 1), weight, 3);
    expect_near(trial_pin_load(&run, 0), 0, 0.03 * weight);
    trial_close(&run);
}

TEST(a_film_thinner_than_a_cell_runs_off) {
    trial run = trial_open(SLOPE, SLANTED "\"from\":[0.2,0.214],\"to\":[0.5,0.154],\"radius\":0.002};liquid=null");
    assert_true(trial_stats(&run).particles > 20);
    trial_run_to(&run, 3);
    assert_int_equal(trial_stats(&run).particles, 0);
    trial_close(&run);
}

/* The pond is a cell deep in the middle, and its shores are several cells wide. */
TEST(the_shore_of_a_shallow_pond_weighs_on_the_cloth) {
    double share = 0;
    for (int offset = 0; offset < 4; offset++) {
        const double low = 0.1 + 0.005 * offset;
        trial run = trial_vary(POOL,
                               "cloths.c.shape.points=[[0,%g],[0.2,%g],[0.4,%g]];cloths.c.material.density=0.001;"
                               "fills.f.shape.min=[0.16,%g];fills.f.shape.max=[0.24,%g]",
                               low + 0.04, low, low + 0.04, low + 0.012, low + 0.052);
        trial_run_to(&run, 4);
        share += -trial_mean_pin_load(&run, 1, 5) / (1000 * TRIAL_GRAVITY * trial_stats(&run).free) / 4;
        trial_close(&run);
    }
    expect_percent(share, 1, 6);
}

/* Six drops lie just under a cell, and so fill it; a seventh is barely in it. They slide along a slanted strip. */
TEST(drag_on_a_cell_that_holds_next_to_nothing_does_not_fling_it) {
    char settings[1500] =
        "gravity=[0,0];liquid.viscosity=5;fills=null;cloths.c.shape.points=[[0.085,0.12],[0.155,0.19]]";
    const double places[][2] = {{0.1299, 0.1399}, {0.13, 0.1399},   {0.1301, 0.1399}, {0.1302, 0.1399},
                                {0.1303, 0.1399}, {0.1304, 0.1399}, {0.14998, 0.1401}};
    for (size_t i = 0, used = strlen(settings); i < CASES_COUNT(places); i++, used = strlen(settings))
        (void)snprintf(settings + used, sizeof settings - used,
                       ";fills.d%zu={\"velocity\":[0.1,0.1],\"shape\":{\"type\":\"sphere\",\"radius\":1e-6,"
                       "\"center\":[%g,%g]}}",
                       i, places[i][0], places[i][1]);
    trial run = trial_vary(POOL, "%s;time.fps=1000", settings);
    while (trial_before(&run, 0.01)) expect_below(readings_speed(&run), 0.2);
    trial_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sealed_cloth_displaces_its_thickness),
        cmocka_unit_test(an_empty_gap_between_two_layers_under_water_is_no_vacuum),
        cmocka_unit_test(a_light_sheet_stays_afloat_and_calms_down),
        cmocka_unit_test(a_heavy_sheet_that_starts_folded_sinks_and_rests),
        cmocka_unit_test(viscous_liquid_sticks_to_cloth_and_drags_it),
        cmocka_unit_test(tar_on_cloth_aslant_to_the_grid_weighs_straight_down),
        cmocka_unit_test(a_film_thinner_than_a_cell_runs_off),
        cmocka_unit_test(the_shore_of_a_shallow_pond_weighs_on_the_cloth),
        cmocka_unit_test(drag_on_a_cell_that_holds_next_to_nothing_does_not_fling_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
