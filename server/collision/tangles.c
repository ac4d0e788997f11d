/* Separate pieces of one mesh that start out cutting each other, as a modelled figure's limbs and body do. Contacts
 * could never part them, only fight along the cut, so they do not collide. */
#include "collision/parts.h"

#include "geometry/triangle.h"

/* The number of the first vertex of the patch's piece. */
static int piece_of(const collision *set, const patch *shape) {
    const deformable_surface *pattern = &collision_cloth_of(set, shape->corner[0])->surface.deformable;
    const int own = collision_own_index(set, shape->corner[0]);
    int low = 0, high = pattern->piece_count - 1;
    while (low < high) {
        int middle = (low + high) / 2;
        if (own < pattern->piece_ends[middle])
            high = middle;
        else
            low = middle + 1;
    }
    return shape->corner[0] - own + (low > 0 ? pattern->piece_ends[low - 1] : 0);
}

/* Names the two pieces; negative unless they are different pieces of one cloth. */
static int64_t key_of(const collision *set, const patch *a, const patch *b) {
    if (collision_cloth_of(set, a->corner[0]) != collision_cloth_of(set, b->corner[0])) return -1;
    int first = piece_of(set, a), second = piece_of(set, b);
    return first == second ? -1 : (int64_t)int_min(first, second) << 32 | int_max(first, second);
}

static int compare_keys(const void *first, const void *second) {
    int64_t a = *(const int64_t *)first, b = *(const int64_t *)second;
    return (a > b) - (a < b);
}

/* Whether an edge of the first goes through the second. Lengths are in edges. */
static bool pierces(const collision *set, const patch *a, const patch *b) {
    const quad_int origin = set->vertices.at[a->corner[0]].start;
    const float edge = collision_cloth_of(set, a->corner[0])->surface.deformable.edge;
    vec3 own[PATCH_CORNERS], other[PATCH_CORNERS], met;
    for (int i = 0; i < PATCH_CORNERS; i++) {
        own[i] = collision_metres(set, set->vertices.at[a->corner[i]].start - origin) / edge;
        other[i] = collision_metres(set, set->vertices.at[b->corner[i]].start - origin) / edge;
    }
    for (int face = 0; face < b->face_count; face++) {
        const triangle shape = triangle_of(other[0], other[PATCH_FACE[face][1]], other[PATCH_FACE[face][2]]);
        for (int i = 0; i < PATCH_EDGES; i++) {
            const vec3 from = own[PATCH_EDGE[i][0]], to = own[PATCH_EDGE[i][1]];
            bool deep = float_min(fabsf(triangle_height(&shape, from)), fabsf(triangle_height(&shape, to))) > 0.01F;
            if (deep && triangle_cuts(&shape, from, to, &met)) return true;
        }
    }
    return false;
}

bool tangles_find(collision *set) {
    for (int i = set->joined_pairs; i < set->pairs.count; i++) {
        const patch *a = &set->patches.at[set->pairs.at[i].patch[0]], *b = &set->patches.at[set->pairs.at[i].patch[1]];
        if (host_has_stopped_at(i)) return false;
        int64_t key = key_of(set, a, b);
        if (key >= 0 && (pierces(set, a, b) || pierces(set, b, a)) && !list_push(&set->tangles, key)) return false;
    }
    if (set->tangles.count > 0) qsort(set->tangles.at, (size_t)set->tangles.count, sizeof(int64_t), compare_keys);
    return true;
}

bool tangles_include(const collision *set, const patch *a, const patch *b) {
    if (set->tangles.count == 0) return false;
    int64_t key = key_of(set, a, b);
    return key >= 0 && bsearch(&key, set->tangles.at, (size_t)set->tangles.count, sizeof key, compare_keys);
}
