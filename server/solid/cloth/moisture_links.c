/* The weights by which liquid passes between vertices: the cotangent weights of linear finite elements on the rest
 * shape, which give the right flow on triangles of any shape. Across obtuse angles they would be negative, so they are
 * taken on the intrinsic Delaunay triangulation of the same surface (Bobenko and Springborn 2007). */
#include "math/merge_sort.h"
#include "solid/cloth/moisture.h"

#include <stdlib.h>

/* A triangle is taken to be no thinner than this, as its height over its longest side. */
static const double THINNEST = 1e-5;

/* Below this a weight is rounding, as on the diagonal of a rectangle. */
static const double LEAST_WEIGHT = 1e-4;

enum { MOST_SWEEPS = 100, NO_TWIN = -1 };

/* Side 3 t + i of the triangle t is opposite its corner i. */
typedef struct {
    int32_t corner; /* opposite */
    int32_t twin;   /* the other side on its edge */
    double length;  /* m */
} side;

/* A side, for sorting by its ends. */
typedef struct {
    int32_t from, to, side;
} side_key;

static int next_of(int index) { return index % 3 == 2 ? index - 2 : index + 1; }
static int last_of(int index) { return index % 3 == 0 ? index + 2 : index - 1; }

static int compare_keys(const void *first, const void *second) {
    const side_key *a = first, *b = second;
    if (a->from != b->from) return a->from - b->from;
    return a->to != b->to ? a->to - b->to : a->side - b->side;
}

static int end_of_run(const side_key *keys, int first, int count) {
    int end = first + 1;
    while (end < count && keys[end].from == keys[first].from && keys[end].to == keys[first].to) end++;
    return end;
}

static void lay_out_sides(moisture *damp, side *sides, side_key *keys) {
    const cloth *fabric = damp->fabric;
    for (int index = 0; index < cloth_triangle_count(fabric); index++) {
        int corners[3];
        cloth_triangle(fabric, index, corners);
        for (int i = 0; i < 3; i++) {
            int from = corners[(i + 1) % 3], to = corners[(i + 2) % 3];
            vec3 way = cloth_rest_point(fabric, to) - cloth_rest_point(fabric, from);
            double length = sqrt((double)way[0] * way[0] + (double)way[1] * way[1] + (double)way[2] * way[2]);
            sides[3 * index + i] = (side){corners[i], NO_TWIN, length};
            keys[3 * index + i] = (side_key){int_min(from, to), int_max(from, to), 3 * index + i};
            damp->vertices[corners[i] % fabric->nodes.count].triangle = index;
        }
    }
}

/* Only two sides that run opposite ways are twins. */
static bool pair_sides(side *sides, side_key *keys, int count) {
    if (!merge_sort(keys, (size_t)count, sizeof *keys, compare_keys)) return false;
    for (int first = 0, end; first < count; first = end) {
        end = end_of_run(keys, first, count);
        int one = keys[first].side, other = keys[end - 1].side;
        if (end - first != 2 || sides[next_of(one)].corner != sides[last_of(other)].corner) continue;
        sides[one].twin = other;
        sides[other].twin = one;
    }
    return true;
}

/* Where the opposite corner is, with the side laid along x from the origin. */
static void find_apex(const side *sides, int index, double apex[2]) {
    const double base = fmax(sides[index].length, 1e-30);
    const double from_start = sides[last_of(index)].length, from_end = sides[next_of(index)].length;
    const double longest = fmax(base, fmax(from_start, from_end));
    apex[0] = (base * base + from_start * from_start - from_end * from_end) / (2 * base);
    apex[1] = fmax(sqrt(fmax(from_start * from_start - apex[0] * apex[0], 0)), THINNEST * longest * longest / base);
}

/* Half the cotangent of the opposite angle. */
static double weight_of(const side *sides, int index) {
    double apex[2];
    find_apex(sides, index, apex);
    const double base = fmax(sides[index].length, 1e-30);
    return (apex[0] * (apex[0] - base) + apex[1] * apex[1]) / (2 * base * apex[1]);
}

static void put_side(side *sides, int index, int corner, side moved) {
    sides[index] = (side){corner, moved.twin, moved.length};
    if (moved.twin != NO_TWIN) sides[moved.twin].twin = index;
}

/* Trades the diagonal of two triangles for the other one, if that makes its weight positive. */
static bool flip(side *sides, int one) {
    const int other = sides[one].twin;
    if (other <= one || weight_of(sides, one) + weight_of(sides, other) > -LEAST_WEIGHT) return false;
    if (sides[one].corner == sides[other].corner) return false;
    double above[2], below[2];
    find_apex(sides, one, above);
    find_apex(sides, other, below);
    const double along = above[0] - (sides[one].length - below[0]), across = above[1] + below[1];
    const double length = sqrt(along * along + across * across);
    const side was[2][3] = {{sides[one], sides[next_of(one)], sides[last_of(one)]},
                            {sides[other], sides[next_of(other)], sides[last_of(other)]}};
    for (int half = 0; half < 2; half++) {
        const int own = half ? other : one;
        sides[own] = (side){was[half][1].corner, half ? one : other, length};
        put_side(sides, next_of(own), was[!half][0].corner, was[half][2]);
        put_side(sides, last_of(own), was[half][0].corner, was[!half][1]);
    }
    return true;
}

static void make_delaunay(side *sides, int count) {
    bool flipped = true;
    for (int sweep = 0; sweep < MOST_SWEEPS && flipped && !host_has_stopped(); sweep++) {
        flipped = false;
        for (int index = 0; index < count; index++) flipped |= flip(sides, index);
    }
}

/* Each side links its ends both ways. A strip's back row is its front row again. */
static bool link_ends(moisture *damp, const side *sides, side_key *keys, int count) {
    const int vertices = damp->fabric->nodes.count;
    for (int index = 0; index < count; index++) {
        int from = sides[next_of(index)].corner % vertices, to = sides[last_of(index)].corner % vertices;
        keys[index] = (side_key){from, to, index};
        keys[count + index] = (side_key){to, from, index};
    }
    if (!merge_sort(keys, 2 * (size_t)count, sizeof *keys, compare_keys)) return false;
    for (int first = 0, end, links = 0; first < 2 * count; first = end) {
        double weight = 0;
        end = end_of_run(keys, first, 2 * count);
        for (int i = first; i < end; i++) weight += weight_of(sides, keys[i].side);
        if (keys[first].from == keys[first].to || fabs(weight) <= LEAST_WEIGHT) continue;
        damp->links[links++] = (moisture_link){keys[first].to, (float)weight};
        damp->first_link[keys[first].from + 1]++;
    }
    for (int vertex = 0; vertex < vertices; vertex++) damp->first_link[vertex + 1] += damp->first_link[vertex];
    return true;
}

bool moisture_join_vertices(moisture *damp) {
    const int count = 3 * cloth_triangle_count(damp->fabric);
    side *sides = memory_allocate((size_t)count, sizeof *sides);
    side_key *keys = memory_allocate(2 * (size_t)count, sizeof *keys);
    damp->links = memory_allocate(2 * (size_t)count, sizeof *damp->links);
    bool made = sides && keys && damp->links;
    if (made) lay_out_sides(damp, sides, keys);
    made = made && pair_sides(sides, keys, count);
    if (made) make_delaunay(sides, count);
    made = made && link_ends(damp, sides, keys, count);
    memory_free(sides);
    memory_free(keys);
    return made;
}
