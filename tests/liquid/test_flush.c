/* Sinks and sources that are thin, or flush with a wall or an obstacle. */
#include "support/trial.h"

#define DRAIN ";sinks.k.shape="

/* clang-format off */
static const char POOL[] = CASES_JSON({
    "domain": {"size": [0.6, 0.4], "cell": 0.02}, "time": {"fps": 10},
    "fills": {"f": {"shape": {"type": "box", "min": [0, 0], "max": [0.6, 0.2]}}}});
/* clang-format on */

static double share_drained(trial run, double seconds) {
    trial_run_to(&run, seconds);
    const double share = trial_stats(&run).drained / trial_stats(&run).initial;
    trial_close(&run);
    return share;
}

/* Torricelli: the share of a pool of 0.6 by 0.2 m that has gone by 0.3 s, through a jet of this width. */
static double by_torricelli(double width) { return 1 - pow(1 - width / 0.6 * sqrt(TRIAL_GRAVITY / 0.4) * 0.3, 2); }

#define ON_FLOOR(top) DRAIN BOX("0.2,-0.1", "0.4," top)
#define RAISED \
    "fills.f.shape.min.1=%g;fills.f.shape.max.1=%g;obstacles.o.solid=%s;obstacles.o.shape=" BOX("0,%g", "0.6,%g")

/* The drain is as wide as the pool is deep, so it draws the surface down. The jet is at least that of a sharp slot. */
TEST(a_flush_drain_runs_at_one_rate_wherever_the_grid_lies) {
    const double flush = share_drained(trial_open(POOL, "seed=0" ON_FLOOR("0")), 0.3);
    expect_between(flush, by_torricelli(0.61 * 0.2), by_torricelli(0.2));
    const char *others[] = {
        "seed=0" ON_FLOOR("0.004"),
        "time.fps=500" ON_FLOOR("0"),
        "seed=0" DRAIN BOX("0.207,0", "0.407,0"),
        "seed=0" DRAIN ROD("0.3,-0.01", "0.3,0"),
        "gravity=[0,9.81];fills.f.shape=" BOX("0,0.2", "0.6,0.4") DRAIN BOX("0.2,0.4", "0.4,0.5"),
        "domain.size=[0.4,0.6];gravity=[-9.81,0];fills.f.shape.max=[0.2,0.6]" DRAIN BOX("0,0.2", "0,0.4")};
    for (size_t i = 0; i < CASES_COUNT(others); i++)
        expect_percent(share_drained(trial_open(POOL, others[i]), 0.3), flush, 5);
    for (int i = 0; i < 8; i++) {
        const double floor = 0.1 + 0.005 * (i % 4);
        trial run = trial_vary(POOL, RAISED DRAIN BOX("0.2,0.05", "0.4,%g"), floor, floor + 0.2,
                               i < 4 ? "true" : "false", i < 4 ? 0 : floor, i < 4 ? floor : 0.39, floor);
        expect_percent(share_drained(run, 0.3), flush, 8);
    }
}

TEST(a_drain_on_a_side_as_it_was_typed_drains_once_that_is_rounded) {
    expect_above(share_drained(trial_open(POOL, "domain.size.0=0.608" DRAIN BOX("0.608,0", "0.7,0.1")), 1), 0.5);
    EXPECT_CLEAN(POOL, "domain.size.0=0.608" DRAIN BOX("0.608,0", "0.7,0.1"), "seed=0" ON_FLOOR("0"));
}

TEST(a_sink_without_thickness_drains_still_liquid_down_to_it) {
    for (int i = 0; i < 4; i++) {
        const double level = 0.1 + 0.005 * i;
        trial run = trial_vary(POOL, "seed=0" DRAIN BOX("0,%g", "0.6,%g"), level, level);
        expect_near(0.2 * (1 - share_drained(run, 1)), level, 0.02);
    }
}

TEST(a_thin_mesh_drains_too) {
    trial run = trial_open(POOL, "domain.size=[0.2,0.3,0.2];fills.f.shape=" BOX("0,0,0", "0.2,0.2,0.2") DRAIN
                           "{\"type\":\"mesh\",\"vertices\":[[0,0.04,0],[0.2,0.04,0],[0,0.04,0.2],[0,0.041,0]],"
                           "\"triangles\":[[0,2,1],[0,1,3],[0,3,2],[1,2,3]]}");
    expect_above(share_drained(run, 0.5), 0.7);
}

/* One layer of particles, which crosses more than a cell in a step. */
TEST(a_fast_film_does_not_skip_a_flush_drain) {
    trial run = trial_open(POOL, "solver.cfl=4;domain.open=[\"x+\"];fills.f.velocity=[5,0];fills.f.shape=" BOX(
                                     "0,0", "0.1,0.004") DRAIN BOX("0.3,-0.1", "0.305,0"));
    expect_near(share_drained(run, 0.1), 1, 0);
}

TEST(no_sink_drains_through_an_obstacle_or_cloth) {
    for (int solid = 0; solid < 2; solid++) {
        trial run = trial_vary(POOL, RAISED DRAIN BOX("0.2,0.098", "0.4,0.099"), 0.1, 0.3, solid ? "true" : "false",
                               solid ? 0 : 0.1, solid ? 0.1 : 0.39);
        assert_true(share_drained(run, 0.5) == 0);
    }
    trial run = trial_open(
        POOL, "fills.f.shape.min.1=0.012;cloths.c={\"pins\":{\"p\":{\"at\":[\"all\"]}},\"shape\":"
              "{\"type\":\"strip\",\"points\":[[-0.01,0.008],[0.61,0.008]],\"resolution\":20}}" ON_FLOOR("0"));
    assert_true(share_drained(run, 0.5) == 0);
}

/* m: the highest liquid over the floor at 0.2 s. */
static double height_of_fountain(double floor, double from, double to) {
    trial run = trial_vary(POOL,
                           "fills=null;liquid.surface_tension=0;domain.cell=0.01;"
                           "sources.s={\"rate\":0.1,\"velocity\":[0,1],\"shape\":" BOX(
                               "0.25,%g", "0.35,%g") "};obstacles.o.shape=" BOX("0,-1", "0.6,%g"),
                           floor + from, floor + to, floor > 0 ? floor : -0.5);
    trial_run_to(&run, 0.2);
    expect_percent(trial_stats(&run).free, 0.02, 0.1);
    const double height = vectors_most(trial_vectors(&run, "liquid.position"), 1) - floor;
    trial_close(&run);
    return height;
}

TEST(a_flush_source_gives_the_fountain_of_a_thick_one) {
    const double thick = height_of_fountain(0, 0, 0.02), floors[] = {0, 0.05, 0.053, 0.057};
    for (size_t i = 0; i < CASES_COUNT(floors); i++) {
        expect_near(height_of_fountain(floors[i], 0, 0), thick, 0.02);
        expect_near(height_of_fountain(floors[i], -0.01, 0), thick, 0.02);
        expect_near(height_of_fountain(floors[i], -0.01, 0.002), thick, 0.02);
    }
}

/* To half the spacing of the particles. The last source is mostly buried. */
TEST(a_flush_source_gives_one_fountain_wherever_the_grid_lies) {
    const double on_wall = height_of_fountain(0, 0, 0);
    for (int i = 0; i < 5; i++) {
        expect_near(height_of_fountain(0.05 + 0.002 * i, 0, 0), on_wall, 0.0025);
        expect_near(height_of_fountain(0.05 + 0.002 * i, -0.04, 0), on_wall, 0.0025);
    }
}

/* Of a 3D pool that is 0.3 m square and 0.15 m deep, after 0.5 s: the jet's area, by Torricelli, over the hole's. */
static double discharge_through(double radius, double at, double floor) {
    trial run =
        trial_vary(POOL,
                   "domain.size=[0.3,0.3,0.3];fills.f.shape=" BOX("0,%g,0", "0.3,%g,0.3") ";obstacles.o.shape=" BOX(
                       "0,-1,0", "0.3,%g,0.3") DRAIN ROD("%g,-0.1,%g", "%g,%g,%g") ";sinks.k.shape.radius=%g",
                   floor, floor + 0.15, floor > 0 ? floor : -0.5, at, at, at, floor, at, radius);
    const double fall = 1 - sqrt(1 - share_drained(run, 0.5));
    return fall / (sqrt(TRIAL_GRAVITY / 0.3) * 0.5) * 0.09 / (M_PI * radius * radius);
}

TEST(a_drain_runs_by_its_area_wherever_the_grid_lies) {
    for (int i = 0; i < 12; i++) {
        const double radius = (const double[]){0.005, 0.012, 0.025, 0.06}[i / 3], at = 0.14 + 0.005 * (i % 3);
        expect_percent(discharge_through(radius, at, i % 3 == 1 ? 0.067 : 0), 1, 5);
    }
    for (int i = 0; i < 4; i++) {
        const double from = 0.29 + 0.005 * i;
        trial run = trial_vary(POOL, "seed=0" DRAIN BOX("%g,0", "%g,0"), from, from + 0.02);
        expect_percent(share_drained(run, 0.3), by_torricelli(0.02), 15);
    }
}

TEST(a_small_sink_in_open_water_runs_at_one_rate_wherever_the_grid_lies) {
    double first = 0;
    for (int i = 0; i < 3; i++) {
        trial run = trial_vary(POOL, "seed=0" DRAIN "{\"type\":\"sphere\",\"center\":[%g,%g],\"radius\":0.01}",
                               0.3 + 0.005 * i, 0.06 + 0.005 * i);
        const double share = share_drained(run, 0.3);
        if (i == 0) first = share;
        expect_percent(share, first, 12);
        expect_between(share, by_torricelli(0.02), by_torricelli(M_PI * 0.02));
    }
}

/* Creeping flow through a slot: pi width² x pressure / (32 x viscosity), in m²/s. */
TEST(viscosity_holds_back_a_drain_of_any_width) {
    for (int cells = 1; cells <= 7; cells += 2) {
        const double width = 0.02 * cells, viscosity = 20.0 * cells * cells;
        const double flow = M_PI * width * width * 1000 * TRIAL_GRAVITY * 0.2 / (32 * viscosity);
        trial run = trial_vary(POOL, "liquid.viscosity=%g" DRAIN BOX("0.23,0", "%g,0"), viscosity, 0.23 + width);
        expect_percent(share_drained(run, 1), 1 - exp(-flow / 0.12), 10);
    }
}

TEST(a_falling_stream_is_not_drawn_in_from_afar) {
    trial run = trial_open(POOL, "domain.open=[\"y-\"];fills.f.shape=" BOX("0.2,0.25", "0.3,0.4")
                                     DRAIN BOX("0.315,0", "0.6,0.24"));
    expect_near(share_drained(run, 0.2), 0, 0.005);
    /* It has fallen by 0.049 m, which leaves it just over half a cell short. */
    run = trial_open(POOL, "fills.f.shape=" BOX("0.2,0.25", "0.3,0.4") DRAIN BOX("0,0", "0.6,0.188"));
    expect_near(share_drained(run, 0.1), 0, 0.005);
}

/* In its floor, and in its lid. */
TEST(a_full_tank_passes_all_that_it_is_fed_through_a_small_drain) {
    for (int lid = 0; lid < 2; lid++) {
        trial run = trial_vary(POOL,
                               "domain.size.1=0.2;sources.s={\"rate\":0.08,\"shape\":" BOX(
                                   "0.05,0.05", "0.15,0.15") "}" DRAIN BOX("0.49,%g", "0.51,%g"),
                               0.2 * lid, 0.2 * lid);
        trial_run_to(&run, 2);
        expect_percent(trial_stats(&run).drained, 0.16, 5);
        trial_close(&run);
    }
}

#define CUP                                                                                        \
    "fills.f.shape=" BOX("0.04,%g", "0.56,0.25") ";obstacles.cup={\"solid\":false,\"shape\":" BOX( \
        "0.02,%g", "0.58,0.5") "};obstacles.o.shape=" BOX("0,-1", "0.6,%g") DRAIN BOX("%g,-0.1", "%g,%g")

TEST(a_shell_that_stands_on_a_sink_holds_and_one_with_a_plughole_drains) {
    for (int i = 0; i < 3; i++) {
        const double floor = i == 0 ? 0 : 0.053, slab = i == 1 ? floor : -0.5;
        assert_true(share_drained(trial_vary(POOL, CUP, floor, floor, slab, 0.0, 0.6, floor), 0.3) == 0);
        expect_above(share_drained(trial_vary(POOL, CUP, floor, floor, slab, 0.28, 0.32, floor), 0.3), 0.1);
        expect_above(share_drained(trial_vary(POOL, CUP, floor, floor, slab, 0.2, 0.4, floor), 0.3), 0.3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flush_drain_runs_at_one_rate_wherever_the_grid_lies),
        cmocka_unit_test(a_drain_on_a_side_as_it_was_typed_drains_once_that_is_rounded),
        cmocka_unit_test(a_sink_without_thickness_drains_still_liquid_down_to_it),
        cmocka_unit_test(a_thin_mesh_drains_too),
        cmocka_unit_test(a_fast_film_does_not_skip_a_flush_drain),
        cmocka_unit_test(no_sink_drains_through_an_obstacle_or_cloth),
        cmocka_unit_test(a_flush_source_gives_the_fountain_of_a_thick_one),
        cmocka_unit_test(a_flush_source_gives_one_fountain_wherever_the_grid_lies),
        cmocka_unit_test(a_drain_runs_by_its_area_wherever_the_grid_lies),
        cmocka_unit_test(a_small_sink_in_open_water_runs_at_one_rate_wherever_the_grid_lies),
        cmocka_unit_test(viscosity_holds_back_a_drain_of_any_width),
        cmocka_unit_test(a_falling_stream_is_not_drawn_in_from_afar),
        cmocka_unit_test(a_full_tank_passes_all_that_it_is_fed_through_a_small_drain),
        cmocka_unit_test(a_shell_that_stands_on_a_sink_holds_and_one_with_a_plughole_drains),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
