/* Closed strips. */
#include "support/intersections.h"
#include "support/readings.h"

#include <stdio.h>

/* clang-format off */
/* A square of 0.2 m, whose vertex 0 is at its top left corner. */
static const char LOOP[] = CASES_JSON({
    "domain": {"size": [0.6, 0.8], "cell": 0.01}, "time": {"fps": 20},
    "cloths": {"c": {"shape": {"type": "strip", "points": [[0.2, 0.6], [0.4, 0.6], [0.4, 0.4], [0.2, 0.4]], "resolution": 40, "closed": true},
                     "material": {"density": 0.2, "stretch": 5000, "bend": 1e-5, "damping": 10}}}});
/* clang-format on */

enum { VERTICES = 40 };

TEST(a_loop_has_a_segment_from_its_last_vertex_to_its_first) {
    trial run = trial_open(LOOP, NULL);
    const vectors at = trial_vectors(&run, "cloths.c.position");
    assert_int_equal(at.count, 2 * VERTICES);
    expect_near(at.at[VERTICES - 1][0], 0.2, 1e-6);
    expect_near(at.at[VERTICES - 1][1], 0.58, 1e-6);
    int count = 0;
    const int32_t(*triangles)[3] = trial_cloth_tensor(&run, 0, "triangles", &count);
    assert_int_equal(count, 2 * VERTICES);
    assert_memory_equal(triangles[count - 2], ((int32_t[]){VERTICES - 1, 2 * VERTICES - 1, VERTICES}),
                        sizeof *triangles);
    assert_memory_equal(triangles[count - 1], ((int32_t[]){VERTICES, 0, VERTICES - 1}), sizeof *triangles);

    /* People often type the first point again at the end. */
    trial repeated = trial_open(LOOP, "cloths.c.shape.points=[[0.2,0.6],[0.4,0.6],[0.4,0.4],[0.2,0.4],[0.2,0.6]]");
    assert_int_equal(trial_digest(&repeated), trial_digest(&run));
    trial_close(&repeated);
    trial_close(&run);
}

/* Its joint bends as the rest does, or the ring would have a corner there. The threads of the second are solved. */
TEST(a_springy_loop_relaxes_to_a_circle) {
    const double stretches[] = {300, 1e6};
    for (size_t i = 0; i < CASES_COUNT(stretches); i++) {
        trial run =
            trial_vary(LOOP, "gravity=[0,0];cloths.c.material.bend=1e-4;cloths.c.material.stretch=%g", stretches[i]);
        trial_run_to(&run, 6);
        const vectors at = trial_vectors(&run, "cloths.c.position");
        for (int vertex = 0; vertex < VERTICES; vertex++)
            expect_percent(hypot(at.at[vertex][0] - 0.3, at.at[vertex][1] - 0.5), 0.01 / sin(M_PI / VERTICES), 0.2);
        trial_close(&run);
    }
}

TEST(a_loop_hangs_alike_from_its_joint_and_from_any_other_vertex) {
    const char *const pins[] = {"at=[\"start\"]", "at=[\"end\"]", "vertices=[10]", "vertices=[39]"};
    double first_length = 0;
    for (size_t i = 0; i < CASES_COUNT(pins); i++) {
        trial run = trial_vary(LOOP, "air.density=50;cloths.c.pins.hook.%s", pins[i]);
        assert_int_equal(intersections_worst(&run, 6), 0);
        expect_percent(trial_mean_pin_load(&run, 1, 7), -0.2 * 0.8 * TRIAL_GRAVITY, 0.5);
        const vectors at = trial_vectors(&run, "cloths.c.position");
        const double length = vectors_most(at, 1) - vectors_least(at, 1);
        if (i == 0) first_length = length;
        expect_between(length, 0.35, 0.4);
        expect_percent(length, first_length, 0.2);
        trial_close(&run);
    }
}

/* A belt over two rollers, each of radius 0.05 m, which part until it is 2 % longer. */
TEST(a_belt_is_as_stiff_as_its_material) {
    char points[2000];
    int used = 0;
    const double radius = 0.052;
    for (int i = 0; i < 42; i++) {
        const int side = i / 21;
        const double angle = M_PI * (0.5 + side + i % 21 / 20.0);
        used += snprintf(points + used, sizeof points - (size_t)used, "%s[%.6f,%.6f]", i ? "," : "",
                         0.2 + 0.2 * side + radius * cos(angle), 0.5 + radius * sin(angle));
    }
    double forces[2];
    for (int pull = 0; pull < 2; pull++) {
        trial run = trial_vary(
            LOOP,
            "gravity=[0,0];cloths.c.material.friction=0;cloths.c.shape.resolution=120;cloths.c.shape.points=[%s];"
            "obstacles.a.shape={\"type\":\"sphere\",\"center\":[0.2,0.5],\"radius\":0.05};"
            "obstacles.b.shape={\"type\":\"sphere\",\"center\":[0.4,0.5],\"radius\":0.05};"
            "obstacles.b.motion=[{\"time\":0.3,\"offset\":[%g,0]}]",
            points, 0.01 + 0.005 * pull);
        trial_run_to(&run, 1);
        forces[pull] = readings_force(&run, 0);
        trial_close(&run);
    }
    /* Two spans each grow by 5 mm, and both pull. */
    expect_percent(forces[1] - forces[0], 2 * 5000 * 0.01 / (0.4 + 2 * M_PI * radius), 2);
}

/* Its edges are chords, shorter than their share of the polyline by more than the prestress draws them out. */
TEST(a_curved_strip_starts_at_its_prestress) {
    char points[2000];
    for (int i = 0, used = 0; i < 80; i++)
        used += snprintf(points + used, sizeof points - (size_t)used, "%s[%.8f,%.8f]", i ? "," : "",
                         0.3 + 0.1 * cos(M_PI * i / 40), 0.5 + 0.1 * sin(M_PI * i / 40));
    trial run =
        trial_vary(LOOP, "cloths.c.material=\"pvc\";cloths.c.prestress=1000;cloths.c.shape.points=[%s]", points);
    expect_percent(*(const float *)trial_cloth_tensor(&run, 0, "tension", NULL), 1000, 1);
    trial_close(&run);
}

TEST(a_loop_of_water_is_dropped_and_spills_nothing) {
    trial run = trial_open(LOOP, "fills.w.shape={\"type\":\"box\",\"min\":[0.205,0.405],\"max\":[0.395,0.595]}");
    assert_int_equal(intersections_worst(&run, 1), 0);
    const vectors bag = trial_vectors(&run, "cloths.c.position"), water = trial_vectors(&run, "liquid.position");
    expect_below(vectors_least(bag, 1), 0.01);
    for (int i = 0; i < water.count; i++) {
        int crossings = 0;
        for (int vertex = 0; vertex < VERTICES; vertex++) {
            const float *a = bag.at[vertex], *b = bag.at[(vertex + 1) % VERTICES], *p = water.at[i];
            crossings += (a[1] > p[1]) != (b[1] > p[1]) && p[0] < a[0] + (p[1] - a[1]) / (b[1] - a[1]) * (b[0] - a[0]);
        }
        assert_int_equal(crossings % 2, 1);
    }
    trial_close(&run);
}

TEST(a_loop_goes_on_alike_from_a_saved_state) {
    trial run = trial_open(LOOP, "cloths.c.pins.hook.at=[\"start\"]"),
          reopened = trial_open(LOOP, "cloths.c.pins.hook.at=[\"start\"]");
    while (trial_before(&run, 0.5) && trial_before(&reopened, 0.5)) {
        trial_reopen(&reopened);
        assert_int_equal(trial_digest(&reopened), trial_digest(&run));
    }
    trial_close(&run);
    trial_close(&reopened);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loop_has_a_segment_from_its_last_vertex_to_its_first),
        cmocka_unit_test(a_springy_loop_relaxes_to_a_circle),
        cmocka_unit_test(a_loop_hangs_alike_from_its_joint_and_from_any_other_vertex),
        cmocka_unit_test(a_belt_is_as_stiff_as_its_material),
        cmocka_unit_test(a_curved_strip_starts_at_its_prestress),
        cmocka_unit_test(a_loop_of_water_is_dropped_and_spills_nothing),
        cmocka_unit_test(a_loop_goes_on_alike_from_a_saved_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
