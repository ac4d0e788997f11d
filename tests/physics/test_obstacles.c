/* Obstacles in liquid, against Archimedes, potential flow and the conservation of momentum. */
#include "support/readings.h"

#include <string.h>

/* clang-format off */
static const char POOL[] = CASES_JSON({
    "domain": {"size": [0.6, 0.5], "cell": 0.02}, "time": {"fps": 20},
    "fills": {"f": {"shape": {"type": "box", "min": [0, 0], "max": [0.6, 0.31]}}},
    "obstacles": {"o": {"shape": {"type": "sphere", "center": [0.283, 0.147], "radius": 0.09}}}});

static const char TANK[] = CASES_JSON({
    "domain": {"size": [0.42, 0.42, 0.36], "cell": 0.03}, "time": {"fps": 20},
    "fills": {"f": {"shape": {"type": "box", "min": [0, 0, 0], "max": [1, 0.3, 1]}}},
    "obstacles": {"o": {"shape": {"type": "cylinder", "from": [0.12, 0.11, 0.13], "to": [0.3, 0.17, 0.22], "radius": 0.07}}}});

/* A plate a tenth of a cell thick, from wall to wall, with water on its left alone. */
static const char DAM[] = CASES_JSON({
    "domain": {"size": [0.6, 0.5], "cell": 0.02}, "time": {"fps": 20},
    "fills": {"f": {"shape": {"type": "box", "min": [0, 0], "max": [0.303, 0.3]}}},
    "obstacles": {"o": {"shape": {"type": "box", "min": [0.303, -1], "max": [0.305, 1]}}}});

/* An open box without thickness, turned so that no side lies along the grid. */
/* It reaches through the ceiling, since the splash runs up its corners at over 4 m/s. */
static const char CUP[] = CASES_JSON({
    "domain": {"size": [0.6, 0.84, 0.48], "cell": 0.03, "open": ["y-"]}, "time": {"fps": 10},
    "fills": {"f": {"shape": {"type": "sphere", "center": [0.3, 0.21, 0.24], "radius": 0.088}}},
    "obstacles": {"o": {"shape": {"type": "mesh", "rotation": [5, 25, 0], "offset": [0.3, 0.1, 0.24],
        "vertices": [[-0.1, 0, -0.1], [0.1, 0, -0.1], [0.1, 0, 0.1], [-0.1, 0, 0.1],
                     [-0.1, 0.8, -0.1], [0.1, 0.8, -0.1], [0.1, 0.8, 0.1], [-0.1, 0.8, 0.1]],
        "triangles": [[0, 1, 2], [0, 2, 3], [0, 1, 5], [0, 5, 4], [1, 2, 6], [1, 6, 5],
                      [2, 3, 7], [2, 7, 6], [3, 0, 4], [3, 4, 7]]}}}});
/* clang-format on */

static const double WEIGHT = 1000 * TRIAL_GRAVITY; /* N/m³ */

static void expect_still_and_lifted(const char *text, const char *settings, double displaced, double percent) {
    trial run = trial_open(text, settings);
    trial_run_to(&run, 1);
    expect_percent(readings_mean_force(&run, 1, 1.3), WEIGHT * displaced, percent);
    expect_near(readings_force(&run, 0), 0, 0.02 * WEIGHT * displaced);
    expect_below(readings_speed(&run), 0.01);
    trial_close(&run);
}

TEST(a_sunken_body_is_lifted_by_the_weight_that_it_displaces) {
    expect_still_and_lifted(POOL, NULL, M_PI * 0.09 * 0.09, 2);
    expect_still_and_lifted(POOL, "obstacles.o.shape={\"type\":\"box\",\"min\":[0.21,0.08],\"max\":[0.4,0.193]}",
                            0.19 * 0.113, 3);
    expect_still_and_lifted(TANK, NULL, M_PI * 0.07 * 0.07 * 0.21, 2);
}

/* A polygon through the points where the grid's edges meet it would lack a tenth of the sphere's volume. */
TEST(so_is_one_that_is_only_three_cells_across) {
    const double ball = 4 * M_PI / 3 * 0.045 * 0.045 * 0.045;
    expect_still_and_lifted(
        TANK, "obstacles.o.shape={\"type\":\"sphere\",\"center\":[0.203,0.131,0.188],\"radius\":0.045}", ball, 1);
    expect_still_and_lifted(POOL, "obstacles.o.shape.radius=0.03", M_PI * 0.03 * 0.03, 1);
}

TEST(one_that_breaks_the_surface_is_lifted_by_its_wet_part) {
    expect_still_and_lifted(POOL, "obstacles.o.shape.center=[0.3,0.31];obstacles.o.shape.radius=0.15",
                            M_PI * 0.15 * 0.15 / 2, 4);
}

TEST(water_rests_in_a_gap_narrower_than_a_cell) {
    expect_still_and_lifted(POOL, "obstacles.o.shape={\"type\":\"box\",\"min\":[0.15,0.009],\"max\":[0.45,0.1]}",
                            0.3 * 0.091, 5);
}

/* Slabs about half a cell thick hold some centres and miss others, which leaves cells that are barely open. */
TEST(water_rests_round_thin_slabs_at_any_angle) {
    uint64_t seed = 3;
    for (int i = 0; i < 6; i++) {
        double turn[3];
        for (int axis = 0; axis < 3; axis++) turn[axis] = expect_random(&seed, -60, 60);
        trial run =
            trial_vary(TANK,
                       "obstacles.o.shape={\"type\":\"mesh\",\"offset\":[0.21,0.15,0.18],\"rotation\":[%g,%g,%g],"
                       "\"vertices\":[[-0.12,0,-0.08],[0.12,0,-0.08],[0,0,0.12],[-0.12,0.02,-0.08],[0.12,0.02,-0.08],["
                       "0,0.02,0.12]],"
                       "\"triangles\":[[0,1,2],[3,5,4],[0,3,4],[0,4,1],[1,4,5],[1,5,2],[2,5,3],[2,3,0]]}",
                       turn[0], turn[1], turn[2]);
        trial_run_to(&run, 0.5);
        expect_below(readings_speed(&run), 0.005);
        trial_close(&run);
    }
}

/* With viscosity, its skin friction would rightly stir it. */
TEST(a_smooth_disc_spins_without_stirring_the_water) {
    trial run = trial_open(POOL, "liquid.viscosity=0;obstacles.o.motion=[{\"time\":1,\"rotation\":1800}]");
    trial_run_to(&run, 0.5);
    expect_below(readings_speed(&run), 0.03 * 10 * M_PI * 0.09);
    trial_close(&run);
}

TEST(a_fill_leaves_out_the_obstacle) {
    trial run = trial_open(POOL, NULL);
    expect_percent(trial_stats(&run).initial, 0.6 * 0.31 - M_PI * 0.09 * 0.09, 1);
    trial_close(&run);
}

/* No water gets under it, so it is pressed down by all that stands on it. */
TEST(a_block_on_the_floor_carries_the_water_above_it) {
    trial run = trial_open(POOL, "obstacles.o.shape={\"type\":\"box\",\"min\":[0.21,0],\"max\":[0.4,0.193]}");
    trial_run_to(&run, 0.5);
    expect_percent(readings_mean_force(&run, 1, 1), -WEIGHT * 0.19 * (0.31 - 0.193), 3);
    trial_close(&run);
}

TEST(a_wall_of_any_thickness_holds_the_hydrostatic_force) {
    const double far_sides[] = {0.3031, 0.309, 0.313, 0.329, 0.4};
    for (size_t i = 0; i < CASES_COUNT(far_sides); i++) {
        trial run = trial_vary(DAM, "obstacles.o.shape.max.0=%g", far_sides[i]);
        trial_run_to(&run, 0.5);
        expect_percent(readings_mean_force(&run, 0, 1), WEIGHT * 0.3 * 0.3 / 2, 3);
        expect_below(vectors_most(trial_vectors(&run, "liquid.position"), 0), 0.303);
        expect_below(readings_speed(&run), 0.01);
        trial_close(&run);
    }
}

/* A cylinder that starts to move sets its own displaced mass moving with it (Lamb, Hydrodynamics, art. 68). */
TEST(a_cylinder_that_starts_to_move_feels_its_added_mass) {
    trial run = trial_open(POOL, "domain.size=[1.6,1.6];fills.f.shape.max=[1.6,1.5];time.fps=50;"
                                 "obstacles.o.shape.center=[0.8,0.75];"
                                 "obstacles.o.motion=[{\"time\":0.1},{\"time\":1.1,\"offset\":[0.1,0]}]");
    trial_run_to(&run, 0.1);
    expect_percent(-0.04 * readings_mean_force(&run, 0, 0.14), 1000 * M_PI * 0.09 * 0.09 * 0.1, 12);
    trial_close(&run);
}

/* Half of that is suction on its back, where no air can get in. A free surface at radius b leaves (b² - a²) / (b² +
 * a²). */
TEST(and_so_it_does_without_weight) {
    trial run =
        trial_open(POOL, "gravity=[0,0];domain.size=[1.2,1.2];time.fps=50;"
                         "fills.f.shape={\"type\":\"sphere\",\"center\":[0.6,0.6],\"radius\":0.45};"
                         "obstacles.o.shape.center=[0.6,0.6];obstacles.o.motion=[{\"time\":1,\"offset\":[0.1,0]}]");
    expect_percent(-0.04 * readings_mean_force(&run, 0, 0.04), 1000 * M_PI * 0.09 * 0.09 * 0.1 * 24 / 26, 12);
    trial_close(&run);
}

/* The water round it is only 2.25 cells thick, but no air can reach its back. */
TEST(a_small_ball_loses_the_momentum_that_it_gives_the_water) {
    trial run =
        trial_open(TANK, "gravity=[0,0,0];time.fps=100;"
                         "fills.f.shape={\"type\":\"sphere\",\"center\":[0.203,0.191,0.188],\"radius\":0.1125};"
                         "obstacles.o.shape={\"type\":\"sphere\",\"center\":[0.203,0.191,0.188],\"radius\":0.045};"
                         "obstacles.o.motion=[{\"time\":0.01},{\"time\":1.01,\"offset\":[0.02,0,0]}]");
    const double impulse = -0.02 * readings_mean_force(&run, 0, 0.02);
    const double gained = 1000 * trial_stats(&run).free * vectors_mean(trial_vectors(&run, "liquid.velocity"), 0);
    const double share = pow(0.045 / 0.1125, 3), displaced = 1000 * 4 * M_PI / 3 * pow(0.045, 3);
    expect_percent(impulse, gained, 3);
    expect_percent(impulse, displaced * (1 - share) / (2 + share) * 0.02, 15);
    trial_close(&run);
}

/* Water on a smooth slope of 30 degrees gains g / 2 along it, which a staircase would not allow. */
TEST(a_sheet_of_water_slides_freely_down_a_slope) {
    trial run = trial_open(
        POOL, "domain.size=[1.6,1.2];"
              "obstacles.o.shape={\"type\":\"cylinder\",\"from\":[-0.1,0.8268],\"to\":[1.632,-0.1732],\"radius\":0.2};"
              "fills.f.shape={\"type\":\"cylinder\",\"from\":[0.1,0.9423],\"to\":[0.533,0.6923],\"radius\":0.08}");
    trial_run_to(&run, 0.4);
    vectors velocity = trial_vectors(&run, "liquid.velocity");
    expect_percent(vectors_mean(velocity, 0) * sqrt(0.75) - vectors_mean(velocity, 1) / 2, TRIAL_GRAVITY / 2 * 0.4, 8);
    trial_close(&run);
}

TEST(a_jet_pushes_a_plate_with_its_momentum) {
    trial run = trial_open(DAM, "gravity=[0,0];fills=null;domain.open=[\"y-\",\"y+\"];domain.cell=0.01;"
                                "sources.s={\"shape\":{\"type\":\"box\",\"min\":[0.04,0.21],\"max\":[0.06,0.29]},"
                                "\"rate\":0.08,\"velocity\":[1,0]}");
    trial_run_to(&run, 0.7);
    expect_percent(readings_mean_force(&run, 0, 1.2), 1000 * 0.08 * 1, 10);
    trial_close(&run);
}

TEST(a_thin_plate_sweeps_all_the_water_before_it_however_fast) {
    const double seconds[] = {1, 0.1, 0.004};
    for (size_t i = 0; i < CASES_COUNT(seconds); i++) {
        trial run = trial_vary(DAM,
                               "domain.size=[0.6,1];obstacles.o.shape.max.1=2;fills.f.shape.max.1=0.1;"
                               "obstacles.o.motion=[{\"time\":%g,\"offset\":[-0.2,0]}]",
                               seconds[i]);
        while (trial_before(&run, seconds[i] + 0.1)) {
            const float(*transform)[4] = trial_tensor(&run, "obstacles.o.transform", NULL);
            expect_near(transform[0][3], -0.2 * fmin(trial_stats(&run).time / seconds[i], 1), 1e-6);
            expect_below(vectors_most(trial_vectors(&run, "liquid.position"), 0), 0.303 + transform[0][3]);
        }
        trial_close(&run);
    }
}

TEST(a_shell_holds_its_water_and_carries_its_weight) {
    trial run = trial_open(CUP, NULL);
    trial_run_to(&run, 2);
    expect_percent(readings_mean_force(&run, 1, 3), -WEIGHT * trial_stats(&run).initial, 6);
    expect_near(trial_stats(&run).drained, 0, 0);
    trial_close(&run);
}

TEST(a_shell_that_is_swung_and_spun_loses_nothing) {
    trial run =
        trial_open(CUP, "obstacles.o.motion=[{\"time\":0.3},{\"time\":0.5,\"offset\":[0.05,0,0],\"rotation\":[0,90,0]},"
                        "{\"time\":0.7,\"offset\":[-0.05,0.02,0.03],\"rotation\":[0,200,0]}]");
    trial_run_to(&run, 1.2);
    expect_near(trial_stats(&run).drained, 0, 0);
    expect_above(vectors_least(trial_vectors(&run, "liquid.position"), 1), 0.1);
    trial_close(&run);
}

TEST(a_block_that_lands_on_a_puddle_squeezes_it_out) {
    trial run = trial_open(POOL, "fills.f.shape={\"type\":\"box\",\"min\":[0.28,0],\"max\":[0.32,0.006]};"
                                 "obstacles.o={\"shape\":{\"type\":\"box\",\"min\":[0.05,0.05],\"max\":[0.55,0.2]},"
                                 "\"motion\":[{\"time\":0.1,\"offset\":[0,-0.05]}]}");
    int before = trial_stats(&run).particles;
    trial_run_to(&run, 0.2);
    vectors at = trial_vectors(&run, "liquid.position");
    assert_int_equal(at.count, before);
    for (int i = 0; i < at.count; i++) expect_above(fabs(at.at[i][0] - 0.3), 0.25);
    trial_close(&run);
}

static void expect_failure(const char *settings, const char *words) {
    trial run = trial_open(DAM, settings);
    fault why = trial_failure(&run, 2);
    if (!strstr(why.message, words)) fail_msg("\"%s\" lacks \"%s\"", why.message, words);
    trial_close(&run);
}

TEST(liquid_with_no_way_out_fails_the_run_with_the_cause) {
    expect_failure("sources.tap={\"shape\":{\"type\":\"sphere\",\"center\":[0.1,0.1],\"radius\":0.05},\"rate\":0.06}",
                   "\"tap\" cannot meet its rate");
    expect_failure("fills.f.shape.max.1=1;obstacles.o.motion=[{\"time\":1,\"offset\":[-0.04,0]}]", "crush");
    expect_failure("obstacles.o.motion=[{\"time\":1,\"offset\":[-0.25,0]}]", "crush");
    expect_failure("obstacles.o.shape.max.0=0.6;"
                   "sources.tap={\"shape\":{\"type\":\"sphere\",\"center\":[0.45,0.1],\"radius\":0.05},\"rate\":0.01}",
                   "inside an obstacle");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sunken_body_is_lifted_by_the_weight_that_it_displaces),
        cmocka_unit_test(so_is_one_that_is_only_three_cells_across),
        cmocka_unit_test(one_that_breaks_the_surface_is_lifted_by_its_wet_part),
        cmocka_unit_test(water_rests_in_a_gap_narrower_than_a_cell),
        cmocka_unit_test(water_rests_round_thin_slabs_at_any_angle),
        cmocka_unit_test(a_smooth_disc_spins_without_stirring_the_water),
        cmocka_unit_test(a_fill_leaves_out_the_obstacle),
        cmocka_unit_test(a_block_on_the_floor_carries_the_water_above_it),
        cmocka_unit_test(a_wall_of_any_thickness_holds_the_hydrostatic_force),
        cmocka_unit_test(a_cylinder_that_starts_to_move_feels_its_added_mass),
        cmocka_unit_test(and_so_it_does_without_weight),
        cmocka_unit_test(a_small_ball_loses_the_momentum_that_it_gives_the_water),
        cmocka_unit_test(a_sheet_of_water_slides_freely_down_a_slope),
        cmocka_unit_test(a_jet_pushes_a_plate_with_its_momentum),
        cmocka_unit_test(a_thin_plate_sweeps_all_the_water_before_it_however_fast),
        cmocka_unit_test(a_shell_holds_its_water_and_carries_its_weight),
        cmocka_unit_test(a_shell_that_is_swung_and_spun_loses_nothing),
        cmocka_unit_test(a_block_that_lands_on_a_puddle_squeezes_it_out),
        cmocka_unit_test(liquid_with_no_way_out_fails_the_run_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
