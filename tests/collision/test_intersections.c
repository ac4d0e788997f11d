/* The count of intersections finds those that are planted, and no others. Nothing here is simulated. */
#include "support/intersections.h"

/* clang-format off */
/* A level sheet of 2 x 2 cells, 0.4 m each, and a small one far above it. */
static const char SHEETS[] = CASES_JSON({
    "domain": {"size": [1, 1, 1], "cell": 0.05},
    "cloths": {"a": {"shape": {"type": "sheet", "origin": [0.1, 0.5, 0.1], "u": [0.8, 0, 0], "v": [0, 0, 0.8], "resolution": [3, 3]}},
               "b": {"shape": {"type": "sheet", "origin": [0.2, 0.9, 0.13], "u": [0.02, 0, 0], "v": [0, 0.05, 0], "resolution": [2, 2]}}}});

static const char STRIPS[] = CASES_JSON({
    "domain": {"size": [1, 1], "cell": 0.05},
    "cloths": {"a": {"shape": {"type": "strip", "points": [[0.1, 0.5], [0.9, 0.5]], "resolution": 5}},
               "b": {"shape": {"type": "strip", "points": [[0.2, 0.9], [0.2, 0.95]], "resolution": 2}}}});
/* clang-format on */

/* The engine may part cloth that starts cut, so a cut is planted in the frame's own tensors. */
static float *vertex_of(trial *run, int cloth_index, int vertex) {
    return ((float(*)[3])trial_cloth_tensor(run, cloth_index, "position", NULL))[vertex];
}

static void place(trial *run, int cloth_index, int vertex, float x, float y, float z) {
    float *at = vertex_of(run, cloth_index, vertex);
    at[0] = x;
    at[1] = y;
    at[2] = z;
}

static void expect_counts(trial *run, int within, int between) {
    intersections found = intersections_count(run);
    assert_int_equal(found.within, within);
    assert_int_equal(found.between, between);
    assert_int_equal(intersections_total(run), within + between);
}

TEST(a_corner_counts_once_it_is_through_another_cloth) {
    trial run = trial_open(SHEETS, NULL);
    expect_counts(&run, 0, 0);
    vertex_of(&run, 1, 0)[1] = vertex_of(&run, 1, 1)[1] = 0.5F;
    expect_counts(&run, 0, 0);
    vertex_of(&run, 1, 0)[1] = vertex_of(&run, 1, 1)[1] = nextafterf(0.5F, 0);
    expect_counts(&run, 0, 2);
    trial_close(&run);
}

TEST(a_sheet_that_is_folded_through_itself_counts) {
    trial run = trial_open(SHEETS, "cloths.a.shape.resolution=[4,2]");
    for (int row = 0; row < 2; row++) {
        place(&run, 0, 4 * row + 2, 0.3F, 0.7F, 0.2F + 0.5F * (float)row);
        place(&run, 0, 4 * row + 3, 0.2F, 0.51F, 0.2F + 0.5F * (float)row);
    }
    expect_counts(&run, 0, 0);
    vertex_of(&run, 0, 3)[1] = 0.49F;
    assert_true(intersections_count(&run).within > 0);
    trial_close(&run);
}

TEST(a_slanting_sheet_and_a_seam_do_not_count) {
    trial run = trial_open(SHEETS, "cloths.a.shape.resolution=[31,23];cloths.a.shape.u=[0.7,0.13,0.1];"
                                   "cloths.a.shape.v=[0.03,-0.31,0.7]");
    expect_counts(&run, 0, 0);
    trial_close(&run);
    run = trial_open(SHEETS, "cloths.a.shape.resolution=[4,2]"); /* rolled into a prism, whose ends meet */
    for (int row = 0; row < 2; row++) {
        const float *start = vertex_of(&run, 0, 4 * row);
        place(&run, 0, 4 * row + 2, 0.3F, 0.7F, start[2]);
        place(&run, 0, 4 * row + 3, start[0], start[1], start[2]);
    }
    expect_counts(&run, 0, 0);
    trial_close(&run);
}

TEST(segments_that_cross_count_in_2d) {
    trial run = trial_open(STRIPS, NULL);
    expect_counts(&run, 0, 0);
    vertex_of(&run, 1, 0)[1] = 0.4999F;
    expect_counts(&run, 0, 1);
    vertex_of(&run, 0, 3)[1] = 0.7F;
    place(&run, 0, 4, 0.35F, 0.45F, 0);
    expect_counts(&run, 1, 1);
    trial_close(&run);
}

/* The obstacle's top is at y = 0.4, between the vertices of the cloth, which is 0.1 m higher. */
static void expect_felt_on_rising(const char *text, const char *shape) {
    trial run = trial_vary(text, "obstacles.o.shape=%s", shape);
    float *lift = &((float(*)[4])trial_tensor(&run, "obstacles.o.transform", NULL))[1][3];
    *lift = 0.0999F;
    assert_int_equal(intersections_total(&run), 0);
    *lift = 0.1001F;
    assert_true(intersections_count(&run).obstacles > 0);
    trial_close(&run);
}

#define SPIKE(triangles)                                                                         \
    "{\"type\":\"mesh\",\"vertices\":[[0.4,0.4,0.2],[0.3,0.1,0.1],[0.5,0.1,0.1],[0.4,0.1,0.3]]," \
    "\"triangles\":[" triangles "]}"

TEST(each_kind_of_obstacle_counts_between_vertices) {
    expect_felt_on_rising(SHEETS, BOX("0.35,0.1,0.15", "0.4,0.4,0.2"));
    expect_felt_on_rising(SHEETS, BOX("0.35,0.1,0", "0.35001,0.4,1"));
    expect_felt_on_rising(SHEETS, "{\"type\":\"sphere\",\"center\":[0.4,0.35,0.2],\"radius\":0.05}");
    expect_felt_on_rising(SHEETS, ROD("0.3,0.3,0.15", "0.4,0.3,0.2"));
    expect_felt_on_rising(SHEETS, "{\"type\":\"cylinder\",\"from\":[0.4,0,0.2],\"to\":[0.4,0.4,0.2],\"radius\":0.02}");
    expect_felt_on_rising(SHEETS, SPIKE("[0,1,2],[0,2,3],[0,3,1],[1,3,2]"));
    expect_felt_on_rising(SHEETS, SPIKE("[0,1,2]"));
    expect_felt_on_rising(STRIPS, BOX("0.35,0.1", "0.4,0.4"));
    expect_felt_on_rising(STRIPS, "{\"type\":\"sphere\",\"center\":[0.4,0.35],\"radius\":0.05}");
    expect_felt_on_rising(STRIPS, ROD("0.35,0.3", "0.45,0.3"));
}

/* A quarter turn about z takes (x, y) to (1 - y, x), and so the far end of the bar up through the cloth. */
TEST(an_obstacle_counts_where_it_has_turned_to) {
    const char *shapes[] = {BOX("0.3,0.2,0.3", "0.6,0.25,0.35"),
                            "{\"type\":\"mesh\",\"vertices\":[[0.3,0.2,0.3],[0.6,0.2,0.3],[0.3,0.25,0.35]],"
                            "\"triangles\":[[0,1,2]]}"};
    for (size_t i = 0; i < CASES_COUNT(shapes); i++) {
        trial run = trial_vary(SHEETS, "obstacles.o.shape=%s", shapes[i]);
        assert_int_equal(intersections_total(&run), 0);
        float(*moved)[4] = (float(*)[4])trial_tensor(&run, "obstacles.o.transform", NULL);
        moved[0][0] = moved[1][1] = 0;
        moved[0][1] = -1;
        moved[1][0] = moved[0][3] = 1;
        assert_true(intersections_count(&run).obstacles > 0);
        trial_close(&run);
    }
}

TEST(a_cloth_that_is_wholly_inside_a_mesh_counts) {
    trial run = trial_open(SHEETS, "obstacles.o.shape=" SPIKE("[0,1,2],[0,2,3],[0,3,1],[1,3,2]"));
    for (int vertex = 0; vertex < 4; vertex++)
        place(&run, 1, vertex, vertex % 2 ? 0.39F : 0.41F, vertex < 2 ? 0.15F : 0.17F, 0.18F);
    assert_int_equal(intersections_count(&run).obstacles, 1);
    trial_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_corner_counts_once_it_is_through_another_cloth),
        cmocka_unit_test(a_sheet_that_is_folded_through_itself_counts),
        cmocka_unit_test(a_slanting_sheet_and_a_seam_do_not_count),
        cmocka_unit_test(segments_that_cross_count_in_2d),
        cmocka_unit_test(each_kind_of_obstacle_counts_between_vertices),
        cmocka_unit_test(an_obstacle_counts_where_it_has_turned_to),
        cmocka_unit_test(a_cloth_that_is_wholly_inside_a_mesh_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
