/* A material means on a mesh what it means on a sheet, however the mesh is cut. */
#include "dynamics/integrator.h"
#include "support/lone_cloth.h"
#include "support/readings.h"
#include "support/swatch.h"

/* clang-format off */
/* For a swatch of 0.3 by 0.2 m: weightless, and pulled 2 % longer. */
static const char PULLED[] = CASES_JSON({
    "domain": {"size": [1, 1, 1]}, "gravity": [0, 0, 0], "time": {"fps": 20},
    "cloths": {"c": {
        "material": {"density": 0.5, "stretch": 700, "shear": 40, "bend": 1e-5, "damping": 150},
        "pins": {"fixed": {"region": {"type": "box", "min": [0, 0, 0], "max": [0.2, 1, 1]}},
                 "jaw": {"region": {"type": "box", "min": [0.5, 0, 0], "max": [1, 1, 1]},
                         "motion": [{"time": 0.1, "offset": [0.006, 0, 0]}]}}}}});

/* For a swatch 0.16 m long, of 16 cells: clamped by two columns, so from half way between them. */
static const char BEAM[] = CASES_JSON({
    "domain": {"size": [1, 1, 1]}, "time": {"fps": 10},
    "cloths": {"c": {
        "material": {"density": 0.3, "stretch": 500, "shear": 100, "bend": 0.03, "damping": 90},
        "pins": {"clamp": {"region": {"type": "box", "min": [0, 0, 0], "max": [0.211, 1, 1]}}}}}});

/* For a swatch of 0.3 by 0.3 m: a taut drum, under its own weight. */
static const char DRUM[] = CASES_JSON({
    "domain": {"size": [1, 1, 1]}, "time": {"fps": 20}, "air": {"density": 0},
    "cloths": {"c": {
        "material": {"density": 0.5, "stretch": 1000, "shear": 100, "bend": 0, "damping": 120}, "prestrain": 0.02,
        "pins": {"rim": {"at": ["border"]}}}}});
/* clang-format on */

enum { FIXED, JAW }; /* pins, by name */

static const double SQUARE[2][2] = {{1, 0}, {0, 1}}, ON_THE_BIAS[2][2] = {{1, 1}, {-1, 1}};

static double load_on(const trial *run, int pin, int axis) { return world_pin_stats_of(run->sim, 0, pin).force[axis]; }

static double substeps_of(const trial *run) { return (double)world_profile_of(run->sim).cloth.substeps; }

static double pull_of(const swatch *cut, const char *settings, double *substeps) {
    trial run = swatch_open(cut, PULLED, settings, NULL);
    trial_run_to(&run, 0.3);
    double force = load_on(&run, FIXED, 0);
    if (substeps) *substeps = substeps_of(&run);
    trial_close(&run);
    return force;
}

TEST(a_pull_is_stretch_times_width_times_strain_on_any_mesh) {
    const int sizes[][2] = {{2, 2}, {7, 5}, {19, 4}, {6, 13}};
    for (size_t i = 0; i < 2 * CASES_COUNT(sizes); i++) {
        swatch *cut = swatch_grid(sizes[i / 2][0], sizes[i / 2][1], 0.3, 0.2, 0.25);
        trial run = swatch_open(i % 2 ? swatch_weave(cut, SQUARE) : cut, PULLED, NULL, NULL);
        trial_run_to(&run, 0.3);
        expect_percent(load_on(&run, FIXED, 0), 700 * 0.2 * 0.02, 0.2);
        expect_percent(world_cloth_stats_of(run.sim, 0).max_strain, 0.02, 0.5);
        readings_expect_even_tension(&run, 700 * 0.02);
        trial_close(&run);
    }
}

/* One cell, all of it held, is stretched along x alone. Threads at an angle a to x each take cos² a of the strain, and
 * shear by sin 2a of it, to first order. */
TEST(the_weave_follows_the_uvs_if_they_are_usable) {
    const double isotropic = 700, bias = 700 / 2.0 + 40;
    const double slanted = 700 * (1 + 0.25) + 40 * 0.25; /* along x, and at 45 degrees */
    const struct {
        double map[2][2], stiffness;
    } cases[] = {{{{1, 1}, {-1, 1}}, bias},       {{{1, 1}, {1, -1}}, bias},     {{{9, 9}, {-0.01, 0.01}}, bias},
                 {{{1, -1}, {0, 1}}, slanted},    {{{0, 0}, {0, 0}}, isotropic}, {{{1, 1}, {2, 2}}, isotropic},
                 {{{1, 1}, {1, 1.01}}, isotropic}};
    for (size_t i = 0; i < CASES_COUNT(cases); i++)
        expect_percent(pull_of(swatch_weave(swatch_grid(2, 2, 0.3, 0.2, 0), cases[i].map), NULL, NULL),
                       cases[i].stiffness * 0.2 * 0.02, 2.5);
}

/* Cloth that is not woven bears shear by tension on one diagonal and compression on the other. This one is stiff enough
 * not to wrinkle. */
TEST(shear_is_as_given_if_woven_and_otherwise_half_of_stretch) {
    const char slid[] = "cloths.c.pins.jaw.motion.0.offset=[0,0,0.003];cloths.c.material.bend=0.02";
    for (int woven = 0; woven < 2; woven++) {
        swatch *cut = swatch_grid(2, 6, 0.3, 0.2, 0);
        trial run = swatch_open(woven ? swatch_weave(cut, SQUARE) : cut, PULLED, slid, NULL);
        trial_run_to(&run, 0.2);
        expect_percent(load_on(&run, FIXED, 2), (woven ? 40 : 350) * 0.2 * 0.01, 0.5);
        trial_close(&run);
    }
}

/* Wagner's tension field: only the diagonal in tension is left, so the modulus is a quarter of `stretch`. */
TEST(limp_cloth_that_is_not_woven_wrinkles_in_shear) {
    trial run = swatch_open(swatch_grid(2, 6, 0.3, 0.2, 0), PULLED,
                            "cloths.c.pins.jaw.motion.0.offset=[0,0,0.003];cloths.c.material.bend=0", NULL);
    trial_run_to(&run, 0.2);
    expect_percent(load_on(&run, FIXED, 2), 700 / 4.0 * 0.2 * 0.01, 1);
    trial_close(&run);
}

static const double BEAM_DROP = 0.3 * TRIAL_GRAVITY * 0.155 * 0.155 * 0.155 * 0.155 / (8 * 0.03);

static double drop_of(const swatch *cut) {
    trial run = swatch_open(cut, BEAM, NULL, NULL);
    trial_run_to(&run, 0.3);
    double drop = 0.5 - vectors_least(trial_vectors(&run, "cloths.c.position"), 1);
    trial_close(&run);
    return drop;
}

TEST(a_cantilever_droops_as_its_bend_says_on_even_oblong_and_jittered_meshes) {
    expect_percent(drop_of(swatch_grid(17, 4, 0.16, 0.03, 0)), BEAM_DROP, 1.5);
    expect_percent(drop_of(swatch_grid(17, 3, 0.16, 0.08, 0)), BEAM_DROP, 1.5);
    expect_percent(drop_of(swatch_weave(swatch_grid(17, 5, 0.16, 0.04, 0.25), ON_THE_BIAS)), BEAM_DROP, 3);
}

/* Far from its free sides, a plate bends the same whichever way its threads and its triangles run. */
TEST(a_slanted_sheet_is_as_stiff_in_bending_as_a_square_one) {
    for (int way = -1; way < 2; way += 2) {
        trial run = trial_vary(BEAM,
                               "cloths.c.material.bend=0.001;cloths.c.material.damping=200;cloths.c.shape={\"type\":"
                               "\"sheet\",\"origin\":[0.195,0.5,0.2],"
                               "\"u\":[0.07,0,%g],\"v\":[0,0,0.6],\"resolution\":[8,21]}",
                               0.04 * way);
        trial_run_to(&run, 0.6);
        expect_percent(0.5 - trial_vectors(&run, "cloths.c.position").at[8 * 10 + 7][1],
                       0.3 * TRIAL_GRAVITY * pow(0.065, 4) / (8 * 0.001), 3);
        trial_close(&run);
    }
}

TEST(a_row_of_slivers_is_no_crease) {
    swatch *cut = swatch_grid(17, 4, 0.16, 0.03, 0);
    for (int row = 0; row < 4; row++) cut->points[17 * row + 5][0] -= 0.0096;
    expect_percent(drop_of(cut), BEAM_DROP, 4);
}

/* The middle of a square membrane sags by 0.0737 x load x side² / tension. */
TEST(a_drum_sags_as_its_tension_says) {
    for (int woven = 0; woven < 2; woven++) {
        swatch *cut = swatch_grid(13, 13, 0.3, 0.3, 0.2);
        trial run = swatch_open(woven ? swatch_weave(cut, ON_THE_BIAS) : cut, DRUM, NULL, NULL);
        trial_run_to(&run, 0.3);
        double load = 0.5 * TRIAL_GRAVITY / (1.02 * 1.02), tension = 1000 * 0.02 / 1.02;
        expect_percent(0.5 - vectors_least(trial_vectors(&run, "cloths.c.position"), 1), 0.0737 * load * 0.09 / tension,
                       2);
        expect_percent(trial_pin_load(&run, 1), -load * 0.09, 0.1);
        trial_close(&run);
    }
}

/* Let go flat, it swings about its sag with an amplitude that fades at half the damping. */
TEST(damping_is_a_rate_on_a_mesh_too) {
    const char settings[] = "cloths.c.material.damping=8;time.fps=1000;gravity=[0,-1,0]";
    trial run = swatch_open(swatch_grid(13, 13, 0.3, 0.3, 0.2), DRUM, settings, NULL);
    double fastest[2] = {0}, period = 0.3 * sqrt(2 / (1000 * 0.02 * 1.02 / 0.5));
    while (trial_before(&run, 6 * period)) {
        double time = trial_stats(&run).time, speed = fabs(vectors_mean(trial_vectors(&run, "cloths.c.velocity"), 1));
        if (time < period || time > 5 * period) fastest[time > period] = fmax(fastest[time > period], speed);
    }
    expect_percent(2 * log(fastest[0] / fastest[1]) / (5 * period), 8, 12);
    trial_close(&run);
}

/* Its weight would stretch it by 60 % at the top. */
TEST(the_strain_limit_holds_and_the_substep_follows_it) {
    const char settings[] = "gravity=[40,0,0];cloths.c.pins.jaw=null;cloths.c.material.stretch=10;"
                            "cloths.c.material.shear=1;cloths.c.material.max_strain=0.08;cloths.c.material.damping=40";
    for (int woven = 0; woven < 2; woven++) {
        swatch *cut = swatch_grid(7, 4, 0.3, 0.2, 0.25);
        trial run = swatch_open(woven ? swatch_weave(cut, SQUARE) : cut, PULLED, settings, NULL);
        while (trial_before(&run, 0.6)) expect_below(world_cloth_stats_of(run.sim, 0).max_strain, 1.1 * 0.08);
        expect_between(world_cloth_stats_of(run.sim, 0).max_strain, 0.97 * 0.08, 0.08);
        expect_percent(load_on(&run, FIXED, 0), 0.5 * 0.06 * 40, 0.5);
        expect_below(vectors_rms(trial_vectors(&run, "cloths.c.velocity")), 1e-3);
        trial_close(&run);
    }
}

static swatch *spoilt(double second, double third) {
    swatch *cut = swatch_grid(13, 9, 0.3, 0.2, 0);
    for (int triangle = 30; triangle < 170; triangle += 29) swatch_split(cut, triangle, second, third);
    return cut;
}

/* Caps, caps of no area, needles, tiny edges, and vertices at one place. */
static const double FLAWS[][2] = {{0.5, 1e-3}, {0.5, 0}, {0.03, 0.03}, {1e-5, 1e-5}, {0, 0}};

TEST(slivers_change_neither_a_pull_nor_the_weight_and_hardly_the_substep) {
    double clean;
    pull_of(swatch_grid(13, 9, 0.3, 0.2, 0), NULL, &clean);
    for (size_t i = 0; i < 2 * CASES_COUNT(FLAWS); i++) {
        swatch *cut = spoilt(FLAWS[i / 2][0], FLAWS[i / 2][1]);
        trial run = swatch_open(i % 2 ? swatch_weave(cut, SQUARE) : cut, PULLED, "gravity=[0,0,-1]", NULL);
        trial_run_to(&run, 0.3);
        expect_percent(load_on(&run, FIXED, 0), 700 * 0.2 * 0.02, 1);
        expect_percent(trial_pin_load(&run, 2), -0.5 * 0.06, 0.5);
        expect_below(substeps_of(&run), 2 * clean);
        trial_close(&run);
    }
}

/* m/s: the rms speed 2 s after it is let go, crumpled at random to a third of its size. With no contact to stop them,
 * its triangles go through each other and turn inside out. */
static double speed_after_crumpling(const world_def *def, uint64_t seed) {
    const compute cpu = {.avx2 = compute_has_avx2()};
    lone_cloth lone;
    lone_cloth_open(&lone, def);
    solid *body = lone.solids.deformable;
    const node_set *nodes = body->nodes;
    for (int i = 0; i < 3 * nodes->count; i++) {
        double place = 0.35 + 0.3 * nodes_coordinate(nodes, i / 3, i % 3) + expect_random(&seed, -0.005, 0.005);
        nodes->position[i % 3][i / 3] = (int32_t)(place / nodes->unit);
    }
    integrator_begin_step(body, &lone.solids.surroundings, 0, 2, &(compute){0});
    for (double time = 0, damped = 0; time < 2;) {
        float length = body->model->find_forces(body->self, &cpu);
        float undamped = time - damped > 1e-3 ? (float)(time - damped) : 0;
        integrator_kick_and_drift(body, integrator_begin_substep(body, length, undamped, &cpu), &cpu);
        damped += undamped;
        time += length;
    }
    double sum = 0;
    for (int i = 0; i < 3 * nodes->count; i++) sum += pow(nodes->velocity[i % 3][i / 3], 2) / nodes->count;
    lone_cloth_close(&lone);
    return sqrt(sum);
}

TEST(crushed_slivers_gain_no_energy) {
    for (size_t i = 0; i < 6; i++) {
        swatch *cut = spoilt(FLAWS[i / 2][0], FLAWS[i / 2][1]);
        trial run = swatch_open(i % 2 ? swatch_weave(cut, SQUARE) : cut, PULLED,
                                "cloths.c.material.damping=3;cloths.c.pins={}", NULL);
        expect_below(speed_after_crumpling(world_definition(run.sim), i), 0.2);
        trial_close(&run);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pull_is_stretch_times_width_times_strain_on_any_mesh),
        cmocka_unit_test(the_weave_follows_the_uvs_if_they_are_usable),
        cmocka_unit_test(shear_is_as_given_if_woven_and_otherwise_half_of_stretch),
        cmocka_unit_test(limp_cloth_that_is_not_woven_wrinkles_in_shear),
        cmocka_unit_test(a_cantilever_droops_as_its_bend_says_on_even_oblong_and_jittered_meshes),
        cmocka_unit_test(a_slanted_sheet_is_as_stiff_in_bending_as_a_square_one),
        cmocka_unit_test(a_row_of_slivers_is_no_crease),
        cmocka_unit_test(a_drum_sags_as_its_tension_says),
        cmocka_unit_test(damping_is_a_rate_on_a_mesh_too),
        cmocka_unit_test(the_strain_limit_holds_and_the_substep_follows_it),
        cmocka_unit_test(slivers_change_neither_a_pull_nor_the_weight_and_hardly_the_substep),
        cmocka_unit_test(crushed_slivers_gain_no_energy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
