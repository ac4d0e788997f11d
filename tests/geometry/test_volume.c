/* Volumes: their surfaces agree with what they contain, in 2D and 3D. */
#include "geometry/shape/volume.h"
#include "math/point.h"
#include "support/expect.h"
#include "support/sample_meshes.h"

typedef struct {
    volume shape;
    int dimensions;
    double measure;
} example;

static example examples[] = {
    {{VOLUME_MESH, .mesh = NULL}, 3, 0.75},
    {{VOLUME_BOX, .min = {-0.5, -0.25, -1}, .max = {0.5, 0.5, 0}}, 3, 0.75},
    {{VOLUME_BOX, .min = {-0.5, -0.25}, .max = {0.5, 0.5}}, 2, 0.75},
    {{VOLUME_SPHERE, .center = {0.1, 0.2, 0.3}, .radius = 0.5}, 3, M_PI / 6},
    {{VOLUME_SPHERE, .center = {0.1, 0.2}, .radius = 0.5}, 2, M_PI / 4},
    {{VOLUME_CYLINDER, .from = {-0.2, -0.4, -0.4}, .to = {0.2, 0.4, 0.4}, .radius = 0.5}, 3, 1.2 * M_PI / 4},
    {{VOLUME_CYLINDER, .from = {-0.3, -0.4}, .to = {0.3, 0.4}, .radius = 0.25}, 2, 0.5},
};
static const example *const END = examples + sizeof examples / sizeof *examples;

static int make_mesh(void **state) {
    soup triangles = {0};
    soup_add_box(&triangles, examples[1].shape.min, examples[1].shape.max);
    examples[0].shape.mesh = *state = soup_finish(&triangles);
    return 0;
}

static int free_mesh(void **state) {
    mesh_destroy(*state);
    return 0;
}

static bool contains_along(const volume *shape, const double from[3], const double to[3], double share) {
    double point[3];
    for (int axis = 0; axis < 3; axis++) point[axis] = from[axis] + share * (to[axis] - from[axis]);
    return volume_contains(shape, point);
}

TEST(the_nearest_point_is_on_the_surface_and_none_is_nearer) {
    uint64_t stream = 1;
    for (const example *one = examples; one < END; one++) {
        for (int trial = 0; trial < 2000; trial++) {
            double point[3], nearest[3], other[3];
            draw_point(&stream, one->dimensions, 1, point);
            bool inside = volume_contains(&one->shape, point);
            double distance = volume_nearest(&one->shape, one->dimensions, point, 9, nearest);
            assert_true(fabs(point_distance(point, nearest) - distance) < 1e-12);
            assert_true(volume_nearest(&one->shape, one->dimensions, nearest, 9, other) < 1e-12);
            assert_true(volume_nearest(&one->shape, one->dimensions, point, distance / 2, other) == distance / 2);
            for (int i = 0; i < 20; i++) {
                draw_point(&stream, one->dimensions, 1, other);
                double share = 0.999 * distance / point_distance(point, other);
                assert_int_equal(contains_along(&one->shape, point, other, share), inside);
            }
        }
    }
}

static void check_hit(const example *one, const double start[3], const double end[3], const volume_hit *hit) {
    assert_true(contains_along(&one->shape, start, end, hit->fraction + 1e-9));
    assert_false(contains_along(&one->shape, start, end, hit->fraction - 1e-9));
    double off[3], nearest[3];
    for (int axis = 0; axis < 3; axis++)
        off[axis] = start[axis] + hit->fraction * (end[axis] - start[axis]) + hit->normal[axis];
    assert_true(fabs(volume_nearest(&one->shape, one->dimensions, off, 9, nearest) - 1) < 1e-9);
}

TEST(a_path_hits_where_it_enters) {
    uint64_t stream = 2;
    for (const example *one = examples; one < END; one++) {
        int hits = 0;
        for (int trial = 0; trial < 2000; trial++) {
            double start[3], end[3];
            volume_hit hit;
            draw_point(&stream, one->dimensions, 1, start);
            draw_point(&stream, one->dimensions, 1, end);
            bool met = volume_first_hit(&one->shape, one->dimensions, start, end, &hit);
            bool inside = volume_contains(&one->shape, start);
            assert_int_equal(volume_meets_path(&one->shape, start, end), met || inside);
            if (inside) continue;
            if (met) check_hit(one, start, end, &hit);
            for (int i = 0; !met && i <= 50; i++) assert_false(contains_along(&one->shape, start, end, i / 50.0));
            hits += met;
        }
        assert_true(hits > 200);
    }
}

TEST(a_path_from_inside_hits_at_once) {
    for (const example *one = examples + 1; one < END; one++) {
        double center[3], nearest[3];
        volume_hit hit;
        volume_center(&one->shape, center);
        double depth = volume_nearest(&one->shape, one->dimensions, center, 9, nearest);
        assert_true(volume_first_hit(&one->shape, one->dimensions, center, center, &hit));
        assert_true(hit.fraction == 0 && depth >= 0.25);
        assert_true(fabs(point_dot(hit.normal, nearest) - point_dot(hit.normal, center) - depth) < 1e-12);
        assert_true(one->dimensions == 3 || hit.normal[2] == 0);
    }
}

TEST(samples_lie_inside_and_measures_are_right) {
    uint64_t stream = 3;
    for (const example *one = examples; one < END; one++) {
        assert_true(fabs(volume_measure(&one->shape, one->dimensions) - one->measure) < 1e-12);
        assert_false(volume_has_shell(&one->shape));
        int kept = 0;
        for (int trial = 0; trial < 2000; trial++) {
            double unit[3], point[3];
            for (int axis = 0; axis < 3; axis++) unit[axis] = expect_random(&stream, 0, 1);
            bool inside = volume_sample(&one->shape, one->dimensions, unit, point);
            assert_int_equal(volume_contains(&one->shape, point), inside);
            kept += inside;
        }
        assert_true(kept > 950);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_nearest_point_is_on_the_surface_and_none_is_nearer),
        cmocka_unit_test(a_path_hits_where_it_enters),
        cmocka_unit_test(a_path_from_inside_hits_at_once),
        cmocka_unit_test(samples_lie_inside_and_measures_are_right),
    };
    return cmocka_run_group_tests(tests, make_mesh, free_mesh);
}
