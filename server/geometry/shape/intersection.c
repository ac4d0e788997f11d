/* Two triangles cross if the segment in which one cuts the other's plane runs, for more than the tolerance, inside the
 * other or along its edge. That alone would also report a mesh that only rests on another. So a crossing is confirmed
 * at the segment's middle: there, each mesh must have triangles on both sides of the other's plane. */
#include "geometry/shape/intersection.h"

#include "base/check.h"
#include "math/point.h"

#include <string.h>

/* Fractions of the tolerance, which guard against rounding. The second is the larger, so that a point which was found
 * with the first is sure to be found on its triangle again. */
static const double CLIP_MARGIN = 1e-3;        /* by which a triangle is widened to clip a segment */
static const double ON_TRIANGLE_MARGIN = 1e-2; /* by which it is widened to test whether a point is on it */

/* Guards against dividing by zero, for a direction along a cylinder's axis. */
static const double LEAST_SINE = 1e-9;

/* The sides of a plane, as bits. */
enum { BELOW = 1, ABOVE = 2, BOTH_SIDES = BELOW | ABOVE };

/* A triangle, with its plane and its edges' normals. */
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

static double distance_along(const double direction[3], const double from[3], const double point[3]) {
    double offset[3];
    point_subtract(point, from, offset);
    return point_dot(offset, direction);
}

static double height_over(const facet *face, const double point[3]) {
    return distance_along(face->normal, face->corners[0], point);
}

/* How far inside the facet's edges a point's projection is; negative outside. */
static double depth_within(const facet *face, const double point[3]) {
    double least = INFINITY;
    for (int i = 0; i < 3; i++) least = fmin(least, distance_along(face->inward[i], face->corners[i], point));
    return least;
}

static void lerp(const double from[3], const double to[3], double t, double out[3]) {
    for (int axis = 0; axis < 3; axis++) out[axis] = from[axis] + t * (to[axis] - from[axis]);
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

/* Whether a triangle whose corners are at these heights meets the facet in a segment longer than the tolerance. If so,
 * `middle` is the segment's midpoint. */
static bool meets_along_line(const facet *face, const double *const corners[3], const double heights[3],
                             double tolerance, double middle[3]) {
    double ends[3][3], first = 0, last = 1;
    int count = 0;
    for (int i = 0; i < 3; i++) {
        double here = heights[i], next = heights[(i + 1) % 3];
        if (here == 0 || here * next < 0)
            lerp(corners[i], corners[(i + 1) % 3], here == 0 ? 0 : here / (here - next), ends[count++]);
    }
    if (count != 2) return false;
    /* `ends` is where the triangle meets the facet's plane. Clip that to each edge of the facet. */
    for (int i = 0; i < 3; i++) {
        double from = distance_along(face->inward[i], face->corners[i], ends[0]) + CLIP_MARGIN * tolerance;
        double to = distance_along(face->inward[i], face->corners[i], ends[1]) + CLIP_MARGIN * tolerance;
        if (from < 0 && to < 0) return false;
        if (from < 0) first = fmax(first, from / (from - to));
        if (to < 0) last = fmin(last, from / (from - to));
    }
    lerp(ends[0], ends[1], (first + last) / 2, middle);
    return (last - first) * point_distance(ends[0], ends[1]) > tolerance;
}

typedef struct {
    intersection_search *search;
    const facet *plane;
    const double *point;
    unsigned sides;
} straddle_test;

/* Adds the sides of the plane that a triangle reaches, if the triangle holds the point. */
static void add_sides(void *context, const double *const corners[3], int index) {
    (void)index;
    straddle_test *found = context;
    const double tolerance = found->search->tolerance;
    facet face;
    double heights[3];
    found->search->effort++;
    if (facet_of(corners, &face) && fabs(height_over(&face, found->point)) <= tolerance &&
        depth_within(&face, found->point) >= -ON_TRIANGLE_MARGIN * tolerance)
        found->sides |= measure_heights(found->plane, corners, tolerance, heights);
}

/* Whether the triangles at a point reach both sides of a plane. Regular meshes often cross exactly along their edges,
 * where no one triangle does. */
static bool straddles(intersection_search *search, const mesh *triangles, const double point[3], const facet *plane) {
    straddle_test found = {search, plane, point, 0};
    mesh_visit_near(triangles, &point, 1, search->tolerance, add_sides, &found);
    return found.sides == BOTH_SIDES;
}

typedef struct {
    intersection_search *search;
    facet face;
    const mesh *own, *other;
    intersection_kind kind;
} mesh_test;

static bool share_a_corner(const double *const a[3], const double *const b[3], double tolerance) {
    for (int i = 0; i < 9; i++) {
        const double *first = a[i / 3], *second = b[i % 3];
        if (fabs(first[0] - second[0]) <= tolerance && fabs(first[1] - second[1]) <= tolerance &&
            fabs(first[2] - second[2]) <= tolerance)
            return true;
    }
    return false;
}

static void test_triangle(void *context, const double *const corners[3], int index) {
    (void)index;
    mesh_test *found = context;
    intersection_search *search = found->search;
    const double tolerance = search->tolerance;
    double heights[3], point[3];
    facet other;
    search->effort++;
    if (found->kind == INTERSECTION_THROUGH) return;
    if (found->own == found->other && share_a_corner(found->face.corners, corners, tolerance)) return;
    if (measure_heights(&found->face, corners, tolerance, heights) == 0) {
        /* It is in the facet's plane. The two coincide if the facet's centroid lies on it, to a tighter tolerance. */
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
    mesh_test found = {.search = search, .own = own, .other = other};
    if (facet_of(corners, &found.face)) mesh_visit_near(other, corners, 3, search->tolerance, test_triangle, &found);
    return found.kind;
}

/* A primitive with its surface moved in by a distance, though to no less than half its size. */
static volume shrunk(volume primitive, double by) {
    double length = point_distance(primitive.from, primitive.to), ends[2][3];
    primitive.radius -= fmin(by, primitive.radius / 2);
    for (int axis = 0; axis < 3; axis++) {
        double step = fmin(by, (primitive.max[axis] - primitive.min[axis]) / 4);
        primitive.min[axis] += step;
        primitive.max[axis] -= step;
    }
    if (primitive.type != VOLUME_CYLINDER) return primitive;
    lerp(primitive.from, primitive.to, fmin(by / length, 0.25), ends[0]);
    lerp(primitive.to, primitive.from, fmin(by / length, 0.25), ends[1]);
    memcpy(primitive.from, ends[0], sizeof primitive.from);
    memcpy(primitive.to, ends[1], sizeof primitive.to);
    return primitive;
}

/* From a primitive's centre to its furthest point in a unit direction. */
static void support_offset(const volume *primitive, const double direction[3], double offset[3]) {
    double half[3] = {0}, across[3];
    for (int axis = 0; axis < 3 && primitive->type == VOLUME_CYLINDER; axis++)
        half[axis] = (primitive->to[axis] - primitive->from[axis]) / 2;
    double lengthwise = primitive->type == VOLUME_CYLINDER ? point_dot(direction, half) / point_dot(half, half) : 0;
    for (int axis = 0; axis < 3; axis++) across[axis] = direction[axis] - lengthwise * half[axis];
    double outward = primitive->radius / fmax(point_length(across), LEAST_SINE);
    for (int axis = 0; axis < 3; axis++)
        offset[axis] = primitive->type == VOLUME_BOX
                           ? copysign(primitive->max[axis] - primitive->min[axis], direction[axis]) / 2
                           : copysign(1, lengthwise) * half[axis] + outward * across[axis];
}

/* For a triangle none of whose edges meets the primitive. The primitive's section by the triangle's plane is then
 * wholly inside the triangle or wholly outside, so one point of the section decides. */
static bool section_is_inside(const volume *primitive, const double *const corners[3], double where[3]) {
    facet face;
    double offset[3];
    if (!facet_of(corners, &face)) return false;
    volume_center(primitive, where);
    support_offset(primitive, face.normal, offset);
    double t = -height_over(&face, where) / point_dot(offset, face.normal);
    if (!(fabs(t) < 1)) return false;
    for (int axis = 0; axis < 3; axis++) where[axis] += t * offset[axis];
    return depth_within(&face, where) >= 0;
}

bool intersection_with_convex(intersection_search *search, const double *const corners[3], const volume *primitive,
                              int dimensions) {
    ASSERT(primitive->type != VOLUME_MESH);
    const volume core = shrunk(*primitive, search->tolerance);
    for (int side = 0; side < (dimensions == 2 ? 1 : 3); side++) {
        volume_hit hit;
        if (!volume_first_hit(&core, dimensions, corners[side], corners[(side + 1) % 3], &hit)) continue;
        lerp(corners[side], corners[(side + 1) % 3], hit.fraction, search->where);
        return true;
    }
    return dimensions == 3 && section_is_inside(&core, corners, search->where);
}
