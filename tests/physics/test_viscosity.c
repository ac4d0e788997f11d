/* Viscous liquid, against exact solutions of the Navier-Stokes equations. */
#include "support/readings.h"

/* clang-format off */
/* A layer on the floor, with gravity tilted along it. */
static const char LAYER[] = CASES_JSON({
    "domain": {"size": [1.6, 0.1], "cell": 0.005}, "time": {"fps": 20}, "gravity": [1, -9.76],
    "fills": {"f": {"shape": {"type": "box", "min": [0, 0], "max": [1.6, 0.04]}}}});

/* A weightless bar, which a push sets moving and turning. */
static const char BAR[] = CASES_JSON({
    "domain": {"size": [0.4, 0.4], "cell": 0.008}, "gravity": [0, 0], "liquid": {"viscosity": 500},
    "fills": {"a": {"shape": {"type": "box", "min": [0.12, 0.168], "max": [0.2, 0.232]}, "velocity": [0.05, -0.1]},
              "b": {"shape": {"type": "box", "min": [0.2, 0.168], "max": [0.28, 0.232]}, "velocity": [0.05, 0.1]}}});
/* clang-format on */

/* Of the particles in the middle of the layer, which its ends have not yet disturbed. */
static double middle_speed(trial *run) {
    vectors at = trial_vectors(run, "liquid.position"), velocity = trial_vectors(run, "liquid.velocity");
    double sum = 0, count = 0;
    for (int i = 0; i < at.count; i++) {
        if (fabs(at.at[i][0] - 0.8) > 0.1) continue;
        sum += velocity.at[i][0];
        count++;
    }
    return sum / count;
}

/* Nusselt's film has a mean speed of density x g sin(slope) x depth² / (3 viscosity). */
TEST(a_film_creeps_at_nusselts_speed_from_syrup_to_tar) {
    const double viscosities[] = {10, 300, 1e4, 1e6};
    for (size_t i = 0; i < CASES_COUNT(viscosities); i++) {
        trial run = trial_vary(LAYER, "liquid.viscosity=%g", viscosities[i]);
        trial_run_to(&run, i == 0 ? 0.4 : 0.1);
        expect_percent(middle_speed(&run), 1000 * 1 * 0.04 * 0.04 / (3 * viscosities[i]), 5);
        trial_close(&run);
    }
}

TEST(it_sticks_to_an_obstacle_wherever_that_lies_in_its_cell_and_drags_it) {
    const double tops[] = {0.02, 0.0215, 0.0235};
    for (size_t i = 0; i < CASES_COUNT(tops); i++) {
        trial run = trial_vary(LAYER,
                               "liquid.viscosity=100;fills.f.shape.max.1=0.06;"
                               "obstacles.o.shape={\"type\":\"box\",\"min\":[-1,-1],\"max\":[2,%g]}",
                               tops[i]);
        const double depth = 0.06 - tops[i];
        trial_run_to(&run, 0.1);
        expect_percent(middle_speed(&run), 1000 * 1 * depth * depth / (3 * 100), 8);
        expect_percent(readings_force(&run, 0), 1000 * 1 * depth * 1.6, 10); /* the end walls hold the rest */
        trial_close(&run);
    }
}

/* Stokes' first problem: a floor that starts to move has dragged 2 √(ν t / π) of depth along with it. */
TEST(a_moving_floor_drags_a_layer_that_grows_with_the_root_of_time) {
    trial run = trial_open(LAYER, "liquid.viscosity=1;gravity=[0,-9.81];fills.f.shape.max.1=0.08;"
                                  "obstacles.o={\"shape\":{\"type\":\"box\",\"min\":[-1,-1],\"max\":[2,0.01]},"
                                  "\"motion\":[{\"time\":1,\"offset\":[0.05,0]}]}");
    trial_run_to(&run, 0.3);
    expect_percent(middle_speed(&run) * 0.07, 0.05 * 2 * sqrt(1e-3 * 0.3 / M_PI), 6);
    trial_close(&run);
}

static double spin(trial *run) {
    vectors at = trial_vectors(run, "liquid.position"), velocity = trial_vectors(run, "liquid.velocity");
    double x = vectors_mean(at, 0), y = vectors_mean(at, 1), sum = 0;
    for (int i = 0; i < at.count; i++)
        sum += (at.at[i][0] - x) * velocity.at[i][1] - (at.at[i][1] - y) * velocity.at[i][0];
    return sum / at.count;
}

/* A viscosity without the whole stress, or without a free surface, would stop the turning at once. */
TEST(it_leaves_rigid_motion_alone) {
    trial run = trial_open(BAR, NULL);
    const double before = spin(&run);
    trial_run_to(&run, 0.2);
    expect_percent(vectors_mean(trial_vectors(&run, "liquid.velocity"), 0), 0.05, 3);
    expect_percent(spin(&run), before, 15);
    trial_close(&run);
}

/* A sheet that hangs by its top stretches with four viscosities (Trouton), so its mean speed is
 * density x g x length² / (12 viscosity). */
TEST(a_hanging_sheet_stretches_with_troutons_viscosity) {
    trial run = trial_open(BAR, "gravity=[0,-9.81];liquid.viscosity=20000;fills.b=null;"
                                "fills.a={\"shape\":{\"type\":\"box\",\"min\":[0.176,0.08],\"max\":[0.224,0.4]}}");
    trial_run_to(&run, 0.1);
    expect_percent(-vectors_mean(trial_vectors(&run, "liquid.velocity"), 1),
                   1000 * TRIAL_GRAVITY * 0.32 * 0.32 / (12 * 20000), 3);
    trial_close(&run);
}

/* Were it let go, it would fall freely and tear: 0.3 s would take it 0.44 m. */
TEST(a_source_holds_the_thread_that_hangs_from_it) {
    trial run = trial_open(BAR, "gravity=[0,-9.81];liquid.viscosity=5000;fills=null;"
                                "sources.s={\"shape\":{\"type\":\"box\",\"min\":[0.176,0.36],\"max\":[0.224,0.392]},"
                                "\"rate\":0.0144,\"velocity\":[0,-0.3]}");
    trial_run_to(&run, 0.3);
    vectors at = trial_vectors(&run, "liquid.position"), velocity = trial_vectors(&run, "liquid.velocity");
    int carried = 0;
    for (int i = 0; i < at.count; i++) carried += fabs(velocity.at[i][1] + 0.3) < 0.03;
    expect_above(carried, 0.85 * at.count);
    trial_close(&run);
}

/* A source in a full duct pumps it: the mean speed is rate / gap, and the pressure falls by 12 viscosity x that / gap²
 * along each metre (Poiseuille). */
TEST(a_source_under_the_surface_drives_the_flow_and_the_pressure_of_a_duct) {
    trial run = trial_open(
        LAYER, "domain={\"size\":[0.5,0.1],\"cell\":0.01,\"open\":[\"x+\"]};gravity=[0,0];liquid.viscosity=10;"
               "fills.f.shape.max.1=1;probes.p={\"type\":\"pressure\",\"at\":[0.25,0.05]};"
               "sources.s={\"shape\":{\"type\":\"box\",\"min\":[0,0],\"max\":[0.06,0.1]},\"rate\":0.01}");
    double speed = 0, pressure = 0;
    int frames = 0;
    for (trial_run_to(&run, 0.3); trial_before(&run, 0.8); frames++) {
        speed += vectors_mean(trial_vectors(&run, "liquid.velocity"), 0);
        pressure += readings_probe(&run);
    }
    expect_percent(speed / frames, 0.1 * (1 - 0.03 / 0.5), 10);
    expect_percent(pressure / frames, 12 * 10 * 0.1 / (0.1 * 0.1) * 0.25, 15);
    trial_close(&run);
}

/* Couette's flow has a straight profile, and a stress of viscosity x speed / gap. */
TEST(water_in_a_narrow_gap_drags_a_slow_plate) {
    trial run =
        trial_open(LAYER, "domain={\"size\":[0.004,0.001],\"cell\":0.0001,\"open\":[\"x-\",\"x+\"]};gravity=[0,0];"
                          "obstacles.o={\"shape\":{\"type\":\"box\",\"min\":[-1,0.0006],\"max\":[1,1]},"
                          "\"motion\":[{\"time\":1,\"offset\":[0.0001,0]}]}");
    trial_run_to(&run, 0.3);
    expect_percent(vectors_mean(trial_vectors(&run, "liquid.velocity"), 0), 0.0001 / 2, 10);
    expect_percent(readings_mean_force(&run, 0, 0.4), -0.001 * 0.0001 / 0.0006 * 0.004, 15);
    trial_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_film_creeps_at_nusselts_speed_from_syrup_to_tar),
        cmocka_unit_test(it_sticks_to_an_obstacle_wherever_that_lies_in_its_cell_and_drags_it),
        cmocka_unit_test(a_moving_floor_drags_a_layer_that_grows_with_the_root_of_time),
        cmocka_unit_test(it_leaves_rigid_motion_alone),
        cmocka_unit_test(a_hanging_sheet_stretches_with_troutons_viscosity),
        cmocka_unit_test(a_source_holds_the_thread_that_hangs_from_it),
        cmocka_unit_test(a_source_under_the_surface_drives_the_flow_and_the_pressure_of_a_duct),
        cmocka_unit_test(water_in_a_narrow_gap_drags_a_slow_plate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
