/* Liquid and cloth together, against statics and the conservation of momentum. */
#include "support/readings.h"
#include "support/side_audit.h"

/* clang-format off */
/* A taut strip from wall to wall, under 0.1 m of water. */
static const char MEMBRANE[] = CASES_JSON({
    "domain": {"size": [0.4, 0.5], "cell": 0.0125}, "time": {"fps": 10},
    "fills": {"f": {"shape": {"type": "box", "min": [0, 0.253], "max": [0.4, 0.353]}}},
    "cloths": {"c": {
        "shape": {"type": "strip", "points": [[0, 0.25], [0.4, 0.25]], "resolution": 21}, "prestrain": 0.2,
        "material": {"density": 0.6, "stretch": 4000, "bend": 0, "max_strain": 1},
        "pins": {"left": {"at": ["start"]}, "right": {"at": ["end"]}}}}});

/* A taut roof of 2 m, on to whose middle a tap runs for 2 s. */
static const char AWNING[] = CASES_JSON({
    "domain": {"size": [2.4, 0.8], "cell": 0.05, "open": ["y-"]}, "time": {"fps": 10},
    "sources": {"s": {"shape": {"type": "box", "min": [0.9, 0.61], "max": [1.5, 0.66]}, "rate": 0.01, "stop": 2}},
    "cloths": {"c": {
        "shape": {"type": "strip", "points": [[0.2, 0.6], [2.2, 0.6]], "resolution": 21}, "prestrain": 0.01,
        "material": {"density": 0.1, "stretch": 1e5, "bend": 0, "damping": 5},
        "pins": {"left": {"at": ["start"]}, "right": {"at": ["end"]}}}}});

/* A slack tarp, clear of the walls, into which 5 litres are poured. */
static const char TARP[] = CASES_JSON({
    "domain": {"size": [0.48, 0.48, 0.48], "cell": 0.02}, "time": {"fps": 10},
    "sources": {"s": {"shape": {"type": "sphere", "center": [0.24, 0.33, 0.24], "radius": 0.05}, "rate": 0.005, "stop": 1}},
    "cloths": {"c": {
        "shape": {"type": "sheet", "origin": [0.06, 0.33, 0.06], "u": [0.36, 0, 0], "v": [0, 0, 0.36], "resolution": [13, 13]},
        "material": {"density": 0.4, "stretch": 250, "shear": 30, "bend": 1e-4, "max_strain": 1},
        "pins": {"rim": {"at": ["border"]}}}}});

/* A fixed upright sheet that parts a tank, with 0.24 m of water on its left. */
static const char PARTITION[] = CASES_JSON({
    "domain": {"size": [0.6, 0.39, 0.15], "cell": 0.03}, "time": {"fps": 10},
    "fills": {"left": {"shape": {"type": "box", "min": [0, 0, 0], "max": [0.3, 0.24, 1]}}},
    "cloths": {"c": {
        "shape": {"type": "sheet", "origin": [0.3, 0, 0], "u": [0, 0.39, 0], "v": [0, 0, 0.15], "resolution": [6, 3]},
        "material": {"stretch": 10, "shear": 1}, "pins": {"all": {"at": ["all"]}}}}});

/* Without weight or air, a blob of water meets a free strip. */
static const char IMPACT[] = CASES_JSON({
    "domain": {"size": [1.2, 1], "cell": 0.0125}, "gravity": [0, 0], "air": {"density": 0},
    "fills": {"f": {"shape": {"type": "sphere", "center": [0.25, 0.5], "radius": 0.06}, "velocity": [0.8, 0]}},
    "cloths": {"c": {
        "shape": {"type": "strip", "points": [[0.35, 0.3], [0.35, 0.7]], "resolution": 21},
        "material": {"density": 15, "stretch": 3000, "bend": 0.05}}}});
/* clang-format on */

static double water_weight(const trial *run) { return 1000 * TRIAL_GRAVITY * trial_stats(run).free; }

/* A shallow membrane under a pond has pull x y'' = -ρ g (level + y), whose sag in the middle is
 * level x (sec(k span / 2) - 1), with k² = ρ g / pull. The pond's area is level x 2 tan(k span / 2) / k. */
TEST(a_strip_sags_under_a_pond_as_statics_says) {
    trial run = trial_open(MEMBRANE, NULL);
    trial_run_to(&run, 3);
    double sag = 0, pull = 0, load = 0;
    while (trial_before(&run, 5)) {
        sag += (0.25 - vectors_least(trial_vectors(&run, "cloths.c.position"), 1)) / 20;
        pull += world_pin_stats_of(run.sim, 0, 0).force[0] / 20;
        load -= trial_pin_load(&run, 1) / 20;
    }
    const double weight = water_weight(&run) + 0.6 * 0.4 / 1.2 * TRIAL_GRAVITY, k = sqrt(1000 * TRIAL_GRAVITY / pull);
    const double level = weight / (1000 * TRIAL_GRAVITY) * k / (2 * tan(k * 0.2));
    const double longer = 8 * pow(sag / 0.4, 2) / 3; /* a parabola than its chord */
    expect_percent(load, weight, 2);
    expect_percent(sag, level * (1 / cos(k * 0.2) - 1), 3);
    expect_percent(pull, 4000 * (1.2 * (1 + longer) - 1) / (1 + longer), 2);
    trial_close(&run);
}

/* The same membrane, with a pond that is narrower than the span. Each shore is a quarter wave, π / 2k, from the middle,
 * so the pond's depth is k x its area / 2, and beyond the shore the strip is straight, with the slope k x that depth.
 */
TEST(a_thin_pond_has_its_weight_and_its_sag_wherever_the_grid_lies) {
    const double areas[] = {0.008, 0.02, 0.04}; /* m²: from a third of a cell deep to one cell */
    for (size_t i = 0; i < CASES_COUNT(areas); i++)
        for (int quarter = 0; quarter < 4; quarter++) {
            trial run = trial_vary(AWNING, "sources.s.rate=%g;domain.origin=[0,%g]", areas[i] / 2, 0.0125 * quarter);
            trial_run_to(&run, 10);
            double sag = 0, pull = 0, load = 0;
            while (trial_before(&run, 14)) {
                sag += (0.6 - vectors_least(trial_vectors(&run, "cloths.c.position"), 1)) / 40;
                pull += world_pin_stats_of(run.sim, 0, 0).force[0] / 40;
                load -= trial_pin_load(&run, 1) / 40;
            }
            const double k = sqrt(1000 * TRIAL_GRAVITY / pull), depth = k * trial_stats(&run).free / 2;
            expect_percent(load, water_weight(&run) + 0.1 * 2 * TRIAL_GRAVITY, 3);
            const double when_dry = 0.1 * TRIAL_GRAVITY / (2 * pull);
            expect_percent(sag, depth * (1 + k - acos(0)) + when_dry, 8);
            trial_close(&run);
        }
}

TEST(a_film_does_not_keep_its_roof_bouncing) {
    trial run = trial_vary(AWNING, "sources.s.rate=0.004;time.fps=30");
    trial_run_to(&run, 10);
    while (trial_before(&run, 11)) expect_below(vectors_rms(trial_vectors(&run, "cloths.c.velocity")), 0.05);
    trial_close(&run);
}

TEST(a_tarp_keeps_what_is_poured_and_its_pins_carry_it) {
    trial run = trial_open(TARP, "sources.s.shape.center.1=0.39;sources.s.rate=0.003");
    assert_int_equal(side_audit_run(&run, "c", 2).under, 0);
    expect_above(vectors_least(trial_vectors(&run, "liquid.position"), 1), 0.2);
    double load = -trial_mean_pin_load(&run, 1, 3);
    expect_percent(load, water_weight(&run) + 0.4 * 0.36 * 0.36 * TRIAL_GRAVITY, 8);
    trial_close(&run);
}

/* A tap off the middle sets it whirling in its own plane, which the pond cannot feel but by friction. */
TEST(a_tarp_comes_to_rest_under_its_pond) {
    trial run =
        trial_open(TARP, "sources.s.shape.center=[0.22,0.39,0.25];sources.s.rate=0.001;cloths.c.material.damping=10");
    trial_run_to(&run, 5);
    while (trial_before(&run, 5.5)) {
        const vectors velocity = trial_vectors(&run, "cloths.c.velocity");
        expect_below(hypot(vectors_mean(velocity, 0), vectors_mean(velocity, 2)), 0.002);
    }
    trial_close(&run);
}

TEST(a_partition_bears_the_hydrostatic_thrust) {
    trial run = trial_open(PARTITION, NULL);
    trial_run_to(&run, 0.5);
    expect_percent(trial_mean_pin_load(&run, 0, 1), 1000 * TRIAL_GRAVITY * 0.24 * 0.24 / 2 * 0.15, 2);
    expect_below(vectors_most(trial_vectors(&run, "liquid.position"), 0), 0.3);
    trial_close(&run);
}

/* The left pool sways a little by itself, as it settles against the cloth. So it is set against a twin with no wave. */
TEST(a_wave_on_one_side_of_a_partition_leaves_the_other_still) {
    trial run = trial_open(PARTITION, "fills.wave.shape={\"type\":\"box\",\"min\":[0.48,0,0],\"max\":[0.6,0.3,1]}");
    trial alone = trial_open(PARTITION, NULL);
    const int on_left = 10 * 8 * 5 * 8; /* which have the first ids */
    while (trial_before(&run, 0.8) && trial_before(&alone, 0.8)) {
        const vectors velocity = trial_vectors(&run, "liquid.velocity"),
                      calm = trial_vectors(&alone, "liquid.velocity");
        const double wave = vectors_rms((vectors){velocity.at + on_left, velocity.count - on_left});
        double squares = 0;
        for (int i = 0; i < on_left; i++)
            for (int axis = 0; axis < 3; axis++) squares += pow(velocity.at[i][axis] - calm.at[i][axis], 2);
        expect_above(wave, 0.2);
        expect_below(sqrt(squares / on_left), 0.01 * wave);
    }
    trial_close(&alone);
    trial_close(&run);
}

/* The strip's ends have half the mass of its other vertices. */
static void expect_momentum_kept(trial run) {
    const double mass = 1000 * trial_stats(&run).free;
    trial_run_to(&run, 0.5);
    vectors velocity = trial_vectors(&run, "cloths.c.velocity");
    double in_cloth = 15 * 0.02 * (21 * vectors_mean(velocity, 0) - (velocity.at[0][0] + velocity.at[20][0]) / 2);
    expect_above(in_cloth, 0.2 * mass * 0.8);
    expect_percent(in_cloth + mass * vectors_mean(trial_vectors(&run, "liquid.velocity"), 0), mass * 0.8, 1);
    trial_close(&run);
}

TEST(a_blob_shares_its_momentum_with_a_free_strip) { expect_momentum_kept(trial_open(IMPACT, NULL)); }

/* Most of its particles are in cells that are under half full. */
TEST(so_does_one_that_is_under_three_cells_across) {
    for (int place = 0; place < 3; place++)
        expect_momentum_kept(
            trial_vary(IMPACT, "fills.f.shape.radius=0.017;fills.f.shape.center.1=%g", 0.5 + 0.004 * place));
}

TEST(and_one_that_goes_through_the_strip) {
    expect_momentum_kept(trial_open(IMPACT, "fills.f.shape.radius=0.017;cloths.c.material.permittivity=3"));
}

/* Three tonnes for each metre fall 1.5 m on to a loose tarp, and fling it about. */
TEST(a_whipping_tarp_gives_water_no_energy) {
    for (int seed = 0; seed < 6; seed++) {
        trial run = trial_vary(IMPACT,
                               "seed=%d;domain={\"size\":[10,10]};gravity=null;air=null;time.fps=10;"
                               "fills.f={\"shape\":{\"type\":\"sphere\",\"center\":[3.5,8],\"radius\":1}};"
                               "cloths.c.shape.points=[[1.3,5.5],[8.7,5.5]];cloths.c.shape.resolution=28;"
                               "cloths.c.material=\"tarp\"",
                               seed);
        while (trial_before(&run, 2)) {
            const double speed = readings_speed(&run), height = vectors_mean(trial_vectors(&run, "liquid.position"), 1);
            expect_below(height + speed * speed / (2 * TRIAL_GRAVITY), 8.01);
        }
        trial_close(&run);
    }
}

/* The grid does not carry one particle. It moves 6.7 mm in a step. */
TEST(a_lone_drop_hands_over_its_momentum_however_late_in_a_step_it_lands) {
    for (int late = 0; late < 4; late++)
        expect_momentum_kept(
            trial_vary(IMPACT, "fills.f.shape.radius=1e-4;fills.f.shape.center=[%g,0.507]", 0.25 + 0.0017 * late));
}

TEST(a_far_origin_gives_the_same_sag) {
    trial near = trial_open(MEMBRANE, NULL);
    trial far =
        trial_open(MEMBRANE, "domain.origin=[50,-20];fills.f.shape.min=[50,-19.747];"
                             "fills.f.shape.max=[50.4,-19.647];cloths.c.shape.points=[[50,-19.75],[50.4,-19.75]]");
    expect_percent(trial_mean_pin_load(&far, 1, 0.3), trial_mean_pin_load(&near, 1, 0.3), 0.5);
    expect_near(vectors_least(trial_vectors(&far, "cloths.c.position"), 1) + 20,
                vectors_least(trial_vectors(&near, "cloths.c.position"), 1), 2e-4);
    trial_close(&near);
    trial_close(&far);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_strip_sags_under_a_pond_as_statics_says),
        cmocka_unit_test(a_thin_pond_has_its_weight_and_its_sag_wherever_the_grid_lies),
        cmocka_unit_test(a_film_does_not_keep_its_roof_bouncing),
        cmocka_unit_test(a_tarp_keeps_what_is_poured_and_its_pins_carry_it),
        cmocka_unit_test(a_tarp_comes_to_rest_under_its_pond),
        cmocka_unit_test(a_partition_bears_the_hydrostatic_thrust),
        cmocka_unit_test(a_wave_on_one_side_of_a_partition_leaves_the_other_still),
        cmocka_unit_test(a_blob_shares_its_momentum_with_a_free_strip),
        cmocka_unit_test(so_does_one_that_is_under_three_cells_across),
        cmocka_unit_test(and_one_that_goes_through_the_strip),
        cmocka_unit_test(a_whipping_tarp_gives_water_no_energy),
        cmocka_unit_test(a_lone_drop_hands_over_its_momentum_however_late_in_a_step_it_lands),
        cmocka_unit_test(a_far_origin_gives_the_same_sag),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
