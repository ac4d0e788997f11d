/* One triangle against sampling, and the bins against trying every triangle. Lengths are in cells. */
#include "geometry/spatial/bin_culling.h"
#include "support/expect.h"

static const float MARGIN = 0.2F;

static vec3 near(uint64_t *seed, vec3 center, double reach) {
    for (int axis = 0; axis < 3; axis++) center[axis] += (float)expect_random(seed, -reach, reach);
    return center;
}

static moving_triangle random_sweep(uint64_t *seed, vec3 center, double size, double travel) {
    vec3 from[3], to[3];
    for (int corner = 0; corner < 3; corner++) {
        from[corner] = near(seed, center, size);
        to[corner] = near(seed, from[corner], travel);
    }
    return triangle_sweep(from, to, MARGIN);
}

static float distance_to(const triangle *shape, vec3 point) {
    return vec3_length(point - triangle_point(shape, triangle_nearest(shape, point)));
}

/* A point of a convex set is the nearest if no corner lies beyond it, as seen from outside. */
TEST(no_part_of_a_triangle_is_nearer_than_its_nearest_point) {
    uint64_t seed = 1;
    for (int i = 0; i < 3000; i++) {
        triangle shape = random_sweep(&seed, vec3_all(0), 2, 0).start;
        if (i % 10 == 0) shape = triangle_of(shape.corner[0], shape.corner[1], shape.corner[1]);
        vec3 point = near(&seed, vec3_all(0), 2), weights = triangle_nearest(&shape, point);
        vec3 nearest = triangle_point(&shape, weights);
        expect_near(weights[0] + weights[1] + weights[2], 1, 1e-5);
        for (int corner = 0; corner < 3; corner++) {
            expect_above(weights[corner], 0);
            expect_below(vec3_dot(point - nearest, shape.corner[corner] - nearest), 1e-3);
        }
    }
}

static vec3 blend(vec3 from, vec3 to, float time) { return from + (to - from) * time; }

static triangle triangle_at(const moving_triangle *sweep, float time) {
    const vec3 *from = sweep->start.corner, *to = sweep->end.corner;
    return triangle_of(blend(from[0], to[0], time), blend(from[1], to[1], time), blend(from[2], to[2], time));
}

/* The first of many small moments in which the point changes sides well inside every edge, or infinity. */
static float sampled_crossing(const moving_triangle *sweep, vec3 from, vec3 to) {
    enum { SAMPLES = 400 };
    bool in_front = triangle_height(&sweep->start, from) > 0;
    for (int sample = 1; sample <= SAMPLES; sample++) {
        float time = (float)sample / SAMPLES, inside = INFINITY;
        triangle shape = triangle_at(sweep, time);
        vec3 point = blend(from, to, time);
        if ((triangle_height(&shape, point) > 0) == in_front) continue;
        in_front = !in_front;
        for (int corner = 0; corner < 3; corner++) {
            vec3 inwards = vec3_unit(vec3_cross(shape.normal, shape.corner[(corner + 1) % 3] - shape.corner[corner]));
            inside = fminf(inside, vec3_dot(point - shape.corner[corner], inwards));
        }
        if (inside > 0.03F) return time;
    }
    return INFINITY;
}

TEST(the_swept_test_finds_the_first_crossing_of_a_tumbling_triangle_and_no_false_one) {
    uint64_t seed = 2;
    int sampled = 0;
    for (int i = 0; i < 4000; i++) {
        moving_triangle sweep = random_sweep(&seed, vec3_all(0), 2, 3);
        vec3 from = near(&seed, vec3_all(0), 1), to = near(&seed, vec3_all(0), 1);
        triangle_crossing found;
        bool crossed = triangle_crossed(&sweep, from, to, &found);
        float latest = sampled_crossing(&sweep, from, to);
        sampled += latest < INFINITY;
        expect_below(crossed ? found.time : INFINITY, latest + 1e-5);
        if (!crossed) continue;
        triangle shape = triangle_at(&sweep, found.time);
        vec3 point = blend(from, to, found.time);
        expect_below(vec3_length(point - triangle_point(&shape, found.weights)), 1e-3);
        expect_below(distance_to(&shape, point), 0.02);
    }
    assert_in_range(sampled, 300, 3000);
}

TEST(nothing_slips_through_the_edge_that_two_triangles_share) {
    uint64_t seed = 3;
    for (int i = 0; i < 2000; i++) {
        vec3 a = near(&seed, (vec3){100, 50, 100}, 0.3), b = near(&seed, (vec3){102, 50, 102}, 0.3);
        triangle left = triangle_of(a, (vec3){100, 50, 102}, b), right = triangle_of(b, (vec3){102, 50, 100}, a);
        vec3 on_edge = blend(a, b, (float)expect_random(&seed, 0.1, 0.9)), up = {0, 1, 0}, weights;
        triangle_crossing found;
        assert_true(triangle_meets_axis_line(&left, 1, on_edge, &weights) ||
                    triangle_meets_axis_line(&right, 1, on_edge, &weights));
        vec3 from = on_edge + up, to = on_edge - up;
        assert_true(triangle_blocks_segment(&left, from, to) || triangle_blocks_segment(&right, from, to));
        assert_true(triangle_crossed(&(moving_triangle){.start = left, .end = left}, from, to, &found) ||
                    triangle_crossed(&(moving_triangle){.start = right, .end = right}, from, to, &found));
        assert_true(found.from_front);
        from[0] += 2e-5F; /* off the edge, but well within the margins of the others */
        assert_int_equal(
            triangle_cuts_segment(&left, from, to, &on_edge) + triangle_cuts_segment(&right, from, to, &on_edge), 1);
    }
}

enum { TRIANGLES = 40 };

/* Returns whether the path crosses any. */
static bool expect_brute_force(const triangle_bins *bins, vec3 from, vec3 to) {
    float earliest = INFINITY, at_start = 1, at_end = MARGIN;
    int first = -1, layers = 0;
    bool blocked = false;
    for (int i = 0; i < TRIANGLES; i++) {
        const moving_triangle *sweep = &bins->triangles[i];
        triangle_crossing found;
        if (triangle_crossed(sweep, from, to, &found) && found.time < earliest) {
            earliest = found.time;
            first = i;
        }
        layers += triangle_cuts_segment(&sweep->start, from, to, &(vec3){0});
        blocked |= triangle_blocks_segment(&sweep->start, from, to);
        at_start = fminf(at_start, distance_to(&sweep->start, from));
        at_end = fminf(at_end, distance_to(&sweep->end, to));
    }
    triangle_hit touch;
    assert_int_equal(bins_first_crossed(bins, from, to, &touch) ? touch.triangle : -1, first);
    assert_int_equal(bins_block_sight(bins, from, to), blocked);
    assert_int_equal(bins_layers_between(bins, from, to, 0, 7) + bins_layers_between(bins, from, to, 7, INT32_MAX),
                     layers);
    expect_near(fabsf(bins_distance_at_start(bins, from, 1)), at_start, 1e-5);
    expect_near(bins_nearest_at_end(bins, to, MARGIN, &touch) ? touch.gap : MARGIN, at_end, 1e-5);
    assert_true(bins_any_near(bins, bounds_of_path(from, to)) || (first < 0 && at_end == MARGIN));
    return first >= 0;
}

TEST(the_bins_miss_no_triangle_small_or_large_slow_or_fast) {
    const domain box = {.dimensions = 3, .cells = {19, 13, 13}, .cell = 1};
    const vec3 middle = {9.5F, 6.5F, 6.5F}, low = vec3_all(1), high = {18, 12, 12};
    triangle_bins bins;
    assert_true(bins_init(&bins, &box));
    uint64_t seed = 4;
    int crossed = 0;
    for (int round = 0; round < 12; round++) {
        moving_triangle sweeps[TRIANGLES];
        for (int i = 0; i < TRIANGLES; i++)
            sweeps[i] = random_sweep(&seed, near(&seed, middle, 9), i % 4 ? 1.5 : 14, round % 3);
        assert_true(bins_build(&bins, sweeps, TRIANGLES, MARGIN));
        for (int i = 0; i < 1000; i++) {
            vec3 from = quad_clamp(near(&seed, middle, 8), low, high);
            crossed += expect_brute_force(&bins, from, near(&seed, from, 1));
        }
    }
    assert_in_range(crossed, 500, 10000);
    bins_free(&bins);
}

static wide3 points_in(uint64_t *seed, quad_int cube) {
    wide3 points;
    for (int lane = 0; lane < LANES; lane++)
        wide3_set_lane(&points, lane, near(seed, __builtin_convertvector(cube, vec3), 0.499));
    return points;
}

/* Of eight paths in one cube. `counts` gains those that are stopped, those let by, and those known to be in sight. */
static void expect_sieves_to_keep(const triangle_bins *bins, quad_int cube, wide3 from, wide3 to, int counts[3]) {
    const bin_items items = bins_in_cube(bins, cube);
    const unsigned may_stop = bins_may_stop(bins, items, from, to, MARGIN);
    const uint64_t may_hide = bins_may_hide(bins, items, from, to);
    for (int lane = 0; lane < LANES && items.begin < items.end; lane++) {
        const vec3 start = wide3_lane(&from, lane), end = wide3_lane(&to, lane);
        triangle_hit touch;
        const bool stopped =
            bins_first_crossed(bins, start, end, &touch) || bins_nearest_at_end(bins, end, MARGIN, &touch);
        assert_true(may_stop >> lane & 1 || !stopped);
        counts[0] += stopped;
        counts[1] += !(may_stop >> lane & 1);
        for (int other = 0; other < LANES; other++) {
            if (may_hide >> (LANES * lane + other) & 1) continue;
            assert_false(bins_block_sight(bins, start, wide3_lane(&to, other)));
            counts[2]++;
        }
    }
}

TEST(the_sieves_let_by_many_paths_and_only_clear_ones) {
    triangle_bins bins;
    assert_true(bins_init(&bins, &(domain){.dimensions = 3, .cells = {9, 9, 9}, .cell = 1}));
    uint64_t seed = 5;
    int counts[3] = {0};
    for (int round = 0; round < 12; round++) {
        moving_triangle sweeps[TRIANGLES];
        for (int i = 0; i < TRIANGLES; i++)
            sweeps[i] = random_sweep(&seed, near(&seed, vec3_all(4.5F), 4), i % 8 ? 1 : 6, 0.3 * (round % 3));
        assert_true(bins_build(&bins, sweeps, TRIANGLES, MARGIN));
        for (int i = 0; i < 300; i++) {
            const quad_int cube = cube_of(near(&seed, vec3_all(4.5F), 3.9));
            const wide3 from = points_in(&seed, cube);
            expect_sieves_to_keep(&bins, cube, from, points_in(&seed, cube), counts);
        }
    }
    for (int i = 0; i < 3; i++) assert_true(counts[i] > 2000);
    bins_free(&bins);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_part_of_a_triangle_is_nearer_than_its_nearest_point),
        cmocka_unit_test(the_swept_test_finds_the_first_crossing_of_a_tumbling_triangle_and_no_false_one),
        cmocka_unit_test(nothing_slips_through_the_edge_that_two_triangles_share),
        cmocka_unit_test(the_bins_miss_no_triangle_small_or_large_slow_or_fast),
        cmocka_unit_test(the_sieves_let_by_many_paths_and_only_clear_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
