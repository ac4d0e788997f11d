/* The free surface: its tension, how it leaves walls, and what probes read under it. */
#include "support/readings.h"

/* clang-format off */
static const char DROP[] = CASES_JSON({
    "domain": {"size": [0.04, 0.04], "cell": 0.001}, "gravity": [0, 0], "time": {"fps": 100},
    "liquid": {"surface_tension": 0.05, "viscosity": 0.05},
    "fills": {"f": {"shape": {"type": "sphere", "center": [0.02, 0.02], "radius": 0.009}}},
    "probes": {"p": {"type": "pressure", "at": [0.02, 0.02]}}});

static const char POOL[] = CASES_JSON({
    "domain": {"size": [0.4, 0.6, 0.2], "cell": 0.04}, "time": {"fps": 20},
    "fills": {"f": {"shape": {"type": "box", "min": [0, 0, 0], "max": [1, 0.33, 1]}}},
    "probes": {"p": {"type": "pressure", "at": [0.13, 0.1, 0.07]}}});
/* clang-format on */

static double mean_probe(trial *run, double from, double to) {
    double sum = 0;
    int count = 0;
    for (trial_run_to(run, from); trial_before(run, to); count++) sum += readings_probe(run);
    return sum / count;
}

TEST(a_drop_has_laplaces_pressure_and_stays_where_it_is) {
    trial run = trial_open(DROP, NULL);
    expect_percent(mean_probe(&run, 0.1, 0.5), 0.05 / 0.009, 6);
    expect_near(vectors_mean(trial_vectors(&run, "liquid.position"), 0), 0.02, 0.001);
    trial_close(&run);
    run = trial_open(DROP, "domain.size=[0.02,0.02,0.02];gravity=[0,0,0];probes.p.at=[0.01,0.01,0.01];"
                           "fills.f.shape.center=[0.01,0.01,0.01];fills.f.shape.radius=0.006");
    expect_percent(mean_probe(&run, 0.03, 0.08), 2 * 0.05 / 0.006, 8);
    trial_close(&run);
}

/* Its own speed of ringing is about √(σ / (density x radius)), which is 0.11 m/s. */
TEST(a_small_drop_of_water_does_not_stir_itself) {
    trial run = trial_open(DROP, "liquid.viscosity=0.001;fills.f.shape.radius=0.004");
    expect_percent(mean_probe(&run, 0.3, 0.6), 0.05 / 0.004, 6);
    expect_below(readings_speed(&run), 0.015);
    trial_close(&run);
}

TEST(a_square_becomes_a_disc_and_sheds_no_particle) {
    trial run = trial_open(DROP, "liquid={\"surface_tension\":0.2,\"viscosity\":0.1};time.fps=30;"
                                 "fills.f.shape={\"type\":\"box\",\"min\":[0.012,0.012],\"max\":[0.028,0.028]}");
    trial_run_to(&run, 2);
    vectors at = trial_vectors(&run, "liquid.position");
    double x = vectors_mean(at, 0), y = vectors_mean(at, 1), furthest = 0;
    for (int i = 0; i < at.count; i++) furthest = fmax(furthest, hypot(at.at[i][0] - x, at.at[i][1] - y));
    expect_percent(furthest, 0.016 / sqrt(M_PI), 6);
    trial_close(&run);
}

/* Its mean of x² - y², which is 0 for a disc. */
static double flattening(trial *run) {
    vectors at = trial_vectors(run, "liquid.position");
    double x = vectors_mean(at, 0), y = vectors_mean(at, 1), sum = 0;
    for (int i = 0; i < at.count; i++) sum += pow(at.at[i][0] - x, 2) - pow(at.at[i][1] - y, 2);
    return sum / at.count;
}

/* The slowest mode of a liquid cylinder has ω² = 6 σ / (density x radius³) (Rayleigh 1879). */
TEST(a_flattened_drop_rings_at_rayleighs_period) {
    trial run = trial_open(
        DROP, "liquid.viscosity=0.02;fills.f.shape={\"type\":\"box\",\"min\":[0.01,0.012],\"max\":[0.03,0.028]}");
    const double radius = sqrt(0.02 * 0.016 / M_PI), period = 2 * M_PI / sqrt(6 * 0.05 / (1000 * pow(radius, 3)));
    int passes = 0;
    while (passes < 3 && trial_before(&run, 1)) passes += (flattening(&run) < 0) == (passes % 2 == 0);
    expect_percent(trial_stats(&run).time / 1.25, period, 12);
    trial_close(&run);
}

/* The particles' unevenness along such a surface keeps it stirring, but far slower than its shortest waves travel. */
TEST(a_pool_nearly_rests_with_its_surface_aslant_to_the_grid) {
    trial run = trial_open(
        POOL, "domain={\"size\":[0.6,0.6],\"cell\":0.02};probes=null;gravity=[3.355,-9.218];"
              "fills.f.shape={\"type\":\"cylinder\",\"from\":[0.3,0.3],\"to\":[0.642,-0.6397],\"radius\":1}");
    trial_run_to(&run, 3);
    expect_below(readings_speed(&run), 0.06 * sqrt(TRIAL_GRAVITY * 0.02));
    trial_close(&run);
}

static void expect_free_fall(const char *settings) {
    trial run = trial_open(POOL, settings);
    const double top = vectors_most(trial_vectors(&run, "liquid.position"), 1);
    trial_run_to(&run, 0.2);
    expect_percent(vectors_mean(trial_vectors(&run, "liquid.velocity"), 1), -TRIAL_GRAVITY * 0.2, 2);
    expect_percent(top - vectors_most(trial_vectors(&run, "liquid.position"), 1), TRIAL_GRAVITY * 0.2 * 0.2 / 2, 10);
    trial_close(&run);
}

#define UNDER_CEILING "fills.f.shape.min.1=0.45;fills.f.shape.max.1=0.6"
#define UNDER_OBSTACLE                                                                                           \
    "fills.f.shape.min.1=0.35;fills.f.shape.max.1=0.6;obstacles.o.shape={\"type\":\"box\",\"min\":[-1,0.51,-1]," \
    "\"max\":[1,1,1]}"

/* Air has to get in over a patch, from its edges, so its fall starts a little late. */
static void expect_patch_to_fall(const char *settings) {
    trial run = trial_vary(POOL, "fills.f.shape.min.0=0.1;fills.f.shape.max.0=0.3;%s", settings);
    const double top = vectors_most(trial_vectors(&run, "liquid.position"), 1);
    trial_run_to(&run, 0.2);
    expect_between(vectors_mean(trial_vectors(&run, "liquid.velocity"), 1) / (-TRIAL_GRAVITY * 0.2), 0.9, 1.02);
    expect_above(top - vectors_most(trial_vectors(&run, "liquid.position"), 1),
                 0.04); /* none is left in the top cell */
    trial_close(&run);
}

/* A layer from wall to wall has no edges, and falls freely from an obstacle only in a vacuum. */
TEST(water_falls_from_a_ceiling_or_from_under_an_obstacle) {
    expect_free_fall(UNDER_CEILING);
    expect_patch_to_fall(UNDER_OBSTACLE);
    expect_free_fall("air.pressure=0;" UNDER_OBSTACLE);
}

/* Air gets behind the whole of a low block at once. A high one comes away whole only in a vacuum. */
TEST(water_that_moves_away_from_a_wall_leaves_nothing_on_it) {
    const char *const settings[] = {"fills.f.shape.max.1=0.12", "air.pressure=0"};
    for (size_t i = 0; i < CASES_COUNT(settings); i++) {
        trial run =
            trial_vary(POOL, "gravity=[0,0,0];fills.f.shape.max.0=0.15;fills.f.velocity=[0.5,0,0];%s", settings[i]);
        trial_run_to(&run, 0.3);
        expect_near(vectors_least(trial_vectors(&run, "liquid.position"), 0), 0.15, 0.01);
        trial_close(&run);
    }
}

TEST(pressure_is_hydrostatic_at_any_depth_and_zero_in_the_air) {
    const double levels[] = {0.32, 0.33, 0.35, 0.6}, heights[] = {0, 0.1, 0.3, 0.5};
    for (size_t i = 0; i < CASES_COUNT(levels); i++)
        for (size_t j = 0; j < CASES_COUNT(heights); j++) {
            trial run = trial_vary(POOL, "fills.f.shape.max.1=%g;probes.p.at.1=%g", levels[i], heights[j]);
            const double cells_of_error = levels[i] == 0.6 ? 0.55 : 0.15; /* a sealed tank has 0 in its top cell */
            expect_near(mean_probe(&run, 0.1, 0.2) / (1000 * TRIAL_GRAVITY), fmax(levels[i] - heights[j], 0),
                        cells_of_error * 0.04);
            trial_close(&run);
        }
}

TEST(a_depth_probe_adds_up_every_layer_on_its_vertical_even_at_a_wall) {
    const char *places[] = {"[0.13,0.5,0.07]", "[0,0,0.1]", "[0.4,0.2,0.2]"};
    for (size_t i = 0; i < CASES_COUNT(places); i++) {
        trial run = trial_vary(POOL,
                               "fills.g.shape={\"type\":\"box\",\"min\":[0,0.48,0],\"max\":[1,0.56,1]};"
                               "probes.p={\"type\":\"depth\",\"at\":%s}",
                               places[i]);
        expect_percent(readings_probe(&run), 0.33 + 0.08, 4);
        trial_close(&run);
    }
}

TEST(a_volume_probe_reads_the_liquid_in_its_shape) {
    trial run = trial_open(
        POOL, "probes.p={\"type\":\"volume\",\"shape\":{\"type\":\"box\",\"min\":[0.1,0.2,0],\"max\":[0.3,1,1]}}");
    expect_percent(readings_probe(&run), 0.2 * 0.13 * 0.2, 2);
    trial_close(&run);
    run =
        trial_open(DROP, "probes.p={\"type\":\"volume\",\"shape\":{\"type\":\"box\",\"min\":[0,0],\"max\":[0.02,1]}}");
    expect_percent(readings_probe(&run), M_PI * 0.009 * 0.009 / 2, 2);
    trial_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_drop_has_laplaces_pressure_and_stays_where_it_is),
        cmocka_unit_test(a_small_drop_of_water_does_not_stir_itself),
        cmocka_unit_test(a_square_becomes_a_disc_and_sheds_no_particle),
        cmocka_unit_test(a_flattened_drop_rings_at_rayleighs_period),
        cmocka_unit_test(a_pool_nearly_rests_with_its_surface_aslant_to_the_grid),
        cmocka_unit_test(water_falls_from_a_ceiling_or_from_under_an_obstacle),
        cmocka_unit_test(water_that_moves_away_from_a_wall_leaves_nothing_on_it),
        cmocka_unit_test(pressure_is_hydrostatic_at_any_depth_and_zero_in_the_air),
        cmocka_unit_test(a_depth_probe_adds_up_every_layer_on_its_vertical_even_at_a_wall),
        cmocka_unit_test(a_volume_probe_reads_the_liquid_in_its_shape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
