/* Twenty things that people do with water and cloth, on the default grid. Each scene is a file in everyday/, whose
 * description says what must happen. Loads are in N/m, as the scenes are 2D. */
#include "support/readings.h"
#include "support/workspace.h"

#include <stdio.h>
#include <stdlib.h>

static trial open_scene(const char *name) {
    char path[96];
    size_t size;
    (void)snprintf(path, sizeof path, "tests/physics/everyday/%s.json", name);
    char *text = workspace_read(path, &size);
    trial run = trial_open(text, NULL);
    free(text);
    return run;
}

static trial run_scene(const char *name, double seconds) {
    trial run = open_scene(name);
    trial_run_to(&run, seconds);
    return run;
}

/* The share of all the water that there has been, that is in a box now. */
static double share_in(trial *run, double left, double bottom, double right, double top) {
    const vectors water = trial_vectors(run, "liquid.position");
    const world_stats stats = trial_stats(run);
    int count = 0;
    for (int i = 0; i < water.count; i++)
        count += water.at[i][0] > left && water.at[i][0] < right && water.at[i][1] > bottom && water.at[i][1] < top;
    return count * stats.particle_volume / (stats.initial + stats.emitted);
}

static double share_above(trial *run, double height) { return share_in(run, -INFINITY, height, INFINITY, INFINITY); }

/* N/m: of this much water, in m², and this length of the cloth, in m. */
static double weight_of(const trial *run, double water, double length) {
    return TRIAL_GRAVITY * (1000 * water + world_definition(run->sim)->cloths->material.density * length);
}

/* N/m: downwards, on all the obstacles and pins, averaged over the frames from here to `seconds`. */
static double mean_support(trial *run, double seconds) {
    double sum = 0;
    int frames = 0;
    for (; trial_before(run, seconds); frames++) {
        sum -= trial_pin_load(run, 1);
        for (int i = 0; i < world_definition(run->sim)->obstacle_count; i++) {
            double force[3];
            world_obstacle_force(run->sim, i, force);
            sum -= force[1];
        }
    }
    return sum / frames;
}

/* ---- Bags ---- */

TEST(carry_a_bag) {
    trial run = run_scene("carry_a_bag", 1.5);
    expect_percent(mean_support(&run, 4), weight_of(&run, trial_stats(&run).free, 0.81), 3);
    expect_near(share_above(&run, 0.2), 1, 1e-6);
    trial_close(&run);
}

TEST(drop_a_bag) {
    trial run = run_scene("drop_a_bag", 3);
    expect_below(share_above(&run, 0.05), 0.1);
    trial_close(&run);
}

TEST(hang_a_water_balloon) {
    trial run = run_scene("hang_a_water_balloon", 1);
    expect_percent(mean_support(&run, 4), weight_of(&run, trial_stats(&run).free, 0.25), 3);
    expect_near(share_above(&run, 0.15), 1, 1e-6);
    trial_close(&run);
}

TEST(sit_on_a_waterbed) {
    trial run = run_scene("sit_on_a_waterbed", 2);
    expect_percent(mean_support(&run, 3), weight_of(&run, trial_stats(&run).free, 3.3), 5);
    expect_percent(readings_area_enclosed(&run, "cloths.c.position"), trial_stats(&run).free, 2);
    trial_close(&run);
}

TEST(scoop_with_a_tarp) {
    trial run = run_scene("scoop_with_a_tarp", 3);
    const double load = mean_support(&run, 5), held = share_above(&run, 0.5) * trial_stats(&run).free;
    expect_above(held, 0.9 * 0.18 * (0.4 + 0.447) / 2);
    expect_percent(load, weight_of(&run, held, 1.17), 5);
    trial_close(&run);
}

/* ---- Roofs, screens and liners ---- */

TEST(umbrella_in_rain) {
    trial run = open_scene("umbrella_in_rain");
    while (trial_before(&run, 2)) expect_below(share_in(&run, 0.45, 0, 1.17, 1), 0);
    expect_above(trial_stats(&run).drained, 0);
    trial_close(&run);
}

TEST(shake_an_umbrella) {
    trial run = run_scene("shake_an_umbrella", 0.5);
    expect_near(share_above(&run, 0.5), 1, 1e-6);
    trial_run_to(&run, 2.5);
    expect_below(share_above(&run, 0), 0.1);
    trial_close(&run);
}

TEST(tip_a_puddle_off_a_tent) {
    trial run = run_scene("tip_a_puddle_off_a_tent", 1);
    expect_above(share_above(&run, 0.7), 0.95);
    trial_run_to(&run, 5);
    expect_below(share_above(&run, 0), 0.1);
    trial_close(&run);
}

TEST(hose_a_screen) {
    trial run = run_scene("hose_a_screen", 0.5);
    expect_percent(trial_mean_pin_load(&run, 0, 1.5), 1000 * 0.04 * 3, 10);
    expect_below(share_in(&run, vectors_most(trial_vectors(&run, "cloths.c.position"), 0), 0, 1, 1), 0);
    trial_close(&run);
}

/* The tarp bulges, so the depth is measured. */
TEST(hold_back_a_flood) {
    trial run = run_scene("hold_back_a_flood", 1);
    double thrust = 0, depth = 0;
    while (trial_before(&run, 4)) {
        thrust += trial_pin_load(&run, 0) / 90;
        depth += share_in(&run, 0, 0, 0.6, 1) * trial_stats(&run).free / 0.6 / 90;
    }
    expect_percent(thrust, 1000 * TRIAL_GRAVITY * depth * depth / 2, 5);
    expect_below(share_in(&run, 0.7, 0, 2, 1), 0);
    trial_close(&run);
}

TEST(cover_a_pool) {
    trial run = run_scene("cover_a_pool", 5);
    expect_near(vectors_least(trial_vectors(&run, "cloths.c.position"), 1), 0.41, 2.0 / 64);
    expect_near(vectors_most(trial_vectors(&run, "cloths.c.position"), 1), 0.41, 2.0 / 64);
    expect_below(vectors_rms(trial_vectors(&run, "cloths.c.velocity")), 0.02);
    trial_close(&run);
}

TEST(line_a_pond) {
    trial run = run_scene("line_a_pond", 1);
    expect_percent(mean_support(&run, 4), weight_of(&run, trial_stats(&run).free, 1.97), 5);
    expect_near(share_above(&run, vectors_least(trial_vectors(&run, "cloths.c.position"), 1)), 1, 1e-6);
    trial_close(&run);
}

TEST(slide_on_a_tarp) {
    trial run = run_scene("slide_on_a_tarp", 0.5);
    const vectors velocity = trial_vectors(&run, "liquid.velocity");
    expect_between(hypot(vectors_mean(velocity, 0), vectors_mean(velocity, 1)) / (TRIAL_GRAVITY * 0.5 / 2), 0.85, 1);
    trial_close(&run);
}

/* ---- Sieves ---- */

TEST(strain_jam) {
    trial run = run_scene("strain_jam", 5);
    expect_percent(-log(share_above(&run, 0.253)), 0.15 * 5, 10);
    trial_close(&run);
}

TEST(filter_coffee) {
    trial run = open_scene("filter_coffee");
    while (trial_before(&run, 8)) expect_below(share_in(&run, 0, 0, 0.05, 1) + share_in(&run, 0.152, 0, 1, 1), 0);
    expect_below(share_above(&run, 0.09), 0.1);
    trial_close(&run);
}

TEST(lift_a_net) {
    trial run = run_scene("lift_a_net", 3);
    expect_above(vectors_least(trial_vectors(&run, "cloths.c.position"), 1), 0.5);
    expect_below(share_above(&run, 0.4), 0.01);
    trial_close(&run);
}

/* ---- Cloth that soaks ---- */

static double share_absorbed(const trial *run) { return trial_stats(run).absorbed / trial_stats(run).initial; }

TEST(mop_a_spill) {
    trial run = run_scene("mop_a_spill", 3);
    expect_above(share_absorbed(&run), 0.75);
    trial_close(&run);
}

TEST(hang_a_wet_towel) {
    trial run = run_scene("hang_a_wet_towel", 7.5);
    const double load = mean_support(&run, 8);
    expect_below(share_absorbed(&run), 0.9);
    expect_percent(load, weight_of(&run, trial_stats(&run).absorbed, 0.25), 3);
    trial_close(&run);
}

TEST(press_a_wet_towel) {
    trial run = run_scene("press_a_wet_towel", 2);
    expect_below(share_absorbed(&run), 2.0 / 3);
    trial_close(&run);
}

TEST(soak_jeans) {
    trial run = run_scene("soak_jeans", 3);
    expect_between(0.285 - vectors_mean(trial_vectors(&run, "cloths.c.position"), 1), 0.015, 0.03);
    trial_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(carry_a_bag),          cmocka_unit_test(drop_a_bag),
        cmocka_unit_test(hang_a_water_balloon), cmocka_unit_test(sit_on_a_waterbed),
        cmocka_unit_test(scoop_with_a_tarp),    cmocka_unit_test(umbrella_in_rain),
        cmocka_unit_test(shake_an_umbrella),    cmocka_unit_test(tip_a_puddle_off_a_tent),
        cmocka_unit_test(hose_a_screen),        cmocka_unit_test(hold_back_a_flood),
        cmocka_unit_test(cover_a_pool),         cmocka_unit_test(line_a_pond),
        cmocka_unit_test(slide_on_a_tarp),      cmocka_unit_test(strain_jam),
        cmocka_unit_test(filter_coffee),        cmocka_unit_test(lift_a_net),
        cmocka_unit_test(mop_a_spill),          cmocka_unit_test(hang_a_wet_towel),
        cmocka_unit_test(press_a_wet_towel),    cmocka_unit_test(soak_jeans),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
