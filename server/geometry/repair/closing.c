/* A connected piece of an open mesh has two oriented components, and nothing shows yet which looks outward. So both are
 * capped, and the one that then encloses a positive volume is kept. */
#include "geometry/repair/closing.h"

#include "geometry/repair/holes.h"
#include "math/point.h"

/* A gap is a crack up to this fraction of √(the component's area): 4 mm in a ball that is 0.24 m across. It is
 * tuned by eye: a larger value closes worse seams, but also slots that were meant. */
static const double CRACK_WIDTH = 0.01;

/* Both guard against the rounding of a file's 32-bit floats. */
static const double LEAST_THICKNESS = 1e-6; /* volume / area, as a fraction of √area, for it to have an interior */
static const double FLAT_AREA_RATIO = 1 - 1e-6; /* |vector area| / area, for its faces to lie in one plane */

typedef struct {
    int32_t root; /* of the oriented component that it bounds */
    boundary_edge edge;
} owned_edge;

static int32_t low_end(const owned_edge *one) { return int_min(one->edge.from, one->edge.to); }
static int32_t high_end(const owned_edge *one) { return int_max(one->edge.from, one->edge.to); }

static int compare_by_root_and_ends(const void *first, const void *second) {
    const owned_edge *a = first, *b = second;
    if (a->root != b->root) return a->root - b->root;
    if (low_end(a) != low_end(b)) return low_end(a) - low_end(b);
    return high_end(a) != high_end(b) ? high_end(a) - high_end(b) : a->edge.half_face - b->edge.half_face;
}

static int compare_by_start(const void *first, const void *second) {
    const boundary_edge *a = first, *b = second;
    if (a->from != b->from) return a->from - b->from;
    return a->to != b->to ? a->to - b->to : a->half_face - b->half_face;
}

/* Every boundary edge, for both of its half-faces, sorted by component and then by its ends. The caller frees them.
 * NULL if memory ran out. */
static owned_edge *sort_boundary(const open_mesh *open) {
    const size_t count = 2 * (size_t)open->boundary.count;
    owned_edge *all = calloc(count + 1, sizeof *all);
    for (int i = 0; all && i < open->boundary.count; i++) {
        const boundary_edge *edge = &open->boundary.at[i], reverse = {edge->to, edge->from, edge->half_face ^ 1};
        all[2 * i] = (owned_edge){union_find_root(open->forest.at, edge->half_face), *edge};
        all[2 * i + 1] = (owned_edge){union_find_root(open->forest.at, reverse.half_face), reverse};
    }
    if (all) qsort(all, count, sizeof *all, compare_by_root_and_ends);
    return all;
}

/* Sets `remaining` to one component's sorted edges, less each pair that are equal and opposite: the two sides of a
 * closed crack. The result is sorted by `from`. */
static bool cancel_opposite_edges(const owned_edge *sorted, int count, boundary_edges *remaining) {
    remaining->count = 0;
    for (const owned_edge *one = sorted; one < sorted + count; one++) {
        const boundary_edge *last = remaining->count > 0 ? &remaining->at[remaining->count - 1] : NULL;
        if (last && last->from == one->edge.to && last->to == one->edge.from)
            remaining->count--;
        else if (!list_push(remaining, one->edge))
            return false;
    }
    if (remaining->count > 0) qsort(remaining->at, remaining->count, sizeof *remaining->at, compare_by_start);
    return true;
}

/* Adds a component's faces to `geometry`, between welded vertices. Sets its area, its crack width and its flatness. */
static bool add_own_faces(const open_mesh *open, const int32_t *next, int32_t root, cap_builder *geometry,
                          open_component *component) {
    double vector_area[3] = {0};
    component->area = 0;
    for (int32_t half = root; half >= 0; half = next[half]) {
        indexed_face face = half_face_oriented(&open->faces, half);
        for (int i = 0; i < 3; i++) face.corner[i] = union_find_root(open->welds, face.corner[i]);
        if (half_face_is_dangling(open->forest.at, half) || face_is_collapsed(&face)) continue;
        if (!list_push(&geometry->faces.list, face)) return false;
        double normal[3];
        face_normal(&geometry->faces, &face, normal);
        for (int axis = 0; axis < 3; axis++) vector_area[axis] += normal[axis] / 2;
        component->area += point_length(normal) / 2;
    }
    component->crack_width = CRACK_WIDTH * sqrt(component->area);
    component->is_flat = point_length(vector_area) >= FLAT_AREA_RATIO * component->area;
    return true;
}

/* The volume that the faces from `first` on enclose. */
static double volume_from(const face_set *faces, int first) {
    const double *apex = face_corner(faces, &faces->list.at[first], 0);
    double volume = 0;
    for (int i = first; i < faces->list.count; i++) volume += face_cone_volume(faces, &faces->list.at[i], apex);
    return volume;
}

/* Caps one oriented component, whose half-faces `next` links from `root`, and keeps it if it encloses a volume. */
static bool cap_component(const open_mesh *open, const int32_t *next, int32_t root, open_component component,
                          hole_scratch *scratch, capped_set *out) {
    cap_builder *geometry = &out->geometry;
    const int first_face = geometry->faces.list.count, vertex_count = geometry->faces.vertex_count;
    hole_report holes;
    if (!add_own_faces(open, next, root, geometry, &component) || !holes_close(&component, scratch, geometry, &holes))
        return false;
    const bool stays_open = holes.has_opening && !component.close_openings;
    const double volume = stays_open || component.area == 0 ? 0 : volume_from(&geometry->faces, first_face);
    if (volume <= LEAST_THICKNESS * component.area * sqrt(component.area)) {
        caps_roll_back(geometry, first_face, vertex_count);
        return true;
    }
    for (int32_t half = root; half >= 0; half = next[half])
        if (half < 2 * open->given_count && !half_face_is_dangling(open->forest.at, half))
            out->component_of_face[half / 2] = out->components.count;
    const capped_component made = {.first_face = first_face,
                                   .face_count = geometry->faces.list.count - first_face,
                                   .volume = volume,
                                   .crack_width = component.crack_width,
                                   .had_opening = holes.has_opening,
                                   .widest_cap = holes.widest_cap};
    return list_push(&out->components, made);
}

bool closing_cap_components(const open_mesh *open, const domain *box, bool close_openings, capped_set *out) {
    const int half_face_count = open->forest.count;
    *out = (capped_set){.component_of_face = malloc(sizeof(int32_t) * open->given_count)};
    owned_edge *sorted = sort_boundary(open);
    int32_t *next = calloc(half_face_count, sizeof *next);
    boundary_edges edges = {0};
    hole_scratch scratch;
    bool done = holes_init(&scratch, open->faces.vertex_count) && caps_init(&out->geometry, &open->faces) &&
                out->component_of_face && sorted && next;
    for (int i = 0; done && i < open->given_count; i++) out->component_of_face[i] = NOT_CAPPED;
    if (done) half_faces_link(open->forest.at, half_face_count, next);
    for (int root = 0, begin = 0, end = 0; done && root < half_face_count; root++, begin = end) {
        while (end < 2 * open->boundary.count && sorted[end].root == root) end++;
        if (open->forest.at[root] != root) continue;
        done = cancel_opposite_edges(sorted + begin, end - begin, &edges);
        const open_component component = {.faces = &open->faces,
                                          .edges = edges.at,
                                          .edge_count = edges.count,
                                          .box = box,
                                          .close_openings = close_openings};
        done = done && cap_component(open, next, root, component, &scratch, out);
    }
    holes_free(&scratch);
    list_free(&edges);
    free(next);
    free(sorted);
    return done;
}

void capped_set_free(const capped_set *set) {
    caps_free(&set->geometry);
    list_free(&set->components);
    free(set->component_of_face);
}
