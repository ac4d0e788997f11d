#include "collision/broad/tangles.h"

#include "geometry/shape/convex.h"
#include "math/point.h"
#include "math/union_find.h"

#include <string.h>

enum { NO_REGION = -1 };

/* Intervals from one review to the next. More is cheaper, and leaves clear pairs out for longer. Tuned by eye. */
enum { INTERVALS_A_REVIEW = 8 };

/* In finding tangles, each face is shrunk by this share, so that surfaces which only touch with their edges, as at a
 * seam, still collide. Tuned by eye. */
static const double RIM_SHARE = 0.03;

void tangles_free(tangle_set *tangles) {
    list_free(&tangles->region);
    list_free(&tangles->keys);
    list_free(&tangles->is_at_cut);
    list_free(&tangles->parent);
}

/* ---- Whether two patches meet ---- */

/* m from `origin`: a face's corners, moved by `shrink` of the way to their mean. */
static void load_face(const swept_mesh *swept, const patch *shape, int face, quad_int origin, double shrink,
                      double corners[3][3]) {
    for (int axis = 0; axis < 3; axis++) {
        double at[3];
        for (int i = 0; i < 3; i++)
            at[i] =
                ((double)swept->nodes.at[shape->corner[PATCH_FACE[face][i]]].start[axis] - origin[axis]) * swept->unit;
        for (int i = 0; i < 3; i++) corners[i][axis] = at[i] + shrink * ((at[0] + at[1] + at[2]) / 3 - at[i]);
    }
}

/* Whether they are too near for CCD to clear. */
static bool patches_meet(const swept_mesh *swept, const cached_pair *pair, double shrink) {
    const patch *a = &swept->patches.at[pair->patch[0]], *b = &swept->patches.at[pair->patch[1]];
    const quad_int origin = swept->nodes.at[a->corner[0]].start;
    const double near = CCD_LEAST_START_DISTANCE * (a->core + b->core) / 2;
    double own[3][3], other[3][3];
    const convex_piece piece = {.corners = (const double *const[3]){other[0], other[1], other[2]}};
    for (int first = 0; first < a->face_count; first++) {
        load_face(swept, a, first, origin, shrink, own);
        for (int second = 0; second < b->face_count; second++) {
            load_face(swept, b, second, origin, shrink, other);
            if (convex_nearest(&piece, (const double(*)[3])own, 3, CCD_PATH_DISTANCE * near).distance < near)
                return true;
        }
    }
    return false;
}

/* ---- Regions ---- */

static bool clear_cuts(tangle_set *tangles, const swept_mesh *swept) {
    if (!list_renew(&tangles->is_at_cut, swept->nodes.count)) return false;
    memset(tangles->is_at_cut.at, 0, (size_t)swept->nodes.count * sizeof(bool));
    return true;
}

static void mark_cut(const tangle_set *tangles, const swept_mesh *swept, const cached_pair *pair) {
    for (int side = 0; side < 2; side++)
        for (int i = 0; i < PATCH_CORNERS; i++)
            tangles->is_at_cut.at[swept->patches.at[pair->patch[side]].corner[i]] = true;
}

static int corners_at_cut(const tangle_set *tangles, const patch *shape) {
    int count = 0;
    for (int i = 0; i < PATCH_CORNERS; i++) count += tangles->is_at_cut.at[shape->corner[i]];
    return count;
}

static bool number_regions(tangle_set *tangles, const swept_mesh *swept) {
    const patch_list *patches = &swept->patches;
    if (!list_renew(&tangles->parent, swept->nodes.count) || !list_renew(&tangles->region, patches->count))
        return false;
    int32_t *parent = tangles->parent.at;
    for (int node = 0; node < swept->nodes.count; node++) parent[node] = node;
    for (const patch *shape = patches->at; shape < patches->at + patches->count; shape++)
        for (int i = 1; i < PATCH_CORNERS && corners_at_cut(tangles, shape) > 0; i++)
            union_find_join(parent, shape->corner[0], shape->corner[i]);
    for (int i = 0; i < patches->count; i++)
        tangles->region.at[i] = corners_at_cut(tangles, &patches->at[i]) > 0
                                    ? union_find_root(parent, patches->at[i].corner[0])
                                    : NO_REGION;
    return true;
}

/* Negative unless both patches are tangled. */
static int64_t key_of(const tangle_set *tangles, const cached_pair *pair) {
    const int a = tangles->region.at[pair->patch[0]], b = tangles->region.at[pair->patch[1]];
    return a == NO_REGION || b == NO_REGION ? -1 : (int64_t)int_min(a, b) << 32 | int_max(a, b);
}

static int compare_keys(const void *first, const void *second) {
    const int64_t a = *(const int64_t *)first, b = *(const int64_t *)second;
    return (a > b) - (a < b);
}

bool tangles_find(tangle_set *tangles, const swept_mesh *swept, const pair_cache *cache) {
    if (!clear_cuts(tangles, swept)) return false;
    /* Until the regions are known, each key is the index of a pair that meets. */
    for (int i = cache->adjacent_count; i < cache->pairs.count; i++) {
        const cached_pair *pair = &cache->pairs.at[i];
        if (host_has_stopped_at(i)) return false;
        if (pair->state.distance > CCD_END_DISTANCE * fabsf(pair->gap) || !patches_meet(swept, pair, RIM_SHARE))
            continue;
        if (!list_push(&tangles->keys, i)) return false;
        mark_cut(tangles, swept, pair);
    }
    if (tangles->keys.count == 0) return true;
    if (!number_regions(tangles, swept)) return false;
    int64_t *keys = tangles->keys.at;
    for (int i = 0; i < tangles->keys.count; i++) keys[i] = key_of(tangles, &cache->pairs.at[keys[i]]);
    qsort(keys, (size_t)tangles->keys.count, sizeof *keys, compare_keys);
    int kept = 1;
    for (int i = 1; i < tangles->keys.count; i++)
        if (keys[i] != keys[kept - 1]) keys[kept++] = keys[i];
    tangles->keys.count = kept;
    return true;
}

bool tangles_include(const tangle_set *tangles, const cached_pair *pair) {
    if (tangles->region.count == 0 || tangles->keys.count == 0) return false;
    const int64_t key = key_of(tangles, pair);
    return key >= 0 && bsearch(&key, tangles->keys.at, (size_t)tangles->keys.count, sizeof key, compare_keys);
}

bool tangles_review(tangle_set *tangles, const swept_mesh *swept, pair_cache *cache) {
    if (tangles->region.count == 0 || ++tangles->intervals < INTERVALS_A_REVIEW) return true;
    tangles->intervals = 0;
    if (!clear_cuts(tangles, swept)) return false;
    const patch *patches = swept->patches.at;
    for (int i = cache->adjacent_count; i < cache->pairs.count; i++) {
        const cached_pair *pair = &cache->pairs.at[i];
        if (host_has_stopped_at(i)) return false;
        if (!tangles_include(tangles, pair)) continue;
        const int known =
            corners_at_cut(tangles, &patches[pair->patch[0]]) + corners_at_cut(tangles, &patches[pair->patch[1]]);
        if (known < 2 * PATCH_CORNERS && patches_meet(swept, pair, 0)) mark_cut(tangles, swept, pair);
    }

    /* A pair that comes back is like a new one that may be touching. */
    for (cached_pair *pair = cache->pairs.at; pair < cache->pairs.at + cache->pairs.count; pair++) {
        const patch *a = &patches[pair->patch[0]], *b = &patches[pair->patch[1]];
        if (tangles_include(tangles, pair) && (corners_at_cut(tangles, a) == 0 || corners_at_cut(tangles, b) == 0)) {
            pair->gap = -patch_mean_gap(a, b);
            pair->state = (pair_state){.slack = PAIR_NO_SLACK};
        }
    }
    bool any = false;
    for (int i = 0; i < swept->patches.count; i++) {
        if (corners_at_cut(tangles, &patches[i]) == 0) tangles->region.at[i] = NO_REGION;
        any |= tangles->region.at[i] != NO_REGION;
    }
    if (!any) tangles->region.count = tangles->keys.count = 0;
    return true;
}

void tangles_serialize(tangle_set *tangles, const swept_mesh *swept, snapshot *state) {
    snapshot_array(state, "reviewed", SNAPSHOT_INTS(0, INTERVALS_A_REVIEW), SNAPSHOT_ONE(tangles->intervals));
    if (SNAPSHOT_LIST(state, "tangles", &tangles->keys))
        snapshot_array(state, "tangles", SNAPSHOT_COUNTS, SNAPSHOT_ITEMS(tangles->keys.at, tangles->keys.count));
    if (!SNAPSHOT_LIST(state, "region", &tangles->region)) return;
    const int count = tangles->region.count;
    snapshot_array(state, "region", SNAPSHOT_INTS(NO_REGION, swept->nodes.count - 1),
                   SNAPSHOT_ITEMS(tangles->region.at, count));
    snapshot_expect(state, count == 0 || count == swept->patches.count, "region");
}
