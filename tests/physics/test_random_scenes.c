/* Random scenes of cloth, with liquid and without, keep every invariant in every frame. docs/building.md says how to
 * run more of them by hand. */
#include "support/crossings.h"
#include "support/invariants.h"
#include "support/random_scenes.h"
#include "support/seed_runs.h"

#include <stdlib.h>
#include <string.h>

/* ---- Seeds ---- */

static const seed_series HARSH = {.scene_of = random_scene, .is_harsh = true};

TEST(one_seed_of_each_kind_keeps_every_invariant) {
    for (uint64_t seed = 0; seed < RANDOM_SCENE_KINDS; seed++) assert_true(seed_is_sound(&HARSH, seed));
}

/* Piles of stiff, light cloth, in which moving a vertex to part two layers would load its springs. */
TEST(stiff_piles_gain_no_energy) {
    const uint64_t seeds[] = {48, 104, 188, 217};
    for (size_t i = 0; i < CASES_COUNT(seeds); i++) assert_true(seed_is_sound(&HARSH, seeds[i]));
}

/* Small pools of liquid that taut or whipping cloth lets go of, or meets. */
TEST(light_cloth_does_not_bat_liquid_away) {
    const uint64_t seeds[] = {336, 374, 504, 678, 790, 952};
    for (size_t i = 0; i < CASES_COUNT(seeds); i++) assert_true(seed_is_sound(&HARSH, seeds[i]));
}

/* ---- Each check can fail: a fault is planted in the second frame of a calm scene ---- */

/* clang-format off */
/* One drop over the middle of a sheet, whose border is free. */
static const char CALM[] = CASES_JSON({
    "domain": {"size": [0.5, 0.5, 0.5], "cell": 0.05}, "time": {"fps": 200},
    "fills": {"f": {"shape": {"type": "sphere", "center": [0.24, 0.32, 0.26], "radius": 0.001}}},
    "cloths": {"c": {"shape": {"type": "sheet", "origin": [0.1, 0.3, 0.1], "u": [0.3, 0, 0], "v": [0, 0, 0.3], "resolution": [4, 4]}}}});

static const char CALM_2D[] = CASES_JSON({
    "domain": {"size": [0.5, 0.5], "cell": 0.05}, "time": {"fps": 200},
    "fills": {"f": {"shape": {"type": "sphere", "center": [0.24, 0.32], "radius": 0.001}}},
    "cloths": {"c": {"shape": {"type": "strip", "points": [[0.1, 0.3], [0.4, 0.3]], "resolution": 4}}}});
/* clang-format on */

typedef struct {
    const char *tensor; /* or NULL */
    int row;
    float values[3];
    double emitted, drained; /* added to the ledger, in particles */
} planted;

static void expect_breach(const char *text, const char *settings, planted flaw, const char *kind) {
    trial run = trial_open(text, settings);
    invariants *watch = invariants_open(&run);
    assert_null(invariants_breach(watch, trial_stats(&run)));
    trial_run_to(&run, 0.005);
    if (flaw.tensor) memcpy((float *)trial_vectors(&run, flaw.tensor).at[flaw.row], flaw.values, sizeof flaw.values);
    world_stats ledger = trial_stats(&run);
    ledger.emitted += flaw.emitted * ledger.particle_volume;
    ledger.drained += flaw.drained * ledger.particle_volume;
    const char *found = invariants_breach(watch, ledger);
    if (!strstr(found ? found : "nothing", kind)) fail_msg("found %s, and not %s", found ? found : "nothing", kind);
    invariants_close(watch);
    trial_close(&run);
}

TEST(a_drop_that_is_put_through_the_cloth_is_noticed) {
    expect_breach(CALM, NULL, (planted){0}, "nothing");
    expect_breach(CALM, NULL, (planted){"liquid.position", .values = {0.24F, 0.299F, 0.26F}}, "crossing");
    expect_breach(CALM_2D, NULL, (planted){"liquid.position", .values = {0.24F, 0.299F, 0}}, "crossing");
}

TEST(a_drop_that_goes_round_the_border_is_not) {
    expect_breach(CALM, "fills.f.shape.center.0=0.09", (planted){"liquid.position", .values = {0.102F, 0.27F, 0.26F}},
                  "nothing");
    expect_breach(CALM_2D, "fills.f.shape.center.0=0.09", (planted){"liquid.position", .values = {0.102F, 0.27F, 0}},
                  "nothing");
}

TEST(cloth_that_is_put_through_itself_or_a_wall_is_noticed) {
    expect_breach(CALM, NULL, (planted){"cloths.c.position", .values = {0.1F, -0.01F, 0.1F}}, "beyond a wall");
    expect_breach(CALM_2D, "cloths.c.shape.points=[[0.2,0.25],[0.2,0.15],[0.3,0.15],[0.3,0.25]]",
                  (planted){"cloths.c.position", .values = {0.35F, 0.2F, 0}}, "1 within");
}

TEST(a_wrong_ledger_is_noticed) {
    expect_breach(CALM, NULL, (planted){.emitted = 0.01}, "astray");
    expect_breach(CALM, NULL, (planted){.emitted = 1, .drained = 1}, "drained from a closed room");
}

/* Liquid that passes through a sieve is no breach, but it shows what share of real crossings is seen. */
TEST(every_particle_that_drains_through_a_sieve_is_seen_to_cross) {
    trial run =
        trial_open(CALM, "fills.f.shape.radius=0.07;fills.f.shape.center.1=0.38;cloths.c.pins.rim.at=[\"border\"];"
                         "cloths.c.material={\"stretch\":300,\"permittivity\":100}");
    crossings *watch = crossings_open(&run, 0);
    int crossed = 0, under = 0;
    while (trial_before(&run, 0.2)) crossed += crossings_look(watch, NULL);
    uint8_t *odd = crossings_odd_rays(&run, 0);
    for (int i = 0; i < trial_stats(&run).particles; i++) under += (odd[i] & CROSSINGS_RAY(1, true)) != 0;
    assert_true(under > 20);
    assert_int_equal(crossed, under);
    free(odd);
    crossings_close(watch);
    trial_close(&run);
}

TEST(a_nan_is_noticed) {
    expect_breach(CALM, NULL, (planted){"cloths.c.velocity", 5, .values = {0, NAN, 0}}, "finite");
}

TEST(energy_from_nowhere_is_noticed_unless_the_scene_is_driven) {
    const planted kick = {"liquid.velocity", .values = {1, 0, 0}};
    expect_breach(CALM, NULL, kick, "energy");
    expect_breach(CALM, NULL, (planted){"cloths.c.velocity", 5, .values = {3, 0, 0}}, "energy");
    expect_breach(CALM, "air.wind=[1,0,0]", kick, "nothing");
}

int main(void) {
    int exit_status;
    if (seeds_run_by_hand(&HARSH, &exit_status)) return exit_status;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_seed_of_each_kind_keeps_every_invariant),
        cmocka_unit_test(stiff_piles_gain_no_energy),
        cmocka_unit_test(light_cloth_does_not_bat_liquid_away),
        cmocka_unit_test(a_drop_that_is_put_through_the_cloth_is_noticed),
        cmocka_unit_test(a_drop_that_goes_round_the_border_is_not),
        cmocka_unit_test(cloth_that_is_put_through_itself_or_a_wall_is_noticed),
        cmocka_unit_test(a_wrong_ledger_is_noticed),
        cmocka_unit_test(every_particle_that_drains_through_a_sieve_is_seen_to_cross),
        cmocka_unit_test(a_nan_is_noticed),
        cmocka_unit_test(energy_from_nowhere_is_noticed_unless_the_scene_is_driven),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
