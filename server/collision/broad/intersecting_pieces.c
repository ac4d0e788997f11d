#include "collision/broad/intersecting_pieces.h"

#include "geometry/triangle.h"

/* In edges: an edge cuts a triangle only if both of its ends are this far from the triangle's plane, so that pieces
 * which merely touch still collide. Tuned by eye. */
static const float LEAST_CUT_DEPTH = 0.01F;

/* The first node of the patch's piece. */
static int piece_of(const solid *body, const patch *shape) {
    const deformable_surface *sheet = &body->surface.deformable;
    const int node = shape->corner[0] - body->first_node;
    int low = 0, high = sheet->piece_count - 1;
    while (low < high) {
        const int middle = (low + high) / 2;
        if (node < sheet->piece_ends[middle])
            high = middle;
        else
            low = middle + 1;
    }
    return body->first_node + (low > 0 ? sheet->piece_ends[low - 1] : 0);
}

/* Negative unless the patches are in different pieces of one surface. */
static int64_t key_of(const swept_mesh *swept, const patch *a, const patch *b) {
    const solid *body = swept_mesh_solid(swept, a->corner[0]);
    if (body != swept_mesh_solid(swept, b->corner[0])) return -1;
    const int first = piece_of(body, a), second = piece_of(body, b);
    return first == second ? -1 : (int64_t)int_min(first, second) << 32 | int_max(first, second);
}

static int compare_keys(const void *first, const void *second) {
    const int64_t a = *(const int64_t *)first, b = *(const int64_t *)second;
    return (a > b) - (a < b);
}

/* Whether an edge of the first patch goes through a face of the second. Lengths are in edges. */
static bool pierces(const swept_mesh *swept, const patch *a, const patch *b) {
    const swept_node *paths = swept->nodes.at;
    const quad_int origin = paths[a->corner[0]].start;
    const float edge = swept_mesh_surface(swept, a->corner[0])->deformable.edge;
    vec3 own[PATCH_CORNERS], other[PATCH_CORNERS], cut;
    for (int i = 0; i < PATCH_CORNERS; i++) {
        own[i] = swept_mesh_metres(swept, paths[a->corner[i]].start - origin) / edge;
        other[i] = swept_mesh_metres(swept, paths[b->corner[i]].start - origin) / edge;
    }
    for (int face = 0; face < b->face_count; face++) {
        const triangle shape = triangle_of(other[0], other[PATCH_FACE[face][1]], other[PATCH_FACE[face][2]]);
        for (int i = 0; i < PATCH_EDGES; i++) {
            const vec3 from = own[PATCH_EDGE[i][0]], to = own[PATCH_EDGE[i][1]];
            const float depth = float_min(fabsf(triangle_height(&shape, from)), fabsf(triangle_height(&shape, to)));
            if (depth > LEAST_CUT_DEPTH && triangle_cuts_segment(&shape, from, to, &cut)) return true;
        }
    }
    return false;
}

bool intersecting_pieces_find(intersecting_pieces *keys, const swept_mesh *swept, const pair_cache *cache) {
    for (int i = cache->adjacent_count; i < cache->pairs.count; i++) {
        if (host_has_stopped_at(i)) return false;
        const int32_t *both = cache->pairs.at[i].patch;
        const patch *a = &swept->patches.at[both[0]], *b = &swept->patches.at[both[1]];
        const int64_t key = key_of(swept, a, b);
        if (key >= 0 && (pierces(swept, a, b) || pierces(swept, b, a)) && !list_push(keys, key)) return false;
    }
    if (keys->count > 0) qsort(keys->at, (size_t)keys->count, sizeof *keys->at, compare_keys);
    return true;
}

bool intersecting_pieces_include(const intersecting_pieces *keys, const swept_mesh *swept, const patch *a,
                                 const patch *b) {
    if (keys->count == 0) return false;
    const int64_t key = key_of(swept, a, b);
    return key >= 0 && bsearch(&key, keys->at, (size_t)keys->count, sizeof key, compare_keys);
}
