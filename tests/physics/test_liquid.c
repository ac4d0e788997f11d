/* Liquid alone, against hydrostatics, wave theory and the laws of similarity. */
#include "support/trial.h"

/* clang-format off */
static const char POOL[] = CASES_JSON({
    "domain": {"size": [0.44, 0.4, 0.28], "cell": 0.04},
    "fills": {"f": {"shape": {"type": "box", "min": [0, 0, 0], "max": [1, 0.22, 1]}}}});

/* Level, and given a gentle push. */
static const char TANK[] = CASES_JSON({
    "domain": {"size": [0.6, 0.4], "cell": 0.015}, "time": {"fps": 100},
    "fills": {"f": {"shape": {"type": "box", "min": [0, 0], "max": [0.6, 0.18]}, "velocity": [0.1, 0]}}});

static const char COLUMN[] = CASES_JSON({
    "domain": {"size": [0.7, 0.4], "cell": 0.02}, "time": {"fps": 20},
    "fills": {"f": {"shape": {"type": "box", "min": [0, 0], "max": [0.2, 0.28]}}}});

static const char BALL[] = CASES_JSON({
    "domain": {"size": [1, 1.5, 0.5], "cell": 0.025},
    "fills": {"f": {"shape": {"type": "sphere", "center": [0.2, 1.2, 0.25], "radius": 0.09}, "velocity": [1, 1, 0]}}});

/* Two cells in radius, at 1 m/s. */
static const char TAP[] = CASES_JSON({
    "domain": {"size": [0.1, 0.44, 0.1], "cell": 0.01, "open": ["y-"]}, "time": {"fps": 40},
    "liquid": {"surface_tension": 0},
    "sources": {"s": {"shape": {"type": "cylinder", "from": [0.0533, 0.405, 0.0461], "to": [0.0533, 0.395, 0.0461], "radius": 0.02},
                      "rate": 0.0012566, "velocity": [0, -1, 0]}}});
/* clang-format on */

static double centre(trial *run, int axis) { return vectors_mean(trial_vectors(run, "liquid.position"), axis); }
static double speed(trial *run) { return vectors_rms(trial_vectors(run, "liquid.velocity")); }

/* To within 1 % of the speed of a wave. */
static void expect_still(const char *settings) {
    trial run = trial_open(POOL, settings);
    double height = centre(&run, 1);
    trial_run_to(&run, 1);
    expect_below(speed(&run), 0.01 * sqrt(TRIAL_GRAVITY * 2 * height));
    expect_near(centre(&run, 1), height, 0.001);
    trial_close(&run);
}

TEST(a_still_pool_stays_still) {
    expect_still(NULL);
    expect_still("fills.f.shape.max.1=0.2");
    expect_still("domain.size=[0.04,0.4,0.04]");
    expect_still("solver.particles_per_cell=5");
}

/* There its top cells waver between liquid and air, in bursts, so the speed is a mean. The bound is half of the 1 mm/s
 * that the manual aims at. */
TEST(so_does_one_whose_level_is_at_the_centres_of_cells) {
    trial run = trial_open(COLUMN, "domain.size=[0.4,0.4];fills.f.shape.max=[0.4,0.21]");
    double sum = 0;
    int frames = 0;
    for (trial_run_to(&run, 7); trial_before(&run, 11); frames++) sum += speed(&run);
    expect_below(sum / frames, 0.0005);
    trial_close(&run);
}

TEST(a_closed_tank_that_is_brim_full_stays_still) { expect_still("fills.f.shape.max.1=1"); }

/* The first mode has ω² = g k tanh(k depth), with k = π / length. The centre of mass passes the middle twice in it. */
TEST(a_tank_sloshes_with_the_period_of_linear_theory) {
    const double k = M_PI / 0.6, period = 2 * M_PI / sqrt(TRIAL_GRAVITY * k * tanh(k * 0.18));
    trial run = trial_open(TANK, NULL);
    const double middle = centre(&run, 0);
    int passes = 0;
    while (passes < 4 && trial_before(&run, 3)) passes += (centre(&run, 0) < middle) == (passes % 2 == 0);
    expect_percent(trial_stats(&run).time / 2, period, 3);
    trial_close(&run);
}

/* A step moves a particle at its new velocity, so it gets half a step ahead. */
TEST(a_ball_and_a_lone_drop_fly_on_a_parabola) {
    const double radii[] = {0.09, 0.001};
    for (size_t i = 0; i < CASES_COUNT(radii); i++) {
        trial run = trial_vary(BALL, "fills.f.shape.radius=%g", radii[i]);
        const double x = centre(&run, 0), y = centre(&run, 1);
        trial_run_to(&run, 0.5);
        expect_percent(centre(&run, 0) - x, 0.5, 0.2);
        expect_percent(y + 0.5 - centre(&run, 1), TRIAL_GRAVITY * 0.5 * 0.5 / 2, 2);
        expect_percent(vectors_mean(trial_vectors(&run, "liquid.velocity"), 1), 1 - TRIAL_GRAVITY * 0.5, 0.1);
        vectors at = trial_vectors(&run, "liquid.position");
        expect_near(vectors_most(at, 2) - vectors_least(at, 2), 2 * radii[i], 0.005);
        trial_close(&run);
    }
}

/* The same flow passes every height, so r² v is constant. A disc has a mean square radius of r² / 2. */
TEST(a_thin_jet_narrows_as_it_falls) {
    trial run = trial_open(TAP, NULL);
    trial_run_to(&run, 0.4);
    double sum = 0, count = 0;
    while (trial_before(&run, 0.6)) {
        const vectors all = trial_vectors(&run, "liquid.position");
        for (int i = 0; i < all.count; i++) {
            const float *at = all.at[i];
            if (at[1] > 0.2) continue;
            const double fall_speed = sqrt(1 + 2 * TRIAL_GRAVITY * (0.4 - at[1]));
            sum += 2 * (pow(at[0] - 0.0533, 2) + pow(at[2] - 0.0461, 2)) * fall_speed;
            count++;
        }
    }
    expect_percent(sqrt(sum / count), 0.02, 4.5);
    trial_close(&run);
}

/* J/kg. */
static double energy(trial *run) { return TRIAL_GRAVITY * centre(run, 1) + pow(speed(run), 2) / 2; }

TEST(a_collapsed_column_gains_no_energy_and_keeps_its_volume) {
    trial run = trial_open(COLUMN, NULL);
    const double at_first = energy(&run);
    while (trial_before(&run, 6)) expect_below(energy(&run), at_first);
    double lowest = INFINITY; /* it still sloshes, and is level when its centre is lowest */
    while (trial_before(&run, 8)) lowest = fmin(lowest, centre(&run, 1));
    expect_percent(2 * lowest * 0.7, 0.2 * 0.28, 4);
    trial_close(&run);
}

TEST(a_source_under_water_raises_the_level_by_its_volume) {
    trial run = trial_open(TANK, "time.fps=10;fills.f.velocity=[0,0];sources.s={\"rate\":0.03,\"stop\":1.5,"
                                 "\"shape\":{\"type\":\"sphere\",\"center\":[0.3,0.06],\"radius\":0.04}}");
    trial_run_to(&run, 3);
    expect_percent(2 * centre(&run, 1) * 0.6, 0.6 * 0.18 + 0.03 * 1.5, 2);
    trial_close(&run);
}

/* Runs COLUMN beside a variant that is `scale` times as large, with its lowest corner at (corner, corner). */
static void expect_same_collapse(const char *settings, double scale, double corner, double percent) {
    trial plain = trial_open(COLUMN, NULL), other = trial_open(COLUMN, settings);
    trial_run_to(&plain, 0.25);
    trial_run_to(&other, 0.25 * sqrt(scale));
    expect_above(centre(&plain, 0), 0.18);
    for (int axis = 0; axis < 2; axis++)
        expect_percent((centre(&other, axis) - corner) / scale, centre(&plain, axis), percent);
    expect_percent(speed(&other) / sqrt(scale), speed(&plain), percent);
    trial_close(&plain);
    trial_close(&other);
}

TEST(a_slab_in_3d_collapses_as_in_2d) {
    expect_same_collapse("domain.size=[0.7,0.4,0.06];fills.f.shape.min=[0,0,0];fills.f.shape.max=[0.2,0.28,1]", 1, 0,
                         2);
}

TEST(the_origin_and_the_unit_of_mass_change_nothing) {
    expect_same_collapse("domain.origin=[-37.3,-37.3];fills.f.shape.min=[-37.3,-37.3];fills.f.shape.max=[-37.1,-37.02]",
                         1, -37.3, 0.1);
    expect_same_collapse("liquid.density=13500;liquid.viscosity=0.0135", 1, 0, 0.1);
}

/* Froude: times and speeds go as the square root of the size. Reynolds: so viscosity must go as its power 3/2. */
TEST(a_scale_model_collapses_alike) {
    expect_same_collapse("domain.size=[70,40];domain.cell=2;time.fps=2;fills.f.shape.max=[20,28];liquid.viscosity=1",
                         100, 0, 0.1);
}

static int64_t steps_in_a_frame(double block_speed, double drop_speed) {
    trial run = trial_vary(
        POOL,
        "gravity=[0,0,0];domain.size=[2,0.8,0.28];fills.f.shape=" BOX(
            "0.1,0.1,0",
            "0.6,0.3,1") ";fills.f.velocity=[%g,0,0];fills.g={\"shape\":" BOX("0.1,0.6,0.1",
                                                                              "0.14,0.64,0.14") ",\"velocity\":[%g,0,0]"
                                                                                                "}",
        block_speed, drop_speed);
    trial_run_to(&run, 1.0 / 30);
    const int64_t steps = world_profile_of(run.sim).steps;
    trial_close(&run);
    return steps;
}

/* At rest a frame has 3 steps, and 8 m/s is 6.7 cells a frame. */
TEST(a_fast_drop_sets_the_step_only_when_it_far_outruns_the_rest) {
    assert_int_equal(steps_in_a_frame(0, 8), 3);
    assert_int_equal(steps_in_a_frame(8, 0), 7);
    assert_int_equal(steps_in_a_frame(0, 2.5 * 8), 7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_still_pool_stays_still),
        cmocka_unit_test(so_does_one_whose_level_is_at_the_centres_of_cells),
        cmocka_unit_test(a_closed_tank_that_is_brim_full_stays_still),
        cmocka_unit_test(a_tank_sloshes_with_the_period_of_linear_theory),
        cmocka_unit_test(a_ball_and_a_lone_drop_fly_on_a_parabola),
        cmocka_unit_test(a_thin_jet_narrows_as_it_falls),
        cmocka_unit_test(a_collapsed_column_gains_no_energy_and_keeps_its_volume),
        cmocka_unit_test(a_source_under_water_raises_the_level_by_its_volume),
        cmocka_unit_test(a_slab_in_3d_collapses_as_in_2d),
        cmocka_unit_test(the_origin_and_the_unit_of_mass_change_nothing),
        cmocka_unit_test(a_scale_model_collapses_alike),
        cmocka_unit_test(a_fast_drop_sets_the_step_only_when_it_far_outruns_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
