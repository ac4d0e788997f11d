/* Which side of each face is solid, found without trusting the winding.
 *
 * A face has two sides: 2 x face is the one that its normal points to, and 2 x face + 1 the other. Sides that look
 * into the same space across an edge are joined, which makes closed skins. A skin that has its back to what it encloses
 * is the outside of a part. */
#include "base/forest.h"
#include "base/list.h"
#include "geometry/mesh_parts.h"
#include "geometry/point.h"

#include <stdlib.h>

/* Smaller parts than this many others are taken to be solid, which bounds the time. */
enum { MOST_CAVITIES = 1024 };

/* One of the faces round an edge. */
typedef struct {
    double order;
    int32_t ahead; /* its side that faces anticlockwise about the edge */
    int32_t opposite;
} blade;

typedef struct {
    double volume;
    int32_t skin;
} part;

static int32_t side_ahead(const mesh_edge *edge) { return 2 * edge->face + !edge->rising; }

static void join_as_one_surface(int32_t *skins, int32_t ahead, int32_t other_ahead) {
    forest_join(skins, ahead, other_ahead ^ 1);
    forest_join(skins, ahead ^ 1, other_ahead);
}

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
        blades[i].order = fmin(forest_root(skins, blades[i].ahead), forest_root(skins, blades[i].ahead ^ 1));
    qsort(blades, count, sizeof *blades, compare_blades);
    int left = 0;
    for (int i = 0, end = 0; i < count; i = end) {
        while (end < count && blades[end].order == blades[i].order) end++;
        if (end - i == 2 && forest_root(skins, blades[i].ahead) == forest_root(skins, blades[i + 1].ahead ^ 1))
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
        blades[i].order = turn_of(point_dot(out, across), point_dot(out, up));
    }
    qsort(blades, count, sizeof *blades, compare_blades);
    for (int i = 0; i < count; i++) forest_join(skins, blades[i].ahead, blades[(i + 1) % count].ahead ^ 1);
}

/* Where more than two faces share an edge. `most` is the most that do. */
static bool join_at_forks(const mesh *surface, int32_t *skins, const mesh_edge *edges, int most) {
    const mesh_edge *end = edges + 3 * surface->face_count;
    blade *blades = malloc(sizeof *blades * most);
    if (!blades) return false;
    for (int count; edges < end; edges += count) {
        count = faces_at(edges, end);
        if (count == 2) continue;
        for (int i = 0; i < count; i++) blades[i] = (blade){0, side_ahead(&edges[i]), edges[i].opposite};
        join_in_turn(surface, skins, edges, blades, drop_pairs(skins, blades, count));
    }
    free(blades);
    return true;
}

/* Also finds whether the mesh is closed. If it is not, the skins are unfinished. */
static bool join_sides(mesh *surface, int32_t *skins) {
    mesh_edge *edges = mesh_list_edges(surface);
    if (!edges) return false;
    const mesh_edge *edge = edges, *end = edges + 3 * surface->face_count;
    int most = 2;
    for (int side = 0; side < 2 * surface->face_count; side++) skins[side] = side;
    for (int count; edge < end && (count = faces_at(edge, end)) > 1; edge += count) {
        if (count == 2) join_as_one_surface(skins, side_ahead(edge), side_ahead(edge + 1));
        if (count > most) most = count;
    }
    surface->closed = edge == end;
    if (!surface->closed) surface->border[0] = edge->low, surface->border[1] = edge->high;
    bool done = !surface->closed || join_at_forks(surface, skins, edges, most);
    free(edges);
    return done;
}

/* Adds up what each skin has behind it, and links its sides in a list from its root. A face that has one skin on both
 * sides is a fin, and adds nothing. */
static void measure_skins(const mesh *surface, int32_t *skins, double *volumes, int32_t *next) {
    for (int side = 0; side < 2 * surface->face_count; side++) {
        int32_t skin = forest_root(skins, side);
        next[side] = side == skin ? -1 : next[skin];
        if (side != skin) next[skin] = side;
        if (skin == forest_root(skins, side ^ 1)) continue;
        const mesh_face *face = &surface->faces[side / 2];
        double normal[3], offset[3];
        mesh_face_normal(surface, face, normal);
        point_subtract(mesh_corner(surface, face, 0), mesh_corner(surface, &surface->faces[skin / 2], 0), offset);
        volumes[skin] += (side & 1 ? -1 : 1) * point_dot(offset, normal) / 6;
    }
}

static int compare_larger_first(const void *first, const void *second) {
    const part *a = first, *b = second;
    if (a->volume != b->volume) return a->volume > b->volume ? -1 : 1;
    return a->skin - b->skin;
}

/* Whether a skin lies wholly within the solid found so far. */
static bool is_buried(const mesh *surface, const int32_t *next, int32_t skin) {
    if (mesh_depth(surface, mesh_corner(surface, &surface->faces[skin / 2], 0)) <= 0) return false;
    for (int32_t side = skin; side >= 0; side = next[side]) {
        const mesh_face *face = &surface->faces[side / 2];
        for (int corner = 0; corner < 3; corner++)
            if (mesh_meets_solid(surface, mesh_corner(surface, face, corner),
                                 mesh_corner(surface, face, (corner + 1) % 3)))
                return false;
    }
    return true;
}

static bool add_parts(mesh *surface, const double *volumes, const int32_t *next) {
    LIST(part) parts = {0};
    for (int32_t skin = 0; skin < 2 * surface->face_count; skin++) {
        if (volumes[skin] <= 0 || list_push(&parts, ((part){volumes[skin], skin}))) continue;
        list_free(&parts);
        return false;
    }
    if (parts.count > 1) qsort(parts.at, parts.count, sizeof *parts.at, compare_larger_first);
    for (int i = 0; i < parts.count; i++) {
        int sign = i > 0 && i <= MOST_CAVITIES && is_buried(surface, next, parts.at[i].skin) ? -1 : 1;
        surface->volume += sign * parts.at[i].volume;
        for (int32_t side = parts.at[i].skin; side >= 0; side = next[side])
            surface->faces[side / 2].outward += side & 1 ? -sign : sign;
    }
    list_free(&parts);
    return true;
}

static bool fill_skins(mesh *surface, int32_t *skins) {
    double *volumes = calloc(2 * (size_t)surface->face_count, sizeof *volumes);
    int32_t *next = calloc(2 * (size_t)surface->face_count, sizeof *next);
    if (volumes && next) measure_skins(surface, skins, volumes, next);
    bool done = volumes && next && add_parts(surface, volumes, next);
    free(volumes);
    free(next);
    return done;
}

bool mesh_find_solid(mesh *surface) {
    int32_t *skins = calloc(2 * (size_t)surface->face_count, sizeof *skins);
    bool done = skins && join_sides(surface, skins) && (!surface->closed || fill_skins(surface, skins));
    free(skins);
    if (surface->volume <= surface->rounding * surface->area) surface->closed = false, surface->volume = 0;
    return done;
}
