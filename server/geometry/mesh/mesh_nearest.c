/* The nearest point of a mesh, and the triangles near a place. */
#include "geometry/mesh/mesh_parts.h"
#include "math/point.h"

typedef struct {
    double squared;   /* the distance to beat */
    double offset[3]; /* from the point asked about */
    bool found;
} candidate;

static inline double squared_to_box(const mesh_node *node, const double point[3]) {
    double squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        double below = node->low[axis] - point[axis], above = point[axis] - node->high[axis];
        double gap = below > above ? below : above;
        gap = (gap + fabs(gap)) / 2;
        squared += gap * gap;
    }
    return squared;
}

/* Offers the point `from` + `share` x `along`. */
static inline void offer(candidate *best, const double from[3], double share, const double along[3]) {
    double offset[3] = {from[0] + share * along[0], from[1] + share * along[1], from[2] + share * along[2]};
    double squared = point_dot(offset, offset);
    if (squared < best->squared) *best = (candidate){squared, {offset[0], offset[1], offset[2]}, true};
}

static inline void offer_edge(candidate *best, const double from[3], const double along[3]) {
    double reach = -point_dot(from, along), squared = point_dot(along, along);
    double share = reach >= squared;
    if (reach > 0 && reach < squared) share = reach / squared;
    offer(best, from, share, along);
}

static inline void cross(const double a[3], const double b[3], double out[3]) {
    out[0] = a[1] * b[2] - a[2] * b[1];
    out[1] = a[2] * b[0] - a[0] * b[2];
    out[2] = a[0] * b[1] - a[1] * b[0];
}

static void offer_face(candidate *best, const mesh *surface, const mesh_face *face, const double point[3]) {
    const double *a = mesh_corner(surface, face, 0), *b = mesh_corner(surface, face, 1),
                 *c = mesh_corner(surface, face, 2);
    double corner[3][3], edge[3][3], normal[3], outward[3];
    for (int axis = 0; axis < 3; axis++) {
        corner[0][axis] = a[axis] - point[axis], edge[0][axis] = b[axis] - a[axis];
        corner[1][axis] = b[axis] - point[axis], edge[1][axis] = c[axis] - b[axis];
        corner[2][axis] = c[axis] - point[axis], edge[2][axis] = a[axis] - c[axis];
    }
    cross(edge[0], edge[1], normal);
    double squared = point_dot(normal, normal), height = point_dot(corner[0], normal);
    /* A sliver's normal is mostly rounding, and its edges are all there is of it. */
    bool sliver = squared <= 1e-18 * point_dot(edge[0], edge[0]) * point_dot(edge[1], edge[1]), over_face = !sliver;
    if (!sliver && height * height >= best->squared * squared) return;
    for (int i = 0; i < 3; i++) {
        cross(edge[i], normal, outward);
        if (!sliver && point_dot(corner[i], outward) >= 0) continue;
        offer_edge(best, corner[i], edge[i]);
        over_face = false;
    }
    if (over_face) offer(best, (double[3]){0}, height / squared, normal);
}

static inline candidate search(const mesh *surface, const double point[3], double within, bool solid_only) {
    struct pending {
        const mesh_node *node;
        double squared;
    } stack[MESH_TREE_DEPTH];
    candidate best = {.squared = within * within};
    stack[0] = (struct pending){surface->nodes, squared_to_box(surface->nodes, point)};
    for (int height = 1; height > 0;) {
        struct pending next = stack[--height];
        while (next.squared < best.squared && next.node->count == 0) {
            const mesh_node *child = surface->nodes + next.node->first;
            double squared[2] = {squared_to_box(child, point), squared_to_box(child + 1, point)};
            int nearer = squared[1] < squared[0];
            stack[height] = (struct pending){child + !nearer, squared[!nearer]};
            height += squared[!nearer] < best.squared;
            next = (struct pending){child + nearer, squared[nearer]};
        }
        if (next.squared >= best.squared) continue;
        for (int i = 0; i < next.node->count; i++) {
            const mesh_face *face = &surface->faces.at[next.node->first + i];
            if (face->part || !solid_only) offer_face(&best, surface, face, point);
        }
    }
    return best;
}

bool mesh_touches_solid(const mesh *surface, const double point[3]) {
    return search(surface, point, surface->rounding, true).found;
}

double mesh_nearest(const mesh *surface, const double point[3], double within, double nearest[3]) {
    const candidate best = search(surface, point, within, false);
    if (!best.found || sqrt(best.squared) >= within) return within;
    for (int axis = 0; axis < 3; axis++) nearest[axis] = point[axis] + best.offset[axis];
    return sqrt(best.squared);
}

static bool reaches_into(const mesh_node *node, const double low[3], const double high[3]) {
    for (int axis = 0; axis < 3; axis++)
        if (node->low[axis] > high[axis] || node->high[axis] < low[axis]) return false;
    return true;
}

void mesh_visit_near(const mesh *surface, const double *const points[], int count, double reach, mesh_visitor *visit,
                     void *context) {
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (int i = 0; i < count; i++)
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = fmin(low[axis], points[i][axis] - reach);
            high[axis] = fmax(high[axis], points[i][axis] + reach);
        }
    const mesh_node *stack[MESH_TREE_DEPTH + 1] = {surface->nodes};
    for (int height = 1; height > 0;) {
        const mesh_node *node = stack[--height];
        if (!reaches_into(node, low, high)) continue;
        for (int child = 0; child < 2 && node->count == 0; child++)
            stack[height++] = surface->nodes + node->first + child;
        for (int index = node->first; index < node->first + node->count; index++) {
            const mesh_face *face = &surface->faces.at[index];
            const double *const corners[3] = {mesh_corner(surface, face, 0), mesh_corner(surface, face, 1),
                                              mesh_corner(surface, face, 2)};
            visit(context, corners, index);
        }
    }
}
