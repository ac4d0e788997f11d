/* Liquid held in cloth: taken up, spread, drained and wrung out. */
#include "support/trial.h"

#include <stdio.h>
#include <stdlib.h>

/* clang-format off */
/* A fixed, upright sheet of 0.01 m², under water. */
static const char BATH[] = CASES_JSON({
    "domain": {"size": [0.16, 0.2, 0.08], "cell": 0.02}, "time": {"fps": 10},
    "fills": {"f": {"shape": {"type": "box", "min": [0, 0, 0], "max": [1, 0.18, 1]}}},
    "cloths": {"c": {
        "shape": {"type": "sheet", "origin": [0.03, 0.02, 0.043], "u": [0.1, 0, 0], "v": [0, 0.1, 0], "resolution": [11, 11]},
        "material": {"density": 0.2, "stretch": 0.1, "shear": 0, "bend": 0}, "pins": {"all": {"at": ["all"]}}}}});

/* Without weight or air, a drop meets a free strip. */
static const char IMPACT[] = CASES_JSON({
    "domain": {"size": [1.2, 1], "cell": 0.0125}, "gravity": [0, 0], "air": {"density": 0}, "time": {"fps": 10},
    "fills": {"f": {"shape": {"type": "sphere", "center": [0.25, 0.5], "radius": 0.004}, "velocity": [0.8, 0]}},
    "cloths": {"c": {
        "shape": {"type": "strip", "points": [[0.35, 0.4], [0.35, 0.6]], "resolution": 11},
        "material": {"density": 10, "stretch": 3000, "bend": 0.5, "absorbency": 500}}}});

/* One drop of 0.125 ml lands in the middle of a fixed, level sheet. */
static const char BLOTTER[] = CASES_JSON({
    "domain": {"size": [0.4, 0.04, 0.4], "cell": 0.01}, "time": {"fps": 10},
    "fills": {"f": {"shape": {"type": "sphere", "center": [0.2, 0.025, 0.2], "radius": 0.001}}},
    "cloths": {"c": {
        "shape": {"type": "sheet", "origin": [0.1, 0.013, 0.1], "u": [0.2, 0, 0], "v": [0, 0, 0.2], "resolution": [21, 21]},
        "material": {"stretch": 0.001, "shear": 0, "bend": 0, "absorbency": 1, "wicking": 2e-4},
        "pins": {"all": {"at": ["all"]}}}}});

/* A soaked strip hangs from one end, with no other liquid in the scene. */
static const char HANGING[] = CASES_JSON({
    "domain": {"size": [0.1, 0.2], "cell": 0.005, "open": ["y-"]}, "time": {"fps": 10},
    "cloths": {"c": {
        "shape": {"type": "strip", "points": [[0.05, 0.18], [0.05, 0.08]], "resolution": 21}, "wetness": 1,
        "material": {"density": 0.5, "stretch": 500, "bend": 0, "damping": 20, "absorbency": 3},
        "pins": {"top": {"at": ["start"]}}}}});

/* A small, soaked towel is held at both ends. */
static const char TOWEL[] = CASES_JSON({
    "domain": {"size": [0.4, 0.3, 0.2], "cell": 0.01, "open": ["y-"]}, "time": {"fps": 10},
    "cloths": {"c": {
        "shape": {"type": "sheet", "origin": [0.05, 0.2, 0.05], "u": [0.3, 0, 0], "v": [0, 0, 0.1], "resolution": [22, 8]},
        "material": {"preset": "towel", "stretch": 500, "shear": 10}, "wetness": 0.9,
        "pins": {"left": {"at": ["u-"]}, "right": {"at": ["u+"]}}}}});
/* clang-format on */

static const float *wetness_of(trial *run, int *count) { return trial_tensor(run, "cloths.c.wetness", count); }

/* Runs on, checking the ledger and the wetness in every frame. */
static world_stats run_balanced(trial *run, double seconds) {
    while (trial_before(run, seconds)) {
        const world_stats now = trial_stats(run);
        expect_percent(now.free + now.absorbed + now.drained, now.initial + now.emitted, 1e-10);
        assert_true(world_cloth_stats_of(run->sim, 0).absorbed == now.absorbed);
        int count;
        const float *wetness = wetness_of(run, &count);
        for (int i = 0; i < count; i++) assert_true(wetness[i] >= 0 && wetness[i] <= 1);
    }
    return trial_stats(run);
}

/* A particle is 1 ml. The vertices hold 0.02 ml in the first case, and 50 ml in the second. */
TEST(cloth_soaks_to_its_absorbency_whatever_a_particle_holds) {
    const struct {
        int side;
        double absorbency;
    } cases[] = {{31, 2}, {3, 20}};
    for (size_t i = 0; i < CASES_COUNT(cases); i++) {
        trial run = trial_vary(BATH, "cloths.c.shape.resolution=[%d,%d];cloths.c.material.absorbency=%g", cases[i].side,
                               cases[i].side, cases[i].absorbency);
        const double soaked = cases[i].absorbency * 1e-5;
        expect_between(run_balanced(&run, 0.6).absorbed, 0.99 * soaked - 1e-6, 1.0001 * soaked);
        trial_close(&run);
    }
}

/* Its fibres, of 1500 kg/m³, weigh a third of what they do in air. */
TEST(what_it_holds_weighs_nothing_under_water) {
    trial run = trial_open(BATH, "cloths.c.material.absorbency=5;cloths.c.wetness=1");
    trial_run_to(&run, 0.2);
    expect_percent(-trial_mean_pin_load(&run, 1, 0.5), 0.2 * 0.01 * TRIAL_GRAVITY / 3, 2);
    trial_close(&run);
}

TEST(a_drop_that_is_soaked_up_hands_over_its_momentum) {
    trial run = trial_open(IMPACT, NULL);
    const double water = 1000 * trial_stats(&run).free;
    assert_int_equal(run_balanced(&run, 0.5).particles, 0);
    const vectors velocity = trial_vectors(&run, "cloths.c.velocity");
    const float *wetness = wetness_of(&run, NULL);
    double momentum = 0;
    for (int i = 0; i < 11; i++) momentum += (10 + 500 * wetness[i]) * (i % 10 ? 0.02 : 0.01) * velocity.at[i][0];
    expect_percent(momentum, 0.8 * water, 1);
    trial_close(&run);
}

/* m²: the mean square distance of the held liquid from the middle of the blotter. Its vertices have equal areas. */
static double spread_of(trial *run) {
    const vectors position = trial_vectors(run, "cloths.c.position");
    const float *wetness = wetness_of(run, NULL);
    double sum = 0, total = 0;
    for (int i = 0; i < position.count; i++) {
        sum += wetness[i] * (pow(position.at[i][0] - 0.2, 2) + pow(position.at[i][2] - 0.2, 2));
        total += wetness[i];
    }
    return sum / total;
}

/* The spot is a soaked disc, whose mean square radius is its area over 2π. */
TEST(a_drop_that_fills_many_vertices_makes_a_round_spot) {
    trial run = trial_open(BLOTTER, "cloths.c.shape.resolution=[61,61];cloths.c.material.absorbency=0.1;"
                                    "cloths.c.material.wicking=0");
    assert_int_equal(run_balanced(&run, 0.2).particles, 0);
    expect_percent(spread_of(&run), 1.25e-7 / 1e-4 / (2 * M_PI), 15);
    trial_close(&run);
}

/* m²/s. The mean square distance grows as 4 D t. */
static double diffusivity(const char *settings) {
    trial run = trial_open(BLOTTER, settings);
    trial_run_to(&run, 0.4);
    double early = spread_of(&run);
    run_balanced(&run, 1);
    double rate = (spread_of(&run) - early) / (4 * 0.6);
    trial_close(&run);
    return rate;
}

/* The blotter as a mesh, sheared so that every triangle has an angle of 135 degrees. The caller frees it. */
static char *obtuse_mesh(void) {
    enum { SIDE = 21 };
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    fputs("cloths.c.shape={\"type\":\"mesh\",\"vertices\":[", out);
    for (int j = 0; j < SIDE; j++)
        for (int i = 0; i < SIDE; i++)
            fprintf(out, "%s[%g,0.013,%g]", i + j ? "," : "", 0.01 * (i + j), 0.1 + 0.01 * j);
    fputs("],\"triangles\":[", out);
    for (int low = 0; low < SIDE * (SIDE - 1); low++)
        if (low % SIDE < SIDE - 1)
            fprintf(out, "%s[%d,%d,%d],[%d,%d,%d]", low ? "," : "", low, low + 1, low + SIDE + 1, low, low + SIDE + 1,
                    low + SIDE);
    fputs("]}", out);
    fclose(out);
    return text;
}

TEST(wetness_spreads_at_the_given_diffusivity_on_any_mesh) {
    expect_percent(diffusivity(NULL), 2e-4, 1);
    expect_percent(diffusivity("cloths.c.shape.resolution=[51,15]"), 2e-4, 1);
    expect_percent(diffusivity("cloths.c.material.wicking=1e-5;time.fps=200"), 1e-5, 1);
    char *sheared = obtuse_mesh();
    expect_percent(diffusivity(sheared), 2e-4, 1);
    free(sheared);
}

TEST(the_greatest_diffusivity_evens_it_out_at_once) {
    trial run = trial_open(BLOTTER, "cloths.c.material.wicking=1");
    run_balanced(&run, 0.3);
    int count;
    const float *wetness = wetness_of(&run, &count);
    for (int i = 0; i < count; i++) expect_percent(wetness[i], 1.25e-7 / (0.04 * 1e-3), 0.1);
    trial_close(&run);
}

TEST(level_cloth_keeps_all_that_it_can_hold) {
    trial run = trial_open(BLOTTER, "fills.f=null;cloths.c.wetness=1");
    expect_percent(trial_stats(&run).initial, 0.04 * 1e-3, 1e-4);
    expect_percent(run_balanced(&run, 0.5).absorbed, 0.04 * 1e-3, 1e-4);
    trial_close(&run);
}

TEST(hanging_cloth_drips_from_its_hem_and_stays_damp) {
    trial run = trial_open(HANGING, NULL);
    int seen = 0;
    while (trial_before(&run, 20)) {
        vectors drips = trial_vectors(&run, "liquid.position");
        if (drips.count > 0) expect_below(vectors_most(drips, 1), 0.085);
        seen += drips.count;
    }
    assert_true(seen > 10);
    const world_stats end = run_balanced(&run, 21);
    const float *wetness = wetness_of(&run, NULL);
    expect_between(wetness[0], 0.4, 0.45);
    expect_between(wetness[20], 0.9, 1);
    expect_between(end.absorbed / end.initial, 0.4, 0.55);
    expect_near(end.emitted, 0, 0);
    expect_percent(-trial_pin_load(&run, 1), (0.5 * 0.1 + 1000 * end.absorbed) * TRIAL_GRAVITY, 2);
    trial_close(&run);
}

TEST(falling_cloth_does_not_drain) {
    trial run =
        trial_open(HANGING, "domain.origin=[0,-5];domain.size.1=5.2;cloths.c.pins.top=null;cloths.c.wetness=0.8");
    run_balanced(&run, 0.9);
    expect_near(wetness_of(&run, NULL)[4], 0.8, 0.02);
    trial_close(&run);
}

static double share_kept(const char *settings) {
    trial run = trial_open(TOWEL, settings);
    const world_stats end = run_balanced(&run, 1.5);
    trial_close(&run);
    return end.absorbed / end.initial;
}

TEST(twisting_wrings_it_out) {
    expect_above(share_kept(NULL), 0.97);
    expect_between(
        share_kept("cloths.c.pins.right.motion=[{\"time\":1,\"rotation\":[540,0,0],\"offset\":[-0.03,0,0]}]"), 0.3,
        0.7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cloth_soaks_to_its_absorbency_whatever_a_particle_holds),
        cmocka_unit_test(what_it_holds_weighs_nothing_under_water),
        cmocka_unit_test(a_drop_that_is_soaked_up_hands_over_its_momentum),
        cmocka_unit_test(a_drop_that_fills_many_vertices_makes_a_round_spot),
        cmocka_unit_test(wetness_spreads_at_the_given_diffusivity_on_any_mesh),
        cmocka_unit_test(the_greatest_diffusivity_evens_it_out_at_once),
        cmocka_unit_test(level_cloth_keeps_all_that_it_can_hold),
        cmocka_unit_test(hanging_cloth_drips_from_its_hem_and_stays_damp),
        cmocka_unit_test(falling_cloth_does_not_drain),
        cmocka_unit_test(twisting_wrings_it_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
