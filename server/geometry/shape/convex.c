/* The GJK distance algorithm (Gilbert, Johnson and Keerthi 1988). The distance between convex sets A and B is that from
 * the origin to their Minkowski difference A − B. A simplex of points of A − B is moved towards the origin:
 *
 *     v   the simplex's nearest point to the origin     |v| is an upper bound on the distance
 *     n   v / |v|
 *     s   the point of A − B with the least s · n       s · n is a lower bound
 *
 * Each iteration adds s, and keeps only the vertices that the new v needs. It ends when the bounds are within the
 * tolerance. The best lower bound is what is returned, with its n, so that collision detection can rely on the
 * separating plane even if the iteration ended early.
 *
 * A is the hull of the points given, and B the piece. GJK only converges on a curved set, but is exact on a polytope.
 * So a sphere is treated as a point and, where it can be, a cylinder as a segment. The radius is subtracted last. */
#include "geometry/shape/convex.h"

#include "base/check.h"
#include "math/point.h"

#include <string.h>

/* A limit that bounds the time, for the rim of a cylinder. */
enum { MOST_ITERATIONS = 48 };

/* A triangle of the simplex is skipped if sin² of its angle is no more than this. It guards against rounding: the
 * normal is then unreliable, and the triangle's edges are tried anyway. */
static const double SLIVER_SINE_SQUARED = 1e-20;

/* B without its radius: the hull of `corners` if there are any, and otherwise the primitive itself. */
typedef struct {
    const volume *primitive;
    const double *corners[3];
    int count;
    double radius;
} core;

typedef struct {
    double at[4][3];  /* points of A − B */
    int from[4];      /* for each, the index of its point of A */
    double weight[4]; /* barycentric, of `nearest` */
    int count;
    double nearest[3]; /* v */
} simplex;

static int furthest_along(const double *const *points, int count, const double direction[3]) {
    int best = 0;
    for (int i = 1; i < 3 && i < count; i++)
        if (point_dot(points[i], direction) > point_dot(points[best], direction)) best = i;
    return best;
}

static void cylinder_support(const volume *shape, const double direction[3], double out[3]) {
    double axis[3], sideways[3], outward[3];
    point_subtract(shape->to, shape->from, axis);
    point_cross(axis, direction, sideways);
    point_cross(sideways, axis, outward);
    const double *end = point_dot(direction, axis) > 0 ? shape->to : shape->from;
    double length = point_length(outward), scale = length > 0 ? shape->radius / length : 0;
    for (int i = 0; i < 3; i++) out[i] = end[i] + scale * outward[i];
}

/* The support function: the point of the core that is furthest along a direction of any length. */
static void support(const core *shape, const double direction[3], double out[3]) {
    if (shape->count > 0)
        memcpy(out, shape->corners[furthest_along(shape->corners, shape->count, direction)], sizeof(double[3]));
    else if (shape->primitive->type == VOLUME_CYLINDER)
        cylinder_support(shape->primitive, direction, out);
    else
        for (int i = 0; i < 3; i++) out[i] = direction[i] > 0 ? shape->primitive->max[i] : shape->primitive->min[i];
}

static core core_of(const convex_piece *piece) {
    const volume *primitive = piece->primitive;
    if (!primitive) return (core){NULL, {piece->corners[0], piece->corners[1], piece->corners[2]}, 3, 0};
    return primitive->type == VOLUME_SPHERE ? (core){primitive, {primitive->center}, 1, primitive->radius}
                                            : (core){.primitive = primitive};
}

double convex_support_height(const convex_piece *piece, const double direction[3]) {
    core shape = core_of(piece);
    double top[3];
    support(&shape, direction, top);
    return point_dot(top, direction) + shape.radius;
}

/* Points between the planes of a cylinder's ends are as far from it as from the capsule around its axis. */
static bool is_between_ends(const volume *cylinder, const double (*points)[3], int count) {
    double axis[3];
    point_subtract(cylinder->to, cylinder->from, axis);
    double low = point_dot(cylinder->from, axis), high = point_dot(cylinder->to, axis);
    for (int i = 0; i < count; i++)
        if (point_dot(points[i], axis) < low || point_dot(points[i], axis) > high) return false;
    return true;
}

/* Each of these makes a face of the simplex `best`, if the origin projects into that face and is nearer to it. */

static void keep_if_nearer(const simplex *all, const int *chosen, const double *weights, int count,
                           const double nearest[3], simplex *best) {
    if (point_dot(nearest, nearest) >= point_dot(best->nearest, best->nearest)) return;
    best->count = count;
    memcpy(best->nearest, nearest, sizeof best->nearest);
    for (int i = 0; i < count; i++) {
        memcpy(best->at[i], all->at[chosen[i]], sizeof best->at[i]);
        best->from[i] = all->from[chosen[i]];
        best->weight[i] = weights[i];
    }
}

static void try_segment(const simplex *all, int a, int b, simplex *best) {
    double along[3], nearest[3];
    point_subtract(all->at[b], all->at[a], along);
    double projection = -point_dot(all->at[a], along), squared = point_dot(along, along);
    if (projection <= 0 || projection >= squared) return;
    double t = projection / squared;
    for (int i = 0; i < 3; i++) nearest[i] = all->at[a][i] + t * along[i];
    keep_if_nearer(all, (int[]){a, b}, (double[]){1 - t, t}, 2, nearest, best);
}

static void try_triangle(const simplex *all, int a, int b, int c, simplex *best) {
    double first[3], second[3], normal[3], towards[3], weights[3];
    point_subtract(all->at[b], all->at[a], first);
    point_subtract(all->at[c], all->at[a], second);
    point_cross(first, second, normal);
    double squared = point_dot(normal, normal);
    if (squared <= SLIVER_SINE_SQUARED * point_dot(first, first) * point_dot(second, second)) return;
    point_cross(all->at[a], normal, towards);
    weights[1] = point_dot(towards, second) / squared;
    weights[2] = -point_dot(towards, first) / squared;
    weights[0] = 1 - weights[1] - weights[2];
    if (weights[0] <= 0 || weights[1] <= 0 || weights[2] <= 0) return;
    double height = point_dot(all->at[a], normal) / squared;
    for (int i = 0; i < 3; i++) normal[i] *= height;
    keep_if_nearer(all, (int[]){a, b, c}, weights, 3, normal, best);
}

/* The vertex, edge or triangle of the simplex that is nearest to the origin. Only those with the newest point can be
 * nearer than before, so only they are tried. */
static simplex nearest_subsimplex(const simplex *all) {
    const int last = all->count - 1;
    simplex best = {.nearest = {INFINITY}};
    keep_if_nearer(all, &last, (double[]){1}, 1, all->at[last], &best);
    for (int a = 0; a < last; a++) {
        try_segment(all, last, a, &best);
        for (int b = 0; b < a; b++) try_triangle(all, last, a, b, &best);
    }
    return best;
}

/* Adds s to the simplex, for n = `direction`, and returns s · n. */
static double add_support_point(simplex *current, const core *shape, const double *const *points, int count,
                                const double direction[3]) {
    ASSERT_INDEX(current->count, 4);
    double top[3];
    support(shape, direction, top);
    int lowest = furthest_along(points, count, (double[3]){-direction[0], -direction[1], -direction[2]});
    current->from[current->count] = lowest;
    point_subtract(points[lowest], top, current->at[current->count]);
    return point_dot(current->at[current->count++], direction);
}

convex_separation convex_nearest(const convex_piece *piece, const double (*points)[3], int count, double tolerance) {
    ASSERT(count >= 1 && count <= 3);
    ASSERT(piece->primitive ? piece->primitive->type != VOLUME_MESH : piece->corners != NULL);
    const double *const given[3] = {points[0], points[count > 1], points[count - 1]};
    core shape = core_of(piece);
    if (shape.count == 0 && shape.primitive->type == VOLUME_CYLINDER && is_between_ends(shape.primitive, points, count))
        shape = (core){shape.primitive, {shape.primitive->from, shape.primitive->to}, 2, shape.primitive->radius};
    convex_separation gap = {0};
    simplex current = {0};
    add_support_point(&current, &shape, given, count, (double[3]){0, 1, 0});
    current = nearest_subsimplex(&current);
    for (int iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
        double length = point_length(current.nearest), direction[3];
        if (length <= tolerance) break;
        for (int i = 0; i < 3; i++) direction[i] = current.nearest[i] / length;
        simplex longer = current;
        double lower_bound = add_support_point(&longer, &shape, given, count, direction);
        if (lower_bound > gap.distance) {
            gap.distance = lower_bound;
            memcpy(gap.normal, direction, sizeof direction);
        }
        if (length - gap.distance <= tolerance) break;
        longer = nearest_subsimplex(&longer);
        if (point_length(longer.nearest) >= length)
            break; /* no progress: the sets meet, or rounding is all that is left */
        current = longer;
    }
    gap.distance -= shape.radius;
    for (int i = 0; i < current.count; i++) gap.weights[current.from[i]] += current.weight[i];
    for (int axis = 0; axis < 3; axis++) {
        gap.point[axis] = -gap.distance * gap.normal[axis];
        for (int i = 0; i < count; i++) gap.point[axis] += gap.weights[i] * points[i][axis];
    }
    return gap;
}
