/* Which of a welded mesh's triangles meet at each edge. */
#include "math/merge_sort.h"
#include "solid/cloth/def/cloth_mesh.h"

#include <stdlib.h>

typedef struct {
    int32_t low, high, side;
} edge_use;

static int compare_uses(const void *first, const void *second) {
    const edge_use *a = first, *b = second;
    if (a->low != b->low) return a->low - b->low;
    return a->high != b->high ? a->high - b->high : a->side - b->side;
}

static int32_t start_of(const cloth_mesh_triangle *triangles, int side) {
    return triangles[side / 3].corners[(side + 1) % 3];
}

static int32_t end_of(const cloth_mesh_triangle *triangles, int side) {
    return triangles[side / 3].corners[(side + 2) % 3];
}

static int32_t *next_of(cloth_mesh_triangle *triangles, int side) { return &triangles[side / 3].next_side[side % 3]; }

/* Sorts the sides by their ends, and links those on each edge into a ring. */
static bool link_sides(cloth_mesh_triangle *triangles, int count, edge_use *uses) {
    for (int side = 0; side < 3 * count; side++) {
        int32_t start = start_of(triangles, side), end = end_of(triangles, side);
        uses[side] = start < end ? (edge_use){start, end, side} : (edge_use){end, start, side};
    }
    if (!merge_sort(uses, 3 * (size_t)count, sizeof *uses, compare_uses)) return false;
    for (int i = 0, first = 0; i < 3 * count; i++) {
        bool last = i + 1 == 3 * count || uses[i + 1].low != uses[i].low || uses[i + 1].high != uses[i].high;
        *next_of(triangles, uses[i].side) = uses[last ? first : i + 1].side;
        if (last) first = i + 1;
    }
    return true;
}

/* A triangle of no area closes a slit only if each of its sides meets another triangle. */
static void drop_unneeded_slits(cloth_mesh *welded) {
    int kept = welded->triangle_count;
    for (int index = kept; index < welded->triangle_count + welded->slit_count; index++) {
        const int32_t *next = welded->triangles[index].next_side;
        if (next[0] / 3 != index && next[1] / 3 != index && next[2] / 3 != index)
            welded->triangles[kept++] = welded->triangles[index];
    }
    welded->slit_count = kept - welded->triangle_count;
}

static void mark_border(cloth_mesh *welded) {
    for (int side = 0; side < 3 * welded->triangle_count; side++)
        if (*next_of(welded->triangles, side) == side) {
            welded->on_border[start_of(welded->triangles, side)] = true;
            welded->on_border[end_of(welded->triangles, side)] = true;
        }
}

/* Sets the winding, 1 as given or -1, of all that `seed` reaches across edges that have two triangles. */
static void spread_winding(cloth_mesh_triangle *triangles, int seed, int32_t *winding, int32_t *stack) {
    winding[seed] = 1;
    stack[0] = seed;
    for (int height = 1; height > 0;) {
        int index = stack[--height];
        for (int side = 3 * index; side < 3 * index + 3; side++) {
            int other = *next_of(triangles, side);
            if (winding[other / 3] || *next_of(triangles, other) != side) continue;
            bool alike = start_of(triangles, side) == end_of(triangles, other);
            winding[other / 3] = alike ? winding[index] : -winding[index];
            stack[height++] = other / 3;
        }
    }
}

static bool wind_alike(cloth_mesh_triangle *triangles, int count) {
    int32_t *winding = calloc(2 * (size_t)count, sizeof *winding);
    if (!winding) return false;
    for (int seed = 0; seed < count; seed++)
        if (!winding[seed]) spread_winding(triangles, seed, winding, winding + count);
    for (int index = 0; index < count; index++) {
        if (winding[index] > 0) continue;
        int32_t *corners = triangles[index].corners, second = corners[1];
        corners[1] = corners[2];
        corners[2] = second;
    }
    free(winding);
    return true;
}

/* The triangles that close slits count for the border and the winding, but are left out of the final rings. */
static bool find_edges(cloth_mesh *welded, edge_use *uses) {
    if (welded->slit_count > 0) {
        if (!link_sides(welded->triangles, welded->triangle_count + welded->slit_count, uses)) return false;
        drop_unneeded_slits(welded);
    }
    int all = welded->triangle_count + welded->slit_count;
    if (!link_sides(welded->triangles, all, uses)) return false;
    mark_border(welded);
    return wind_alike(welded->triangles, all) && link_sides(welded->triangles, welded->triangle_count, uses);
}

bool cloth_mesh_find_edges(cloth_mesh *welded) {
    edge_use *uses = malloc(3 * (size_t)(welded->triangle_count + welded->slit_count) * sizeof *uses);
    const bool done = uses && find_edges(welded, uses);
    free(uses);
    return done;
}
