/* What a mesh holds and measures, and its queries against plain ones. */
#include "geometry/mesh/mesh_internal.h"
#include "math/point.h"
#include "support/expect.h"
#include "support/sample_meshes.h"

typedef struct {
    double low[3], high[3];
    bool cavity;
} block;

static const double ORIGIN[3] = {0, 0, 0}, ONES[3] = {1, 1, 1};

static bool blocks_contain(const block *blocks, int count, const double point[3]) {
    bool inside = false;
    for (const block *one = blocks; one < blocks + count; one++) {
        double past = -INFINITY;
        for (int axis = 0; axis < 3; axis++)
            past = fmax(past, fmax(one->low[axis] - point[axis], point[axis] - one->high[axis]));
        if (one->cavity ? past < 0 : past <= 0) inside = !one->cavity;
    }
    return inside;
}

/* Wound outward, inward and at random, on a lattice that runs through every face, edge and corner. */
static void check_blocks(const block *blocks, int count, double volume) {
    uint64_t stream = 1;
    for (int winding = 0; winding < 3; winding++) {
        soup triangles = {0};
        for (int i = 0; i < count; i++) soup_add_box(&triangles, blocks[i].low, blocks[i].high);
        for (int i = 0; i < 12 * count; i++)
            if (winding == 1 || (winding == 2 && expect_random(&stream, 0, 1) < 0.5)) soup_flip(&triangles, i);
        mesh *made = soup_finish(&triangles);
        assert_true(mesh_is_closed(made));
        expect_near(mesh_volume(made), volume, 1e-12);
        for (int i = 0; i < 16 * 16 * 16; i++) {
            double point[3] = {(i & 15) / 2.0 - 1, (i >> 4 & 15) / 2.0 - 1, (i >> 8) / 2.0 - 1};
            assert_int_equal(mesh_contains(made, point), blocks_contain(blocks, count, point));
        }
        mesh_destroy(made);
    }
}

TEST(holds_a_box) { check_blocks((block[]){{{0, 0, 0}, {2, 3, 4}, false}}, 1, 24); }

TEST(holds_the_union_of_parts_that_overlap) {
    check_blocks((block[]){{{0, 0, 0}, {3, 3, 3}, false}, {{1, 1, 1}, {5, 2, 2}, false}}, 2, 27 + 4);
    check_blocks((block[]){{{0, 0, 0}, {4, 1, 1}, false}, {{0, 0, 0}, {1, 4, 1}, false}}, 2, 4 + 4);
}

TEST(holds_parts_that_share_an_edge_or_a_face) {
    check_blocks((block[]){{{0, 0, 0}, {2, 2, 2}, false}, {{2, 2, 0}, {4, 4, 2}, false}}, 2, 16);
    check_blocks((block[]){{{0, 0, 0}, {2, 2, 2}, false}, {{2, 0, 0}, {4, 2, 2}, false}}, 2, 16);
}

TEST(leaves_a_cavity_empty_and_an_island_in_it_solid) {
    block blocks[] = {{{0, 0, 0}, {6, 6, 6}, false}, {{1, 1, 1}, {5, 5, 5}, true}, {{2, 2, 2}, {4, 4, 4}, false}};
    check_blocks(blocks, 3, 216 - 64 + 8);
}

TEST(measures_a_ball) {
    soup triangles = {0};
    soup_add_ball(&triangles, (double[3]){100, 0, 0}, 2, 40);
    mesh *ball = soup_finish(&triangles);
    double low[3], high[3];
    mesh_bounds(ball, low, high);
    expect_near(mesh_volume(ball), 32 * M_PI / 3, 0.05);
    expect_near(ball->area, 16 * M_PI, 0.05);
    assert_true(low[0] == 98 && high[0] == 102 && low[1] == -2 && high[2] == 2);
    assert_int_equal(mesh_given(ball)->triangle_count, 12 * 40 * 40);
    mesh_destroy(ball);
}

TEST(passes_over_rounding_repeats_and_collapsed_triangles) {
    soup triangles = {0};
    uint64_t stream = 2;
    soup_add_box(&triangles, ORIGIN, ONES);
    soup_add_box(&triangles, ORIGIN, ONES);
    soup_flip(&triangles, 3);
    soup_add(&triangles, ORIGIN, ONES, ONES);
    for (int i = 0; i < triangles.count; i++) triangles.at[i] += expect_random(&stream, -3e-8, 3e-8);
    mesh *cube = soup_finish(&triangles);
    assert_true(mesh_is_closed(cube) && mesh_contains(cube, (double[3]){0.5, 0.5, 0.5}));
    expect_near(cube->area, 6, 1e-6);
    expect_near(mesh_volume(cube), 1, 1e-6);
    mesh_destroy(cube);
}

TEST(an_open_mesh_contains_nothing) {
    soup triangles = {0};
    soup_add_box(&triangles, ORIGIN, ONES);
    triangles.count -= 9;
    mesh *open = soup_finish(&triangles);
    assert_false(mesh_is_closed(open) || mesh_contains(open, (double[3]){0.5, 0.5, 0.5}));
    assert_true(mesh_volume(open) == 0 && open->area == 5.5);
    mesh_destroy(open);
}

TEST(a_sheet_with_two_sides_is_not_closed) {
    soup triangles = {0};
    const double corners[4][3] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
    for (int i = 0; i < 4; i++) soup_add(&triangles, corners[i], corners[(i + 1) % 4], corners[(i + 2) % 4]);
    mesh *sheet = soup_finish(&triangles);
    assert_false(mesh_is_closed(sheet));
    mesh_destroy(sheet);
}

TEST(refuses_a_mesh_of_no_area) {
    const double vertices[] = {0, 0, 0, 1, 0, 0, 2, 0, 0};
    const int32_t triangles[] = {0, 0, 0, 0, 1, 2};
    for (int count = 0; count <= 2; count++) {
        mesh *made;
        fault why;
        assert_int_equal(mesh_create(&(mesh_arrays){vertices, triangles, 3, count}, &made, &why), DRENCH_INVALID);
        assert_null(made);
    }
}

/* Six times the signed volume of a tetrahedron. */
static double orient(const double a[3], const double b[3], const double c[3], const double d[3]) {
    double ab[3], ac[3], ad[3], normal[3];
    point_subtract(b, a, ab);
    point_subtract(c, a, ac);
    point_subtract(d, a, ad);
    point_cross(ab, ac, normal);
    return point_dot(normal, ad);
}

static double plain_share(const double *corners, const double start[3], const double end[3]) {
    const double *a = corners, *b = a + 3, *c = a + 6;
    double before = orient(a, b, c, start), after = orient(a, b, c, end);
    int turns = (orient(start, end, a, b) > 0) + (orient(start, end, b, c) > 0) + (orient(start, end, c, a) > 0);
    return before * after < 0 && turns % 3 == 0 ? before / (before - after) : INFINITY;
}

static double plain_distance(const double *corners, const double point[3]) {
    double least = INFINITY, edge[3][3], offset[3], normal[3], above[3], below[3];
    for (int i = 0; i < 3; i++) {
        point_subtract(corners + 3 * ((i + 1) % 3), corners + 3 * i, edge[i]);
        point_subtract(point, corners + 3 * i, offset);
        double fraction = fmin(fmax(point_dot(offset, edge[i]) / point_dot(edge[i], edge[i]), 0), 1);
        for (int axis = 0; axis < 3; axis++) offset[axis] -= fraction * edge[i][axis];
        least = fmin(least, point_length(offset));
    }
    point_cross(edge[0], edge[1], normal);
    point_normalise(normal);
    for (int axis = 0; axis < 3; axis++) {
        above[axis] = point[axis] + 10 * normal[axis];
        below[axis] = point[axis] - 10 * normal[axis];
    }
    return fmin(least, fabs(20 * plain_share(corners, above, below) - 10));
}

static mesh *scatter_triangles(uint64_t *stream) {
    soup triangles = {0};
    for (int i = 0; i < 400; i++) {
        double corner[3][3];
        for (int k = 0; k < 3; k++) draw_point(stream, 3, k ? 0.3 : 1, corner[k]);
        for (int k = 1; k < 3; k++) point_subtract(corner[0], corner[k], corner[k]);
        soup_add(&triangles, corner[0], corner[1], corner[2]);
    }
    return soup_finish(&triangles);
}

TEST(searches_agree_with_trying_every_triangle) {
    uint64_t stream = 3;
    mesh *made = scatter_triangles(&stream);
    const mesh_arrays *given = mesh_given(made);
    int hits = 0;
    for (int trial = 0; trial < 1000; trial++) {
        double start[3], end[3], nearest[3], normal[3], fraction = INFINITY, distance = INFINITY, first = INFINITY;
        draw_point(&stream, 3, 1.5, start);
        draw_point(&stream, 3, 1.5, end);
        for (int i = 0; i < given->triangle_count; i++) {
            distance = fmin(distance, plain_distance(given->vertices + 9 * i, start));
            first = fmin(first, plain_share(given->vertices + 9 * i, start, end));
        }
        expect_near(mesh_nearest(made, start, 0.1, nearest), fmin(distance, 0.1), 1e-10);
        expect_near(mesh_nearest(made, start, INFINITY, nearest), distance, 1e-10);
        expect_near(point_distance(nearest, start), distance, 1e-10);
        assert_int_equal(mesh_first_hit(made, start, end, &fraction, normal) == MESH_HIT_SHELL, first <= 1);
        if (first > 1) continue;
        hits++;
        expect_near(fraction, first, 1e-10);
        expect_near(point_length(normal), 1, 1e-12);
        assert_true(point_dot(normal, end) < point_dot(normal, start));
    }
    assert_in_range(hits, 300, 900);
    mesh_destroy(made);
}

/* Paths from inside go straight through vertices and edges, in two legs that join on the surface. */
TEST(no_path_slips_out) {
    uint64_t stream = 4;
    for (int squash = 1; squash <= 10000; squash *= 100) {
        soup triangles = {0};
        soup_add_ball(&triangles, ORIGIN, 1, 8);
        for (int i = 0; i < triangles.count; i++) triangles.at[i] /= i % 3 ? squash : 1;
        mesh *ball = soup_finish(&triangles);
        const mesh_arrays *given = mesh_given(ball);
        for (int trial = 0; trial < 20 * given->triangle_count; trial++) {
            const double *corner = given->vertices + 9 * (trial / 20);
            double start[3], on[3], end[3], fraction, normal[3], along = trial % 2 ? expect_random(&stream, 0, 1) : 0;
            draw_point(&stream, 3, trial % 4 < 2 ? 0 : 0.4 / squash, start);
            for (int axis = 0; axis < 3; axis++) {
                on[axis] = corner[axis] + along * (corner[3 + axis] - corner[axis]);
                end[axis] = 2 * on[axis] - start[axis];
            }
            assert_true(mesh_contains(ball, start) && mesh_contains(ball, on) && !mesh_contains(ball, end));
            assert_true(mesh_first_hit(ball, start, end, &fraction, normal));
            expect_near(fraction, 0.5, 1e-9);
            assert_true(mesh_first_hit(ball, start, on, &fraction, normal) ||
                        mesh_first_hit(ball, on, end, &fraction, normal));
        }
        mesh_destroy(ball);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(holds_a_box),
        cmocka_unit_test(holds_the_union_of_parts_that_overlap),
        cmocka_unit_test(holds_parts_that_share_an_edge_or_a_face),
        cmocka_unit_test(leaves_a_cavity_empty_and_an_island_in_it_solid),
        cmocka_unit_test(measures_a_ball),
        cmocka_unit_test(passes_over_rounding_repeats_and_collapsed_triangles),
        cmocka_unit_test(an_open_mesh_contains_nothing),
        cmocka_unit_test(a_sheet_with_two_sides_is_not_closed),
        cmocka_unit_test(refuses_a_mesh_of_no_area),
        cmocka_unit_test(searches_agree_with_trying_every_triangle),
        cmocka_unit_test(no_path_slips_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
