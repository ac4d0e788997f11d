/* The friction of liquid on solids, and the viscosity of thin liquids, against the laws of Keulegan, Nusselt and
 * Stokes. */
#include "liquid/friction/wall_law.h"
#include "math/logarithm.h"
#include "support/readings.h"

/* clang-format off */
/* 20 mm of water that coasts along the floor. */
static const char SHEET[] = CASES_JSON({
    "domain": {"size": [2, 0.06], "cell": 0.005, "open": ["x-", "x+"]}, "time": {"fps": 10},
    "liquid": {"surface_tension": 0},
    "fills": {"f": {"shape": {"type": "box", "min": [0, 0], "max": [2, 0.02]}, "velocity": [2, 0]}}});

/* A quarter of a cell of oil, with gravity tilted along the floor. */
static const char FILM[] = CASES_JSON({
    "domain": {"size": [0.4, 0.02], "cell": 0.002, "open": ["x-", "x+"]}, "time": {"fps": 10}, "gravity": [1, -9.76],
    "liquid": {"viscosity": 0.1, "surface_tension": 0},
    "fills": {"f": {"shape": {"type": "box", "min": [0, 0], "max": [0.4, 0.0005]}}}});

/* Two weightless streams that slide past each other, and touch no wall. */
static const char STREAMS[] = CASES_JSON({
    "domain": {"size": [1.2, 0.2], "cell": 0.01}, "gravity": [0, 0], "time": {"fps": 5},
    "liquid": {"surface_tension": 0},
    "fills": {"a": {"shape": {"type": "box", "min": [0.1, 0.04], "max": [1.1, 0.1]}, "velocity": [-0.001, 0]},
              "b": {"shape": {"type": "box", "min": [0.1, 0.1], "max": [1.1, 0.16]}, "velocity": [0.001, 0]}}});
/* clang-format on */

/* m/s along x: the mean of the particles between two places on that axis. */
static double speed_between(trial *run, double from, double to) {
    vectors at = trial_vectors(run, "liquid.position"), velocity = trial_vectors(run, "liquid.velocity");
    double sum = 0, count = 0;
    for (int i = 0; i < at.count; i++) {
        if (at.at[i][0] < from || at.at[i][0] > to) continue;
        sum += velocity.at[i][0];
        count++;
    }
    return sum / count;
}

/* m/s: what SHEET loses in a time, if its mean speed is that of the logarithmic profile, u* (ln(depth / y₀) − 1) / κ.
 */
static double keulegan_loss(double roughness, double seconds) {
    enum { STEPS = 200 };
    const double depth = 0.02;
    double speed = 2, friction_velocity = 0.1;
    for (int step = 0; step < STEPS; step++) {
        for (int round = 0; round < 5; round++)
            friction_velocity = 0.41 * speed / (log(depth / (0.11e-6 / friction_velocity + roughness / 30)) - 1);
        speed -= friction_velocity * friction_velocity / depth * seconds / STEPS;
    }
    return 2 - speed;
}

static void expect_keulegan(trial *run, double roughness) {
    trial_run_to(run, 0.5);
    expect_percent(2 - speed_between(run, 1.5, 1.9), keulegan_loss(roughness, 0.5), 10);
}

TEST(the_logarithm_agrees_with_the_librarys) {
    for (int i = 0; i < 500; i++) {
        const float x = (float)pow(1.1, i);
        expect_below(fabs(quad_log((quad){x, 1, 1, 1})[0] - log((double)x)), 1e-5);
    }
}

TEST(the_law_has_its_three_limits) {
    const liquid_params water = {.cell = 1, .kinematic_viscosity = 1e-6F};
    expect_percent(wall_law_at(&water, 1e-3F, 1e-3F, 0).drag, 1e-3, 0.1);
    /* A friction velocity of 0.1 m/s, at 0.1 m. */
    const float smooth = 0.1F * (logf(1e4F) / 0.41F + 5.2F), rough = 0.1F * (logf(10) / 0.41F + 8.3F);
    expect_percent(wall_law_at(&water, smooth, 0.1F, 0).drag * smooth, 0.01, 2);
    expect_percent(wall_law_at(&water, rough, 0.1F, 0.01F).drag * rough, 0.01, 2);
}

TEST(a_floor_slows_water_alike_at_any_cell_and_frame_rate) {
    const char *const settings[] = {"domain.cell=0.02", "domain.cell=0.005", "domain.cell=0.0025", "time.fps=1000"};
    for (size_t i = 0; i < CASES_COUNT(settings); i++) {
        trial run = trial_open(SHEET, settings[i]);
        expect_keulegan(&run, 0);
        trial_close(&run);
    }
}

TEST(a_rough_floor_slows_it_more_in_2d_and_3d) {
    trial run = trial_open(SHEET, "domain.roughness=0.002");
    expect_keulegan(&run, 0.002);
    trial_close(&run);
    run = trial_open(SHEET, "domain={\"size\":[2,0.03,0.6],\"cell\":0.01,\"roughness\":0.002,\"open\":[\"x-\",\"x+\"]};"
                            "fills.f={\"shape\":{\"type\":\"box\",\"min\":[0,0,0],\"max\":[2,0.02,0.6]},"
                            "\"velocity\":[2,0,0]}");
    expect_keulegan(&run, 0.002);
    trial_close(&run);
}

/* The drag of one step is about a thousandth of the speed. */
TEST(a_wall_leaves_alone_a_stream_that_runs_against_the_one_beside_it) {
    trial run = trial_open(
        SHEET, "gravity=[0,0];time.fps=1000;domain.roughness=0.002;fills.f.shape.max.1=0.01;fills.f.velocity.0=1;"
               "fills.g={\"shape\":{\"type\":\"box\",\"min\":[0,0.01],\"max\":[2,0.05]},\"velocity\":[-1,0]}");
    trial_run_to(&run, 0.002);
    const vectors at = trial_vectors(&run, "liquid.position"), velocity = trial_vectors(&run, "liquid.velocity");
    for (int i = 0; i < at.count; i++)
        if (fabsf(at.at[i][0] - 1) < 0.5 && at.at[i][1] > 0.025) expect_percent(velocity.at[i][0], -1, 1);
    trial_close(&run);
}

TEST(liquid_with_no_viscosity_slides_freely) {
    trial run = trial_open(SHEET, "liquid.viscosity=0");
    trial_run_to(&run, 0.3);
    expect_percent(speed_between(&run, 1.5, 1.9), 2, 0.01);
    trial_close(&run);
}

TEST(a_solid_or_a_thin_plate_slows_it_as_the_floor_does_wherever_it_lies) {
    const double tops[] = {0.015, 0.0165, 0.018};
    for (size_t i = 0; i < 2 * CASES_COUNT(tops); i++) {
        const double top = tops[i / 2];
        trial run = trial_vary(SHEET,
                               "fills.f.shape.min.1=%g;fills.f.shape.max.1=%g;obstacles.o={\"roughness\":0.0005,"
                               "\"shape\":{\"type\":\"box\",\"min\":[-1,%g],\"max\":[3,%g]}}",
                               top, top + 0.02, i % 2 ? top - 0.0001 : -1, top);
        expect_keulegan(&run, 0.0005);
        trial_close(&run);
    }
}

TEST(a_belt_drags_still_water_along_and_feels_it) {
    trial run = trial_open(SHEET, "domain.size.0=3;fills.f={\"shape\":{\"type\":\"box\",\"min\":[0.5,0.012],"
                                  "\"max\":[2.5,0.032]}};obstacles.o={\"motion\":[{\"time\":1,\"offset\":[2,0]}],"
                                  "\"shape\":{\"type\":\"box\",\"min\":[-3,-1],\"max\":[4,0.012]}}");
    const double impulse = 0.5 * readings_mean_force(&run, 0, 0.5);
    expect_percent(speed_between(&run, 1.2, 1.8), keulegan_loss(0, 0.5), 10);
    expect_percent(-impulse, 1000 * 2 * 0.02 * vectors_mean(trial_vectors(&run, "liquid.velocity"), 0), 5);
    trial_close(&run);
}

/* The solve starts to take over from explicit viscosity at 0.089 Pa s, for this cell. They differ most on a floor that
 * lies between two layers of centres. */
TEST(a_sweep_over_viscosity_is_monotonic_and_has_no_jump) {
    const double viscosities[] = {1e-4, 1e-3, 1e-2, 0.08, 0.095, 0.2, 1, 10};
    double last = 0;
    for (size_t i = 0; i < CASES_COUNT(viscosities); i++) {
        trial run =
            trial_vary(SHEET,
                       "domain.cell=0.02;fills.f.velocity.0=0.3;fills.f.shape.max.1=0.052;domain.size.1=0.1;"
                       "obstacles.o.shape={\"type\":\"box\",\"min\":[-1,-1],\"max\":[3,0.012]};liquid.viscosity=%g",
                       viscosities[i]);
        trial_run_to(&run, 0.5);
        const double lost = 0.3 - speed_between(&run, 0.6, 1.6);
        expect_above(lost, last);
        if (viscosities[i] == 0.095) expect_percent(lost, last * 0.095 / 0.08, 10);
        last = lost;
        trial_close(&run);
    }
}

/* Each stream loses 2 √(ν t / π) of its depth's momentum to the other, once that layer is over a cell thick. */
TEST(a_thin_liquid_diffuses_momentum_away_from_any_wall) {
    trial run = trial_open(STREAMS, "liquid.viscosity=0.03");
    trial_run_to(&run, 10);
    vectors at = trial_vectors(&run, "liquid.position"), velocity = trial_vectors(&run, "liquid.velocity");
    double sum = 0, count = 0;
    for (int i = 0; i < at.count; i++) {
        if (fabs(at.at[i][0] - 0.6) > 0.1) continue;
        sum += at.at[i][1] > 0.1 ? velocity.at[i][0] : -velocity.at[i][0];
        count++;
    }
    expect_percent(1 - sum / count / 0.001, 2 * sqrt(3e-5 * 10 / M_PI) / 0.06, 10);
    trial_close(&run);
}

static double nusselt_speed(double depth) { return 1000 * 1 * depth * depth / (3 * 0.1); }

TEST(a_film_runs_at_nusselts_speed_from_an_eighth_of_a_cell_to_over_one) {
    const double depths[] = {0.00025, 0.0005, 0.00075, 0.0015, 0.0025};
    for (size_t i = 0; i < 2 * CASES_COUNT(depths); i++) {
        trial run = trial_vary(FILM, "solver.particles_per_cell=8;fills.f.shape.max.1=%g;time.fps=%d", depths[i / 2],
                               i % 2 ? 1000 : 10);
        trial_run_to(&run, 0.2);
        expect_percent(speed_between(&run, 0.15, 0.25), nusselt_speed(depths[i / 2]), 5);
        trial_close(&run);
    }
}

/* m: the mean x of the middle third of the particles. Each alone also shifts as the film's pressure evens them out. */
static double middle_of_film(trial *run) {
    const vectors at = trial_vectors(run, "liquid.position");
    return vectors_mean((vectors){at.at + at.count / 3, at.count / 3}, 0);
}

TEST(a_film_does_so_on_an_obstacle_and_on_cloth_and_loads_them) {
    const char *const floors[] = {
        "obstacles.o.shape={\"type\":\"box\",\"min\":[-1,-1],\"max\":[1,0.0066]}",
        "cloths.c={\"shape\":{\"type\":\"strip\",\"points\":[[0,0.0066],[0.4,0.0066]],\"resolution\":41},"
        "\"material\":{\"preset\":\"tarp\"},\"pins\":{\"a\":{\"at\":[\"all\"]}}}"};
    for (size_t i = 0; i < CASES_COUNT(floors); i++) {
        trial run = trial_vary(FILM, "fills.f.shape.min=[0.02,0.0066];fills.f.shape.max=[0.38,0.0071];%s", floors[i]);
        trial_run_to(&run, 0.3);
        const double before = middle_of_film(&run);
        trial_run_to(&run, 0.5);
        expect_percent((middle_of_film(&run) - before) / 0.2, nusselt_speed(0.0005), 6);
        if (i == 0) expect_percent(readings_force(&run, 0), 1000 * 1 * 0.0005 * 0.36, 3);
        trial_close(&run);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_logarithm_agrees_with_the_librarys),
        cmocka_unit_test(the_law_has_its_three_limits),
        cmocka_unit_test(a_floor_slows_water_alike_at_any_cell_and_frame_rate),
        cmocka_unit_test(a_rough_floor_slows_it_more_in_2d_and_3d),
        cmocka_unit_test(a_wall_leaves_alone_a_stream_that_runs_against_the_one_beside_it),
        cmocka_unit_test(liquid_with_no_viscosity_slides_freely),
        cmocka_unit_test(a_solid_or_a_thin_plate_slows_it_as_the_floor_does_wherever_it_lies),
        cmocka_unit_test(a_belt_drags_still_water_along_and_feels_it),
        cmocka_unit_test(a_sweep_over_viscosity_is_monotonic_and_has_no_jump),
        cmocka_unit_test(a_thin_liquid_diffuses_momentum_away_from_any_wall),
        cmocka_unit_test(a_film_runs_at_nusselts_speed_from_an_eighth_of_a_cell_to_over_one),
        cmocka_unit_test(a_film_does_so_on_an_obstacle_and_on_cloth_and_loads_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
