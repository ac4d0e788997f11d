#include "geometry/mesh/components.h"

#include "geometry/mesh/half_faces.h"
#include "geometry/mesh/raycast.h"
#include "math/point.h"

/* A component that is smaller than this many others is never a cavity. This limit bounds the time. */
enum { MOST_CAVITIES = 1024 };

/* ---- Finding the closed components ---- */

/* The volume that an oriented component encloses, if it looks outward. 0 if it looks inward, where the sum is negative,
 * or if its mean thickness is within rounding. */
static double enclosed_volume(const face_set *faces, int32_t *forest, const int32_t *next, int32_t root) {
    const double *apex = face_corner(faces, &faces->list.at[root / 2], 0);
    double volume = 0, area = 0;
    for (int32_t half = root; half >= 0; half = next[half]) {
        if (half_face_is_dangling(forest, half)) continue;
        const indexed_face face = half_face_oriented(faces, half);
        volume += face_cone_volume(faces, &face, apex);
        area += face_area(faces, &face);
    }
    return volume > faces->rounding * area ? volume : 0;
}

/* `gathered` gets the faces of each closed component, and then the rest. To tell which are the rest, a face that is
 * used gets its component's number in `faces` too. */
static bool gather_components(face_set *faces, int32_t *forest, int32_t *next, component_list *components,
                              face_list *gathered) {
    const int count = faces->list.count;
    if (!list_reserve(gathered, count)) return false;
    half_faces_link(forest, 2 * count, next);
    for (int32_t root = 0; root < 2 * count; root++) {
        const double volume = forest[root] == root ? enclosed_volume(faces, forest, next, root) : 0;
        if (volume == 0) continue;
        for (int32_t half = root; half >= 0; half = next[half]) {
            if (half_face_is_dangling(forest, half)) continue;
            indexed_face face = half_face_oriented(faces, half);
            face.component = faces->list.at[half / 2].component = components->count;
            if (!list_push(gathered, face)) return false;
        }
        if (!list_push(components, ((closed_component){.volume = volume}))) return false;
    }
    for (int i = 0; i < count; i++)
        if (faces->list.at[i].component == SHELL_COMPONENT && !list_push(gathered, faces->list.at[i])) return false;
    ASSERT(gathered->count >= count && gathered->count <= 2 * count);
    return true;
}

bool components_find(face_set *faces, component_list *components, int32_t boundary_edge_ends[2]) {
    ASSERT(components->count == SHELL_COMPONENT);
    int32_t *forest = calloc(2 * (size_t)faces->list.count, sizeof *forest);
    int32_t *next = calloc(2 * (size_t)faces->list.count, sizeof *next);
    boundary_edges boundary = {0};
    face_list gathered = {0};
    bool done =
        forest && next && list_push(components, ((closed_component){0})) && half_faces_join(faces, forest, &boundary);
    /* Space is connected around a boundary edge, so the two half-faces there are joined. That closes every oriented
     * component, and makes all the faces of an open mesh dangle. */
    for (int i = 0; done && i < boundary.count; i++)
        union_find_join(forest, boundary.at[i].half_face, boundary.at[i].half_face ^ 1);
    if (boundary.count > 0) {
        boundary_edge_ends[0] = boundary.at[0].from;
        boundary_edge_ends[1] = boundary.at[0].to;
    }
    done = done && gather_components(faces, forest, next, components, &gathered);
    list_free(&faces->list);
    faces->list = gathered;
    list_free(&boundary);
    free(forest);
    free(next);
    return done;
}

/* ---- Telling cavities from the rest ---- */

typedef struct {
    double volume;
    int32_t component;
    int32_t first_face; /* of a linked list that ends with -1 */
} ranked_component;

static int compare_larger_first(const void *first, const void *second) {
    const ranked_component *a = first, *b = second;
    if (a->volume != b->volume) return a->volume > b->volume ? -1 : 1;
    return a->component - b->component;
}

/* Whether a linked list of faces lies wholly in the interior of the components that have a sign so far. It does if one
 * of its vertices does, and none of its edges meets a face of those components. */
static bool lies_in_interior(const bvh_node *tree, const face_set *faces, const closed_component *components,
                             const int32_t *next, int32_t first) {
    if (raycast_signed_winding(tree, faces, components, face_corner(faces, &faces->list.at[first], 0)) <= 0)
        return false;
    for (int32_t index = first; index >= 0; index = next[index])
        for (int corner = 0; corner < 3; corner++) {
            const double *start = face_corner(faces, &faces->list.at[index], corner);
            double edge[3], fraction;
            point_subtract(face_corner(faces, &faces->list.at[index], (corner + 1) % 3), start, edge);
            if (raycast_first_face(tree, faces, start, edge, components, &fraction)) return false;
        }
    return true;
}

/* Only a larger component can enclose another, so signs are given from the largest down. `ranked` and `next` are
 * scratch, with an item for each component and for each face. */
static component_totals give_signs(const bvh_node *tree, const face_set *faces, component_list *components,
                                   ranked_component *ranked, int32_t *next) {
    const int count = components->count;
    for (int i = 0; i < count; i++) {
        components->at[i].sign = 0;
        ranked[i] = (ranked_component){components->at[i].volume, i, -1};
    }
    for (int i = 0; i < faces->list.count; i++) {
        ASSERT_INDEX(faces->list.at[i].component, count);
        ranked_component *owner = &ranked[faces->list.at[i].component];
        next[i] = owner->first_face;
        owner->first_face = i;
    }
    component_totals totals = {.has_shell = ranked[SHELL_COMPONENT].first_face >= 0};
    qsort(ranked + 1, count - 1, sizeof *ranked, compare_larger_first);
    for (int i = 1; i < count; i++) {
        closed_component *one = &components->at[ranked[i].component];
        if (ranked[i].first_face < 0) continue;
        const bool may_be_cavity = i <= 1 + MOST_CAVITIES && !one->never_cavity;
        one->sign = may_be_cavity && lies_in_interior(tree, faces, components->at, next, ranked[i].first_face) ? -1 : 1;
        totals.volume += one->sign * one->volume;
    }
    return totals;
}

bool components_classify(const bvh_node *tree, const face_set *faces, component_list *components,
                         component_totals *totals) {
    ranked_component *ranked = calloc(components->count, sizeof *ranked);
    int32_t *next = calloc(faces->list.count, sizeof *next);
    const bool done = ranked && next;
    if (done) *totals = give_signs(tree, faces, components, ranked, next);
    free(ranked);
    free(next);
    return done;
}
