#include "solid/cloth/moisture/graph.h"

#include "math/merge_sort.h"

/* Guards against dividing by zero: the least height of a triangle over its longest side, and the least side, in m. */
static const double THINNEST = 1e-5, SHORTEST = 1e-30;

/* Below this a weight is rounding, as on the diagonal of a rectangle. */
static const double LEAST_WEIGHT = 1e-4;

/* Guards against flips that rounding keeps from ending. */
enum { MOST_SWEEPS = 100 };

enum { NO_TWIN = -1 };

/* An intrinsic triangulation has only the lengths of its sides. Side 3 t + i of the triangle t is opposite its corner
 * i. */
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

/* m. A ribbon lies in the plane z = 0 at rest, so its far corners are its width away along z. */
static vec3 rest_corner(const deformable_surface *sheet, double ribbon_width, int corner) {
    const int count = sheet->nodes->count;
    return corner < count ? sheet->rest[corner] : sheet->rest[corner - count] + (vec3){0, 0, (float)ribbon_width, 0};
}

static void measure_sides(const deformable_surface *sheet, double ribbon_width, side *sides, side_key *keys) {
    for (int index = 0; index < sheet->triangle_count; index++) {
        const int32_t *corners = sheet->triangles[index];
        for (int i = 0; i < 3; i++) {
            const int from = corners[(i + 1) % 3], to = corners[(i + 2) % 3];
            const vec3 way = rest_corner(sheet, ribbon_width, to) - rest_corner(sheet, ribbon_width, from);
            const double length = sqrt((double)way[0] * way[0] + (double)way[1] * way[1] + (double)way[2] * way[2]);
            sides[3 * index + i] = (side){corners[i], NO_TWIN, length};
            keys[3 * index + i] = (side_key){int_min(from, to), int_max(from, to), 3 * index + i};
        }
    }
}

/* An edge can be flipped only if it has exactly two sides, which run opposite ways. Those become twins. */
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
    const double base = fmax(sides[index].length, SHORTEST);
    const double from_start = sides[last_of(index)].length, from_end = sides[next_of(index)].length;
    const double longest = fmax(base, fmax(from_start, from_end));
    apex[0] = (base * base + from_start * from_start - from_end * from_end) / (2 * base);
    apex[1] = fmax(sqrt(fmax(from_start * from_start - apex[0] * apex[0], 0)), THINNEST * longest * longest / base);
}

/* Half the cotangent of the opposite angle. */
static double weight_of(const side *sides, int index) {
    double apex[2];
    find_apex(sides, index, apex);
    const double base = fmax(sides[index].length, SHORTEST);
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
    /* With the two laid flat, the other diagonal joins their apexes. */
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

/* Each side links its ends both ways. A ribbon's far corners are its nodes again. */
static bool link_ends(moisture_graph *graph, const side *sides, side_key *keys, int count) {
    const int nodes = graph->node_count;
    for (int index = 0; index < count; index++) {
        int from = sides[next_of(index)].corner % nodes, to = sides[last_of(index)].corner % nodes;
        keys[index] = (side_key){from, to, index};
        keys[count + index] = (side_key){to, from, index};
    }
    if (!merge_sort(keys, 2 * (size_t)count, sizeof *keys, compare_keys)) return false;
    for (int first = 0, end, links = 0; first < 2 * count; first = end) {
        double weight = 0;
        end = end_of_run(keys, first, 2 * count);
        for (int i = first; i < end; i++) weight += weight_of(sides, keys[i].side);
        if (keys[first].from == keys[first].to || fabs(weight) <= LEAST_WEIGHT) continue;
        graph->links[links++] = (moisture_link){keys[first].to, (float)weight};
        graph->first_link[keys[first].from + 1]++;
    }
    for (int node = 0; node < nodes; node++) graph->first_link[node + 1] += graph->first_link[node];
    return true;
}

bool moisture_graph_init(moisture_graph *graph, const deformable_surface *sheet, double ribbon_width) {
    const int count = 3 * sheet->triangle_count;
    *graph = (moisture_graph){.node_count = sheet->nodes->count,
                              .first_link = memory_allocate((size_t)sheet->nodes->count + 1, sizeof *graph->first_link),
                              .links = memory_allocate(2 * (size_t)count, sizeof *graph->links)};
    side *sides = memory_allocate((size_t)count, sizeof *sides);
    side_key *keys = memory_allocate(2 * (size_t)count, sizeof *keys);
    bool made = sides && keys && graph->first_link && graph->links;
    if (made) measure_sides(sheet, ribbon_width, sides, keys);
    made = made && pair_sides(sides, keys, count);
    if (made) make_delaunay(sides, count);
    made = made && link_ends(graph, sides, keys, count);
    memory_free(sides);
    memory_free(keys);
    return made;
}

void moisture_graph_free(moisture_graph *graph) {
    memory_free(graph->first_link);
    memory_free(graph->links);
}
