/* Cloth bears no more compression than it takes to buckle it, however coarse its mesh, and comes to rest. */
#include "support/swatch.h"

#include <stdio.h>

/* clang-format off */
/* One cell, 0.3 by 0.2 m, whose every vertex is held. It is pushed 10 % shorter. */
static const char PUSHED[] = CASES_JSON({
    "domain": {"size": [1, 1, 1]}, "gravity": [0, 0, 0], "time": {"fps": 20},
    "cloths": {"c": {
        "shape": {"type": "sheet", "origin": [0.2, 0.5, 0.3], "u": [0.3, 0, 0], "v": [0, 0, 0.2], "resolution": [2, 2]},
        "material": {"density": 0.5, "stretch": 700, "shear": 40, "bend": 0.05},
        "pins": {"fixed": {"region": {"type": "box", "min": [0, 0, 0], "max": [0.2, 1, 1]}},
                 "jaw": {"region": {"type": "box", "min": [0.5, 0, 0], "max": [1, 1, 1]},
                         "motion": [{"time": 0.1, "offset": [-0.03, 0, 0]}]}}}}});

/* The swatches lie level, so gravity along x drops them edge on. They fall 0.2 m. */
static const char DROPPED[] = CASES_JSON({
    "domain": {"size": [0.6, 1, 1]}, "gravity": [-9.81, 0, 0], "time": {"fps": 50},
    "cloths": {"c": {
        "shape": {"type": "sheet", "origin": [0.2, 0.5, 0.3], "u": [0.15, 0, 0], "v": [0, 0, 0.12], "resolution": [9, 7]},
        "material": "cotton"}}});

/* Small enough that bending is nearly as stiff as stretch. */
static const char SCRAP[] = CASES_JSON({
    "domain": {"size": [0.012, 0.012, 0.012]}, "time": {"fps": 200},
    "cloths": {"c": {
        "shape": {"type": "sheet", "origin": [0.002, 0.003, 0.002], "u": [0.008, 0, 0], "v": [0, 0, 0.007], "resolution": [9, 9]},
        "material": "tarp"}}});
/* clang-format on */

static const double SQUARE[2][2] = {{1, 0}, {0, 1}};

/* N/m. */
static double thrust_of(trial run) {
    trial_run_to(&run, 0.2);
    const double thrust = -world_pin_stats_of(run.sim, 0, 0).force[0] / 0.2;
    trial_close(&run);
    return thrust;
}

TEST(a_compressed_element_pushes_with_eulers_load) {
    const double along_its_length = M_PI * M_PI * 0.05 / (0.3 * 0.3), by_its_area = M_PI * M_PI * 0.05 / (0.3 * 0.2);
    expect_percent(thrust_of(trial_open(PUSHED, NULL)), along_its_length, 0.5);
    expect_percent(thrust_of(swatch_open(swatch_weave(swatch_grid(2, 2, 0.3, 0.2, 0), SQUARE), PUSHED, NULL, NULL)),
                   along_its_length, 0.5);
    expect_percent(thrust_of(swatch_open(swatch_grid(2, 2, 0.3, 0.2, 0), PUSHED, NULL, NULL)), by_its_area, 0.5);
}

TEST(a_plate_that_is_too_stiff_to_buckle_keeps_hookes_law) {
    expect_percent(thrust_of(trial_open(PUSHED, "cloths.c.material.bend=2")), 700 * 0.1, 0.5);
}

/* An elastic plate comes back up by over half of its drop. */
TEST(a_rag_that_is_dropped_edge_on_stays_down) {
    for (int kind = 0; kind < 3; kind++) {
        swatch *cut = swatch_grid(9, 7, 0.15, 0.12, 0.2);
        trial run = kind == 0 ? trial_open(DROPPED, NULL)
                              : swatch_open(kind == 1 ? swatch_weave(cut, SQUARE) : cut, DROPPED, NULL, NULL);
        double lowest = INFINITY, height = 0;
        while (trial_before(&run, 0.8)) {
            height = vectors_mean(trial_vectors(&run, "cloths.c.position"), 0);
            lowest = fmin(lowest, height);
            expect_below(height - lowest, 0.1 * 0.2);
        }
        expect_below(height, 0.15 / 4); /* standing, it would be at half its length */
        trial_close(&run);
    }
}

/* Its blow is over in a few ms, which at the lower frame rates can be within one step. */
TEST(a_fine_rag_stays_down_at_any_frame_rate) {
    const char *const rates[] = {"30", "50", "60", "1000"};
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++) {
        char changes[160];
        snprintf(changes, sizeof changes,
                 "time.fps=%s;cloths.c.shape.u=[0.08,0,0];cloths.c.shape.v=[0,0,0.02];cloths.c.shape.resolution=[27,7]",
                 rates[i]);
        trial run = trial_open(DROPPED, changes);
        double lowest = INFINITY;
        while (trial_before(&run, 0.4)) {
            const double height = vectors_mean(trial_vectors(&run, "cloths.c.position"), 0);
            lowest = fmin(lowest, height);
            expect_below(height - lowest, 0.1 * 0.2);
        }
        trial_close(&run);
    }
}

/* Friction keeps it flat and wrinkled. */
TEST(slack_cloth_on_a_floor_comes_to_rest) {
    trial run =
        trial_open(DROPPED, "gravity=[0,-9.81,0];cloths.c.material=\"silk\";cloths.c.prestrain=-0.05;cloths.c.shape."
                            "origin=[0.05,0.001,0.2];"
                            "cloths.c.shape.u=[0.5,0,0];cloths.c.shape.v=[0,0,0.5];cloths.c.shape.resolution=[11,11]");
    trial_run_to(&run, 2);
    while (trial_before(&run, 3)) expect_below(vectors_rms(trial_vectors(&run, "cloths.c.velocity")), 1e-3);
    trial_close(&run);
}

/* It lands at 0.24 m/s. */
TEST(a_small_stiff_scrap_lands_and_lies_still) {
    const char *meshes[] = {"[7,7]", "[9,9]", "[12,11]", "[16,15]"};
    for (size_t i = 0; i < CASES_COUNT(meshes); i++) {
        trial run = trial_vary(SCRAP, "cloths.c.shape.resolution=%s", meshes[i]);
        trial_run_to(&run, 0.06);
        expect_below(vectors_rms(trial_vectors(&run, "cloths.c.velocity")), 0.01);
        trial_close(&run);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_compressed_element_pushes_with_eulers_load),
        cmocka_unit_test(a_plate_that_is_too_stiff_to_buckle_keeps_hookes_law),
        cmocka_unit_test(a_rag_that_is_dropped_edge_on_stays_down),
        cmocka_unit_test(a_fine_rag_stays_down_at_any_frame_rate),
        cmocka_unit_test(slack_cloth_on_a_floor_comes_to_rest),
        cmocka_unit_test(a_small_stiff_scrap_lands_and_lies_still),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
