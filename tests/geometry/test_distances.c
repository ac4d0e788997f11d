/* The searches and distances that cloth's contacts rest on, against brute force and known values. */
#include "geometry/shape/convex.h"
#include "geometry/spatial/ball_grid.h"
#include "math/point.h"
#include "support/expect.h"
#include "support/sample_meshes.h"

enum { BALLS = 300 };

static bool overlap(quad a, quad b) {
    vec3 between = (a - b) * vec3_all(1);
    return vec3_dot(between, between) < (a[3] + b[3]) * (a[3] + b[3]);
}

static void expect_each_pair_once(ball_grid *grid, const quad *balls) {
    uint8_t(*times)[BALLS] = calloc(BALLS, sizeof *times);
    index_list found = {0};
    assert_true(times && ball_grid_build(grid, balls, BALLS));
    for (int a = 0; a < BALLS; a++) {
        assert_true(ball_grid_find(grid, a, &found));
        for (int i = 0; i < found.count; i++) times[int_max(a, found.at[i])][int_min(a, found.at[i])]++;
    }
    for (int a = 0; a < BALLS; a++)
        for (int b = 0; b <= a; b++) assert_int_equal(times[a][b], a != b && overlap(balls[a], balls[b]));
    list_free(&found);
    free(times);
}

/* In a box, a plane, a line and a point; one in twenty is up to a hundred times larger. */
TEST(every_pair_of_balls_that_overlap_is_found_once) {
    ball_grid grid = {0};
    for (uint64_t seed = 0; seed < 16; seed++) {
        uint64_t stream = seed;
        quad balls[BALLS];
        for (int i = 0; i < BALLS; i++) {
            double center[3];
            draw_point(&stream, (int)(seed % 4), 1, center);
            balls[i] = vec3_of(center);
            balls[i][3] = (float)expect_random(&stream, 0.02, i % 20 == 0 && seed > 7 ? 5 : 0.06);
        }
        expect_each_pair_once(&grid, balls);
    }
    ball_grid_free(&grid);
}

static void expect_distance(convex_piece piece, const double (*points)[3], int count, double wanted) {
    convex_separation gap = convex_nearest(&piece, points, count, 1e-7);
    if (wanted == 0) {
        expect_below(gap.distance, 1e-7);
        return;
    }
    expect_between(gap.distance, wanted - 2e-7, wanted + 1e-12);
    expect_near(convex_support_height(&piece, gap.normal), point_dot(gap.point, gap.normal), 1e-6);
}

TEST(a_corner_an_edge_and_a_rim_are_as_far_as_geometry_says) {
    const volume box = {.type = VOLUME_BOX, .max = {1, 1, 1}}, ball = {.type = VOLUME_SPHERE, .radius = 1};
    const volume can = {.type = VOLUME_CYLINDER, .to = {0, 1, 0}, .radius = 1};
    const double over_corner[3][3] = {{4, 0, 0}, {0, 4, 0}, {0, 0, 4}}, past_edge[2][3] = {{3, 0, 0.5}, {0, 3, 0.5}};
    const double through[2][3] = {{-2, 0.5, 0.5}, {2, 0.5, 0.5}}, past_side[2][3] = {{2, 0.2, -5}, {2, 0.8, 5}};
    expect_distance((convex_piece){.primitive = &box}, over_corner, 3, 1 / sqrt(3));
    expect_distance((convex_piece){.primitive = &box}, past_edge, 2, 1 / sqrt(2));
    expect_distance((convex_piece){.primitive = &ball}, over_corner, 3, 4 / sqrt(3) - 1);
    expect_distance((convex_piece){.primitive = &can}, over_corner, 3, (3 - sqrt(2)) / sqrt(3));
    expect_distance((convex_piece){.primitive = &can}, past_side, 2, 1);
    expect_distance((convex_piece){.primitive = &box}, through, 2, 0);
    expect_distance((convex_piece){.primitive = &can}, through, 2, 0);
    const double *const corners[3] = {over_corner[0], over_corner[1], over_corner[2]};
    expect_distance((convex_piece){.corners = corners}, (const double[1][3]){{0}}, 1, 4 / sqrt(3));
}

TEST(the_way_out_of_a_mesh_is_that_of_the_same_box) {
    const volume box = {.type = VOLUME_BOX, .max = {1, 1, 1}};
    soup triangles = {0};
    soup_add_box(&triangles, box.min, box.max);
    mesh *made = soup_finish(&triangles);
    const double points[][3] = {{0.4, 0.9, 0.5}, {1.3, 1.4, 0.5}, {0.3, 1, 0.6}, {0.3, 0, 0.6}, {1, 0.3, 0.6}};
    for (size_t i = 0; i < sizeof points / sizeof *points; i++) {
        double wanted[3], normal[3];
        expect_near(volume_signed_distance(&(volume){.type = VOLUME_MESH, .mesh = made}, 3, points[i],
                                           (double[3]){0, 1, 0}, normal),
                    volume_signed_distance(&box, 3, points[i], (double[3]){0, 1, 0}, wanted), 1e-9);
        expect_near(point_dot(normal, wanted), 1, 1e-9);
    }
    mesh_destroy(made);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pair_of_balls_that_overlap_is_found_once),
        cmocka_unit_test(a_corner_an_edge_and_a_rim_are_as_far_as_geometry_says),
        cmocka_unit_test(the_way_out_of_a_mesh_is_that_of_the_same_box),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
