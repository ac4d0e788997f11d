#include "geometry/motion.h"
#include "support/expect.h"

static const double FRAME = 0.04, CENTER[3] = {1, 2, 3};

/* Follows the point that starts one metre along x from the centre. */
static void expect_at(motion_def motion, double time, double x, double y, double z) {
    const trajectory course = trajectory_begin(&motion, CENTER, FRAME, 0);
    pose at = trajectory_pose(&course, time);
    double moved[3];
    pose_apply(&at, (double[3]){2, 2, 3}, moved);
    expect_near(moved[0], x, 1e-14);
    expect_near(moved[1], y, 1e-14);
    expect_near(moved[2], z, 1e-14);
}

TEST(a_thing_goes_from_rest_through_its_keys_and_stays_at_the_last) {
    const motion_key keys[] = {{.time = 2, .offset = {4}}, {.time = 3, .offset = {4}}, {.time = 7, .offset = {0, 8}}};
    motion_def motion = {.keys = keys, .key_count = 3};
    expect_at(motion, 0, 2, 2, 3);
    expect_at(motion, 0.5, 3, 2, 3);
    expect_at(motion, 2.5, 6, 2, 3);
    expect_at(motion, 4, 5, 4, 3);
    expect_at(motion, 7, 2, 10, 3);
    expect_at(motion, 1e9, 2, 10, 3);
    expect_at((motion_def){0}, 5, 2, 2, 3);
}

TEST(a_key_at_time_zero_makes_no_jump) {
    const motion_key keys[] = {{.offset = {8}}, {.time = 1, .offset = {0, 4}}};
    expect_at((motion_def){.keys = keys, .key_count = 2}, 0.25, 2, 3, 3);
    motion_def lone = {.keys = keys, .key_count = 1};
    expect_at(lone, 0, 2, 2, 3);
    expect_at(lone, FRAME / 4, 4, 2, 3);
    expect_at(lone, 3 * FRAME, 10, 2, 3);
}

TEST(turns_are_right_handed_and_may_be_many) {
    motion_def motion = {.keys = &(motion_key){.time = 8, .rotation = {0, 0, 720}}, .key_count = 1};
    expect_at(motion, 1, 1, 3, 3);
    expect_at(motion, 6, 0, 2, 3);
    expect_at(motion, 8, 2, 2, 3);
}

TEST(a_third_of_a_turn_about_the_diagonal_takes_each_axis_to_the_next) {
    const double each = 240 / sqrt(3);
    motion_def motion = {.keys = &(motion_key){.time = 2, .rotation = {each, each, each}}, .key_count = 1};
    expect_at(motion, 1, 1, 3, 3);
    expect_at(motion, 2, 1, 2, 4);
}

TEST(a_pivot_replaces_the_centre_and_the_offset_is_not_turned) {
    const motion_key key = {.time = 1, .offset = {10, 0, 0}, .rotation = {0, 90, 0}};
    expect_at((motion_def){.keys = &key, .key_count = 1, .has_pivot = true, .pivot = {0, 0, 3}}, 1, 10, 2, 1);
}

TEST(new_keys_and_a_new_pivot_start_from_the_present_pose) {
    const motion_def first = {.keys = &(motion_key){.time = 2, .offset = {4, 0, 0}, .rotation = {0, 0, 180}},
                              .key_count = 1};
    const motion_key keys[] = {{.time = 1, .offset = {9, 9, 9}}, {.time = 3}};
    const motion_def next = {.keys = keys, .key_count = 2, .has_pivot = true, .pivot = {5, 0, 0}};
    const double point[3] = {2, 2, 3}, wanted[2][3] = {{3, 3, 3}, {2, 2, 3}};
    trajectory course = trajectory_begin(&first, CENTER, FRAME, 0);
    assert_false(trajectory_redirect(&course, &first, 0.5));
    assert_true(trajectory_redirect(&course, &next, 1));
    for (int i = 0; i < 2; i++) {
        const pose at = trajectory_pose(&course, 1 + 2 * i);
        double moved[3];
        pose_apply(&at, point, moved);
        for (int axis = 0; axis < 3; axis++) expect_near(moved[axis], wanted[i][axis], 1e-14);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thing_goes_from_rest_through_its_keys_and_stays_at_the_last),
        cmocka_unit_test(a_key_at_time_zero_makes_no_jump),
        cmocka_unit_test(turns_are_right_handed_and_may_be_many),
        cmocka_unit_test(a_third_of_a_turn_about_the_diagonal_takes_each_axis_to_the_next),
        cmocka_unit_test(a_pivot_replaces_the_centre_and_the_offset_is_not_turned),
        cmocka_unit_test(new_keys_and_a_new_pivot_start_from_the_present_pose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
