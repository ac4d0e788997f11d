/* What an edit does to a running world. */
#include "support/trial.h"

#include <stdio.h>

/* clang-format off */
static const char TANK[] = CASES_JSON({
    "domain": {"size": [1, 1], "cell": 0.05}, "time": {"fps": 20},
    "sources": {"tap": {"shape": {"type": "sphere", "center": [0.5, 0.8], "radius": 0.06}, "rate": 0.1}}});

static const char RAG[] = CASES_JSON({
    "domain": {"size": [0.8, 0.8, 0.8], "cell": 0.04}, "time": {"fps": 20}, "air": {"density": 0},
    "cloths": {"c": {
        "shape": {"type": "sheet", "origin": [0.2, 0.5, 0.2], "u": [0.4, 0, 0], "v": [0, 0, 0.4], "resolution": [5, 5]},
        "material": {"density": 1, "stretch": 500, "shear": 50, "damping": 20},
        "pins": {"rim": {"at": ["corners"]}}}}});

static const char PUSHER[] = CASES_JSON({
    "domain": {"size": [1, 0.5], "cell": 0.025}, "time": {"fps": 20},
    "fills": {"pool": {"shape": {"type": "box", "min": [0, 0], "max": [1, 0.1]}}},
    "obstacles": {"gate": {"shape": {"type": "box", "min": [-0.5, -0.1], "max": [0.1, 0.6]}}}});
/* clang-format on */

static const double PARTICLE = 0.05 * 0.05 / 4; /* m², in the tank */

TEST(a_new_rate_counts_from_the_edit) {
    trial run = trial_open(TANK, NULL);
    trial_run_to(&run, 0.5);
    trial_edit(&run, CASES_JSON({"sources" : {"tap" : {"rate" : 0.3}}}));
    trial_run_to(&run, 0.7);
    expect_near(trial_stats(&run).emitted, 0.1 * 0.5 + 0.3 * 0.2, PARTICLE);
    trial_edit(&run, CASES_JSON({"sources" : {"tap" : {"rate" : 0}}}));
    trial_run_to(&run, 0.9);
    trial_edit(&run, CASES_JSON({
        "sources" :
            {"tap" : null, "b" : {"shape" : {"type" : "box", "min" : [ 0.1, 0.7 ], "max" : [ 0.3, 0.8 ]}, "rate" : 0.2}}
    }));
    trial_run_to(&run, 1);
    expect_near(trial_stats(&run).emitted, 0.11 + 0.2 * 0.1, 2 * PARTICLE);
    trial_close(&run);
}

TEST(a_trickle_that_is_edited_in_every_frame_still_flows) {
    trial run = trial_open(TANK, "sources.tap.rate=0.002");
    for (int frame = 0; trial_before(&run, 2); frame++)
        trial_edit(&run,
                   frame % 2 ? "{\"sources\":{\"tap\":{\"rate\":0.002}}}" : "{\"sources\":{\"tap\":{\"rate\":0.004}}}");
    expect_near(trial_stats(&run).emitted, 0.003 * 2, PARTICLE);
    trial_close(&run);
}

TEST(a_new_sink_drains_and_a_new_probe_reads) {
    trial run = trial_open(TANK, "sources.tap.stop=1");
    trial_run_to(&run, 1.5);
    trial_edit(&run, CASES_JSON({
        "probes" : {"all" : {"type" : "volume", "shape" : {"type" : "box", "min" : [ 0, 0 ], "max" : [ 1, 1 ]}}}
    }));
    trial_run_to(&run, 1.55);
    double value[3];
    world_probe_value(run.sim, 0, value);
    expect_near(value[0], 0.1, PARTICLE);
    trial_edit(&run,
               CASES_JSON({"sinks" : {"all" : {"shape" : {"type" : "box", "min" : [ 0, 0 ], "max" : [ 1, 1 ]}}}}));
    trial_run_to(&run, 1.6);
    expect_near(trial_stats(&run).drained, 0.1, PARTICLE);
    trial_close(&run);
}

TEST(an_edit_that_changes_nothing_changes_no_bit) {
    const char *moving = "cloths.tarp.pins.rim.motion=[{\"time\":1,\"offset\":[0,0.1,0],\"rotation\":[0,20,0]}]";
    trial plain = trial_open(CASES_TARP, moving), edited = trial_open(CASES_TARP, moving);
    trial_run_to(&plain, 0.3);
    while (trial_before(&edited, 0.3)) trial_edit(&edited, scene_resolved_json(edited.parsed));
    assert_int_equal(trial_digest(&edited), trial_digest(&plain));
    trial_close(&plain);
    trial_close(&edited);
}

TEST(the_pins_bear_a_new_gravity_and_a_new_density) {
    trial run = trial_open(RAG, NULL);
    trial_edit(&run, CASES_JSON({"gravity" : [ 0, -2, 0 ]}));
    trial_run_to(&run, 2);
    expect_percent(trial_mean_pin_load(&run, 1, 3), -0.16 * 2, 2);
    trial_edit(&run, CASES_JSON({"cloths" : {"c" : {"material" : {"density" : 3}}}}));
    trial_run_to(&run, 5);
    expect_percent(trial_mean_pin_load(&run, 1, 6), -0.16 * 3 * 2, 2);
    trial_close(&run);
}

static const float *vertex_of(trial *run, int vertex) { return trial_vectors(run, "cloths.c.position").at[vertex]; }

static int held_by(const trial *run, int pin) { return world_pin_stats_of(run->sim, 0, pin).vertices; }

static void grasp_at(trial *run, double x, double y, double z) {
    char patch[256];
    (void)snprintf(patch, sizeof patch,
                   "{\"cloths\":{\"c\":{\"pins\":{\"hand\":{\"region\":{\"type\":\"sphere\",\"center\":[%g,%g,%g],"
                   "\"radius\":0.005}}}}}}",
                   x, y, z);
    trial_edit(run, patch);
}

TEST(a_pin_grasps_what_is_there_now_and_keeps_it) {
    trial run = trial_open(RAG, NULL);
    trial_run_to(&run, 1);
    const float sagged = vertex_of(&run, 12)[1];
    expect_below(sagged, 0.49);
    grasp_at(&run, 0.4, 0.5, 0.4);
    trial_run_to(&run, 1.05);
    assert_int_equal(held_by(&run, 0), 0);
    const float *middle = vertex_of(&run, 12), height = middle[1];
    grasp_at(&run, middle[0], middle[1], middle[2]);
    trial_run_to(&run, 1.1);
    assert_true(held_by(&run, 0) == 1 && held_by(&run, 1) == 4);
    trial_edit(&run,
               CASES_JSON({"cloths" : {"c" : {"pins" : {"hand" : {"motion" : [ {"offset" : [ 0, 0.03, 0 ]} ]}}}}}));
    trial_run_to(&run, 1.15);
    expect_near(vertex_of(&run, 12)[1], height + 0.03, 1e-6);
    trial_edit(&run, CASES_JSON({"cloths" : {"c" : {"pins" : {"hand" : {"motion" : null}}}}}));
    trial_run_to(&run, 1.5);
    expect_near(vertex_of(&run, 12)[1], height + 0.03, 1e-6);
    trial_edit(&run, CASES_JSON({"cloths" : {"c" : {"pins" : null}}}));
    trial_run_to(&run, 2.5);
    expect_below(vectors_most(trial_vectors(&run, "cloths.c.position"), 1), 0.1);
    trial_close(&run);
}

TEST(a_vertex_goes_to_the_first_pin_by_name_and_is_not_handed_back) {
    trial run = trial_open(RAG, NULL);
    trial_edit(
        &run,
        CASES_JSON({"cloths" : {"c" : {"pins" : {"a" : {"vertices" : [ 0, 1 ]}, "z" : {"vertices" : [ 3, 4 ]}}}}}));
    trial_run_to(&run, 0.05);
    assert_true(held_by(&run, 0) == 2 && held_by(&run, 1) == 3 && held_by(&run, 2) == 1);
    trial_edit(&run, CASES_JSON({"cloths" : {"c" : {"pins" : {"a" : null}}}}));
    trial_run_to(&run, 0.1);
    assert_true(held_by(&run, 0) == 3 && held_by(&run, 1) == 1);
    trial_close(&run);
}

TEST(an_obstacle_that_is_set_moving_pushes_the_pool_along) {
    trial run = trial_open(PUSHER, NULL);
    trial_run_to(&run, 0.2);
    trial_edit(&run, CASES_JSON({"obstacles" : {"gate" : {"motion" : [ {"time" : 2.2, "offset" : [ 0.4, 0 ]} ]}}}));
    trial_run_to(&run, 1.2);
    const float *transform = trial_tensor(&run, "obstacles.gate.transform", NULL);
    expect_near(transform[3], 0.2, 1e-6);
    trial_edit(&run, CASES_JSON({"obstacles" : {"gate" : {"motion" : []}}}));
    trial_run_to(&run, 3);
    const vectors water = trial_vectors(&run, "liquid.position");
    expect_near(vectors_least(water, 0), 0.3, 0.01);
    expect_percent(vectors_mean(water, 1), 0.09 / 0.7 / 2, 5);
    trial_close(&run);
}

TEST(a_tap_that_is_added_to_a_dry_scene_loads_the_cloth_and_does_not_leak) {
    trial run = trial_open(RAG, "cloths.c.pins.rim.at=[\"border\"];cloths.c.prestrain=-0.2");
    trial_run_to(&run, 0.5);
    trial_edit(&run, CASES_JSON({
        "sources" : {
            "tap" : {
                "shape" : {"type" : "sphere", "center" : [ 0.4, 0.5, 0.4 ], "radius" : 0.04},
                "rate" : 0.002,
                "stop" : 1
            }
        }
    }));
    trial_run_to(&run, 2);
    expect_percent(trial_mean_pin_load(&run, 1, 3), -(0.16 / 0.64 + 1) * TRIAL_GRAVITY, 5);
    expect_above(vectors_least(trial_vectors(&run, "liquid.position"), 1), 0.25);
    trial_close(&run);
}

TEST(cloth_that_becomes_absorbent_starts_dry_and_one_that_stops_gives_it_all_back) {
    trial run = trial_open(CASES_STRIP, "cloths.band.wetness=1");
    const double initial = trial_stats(&run).initial;
    trial_edit(&run, CASES_JSON({"cloths" : {"band" : {"material" : {"absorbency" : 5}}}}));
    trial_run_to(&run, 0.6);
    const world_stats soaked = trial_stats(&run);
    assert_true(soaked.initial == initial);
    expect_above(soaked.absorbed, 3 * soaked.particle_volume);
    trial_edit(&run, CASES_JSON({"cloths" : {"band" : {"material" : {"absorbency" : 0}}}}));
    trial_run_to(&run, 1);
    const world_stats wrung = trial_stats(&run);
    expect_below(wrung.absorbed, 1.01 * wrung.particle_volume);
    expect_near(wrung.free + wrung.absorbed + wrung.drained, initial, 1e-12);
    assert_true(((const float *)trial_cloth_tensor(&run, 0, "wetness", NULL))[5] == 0);
    trial_close(&run);
}

TEST(new_friction_and_thickness_reach_contacts_that_are_already_made) {
    const char *on_a_table =
        "cloths.c.pins=null;cloths.c.material.friction=1;cloths.c.material.thickness=0.005;gravity=[2,-10,0];"
        "obstacles.t={\"shape\":" BOX("0,0,0", "0.8,0.497,0.8") ",\"friction\":1}";
    trial run = trial_open(RAG, on_a_table);
    trial_run_to(&run, 0.5);
    expect_near(vectors_mean(trial_vectors(&run, "cloths.c.velocity"), 0), 0, 1e-3);
    const double height = vectors_mean(trial_vectors(&run, "cloths.c.position"), 1) - 0.497;
    trial_edit(&run, CASES_JSON({"cloths" : {"c" : {"material" : {"friction" : 0.01, "thickness" : 0.01}}}}));
    trial_run_to(&run, 0.8);
    expect_percent(vectors_mean(trial_vectors(&run, "cloths.c.velocity"), 0), (2 - 0.1 * 10) * 0.3, 5);
    expect_percent(vectors_mean(trial_vectors(&run, "cloths.c.position"), 1) - 0.497, 2 * height, 5);
    trial_close(&run);
}

TEST(cloth_that_is_made_far_thicker_rises_gently) {
    trial run = trial_open(RAG, "cloths.c.pins=null;cloths.c.shape.resolution=[3,3];cloths.c.material.thickness=0.0003;"
                                "obstacles.t.shape=" BOX("0,0,0", "0.8,0.497,0.8"));
    trial_run_to(&run, 0.3);
    trial_edit(&run, CASES_JSON({"cloths" : {"c" : {"material" : {"thickness" : 0.04}}}}));
    while (trial_before(&run, 1)) expect_below(vectors_most(trial_vectors(&run, "cloths.c.position"), 1), 0.497 + 0.04);
    expect_above(vectors_least(trial_vectors(&run, "cloths.c.position"), 1), 0.497 + 0.018);
    trial_close(&run);
}

TEST(a_pin_that_is_due_to_let_go_hands_over) {
    trial run = trial_open(RAG, "cloths.c.pins.rim.release=0.15");
    trial_run_to(&run, 0.15);
    trial_edit(&run, CASES_JSON({
        "cloths" : {"c" : {"pins" : {"a" : {"at" : ["all"], "release" : 0.15}, "z" : {"at" : ["corners"]}}}}
    }));
    trial_run_to(&run, 0.2);
    assert_true(held_by(&run, 0) == 0 && held_by(&run, 1) == 0 && held_by(&run, 2) == 4);
    trial_close(&run);
}

TEST(a_turned_source_that_came_from_outside_can_be_stopped_and_reshaped) {
    trial run = trial_open(TANK, "gravity=[0,0];sources.tap.start=0.2;sources.tap.shape.center=[-1,0.5];"
                                 "sources.tap.motion=[{\"time\":0.1,\"offset\":[1.3,0],\"rotation\":90}]");
    trial_run_to(&run, 0.2);
    trial_edit(&run, CASES_JSON({"sources" : {"tap" : {"motion" : null, "shape" : {"center" : [ -0.6, 0.5 ]}}}}));
    trial_run_to(&run, 0.25);
    expect_near(vectors_mean(trial_vectors(&run, "liquid.position"), 0), 0.7, 0.02);
    expect_below(vectors_rms(trial_vectors(&run, "liquid.velocity")), 1e-3);
    trial_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_rate_counts_from_the_edit),
        cmocka_unit_test(a_trickle_that_is_edited_in_every_frame_still_flows),
        cmocka_unit_test(a_new_sink_drains_and_a_new_probe_reads),
        cmocka_unit_test(an_edit_that_changes_nothing_changes_no_bit),
        cmocka_unit_test(the_pins_bear_a_new_gravity_and_a_new_density),
        cmocka_unit_test(a_pin_grasps_what_is_there_now_and_keeps_it),
        cmocka_unit_test(a_vertex_goes_to_the_first_pin_by_name_and_is_not_handed_back),
        cmocka_unit_test(an_obstacle_that_is_set_moving_pushes_the_pool_along),
        cmocka_unit_test(a_tap_that_is_added_to_a_dry_scene_loads_the_cloth_and_does_not_leak),
        cmocka_unit_test(cloth_that_becomes_absorbent_starts_dry_and_one_that_stops_gives_it_all_back),
        cmocka_unit_test(new_friction_and_thickness_reach_contacts_that_are_already_made),
        cmocka_unit_test(cloth_that_is_made_far_thicker_rises_gently),
        cmocka_unit_test(a_pin_that_is_due_to_let_go_hands_over),
        cmocka_unit_test(a_turned_source_that_came_from_outside_can_be_stopped_and_reshaped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
