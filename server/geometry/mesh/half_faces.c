/* An edge with two faces joins them directly. At a non-manifold edge, which has more, the faces are sorted by their
 * angle around the edge (a radial sort), and the two half-faces that look into each wedge are joined. */
#include "geometry/mesh/half_faces.h"

#include "math/point.h"
#include "math/random.h"

#include <string.h>

/* The largest perturbation of a face's angle, in about radians. It guards against rounding: it is well above that of a
 * file's 32-bit floats, and below the angle of any real wedge. */
static const double ANGLE_PERTURBATION = 1e-4;

/* One of the faces around a non-manifold edge. */
typedef struct {
    double key;          /* what the faces are being sorted by */
    double perturbation; /* added to its angle */
    int32_t leading;     /* its half-face that looks anticlockwise about the edge */
    int32_t opposite;    /* its vertex that is off the edge */
} radial_face;

/* The half-face that runs along the edge from `low` to `high`, and so looks anticlockwise about that direction. */
static int32_t leading_half_face(const edge_use *use) { return 2 * use->face + !use->low_to_high; }

/* How many faces share the edge whose first use this is. */
static int faces_at_edge(const edge_use *use, const edge_use *end) {
    int count = 1;
    while (use + count < end && use[count].low == use->low && use[count].high == use->high) count++;
    return count;
}

static int compare_radial_faces(const void *first, const void *second) {
    const radial_face *a = first, *b = second;
    if (a->key != b->key) return a->key < b->key ? -1 : 1;
    return a->leading - b->leading;
}

/* Removes each pair of faces that other edges have already joined as neighbours, and returns how many faces are left.
 * So two closed components that touch along an edge stay separate. */
static int remove_joined_pairs(int32_t *forest, radial_face *fan, int count) {
    for (int i = 0; i < count; i++)
        fan[i].key = fmin(union_find_root(forest, fan[i].leading), union_find_root(forest, fan[i].leading ^ 1));
    qsort(fan, count, sizeof *fan, compare_radial_faces);
    int left = 0;
    for (int i = 0, end = 0; i < count; i = end) {
        while (end < count && fan[end].key == fan[i].key) end++;
        if (end - i == 2 &&
            union_find_root(forest, fan[i].leading) == union_find_root(forest, fan[i + 1].leading ^ 1) &&
            union_find_root(forest, fan[i].leading ^ 1) == union_find_root(forest, fan[i + 1].leading))
            continue;
        while (i < end) fan[left++] = fan[i++];
    }
    return left;
}

/* A pseudo-angle: it rises from 0 to 4 as the angle of (x, y) rises from 0 to 2π, and needs no arctangent. */
static double pseudo_angle(double x, double y) {
    double size = fabs(x) + fabs(y), cosine = size > 0 ? x / size : 1;
    return y >= 0 ? 1 - cosine : 3 + cosine;
}

static void join_radially(const face_set *faces, int32_t *forest, const edge_use *edge, radial_face *fan, int count) {
    const double *origin = faces_vertex(faces, edge->low);
    double along[3], x_axis[3], y_axis[3], outward[3];
    point_subtract(faces_vertex(faces, edge->high), origin, along);
    point_normalise(along);
    point_perpendicular(along, 1, x_axis);
    point_cross(along, x_axis, y_axis);
    for (int i = 0; i < count; i++) {
        point_subtract(faces_vertex(faces, fan[i].opposite), origin, outward);
        const double angle = pseudo_angle(point_dot(outward, x_axis), point_dot(outward, y_axis));
        fan[i].key = fmod(4 + angle + fan[i].perturbation, 4);
    }
    qsort(fan, count, sizeof *fan, compare_radial_faces);
    for (int i = 0; i < count; i++) union_find_join(forest, fan[i].leading, fan[(i + 1) % count].leading ^ 1);
}

/* Coincident faces, such as a wall that was exported twice, have equal angles, and must be stacked in the same order at
 * every edge. So each manifold component is treated as if it were lifted towards one of its two sides, by an amount
 * that is a hash of its number. */
static double perturbation_of(int32_t *manifold_forest, int32_t leading) {
    const int32_t front = union_find_root(manifold_forest, leading),
                  back = union_find_root(manifold_forest, leading ^ 1);
    return (front < back ? ANGLE_PERTURBATION : -ANGLE_PERTURBATION) *
           random_unit(random_at(0, (uint64_t)(front < back ? front : back)));
}

/* `forest` comes with the manifold edges joined. No edge has more than `most_faces`. */
static bool join_non_manifold_edges(const face_set *faces, int32_t *forest, const edge_use *uses, int most_faces) {
    const edge_use *end = uses + 3 * faces->list.count;
    const size_t size = 2 * sizeof *forest * faces->list.count;
    radial_face *fan = malloc(sizeof *fan * most_faces);
    int32_t *manifold_forest = fan ? malloc(size) : NULL; /* `forest` as it came */
    if (manifold_forest) memcpy(manifold_forest, forest, size);
    for (int count; manifold_forest && uses < end; uses += count) {
        count = faces_at_edge(uses, end);
        if (count <= 2) continue;
        ASSERT(count <= most_faces);
        for (int i = 0; i < count; i++) {
            const int32_t leading = leading_half_face(&uses[i]);
            fan[i] = (radial_face){0, perturbation_of(manifold_forest, leading), leading, uses[i].opposite};
        }
        join_radially(faces, forest, uses, fan, remove_joined_pairs(forest, fan, count));
    }
    const bool done = manifold_forest != NULL;
    free(fan);
    free(manifold_forest);
    return done;
}

bool half_faces_join(const face_set *faces, int32_t *forest, boundary_edges *boundary) {
    edge_use *uses = faces_edge_uses(faces);
    if (!uses) return false;
    const edge_use *use = uses, *end = uses + 3 * faces->list.count;
    int most_faces = 2;
    bool done = true;
    for (int half = 0; half < 2 * faces->list.count; half++) forest[half] = half;
    for (int count; done && use < end; use += count) {
        count = faces_at_edge(use, end);
        if (count == 1) done = list_push(boundary, ((boundary_edge){use->low, use->high, leading_half_face(use)}));
        if (count == 2) half_faces_join_across(forest, leading_half_face(use), leading_half_face(use + 1));
        if (count > most_faces) most_faces = count;
    }
    done = done && (most_faces == 2 || join_non_manifold_edges(faces, forest, uses, most_faces));
    free(uses);
    return done;
}

/* A root is its set's least member, so it is reached before the rest. */
void half_faces_link(int32_t *forest, int half_face_count, int32_t *next) {
    for (int32_t half = 0; half < half_face_count; half++) {
        const int32_t root = union_find_root(forest, half);
        next[half] = half == root ? -1 : next[root];
        if (half != root) next[root] = half;
    }
}
