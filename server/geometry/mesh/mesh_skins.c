#include "geometry/mesh/mesh_skins.h"

#include "math/point.h"
#include "math/random.h"

#include <string.h>

/* About radians: well above the rounding of a file's 32-bit floats, and below any real wedge. */
static const double TILT = 1e-4;

/* One of the faces round an edge. */
typedef struct {
    double order, tilt;
    int32_t ahead; /* its side that faces anticlockwise about the edge */
    int32_t opposite;
} blade;

static int32_t side_ahead(const mesh_edge *edge) { return 2 * edge->face + !edge->rising; }

static int faces_at(const mesh_edge *edge, const mesh_edge *end) {
    int count = 1;
    while (edge + count < end && edge[count].low == edge->low && edge[count].high == edge->high) count++;
    return count;
}

static int compare_blades(const void *first, const void *second) {
    const blade *a = first, *b = second;
    if (a->order != b->order) return a->order < b->order ? -1 : 1;
    return a->ahead - b->ahead;
}

/* Drops each pair of blades that are already one surface, as where two parts touch. Returns how many are left. */
static int drop_pairs(int32_t *skins, blade *blades, int count) {
    for (int i = 0; i < count; i++)
        blades[i].order = fmin(union_find_root(skins, blades[i].ahead), union_find_root(skins, blades[i].ahead ^ 1));
    qsort(blades, count, sizeof *blades, compare_blades);
    int left = 0;
    for (int i = 0, end = 0; i < count; i = end) {
        while (end < count && blades[end].order == blades[i].order) end++;
        if (end - i == 2 &&
            union_find_root(skins, blades[i].ahead) == union_find_root(skins, blades[i + 1].ahead ^ 1) &&
            union_find_root(skins, blades[i].ahead ^ 1) == union_find_root(skins, blades[i + 1].ahead))
            continue;
        while (i < end) blades[left++] = blades[i++];
    }
    return left;
}

/* Grows with the angle of (x, y), from 0 to 4. */
static double turn_of(double x, double y) {
    double size = fabs(x) + fabs(y), share = size > 0 ? x / size : 1;
    return y >= 0 ? 1 - share : 3 + share;
}

static void join_in_turn(const mesh *surface, int32_t *skins, const mesh_edge *edge, blade *blades, int count) {
    const double *origin = mesh_vertex(surface, edge->low);
    double along[3], across[3], up[3], out[3];
    point_subtract(mesh_vertex(surface, edge->high), origin, along);
    point_normalise(along);
    bool upright = fabs(along[2]) > 0.5;
    point_cross(along, (double[3]){upright, 0, !upright}, across);
    point_cross(along, across, up);
    for (int i = 0; i < count; i++) {
        point_subtract(mesh_vertex(surface, blades[i].opposite), origin, out);
        blades[i].order = fmod(4 + turn_of(point_dot(out, across), point_dot(out, up)) + blades[i].tilt, 4);
    }
    qsort(blades, count, sizeof *blades, compare_blades);
    for (int i = 0; i < count; i++) union_find_join(skins, blades[i].ahead, blades[(i + 1) % count].ahead ^ 1);
}

/* Faces that lie on each other, as a wall does that was exported twice, must come in the same order at every edge. So
 * each sheet of faces is taken to be lifted a little, by its own amount, towards one of its sides. */
static double tilt_of(int32_t *sheets, int32_t ahead) {
    const int32_t front = union_find_root(sheets, ahead), back = union_find_root(sheets, ahead ^ 1);
    return (front < back ? TILT : -TILT) * random_unit(random_at(0, (uint64_t)(front < back ? front : back)));
}

/* Where more than two faces share an edge. `most` is the most that do. */
static bool join_at_forks(const mesh *surface, int32_t *skins, const mesh_edge *edges, int most) {
    const mesh_edge *end = edges + 3 * surface->faces.count;
    const size_t size = 2 * sizeof *skins * surface->faces.count;
    blade *blades = malloc(sizeof *blades * most);
    int32_t *sheets = blades ? malloc(size) : NULL; /* the skins before any fork is joined */
    if (sheets) memcpy(sheets, skins, size);
    for (int count; sheets && edges < end; edges += count) {
        count = faces_at(edges, end);
        if (count <= 2) continue;
        for (int i = 0; i < count; i++)
            blades[i] = (blade){0, tilt_of(sheets, side_ahead(&edges[i])), side_ahead(&edges[i]), edges[i].opposite};
        join_in_turn(surface, skins, edges, blades, drop_pairs(skins, blades, count));
    }
    const bool done = sheets != NULL;
    free(blades);
    free(sheets);
    return done;
}

bool skins_join(const mesh *surface, int32_t *skins, mesh_rims *rims) {
    mesh_edge *edges = mesh_list_edges(surface);
    if (!edges) return false;
    const mesh_edge *edge = edges, *end = edges + 3 * surface->faces.count;
    int most = 2;
    bool done = true;
    for (int side = 0; side < 2 * surface->faces.count; side++) skins[side] = side;
    for (int count; done && edge < end; edge += count) {
        count = faces_at(edge, end);
        if (count == 1) done = list_push(rims, ((mesh_rim){edge->low, edge->high, side_ahead(edge)}));
        if (count == 2) skins_join_across(skins, side_ahead(edge), side_ahead(edge + 1));
        if (count > most) most = count;
    }
    done = done && (most == 2 || join_at_forks(surface, skins, edges, most));
    free(edges);
    return done;
}
