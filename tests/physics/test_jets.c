/* Holes and chutes give one result, wherever the grid lies, however thick their walls are, and at any frame rate. */
#include "support/readings.h"

/* clang-format off */
static const char TANK[] = CASES_JSON({
    "domain": {"size": [0.3, 0.4], "cell": 0.01, "open": ["y-"]},
    "fills": {"f": {"shape": {"type": "box", "min": [0, 0.1], "max": [1, 0.38]}}},
    "obstacles": {"left": {"shape": {"type": "box", "min": [-1, 0], "max": [0, 0]}},
                  "right": {"shape": {"type": "box", "min": [0, 0], "max": [1, 0]}}}});

/* The layer is 2.5 cells deep, on a slope of 1 in 3 through (0.1, 0.5). */
static const char CHUTE[] = CASES_JSON({
    "domain": {"size": [1.1, 0.6], "cell": 0.012, "open": ["x-", "x+", "y-"]}, "liquid": {"viscosity": 0},
    "fills": {"f": {"shape": {"type": "cylinder", "from": [0.1, 0.5158], "to": [0.4, 0.4158], "radius": 0.015}}},
    "obstacles": {"o": {"shape": {"type": "cylinder", "from": [-0.2, 0], "to": [1.3, 0], "radius": 1}}}});
/* clang-format on */

static const double SLOT = 0.05, TANK_WIDTH = 0.3; /* m */

static double root_of_depth(trial *run, double floor) {
    const vectors at = trial_vectors(run, "liquid.position");
    int above = 0;
    for (int i = 0; i < at.count; i++) above += at.at[i][1] > floor;
    return sqrt(above * trial_stats(run).particle_volume / TANK_WIDTH);
}

/* The jet's flow over Torricelli's. The slot's left lip is at (x, y). */
static double discharge_coefficient(double x, double y, double thickness, int fps) {
    trial run =
        trial_vary(TANK,
                   "time.fps=%d;fills.f.shape.min.1=%g;obstacles.left.shape.min.1=%g;obstacles.left.shape.max=[%g,%g];"
                   "obstacles.right.shape.min=[%g,%g];obstacles.right.shape.max.1=%g",
                   fps, y, y - thickness, x, y, x + SLOT, y - thickness, y);
    trial_run_to(&run, 0.2);
    const double before = root_of_depth(&run, y);
    trial_run_to(&run, 0.5);
    const double fall = (before - root_of_depth(&run, y)) / 0.3;
    trial_close(&run);
    return fall * TANK_WIDTH / (SLOT * sqrt(TRIAL_GRAVITY / 2));
}

/* Kirchhoff's coefficient is π / (π + 2), for no gravity. This jet contracts about half the slot's width under the
 * floor, where the head is an eighth greater, so its coefficient is 6 % more. A grid places each lip to about 0.3
 * cells, which is 12 % of this slot. */
TEST(a_slot_drains_by_kirchhoffs_coefficient_wherever_the_grid_lies) {
    const double lips[][2] = {{0.12, 0.1}, {0.1225, 0.1}, {0.125, 0.1}, {0.123, 0.103}, {0.127, 0.107}};
    for (size_t i = 0; i < CASES_COUNT(lips); i++) {
        expect_percent(discharge_coefficient(lips[i][0], lips[i][1], 0.02, 10), 1.06 * M_PI / (M_PI + 2), 12);
        expect_percent(discharge_coefficient(lips[i][0], lips[i][1], 0.001, 10), 1.06 * M_PI / (M_PI + 2), 12);
    }
}

TEST(and_at_any_frame_rate) {
    expect_percent(discharge_coefficient(0.12, 0.1, 0.02, 2000), discharge_coefficient(0.12, 0.1, 0.02, 10), 3);
}

static const double COSINE = 0.9486833, SINE = 0.3162278; /* of the slope */

/* After 0.4 s, over that of free sliding. It closes the run. */
static double speed_of(trial run) {
    trial_run_to(&run, 0.4);
    const vectors velocity = trial_vectors(&run, "liquid.velocity");
    const double speed = vectors_mean(velocity, 0) * COSINE - vectors_mean(velocity, 1) * SINE;
    trial_close(&run);
    return speed / (TRIAL_GRAVITY * SINE * 0.4);
}

static double speed_down_chute(double thickness, int fps) {
    const double under = thickness / 2 / COSINE;
    return speed_of(trial_vary(
        CHUTE, "time.fps=%d;obstacles.o.shape.from.1=%g;obstacles.o.shape.to.1=%g;obstacles.o.shape.radius=%g", fps,
        0.6 - under, 0.1 - under, thickness / 2));
}

TEST(a_shallow_layer_slides_freely_down_a_chute_of_any_thickness) {
    const double thicknesses[] = {1e-5, 0.002, 0.007, 0.06};
    for (size_t i = 0; i < CASES_COUNT(thicknesses); i++) {
        expect_percent(speed_down_chute(thicknesses[i], 10), 1, 5);
        expect_percent(speed_down_chute(thicknesses[i], 1000), 1, 5);
    }
}

/* Cloth keeps a least friction, which takes about 3 %. */
TEST(and_nearly_so_down_a_tarp) {
    for (int fps = 10; fps <= 1000; fps *= 100)
        expect_between(
            speed_of(trial_vary(
                CHUTE,
                "time.fps=%d;obstacles=null;cloths.c={\"material\":\"tarp\",\"pins\":{\"all\":{\"at\":[\"all\"]}},"
                "\"shape\":{\"type\":\"strip\",\"points\":[[0.01,0.53],[1.09,0.17]],\"resolution\":40}}",
                fps)),
            0.9, 1.05);
}

/* clang-format off */
static const char COLUMN[] = CASES_JSON({
    "domain": {"size": [0.36, 0.4], "cell": 0.01}, "time": {"fps": 50},
    "fills": {"f": {"shape": {"type": "box", "min": [0, 0], "max": [0.13, 0.18]}}},
    "obstacles": {"o": {"shape": {"type": "box", "min": [0, -1], "max": [0, 1]}}}});
/* clang-format on */

/* m: the mean height that the liquid's energy would lift it to. */
static double mean_head(trial *run) {
    return vectors_mean(trial_vectors(run, "liquid.position"), 1) + pow(readings_speed(run), 2) / (2 * TRIAL_GRAVITY);
}

/* The free surface is placed to a tenth of a cell. These walls are just short of a cell's centre. */
TEST(a_wave_that_runs_up_a_wall_gains_no_head) {
    for (int i = 0; i < 4; i++) {
        const double wall = i % 2 ? 0.3245 : 0.323;
        trial run = trial_vary(COLUMN, "obstacles.o.shape.min.0=%g;obstacles.o.shape.max.0=%g", wall,
                               wall + (i < 2 ? 1e-4 : 1));
        double least = mean_head(&run);
        while (trial_before(&run, 0.4)) {
            expect_below(mean_head(&run), least + 0.1 * 0.01);
            least = fmin(least, mean_head(&run));
        }
        trial_close(&run);
    }
}

/* The pool's level falls by a twelfth meanwhile, which changes its speed by less than that. */
TEST(a_drain_runs_without_hammering) {
    trial run = trial_open(COLUMN, "obstacles=null;time.fps=200;fills.f.shape.max.0=0.36;"
                                   "sinks.k.shape={\"type\":\"box\",\"min\":[0.173,-1],\"max\":[0.19,0]}");
    trial_run_to(&run, 0.1);
    double sum = 0, squares = 0, count = 0;
    while (trial_before(&run, 0.3)) {
        count++;
        sum += readings_speed(&run);
        squares += pow(readings_speed(&run), 2);
    }
    expect_below(sqrt(squares * count / (sum * sum) - 1), 0.15);
    trial_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slot_drains_by_kirchhoffs_coefficient_wherever_the_grid_lies),
        cmocka_unit_test(and_at_any_frame_rate),
        cmocka_unit_test(a_shallow_layer_slides_freely_down_a_chute_of_any_thickness),
        cmocka_unit_test(and_nearly_so_down_a_tarp),
        cmocka_unit_test(a_wave_that_runs_up_a_wall_gains_no_head),
        cmocka_unit_test(a_drain_runs_without_hammering),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
