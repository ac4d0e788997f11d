#include "scene/mesh/polygon.h"

#include "math/point.h"

typedef mesh_polygon_corner corner;

/* Each is used once the one before finds no ear. The first makes no slivers of corners that were in a line before the
 * file rounded them, and the last is for polygons that cross themselves. */
typedef enum { PLAIN_EARS, THIN_EARS, ANY_CORNER } standard;

static const double STRAIGHT = 1e-4; /* the sine of an angle that may be only rounding */

/* Lays the polygon anticlockwise in the plane of the two axes that it shows most of itself to. */
static void flatten(corner *flat, const double *vertices, const int32_t *corners, int count) {
    const double *first = vertices + 3 * corners[0];
    double normal[3] = {0};
    for (int i = 2; i < count; i++) {
        double from[3], to[3], part[3];
        point_subtract(vertices + 3 * corners[i - 1], first, from);
        point_subtract(vertices + 3 * corners[i], first, to);
        point_cross(from, to, part);
        for (int axis = 0; axis < 3; axis++) normal[axis] += part[axis];
    }
    int up = 0;
    for (int axis = 1; axis < 3; axis++)
        if (fabs(normal[axis]) > fabs(normal[up])) up = axis;
    int x = (up + (normal[up] < 0 ? 2 : 1)) % 3, y = 3 - up - x;
    for (int i = 0; i < count; i++) {
        const double *at = vertices + 3 * corners[i];
        flat[i] = (corner){at[x], at[y], (i + count - 1) % count, (i + 1) % count};
    }
}

static bool coincide(const corner *a, const corner *b) { return a->x == b->x && a->y == b->y; }

/* Whether the way from a through b to c turns left, by an angle whose sine is over `least`. */
static bool turns_left(const corner *a, const corner *b, const corner *c, double least) {
    double x1 = b->x - a->x, y1 = b->y - a->y, x2 = c->x - b->x, y2 = c->y - b->y, turn = x1 * y2 - y1 * x2;
    return turn > 0 && turn * turn >= least * least * (x1 * x1 + y1 * y1) * (x2 * x2 + y2 * y2);
}

static int compare_dents(const void *first, const void *second) {
    const mesh_polygon_dent *a = first, *b = second;
    if (a->x != b->x) return a->x < b->x ? -1 : 1;
    return a->corner - b->corner;
}

static void list_dents(mesh_polygon *polygon, double least) {
    const corner *flat = polygon->corners.at;
    polygon->dents.count = 0;
    for (int i = 0; i < polygon->corners.count; i++)
        if (flat[i].after >= 0 && !turns_left(&flat[flat[i].before], &flat[i], &flat[flat[i].after], least))
            polygon->dents.at[polygon->dents.count++] = (mesh_polygon_dent){flat[i].x, i};
    qsort(polygon->dents.at, polygon->dents.count, sizeof *polygon->dents.at, compare_dents);
}

static int first_dent_from(const mesh_polygon *polygon, double x) {
    int low = 0;
    for (int high = polygon->dents.count; low < high;) {
        int middle = low + (high - low) / 2;
        if (polygon->dents.at[middle].x < x)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_ear(mesh_polygon *polygon, int tip, double least) {
    const corner *flat = polygon->corners.at, *b = &flat[tip], *a = &flat[b->before], *c = &flat[b->after];
    polygon->work++;
    if (coincide(a, b) || coincide(b, c) || coincide(c, a)) return true;
    if (!turns_left(a, b, c, least)) return false;
    double right = fmax(fmax(a->x, b->x), c->x);
    int first = first_dent_from(polygon, fmin(fmin(a->x, b->x), c->x));
    for (int i = first; i < polygon->dents.count && polygon->dents.at[i].x <= right; i++, polygon->work++) {
        const corner *dent = &flat[polygon->dents.at[i].corner];
        if (dent->after < 0 || coincide(dent, a) || coincide(dent, b) || coincide(dent, c)) continue;
        if (!turns_left(a, dent, b, 0) && !turns_left(b, dent, c, 0) && !turns_left(c, dent, a, least)) return false;
    }
    return true;
}

/* Returns the corner after it. */
static int clip(mesh_polygon *polygon, int tip) {
    corner *flat = polygon->corners.at;
    int before = flat[tip].before, after = flat[tip].after,
        *triangle = polygon->triangles.at + polygon->triangles.count;
    triangle[0] = before, triangle[1] = tip, triangle[2] = after;
    polygon->triangles.count += 3;
    flat[before].after = after;
    flat[after].before = before;
    flat[tip].before = flat[tip].after = -1;
    return after;
}

drench_status mesh_polygon_split(mesh_polygon *polygon, const double *vertices, const int32_t *corners, int count) {
    if (!list_renew(&polygon->corners, count) || !list_renew(&polygon->dents, count) ||
        !list_renew(&polygon->triangles, 3 * (count - 2)))
        return DRENCH_NO_MEMORY;
    polygon->triangles.count = 0;
    flatten(polygon->corners.at, vertices, corners, count);
    int tip = 1, left = count;
    for (standard wanted = PLAIN_EARS; left > 3; wanted++) {
        double least = wanted == PLAIN_EARS ? STRAIGHT : 0;
        list_dents(polygon, least);
        /* Passing over the corner after each ear keeps the triangles small. */
        for (int tried = 0; left > 3 && tried < left; tip = polygon->corners.at[tip].after) {
            if (polygon->work > MESH_POLYGON_MAX_WORK) return DRENCH_INVALID;
            tried++;
            if (wanted != ANY_CORNER && !is_ear(polygon, tip, least)) continue;
            tip = clip(polygon, tip);
            left--;
            tried = 0;
        }
    }
    clip(polygon, tip);
    return DRENCH_OK;
}

void mesh_polygon_clear(mesh_polygon *polygon) {
    list_free(&polygon->triangles);
    list_free(&polygon->corners);
    list_free(&polygon->dents);
}
