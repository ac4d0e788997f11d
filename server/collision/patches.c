#include "collision/patches.h"

#include "math/merge_sort.h"

/* ---- Pairing the triangles ---- */

/* Half-edge 3 t + c is the side of triangle t that is opposite to its corner c. */
typedef struct {
    int32_t low, high; /* its nodes */
    int32_t index;
} half_edge;

typedef struct {
    const deformable_surface *sheet;
    int first_node;
    /* By half-edge. */
    int32_t *edge; /* a number, under that of the half-edges, that all on the same edge share */
    int32_t *twin; /* another on the same edge, or -1 */
    /* Whether a patch has it already. The three are parts of one array. */
    bool *triangle_is_taken, *edge_is_taken, *node_is_taken;
} patch_cutter;

static int compare_half_edges(const void *first, const void *second) {
    const half_edge *a = first, *b = second;
    if (a->low != b->low) return a->low - b->low;
    return a->high != b->high ? a->high - b->high : a->index - b->index;
}

/* With `onward` 0, the node opposite to a half-edge. With 1 and 2, its ends. */
static int node_at(const deformable_surface *sheet, int half, int onward) {
    return sheet->triangles[half / 3][(half + onward) % 3];
}

/* Sets `edge` and `twin`, by sorting the half-edges so that those with the same ends come together. */
static bool match_half_edges(const patch_cutter *cutter) {
    const int count = 3 * cutter->sheet->triangle_count;
    half_edge *sorted = memory_allocate((size_t)count, sizeof *sorted);
    if (!sorted) return false;
    for (int half = 0; half < count; half++) {
        const int a = node_at(cutter->sheet, half, 1), b = node_at(cutter->sheet, half, 2);
        sorted[half] = (half_edge){int_min(a, b), int_max(a, b), half};
        cutter->twin[half] = -1;
    }
    const bool is_sorted = merge_sort(sorted, (size_t)count, sizeof *sorted, compare_half_edges);
    for (int i = 0, edge = 0; is_sorted && i < count; i++) {
        if (i > 0 && sorted[i].low == sorted[i - 1].low && sorted[i].high == sorted[i - 1].high) {
            cutter->twin[sorted[i].index] = sorted[i - 1].index;
            cutter->twin[sorted[i - 1].index] = sorted[i].index;
        } else {
            edge = i;
        }
        cutter->edge[sorted[i].index] = edge;
    }
    memory_free(sorted);
    return is_sorted;
}

/* Returns whether it was still free. */
static bool take(bool *is_taken) {
    const bool was_free = !*is_taken;
    *is_taken = true;
    return was_free;
}

/* The half-edge that becomes the patch's diagonal: the triangle's longest with a free triangle beyond it, which gives
 * the most compact patch. If there is none, it is the first. */
static int choose_diagonal(const patch_cutter *cutter, int triangle, bool *is_paired) {
    const deformable_surface *sheet = cutter->sheet;
    int chosen = 3 * triangle;
    float longest = 0;
    for (int half = 3 * triangle; half < 3 * triangle + 3; half++) {
        const int twin = cutter->twin[half];
        if (twin < 0 || cutter->triangle_is_taken[twin / 3]) continue;
        const float length = vec3_length(sheet->rest[node_at(sheet, half, 2)] - sheet->rest[node_at(sheet, half, 1)]);
        if (length <= longest) continue;
        longest = length;
        chosen = half;
    }
    *is_paired = longest > 0;
    return chosen;
}

/* The number of the edge between two nodes of a triangle. */
static int edge_between(const patch_cutter *cutter, int triangle, int a, int b) {
    int half = 3 * triangle;
    while (node_at(cutter->sheet, half, 0) == a || node_at(cutter->sheet, half, 0) == b) half++;
    ASSERT(half / 3 == triangle);
    return cutter->edge[half];
}

static patch cut_patch(const patch_cutter *cutter, int triangle) {
    const deformable_surface *sheet = cutter->sheet;
    bool is_paired;
    const int diagonal = choose_diagonal(cutter, triangle, &is_paired), twin = cutter->twin[diagonal];
    const int corner[PATCH_CORNERS] = {node_at(sheet, diagonal, 2), node_at(sheet, diagonal, 0),
                                       node_at(sheet, diagonal, 1),
                                       is_paired ? node_at(sheet, twin, 0) : node_at(sheet, diagonal, 1)};
    patch made = {.face_count = (uint8_t)(1 + is_paired)};
    if (is_paired) cutter->triangle_is_taken[twin / 3] = true;
    for (int i = 0; i < (is_paired ? PATCH_EDGES : 3); i++) {
        const int edge =
            edge_between(cutter, i < 3 ? triangle : twin / 3, corner[PATCH_EDGE[i][0]], corner[PATCH_EDGE[i][1]]);
        made.edges_owned |= take(&cutter->edge_is_taken[edge]) << i;
    }
    for (int i = 0; i < PATCH_CORNERS; i++) {
        made.corner[i] = cutter->first_node + corner[i];
        made.corners_owned |= take(&cutter->node_is_taken[corner[i]]) << i;
    }
    return made;
}

static bool cut_triangles(patch_list *patches, const solid *body) {
    const deformable_surface *sheet = &body->surface.deformable;
    const size_t triangles = (size_t)sheet->triangle_count, halves = 3 * triangles;
    patch_cutter cutter = {.sheet = sheet,
                           .first_node = body->first_node,
                           .edge = memory_allocate(halves, sizeof *cutter.edge),
                           .twin = memory_allocate(halves, sizeof *cutter.twin),
                           .triangle_is_taken =
                               memory_allocate(triangles + halves + (size_t)sheet->nodes->count, sizeof(bool))};
    bool made = cutter.edge && cutter.twin && cutter.triangle_is_taken && match_half_edges(&cutter);
    if (made) {
        cutter.edge_is_taken = cutter.triangle_is_taken + triangles;
        cutter.node_is_taken = cutter.edge_is_taken + halves;
    }
    for (int triangle = 0; made && triangle < sheet->triangle_count; triangle++)
        if (take(&cutter.triangle_is_taken[triangle])) made = list_push(patches, cut_patch(&cutter, triangle));
    memory_free(cutter.edge);
    memory_free(cutter.twin);
    memory_free(cutter.triangle_is_taken);
    return made;
}

/* A segment is two triangles of the ribbon. Each owns its second node, and the first of an open chain owns both. */
static bool cut_chain(patch_list *patches, const solid *body) {
    const int nodes = body->nodes->count, segments = body->surface.deformable.triangle_count / 2;
    for (int segment = 0; segment < segments; segment++) {
        const int from = body->first_node + segment, to = body->first_node + (segment + 1) % nodes;
        const patch made = {
            .corner = {from, to, to, to}, .face_count = 1, .corners_owned = segment == 0 && segments < nodes ? 3 : 2};
        if (!list_push(patches, made)) return false;
    }
    return true;
}

/* ---- Ordering the patches ---- */

typedef struct {
    vec3 place; /* twice the middle of its diagonal, at rest */
    float key;
    int rank; /* breaks ties */
    patch shape;
} placed_patch;

static int compare_placed(const void *first, const void *second) {
    const placed_patch *a = first, *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : a->rank - b->rank;
}

/* The order of a k-d tree's leaves: splits them across the longest side of their box, at a multiple of eight. */
static bool sort_by_median_splits(placed_patch *all, int count) {
    if (count <= LANES) return true;
    bounds around = bounds_of_path(all->place, all->place);
    for (int i = 1; i < count; i++) around = bounds_with(around, all[i].place);
    const vec3 size = around.high - around.low;
    const int axis = size[0] >= float_max(size[1], size[2]) ? 0 : 1 + (size[2] > size[1]);
    for (int i = 0; i < count; i++) all[i].key = all[i].place[axis];
    const int half = pool_chunks(count, LANES) / 2 * LANES;
    return merge_sort(all, (size_t)count, sizeof *all, compare_placed) && sort_by_median_splits(all, half) &&
           sort_by_median_splits(all + half, count - half);
}

static bool sort_by_place(patch *patches, int count, const solid *body) {
    const vec3 *rest = body->surface.deformable.rest;
    placed_patch *all = memory_allocate((size_t)count, sizeof *all);
    if (!all) return false;
    for (int i = 0; i < count; i++)
        all[i] = (placed_patch){.place = rest[patches[i].corner[0] - body->first_node] +
                                         rest[patches[i].corner[2] - body->first_node],
                                .rank = i,
                                .shape = patches[i]};
    const bool is_sorted = sort_by_median_splits(all, count);
    for (int i = 0; is_sorted && i < count; i++) patches[i] = all[i].shape;
    memory_free(all);
    return is_sorted;
}

static void check_faces(const patch *patches, int count, const deformable_surface *sheet) {
    int faces = 0;
    for (int i = 0; i < count; i++) faces += patches[i].face_count;
    ASSERT(faces == sheet->triangle_count);
}

bool patches_append(patch_list *patches, const solid *body) {
    ASSERT(body->surface.form == SURFACE_DEFORMABLE);
    if (body->surface.deformable.is_ribbon) return cut_chain(patches, body);
    const int first = patches->count;
    if (!cut_triangles(patches, body)) return false;
    if (CHECKED_BUILD) check_faces(patches->at + first, patches->count - first, &body->surface.deformable);
    return sort_by_place(patches->at + first, patches->count - first, body);
}
