/* Straight lines through a mesh: where a path first hits it, and whether it holds a point.
 *
 * Corners are seen along the line, which then is the origin of a plane (Woop, Benthin and Wald 2013). A vertex is seen
 * at one place whichever face asks, and the side of an edge that the origin is on is exact, so there are no cracks. */
#include "geometry/mesh/mesh_parts.h"
#include "math/point.h"

#include <stddef.h>

typedef struct {
    double x, y, depth;
} seen;

typedef struct {
    const double *start;
    double per_change[3]; /* the share of the path for each metre along an axis */
    int x, y, along;      /* axes: the path runs most along the last */
    double shear_x, shear_y;
} path;

/* The top 26 bits of a number. */
static inline double upper_half(double value) {
    double spread = value * (0x1p27 + 1);
    return spread - (spread - value);
}

/* What rounding took from a x b, exactly (Dekker's product). */
static double lost_from(double a, double b) {
    double a_high = upper_half(a), a_low = a - a_high, b_high = upper_half(b), b_low = b - b_high;
    return a_high * b_high - a * b + a_high * b_low + a_low * b_high + a_low * b_low;
}

/* Twice the signed area between the origin and an edge. Its sign is exact. */
static inline double edge_area(seen a, seen b) {
    double left = a.x * b.y, right = a.y * b.x;
    return left != right ? left - right : lost_from(a.x, b.y) - lost_from(a.y, b.x);
}

static path path_of(const double start[3], const double change[3]) {
    path line = {.start = start};
    for (int axis = 0; axis < 3; axis++) {
        line.per_change[axis] = fabs(change[axis]) > 1e-200 ? 1 / change[axis] : 1e200;
        if (fabs(change[axis]) > fabs(change[line.along])) line.along = axis;
    }
    line.x = (line.along + 1) % 3;
    line.y = (line.along + 2) % 3;
    line.shear_x = change[line.x] * line.per_change[line.along];
    line.shear_y = change[line.y] * line.per_change[line.along];
    return line;
}

static inline seen see(const path *line, const double corner[3]) {
    double depth = corner[line->along] - line->start[line->along];
    return (seen){corner[line->x] - line->start[line->x] - line->shear_x * depth,
                  corner[line->y] - line->start[line->y] - line->shear_y * depth, depth};
}

/* The share of the path at which its line meets a face, edges included; -1 if it does not. */
static inline double share_at_face(const path *line, const mesh *surface, const mesh_face *face) {
    seen a = see(line, mesh_corner(surface, face, 0)), b = see(line, mesh_corner(surface, face, 1)),
         c = see(line, mesh_corner(surface, face, 2));
    double u = edge_area(b, c), v = edge_area(c, a), w = edge_area(a, b);
    if ((u < 0 || v < 0 || w < 0) == (u > 0 || v > 0 || w > 0)) return -1;
    return (u * a.depth + v * b.depth + w * c.depth) / (u + v + w) * line->per_change[line->along];
}

/* The share of the path at which it enters a box, or infinity if it does not by `last`. */
static inline double share_at_box(const path *line, const mesh_node *node, double last) {
    double first = 0;
    for (int axis = 0; axis < 3; axis++) {
        double a = (node->low[axis] - line->start[axis]) * line->per_change[axis];
        double b = (node->high[axis] - line->start[axis]) * line->per_change[axis];
        double enters = a < b ? a : b, leaves = a > b ? a : b;
        first = enters > first ? enters : first;
        last = leaves < last ? leaves : last;
    }
    return first <= last ? first : INFINITY;
}

static inline bool beside_bounds(const mesh *surface, const double start[3], const double end[3]) {
    const mesh_node *root = surface->nodes;
    for (int axis = 0; axis < 3; axis++)
        if ((start[axis] < root->low[axis] && end[axis] < root->low[axis]) ||
            (start[axis] > root->high[axis] && end[axis] > root->high[axis]))
            return true;
    return false;
}

static const mesh_face *first_face(const mesh *surface, const double start[3], const double change[3], bool solid_only,
                                   double *share) {
    struct pending {
        const mesh_node *node;
        double share;
    } stack[MESH_TREE_DEPTH];
    path line = path_of(start, change);
    if (change[line.along] == 0) return NULL;
    const mesh_face *hit = NULL;
    /* A path that ends within rounding of a face meets it, since the next might start on its other side. */
    double best = 1 + surface->rounding * fabs(line.per_change[line.along]);
    stack[0] = (struct pending){surface->nodes, 0};
    for (int height = 1; height > 0;) {
        struct pending next = stack[--height];
        while (next.share <= best && next.node->count == 0) {
            const mesh_node *child = surface->nodes + next.node->first;
            double enters[2] = {share_at_box(&line, child, best), share_at_box(&line, child + 1, best)};
            int sooner = enters[1] < enters[0];
            stack[height] = (struct pending){child + !sooner, enters[!sooner]};
            height += enters[!sooner] <= best;
            next = (struct pending){child + sooner, enters[sooner]};
        }
        for (int i = 0; next.share <= best && i < next.node->count; i++) {
            const mesh_face *face = &surface->faces.at[next.node->first + i];
            double at = solid_only && !mesh_face_sign(surface, face) ? -1 : share_at_face(&line, surface, face);
            if (at >= 0 && at <= best) best = at, hit = face;
        }
    }
    *share = best < 1 ? best : 1;
    return hit;
}

mesh_hit mesh_first_hit(const mesh *surface, const double start[3], const double end[3], double *share,
                        double normal[3]) {
    if (beside_bounds(surface, start, end)) return MESH_MISSED;
    double change[3], at;
    point_subtract(end, start, change);
    const mesh_face *face = first_face(surface, start, change, false, &at);
    if (!face) return MESH_MISSED;
    *share = at;
    mesh_face_normal(surface, face, normal);
    if (point_dot(normal, normal) == 0) point_subtract(start, end, normal);
    double scale = (point_dot(normal, change) > 0 ? -1 : 1) / point_length(normal);
    for (int axis = 0; axis < 3; axis++) normal[axis] *= scale;
    return face->part ? MESH_HIT_INTERIOR : MESH_HIT_SHELL;
}

bool mesh_meets_solid(const mesh *surface, const double start[3], const double end[3]) {
    double change[3], share;
    point_subtract(end, start, change);
    return first_face(surface, start, change, true, &share) != NULL;
}

/* The sign of an edge's area, as if the origin were moved by a tiny x and a far tinier y, and so were on no edge. */
static inline int side_of_edge(double area, seen a, seen b) {
    if (area == 0) area = a.y != b.y ? a.y - b.y : b.x - a.x;
    return (area > 0) - (area < 0);
}

/* 1 if the ray from a point along +x passes through a face with its normal, -1 if against it, and otherwise 0. */
static inline int crossing(const mesh *surface, const mesh_face *face, const double point[3]) {
    seen at[3];
    for (int i = 0; i < 3; i++) {
        const double *corner = mesh_corner(surface, face, i);
        at[i] = (seen){corner[1] - point[1], corner[2] - point[2], corner[0] - point[0]};
    }
    double u = edge_area(at[1], at[2]), v = edge_area(at[2], at[0]);
    int side = side_of_edge(u, at[1], at[2]);
    if (side != side_of_edge(v, at[2], at[0])) return 0;
    double w = edge_area(at[0], at[1]);
    if (side != side_of_edge(w, at[0], at[1])) return 0;
    return side * (u * at[0].depth + v * at[1].depth + w * at[2].depth) > 0 ? side : 0;
}

static inline bool ray_meets_box(const mesh_node *node, const double point[3]) {
    return (point[0] <= node->high[0]) & (point[1] >= node->low[1]) & (point[1] <= node->high[1]) &
           (point[2] >= node->low[2]) & (point[2] <= node->high[2]);
}

/* The winding number of one part round a point or, for part 0, that of them all with their signs. */
static inline int winding(const mesh *surface, int part, const double point[3]) {
    const mesh_node *stack[MESH_TREE_DEPTH];
    int depth = 0;
    stack[0] = surface->nodes;
    for (int height = 1; height > 0;) {
        const mesh_node *node = stack[--height];
        for (int i = 0; i < node->count; i++) {
            const mesh_face *face = &surface->faces.at[node->first + i];
            const int weight = part ? face->part == part : mesh_face_sign(surface, face);
            if (weight) depth += weight * crossing(surface, face, point);
        }
        for (int i = 0; node->count == 0 && i < 2; i++) {
            stack[height] = surface->nodes + node->first + i;
            height += ray_meets_box(stack[height], point);
        }
    }
    return depth;
}

int mesh_depth(const mesh *surface, const double point[3]) { return winding(surface, 0, point); }

bool mesh_part_encloses(const mesh *surface, int part, const double point[3]) {
    return winding(surface, part, point) > 0;
}

bool mesh_contains(const mesh *surface, const double point[3]) {
    if (!mesh_has_interior(surface) || beside_bounds(surface, point, point)) return false;
    return mesh_depth(surface, point) > 0 || mesh_touches_solid(surface, point);
}
