/* The method of Gilbert, Johnson and Keerthi (1988): a simplex of differences between the two shapes' points is walked
 * towards the origin. Round shapes are a point or a segment with a radius, where they can be, which is exact. */
#include "geometry/shape/convex.h"

#include "math/point.h"

#include <string.h>

enum { MOST_ROUNDS = 48 };

/* The piece as it is walked: the hull of `corners`, if it has any, grown by `radius`. */
typedef struct {
    const volume *solid;
    const double *corners[3];
    int count;
    double radius;
} core;

typedef struct {
    double at[4][3]; /* one of the points given, less a point of the piece */
    int from[4];     /* which of the points given */
    double weight[4];
    int count;
    double nearest[3]; /* to the origin */
} simplex;

static int highest_of(const double *const *points, int count, const double direction[3]) {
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

/* The point of the core that is furthest along a direction of any length. */
static void support(const core *shape, const double direction[3], double out[3]) {
    if (shape->count > 0)
        memcpy(out, shape->corners[highest_of(shape->corners, shape->count, direction)], sizeof(double[3]));
    else if (shape->solid->type == VOLUME_CYLINDER)
        cylinder_support(shape->solid, direction, out);
    else
        for (int i = 0; i < 3; i++) out[i] = direction[i] > 0 ? shape->solid->max[i] : shape->solid->min[i];
}

static core core_of(const convex_piece *piece) {
    const volume *solid = piece->primitive;
    if (!solid) return (core){NULL, {piece->corners[0], piece->corners[1], piece->corners[2]}, 3, 0};
    return solid->type == VOLUME_SPHERE ? (core){solid, {solid->center}, 1, solid->radius} : (core){.solid = solid};
}

double convex_support_height(const convex_piece *piece, const double direction[3]) {
    core shape = core_of(piece);
    double top[3];
    support(&shape, direction, top);
    return point_dot(top, direction) + shape.radius;
}

static bool is_between_ends(const volume *cylinder, const double (*points)[3], int count) {
    double axis[3];
    point_subtract(cylinder->to, cylinder->from, axis);
    double low = point_dot(cylinder->from, axis), high = point_dot(cylinder->to, axis);
    for (int i = 0; i < count; i++)
        if (point_dot(points[i], axis) < low || point_dot(points[i], axis) > high) return false;
    return true;
}

/* Each of these keeps its part of the simplex as `best`, if the origin is over its inside and nearer to it. */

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
    double reach = -point_dot(all->at[a], along), squared = point_dot(along, along);
    if (reach <= 0 || reach >= squared) return;
    double share = reach / squared;
    for (int i = 0; i < 3; i++) nearest[i] = all->at[a][i] + share * along[i];
    keep_if_nearer(all, (int[]){a, b}, (double[]){1 - share, share}, 2, nearest, best);
}

static void try_triangle(const simplex *all, int a, int b, int c, simplex *best) {
    double first[3], second[3], normal[3], towards[3], weights[3];
    point_subtract(all->at[b], all->at[a], first);
    point_subtract(all->at[c], all->at[a], second);
    point_cross(first, second, normal);
    double squared = point_dot(normal, normal);
    if (squared <= 1e-20 * point_dot(first, first) * point_dot(second, second)) return;
    point_cross(all->at[a], normal, towards);
    weights[1] = point_dot(towards, second) / squared;
    weights[2] = -point_dot(towards, first) / squared;
    weights[0] = 1 - weights[1] - weights[2];
    if (weights[0] <= 0 || weights[1] <= 0 || weights[2] <= 0) return;
    double height = point_dot(all->at[a], normal) / squared;
    for (int i = 0; i < 3; i++) normal[i] *= height;
    keep_if_nearer(all, (int[]){a, b, c}, weights, 3, normal, best);
}

/* The part of the simplex that is nearest to the origin, which has its last point. */
static simplex reduce(const simplex *all) {
    const int last = all->count - 1;
    simplex best = {.nearest = {INFINITY}};
    keep_if_nearer(all, &last, (double[]){1}, 1, all->at[last], &best);
    for (int a = 0; a < last; a++) {
        try_segment(all, last, a, &best);
        for (int b = 0; b < a; b++) try_triangle(all, last, a, b, &best);
    }
    return best;
}

/* Adds the difference that is lowest along `direction`, and returns its height. */
static double extend(simplex *walk, const core *shape, const double *const *points, int count,
                     const double direction[3]) {
    double top[3];
    support(shape, direction, top);
    int lowest = highest_of(points, count, (double[3]){-direction[0], -direction[1], -direction[2]});
    walk->from[walk->count] = lowest;
    point_subtract(points[lowest], top, walk->at[walk->count]);
    return point_dot(walk->at[walk->count++], direction);
}

/* A walk that encloses the origin, or gets no nearer to it, stops with the best plane that it has found. */
convex_separation convex_nearest(const convex_piece *piece, const double (*points)[3], int count, double tolerance) {
    const double *const given[3] = {points[0], points[count > 1], points[count - 1]};
    core shape = core_of(piece);
    if (shape.count == 0 && shape.solid->type == VOLUME_CYLINDER && is_between_ends(shape.solid, points, count))
        shape = (core){shape.solid, {shape.solid->from, shape.solid->to}, 2, shape.solid->radius};
    convex_separation gap = {0};
    simplex walk = {0};
    extend(&walk, &shape, given, count, (double[3]){0, 1, 0});
    walk = reduce(&walk);
    for (int round = 0; round < MOST_ROUNDS; round++) {
        double length = point_length(walk.nearest), direction[3];
        if (length <= tolerance) break;
        for (int i = 0; i < 3; i++) direction[i] = walk.nearest[i] / length;
        simplex longer = walk;
        double apart = extend(&longer, &shape, given, count, direction);
        if (apart > gap.distance) {
            gap.distance = apart;
            memcpy(gap.normal, direction, sizeof direction);
        }
        if (length - gap.distance <= tolerance) break;
        longer = reduce(&longer);
        if (point_length(longer.nearest) >= length) break;
        walk = longer;
    }
    gap.distance -= shape.radius;
    for (int i = 0; i < walk.count; i++) gap.weights[walk.from[i]] += walk.weight[i];
    for (int axis = 0; axis < 3; axis++) {
        gap.point[axis] = -gap.distance * gap.normal[axis];
        for (int i = 0; i < count; i++) gap.point[axis] += gap.weights[i] * points[i][axis];
    }
    return gap;
}
