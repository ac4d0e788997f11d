/* Contact angles on every kind of solid, and what surface tension does on grids that barely see it, or not at all. */
#include "support/readings.h"

static const double TENSION = 0.072, WEIGHT = 1000 * TRIAL_GRAVITY; /* N/m and N/m³, of water */

/* clang-format off */
static const char SESSILE[] = CASES_JSON({
    "domain": {"size": [0.0192, 0.0192], "cell": 0.0004}, "gravity": [0, 0], "time": {"fps": 50},
    "liquid": {"viscosity": 0.04},
    "fills": {"f": {"shape": {"type": "sphere", "center": [0.0096, 0], "radius": 0.0032}}}});

static const char SLOT[] = CASES_JSON({
    "domain": {"size": [0.016, 0.016], "cell": 0.0004}, "time": {"fps": 20}, "liquid": {"viscosity": 0.02},
    "fills": {"f": {"shape": {"type": "box", "min": [0, 0], "max": [1, 0.007]}}},
    "obstacles": {"a": {"shape": {"type": "box", "min": [0.0056, 0.002], "max": [0.0068, 1]}},
                  "b": {"shape": {"type": "box", "min": [0.00941, 0.002], "max": [0.0106, 1]}}}});

static const char SPILL[] = CASES_JSON({
    "domain": {"size": [0.12, 0.018, 0.12]}, "time": {"fps": 10},
    "fills": {"f": {"shape": {"type": "cylinder", "from": [0.06, 0, 0.06], "to": [0.06, 0.005, 0.06], "radius": 0.014}}}});

static const char DROP[] = CASES_JSON({
    "domain": {"size": [0.01, 0.01], "cell": 0.00025}, "gravity": [0, 0], "time": {"fps": 500},
    "fills": {"f": {"shape": {"type": "sphere", "center": [0.00508, 0.00504], "radius": 0.0025}}}});
/* clang-format on */

static double radians(double degrees) { return degrees * M_PI / 180; }

/* The height of a circular cap's centroid over its base, for a unit area. */
static double cap_centroid(double angle) {
    const double radius = 1 / sqrt(angle - sin(angle) * cos(angle));
    return 2 * pow(radius * sin(angle), 3) / 3 - radius * cos(angle);
}

/* Degrees: the angle of the cap that has the drop's area and centroid, on the line through a point with this tilt. */
static double cap_angle(trial *run, double x, double y, double tilt) {
    const vectors at = trial_vectors(run, "liquid.position");
    const double height = (vectors_mean(at, 1) - y) * cos(tilt) - (vectors_mean(at, 0) - x) * sin(tilt);
    const double area = at.count * 0.0004 * 0.0004 / 4;
    int degrees = 1;
    while (degrees < 180 && cap_centroid(radians(degrees)) < height / sqrt(area)) degrees++;
    return degrees;
}

/* The drop is 8 cells in radius, and its height is known to about a fifth of a cell, which is 8°. */
static const double ANGLES[] = {50, 90, 125}, ANGLE_ERROR = 8;

TEST(a_drop_on_a_wall_becomes_the_cap_of_its_contact_angle) {
    for (size_t i = 0; i < CASES_COUNT(ANGLES); i++) {
        trial run = trial_vary(SESSILE, "domain.contact_angle=%g", ANGLES[i]);
        trial_run_to(&run, 0.2);
        expect_near(cap_angle(&run, 0, 0, 0), ANGLES[i], ANGLE_ERROR);
        trial_close(&run);
    }
}

/* A line through (9.6, 9.68) mm that rises at 25°, and a block of liquid on it. */
#define ON_SLOPE \
    "fills.f.shape={\"type\":\"cylinder\",\"from\":[0.009583,0.009716],\"to\":[0.008383,0.01229],\"radius\":0.0029};"
#define SLOPE \
    "obstacles.o.shape={\"type\":\"cylinder\",\"from\":[0.0096,0.00968],\"to\":[0.018052,-0.008446],\"radius\":0.04};"

TEST(so_it_does_on_a_slanted_solid_shell_or_cloth) {
    static const char *const SOLIDS[] = {
        SLOPE "obstacles.o.contact_angle", SLOPE "obstacles.o.solid=false;obstacles.o.contact_angle",
        "cloths.c={\"shape\":{\"type\":\"strip\",\"points\":[[0.001443,0.005876],[0.017757,0.013484]],\"resolution\":"
        "12},"
        "\"material\":{\"preset\":\"tarp\",\"bend\":1e-7,\"stretch\":100,\"thickness\":2e-5},"
        "\"pins\":{\"all\":{\"region\":" BOX("-1,-1", "1,1") "}}};cloths.c.material.contact_angle"};
    for (size_t solid = 0; solid < CASES_COUNT(SOLIDS); solid++)
        for (size_t i = 0; i < CASES_COUNT(ANGLES); i += 2) {
            trial run = trial_vary(SESSILE, ON_SLOPE "%s=%g", SOLIDS[solid], ANGLES[i]);
            trial_run_to(&run, 0.2);
            expect_near(cap_angle(&run, 0.0096, 0.00968, radians(25)), ANGLES[i], ANGLE_ERROR);
            trial_close(&run);
        }
}

/* A spherical cap of height H has the volume π H² (3R − H) / 3, and its centroid is H (4R − H) / (4 (3R − H)) up. */
TEST(and_in_three_dimensions) {
    for (size_t i = 0; i < CASES_COUNT(ANGLES); i += 2) {
        trial run = trial_vary(SESSILE,
                               "domain.size=[0.01,0.005,0.01];gravity=[0,0,0];fills.f.shape.center=[0.005,0,0.0051];"
                               "fills.f.shape.radius=0.0024;domain.contact_angle=%g",
                               ANGLES[i]);
        trial_run_to(&run, 0.08);
        const vectors at = trial_vectors(&run, "liquid.position");
        const double rise = 1 - cos(radians(ANGLES[i])), held = at.count * pow(0.0004, 3) / 8;
        const double radius = cbrt(3 * held / (M_PI * rise * rise * (3 - rise)));
        expect_near(vectors_mean(at, 1), radius * rise * (4 - rise) / (4 * (3 - rise)), 0.2 * 0.0004);
        trial_close(&run);
    }
}

/* Laplace's pressure alone would press on the solid with 2 σ. */
TEST(a_weightless_drop_does_not_load_what_it_lies_on) {
    trial run = trial_open(SESSILE, "fills.f.shape.center.1=0.0041;obstacles.o.shape=" BOX("-1,-1", "1,0.0041"));
    trial_run_to(&run, 0.1);
    expect_near(readings_mean_force(&run, 1, 0.2), 0, 0.05 * 2 * TENSION);
    trial_close(&run);
}

TEST(a_puddle_is_as_deep_as_its_contact_angle_gives) {
    const double angles[] = {70, 120};
    for (size_t i = 0; i < CASES_COUNT(angles); i++) {
        trial run =
            trial_vary(SESSILE,
                       "domain={\"size\":[0.06,0.009],\"cell\":0.0006,\"contact_angle\":%g};gravity=[0,-9.81];"
                       "probes.h={\"type\":\"depth\",\"at\":[0.03,0.001]};fills.f.shape=" BOX("0.014,0", "0.046,0.004"),
                       angles[i]);
        trial_run_to(&run, 0.8);
        expect_percent(readings_probe(&run), 2 * sqrt(TENSION / WEIGHT) * sin(radians(angles[i]) / 2), 6);
        trial_close(&run);
    }
}

/* Jurin's law, for a slot 6.5 cells wide. The pool outside is lifted too, by the plates' other sides. */
TEST(liquid_rises_in_a_slot_that_it_wets_and_sinks_in_one_that_it_does_not) {
    const double angles[] = {40, 120}, slot = 0.00261, outside = 0.011, each = 0.0004 * 0.0004 / 4;
    for (size_t i = 0; i < CASES_COUNT(angles); i++) {
        trial run = trial_vary(SLOT, "obstacles.a.contact_angle=%g;obstacles.b.contact_angle=%g", angles[i], angles[i]);
        trial_run_to(&run, 0.5);
        const vectors at = trial_vectors(&run, "liquid.position");
        double rise = 0;
        for (int k = 0; k < at.count; k++) {
            const double x = at.at[k][0];
            rise += (x > 0.0068 && x < 0.00941) * each / slot - (x < 0.0056 || x > 0.0106) * each / outside;
        }
        expect_near(rise, 2 * TENSION * cos(radians(angles[i])) / WEIGHT * (1 / slot - 1 / outside), 0.75 * 0.0004);
        trial_close(&run);
    }
}

/* The meniscus's weight hangs from the wall, and the liquid under it is in suction. */
TEST(a_meniscus_climbs_a_wall_and_holds_to_it) {
    trial run = trial_open(SLOT, "obstacles=null;domain.size.0=0.024;domain.contact_angle=40;"
                                 "probes.h={\"type\":\"depth\",\"at\":[0.012,0.001]}");
    trial_run_to(&run, 0.5);
    const double height = sqrt(2 * TENSION / WEIGHT * (1 - sin(radians(40))));
    expect_near(vectors_most(trial_vectors(&run, "liquid.position"), 1) - readings_probe(&run), height, 1.5 * 0.0004);
    expect_below(readings_speed(&run), 0.003);
    trial_close(&run);
}

/* At rest it is 3.8 mm deep, and 17 mm in radius if its rim is upright. */
TEST(a_spill_one_or_two_cells_deep_stays_one_puddle) {
    const double cells[] = {0.002, 0.003};
    for (size_t k = 0; k < CASES_COUNT(cells); k++) {
        trial run = trial_vary(SPILL, "domain.cell=%g", cells[k]);
        trial_run_to(&run, 1.7); /* it swings from its first collapse, and that fades in about 0.9 s */
        const vectors at = trial_vectors(&run, "liquid.position");
        const double x = vectors_mean(at, 0), z = vectors_mean(at, 2);
        for (int i = 0; i < at.count; i++) expect_below(hypot(at.at[i][0] - x, at.at[i][2] - z), 0.022);
        expect_below(readings_speed(&run), 0.01);
        trial_close(&run);
    }
}

/* Its two lines have 0.105 Pa·s each. The floor takes Stokes's share, 2 √(ν t / π) / d, of a layer that is set going.
 */
TEST(a_sliding_puddle_is_slowed_by_the_friction_of_its_contact_lines) {
    const double length = 0.02, depth = 0.0038, seconds = 0.3;
    trial run = trial_vary(DROP,
                           "domain={\"size\":[0.06,0.008],\"cell\":0.0005};gravity=[0,-9.81];time.fps=10;"
                           "fills.f={\"velocity\":[0.05,0],\"shape\":" BOX("0.01,0", "%g,%g") "}",
                           0.01 + length, depth);
    trial_run_to(&run, seconds);
    const double e_foldings = log(0.05 / vectors_mean(trial_vectors(&run, "liquid.velocity"), 0));
    expect_percent(e_foldings, 2 * 0.105 * seconds / (1000 * length * depth) + 2 * sqrt(1e-6 * seconds / M_PI) / depth,
                   25);
    trial_close(&run);
}

/* On the way it is under half a cell deep in the middle, and its rim is a ring. At rest it is 17 mm in radius. */
TEST(a_ball_of_water_that_spreads_too_far_draws_back_into_one_puddle) {
    trial run =
        trial_open(SPILL, "domain.cell=0.002;domain.size.1=0.02;"
                          "fills.f.shape={\"type\":\"sphere\",\"center\":[0.0603,0.009,0.0597],\"radius\":0.009}");
    trial_run_to(&run, 1);
    const vectors at = trial_vectors(&run, "liquid.position");
    const double x = vectors_mean(at, 0), z = vectors_mean(at, 2);
    int strays = 0;
    for (int i = 0; i < at.count; i++) strays += hypot(at.at[i][0] - x, at.at[i][2] - z) > 0.025;
    expect_below(strays, 0.03 * at.count);
    trial_close(&run);
}

TEST(an_open_side_does_not_suck_on_the_liquid_that_fills_it) {
    trial run =
        trial_open(DROP, "domain={\"size\":[0.004,0.002],\"cell\":0.00025,\"open\":[\"x+\"]};"
                         "probes.p={\"type\":\"pressure\",\"at\":[0.002,0.001]};fills.f.shape=" BOX("0,0", "1,1"));
    trial_run_to(&run, 0.01);
    expect_near(readings_probe(&run), 0, 0.01 * TENSION / 0.00025);
    trial_close(&run);
}

TEST(a_round_drop_has_under_a_fiftieth_of_its_capillary_speed) {
    trial run = trial_open(DROP, NULL);
    double sum = 0;
    int frames = 0;
    for (trial_run_to(&run, 0.04); trial_before(&run, 0.075); frames++)
        sum += readings_speed(&run); /* its second period */
    expect_below(sum / frames, 0.02 * sqrt(TENSION / (1000 * 0.0025)));
    trial_close(&run);
}

TEST(a_droplet_three_cells_across_holds_together) {
    trial run = trial_open(DROP, "fills.f.shape.radius=0.000375");
    trial_run_to(&run, 0.05);
    const vectors at = trial_vectors(&run, "liquid.position");
    for (int axis = 0; axis < 2; axis++) expect_below(vectors_most(at, axis) - vectors_least(at, axis), 0.001);
    trial_close(&run);
}

/* m/s: how fast two threads of spray, which start side by side in the same cubes, are parting after 0.1 s. */
static double parting_speed(double tension, double speed) {
    trial run = trial_vary(
        DROP,
        "domain={\"size\":[1,0.4],\"cell\":0.02};gravity=[0,-9.81];solver.particles_per_cell=16;"
        "liquid.surface_tension=%g;"
        "fills.f={\"velocity\":[%g,0],\"shape\":" BOX(
            "0.4975,0.21", "0.5,0.37") "};"
                                       "fills.g={\"velocity\":[%g,0],\"shape\":" BOX("0.5,0.21", "0.5025,0.37") "}",
        tension, -speed, speed);
    trial_run_to(&run, 0.1);
    const vectors velocity = trial_vectors(&run, "liquid.velocity");
    expect_near(vectors_mean(velocity, 0), 0, 1e-4 * speed);
    double sum = 0;
    for (int i = 0; i < velocity.count; i++) sum += fabsf(velocity.at[i][0]);
    trial_close(&run);
    return sum / velocity.count;
}

TEST(a_thin_stream_holds_together_unless_it_is_torn_apart) {
    expect_percent(parting_speed(0, 0.02), 0.02, 1);
    expect_below(parting_speed(TENSION, 0.02), 0.004);
    expect_percent(parting_speed(TENSION, 1), 1, 2);
}

/* The frame of a pool that sloshes gently, and sheds no spray. */
static uint64_t slosh_digest(double cell, double tension, double *speed) {
    trial run = trial_vary(DROP,
                           "domain={\"size\":[%g,%g],\"cell\":%g};gravity=[1,-9.81];liquid.surface_tension=%g;"
                           "fills.f.shape=" BOX("0,0", "1,%g"),
                           16 * cell, 12 * cell, cell, tension, 6 * cell);
    trial_run_to(&run, 0.1);
    const uint64_t digest = trial_digest(&run);
    *speed = readings_speed(&run);
    trial_close(&run);
    return digest;
}

/* Four capillary lengths are 10.81 mm here. */
TEST(a_coarse_grid_leaves_it_out_and_it_comes_in_without_a_jump) {
    double with, without;
    assert_true(slosh_digest(0.011, TENSION, &with) == slosh_digest(0.011, 0, &without));
    assert_true(slosh_digest(0.0106, TENSION, &with) != slosh_digest(0.0106, 0, &without));
    expect_percent(with, without, 0.1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_drop_on_a_wall_becomes_the_cap_of_its_contact_angle),
        cmocka_unit_test(so_it_does_on_a_slanted_solid_shell_or_cloth),
        cmocka_unit_test(and_in_three_dimensions),
        cmocka_unit_test(a_weightless_drop_does_not_load_what_it_lies_on),
        cmocka_unit_test(a_puddle_is_as_deep_as_its_contact_angle_gives),
        cmocka_unit_test(liquid_rises_in_a_slot_that_it_wets_and_sinks_in_one_that_it_does_not),
        cmocka_unit_test(a_meniscus_climbs_a_wall_and_holds_to_it),
        cmocka_unit_test(a_spill_one_or_two_cells_deep_stays_one_puddle),
        cmocka_unit_test(a_sliding_puddle_is_slowed_by_the_friction_of_its_contact_lines),
        cmocka_unit_test(a_ball_of_water_that_spreads_too_far_draws_back_into_one_puddle),
        cmocka_unit_test(an_open_side_does_not_suck_on_the_liquid_that_fills_it),
        cmocka_unit_test(a_round_drop_has_under_a_fiftieth_of_its_capillary_speed),
        cmocka_unit_test(a_droplet_three_cells_across_holds_together),
        cmocka_unit_test(a_thin_stream_holds_together_unless_it_is_torn_apart),
        cmocka_unit_test(a_coarse_grid_leaves_it_out_and_it_comes_in_without_a_jump),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
