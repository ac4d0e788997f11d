/* The method of Woop, Benthin and Wald (2013). Each corner is sheared and projected along the ray, which becomes the
 * origin of a plane. For projected corners a, b and c, at depths z along the ray's main axis, the edge functions are
 *
 *     u = b × c,   v = c × a,   w = a × b          (2D cross products)
 *
 * The ray meets the face if no two of them have opposite signs, at the depth (u z_a + v z_b + w z_c) / (u + v + w).
 *
 * No ray slips between two faces, and no tolerance is needed for that. A vertex projects to the same bits for every
 * face that has it, and an edge function's sign is exact, so an edge's two faces agree on which side the ray passes.
 *
 * A winding number is the sum, over the faces that a ray from the point along +x crosses, of 1 where the ray leaves
 * through a face and −1 where it enters. */
#include "geometry/mesh/raycast.h"

#include <math.h>
#include <stddef.h>

/* A smaller component of a segment counts as this, so that its inverse is finite, and 0 × the inverse is no NaN. */
static const double LEAST_CHANGE = 1e-200, GREATEST_INVERSE = 1e200;

typedef struct {
    double x, y, depth;
} projected;

typedef struct {
    const double *start;
    double inverse_change[3]; /* 1/m: the fraction of the segment for each metre along an axis */
    int x, y, along;          /* axes; the segment runs most along the last */
    double shear_x, shear_y;
} ray;

/* The top 26 bits of a number, by Veltkamp's splitting. */
static inline double upper_half(double value) {
    double spread = value * (0x1p27 + 1);
    return spread - (spread - value);
}

/* The rounding error of a × b, exactly (Dekker's product). */
static double product_error(double a, double b) {
    double a_high = upper_half(a), a_low = a - a_high, b_high = upper_half(b), b_low = b - b_high;
    return a_high * b_high - a * b + a_high * b_low + a_low * b_high + a_low * b_low;
}

/* a × b: twice the signed area between the origin and an edge. Its sign is exact. Rounding keeps the order of the two
 * products unless it makes them equal, and then their errors decide. */
static inline double edge_function(projected a, projected b) {
    double left = a.x * b.y, right = a.y * b.x;
    return left != right ? left - right : product_error(a.x, b.y) - product_error(a.y, b.x);
}

/* ---- The first hit of a segment ---- */

static ray ray_of(const double start[3], const double change[3]) {
    ray line = {.start = start};
    for (int axis = 0; axis < 3; axis++) {
        line.inverse_change[axis] = fabs(change[axis]) > LEAST_CHANGE ? 1 / change[axis] : GREATEST_INVERSE;
        if (fabs(change[axis]) > fabs(change[line.along])) line.along = axis;
    }
    line.x = (line.along + 1) % 3;
    line.y = (line.along + 2) % 3;
    line.shear_x = change[line.x] * line.inverse_change[line.along];
    line.shear_y = change[line.y] * line.inverse_change[line.along];
    return line;
}

static inline projected project(const ray *line, const double corner[3]) {
    double depth = corner[line->along] - line->start[line->along];
    return (projected){corner[line->x] - line->start[line->x] - line->shear_x * depth,
                       corner[line->y] - line->start[line->y] - line->shear_y * depth, depth};
}

/* The fraction of the segment at which its line meets a face, edges included. -1 if the line misses the face, or lies
 * in its plane. */
static inline double fraction_at_face(const ray *line, const face_set *faces, const indexed_face *face) {
    projected a = project(line, face_corner(faces, face, 0)), b = project(line, face_corner(faces, face, 1)),
              c = project(line, face_corner(faces, face, 2));
    double u = edge_function(b, c), v = edge_function(c, a), w = edge_function(a, b);
    if ((u < 0 || v < 0 || w < 0) == (u > 0 || v > 0 || w > 0)) return -1;
    return (u * a.depth + v * b.depth + w * c.depth) / (u + v + w) * line->inverse_change[line->along];
}

/* The slab test: the fraction at which the segment enters a box, or infinity if it has not by the fraction `last`. */
static inline double fraction_at_box(const ray *line, const bvh_node *node, double last) {
    double first = 0;
    for (int axis = 0; axis < 3; axis++) {
        double a = (node->low[axis] - line->start[axis]) * line->inverse_change[axis];
        double b = (node->high[axis] - line->start[axis]) * line->inverse_change[axis];
        double enters = a < b ? a : b, leaves = a > b ? a : b;
        first = enters > first ? enters : first;
        last = leaves < last ? leaves : last;
    }
    return first <= last ? first : INFINITY;
}

/* Descends into the child that the segment enters sooner, and skips any box that it enters after the best hit. */
const indexed_face *raycast_first_face(const bvh_node *tree, const face_set *faces, const double start[3],
                                       const double change[3], const closed_component *only_signed, double *fraction) {
    struct pending {
        const bvh_node *node;
        double fraction;
    } stack[BVH_MAX_DEPTH];
    ray line = ray_of(start, change);
    if (change[line.along] == 0) return NULL;
    const indexed_face *hit = NULL;
    /* A segment that ends within rounding of a face hits it. Otherwise a segment that goes on from that end might
     * start on the face's other side, and neither would hit. */
    double best = 1 + faces->rounding * fabs(line.inverse_change[line.along]);
    stack[0] = (struct pending){tree, 0};
    for (int height = 1; height > 0;) {
        struct pending next = stack[--height];
        while (next.fraction <= best && next.node->count == 0) {
            const bvh_node *child = tree + next.node->first;
            double enters[2] = {fraction_at_box(&line, child, best), fraction_at_box(&line, child + 1, best)};
            int sooner = enters[1] < enters[0];
            ASSERT(height < BVH_MAX_DEPTH);
            stack[height] = (struct pending){child + !sooner, enters[!sooner]};
            height += enters[!sooner] <= best;
            next = (struct pending){child + sooner, enters[sooner]};
        }
        for (int i = 0; next.fraction <= best && i < next.node->count; i++) {
            const indexed_face *face = &faces->list.at[next.node->first + i];
            double at = only_signed && !only_signed[face->component].sign ? -1 : fraction_at_face(&line, faces, face);
            if (at >= 0 && at <= best) best = at, hit = face;
        }
    }
    *fraction = best < 1 ? best : 1;
    return hit;
}

/* ---- Winding numbers ---- */

/* The sign of an edge function. A ray through an edge or a vertex must count for just one of the faces there. So a zero
 * is resolved as if the origin were moved by ε along x and ε² along y (symbolic perturbation). */
static inline int perturbed_sign(double value, projected a, projected b) {
    if (value == 0) value = a.y != b.y ? a.y - b.y : b.x - a.x;
    return (value > 0) - (value < 0);
}

/* 1 if the ray from a point along +x crosses the face along its normal, -1 if against it, and 0 if it misses. */
static inline int signed_crossing(const face_set *faces, const indexed_face *face, const double point[3]) {
    projected at[3];
    for (int i = 0; i < 3; i++) {
        const double *corner = face_corner(faces, face, i);
        at[i] = (projected){corner[1] - point[1], corner[2] - point[2], corner[0] - point[0]};
    }
    double u = edge_function(at[1], at[2]), v = edge_function(at[2], at[0]);
    int sign = perturbed_sign(u, at[1], at[2]);
    if (sign != perturbed_sign(v, at[2], at[0])) return 0;
    double w = edge_function(at[0], at[1]);
    if (sign != perturbed_sign(w, at[0], at[1])) return 0;
    return sign * (u * at[0].depth + v * at[1].depth + w * at[2].depth) > 0 ? sign : 0;
}

static inline bool x_ray_meets_box(const bvh_node *node, const double point[3]) {
    return (point[0] <= node->high[0]) & (point[1] >= node->low[1]) & (point[1] <= node->high[1]) &
           (point[2] >= node->low[2]) & (point[2] <= node->high[2]);
}

/* Each face is weighted by its component's sign or, if `components` is NULL, by whether its component is `only`. */
static inline int winding_number(const bvh_node *tree, const face_set *faces, const closed_component *components,
                                 int only, const double point[3]) {
    const bvh_node *stack[BVH_MAX_DEPTH];
    int winding = 0;
    stack[0] = tree;
    for (int height = 1; height > 0;) {
        const bvh_node *node = stack[--height];
        for (int i = 0; i < node->count; i++) {
            const indexed_face *face = &faces->list.at[node->first + i];
            const int weight = components ? components[face->component].sign : face->component == only;
            if (weight) winding += weight * signed_crossing(faces, face, point);
        }
        for (int i = 0; node->count == 0 && i < 2; i++) {
            ASSERT(height < BVH_MAX_DEPTH);
            stack[height] = tree + node->first + i;
            height += x_ray_meets_box(stack[height], point);
        }
    }
    return winding;
}

int raycast_signed_winding(const bvh_node *tree, const face_set *faces, const closed_component *components,
                           const double point[3]) {
    return winding_number(tree, faces, components, SHELL_COMPONENT, point);
}

bool raycast_component_encloses(const bvh_node *tree, const face_set *faces, int component, const double point[3]) {
    ASSERT(component != SHELL_COMPONENT); /* a shell has no orientation */
    return winding_number(tree, faces, NULL, component, point) > 0;
}
