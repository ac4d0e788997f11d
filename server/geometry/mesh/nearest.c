/* Branch and bound over the BVH: the nearer child is visited first, and a box that is no nearer than the best face so
 * far is skipped. The point that is asked about is taken as the origin. Then, for a face with a corner a and normal n,
 * and for an edge from a along e, the nearest points are
 *
 *     on the plane:  n (a · n) / |n|²          on the edge:  a + t e,   t = clamp(−a · e / |e|², 0, 1)
 *
 * The first holds if the origin projects inside all three edges. Otherwise the answer is on an edge that the origin is
 * outside of. */
#include "geometry/mesh/nearest.h"

#include "math/point.h"

/* A face is a sliver if sin² of its angle at corner 1 is no more than this. It guards against rounding: the normal of
 * such a face is unreliable, so only its edges are tested. */
static const double SLIVER_SINE_SQUARED = 1e-18;

/* The nearest point so far. */
typedef struct {
    double squared;   /* m²: the squared distance to beat */
    double offset[3]; /* m, from the point that is asked about */
    bool found;
} candidate;

static inline double squared_distance_to_box(const bvh_node *node, const double point[3]) {
    double squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        double below = node->low[axis] - point[axis], above = point[axis] - node->high[axis];
        double gap = below > above ? below : above;
        gap = (gap + fabs(gap)) / 2; /* max(gap, 0), with no branch */
        squared += gap * gap;
    }
    return squared;
}

/* Keeps the point `from` + t × `along` if it is the nearest so far. */
static inline void try_point(candidate *best, const double from[3], double t, const double along[3]) {
    double offset[3] = {from[0] + t * along[0], from[1] + t * along[1], from[2] + t * along[2]};
    double squared = point_dot(offset, offset);
    if (squared < best->squared) *best = (candidate){squared, {offset[0], offset[1], offset[2]}, true};
}

static inline void try_edge(candidate *best, const double from[3], const double along[3]) {
    double projection = -point_dot(from, along), squared = point_dot(along, along);
    double t = projection >= squared;
    if (projection > 0 && projection < squared) t = projection / squared;
    try_point(best, from, t, along);
}

/* point_cross with its loop written out, for the innermost loop of a query. */
static inline void cross(const double a[3], const double b[3], double out[3]) {
    out[0] = a[1] * b[2] - a[2] * b[1];
    out[1] = a[2] * b[0] - a[0] * b[2];
    out[2] = a[0] * b[1] - a[1] * b[0];
}

static void try_face(candidate *best, const face_set *faces, const indexed_face *face, const double point[3]) {
    const double *a = face_corner(faces, face, 0), *b = face_corner(faces, face, 1), *c = face_corner(faces, face, 2);
    double corner[3][3], edge[3][3], normal[3], outward[3];
    for (int axis = 0; axis < 3; axis++) {
        corner[0][axis] = a[axis] - point[axis], edge[0][axis] = b[axis] - a[axis];
        corner[1][axis] = b[axis] - point[axis], edge[1][axis] = c[axis] - b[axis];
        corner[2][axis] = c[axis] - point[axis], edge[2][axis] = a[axis] - c[axis];
    }
    cross(edge[0], edge[1], normal);
    double squared = point_dot(normal, normal), height = point_dot(corner[0], normal);
    bool sliver = squared <= SLIVER_SINE_SQUARED * point_dot(edge[0], edge[0]) * point_dot(edge[1], edge[1]);
    bool over_face = !sliver;
    if (!sliver && height * height >= best->squared * squared) return; /* even its plane is too far */
    for (int i = 0; i < 3; i++) {
        cross(edge[i], normal, outward);
        if (!sliver && point_dot(corner[i], outward) >= 0) continue;
        try_edge(best, corner[i], edge[i]);
        over_face = false;
    }
    if (over_face) try_point(best, (double[3]){0}, height / squared, normal);
}

static inline candidate find_nearest(const bvh_node *tree, const face_set *faces, const double point[3], double within,
                                     bool closed_only) {
    struct pending {
        const bvh_node *node;
        double squared;
    } stack[BVH_MAX_DEPTH];
    candidate best = {.squared = within * within};
    stack[0] = (struct pending){tree, squared_distance_to_box(tree, point)};
    for (int height = 1; height > 0;) {
        struct pending next = stack[--height];
        while (next.squared < best.squared && next.node->count == 0) {
            const bvh_node *child = tree + next.node->first;
            double squared[2] = {squared_distance_to_box(child, point), squared_distance_to_box(child + 1, point)};
            int nearer = squared[1] < squared[0];
            ASSERT(height < BVH_MAX_DEPTH);
            stack[height] = (struct pending){child + !nearer, squared[!nearer]};
            height += squared[!nearer] < best.squared;
            next = (struct pending){child + nearer, squared[nearer]};
        }
        if (next.squared >= best.squared) continue;
        for (int i = 0; i < next.node->count; i++) {
            const indexed_face *face = &faces->list.at[next.node->first + i];
            if (face->component != SHELL_COMPONENT || !closed_only) try_face(&best, faces, face, point);
        }
    }
    return best;
}

bool nearest_touches_closed_face(const bvh_node *tree, const face_set *faces, const double point[3]) {
    return find_nearest(tree, faces, point, faces->rounding, true).found;
}

double nearest_on_faces(const bvh_node *tree, const face_set *faces, const double point[3], double within,
                        double nearest[3]) {
    const candidate best = find_nearest(tree, faces, point, within, false);
    if (!best.found || sqrt(best.squared) >= within) return within;
    for (int axis = 0; axis < 3; axis++) nearest[axis] = point[axis] + best.offset[axis];
    return sqrt(best.squared);
}
