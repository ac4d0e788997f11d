/* Meshes that are not quite closed: which get an interior, and which stay shells. */
#include "geometry/motion.h"
#include "geometry/repair/repair.h"
#include "math/point.h"
#include "math/trig.h"
#include "support/expect.h"
#include "support/sample_meshes.h"

#include <string.h>

#define POINT(...) ((const double[3]){__VA_ARGS__})

static const domain ROOM = {.dimensions = 3, .cells = {10, 10, 10}, .cell = 1};
static const double MIDDLE[3] = {5, 5, 5}, LOW[3] = {4, 4, 4}, HIGH[3] = {6, 6, 6};

static int triangle_count(const soup *triangles) { return triangles->count / 9; }

/* The last triangle takes its place. */
static void drop(soup *triangles, int index) {
    triangles->count -= 9;
    memmove(triangles->at + 9 * index, triangles->at + triangles->count, sizeof(double[9]));
}

/* A box without the sides that have a bit in `missing`. */
static void add_open_box(soup *into, const double low[3], const double high[3], unsigned missing) {
    const int first = triangle_count(into);
    soup_add_box(into, low, high);
    for (int i = 11; i >= 0; i--)
        if (missing >> i / 2 & 1) drop(into, first + i);
}

static void add_quad(soup *into, const double a[3], const double b[3], const double c[3], const double d[3]) {
    soup_add(into, a, b, c);
    soup_add(into, a, c, d);
}

/* Turns a profile of {radius, height} about the upright line through the middle of the room. */
static void add_turned(soup *into, const double (*profile)[2], int count, int around) {
    for (int i = 0; i < (count - 1) * around; i++) {
        double corners[4][3];
        for (int k = 0; k < 4; k++) {
            const double *at = profile[i / around + k / 2];
            const trig turn = trig_of_degrees(360.0 * ((i + (k == 1 || k == 2)) % around) / around);
            memcpy(corners[k], POINT(5 + at[0] * turn.cosine, at[1], 5 + at[0] * turn.sine), sizeof corners[k]);
        }
        add_quad(into, corners[0], corners[1], corners[2], corners[3]);
    }
}

#define TURNED(into, around, ...)                                                                                    \
    add_turned(into, (const double[][2]){__VA_ARGS__}, sizeof((const double[][2]){__VA_ARGS__}) / sizeof(double[2]), \
               around)

/* Winding is always at random. */
static mesh *repaired(soup *triangles, const mesh_repair_options *how) {
    uint64_t stream = 5;
    for (int i = 0; i < triangle_count(triangles); i++)
        if (expect_random(&stream, 0, 1) < 0.5) soup_flip(triangles, i);
    mesh *made = soup_finish(triangles);
    assert_true(mesh_repair(made, how));
    return made;
}

/* Every path from inside to outside must meet a face. */
static void expect_watertight(const mesh *made) {
    uint64_t stream = 6;
    double low[3], high[3], ends[2][3], fraction, normal[3];
    mesh_bounds(made, low, high);
    for (int trial = 0; trial < 2000; trial++) {
        for (int i = 0; i < 6; i++) ends[i / 3][i % 3] = expect_random(&stream, low[i % 3] - 0.5, high[i % 3] + 0.5);
        if (mesh_contains(made, ends[0]) != mesh_contains(made, ends[1]))
            assert_true(mesh_first_hit(made, ends[0], ends[1], &fraction, normal));
    }
}

/* A volume of 0 is a shell. */
static void expect_repaired(soup *triangles, const mesh_repair_options *how, double volume, const double inside[3]) {
    mesh *made = repaired(triangles, how);
    expect_near(mesh_volume(made), volume, 0.02 * volume);
    assert_int_equal(mesh_contains(made, inside), volume > 0);
    expect_watertight(made);
    mesh_destroy(made);
}

static void expect_volume(soup *triangles, double volume, const double inside[3]) {
    expect_repaired(triangles, &(mesh_repair_options){.box = &ROOM}, volume, inside);
}

static void expect_forced(soup *triangles, double volume, const double inside[3]) {
    expect_repaired(triangles, &(mesh_repair_options){.box = &ROOM, .close_all_holes = true}, volume, inside);
}

TEST(a_lone_or_dangling_triangle_is_a_shell_beside_the_interior) {
    soup triangles = {0};
    soup_add_box(&triangles, LOW, HIGH);
    soup_add(&triangles, POINT(1, 1, 1), POINT(2, 1, 1), POINT(1, 1, 2));
    soup_add(&triangles, LOW, POINT(6, 4, 4), POINT(5, 2, 2));
    soup_add(&triangles, LOW, POINT(4, 6, 4), MIDDLE);
    mesh *made = repaired(&triangles, &(mesh_repair_options){.box = &ROOM});
    double fraction, normal[3];
    assert_true(mesh_has_interior(made) && mesh_has_shell(made) && !mesh_is_closed(made));
    expect_near(mesh_volume(made), 8, 1e-12);
    assert_false(mesh_contains(made, POINT(1.2, 1, 1.2)));
    assert_int_equal(mesh_first_hit(made, POINT(1.2, 0, 1.2), POINT(1.2, 2, 1.2), &fraction, normal), MESH_HIT_SHELL);
    assert_int_equal(mesh_first_hit(made, POINT(5, 9, 5), MIDDLE, &fraction, normal), MESH_HIT_INTERIOR);
    mesh_destroy(made);
}

TEST(a_side_that_comes_twice_with_the_other_diagonal_does_no_harm) {
    for (int turn = 0; turn < 20; turn++) {
        soup triangles = {0};
        soup_add_box(&triangles, LOW, HIGH);
        for (int side = 0; side <= turn % 6; side++) {
            double square[4][3];
            memcpy(square, triangles.at + 18 * side, sizeof(double[9]));
            memcpy(square[3], triangles.at + 18 * side + 15, sizeof square[3]);
            add_quad(&triangles, square[1], square[2], square[3], square[0]);
        }
        const pose turned = pose_from_rotation(POINT(17 * turn, 5 * turn, 0), MIDDLE, POINT(0));
        for (double *at = triangles.at; at < triangles.at + triangles.count; at += 3) {
            pose_apply(&turned, POINT(at[0], at[1], at[2]), at);
            for (int axis = 0; axis < 3; axis++) at[axis] = (float)at[axis];
        }
        mesh *made = repaired(&triangles, &(mesh_repair_options){.box = &ROOM});
        for (uint64_t stream = 1, i = 0; i < 200; i++) {
            double own[3], point[3];
            draw_point(&stream, 3, 1.5, own);
            pose_apply(&turned, POINT(5 + own[0], 5 + own[1], 5 + own[2]), point);
            assert_int_equal(mesh_contains(made, point), fmax(fabs(own[0]), fmax(fabs(own[1]), fabs(own[2]))) < 1);
        }
        mesh_destroy(made);
    }
}

TEST(lost_triangles_are_put_back) {
    soup triangles = {0};
    for (int lost = 0; lost < 12; lost++) {
        soup_add_box(&triangles, LOW, HIGH);
        drop(&triangles, lost);
        expect_volume(&triangles, 8, MIDDLE);
    }
    for (uint64_t stream = 1, trial = 0; trial < 20; trial++) {
        soup_add_ball(&triangles, MIDDLE, 2, 12);
        for (int i = 0; i < 80; i++) drop(&triangles, (int)expect_random(&stream, 0, triangle_count(&triangles)));
        expect_volume(&triangles, 32 * M_PI / 3, MIDDLE);
    }
}

TEST(triangles_that_miss_each_other_are_welded) {
    const double misses[] = {1e-5, 1e-3, 4e-3};
    soup triangles = {0};
    uint64_t stream = 2;
    for (int i = 0; i < 6; i++) {
        if (i < 3)
            soup_add_ball(&triangles, MIDDLE, 2, 12);
        else
            soup_add_box(&triangles, LOW, HIGH);
        for (int k = 0; k < triangles.count; k++) triangles.at[k] += misses[i % 3] * expect_random(&stream, -1, 1);
        expect_volume(&triangles, i < 3 ? 32 * M_PI / 3 : 8, MIDDLE);
    }
}

/* As a CAD program writes it: each side is cut up on its own, so there are T-junctions along every edge. */
TEST(sides_that_share_no_vertex_are_joined) {
    for (int trial = 0; trial < 12; trial++) {
        soup triangles = {0};
        const double gap = trial % 3 * 0.004;
        for (int side = 0; side < 6; side++) {
            const int cuts = 1 + (side * 7 + trial) % 9, axis = side / 2;
            for (int square = 0; square < cuts * cuts; square++) {
                const int column = square % cuts, row = square / cuts;
                double corner[4][3];
                for (int i = 0; i < 4; i++) {
                    corner[i][axis] = side % 2 ? 6 + gap : 4 - gap;
                    corner[i][(axis + 1) % 3] = 4 + 2.0 * (column + (i == 1 || i == 2)) / cuts;
                    corner[i][(axis + 2) % 3] = 4 + 2.0 * (row + (i >= 2)) / cuts;
                }
                add_quad(&triangles, corner[0], corner[1], corner[2], corner[3]);
            }
        }
        expect_volume(&triangles, pow(2 + 2 * gap, 3), MIDDLE);
    }
}

/* In the finer ones the crack is wider than their edges are long. */
TEST(a_crack_right_round_is_closed) {
    const int arounds[][2] = {{48, 48}, {48, 61}, {1500, 1500}, {1500, 1333}, {64, 1500}};
    for (size_t i = 0; i < sizeof arounds / sizeof *arounds; i++) {
        soup triangles = {0};
        TURNED(&triangles, arounds[i][0], {0, 4}, {1, 4}, {1, 4.995});
        TURNED(&triangles, arounds[i][1], {1, 5.005}, {1, 6}, {0, 6});
        expect_volume(&triangles, 2 * M_PI, MIDDLE);
    }
}

TEST(containers_stay_open_unless_they_are_forced) {
    for (int forced = 0; forced < 2; forced++) {
        const mesh_repair_options how = {.box = &ROOM, .close_all_holes = forced};
        soup triangles = {0};
        add_open_box(&triangles, LOW, HIGH, 1 << SIDE_Y_HIGH);
        expect_repaired(&triangles, &how, forced * 8, MIDDLE);
        TURNED(&triangles, 64, {0, 1}, {0.2, 1}, {0.2, 9}); /* a test tube */
        expect_repaired(&triangles, &how, forced * 0.32 * M_PI, MIDDLE);
        TURNED(&triangles, 64, {0.05, 1}, {0.05, 9}); /* a pipe */
        expect_repaired(&triangles, &how, forced * 0.02 * M_PI, MIDDLE);
        TURNED(&triangles, 64, {0, 2}, {1, 2}, {1, 6}, {0.15, 6}, {0.15, 7}); /* a bottle */
        expect_repaired(&triangles, &how, forced * 4.0225 * M_PI, MIDDLE);
        TURNED(&triangles, 64, {0, 2}, {1, 2}, {1, 6}, {0.15, 6}, {0.15, 7}, {0.2, 7}); /* with a lip */
        expect_repaired(&triangles, &how, forced * 4.0225 * M_PI, MIDDLE);
        TURNED(&triangles, 64, {0.1, 3}, {0.1, 4}, {2, 6}); /* a funnel */
        expect_repaired(&triangles, &how, forced * (0.01 + 2 * 4.21 / 3) * M_PI, MIDDLE);
        TURNED(&triangles, 64, {0, 4.9}, {2, 4.9}, {2, 5.1}); /* a dish */
        expect_repaired(&triangles, &how, forced * 0.8 * M_PI, MIDDLE);
    }
}

TEST(a_cracked_cup_holds_nothing_unless_its_wall_has_thickness) {
    soup triangles = {0};
    TURNED(&triangles, 48, {0, 4}, {1, 4}, {1, 4.998});
    TURNED(&triangles, 61, {1, 5.002}, {1, 6});
    expect_volume(&triangles, 0, MIDDLE);
    TURNED(&triangles, 48, {0, 4}, {1, 4}, {1, 6}, {0.9, 6}, {0.9, 4.1}, {0, 4.1});
    drop(&triangles, 100);
    mesh *cup = repaired(&triangles, &(mesh_repair_options){.box = &ROOM});
    assert_true(mesh_contains(cup, POINT(5.95, 5, 5)) && !mesh_contains(cup, MIDDLE));
    mesh_destroy(cup);
}

TEST(the_walls_close_what_stands_on_them) {
    soup triangles = {0};
    for (int side = 0; side < SIDES; side++)
        for (int sunk = -1; sunk <= 1; sunk++) {
            double ends[2][3] = {{4, 4, 4}, {6, 6, 6}};
            const double past = sunk < 0 ? -0.01 : sunk;
            ends[side % 2][side / 2] = side % 2 ? 10 + past : -past;
            add_open_box(&triangles, ends[0], ends[1], 1U << side);
            expect_volume(&triangles, 4 * (6 + past), MIDDLE);
            domain leaky = ROOM;
            leaky.open_sides = 1U << side;
            add_open_box(&triangles, ends[0], ends[1], 1U << side);
            expect_repaired(&triangles, &(mesh_repair_options){.box = &leaky}, 0, MIDDLE);
        }
    add_open_box(&triangles, POINT(4, 1, 4), HIGH, 1 << SIDE_Y_LOW); /* held above the floor */
    expect_volume(&triangles, 0, MIDDLE);
    add_open_box(&triangles, POINT(0, 0, 0), HIGH, 0x15); /* in a corner */
    expect_volume(&triangles, 216, MIDDLE);
    add_open_box(&triangles, POINT(4, 0, 0), POINT(6, 6, 10), 0x34); /* a weir */
    expect_volume(&triangles, 120, MIDDLE);
    add_open_box(&triangles, POINT(4, 0, 0), POINT(10, 6, 10), 0x36); /* a step */
    expect_volume(&triangles, 360, MIDDLE);
    add_open_box(&triangles, POINT(4, 0, 4), POINT(6, 10, 6), 0xC); /* a pillar */
    expect_volume(&triangles, 40, MIDDLE);
    add_open_box(&triangles, POINT(4, 0, 4), HIGH, 0xC); /* a fence */
    expect_volume(&triangles, 0, MIDDLE);
    TURNED(&triangles, 32, {3, 0}, {3, 6}, {2, 6}, {2, 0}); /* round a courtyard */
    expect_volume(&triangles, 30 * M_PI, POINT(7.5, 1, 5));
}

TEST(a_floorless_house_may_have_rooms_a_crack_or_a_hole_at_its_foot) {
    soup triangles = {0};
    add_open_box(&triangles, POINT(3, 0, 4), POINT(5, 6, 6), 1 << SIDE_Y_LOW);
    add_open_box(&triangles, POINT(5, 0, 4), POINT(7, 6, 6), 1 << SIDE_Y_LOW);
    expect_volume(&triangles, 48, POINT(6, 1, 5));
    TURNED(&triangles, 32, {2, 0}, {2, 1}, {2, 2.995});
    TURNED(&triangles, 41, {2, 3.005}, {2, 6}, {0, 6});
    drop(&triangles, 3);
    drop(&triangles, 2);
    expect_volume(&triangles, 24 * M_PI, MIDDLE);
}

static void add_terrain(soup *into) {
    const double corners[4][3] = {{0, 2, 0}, {10, 2, 0}, {10, 2, 10}, {0, 2, 10}};
    for (int i = 0; i < 4; i++) soup_add(into, corners[i], corners[(i + 1) % 4], POINT(5, 5, 5));
}

TEST(what_divides_the_domain_stays_a_shell_unless_it_is_forced) {
    soup triangles = {0};
    add_terrain(&triangles);
    expect_volume(&triangles, 0, POINT(5, 1, 5));
    add_terrain(&triangles);
    expect_forced(&triangles, 300, POINT(5, 1, 5));
    for (int forced = 0; forced < 2; forced++) {
        add_quad(&triangles, POINT(4, 0, 0), POINT(10, 3, 0), POINT(10, 3, 10), POINT(4, 0, 10));
        (forced ? expect_forced : expect_volume)(&triangles, forced * 90, POINT(9, 1, 5));
    }
    add_quad(&triangles, POINT(5, -1, -1), POINT(5, 11, -1), POINT(5, 11, 11), POINT(5, -1, 11));
    expect_volume(&triangles, 0, POINT(1, 5, 5));
    add_open_box(&triangles, POINT(-1, -1, -1), POINT(11, 11, 11), 1 << SIDE_Z_LOW); /* a room round it all */
    expect_volume(&triangles, 0, MIDDLE);
}

static void add_leaky_box(soup *into, double half) {
    add_open_box(into, POINT(5 - half, 5 - half, 5 - half), POINT(5 + half, 5 + half, 5 + half), 0);
    into->count -= 9;
}

/* A repair from the points that the first one reports must give the same mesh. */
static void expect_occupied(void (*build)(soup *), const double *points, int count, double volume) {
    soup triangles = {0};
    build(&triangles);
    mesh *first = repaired(&triangles, &(mesh_repair_options){&ROOM, false, &(mesh_point_set){points, count}, 1});
    expect_near(mesh_volume(first), volume, 1e-9);
    mesh_point_set hollow_points, each[4];
    assert_true(mesh_hollow_points(first, &hollow_points) && hollow_points.count <= 4);
    for (int i = 0; i < hollow_points.count; i++) each[i] = (mesh_point_set){hollow_points.points + 3 * i, 1};
    build(&triangles);
    mesh *again = repaired(&triangles, &(mesh_repair_options){&ROOM, false, each, hollow_points.count});
    assert_true(mesh_volume(again) == mesh_volume(first));
    mesh_destroy(first);
    mesh_destroy(again);
}

static void two_houses(soup *into) {
    add_open_box(into, POINT(1, 0, 1), POINT(3, 2, 3), 1 << SIDE_Y_LOW);
    add_open_box(into, POINT(4, 0, 4), POINT(7, 3, 7), 1 << SIDE_Y_LOW);
}

static void rock_in_a_tank(soup *into) {
    add_leaky_box(into, 2);
    soup_add_box(into, LOW, HIGH);
}

static void jar_in_a_tank(soup *into) {
    add_leaky_box(into, 2);
    add_leaky_box(into, 1);
}

TEST(a_component_stays_a_shell_for_what_is_wholly_inside_it) {
    expect_occupied(two_houses, (double[]){2, 0, 2, 2, 1, 2}, 2, 27);
    expect_occupied(two_houses, (double[]){5, 1, 5}, 1, 8);
    expect_occupied(two_houses, (double[]){2, 1, 2, 5, 1, 5}, 2, 35);
    expect_occupied(rock_in_a_tank, (double[]){3.5, 5, 5, 5, 5, 5}, 2, 8);
}

TEST(a_cavity_stays_one_in_an_interior_with_defects) {
    expect_occupied(rock_in_a_tank, NULL, 0, 56);
    expect_occupied(rock_in_a_tank, MIDDLE, 1, 56);
    expect_occupied(jar_in_a_tank, MIDDLE, 1, 56);
}

/* Whatever is made of it must be closed. */
TEST(a_ruined_mesh_is_still_watertight) {
    for (uint64_t stream = 9, trial = 0; trial < 150; trial++) {
        soup triangles = {0};
        soup_add_ball(&triangles, POINT(5, trial % 3, 5), 2, 1 + (int)(trial % 5));
        soup_add_box(&triangles, POINT(0, 0, 4), HIGH);
        for (uint64_t harm = 0; harm < trial % 17; harm++) {
            double *corner = triangles.at + 3 * (int)expect_random(&stream, 0, 3 * triangle_count(&triangles));
            const double *other = triangles.at + 3 * (int)expect_random(&stream, 0, 3 * triangle_count(&triangles));
            if (harm % 3 == 0) corner[trial % 3] += expect_random(&stream, -0.03, 0.03);
            if (harm % 3 == 1) memmove(corner, other, sizeof(double[3]));
            if (harm % 3 == 2) drop(&triangles, (int)(corner - triangles.at) / 9);
        }
        mesh *made = repaired(&triangles, &(mesh_repair_options){.box = &ROOM, .close_all_holes = trial % 2});
        expect_watertight(made);
        mesh_destroy(made);
    }
}

TEST(a_round_mouth_stays_open_however_its_sides_lean) {
    for (int around = 8; around <= 64; around *= 2) {
        soup triangles = {0};
        TURNED(&triangles, around, {0, 3}, {0.8, 3}, {1.6, 4}, {1.7, 4.8}, {1.4, 5.7}, {0.7, 6.3}); /* a vase */
        expect_volume(&triangles, 0, MIDDLE);
        TURNED(&triangles, around, {0, 3}, {1.5, 3}, {1.5, 5.8}, {0.4, 5.8}); /* a jar with a flat top */
        expect_volume(&triangles, 0, MIDDLE);
        TURNED(&triangles, around, {0, 3}, {1.3, 3}, {1.3, 5.3}, {0.4, 6.1}, {0.4, 6.8},
               {0.35, 6.8}); /* an inward lip */
        expect_volume(&triangles, 0, MIDDLE);
    }
}

TEST(a_pinhole_and_a_ragged_hole_are_defects) {
    soup triangles = {0};
    TURNED(&triangles, 64, {0, 4}, {1, 4}, {1, 6}, {0.1, 6});
    mesh *made = repaired(&triangles, &(mesh_repair_options){.box = &ROOM});
    assert_true(mesh_contains(made, MIDDLE));
    expect_percent(mesh_widest_cap(made).width, 0.2, 1);
    expect_near(mesh_widest_cap(made).middle[1], 6, 1e-9);
    mesh_destroy(made);
    for (uint64_t stream = 3, trial = 0; trial < 20; trial++) { /* each is about 1 % of the ball */
        soup_add_ball(&triangles, MIDDLE, 2, 12);
        const double *any = triangles.at + 9 * (int)expect_random(&stream, 0, triangle_count(&triangles));
        const double centre[3] = {any[0], any[1], any[2]};
        for (int i = triangle_count(&triangles) - 1; i >= 0; i--)
            if (point_distance(triangles.at + 9 * i, centre) < 0.35) drop(&triangles, i);
        expect_volume(&triangles, 32 * M_PI / 3, MIDDLE);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lone_or_dangling_triangle_is_a_shell_beside_the_interior),
        cmocka_unit_test(a_side_that_comes_twice_with_the_other_diagonal_does_no_harm),
        cmocka_unit_test(lost_triangles_are_put_back),
        cmocka_unit_test(triangles_that_miss_each_other_are_welded),
        cmocka_unit_test(sides_that_share_no_vertex_are_joined),
        cmocka_unit_test(a_crack_right_round_is_closed),
        cmocka_unit_test(containers_stay_open_unless_they_are_forced),
        cmocka_unit_test(a_cracked_cup_holds_nothing_unless_its_wall_has_thickness),
        cmocka_unit_test(the_walls_close_what_stands_on_them),
        cmocka_unit_test(a_floorless_house_may_have_rooms_a_crack_or_a_hole_at_its_foot),
        cmocka_unit_test(what_divides_the_domain_stays_a_shell_unless_it_is_forced),
        cmocka_unit_test(a_component_stays_a_shell_for_what_is_wholly_inside_it),
        cmocka_unit_test(a_cavity_stays_one_in_an_interior_with_defects),
        cmocka_unit_test(a_ruined_mesh_is_still_watertight),
        cmocka_unit_test(a_round_mouth_stays_open_however_its_sides_lean),
        cmocka_unit_test(a_pinhole_and_a_ragged_hole_are_defects),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
