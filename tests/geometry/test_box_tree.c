/* The tree against trying every box. */
#include "geometry/spatial/box_tree.h"
#include "support/expect.h"

/* Corners are on a coarse lattice, so that centres tie and faces touch. One box in twenty is large. */
static bounds random_box(uint64_t *seed) {
    const double size = expect_random(seed, 0, 1) < 0.05 ? 30 : 3;
    bounds box = {vec3_all(0), vec3_all(0)};
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] = (float)floor(expect_random(seed, -10, 20));
        box.high[axis] = box.low[axis] + (float)floor(expect_random(seed, 0, size));
    }
    return box;
}

/* Returns how many boxes it overlaps. */
static int check_queries(const box_tree *tree, bounds box) {
    box_search search;
    box_search_begin(&search, tree, box);
    int found = 0;
    float least = 9;
    for (int i = 0; i < tree->count; i++) {
        const float distance = bounds_distance(box, tree->boxes[i]);
        if (distance >= 2) least = fminf(least, distance);
        if (!bounds_overlap(tree->boxes[i], box)) continue;
        assert_int_equal(box_search_next(&search), i);
        found++;
    }
    assert_int_equal(box_search_next(&search), -1);
    expect_near(box_tree_least_distance(tree, box, 2, 9), least, 0);
    return found;
}

TEST(it_finds_what_trying_every_box_finds_in_the_same_order) {
    const int counts[] = {0, 1, 2, BOX_TREE_FEW, BOX_TREE_FEW + 1, 100, 1024};
    uint64_t seed = 1;
    int crowded = 0;
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        box_tree tree;
        assert_true(box_tree_init(&tree, counts[i]));
        for (int moves = 0; moves < 3; moves++) {
            for (int item = 0; item < tree.count; item++) tree.boxes[item] = random_box(&seed);
            box_tree_build(&tree);
            for (int query = 0; query < 200; query++)
                crowded += check_queries(&tree, random_box(&seed)) > BOX_SEARCH_MOST;
        }
        box_tree_free(&tree);
    }
    assert_true(crowded > 0);
}

TEST(boxes_that_are_all_in_one_place_are_all_found) {
    const bounds same = {vec3_all(1), vec3_all(2)};
    box_tree tree;
    assert_true(box_tree_init(&tree, 500));
    for (int item = 0; item < tree.count; item++) tree.boxes[item] = same;
    box_tree_build(&tree);
    assert_int_equal(check_queries(&tree, same), 500);
    box_tree_free(&tree);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_finds_what_trying_every_box_finds_in_the_same_order),
        cmocka_unit_test(boxes_that_are_all_in_one_place_are_all_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
