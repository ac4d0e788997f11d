/* The liquid's surface, from particles that are laid out by hand. The domain is 16 cells of 1 m each way. */
#include "export/mesh/isosurface.h"
#include "support/expect.h"

enum { CELLS = 16, MOST = 8 * CELLS * CELLS * CELLS };

static domain box;
static occluders solids;
static trimesh skin, cloth;
static float particles[MOST][3];
static int count;
static uint64_t seed;

static void start(int dimensions) {
    box = (domain){.dimensions = dimensions, .cells = {CELLS, CELLS, dimensions == 3 ? CELLS : 1}, .cell = 1};
    occluders_free(&solids);
    assert_true(occluders_init(&solids, &box));
    count = 0;
    seed = 1;
}

static int clean_up(void **state) {
    (void)state;
    occluders_free(&solids);
    trimesh_free(&skin);
    trimesh_free(&cloth);
    return 0;
}

static double particle_volume(void) { return box.dimensions == 3 ? 1.0 / 8 : 1.0 / 4; }

static void add(double x, double y, double z) {
    particles[count][0] = (float)x;
    particles[count][1] = (float)y;
    particles[count++][2] = box.dimensions == 3 ? (float)z : 0;
}

/* One particle for each half cell, jittered, wherever `wanted` says so. */
static void fill(bool (*wanted)(double x, double y, double z)) {
    for (int i = 0; i < (box.dimensions == 3 ? MOST : 4 * CELLS * CELLS); i++) {
        int place[3] = {i % (2 * CELLS), i / (2 * CELLS) % (2 * CELLS), i / (4 * CELLS * CELLS)};
        double at[3];
        for (int axis = 0; axis < 3; axis++) at[axis] = (place[axis] + expect_random(&seed, 0.2, 0.8)) / 2;
        if (wanted(at[0], at[1], at[2])) add(at[0], at[1], at[2]);
    }
}

/* A cloth over the whole domain, whose height depends on x, in strips a cell wide. */
static void add_cloth(double (*height)(double x)) {
    cloth.points.count = cloth.faces.count = 0;
    for (int i = 0; i <= 2 * (CELLS + 2) + 1; i++) {
        int x = i / 2 - 1;
        assert_true(list_push(&cloth.points, ((vec3){(float)x, (float)height(x), i % 2 ? CELLS + 1 : -1, 0})));
        if (i >= 2) assert_true(list_push(&cloth.faces, ((trimesh_face){{i - 2, i - 1, i}})));
    }
    assert_true(occluders_add_cloth(&solids, &cloth));
}

static int compare_keys(const void *a, const void *b) {
    return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

/* Closed and wound alike: each edge is used as often one way as the other. Returns how many are used more than once. */
static int check_closed(void) {
    size_t edges = 3 * (size_t)skin.faces.count;
    int64_t *there = calloc(2 * edges + 1, sizeof *there), *back = there + edges;
    assert_non_null(there);
    for (size_t i = 0; i < edges; i++) {
        int64_t from = skin.faces.at[i / 3].corner[i % 3], to = skin.faces.at[i / 3].corner[(i + 1) % 3];
        there[i] = from << 32 | to;
        back[i] = to << 32 | from;
    }
    qsort(there, edges, sizeof *there, compare_keys);
    qsort(back, edges, sizeof *back, compare_keys);
    assert_memory_equal(there, back, edges * sizeof *there);
    int repeated = 0;
    for (size_t i = 1; i < edges; i++) repeated += there[i] == there[i - 1];
    free(there);
    return repeated;
}

static int make(void) {
    assert_true(occluders_seal(&solids));
    isosurface_builder *builder = isosurface_builder_create(&solids, (int)(1 / particle_volume()));
    assert_true(isosurface_build(builder, (const float(*)[3])particles, count, &skin));
    isosurface_builder_destroy(builder);
    for (int i = 0; i < skin.points.count; i++)
        for (int axis = 0; axis < box.dimensions; axis++) expect_between(skin.points.at[i][axis], 0, CELLS);
    return check_closed();
}

/* Of the faces whose first corner is `wanted`, or of all. */
static double enclosed(bool (*wanted)(double x, double y, double z)) {
    double sum = 0;
    for (const trimesh_face *face = skin.faces.at; face < skin.faces.at + skin.faces.count; face++) {
        vec3 a = skin.points.at[face->corner[0]], b = skin.points.at[face->corner[1]],
             c = skin.points.at[face->corner[2]];
        if (!wanted || wanted(a[0], a[1], a[2])) sum += vec3_dot(a, vec3_cross(b - a, c - a)) / 6;
    }
    return sum;
}

static bool in_ball(double x, double y, double z) {
    return hypot(hypot(x - 8, y - 8), box.dimensions == 3 ? z - 8 : 0) < 5;
}

TEST(a_ball_is_round_and_of_its_volume) {
    start(3);
    fill(in_ball);
    assert_int_equal(make(), 0);
    assert_int_equal(skin.points.count - skin.faces.count / 2, 2); /* Euler: one sphere, and no cavity */
    expect_percent(enclosed(NULL), count * particle_volume(), 0.2);
    assert_true(trimesh_find_normals(&skin));
    for (int i = 0; i < skin.points.count; i++) {
        vec3 outward = skin.points.at[i] - vec3_all(8);
        expect_near(vec3_length(outward), 5, 0.2);
        expect_above(vec3_dot(vec3_unit(outward), skin.normals.at[i]), cos(15 * M_PI / 180));
    }
}

static bool in_pool(double x, double y, double z) {
    (void)x, (void)z;
    return y < 4;
}

TEST(a_pool_is_level_up_to_its_walls) {
    start(3);
    fill(in_pool);
    assert_int_equal(make(), 0);
    for (int i = 0; i < skin.points.count; i++) {
        vec3 at = skin.points.at[i];
        bool on_wall = at[1] < 1e-3 || fabsf(at[0] - 8) > 7.999 || fabsf(at[2] - 8) > 7.999;
        if (!on_wall) expect_near(at[1], 4, 0.1);
    }
}

static double corrugated(double x) { return 6.3 + 0.2 * x + (lround(x) % 2 ? 0.4 : 0); }

static double over_cloth(double x, double y) {
    double share = x - floor(x);
    return y - (1 - share) * corrugated(floor(x)) - share * corrugated(floor(x) + 1);
}

static bool is_over_cloth(double x, double y, double z) {
    (void)z;
    return over_cloth(x, y) > 0;
}

static bool on_both_sides(double x, double y, double z) {
    (void)z;
    return over_cloth(x, y) > -1.5 && over_cloth(x, y) < 3;
}

TEST(each_side_of_a_cloth_keeps_its_own_liquid) {
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        start(dimensions);
        add_cloth(corrugated);
        fill(on_both_sides);
        assert_int_equal(make(), 0);
        int above = 0;
        for (int i = 0; i < count; i++) above += is_over_cloth(particles[i][0], particles[i][1], 0);
        expect_percent(enclosed(is_over_cloth), above * particle_volume(), 0.5);
        expect_percent(enclosed(NULL), count * particle_volume(), 0.5);
        for (int i = 0; i < 3 * skin.faces.count; i++) {
            const int32_t *corner = skin.faces.at[i / 3].corner;
            vec3 from = skin.points.at[corner[i % 3]], to = skin.points.at[corner[(i + 1) % 3]];
            for (int step = 1; step <= 8; step++) {
                vec3 at = from + (to - from) * ((float)step / 8);
                assert_int_equal(is_over_cloth(at[0], at[1], 0), is_over_cloth(from[0], from[1], 0));
            }
        }
    }
}

static bool round_a_ball(double x, double y, double z) { return y < 8 && !in_ball(x, y, z); }

TEST(it_keeps_out_of_an_obstacle_that_has_moved) {
    start(3);
    volume ball = {.type = VOLUME_SPHERE, .center = {8, -5, 8}, .radius = 5};
    pose turned = {.matrix = {{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}, .translation = {3, 0, 0}};
    assert_true(occluders_add_obstacle(&solids, &ball, &turned));
    fill(round_a_ball);
    assert_int_equal(make(), 0);
    int touching = 0;
    for (int i = 0; i < skin.points.count; i++) {
        float distance = vec3_length(skin.points.at[i] - vec3_all(8));
        expect_above(distance, 5 - 1e-4);
        touching += distance < 5.15;
    }
    expect_above(touching, 2 * M_PI * 25 * 4); /* a vertex for each half cell squared */
    expect_percent(enclosed(NULL), count * particle_volume(), 0.2);
}

TEST(a_lone_particle_is_a_drop_where_it_is) {
    start(3);
    make();
    assert_int_equal(skin.points.count, 0);
    add(3.1, 4.2, 5.3);
    make();
    expect_percent(enclosed(NULL), particle_volume(), 0.2);
    for (int i = 0; i < skin.points.count; i++)
        expect_percent(vec3_length(skin.points.at[i] - (vec3){3.1F, 4.2F, 5.3F, 0}),
                       cbrt(particle_volume() * 3 / (4 * M_PI)), 15);
}

TEST(a_disc_is_one_cell_deep) {
    start(2);
    fill(in_ball);
    assert_int_equal(make(), 0);
    expect_percent(enclosed(NULL), count * particle_volume(), 0.2);
    for (int i = 0; i < skin.points.count; i++) expect_near(fabsf(skin.points.at[i][2]), 0.5, 1e-6);
}

/* Scraps of cloth among spray of any thickness reach every kind of cube. */
TEST(any_cloud_gives_a_closed_mesh) {
    for (int trial = 0; trial < 12; trial++) {
        start(trial % 4 ? 3 : 2);
        seed = (uint64_t)trial;
        for (int i = 0; i < 40 << trial / 2; i++)
            add(expect_random(&seed, 0, 6), expect_random(&seed, 0, 6), expect_random(&seed, 0, 6));
        cloth.points.count = cloth.faces.count = 0;
        for (int i = 0; i < trial % 3 * 6; i++) {
            double at[3] = {expect_random(&seed, 0, 6), expect_random(&seed, 0, 6), expect_random(&seed, -1, 6)};
            assert_true(list_push(&cloth.points, vec3_of(at)));
            if (i % 3 == 2) assert_true(list_push(&cloth.faces, ((trimesh_face){{i - 2, i - 1, i}})));
        }
        assert_true(occluders_add_cloth(&solids, &cloth));
        int repeated = make();
        if (cloth.faces.count == 0) assert_int_equal(repeated, 0);
        if (box.dimensions == 3) expect_percent(enclosed(NULL), count * particle_volume(), 5);
    }
}

TEST(particles_that_are_not_numbers_do_no_harm) {
    start(3);
    add(NAN, INFINITY, -1e30);
    make();
}

TEST(the_shapes_of_obstacles_are_closed_and_of_their_volume) {
    static const volume SHAPES[] = {{.type = VOLUME_BOX, .min = {1, 2, 0}, .max = {2, 4, 3}},
                                    {.type = VOLUME_SPHERE, .center = {1, 2, 0}, .radius = 2},
                                    {.type = VOLUME_CYLINDER, .from = {1, 2, 0}, .to = {4, 6, 0}, .radius = 2}};
    static const double VOLUMES[][3] = {{2, 4 * M_PI, 20}, {6, 32 * M_PI / 3, 20 * M_PI}};
    for (int i = 0; i < 6; i++) {
        start(2 + i / 3);
        skin.points.count = skin.faces.count = 0;
        assert_true(trimesh_add_volume(&skin, &SHAPES[i % 3], &box));
        assert_int_equal(check_closed(), 0);
        expect_percent(enclosed(NULL), VOLUMES[i / 3][i % 3], 0.5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_is_round_and_of_its_volume),
        cmocka_unit_test(a_pool_is_level_up_to_its_walls),
        cmocka_unit_test(each_side_of_a_cloth_keeps_its_own_liquid),
        cmocka_unit_test(it_keeps_out_of_an_obstacle_that_has_moved),
        cmocka_unit_test(a_lone_particle_is_a_drop_where_it_is),
        cmocka_unit_test(a_disc_is_one_cell_deep),
        cmocka_unit_test(any_cloud_gives_a_closed_mesh),
        cmocka_unit_test(particles_that_are_not_numbers_do_no_harm),
        cmocka_unit_test(the_shapes_of_obstacles_are_closed_and_of_their_volume),
    };
    return cmocka_run_group_tests(tests, NULL, clean_up);
}
