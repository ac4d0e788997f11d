#include "geometry/shape/intersection.h"

#include "math/point.h"

#include <string.h>

enum { BELOW = 1, ABOVE = 2, BOTH_SIDES = BELOW | ABOVE };

typedef struct {
    const double *const *corners;
    double normal[3];    /* unit */
    double inward[3][3]; /* unit, in its plane, from the side that starts at each corner */
} facet;

/* False if it has no area. */
static bool facet_of(const double *const corners[3], facet *out) {
    double sides[3][3];
    for (int i = 0; i < 3; i++) point_subtract(corners[(i + 1) % 3], corners[i], sides[i]);
    out->corners = corners;
    point_cross(sides[0], sides[1], out->normal);
    if (point_length(out->normal) == 0) return false;
    point_normalise(out->normal);
    for (int i = 0; i < 3; i++) {
        point_cross(out->normal, sides[i], out->inward[i]);
        point_normalise(out->inward[i]);
    }
    return true;
}

static double along(const double direction[3], const double from[3], const double point[3]) {
    double way[3];
    point_subtract(point, from, way);
    return point_dot(way, direction);
}

static double height_over(const facet *face, const double point[3]) {
    return along(face->normal, face->corners[0], point);
}

/* How far inside its outline a point is. */
static double depth_within(const facet *face, const double point[3]) {
    double least = INFINITY;
    for (int i = 0; i < 3; i++) least = fmin(least, along(face->inward[i], face->corners[i], point));
    return least;
}

static void mix(const double from[3], const double to[3], double share, double out[3]) {
    for (int axis = 0; axis < 3; axis++) out[axis] = from[axis] + share * (to[axis] - from[axis]);
}

static void centroid_of(const double *const corners[3], double out[3]) {
    for (int axis = 0; axis < 3; axis++) out[axis] = (corners[0][axis] + corners[1][axis] + corners[2][axis]) / 3;
}

/* The heights of a triangle's corners, with 0 for any within the tolerance. Returns the sides that it reaches. */
static unsigned measure_heights(const facet *face, const double *const corners[3], double tolerance,
                                double heights[3]) {
    unsigned sides = 0;
    for (int i = 0; i < 3; i++) {
        heights[i] = height_over(face, corners[i]);
        if (fabs(heights[i]) <= tolerance)
            heights[i] = 0;
        else
            sides |= heights[i] > 0 ? ABOVE : BELOW;
    }
    return sides;
}

/* Whether a triangle at those heights meets the facet along a line, and the middle of that. */
static bool meets_along_line(const facet *face, const double *const corners[3], const double heights[3],
                             double tolerance, double middle[3]) {
    double ends[3][3], first = 0, last = 1;
    int count = 0;
    for (int i = 0; i < 3; i++) {
        double here = heights[i], next = heights[(i + 1) % 3];
        if (here == 0 || here * next < 0)
            mix(corners[i], corners[(i + 1) % 3], here == 0 ? 0 : here / (here - next), ends[count++]);
    }
    if (count != 2) return false;
    for (int i = 0; i < 3; i++) {
        double from = along(face->inward[i], face->corners[i], ends[0]) + 1e-3 * tolerance;
        double to = along(face->inward[i], face->corners[i], ends[1]) + 1e-3 * tolerance;
        if (from < 0 && to < 0) return false;
        if (from < 0) first = fmax(first, from / (from - to));
        if (to < 0) last = fmin(last, from / (from - to));
    }
    mix(ends[0], ends[1], (first + last) / 2, middle);
    return (last - first) * point_distance(ends[0], ends[1]) > tolerance;
}

typedef struct {
    intersection_search *search;
    const facet *plane;
    const double *point;
    unsigned sides;
} straddling;

static void add_sides(void *context, const double *const corners[3], int index) {
    (void)index;
    straddling *found = context;
    const double tolerance = found->search->tolerance;
    facet face;
    double heights[3];
    found->search->effort++;
    if (facet_of(corners, &face) && fabs(height_over(&face, found->point)) <= tolerance &&
        depth_within(&face, found->point) >= -1e-2 * tolerance)
        found->sides |= measure_heights(found->plane, corners, tolerance, heights);
}

/* Whether the triangles at a point reach both sides of a plane. Regular meshes often cross exactly along their edges,
 * where no one triangle does. */
static bool straddles(intersection_search *search, const mesh *surface, const double point[3], const facet *plane) {
    straddling found = {search, plane, point, 0};
    mesh_visit_near(surface, &point, 1, search->tolerance, add_sides, &found);
    return found.sides == BOTH_SIDES;
}

typedef struct {
    intersection_search *search;
    facet face;
    const mesh *own, *other;
    intersection_kind kind;
} meeting;

static bool share_a_corner(const double *const a[3], const double *const b[3], double tolerance) {
    for (int i = 0; i < 9; i++) {
        const double *first = a[i / 3], *second = b[i % 3];
        if (fabs(first[0] - second[0]) <= tolerance && fabs(first[1] - second[1]) <= tolerance &&
            fabs(first[2] - second[2]) <= tolerance)
            return true;
    }
    return false;
}

static void meet(void *context, const double *const corners[3], int index) {
    (void)index;
    meeting *found = context;
    intersection_search *search = found->search;
    const double tolerance = search->tolerance;
    double heights[3], point[3];
    facet other;
    search->effort++;
    if (found->kind == INTERSECTION_THROUGH) return;
    if (found->own == found->other && share_a_corner(found->face.corners, corners, tolerance)) return;
    if (measure_heights(&found->face, corners, tolerance, heights) == 0) {
        centroid_of(found->face.corners, point);
        if (!facet_of(corners, &other) || fabs(height_over(&other, point)) > tolerance / 10 ||
            depth_within(&other, point) < 0)
            return;
        found->kind = INTERSECTION_COINCIDENT;
    } else if (meets_along_line(&found->face, corners, heights, tolerance, point) && facet_of(corners, &other) &&
               straddles(search, found->other, point, &found->face) && straddles(search, found->own, point, &other)) {
        found->kind = INTERSECTION_THROUGH;
    } else {
        return;
    }
    memcpy(search->where, point, sizeof point);
}

intersection_kind intersection_with_mesh(intersection_search *search, const double *const corners[3], const mesh *own,
                                         const mesh *other) {
    meeting found = {.search = search, .own = own, .other = other};
    if (facet_of(corners, &found.face)) mesh_visit_near(other, corners, 3, search->tolerance, meet, &found);
    return found.kind;
}

static volume shrunk(volume solid, double by) {
    double length = point_distance(solid.from, solid.to), ends[2][3];
    solid.radius -= fmin(by, solid.radius / 2);
    for (int axis = 0; axis < 3; axis++) {
        double step = fmin(by, (solid.max[axis] - solid.min[axis]) / 4);
        solid.min[axis] += step;
        solid.max[axis] -= step;
    }
    if (solid.type != VOLUME_CYLINDER) return solid;
    mix(solid.from, solid.to, fmin(by / length, 0.25), ends[0]);
    mix(solid.to, solid.from, fmin(by / length, 0.25), ends[1]);
    memcpy(solid.from, ends[0], sizeof solid.from);
    memcpy(solid.to, ends[1], sizeof solid.to);
    return solid;
}

/* From a convex solid's centre to its furthest point in a direction. */
static void reach_of(const volume *solid, const double direction[3], double reach[3]) {
    double half[3] = {0}, across[3];
    for (int axis = 0; axis < 3 && solid->type == VOLUME_CYLINDER; axis++)
        half[axis] = (solid->to[axis] - solid->from[axis]) / 2;
    double lengthwise = solid->type == VOLUME_CYLINDER ? point_dot(direction, half) / point_dot(half, half) : 0;
    for (int axis = 0; axis < 3; axis++) across[axis] = direction[axis] - lengthwise * half[axis];
    double outward = solid->radius / fmax(point_length(across), 1e-9);
    for (int axis = 0; axis < 3; axis++)
        reach[axis] = solid->type == VOLUME_BOX ? copysign(solid->max[axis] - solid->min[axis], direction[axis]) / 2
                                                : copysign(1, lengthwise) * half[axis] + outward * across[axis];
}

/* Where no side meets the solid, its section by the triangle's plane is all inside the triangle or all outside. */
static bool pokes_through(const volume *solid, const double *const corners[3], double where[3]) {
    facet face;
    double reach[3];
    if (!facet_of(corners, &face)) return false;
    volume_center(solid, where);
    reach_of(solid, face.normal, reach);
    double share = -height_over(&face, where) / point_dot(reach, face.normal);
    if (!(fabs(share) < 1)) return false;
    for (int axis = 0; axis < 3; axis++) where[axis] += share * reach[axis];
    return depth_within(&face, where) >= 0;
}

bool intersection_with_convex(intersection_search *search, const double *const corners[3], const volume *solid,
                              int dimensions) {
    const volume core = shrunk(*solid, search->tolerance);
    for (int side = 0; side < (dimensions == 2 ? 1 : 3); side++) {
        volume_hit hit;
        if (!volume_first_hit(&core, dimensions, corners[side], corners[(side + 1) % 3], &hit)) continue;
        mix(corners[side], corners[(side + 1) % 3], hit.share, search->where);
        return true;
    }
    return dimensions == 3 && pokes_through(&core, corners, search->where);
}
