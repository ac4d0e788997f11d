/* Threads that are solved: stiffness costs no substeps, and changes no answer. */
#include "solid/cloth/elastic/strain_limit.h"
#include "support/energy_audit.h"
#include "support/readings.h"

/* clang-format off */
/* A roof 3 m long, held at its two ends. */
static const char ROOF[] = CASES_JSON({
    "domain": {"size": [4, 1.5, 2], "cell": 0.1}, "gravity": [0, -300, 0], "time": {"fps": 10},
    "cloths": {"c": {"shape": {"type": "sheet", "origin": [0.5, 1, 0.5], "u": [3, 0, 0], "v": [0, 0, 1], "resolution": [31, 11]},
                     "material": {"density": 1, "shear": 5000, "damping": 30},
                     "pins": {"a": {"at": ["u-"]}, "b": {"at": ["u+"]}}}}});

static const char STRIP[] = CASES_JSON({
    "domain": {"size": [2, 3]}, "time": {"fps": 40}, "air": {"density": 0},
    "cloths": {"c": {"shape": {"type": "strip", "points": [[0.4, 1], [0.9, 0.55]], "resolution": 78},
                     "material": {"density": 0.4, "stretch": 3e5, "bend": 1e-5}}}});
/* clang-format on */

/* How many times more substeps explicit threads would have taken so far. */
static double saving_of(const trial *run) {
    return world_def_substep_rate(world_definition(run->sim)->cloths) * trial_stats(run).time /
           (double)world_profile_of(run->sim).cloth.substeps;
}

TEST(a_taut_roof_takes_no_more_substeps_however_stiff_it_is) {
    int64_t substeps[3];
    const double stretches[] = {1e5, 1e6, 1e7};
    for (size_t i = 0; i < CASES_COUNT(stretches); i++) {
        trial run =
            trial_vary(ROOF, "gravity.1=-9.81;cloths.c.prestress=500;cloths.c.material.stretch=%g", stretches[i]);
        trial_run_to(&run, 0.5);
        substeps[i] = world_profile_of(run.sim).cloth.substeps;
        assert_true(substeps[i] <= substeps[0]);
        if (i == 2) expect_above(saving_of(&run), 15);
        trial_close(&run);
    }
    expect_percent((double)substeps[2], (double)substeps[1], 20);
}

/* A shallow cable of span L under the load q has the tension T = (k q² L² / 24)^(1/3), and sags by q L² / (8 T). Along
 * the weft, the threads are solved by other code. */
TEST(a_loaded_roof_sags_and_pulls_as_its_stiffness_says) {
    const char *const ways[] = {"seed=0",
                                "cloths.c.shape={\"type\":\"sheet\",\"origin\":[0.5,1,0.5],\"u\":[0,0,1],\"v\":[3,0,0],"
                                "\"resolution\":[11,31]};cloths.c.pins.a.at=[\"v-\"];cloths.c.pins.b.at=[\"v+\"]"};
    for (size_t way = 0; way < CASES_COUNT(ways); way++)
        for (int power = 6; power <= 7; power++) {
            const double stretch = pow(10, power), tension = cbrt(stretch * 300 * 300 * 9 / 24);
            trial run = trial_vary(ROOF, "%s;cloths.c.material.stretch=%g", ways[way], stretch);
            trial_run_to(&run, 1);
            expect_above(saving_of(&run), 3);
            expect_percent(1 - vectors_least(trial_vectors(&run, "cloths.c.position"), 1), 300 * 9 / (8 * tension), 1);
            expect_percent(world_pin_stats_of(run.sim, 0, 0).force[0], tension, 1);
            expect_percent(((const float *)trial_cloth_tensor(&run, 0, "tension", NULL))[300], tension, 2);
            trial_close(&run);
        }
}

/* It grows by ρ g L² / (2 k). */
TEST(a_hanging_strip_stretches_by_its_weight) {
    trial run = trial_open(STRIP, "gravity=[0,-1000];cloths.c.shape.points=[[1,2],[1,1]];cloths.c.shape.resolution=21;"
                                  "cloths.c.material.damping=100;cloths.c.pins.p.at=[\"start\"]");
    trial_run_to(&run, 1);
    expect_above(saving_of(&run), 2);
    const double grown = 1 - vectors_least(trial_vectors(&run, "cloths.c.position"), 1), exact = 0.4 * 1000 / (2 * 3e5);
    expect_percent(grown, exact, 1.5);
    expect_percent(world_cloth_stats_of(run.sim, 0).max_strain, 0.4 * 1000 * 0.975 / 3e5, 0.5);
    trial_close(&run);
}

TEST(the_strain_limit_holds_in_a_solved_thread) {
    const double strains[] = {0.0085, 0.0095, 0.011};
    for (size_t i = 0; i < CASES_COUNT(strains); i++) {
        trial run = trial_vary(ROOF,
                               "gravity.1=0;cloths.c.material.stretch=1e6;cloths.c.material.max_strain=0.01;"
                               "cloths.c.pins.b.motion=[{\"time\":0.3,\"offset\":[%g,0,0]}]",
                               3 * strains[i]);
        trial_run_to(&run, 0.6);
        expect_above(saving_of(&run), 2);
        const strain_limit limit = strain_limit_of(&world_definition(run.sim)->cloths->material);
        wide stiffening;
        const double effective = strain_limit_apply(&limit, wide_splat((float)strains[i]), &stiffening)[0];
        expect_percent(world_pin_stats_of(run.sim, 0, 0).force[0], 1e6 * effective, 0.5);
        expect_percent(world_cloth_stats_of(run.sim, 0).max_strain, strains[i], 0.5);
        trial_close(&run);
    }
}

/* Its pull spreads by shear, so the threads round it have net forces and slip. Very short frames leave them explicit.
 */
TEST(a_hem_that_is_pulled_at_one_vertex_is_as_stiff_as_with_explicit_threads) {
    double forces[2];
    for (int i = 0; i < 2; i++) {
        trial run =
            trial_vary(ROOF,
                       "time.fps=%d;gravity.1=0;cloths.c.shape.u.0=1;cloths.c.shape.resolution=[15,15];"
                       "cloths.c.material={\"preset\":\"pvc\",\"damping\":100};"
                       "cloths.c.pins.b={\"vertices\":[119],\"motion\":[{\"time\":0.05,\"offset\":[0.0005,0,0]}]}",
                       i == 0 ? 10000 : 10);
        trial_run_to(&run, 0.3);
        forces[i] = world_pin_stats_of(run.sim, 0, 0).force[0];
        if (i == 0) expect_below(saving_of(&run), 1);
        trial_close(&run);
    }
    expect_percent(forces[1], forces[0], 3);
}

/* Tension raises the frequency of a zigzag, until it would resonate with bending forces that are reused. */
TEST(taut_cloth_comes_to_rest) {
    const char *const materials[] = {"\"denim\";cloths.c.prestress=20", "\"pvc\";cloths.c.prestress=2000"};
    for (size_t i = 0; i < CASES_COUNT(materials); i++)
        for (int vertices = 40; vertices <= 60; vertices += 10) {
            trial run = trial_vary(STRIP,
                                   "time.fps=30;cloths.c.shape.points=[[0.5,1],[1,1]];cloths.c.shape.resolution=%d;"
                                   "cloths.c.pins.p.at=[\"border\"];cloths.c.material=%s",
                                   vertices, materials[i]);
            trial_run_to(&run, 6);
            expect_below(vectors_rms(trial_vectors(&run, "cloths.c.velocity")), 0.003);
            trial_close(&run);
        }
}

/* ---- Sudden loads, which come before the slip time can follow ---- */

static void expect_no_gain(trial run, double seconds, double least_saving) {
    energy_audit audit = {0};
    while (trial_before(&run, seconds)) assert_null(energy_audit_breach(&audit, &run));
    expect_above(saving_of(&run), least_saving);
    trial_close(&run);
}

TEST(a_taut_strip_that_is_let_go_gains_no_energy) {
    expect_no_gain(trial_open(STRIP, "cloths.c.prestress=720;cloths.c.pins={\"a\":{\"at\":[\"start\"]},"
                                     "\"b\":{\"at\":[\"end\"],\"release\":0.2}}"),
                   0.4, 2);
}

TEST(a_strip_that_is_jerked_gains_no_energy) {
    expect_no_gain(
        trial_open(STRIP,
                   "domain.size=[0.45,0.6];time.fps=81;cloths.c.shape.points=[[0.1,0.18],[0.249,0.174]];"
                   "cloths.c.shape.resolution=19;cloths.c.material={\"density\":0.5,\"stretch\":38000,\"bend\":5e-5};"
                   "cloths.c.pins.a={\"at\":[\"start\"],\"motion\":[{\"time\":0.6,\"offset\":[0.057,0.035]}]}"),
        0.3, 2);
}

TEST(a_stiff_card_that_lands_on_its_edge_gains_no_energy) {
    for (int height = 2; height <= 8; height++)
        expect_no_gain(
            trial_vary(ROOF,
                       "gravity.1=-9.81;domain={\"size\":[0.1,0.15,0.1]};time.fps=400;cloths.c.pins=null;"
                       "cloths.c.material=\"pvc\";cloths.c.shape={\"type\":\"sheet\",\"origin\":[0.04,%g,0.03],"
                       "\"u\":[0,0.01,0.033],\"v\":[0,0.033,-0.01],\"resolution\":[12,10]}",
                       0.005 * height),
            0.12, 1.5);
}

/* A stiff scrap beside it sets the substep, which is then far shorter than the slip time. */
TEST(a_blow_gains_no_energy_when_something_else_shortens_the_substep) {
    expect_no_gain(
        trial_open(
            STRIP,
            "time.fps=50;cloths.c={\"shape\":{\"type\":\"strip\",\"points\":[[1,0.05],[1,0.55]],\"resolution\":6},"
            "\"material\":{\"density\":0.4,\"stretch\":1e7,\"bend\":1,\"damping\":0,\"friction\":0}};"
            "cloths.d={\"shape\":{\"type\":\"strip\",\"points\":[[1.001,0.3],[1.001,0.33]],\"resolution\":7},"
            "\"material\":{\"density\":0.4,\"stretch\":10,\"bend\":0.1,\"friction\":0},\"pins\":{\"p\":{\"at\":["
            "\"all\"]}}}"),
        0.2, 0);
}

/* The top of a strip that starts to rise at v pulls with its impedance √(k ρ) v, until the echo is back after 2.3 ms.
 */
TEST(short_frames_show_a_shock_truly) {
    trial run =
        trial_open(STRIP, "gravity=[0,0];time.fps=10000;cloths.c.shape.points=[[1,2],[1,1]];"
                          "cloths.c.pins.p={\"at\":[\"start\"],\"motion\":[{\"time\":0.1,\"offset\":[0,0.1]}]}");
    trial_run_to(&run, 0.0005);
    while (trial_before(&run, 0.002)) expect_percent(trial_pin_load(&run, 1), -sqrt(3e5 * 0.4), 5);
    trial_close(&run);
}

/* ---- Edits ---- */

/* The slip would be a strain of the top edge, worth a hundred times its load. */
TEST(a_new_pin_leaves_the_tension_as_it_was) {
    trial run = trial_open(
        STRIP, "cloths.c.shape.points=[[1,2],[1,1]];cloths.c.shape.resolution=21;"
               "cloths.c.material={\"stretch\":1e7,\"density\":4,\"damping\":100};cloths.c.pins.p.at=[\"start\"]");
    trial_run_to(&run, 1);
    trial_edit(&run, "{\"cloths\":{\"c\":{\"pins\":{\"q\":{\"at\":[\"all\"]}}}}}");
    trial_run_to(&run, 1.1);
    expect_percent(*(const float *)trial_cloth_tensor(&run, 0, "tension", NULL), 4 * TRIAL_GRAVITY * 0.975, 5);
    trial_close(&run);
}

TEST(a_softer_material_is_not_kicked_by_the_old_tension) {
    trial run = trial_open(
        ROOF, "gravity.1=-9.81;time.fps=30;cloths.c.material={\"preset\":\"pvc\",\"density\":20,\"damping\":30}");
    trial_run_to(&run, 1);
    trial_edit(&run, "{\"cloths\":{\"c\":{\"material\":\"silk\"}}}");
    /* No faster than if it fell. */
    assert_true(trial_before(&run, 2));
    expect_below(vectors_rms(trial_vectors(&run, "cloths.c.velocity")), TRIAL_GRAVITY / 30);
    trial_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_taut_roof_takes_no_more_substeps_however_stiff_it_is),
        cmocka_unit_test(a_loaded_roof_sags_and_pulls_as_its_stiffness_says),
        cmocka_unit_test(a_hanging_strip_stretches_by_its_weight),
        cmocka_unit_test(the_strain_limit_holds_in_a_solved_thread),
        cmocka_unit_test(a_taut_strip_that_is_let_go_gains_no_energy),
        cmocka_unit_test(a_strip_that_is_jerked_gains_no_energy),
        cmocka_unit_test(a_stiff_card_that_lands_on_its_edge_gains_no_energy),
        cmocka_unit_test(a_blow_gains_no_energy_when_something_else_shortens_the_substep),
        cmocka_unit_test(short_frames_show_a_shock_truly),
        cmocka_unit_test(a_hem_that_is_pulled_at_one_vertex_is_as_stiff_as_with_explicit_threads),
        cmocka_unit_test(taut_cloth_comes_to_rest),
        cmocka_unit_test(a_softer_material_is_not_kicked_by_the_old_tension),
        cmocka_unit_test(a_new_pin_leaves_the_tension_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
