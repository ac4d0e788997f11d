/* A depth probe measures along gravity. */
#include "support/trial.h"

/* clang-format off */
/* A block of liquid, 0.2 by 0.3 by 0.4 m, round the probe. */
static const char BLOCK[] = CASES_JSON({
    "domain": {"size": [0.8, 0.8, 0.8], "cell": 0.02}, "time": {"fps": 1000},
    "fills": {"f": {"shape": {"type": "box", "min": [0.3, 0.25, 0.2], "max": [0.5, 0.55, 0.6]}}},
    "probes": {"d": {"type": "depth", "at": [0.4, 0.4, 0.4]}}});

static const char POOL[] = CASES_JSON({
    "domain": {"size": [0.6, 0.4], "cell": 0.01},
    "fills": {"f": {"shape": {"type": "box", "min": [0, 0], "max": [0.6, 0.2]}}},
    "probes": {"d": {"type": "depth", "at": [0.3, 0]}}});
/* clang-format on */

static double reading_of(const trial *run) {
    double value[3];
    world_probe_value(run->sim, 0, value);
    return value[0];
}

static void expect_depth(const char *text, const char *settings, double depth) {
    trial run = trial_open(text, settings);
    expect_percent(reading_of(&run), depth, 2);
    trial_close(&run);
}

TEST(any_way_may_be_down) {
    expect_depth(BLOCK, "gravity=[9.81,0,0]", 0.2);
    expect_depth(BLOCK, "gravity=[0,1,0]", 0.3);
    expect_depth(BLOCK, "gravity=[0,0,0]", 0.3);
    expect_depth(BLOCK, "gravity=[0,0,-9.81];probes.d.at.2=7", 0.4);
    expect_depth(BLOCK, "gravity=[0,-4,3]", 0.3 * 5 / 4);
    expect_depth(BLOCK, "gravity=[0,-4,3];probes.d.at=[0.4,4.4,-2.6]", 0.3 * 5 / 4);
    expect_depth(BLOCK, "gravity=[1,-1,1]", 0.2 * sqrt(3));
}

TEST(a_slanting_line_ends_at_the_walls) {
    expect_depth(POOL, "gravity=[3,-4]", 0.25);
    expect_depth(POOL, "gravity=[3,-4];probes.d.at=[0.09,0]", 0.15);
    expect_depth(POOL, "gravity=[0.1,-9.81];probes.d.at=[0,0]", 0.2);
    expect_depth(POOL, "gravity=[-9.81,0];probes.d.at=[5,0]", 0.6);
}

TEST(it_follows_an_edit_of_gravity) {
    trial run = trial_open(BLOCK, NULL);
    trial_edit(&run, "{\"gravity\":[0,0,-9.81]}");
    trial_run_to(&run, 0.001);
    expect_percent(reading_of(&run), 0.4, 2);
    trial_close(&run);
    run = trial_open(BLOCK, "probes.d.at.1=7");
    trial_edit(&run, "{\"gravity\":[0,0,-9.81]}");
    trial_reopen(&run);
    trial_run_to(&run, 0.001);
    assert_true(reading_of(&run) == 0);
    trial_close(&run);
}

TEST(a_line_that_misses_the_domain_is_refused) {
    EXPECT(errors, BLOCK, {"gravity=[0,0,-9.81];probes.d.at.1=7", "/probes/d/at/1", "along gravity"},
           {"gravity=[1,-1,0];probes.d.at.1=7", "/probes/d/at", "misses the domain"});
}

#define WALL "obstacles.o.shape=" BOX("0.3075,0", "0.6,0.3")

static void expect_depth_at(const char *text, const char *settings, double x, double depth) {
    trial run = trial_vary(text, "%s;probes.d.at.0=%g", settings, x);
    expect_near(reading_of(&run), depth, 0.06 * depth);
    trial_close(&run);
}

TEST(it_reads_the_whole_depth_beside_an_obstacle_and_none_through_one) {
    const char *tank = "obstacles.o={\"solid\":false,\"shape\":" BOX("0.3,0.25,0.2", "0.5,0.7,0.6") "}";
    const char *post = "obstacles.o.shape=" ROD("0.3,0,0.33", "0.3,0.8,0.33") ";obstacles.o.shape.radius=0.1";
    for (int i = 0; i < 4; i++) {
        expect_depth_at(POOL, WALL, 0.3075 - 0.003 * i, 0.2);
        expect_depth_at(POOL, WALL, 0.308 + 0.003 * i, 0);
        expect_depth_at(BLOCK, tank, 0.3 + 0.005 * i, 0.3);
        expect_depth_at(BLOCK, tank, 0.299 - 0.005 * i, 0);
        expect_depth_at(BLOCK, post, 0.372 + 0.005 * i, 0.3);
    }
}

TEST(it_meets_a_moving_obstacle_where_that_is_in_the_frame) {
    trial run = trial_open(POOL, "gravity=[0,0];time.fps=10;fills.f.shape.max.0=0.3;fills.f.velocity=[0.1,0];"
                                 "fills.f.shape.min.0=0.1;probes.d.at.0=0.308;obstacles.o={\"shape\":" BOX(
                                     "0.3,0", "0.4,0.3") ",\"motion\":[{\"time\":1,\"offset\":[0.1,0]}]}");
    trial_run_to(&run, 0.1);
    expect_percent(reading_of(&run), 0.2, 10);
    trial_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_way_may_be_down),
        cmocka_unit_test(a_slanting_line_ends_at_the_walls),
        cmocka_unit_test(it_follows_an_edit_of_gravity),
        cmocka_unit_test(a_line_that_misses_the_domain_is_refused),
        cmocka_unit_test(it_reads_the_whole_depth_beside_an_obstacle_and_none_through_one),
        cmocka_unit_test(it_meets_a_moving_obstacle_where_that_is_in_the_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
