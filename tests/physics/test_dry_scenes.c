/* Random dry scenes from 1 cm to 100 m gain no energy, cross nothing, and do not fail. docs/building.md says how to run
 * more of them by hand. */
#include "support/dry_scenes.h"
#include "support/energy_audit.h"
#include "support/seed_runs.h"

static const seed_series DRY = {.scene_of = dry_scene};

TEST(each_family_preset_and_shape_keeps_every_invariant) {
    for (uint64_t seed = 0; seed < DRY_SCENE_KINDS; seed++) assert_true(seed_is_sound(&DRY, seed));
}

/* A stiff strip takes 9000 substeps a step, in each of which its pin's drift is rounded. */
TEST(a_pin_that_drags_stiff_cloth_pays_for_all_of_its_energy) { assert_true(seed_is_sound(&DRY, 432)); }

/* An edge of a stiff strip rocks on a narrow box, and so is suddenly well inside its gap. */
TEST(an_overlap_is_not_pushed_out_like_a_blow) { assert_true(seed_is_sound(&DRY, 622)); }

/* Thick, fine cloth lands on a spike. A contact that was dropped at its gap would be made again far inside it. */
TEST(a_face_keeps_its_contact_while_it_bears_a_load) { assert_true(seed_is_sound(&DRY, 396)); }

/* A heavy strip lands on a light one on a box, and the substep then grows. */
TEST(the_force_of_a_blow_is_not_given_again_for_longer) { assert_true(seed_is_sound(&DRY, 1467)); }

/* A scrap of towel, as thick as its edges are long, tips over a small ball. */
TEST(an_edge_does_not_push_its_own_gap_open) { assert_true(seed_is_sound(&DRY, 1285)); }

/* ---- The audit can fail, and counts work ---- */

/* clang-format off */
static const char FALLING[] = CASES_JSON({
    "domain": {"size": [0.9, 2]}, "time": {"fps": 50}, "air": {"density": 0},
    "cloths": {"c": {"shape": {"type": "strip", "points": [[0.3, 1], [0.6, 1]], "resolution": 7}, "material": "cotton"}}});
/* clang-format on */

static const double MASS = 0.175 * 0.3 * 2 / 64; /* kg, one cell deep */

/* Whether it finds a breach within 0.3 s. */
static bool is_breached(const char *settings, energy_audit *audit) {
    trial run = trial_open(FALLING, settings);
    *audit = (energy_audit){0};
    bool found = false;
    while (trial_before(&run, 0.3)) found |= energy_audit_breach(audit, &run) != NULL;
    trial_close(&run);
    return found;
}

/* But for its velocity, which is half a substep behind: m g v δt / 2, with δt at most 1/96 of the fall time. */
TEST(a_free_fall_balances) {
    energy_audit audit;
    assert_false(is_breached(NULL, &audit));
    const double substep = sqrt(0.3 / TRIAL_GRAVITY) / 96;
    expect_between(audit.least_balance, -MASS * TRIAL_GRAVITY * TRIAL_GRAVITY * 0.3 * substep / 2, 0);
}

TEST(what_an_updraught_gives_is_noticed) {
    energy_audit audit;
    assert_true(is_breached("air={\"wind\":[0,2]}", &audit));
}

/* Each raises the strip at 1 m/s, with a force that takes it from rest. */
TEST(the_work_of_pins_and_obstacles_is_counted) {
    const char *const lifts[] = {
        "cloths.c.pins.hand={\"at\":[\"start\",\"end\"],\"motion\":[{\"time\":0.3,\"offset\":[0,0.3]}]}",
        "obstacles.o={\"shape\":" BOX("0.2,0.9", "0.7,0.997") ",\"motion\":[{\"time\":0.3,\"offset\":[0,0.3]}]}"};
    for (size_t i = 0; i < CASES_COUNT(lifts); i++) {
        energy_audit audit;
        assert_false(is_breached(lifts[i], &audit));
        expect_percent(audit.work, MASS * (TRIAL_GRAVITY * 0.3 + 1), 10);
    }
}

int main(void) {
    int exit_status;
    if (seeds_run_by_hand(&DRY, &exit_status)) return exit_status;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_family_preset_and_shape_keeps_every_invariant),
        cmocka_unit_test(a_pin_that_drags_stiff_cloth_pays_for_all_of_its_energy),
        cmocka_unit_test(an_overlap_is_not_pushed_out_like_a_blow),
        cmocka_unit_test(a_face_keeps_its_contact_while_it_bears_a_load),
        cmocka_unit_test(the_force_of_a_blow_is_not_given_again_for_longer),
        cmocka_unit_test(an_edge_does_not_push_its_own_gap_open),
        cmocka_unit_test(a_free_fall_balances),
        cmocka_unit_test(what_an_updraught_gives_is_noticed),
        cmocka_unit_test(the_work_of_pins_and_obstacles_is_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
