#include "support/sample_meshes.h"

#include "math/point.h"
#include "support/expect.h"

void soup_add(soup *into, const double a[3], const double b[3], const double c[3]) {
    const double *corners[] = {a, b, c};
    for (int i = 0; i < 9; i++) assert_true(list_push(into, corners[i / 3][i % 3]));
}

/* From -1 to 1. */
static void add_cube(soup *into, int cuts) {
    for (int side = 0; side < 6; side++) {
        for (int square = 0; square < cuts * cuts; square++) {
            int axis = side / 2, sign = side % 2 ? 1 : -1, row = square / cuts, column = square % cuts;
            double corner[4][3];
            for (int i = 0; i < 4; i++) {
                corner[i][axis] = sign;
                corner[i][(axis + 1) % 3] = sign * (2.0 * (column + (i == 1 || i == 2)) - cuts) / cuts;
                corner[i][(axis + 2) % 3] = (2.0 * (row + (i >= 2)) - cuts) / cuts;
            }
            soup_add(into, corner[0], corner[1], corner[2]);
            soup_add(into, corner[0], corner[2], corner[3]);
        }
    }
}

void soup_add_box(soup *into, const double low[3], const double high[3]) {
    int first = into->count;
    add_cube(into, 1);
    for (int i = first; i < into->count; i++) into->at[i] = into->at[i] < 0 ? low[i % 3] : high[i % 3];
}

void soup_add_ball(soup *into, const double center[3], double radius, int cuts) {
    int first = into->count;
    add_cube(into, cuts);
    for (int i = first; i < into->count; i++) {
        if (i % 3 == 0) point_normalise(into->at + i);
        into->at[i] = center[i % 3] + radius * into->at[i];
    }
}

void soup_flip(soup *triangles, int triangle) {
    for (double *at = triangles->at + 9 * triangle, *end = at + 3; at < end; at++) {
        double kept = at[0];
        at[0] = at[3];
        at[3] = kept;
    }
}

mesh *soup_finish(soup *triangles) {
    LIST(int32_t) corners = {0};
    for (int i = 0; i < triangles->count / 3; i++) assert_true(list_push(&corners, i));
    mesh *made;
    fault why;
    mesh_arrays given = {triangles->at, corners.at, corners.count, corners.count / 3};
    assert_int_equal(mesh_create(&given, &made, &why), DRENCH_OK);
    list_free(&corners);
    list_free(triangles);
    *triangles = (soup){0};
    return made;
}

void draw_point(uint64_t *stream, int dimensions, double reach, double point[3]) {
    for (int axis = 0; axis < 3; axis++) point[axis] = axis < dimensions ? expect_random(stream, -reach, reach) : 0;
}
