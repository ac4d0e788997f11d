/* The ledgers of a checked build put each change down to the stage that made it. */
#include "support/trial.h"

#include <string.h>

static const char BLOB[] = CASES_JSON({
    "domain" : {"size" : [ 0.6, 2, 0.6 ], "cell" : 0.025},
    "fills" : {"blob" : {"shape" : {"type" : "sphere", "center" : [ 0.3, 1.7, 0.3 ], "radius" : 0.1}}}
});

static const char BAND[] = CASES_JSON({
    "domain" : {"size" : [ 1, 1 ], "cell" : 0.02},
    "air" : {"density" : 0},
    "cloths" : {
        "band" : {
            "shape" : {"type" : "strip", "points" : [ [ 0.2, 0.6 ], [ 0.8, 0.6 ] ], "resolution" : 31},
            "material" : {"preset" : "tarp", "stretch" : 2000},
            "pins" : {"left" : {"at" : ["start"]}, "right" : {"at" : ["end"]}}
        }
    }
});

#define TAP "sources.tap={\"shape\":{\"type\":\"sphere\",\"center\":[0.5,0.75],\"radius\":0.04},\"rate\":0.02}"

static double in_stage(const trial *run, const char *name, int item) {
    for (int stage = 0; stage < WORLD_STAGES; stage++)
        if (strcmp(world_stage_name(stage), name) == 0) return world_ledger_of(run->sim)->change[stage][item];
    fail_msg("there is no stage %s", name);
    return NAN;
}

static double in_all(const trial *run, int item) {
    double sum = 0;
    for (int stage = 0; stage < WORLD_STAGES; stage++) sum += world_ledger_of(run->sim)->change[stage][item];
    return sum;
}

static double momentum_accounted(const trial *run, int axis) {
    return in_all(run, LEDGER_LIQUID_MOMENTUM + axis) + in_all(run, LEDGER_SOLID_MOMENTUM + axis) +
           in_all(run, LEDGER_SUPPORT_IMPULSE + axis);
}

/* Symplectic Euler falls ½ g t Δt too far, so in N steps it loses a part in N more height than it gains in speed. */
TEST(a_falling_blob_gets_its_momentum_with_gravity_and_trades_height_for_speed) {
    trial run = trial_open(BLOB, NULL);
    trial_run_to(&run, 0.4);
    const double mass = 1000 * trial_stats(&run).free, speed = TRIAL_GRAVITY * 0.4;
    expect_percent(world_ledger_of(run.sim)->gravity_impulse[1], -mass * speed, 1e-3);
    expect_percent(in_all(&run, LEDGER_LIQUID_MOMENTUM + 1), -mass * speed, 0.1);
    expect_percent(in_stage(&run, "to_grid", LEDGER_LIQUID_MOMENTUM + 1), -mass * speed, 1);
    expect_near(in_stage(&run, "pressure", LEDGER_LIQUID_MOMENTUM + 1), 0, 1e-3 * mass * speed);
    expect_percent(in_all(&run, LEDGER_LIQUID_KINETIC), mass * speed * speed / 2, 0.2);
    const double steps = (double)world_profile_of(run.sim).steps;
    expect_percent(in_stage(&run, "to_particles", LEDGER_POTENTIAL), -mass * speed * speed / 2 * (1 + 1 / steps), 1);
    trial_close(&run);
}

TEST(the_pressure_takes_away_what_gravity_gives_a_pool) {
    trial run = trial_open(BLOB, "fills.blob.shape={\"type\":\"box\",\"min\":[0,0,0],\"max\":[0.6,0.2,0.6]}");
    trial_run_to(&run, 0.2);
    const double weight = 1000 * trial_stats(&run).free * TRIAL_GRAVITY * 0.2;
    expect_percent(in_stage(&run, "to_grid", LEDGER_LIQUID_MOMENTUM + 1), -weight, 0.1);
    expect_percent(in_stage(&run, "pressure", LEDGER_LIQUID_MOMENTUM + 1), weight, 0.1);
    expect_near(in_all(&run, LEDGER_LIQUID_MOMENTUM + 1), 0, 0.01 * weight);
    trial_close(&run);
}

TEST(pins_take_the_weight_of_a_band_even_if_one_lets_go_within_a_frame) {
    trial run = trial_open(BAND, "cloths.band.pins.right.release=0.21");
    trial_run_to(&run, 0.4);
    const double weight = world_ledger_of(run.sim)->gravity_impulse[1];
    expect_percent(momentum_accounted(&run, 1), weight, 0.5);
    expect_near(momentum_accounted(&run, 0), 0, -0.005 * weight);
    expect_between(in_stage(&run, "cloth", LEDGER_SUPPORT_IMPULSE + 1) / weight, 0.4, 0.9);
    trial_close(&run);
}

/* The pin draws it out by 2 %, slowly. The ledger has a 2D scene one cell deep. */
TEST(a_stretched_band_stores_its_elastic_energy) {
    trial run = trial_open(BAND, "gravity=[0,0];cloths.band.pins.right.motion=[{\"time\":0.5,\"offset\":[0.012,0]}]");
    trial_run_to(&run, 0.7);
    expect_percent(in_stage(&run, "cloth", LEDGER_ELASTIC), 2000 * 0.02 * 0.02 / 2 * 0.6 * 0.02, 0.5);
    trial_close(&run);
}

TEST(volume_comes_from_sources_and_moves_by_soaking_and_drips) {
    trial run = trial_open(
        BAND,
        TAP ";cloths.band.material={\"preset\":\"towel\"};cloths.band.wetness=0.6;"
            "cloths.band.material.absorbency=10;cloths.band.shape.points=[[0.3,0.7],[0.7,0.3]];domain.open=[\"y-\"]");
    const double absorbed_at_first = trial_stats(&run).absorbed;
    trial_run_to(&run, 4);
    const world_stats stats = trial_stats(&run);
    const double depth = 0.02, exact = 1e-4; /* per cent */
    assert_true(in_stage(&run, "soaking", LEDGER_ABSORBED_VOLUME) > 0 &&
                in_stage(&run, "drips", LEDGER_FREE_VOLUME) > 0);
    assert_true(stats.drained > 0);
    expect_percent(in_stage(&run, "sources", LEDGER_FREE_VOLUME), stats.emitted * depth, exact);
    expect_percent(absorbed_at_first * depth + in_all(&run, LEDGER_ABSORBED_VOLUME), stats.absorbed * depth, exact);
    expect_percent(in_all(&run, LEDGER_FREE_VOLUME), stats.free * depth, exact);
    expect_percent(in_stage(&run, "soaking", LEDGER_FREE_VOLUME), -in_stage(&run, "soaking", LEDGER_ABSORBED_VOLUME),
                   exact);
    expect_percent(in_stage(&run, "drips", LEDGER_FREE_VOLUME), -in_stage(&run, "drips", LEDGER_ABSORBED_VOLUME),
                   exact);
    expect_percent(in_stage(&run, "sort", LEDGER_FREE_VOLUME), -stats.drained * depth, exact);
    trial_close(&run);
}

/* The trough is deep, so that none spills: the walls' load is in no ledger. */
TEST(the_weight_of_a_pond_reaches_the_pins) {
    trial run = trial_open(BAND, "cloths.band.shape.points=[[0.3,0.8],[0.3,0.4],[0.7,0.4],[0.7,0.8]];"
                                 "cloths.band.material.damping=10;"
                                 "fills.w.shape={\"type\":\"box\",\"min\":[0.31,0.41],\"max\":[0.69,0.52]}");
    trial_run_to(&run, 2);
    expect_percent(momentum_accounted(&run, 1), world_ledger_of(run.sim)->gravity_impulse[1], 2);
    trial_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_falling_blob_gets_its_momentum_with_gravity_and_trades_height_for_speed),
        cmocka_unit_test(the_pressure_takes_away_what_gravity_gives_a_pool),
        cmocka_unit_test(pins_take_the_weight_of_a_band_even_if_one_lets_go_within_a_frame),
        cmocka_unit_test(a_stretched_band_stores_its_elastic_energy),
        cmocka_unit_test(volume_comes_from_sources_and_moves_by_soaking_and_drips),
        cmocka_unit_test(the_weight_of_a_pond_reaches_the_pins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
