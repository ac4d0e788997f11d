/* A mesh is sewn to be simulated, keeps its shape, and is shown as it was given. */
#include "support/swatch.h"

#include <string.h>

/* clang-format off */
static const char LOOSE[] = CASES_JSON({
    "domain": {"size": [1, 1, 1]}, "time": {"fps": 20}, "air": {"density": 0},
    "cloths": {"c": {"material": {"density": 0.5, "stretch": 300, "shear": 40, "bend": 1e-3, "damping": 30}}}});

/* Two squares that meet along an edge, each with its own vertices; vertex 4 is not used. */
static const char PANELS[] =
    "v 0.2 0.5 0.2\nv 0.3 0.5 0.2\nv 0.3 0.5 0.3\nv 0.2 0.5 0.3\nv 0.9 0.9 0.9\n"
    "v 0.3 0.5 0.2\nv 0.4 0.5 0.2\nv 0.4 0.5 0.3\nv 0.3 0.5 0.3\nv 0.35 0.5 0.2\n"
    "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nvt 5 0\nvt 4 0\nvt 4 1\nvt 5 1\n"
    "f 1/1 2/2 3/3\nf 1/1 3/3 4/4\nf 6/5 8/7 7/6\nf 6/5 8/7 9/8\nf 3 1 2\nf 6 10 7\nf 2 6 3\n";

static const char SEWN[] = CASES_JSON({
    "domain": {"size": [1, 1, 1]}, "time": {"fps": 10},
    "cloths": {"c": {"shape": {"type": "mesh", "file": "panels.obj"}, "material": {"density": 2, "damping": 30},
                     "pins": {"seam": {"vertices": [5, 2, 4]}, "top": {"vertices": [0, 3]}}}},
    "probes": {"p": {"type": "vertex", "cloth": "c", "index": 7}}});
/* clang-format on */

static drench_status load_panels(const void *context, const char *name, size_t most, attachment *out, fault *why) {
    (void)context, (void)name, (void)most, (void)why;
    out->bytes = (void *)strdup(PANELS);
    out->size = strlen(PANELS);
    return DRENCH_OK;
}

static trial open_sewn(void) {
    trial run = {0};
    scene_report report = {0};
    fault why;
    assert_int_equal(
        scene_parse_with(SEWN, strlen(SEWN), NULL, 0, &(scene_files){.load = load_panels}, &run.parsed, &report),
        DRENCH_OK);
    assert_int_equal(report.warning_count, 0);
    scene_report_clear(&report);
    assert_int_equal(world_create(scene_definition(run.parsed), &(world_options){0}, &run.sim, &why), DRENCH_OK);
    run.tensors = calloc((size_t)world_tensor_count(run.sim), sizeof *run.tensors);
    return run;
}

TEST(a_file_is_shown_as_it_was_given) {
    trial run = open_sewn();
    int vertices, triangles;
    const float(*uv)[2] = trial_tensor(&run, "cloths.c.uv", &vertices);
    const int32_t *corners = trial_tensor(&run, "cloths.c.triangles", &triangles);
    const int32_t given[] = {0, 1, 2, 0, 2, 3, 5, 7, 6, 5, 7, 8, 2, 0, 1, 5, 9, 6, 1, 5, 2};
    assert_true(vertices == 10 && triangles == 7);
    assert_memory_equal(corners, given, sizeof given);
    assert_true(uv[1][0] == 1 && uv[5][0] == 5 && uv[7][0] == 4 && uv[7][1] == 1 && uv[4][0] == 0);
    trial_close(&run);
}

TEST(vertices_at_one_place_are_sewn_and_the_rest_follow_or_stay) {
    trial run = open_sewn();
    trial_run_to(&run, 2);
    const float(*at)[3] = trial_vectors(&run, "cloths.c.position").at;
    double probed[3];
    world_probe_value(run.sim, 0, probed);
    expect_below(at[7][1], 0.42);
    for (int axis = 0; axis < 3; axis++) {
        assert_true(at[1][axis] == at[5][axis] && at[2][axis] == at[8][axis] && at[4][axis] == 0.9F);
        expect_near(at[9][axis], (at[5][axis] + at[6][axis]) / 2, 1e-6);
        expect_near(probed[axis], at[7][axis], 1e-6);
    }
    const int32_t pins[] = {1, 0, 0, 1, -1, 0, -1, -1, 0, 0};
    assert_memory_equal(trial_tensor(&run, "cloths.c.pin", NULL), pins, 9 * sizeof *pins);
    /* The repeated triangle weighs nothing, and a sewn vertex's load is counted once. */
    expect_percent(10 * vectors_mean(trial_vectors(&run, "cloths.c.pin_force"), 1), -2 * 0.02 * TRIAL_GRAVITY, 1);
    const float *tension = trial_tensor(&run, "cloths.c.tension", NULL);
    assert_true(tension[2] > 0 && tension[4] == tension[0] && tension[5] == 0 && tension[6] == 0);
    trial_close(&run);
}

/* Three quarters of a tube, with a fin along its middle that makes those edges non-manifold. */
static swatch *finned_trough(void) {
    swatch *cut = swatch_grid(13, 4, 0.3, 0.1, 0.2);
    for (int vertex = 0; vertex < cut->vertex_count; vertex++) {
        double angle = (cut->points[vertex][0] - 0.35) / 0.3 * 1.5 * M_PI;
        cut->points[vertex][0] = 0.5 + 0.07 * sin(angle);
        cut->points[vertex][1] = 0.5 - 0.07 * cos(angle);
    }
    swatch_add_triangle(cut, 6, 19, swatch_add_vertex(cut, 0.5, 0.39, 0.32));
    return cut;
}

static double distance_between(const float *a, const float *b) {
    return hypot(hypot((double)a[0] - b[0], (double)a[1] - b[1]), (double)a[2] - b[2]);
}

TEST(a_weightless_curved_mesh_stays_as_it_is) {
    const swatch *cut = finned_trough();
    trial run = swatch_open(cut, LOOSE, "gravity=[0,0,0];cloths.c.material.damping=0", NULL);
    trial_run_to(&run, 0.5);
    vectors now = trial_vectors(&run, "cloths.c.position");
    for (int i = 0; i < 3 * now.count; i++) expect_near(now.at[i / 3][i % 3], cut->points[i / 3][i % 3], 1e-5);
    trial_close(&run);
}

TEST(a_curved_mesh_springs_back_to_its_rest_shape_with_its_fin) {
    const swatch *cut = finned_trough();
    trial run = swatch_open(
        cut, LOOSE,
        "gravity=[0,0,0];cloths.c.material.bend=0.01;cloths.c.pins={\"a\":{\"vertices\":[0],\"release\":0.1},"
        "\"b\":{\"vertices\":[12,52],\"release\":0.1,\"motion\":[{\"time\":0.1,\"offset\":[0.05,0,0]}]}}",
        NULL);
    const int ends[][2] = {{0, 12}, {52, 0}, {52, 12}};
    double before[3];
    vectors now = trial_vectors(&run, "cloths.c.position");
    for (int i = 0; i < 3; i++) before[i] = distance_between(now.at[ends[i][0]], now.at[ends[i][1]]);
    trial_run_to(&run, 0.1);
    now = trial_vectors(&run, "cloths.c.position");
    expect_near(distance_between(now.at[0], now.at[12]), before[0] + 0.05, 1e-5);
    trial_run_to(&run, 1);
    now = trial_vectors(&run, "cloths.c.position");
    for (int i = 0; i < 3; i++)
        expect_percent(distance_between(now.at[ends[i][0]], now.at[ends[i][1]]), before[i], 0.5);
    trial_close(&run);
}

TEST(a_piece_that_is_not_joined_falls_freely_whatever_the_damping) {
    swatch *cut = swatch_grid(3, 3, 0.1, 0.1, 0);
    swatch_add_vertex(cut, 0.7, 0.9, 0.7);
    swatch_add_vertex(cut, 0.8, 0.9, 0.7);
    swatch_add_triangle(cut, 9, 10, swatch_add_vertex(cut, 0.7, 0.9, 0.8));
    trial run = swatch_open(cut, LOOSE, "cloths.c.pins.p.vertices=[0,2,6,8]", NULL);
    trial_run_to(&run, 0.4);
    expect_percent(trial_vectors(&run, "cloths.c.velocity").at[10][1], -0.4 * TRIAL_GRAVITY, 0.2);
    expect_percent(trial_pin_load(&run, 1), -0.5 * 0.01 * TRIAL_GRAVITY, 2);
    trial_close(&run);
}

/* An upright triangle over a pinned swatch, or stuck through it. */
TEST(pieces_collide_unless_they_start_out_cutting_each_other) {
    for (int cutting = 0; cutting < 2; cutting++) {
        swatch *cut = swatch_grid(3, 3, 0.3, 0.3, 0);
        swatch_add_vertex(cut, 0.31, cutting ? 0.48 : 0.52, 0.42);
        swatch_add_vertex(cut, 0.26, 0.56, 0.43);
        swatch_add_triangle(cut, 9, 10, swatch_add_vertex(cut, 0.39, 0.56, 0.44));
        trial run = swatch_open(cut, LOOSE, "cloths.c.pins.p.vertices=[0,1,2,3,4,5,6,7,8]", NULL);
        trial_run_to(&run, 0.25);
        double height = trial_vectors(&run, "cloths.c.position").at[10][1];
        if (cutting)
            expect_percent(0.56 - height, TRIAL_GRAVITY * 0.25 * 0.25 / 2, 1);
        else
            expect_above(height, 0.5);
        trial_close(&run);
    }
}

/* A plate's drag is 1.2 x density x speed² / 2 on each m². */
TEST(air_drags_on_a_mesh_however_it_is_wound) {
    trial run = swatch_open(swatch_grid(7, 5, 0.3, 0.2, 0.25), LOOSE,
                            "gravity=[0,0,0];air={\"wind\":[0,3,0],\"gusts\":0};cloths.c.pins.p.at=[\"all\"]", NULL);
    trial_run_to(&run, 0.1);
    expect_percent(trial_pin_load(&run, 1), 1.2 * 1.2 * 9 / 2 * 0.06, 0.1);
    trial_close(&run);
}

TEST(the_border_is_the_open_edges_and_no_slit_that_a_flat_triangle_closes) {
    swatch *cut = swatch_grid(5, 5, 0.2, 0.2, 0);
    swatch_split(cut, 10, 0.5, 0);
    trial run = swatch_open(cut, LOOSE, "cloths.c.pins.p.at=[\"border\"]", NULL);
    assert_int_equal(world_pin_stats_of(run.sim, 0, 0).vertices, 16);
    trial_close(&run);
}

TEST(positions_pose_a_mesh_apart_from_its_rest_shape) {
    trial run = swatch_open(swatch_grid(2, 2, 0.1, 0.1, 0), LOOSE,
                            "cloths.c.positions=[[0.5,0.5,0.5],[0.5,0.605,0.5],[0.6,0.5,0.5],[0.6,0.605,0.5]]", NULL);
    expect_near(trial_vectors(&run, "cloths.c.position").at[3][1], 0.605, 1e-6);
    expect_percent(world_cloth_stats_of(run.sim, 0).max_strain, 0.05, 0.1);
    trial_close(&run);
}

TEST(a_mesh_gives_the_same_bytes_with_and_without_avx2) {
    uint64_t digests[2];
    for (int baseline = 0; baseline < 2; baseline++) {
        swatch *cut = finned_trough();
        swatch_split(cut, 20, 0.5, 0.01);
        trial run = swatch_open(swatch_weave(cut, (const double[2][2]){{1, 0}, {0, 1}}), LOOSE,
                                "cloths.c.pins.p.vertices=[0];cloths.c.material.max_strain=0.01",
                                &(world_options){.baseline_kernels = baseline});
        trial_run_to(&run, 0.1);
        digests[baseline] = trial_digest(&run);
        trial_close(&run);
    }
    assert_true(digests[0] == digests[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_is_shown_as_it_was_given),
        cmocka_unit_test(vertices_at_one_place_are_sewn_and_the_rest_follow_or_stay),
        cmocka_unit_test(a_weightless_curved_mesh_stays_as_it_is),
        cmocka_unit_test(a_curved_mesh_springs_back_to_its_rest_shape_with_its_fin),
        cmocka_unit_test(a_piece_that_is_not_joined_falls_freely_whatever_the_damping),
        cmocka_unit_test(pieces_collide_unless_they_start_out_cutting_each_other),
        cmocka_unit_test(air_drags_on_a_mesh_however_it_is_wound),
        cmocka_unit_test(the_border_is_the_open_edges_and_no_slit_that_a_flat_triangle_closes),
        cmocka_unit_test(positions_pose_a_mesh_apart_from_its_rest_shape),
        cmocka_unit_test(a_mesh_gives_the_same_bytes_with_and_without_avx2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
