#include "support/swatch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int swatch_add_vertex(swatch *cut, double x, double y, double z) {
    assert_true(cut->vertex_count < SWATCH_MOST);
    memcpy(cut->points[cut->vertex_count], (double[3]){x, y, z}, sizeof(double[3]));
    return cut->vertex_count++;
}

void swatch_add_triangle(swatch *cut, int a, int b, int c) {
    assert_true(cut->triangle_count < 2 * SWATCH_MOST);
    memcpy(cut->triangles[cut->triangle_count++], (int[3]){a, b, c}, sizeof(int[3]));
}

static void add_cell(swatch *cut, int at, int columns, uint64_t *seed) {
    const int ring[4] = {at, at + 1, at + columns + 1, at + columns};
    int first = expect_random(seed, 0, 1) < 0.5;
    for (int half = 0; half < 2; half++) {
        int start = first + 2 * half, way = expect_random(seed, 0, 1) < 0.5 ? 1 : 2;
        swatch_add_triangle(cut, ring[start], ring[(start + way) % 4], ring[(start + 3 - way) % 4]);
    }
}

swatch *swatch_grid(int columns, int rows, double length, double width, double jitter) {
    static swatch cut;
    uint64_t seed = 7;
    memset(&cut, 0, sizeof cut);
    for (int j = 0; j < rows; j++)
        for (int i = 0; i < columns; i++) {
            double reach = i > 2 && i < columns - 1 && j > 0 && j < rows - 1 ? jitter : 0;
            double x = i + expect_random(&seed, -reach, reach), z = j + expect_random(&seed, -reach, reach);
            int at = swatch_add_vertex(&cut, 0.2 + x * length / (columns - 1), 0.5, 0.3 + z * width / (rows - 1));
            if (i + 1 < columns && j + 1 < rows) add_cell(&cut, at, columns, &seed);
        }
    return &cut;
}

swatch *swatch_weave(swatch *cut, const double map[2][2]) {
    for (int vertex = 0; vertex < cut->vertex_count; vertex++)
        for (int i = 0; i < 2; i++)
            cut->uvs[vertex][i] = map[i][0] * cut->points[vertex][0] + map[i][1] * cut->points[vertex][2];
    cut->woven = true;
    return cut;
}

void swatch_split(swatch *cut, int triangle, double second, double third) {
    int *corners = cut->triangles[triangle];
    double at[3];
    for (int axis = 0; axis < 3; axis++)
        at[axis] = (1 - second - third) * cut->points[corners[0]][axis] + second * cut->points[corners[1]][axis] +
                   third * cut->points[corners[2]][axis];
    int middle = swatch_add_vertex(cut, at[0], at[1], at[2]);
    swatch_add_triangle(cut, corners[1], corners[2], middle);
    swatch_add_triangle(cut, corners[2], corners[0], middle);
    corners[2] = middle;
}

trial swatch_open(const swatch *cut, const char *text, const char *settings, const world_options *options) {
    char *all = NULL;
    size_t size;
    FILE *out = open_memstream(&all, &size);
    assert_non_null(out);
    fputs("cloths.c.shape={\"type\":\"mesh\",\"vertices\":", out);
    for (int i = 0; i < cut->vertex_count; i++)
        fprintf(out, "%c[%.17g,%.17g,%.17g]", i ? ',' : '[', cut->points[i][0], cut->points[i][1], cut->points[i][2]);
    if (cut->woven) fputs("],\"uvs\":", out);
    for (int i = 0; cut->woven && i < cut->vertex_count; i++)
        fprintf(out, "%c[%.17g,%.17g]", i ? ',' : '[', cut->uvs[i][0], cut->uvs[i][1]);
    fputs("],\"triangles\":", out);
    for (int i = 0; i < cut->triangle_count; i++)
        fprintf(out, "%c[%d,%d,%d]", i ? ',' : '[', cut->triangles[i][0], cut->triangles[i][1], cut->triangles[i][2]);
    fprintf(out, "]}%s%s", settings ? ";" : "", settings ? settings : "");
    assert_int_equal(fclose(out), 0);
    trial run = options ? trial_open_with(text, all, options) : trial_open(text, all);
    free(all);
    return run;
}
