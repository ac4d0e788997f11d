/* What a world says about itself: its tensors, its clock and its size. */
#include "support/trial.h"

TEST(frame_k_is_at_k_over_fps_even_in_an_empty_world) {
    trial run = trial_open("{\"domain\":{\"size\":[1,1,1]},\"time\":{\"fps\":23.976}}", NULL);
    trial_run_to(&run, 100);
    assert_int_equal(trial_stats(&run).frame, 2398);
    expect_near(trial_stats(&run).time, 2398 / 23.976, 0);
    assert_int_equal(trial_vectors(&run, "liquid.position").count, 0);
    trial_close(&run);
}

/* The triangles face one way and add up to the sheet, 0.8 m square. */
TEST(a_sheets_triangles_tile_it_and_its_uv_follow_the_weave) {
    trial run = trial_open(CASES_TARP, "cloths.tarp.shape.resolution=[5,3]");
    int count;
    const int32_t(*corners)[3] = trial_tensor(&run, "cloths.tarp.triangles", &count);
    const float(*uv)[2] = trial_tensor(&run, "cloths.tarp.uv", NULL);
    vectors at = trial_vectors(&run, "cloths.tarp.position");
    assert_int_equal(count, 2 * 4 * 2);
    for (int i = 0; i < count; i++) {
        const float *a = at.at[corners[i][0]], *b = at.at[corners[i][1]], *c = at.at[corners[i][2]];
        expect_near(((b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2])) / 2, 0.64 / count, 1e-6);
    }
    for (int j = 0, vertex = 0; j < 3; j++)
        for (int i = 0; i < 5; i++, vertex++) {
            expect_near(uv[vertex][0], i / 4.0, 0);
            expect_near(uv[vertex][1], j / 2.0, 0);
            expect_near(at.at[vertex][0], 0.1 + 0.2 * i, 1e-6);
            expect_near(at.at[vertex][2], 0.1 + 0.4 * j, 1e-6);
        }
    trial_close(&run);
}

TEST(in_2d_liquid_lies_in_the_plane_and_a_strip_is_a_ribbon_round_it) {
    trial run = trial_open(CASES_STRIP, NULL);
    trial_run_to(&run, 0.3);
    const char *flat[] = {"liquid.position", "liquid.velocity", "cloths.band.velocity"};
    for (size_t i = 0; i < CASES_COUNT(flat); i++) {
        expect_near(vectors_least(trial_vectors(&run, flat[i]), 2), 0, 0);
        expect_near(vectors_most(trial_vectors(&run, flat[i]), 2), 0, 0);
    }
    vectors at = trial_vectors(&run, "cloths.band.position");
    assert_int_equal(at.count, 2 * 9);
    for (int i = 0; i < 9; i++) {
        assert_memory_equal(at.at[i], at.at[9 + i], 2 * sizeof(float));
        assert_true(at.at[i][2] > 0 && at.at[9 + i][2] == -at.at[i][2]);
    }
    expect_percent(vectors_mean(trial_vectors(&run, "cloths.band.pin_force"), 1) * at.count, trial_pin_load(&run, 1),
                   1e-4);
    trial_close(&run);
}

TEST(the_estimate_counts_the_particles_of_fills_and_sources) {
    trial run = trial_open(CASES_TARP,
                           "time.duration=0.2;fills.f.shape={\"type\":\"box\",\"min\":[-1,0,0],\"max\":[0.2,0.1,0.3]}");
    world_size size = world_def_estimate(world_definition(run.sim));
    expect_near(size.cells, 20 * 20 * 20, 0);
    expect_near(size.cloth_vertices, 9 * 9, 0);
    expect_near(size.starting_particles, trial_stats(&run).particles, 0);
    trial_run_to(&run, 0.2);
    expect_near(size.particles, trial_stats(&run).particles, 1);
    trial_close(&run);
}

/* With as much shear as stretch, solving the threads would gain nothing. */
TEST(the_formula_for_the_limit_gives_the_substeps_of_explicit_threads) {
    trial run = trial_open(CASES_TARP, "cloths.tarp.material={\"stretch\":20000,\"shear\":20000}");
    trial_run_to(&run, 0.2);
    expect_percent((double)world_profile_of(run.sim).cloth.substeps / 0.2,
                   world_def_substep_rate(world_definition(run.sim)->cloths), 15);
    trial_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frame_k_is_at_k_over_fps_even_in_an_empty_world),
        cmocka_unit_test(a_sheets_triangles_tile_it_and_its_uv_follow_the_weave),
        cmocka_unit_test(in_2d_liquid_lies_in_the_plane_and_a_strip_is_a_ribbon_round_it),
        cmocka_unit_test(the_estimate_counts_the_particles_of_fills_and_sources),
        cmocka_unit_test(the_formula_for_the_limit_gives_the_substeps_of_explicit_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
