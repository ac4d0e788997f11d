/* Liquid going through cloth, against the law of Darcy and Forchheimer. */
#include "support/trial.h"

/* clang-format off */
/* 0.3 m of water on a fixed, porous strip, over an open floor. */
static const char SIEVE[] = CASES_JSON({
    "domain": {"size": [0.4, 0.5], "cell": 0.02, "open": ["y-"]}, "time": {"fps": 10},
    "fills": {"f": {"shape": {"type": "box", "min": [0, 0.107], "max": [0.4, 0.407]}}},
    "cloths": {"c": {
        "shape": {"type": "strip", "points": [[0, 0.107], [0.4, 0.107]], "resolution": 21},
        "material": {"stretch": 1, "bend": 0, "permittivity": 0.3}, "pins": {"all": {"at": ["all"]}}}}});

/* The same in 3D, with three vertices to a cell. */
static const char FINE_SIEVE[] = CASES_JSON({
    "domain": {"size": [0.15, 0.45, 0.15], "cell": 0.025, "open": ["y-"]}, "time": {"fps": 10},
    "fills": {"f": {"shape": {"type": "box", "min": [0, 0.107, 0], "max": [1, 0.407, 1]}}},
    "cloths": {"c": {
        "shape": {"type": "sheet", "origin": [0, 0.107, 0], "u": [0.15, 0, 0], "v": [0, 0, 0.15], "resolution": [19, 19]},
        "material": {"stretch": 1, "shear": 0, "bend": 0, "permittivity": 0.3}, "pins": {"all": {"at": ["all"]}}}}});

/* A strip from wall to wall is pushed down through a tank at 0.1 m/s. */
static const char PLUNGER[] = CASES_JSON({
    "domain": {"size": [0.2, 0.4], "cell": 0.02}, "time": {"fps": 10},
    "fills": {"f": {"shape": {"type": "box", "min": [0, 0], "max": [0.2, 0.3]}}},
    "cloths": {"c": {
        "shape": {"type": "strip", "points": [[0, 0.213], [0.2, 0.213]], "resolution": 11},
        "material": {"density": 0.01, "stretch": 0.1, "bend": 0},
        "pins": {"all": {"at": ["all"], "motion": [{"time": 1.5, "offset": [0, -0.15]}]}}}}});

/* A free strip under water. */
static const char NET[] = CASES_JSON({
    "domain": {"size": [0.5, 0.5], "cell": 0.02}, "time": {"fps": 10},
    "fills": {"f": {"shape": {"type": "box", "min": [0, 0], "max": [0.5, 0.44]}}},
    "cloths": {"c": {
        "shape": {"type": "strip", "points": [[0.15, 0.363], [0.35, 0.363]], "resolution": 16},
        "material": {"stretch": 100, "bend": 1e-3, "thickness": 1e-6}}}});

/* A thousand drops, far apart, fall 0.2 m on to a fixed sheet. */
static const char SHOWER[] = CASES_JSON({
    "domain": {"size": [1, 0.4, 1], "cell": 0.01, "open": ["y-"]}, "time": {"fps": 10},
    "sources": {"s": {"shape": {"type": "box", "min": [0.05, 0.3, 0.05], "max": [0.95, 0.31, 0.95]}, "rate": 0.00125, "stop": 0.1}},
    "cloths": {"c": {
        "shape": {"type": "sheet", "origin": [0, 0.103, 0], "u": [1, 0, 0], "v": [0, 0, 1], "resolution": [11, 11]},
        "material": {"stretch": 1, "shear": 0, "bend": 0, "permittivity": 2}, "pins": {"all": {"at": ["all"]}}}}});
/* clang-format on */

static const double SIEVE_HEIGHT = 0.107;

static double count_above(trial *run, double height) {
    vectors all = trial_vectors(run, "liquid.position");
    int count = 0;
    for (int i = 0; i < all.count; i++) count += all.at[i][1] > height;
    return count;
}

/* 1/s. The flow is permittivity x depth, so the depth falls as exp(-permittivity t). */
static double emptying_rate(const char *text, const char *settings) {
    trial run = trial_open(text, settings);
    trial_run_to(&run, 0.5);
    double first = count_above(&run, SIEVE_HEIGHT);
    trial_run_to(&run, 2.5);
    double rate = log(first / count_above(&run, SIEVE_HEIGHT)) / 2;
    trial_close(&run);
    return rate;
}

TEST(a_head_falls_at_the_permittivity_on_any_grid_and_mesh) {
    const char *changes[] = {"domain.cell=0.02", "domain.cell=0.0125", "cloths.c.shape.resolution=2",
                             "cloths.c.shape.resolution=121", "solver.particles_per_cell=9"};
    for (size_t i = 0; i < CASES_COUNT(changes); i++) expect_percent(emptying_rate(SIEVE, changes[i]), 0.3, 4);
    expect_percent(emptying_rate(FINE_SIEVE, NULL), 0.3, 4);
}

TEST(the_flow_goes_with_pressure_and_against_viscosity) {
    expect_percent(emptying_rate(SIEVE, "liquid.viscosity=0.002"), 0.15, 4);
    expect_percent(emptying_rate(SIEVE, "liquid.density=500"), 0.15, 4);
    expect_percent(emptying_rate(SIEVE, "liquid.viscosity=1;cloths.c.material.permittivity=300"), 0.3, 4);
}

/* m: what is left after some seconds of a column of 0.3 m that starts at rest, with air below its sieve. */
static double depth_left(double permittivity, double loss_coefficient, double seconds) {
    const int steps = 10000;
    double depth = 0.3, speed = 0;
    for (int step = 0; step < steps; step++) {
        const double drag = TRIAL_GRAVITY * speed / permittivity + loss_coefficient * speed * speed / 2;
        speed += (TRIAL_GRAVITY - drag / depth) * seconds / steps;
        depth -= speed * seconds / steps;
    }
    return depth;
}

static void expect_column_to_drain(const char *text, double permittivity, double loss_coefficient, double shift) {
    trial run = trial_vary(text,
                           "cloths.c.material.permittivity=%g;cloths.c.material.loss_coefficient=%g;"
                           "domain.origin=[0,%g%s];domain.size.1=0.8",
                           permittivity, loss_coefficient, shift - 0.3, text == FINE_SIEVE ? ",0" : "");
    const double first = count_above(&run, SIEVE_HEIGHT);
    trial_run_to(&run, 0.4);
    expect_percent(log(first / count_above(&run, SIEVE_HEIGHT)),
                   log(0.3 / depth_left(permittivity, loss_coefficient, 0.4)), 4);
    trial_close(&run);
}

TEST(the_streams_under_an_open_sieve_do_not_suck) {
    for (int quarter = 0; quarter < 4; quarter++) expect_column_to_drain(SIEVE, 3, 0, 0.005 * quarter);
    expect_column_to_drain(FINE_SIEVE, 3, 0, 0);
}

/* The drag on a column of the depth d is ρ g u / permittivity, and u adds up to the depth that it loses. */
TEST(an_open_sieve_bears_darcys_drag_wherever_the_grid_lies) {
    for (int quarter = 0; quarter < 4; quarter++) {
        trial run =
            trial_vary(SIEVE, "cloths.c.material.permittivity=3;cloths.c.material.density=0.001;domain.origin=[0,%g]",
                       -0.005 * quarter);
        expect_percent(-trial_mean_pin_load(&run, 1, 0.4) * 0.4, 9810 / 3.0 * (0.3 - depth_left(3, 0, 0.4)) * 0.4, 5);
        trial_close(&run);
    }
}

TEST(a_head_falls_against_the_loss_coefficient) {
    expect_column_to_drain(SIEVE, 1e4, 20, 0);
    expect_column_to_drain(SIEVE, 3, 20, 0.01);
    expect_column_to_drain(FINE_SIEVE, 1e4, 20, 0);
}

TEST(layers_in_one_cell_resist_in_series) {
    const char *second = "cloths.d=" CASES_JSON({
        "shape" : {"type" : "strip", "points" : [ [ 0, 0.096 ], [ 0.4, 0.096 ] ], "resolution" : 14},
        "material" : {"stretch" : 1, "bend" : 0, "permittivity" : 0.6},
        "pins" : {"all" : {"at" : ["all"]}}
    });
    expect_percent(emptying_rate(SIEVE, second), 1 / (1 / 0.3 + 1 / 0.6), 4);
}

/* One pair of triangles spans the tank, so nothing but the flow says where liquid should come through. */
TEST(it_comes_through_evenly) {
    enum { BANDS = 4 };
    trial run = trial_open(SIEVE, "cloths.c.shape.resolution=2;cloths.c.material.permittivity=0.1;domain.cell=0.01");
    double counts[BANDS] = {0}, total = 0;
    while (trial_before(&run, 2)) {
        vectors all = trial_vectors(&run, "liquid.position");
        for (int i = 0; i < all.count; i++) {
            counts[(int)(all.at[i][0] / 0.4 * BANDS)] += all.at[i][1] < SIEVE_HEIGHT;
            total += all.at[i][1] < SIEVE_HEIGHT;
        }
    }
    for (int band = 0; band < BANDS; band++) expect_percent(counts[band], total / BANDS, 15);
    trial_close(&run);
}

/* The head starts lopsided, and sloshes at about 1 m/s. */
TEST(it_leaves_a_close_weave_square_on) {
    trial run = trial_open(SIEVE, "fills.f.shape.max.0=0.15;cloths.c.material.permittivity=0.1");
    double through = 0, sideways = 0;
    while (trial_before(&run, 1)) {
        vectors position = trial_vectors(&run, "liquid.position"), velocity = trial_vectors(&run, "liquid.velocity");
        for (int i = 0; i < position.count; i++) {
            if (position.at[i][1] > SIEVE_HEIGHT) continue;
            through++;
            sideways += fabsf(velocity.at[i][0]);
        }
    }
    expect_below(sideways / through, 0.1);
    trial_close(&run);
}

TEST(the_drag_on_a_plunger_is_darcys) {
    const double permittivities[] = {0.5, 4, 32};
    for (size_t i = 0; i < CASES_COUNT(permittivities); i++) {
        trial run = trial_vary(PLUNGER, "cloths.c.material.permittivity=%g", permittivities[i]);
        trial_run_to(&run, 0.4);
        expect_percent(trial_mean_pin_load(&run, 1, 1.4), 9810 * 0.1 / permittivities[i] * 0.2, 3);
        expect_below(vectors_rms(trial_vectors(&run, "liquid.velocity")), 0.02);
        trial_close(&run);
    }
}

/* No air can get under it, so it lifts the water above it although that takes suction. The tank is an obstacle, since
 * liquid may always come away from the domain's own walls. */
TEST(a_plunger_that_is_pulled_up_holds_on_to_the_water_below) {
    trial run = trial_open(PLUNGER,
                           "cloths.c.material.permittivity=0.1;cloths.c.pins.all.motion.0.offset.1=0.06;"
                           "domain.origin=[-0.04,-0.04];domain.size=[0.28,0.48];obstacles.tank=" CASES_JSON(
                               {"shape" : {"type" : "box", "min" : [ 0, 0 ], "max" : [ 0.2, 0.42 ]}, "solid" : false}));
    trial_run_to(&run, 0.4);
    expect_percent(-trial_mean_pin_load(&run, 1, 1.4), 9810 * 0.04 / 0.1 * 0.2, 3);
    trial_close(&run);
}

TEST(the_drag_on_a_net_gains_the_square_of_its_speed) {
    const double speeds[] = {0.05, 0.1};
    for (size_t i = 0; i < CASES_COUNT(speeds); i++) {
        const double speed = speeds[i];
        trial run = trial_vary(PLUNGER, "cloths.c.material.permittivity=100;cloths.c.pins.all.motion.0.offset.1=%g",
                               -1.5 * speed);
        trial_edit(&run, CASES_JSON({"cloths" : {"c" : {"material" : {"loss_coefficient" : 10}}}}));
        trial_run_to(&run, 0.4);
        expect_percent(trial_mean_pin_load(&run, 1, 1.4), (9810 * speed / 100 + 1000 * 10 * speed * speed / 2) * 0.2,
                       3);
        trial_close(&run);
    }
}

/* m/s. */
static double sinking_speed(double density, double permittivity) {
    trial run =
        trial_vary(NET, "cloths.c.material.density=%g;cloths.c.material.permittivity=%g", density, permittivity);
    trial_run_to(&run, 0.1);
    double start = vectors_mean(trial_vectors(&run, "cloths.c.position"), 1);
    trial_run_to(&run, 0.5);
    double speed = (start - vectors_mean(trial_vectors(&run, "cloths.c.position"), 1)) / 0.4;
    trial_close(&run);
    return speed;
}

/* Its weight is a head of density / 1000 metres. The water that it drags down adds a little. */
TEST(a_net_sinks_through_water_that_a_tarp_must_push_aside) {
    expect_between(sinking_speed(2, 100), 0.2, 0.28);
    /* Less its buoyancy it has 0.024 kg/m², so Darcy's law gives 0.24 m/s through the water, which it also drags down.
     */
    expect_between(sinking_speed(0.025, 1e4), 0.24, 0.32);
    expect_below(sinking_speed(2, 0), 0.05);
}

/* A drop at speed v is stopped with chance 1 / (1 + x), x = permittivity v / g. A film then drains as a pond does. */
TEST(drops_go_through_by_their_speed_and_films_by_their_weight) {
    trial run = trial_open(SHOWER, NULL);
    trial_run_to(&run, 0.3);
    const double stopped = count_above(&run, 0.103), speed = sqrt(2 * TRIAL_GRAVITY * 0.2), lain = 0.05;
    expect_percent(stopped, 1000 / (1 + 2 * speed / TRIAL_GRAVITY) * exp(-2 * lain), 7);
    trial_run_to(&run, 0.8);
    expect_percent(count_above(&run, 0.103), stopped * exp(-2 * 0.5), 12);
    trial_close(&run);
}

/* With no Darcy term the share s that passes has 1 - s = K s² / 2, at any speed: a half, for K = 4. */
TEST(the_loss_coefficient_stops_drops) {
    trial run =
        trial_open(SHOWER, "cloths.c.material.permittivity=1e4;cloths.c.material.loss_coefficient=4;time.fps=100");
    trial_run_to(&run, 0.35);
    const vectors position = trial_vectors(&run, "liquid.position"), velocity = trial_vectors(&run, "liquid.velocity");
    int slowed = 0; /* the rest have fallen freely, and are fast or gone */
    for (int i = 0; i < position.count; i++) slowed += velocity.at[i][1] > -1.7F;
    expect_percent(slowed, 500, 10);
    trial_close(&run);
}

/* It goes through at sqrt(2 g d / K), so the root of its depth d falls steadily. */
TEST(a_film_drains_against_the_loss_coefficient_at_any_step) {
    const double depth = 0.0075, root_left = 1 - 0.5 * sqrt(TRIAL_GRAVITY / (2 * 2000 * depth));
    for (int fps = 20; fps <= 200; fps *= 10) {
        trial run = trial_vary(SIEVE,
                               "time.fps=%d;domain.size.0=2;solver.particles_per_cell=16;fills.f.shape.min.1=0.1;"
                               "fills.f.shape.max=[2,0.107];cloths.c.shape.points=[[0,0.1],[2,0.1]];"
                               "cloths.c.material.permittivity=1e4;cloths.c.material.loss_coefficient=2000",
                               fps);
        trial_run_to(&run, 0.5);
        expect_percent(count_above(&run, 0.1) * 0.02 * 0.02 / 16 / 2, depth * root_left * root_left, 10);
        trial_close(&run);
    }
}

/* The fixed strip has the strain that it is given. */
TEST(the_weave_opens_between_the_leak_strain_and_twice_that) {
#define STRAINED(by)                                                                                               \
    "cloths.c.material={\"stretch\":1,\"bend\":0,\"max_strain\":1,\"leak_strain\":0.1,\"leak_permittivity\":0.4};" \
    "cloths.c.prestrain=" #by
    expect_near(emptying_rate(SIEVE, STRAINED(0.099)), 0, 0);
    expect_percent(emptying_rate(SIEVE, STRAINED(0.15)), 0.2, 4);
    expect_percent(emptying_rate(SIEVE, STRAINED(0.3)), 0.4, 4);
}

TEST(and_closes_again_as_the_load_drains) {
    trial run =
        trial_open(SIEVE, "cloths.c.pins.all.at=[\"start\",\"end\"];cloths.c.shape.points=[[0,0.3],[0.4,0.3]];"
                          "fills.f.shape.min.1=0.3;fills.f.shape.max.1=0.45;cloths.c.material={\"stretch\":4000,"
                          "\"max_strain\":1,\"damping\":20,\"leak_strain\":0.05,\"leak_permittivity\":1}");
    trial_run_to(&run, 35); /* the excess fades in about 5 s, and is then under one particle */
    const world_stats settled = trial_stats(&run);
    expect_between(settled.free / settled.initial, 0.2, 0.7);
    expect_percent(world_cloth_stats_of(run.sim, 0).max_strain, 0.05, 10);
    trial_run_to(&run, 37);
    expect_percent(trial_stats(&run).free, settled.free, 1);
    trial_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_head_falls_at_the_permittivity_on_any_grid_and_mesh),
        cmocka_unit_test(the_flow_goes_with_pressure_and_against_viscosity),
        cmocka_unit_test(the_streams_under_an_open_sieve_do_not_suck),
        cmocka_unit_test(an_open_sieve_bears_darcys_drag_wherever_the_grid_lies),
        cmocka_unit_test(a_head_falls_against_the_loss_coefficient),
        cmocka_unit_test(layers_in_one_cell_resist_in_series),
        cmocka_unit_test(it_comes_through_evenly),
        cmocka_unit_test(it_leaves_a_close_weave_square_on),
        cmocka_unit_test(the_drag_on_a_plunger_is_darcys),
        cmocka_unit_test(a_plunger_that_is_pulled_up_holds_on_to_the_water_below),
        cmocka_unit_test(the_drag_on_a_net_gains_the_square_of_its_speed),
        cmocka_unit_test(a_net_sinks_through_water_that_a_tarp_must_push_aside),
        cmocka_unit_test(drops_go_through_by_their_speed_and_films_by_their_weight),
        cmocka_unit_test(the_loss_coefficient_stops_drops),
        cmocka_unit_test(a_film_drains_against_the_loss_coefficient_at_any_step),
        cmocka_unit_test(the_weave_opens_between_the_leak_strain_and_twice_that),
        cmocka_unit_test(and_closes_again_as_the_load_drains),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
