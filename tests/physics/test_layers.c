/* Layers of a cell or two on obstacles weigh, level out and run as they should, wherever the grid lies. */
#include "support/readings.h"

/* clang-format off */
static const char TRAY[] = CASES_JSON({
    "domain": {"size": [0.4, 0.2], "cell": 0.02}, "time": {"fps": 10},
    "obstacles": {"o": {"shape": {"type": "box", "min": [-1, -1], "max": [1, 0]}}},
    "fills": {"f": {"shape": {"type": "box", "min": [0, 0], "max": [0.4, 0]}}}});

/* The two sides have a slope of 0.03, and meet at (0.5, 0.113). */
static const char HOLLOW[] = CASES_JSON({
    "domain": {"size": [1, 0.2], "cell": 0.02}, "time": {"fps": 2}, "solver": {"particles_per_cell": 16},
    "liquid": {"viscosity": 0.01, "surface_tension": 0},
    "obstacles": {"left": {"shape": {"type": "cylinder", "from": [0, 0.078], "to": [1, 0.048], "radius": 0.05}},
                  "right": {"shape": {"type": "cylinder", "from": [0, 0.048], "to": [1, 0.078], "radius": 0.05}}},
    "fills": {"f": {"shape": {"type": "box", "min": [0.4, 0.123], "max": [0.6, 0.128]}}}});

static const char RAMP[] = CASES_JSON({
    "domain": {"size": [2, 1.2], "cell": 0.01, "open": ["x-", "x+", "y-"]}, "time": {"fps": 10}, "liquid": {"surface_tension": 0},
    "obstacles": {"o": {"shape": {"type": "cylinder", "from": [0, 0], "to": [1, 0], "radius": 1}}},
    "fills": {"f": {"shape": {"type": "cylinder", "from": [0, 0], "to": [1, 0], "radius": 1}}}});

/* A teaspoon, as a ball that stands on the floor. */
static const char BALL[] = CASES_JSON({
    "domain": {"size": [0.12, 0.036, 0.12], "cell": 0.004}, "time": {"fps": 5},
    "fills": {"f": {"shape": {"type": "sphere", "center": [0.0593, 0.0106, 0.0607], "radius": 0.0106}}}});
/* clang-format on */

/* The pressure reads a depth to about 0.07 cells. */
TEST(a_layer_under_a_cell_deep_loads_its_floor_with_its_weight) {
    for (int i = 0; i < 14; i++) {
        const double floor = 0.1 + 0.003 * (i % 7), depth = i < 7 ? 0.006 : 0.016;
        trial run = trial_vary(TRAY, "obstacles.o.shape.max.1=%g;fills.f.shape.min.1=%g;fills.f.shape.max.1=%g", floor,
                               floor, floor + depth);
        trial_run_to(&run, 0.8);
        expect_percent(-readings_force(&run, 1), 1000 * TRIAL_GRAVITY * trial_stats(&run).free, 10);
        trial_close(&run);
    }
}

/* Its section is a triangle, of the half-width √(area / slope) and the variance of a sixth of that squared. */
TEST(a_film_finds_its_level_in_a_hollow) {
    trial run = trial_open(HOLLOW, NULL);
    trial_run_to(&run, 12);
    const vectors at = trial_vectors(&run, "liquid.position");
    double squares = 0;
    for (int i = 0; i < at.count; i++) squares += pow(at.at[i][0] - 0.5, 2);
    expect_percent(sqrt(squares / at.count), sqrt(trial_stats(&run).free / 0.03 / 6), 15);
    trial_close(&run);
}

typedef struct {
    double thickness, roughness; /* m, of the ramp */
    double depth, speed;         /* m and m/s, of the layer at the start */
    double viscosity;            /* Pa s */
} ramp;

/* m/s: of the middle of the layer after 0.4 s. Gravity is 10° off the ramp's normal, however that lies on the grid. */
static double speed_down(ramp given, double degrees) {
    const double angle = degrees * M_PI / 180, tilt = angle - M_PI / 18, along[2] = {cos(angle), -sin(angle)};
    const double under[2] = {0.107 + along[1] * given.thickness / 2, 1.13 - along[0] * given.thickness / 2};
    const double over[2] = {0.107 - along[1] * given.depth / 2, 1.13 + along[0] * given.depth / 2};
    trial run = trial_vary(
        RAMP,
        "gravity=[%.9g,%.9g];liquid.viscosity=%g;obstacles.o.roughness=%g;obstacles.o.shape.radius=%g;obstacles.o."
        "shape.from=[%.9g,%.9g];obstacles.o.shape.to=[%.9g,%.9g];"
        "fills.f.shape.radius=%g;fills.f.shape.from=[%.9g,%.9g];fills.f.shape.to=[%.9g,%.9g];fills.f.velocity=[%g,%g]",
        -TRIAL_GRAVITY * sin(tilt), -TRIAL_GRAVITY * cos(tilt), given.viscosity, given.roughness, given.thickness / 2,
        under[0] - along[0], under[1] - along[1], under[0] + 3 * along[0], under[1] + 3 * along[1], given.depth / 2,
        over[0], over[1], over[0] + along[0], over[1] + along[1], given.speed * along[0], given.speed * along[1]);
    trial_run_to(&run, 0.4);
    const vectors at = trial_vectors(&run, "liquid.position"), velocity = trial_vectors(&run, "liquid.velocity");
    const double middle = vectors_mean(at, 0);
    double sum = 0, count = 0;
    for (int i = 0; i < at.count; i++) {
        if (fabs(at.at[i][0] - middle) > 0.25 * along[0]) continue;
        sum += velocity.at[i][0] * along[0] + velocity.at[i][1] * along[1];
        count++;
    }
    trial_close(&run);
    return sum / count;
}

TEST(a_rough_ramp_runs_alike_however_it_slants_across_the_grid) {
    const ramp rough = {0.06, 0.003, 0.022, 1.3, 0.001};
    const double level = speed_down(rough, 0);
    for (int degrees = 20; degrees <= 33; degrees += 13) expect_percent(speed_down(rough, degrees), level, 7);
}

/* Nusselt's speed goes as the square of the depth, and the particles give that to about a tenth of a cell. */
TEST(a_shallow_viscous_layer_runs_down_a_thin_slanted_wall) {
    const ramp thin = {2e-5, 0, 0.012, 0, 3};
    for (int degrees = 20; degrees <= 33; degrees += 13)
        expect_percent(speed_down(thin, degrees), 1000 * TRIAL_GRAVITY * sin(M_PI / 18) * 0.012 * 0.012 / (3 * 3), 20);
}

/* Its puddle is 20 mm in radius, and a film's particles are placed to about a cell. */
TEST(a_teaspoon_spreads_no_further_than_its_puddle_on_a_coarse_grid) {
    for (int millimetres = 4; millimetres <= 12; millimetres += 4) {
        trial run = trial_vary(BALL, "domain.cell=%g", millimetres / 1000.0);
        trial_run_to(&run, 1.2);
        const vectors at = trial_vectors(&run, "liquid.position");
        const double x = vectors_mean(at, 0), z = vectors_mean(at, 2);
        for (int i = 0; i < at.count; i++) expect_below(hypot(at.at[i][0] - x, at.at[i][2] - z), 0.032);
        trial_close(&run);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_layer_under_a_cell_deep_loads_its_floor_with_its_weight),
        cmocka_unit_test(a_film_finds_its_level_in_a_hollow),
        cmocka_unit_test(a_rough_ramp_runs_alike_however_it_slants_across_the_grid),
        cmocka_unit_test(a_shallow_viscous_layer_runs_down_a_thin_slanted_wall),
        cmocka_unit_test(a_teaspoon_spreads_no_further_than_its_puddle_on_a_coarse_grid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
