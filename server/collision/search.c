/* The pairs of patches that may touch. The list holds while each vertex stays within its reach of where it was at the
 * search (Verlet 1967). Cloth that falls as a whole takes those places along. */
#include "collision/parts.h"

#include <string.h>

/* A vertex's reach, in edges: the least, and the most that still keeps a flat cloth's own patches off the list. */
static const float LEAST_REACH = 0.1F, GREATEST_REACH = 0.35F;

/* Within those, it is enough for this many intervals. */
static const float INTERVALS_WANTED = 16;

/* Crumpled cloth has some tens of pairs for each patch. Only a great many triangles in one place come near this. */
enum { MOST_PAIRS_A_PATCH = 200, MOST_PAIRS_BESIDES = 10000000 };

/* The mean of the vertices' moves, and of how far they have come since the search. Zero unless `drifting`. */
static void find_drift(const collision *set, bool drifting, vec3 *move, vec3 *strayed) {
    *move = *strayed = vec3_all(0);
    if (!drifting) return;
    for (const moving_vertex *vertex = set->vertices.at; vertex < set->vertices.at + set->vertices.count; vertex++) {
        *move += vertex->move;
        *strayed += collision_metres(set, vertex->end - vertex->anchor);
    }
    *move /= (float)set->vertices.count;
    *strayed /= (float)set->vertices.count;
}

bool search_holds(const collision *set) {
    vec3 mean_move, mean_strayed;
    find_drift(set, set->drifting, &mean_move, &mean_strayed);
    for (const moving_vertex *vertex = set->vertices.at; vertex < set->vertices.at + set->vertices.count; vertex++) {
        vec3 now = collision_metres(set, vertex->end - vertex->anchor) - mean_strayed;
        vec3 soon = now + (vertex->move - mean_move);
        if (float_max(vec3_dot(now, now), vec3_dot(soon, soon)) >= vertex->reach * vertex->reach) return false;
    }
    return true;
}

static void set_reaches(collision *set) {
    vec3 mean, unused;
    find_drift(set, true, &mean, &unused);
    float from_rest = 0, from_mean = 0;
    for (const moving_vertex *vertex = set->vertices.at; vertex < set->vertices.at + set->vertices.count; vertex++) {
        from_rest += vec3_length(vertex->move);
        from_mean += vec3_length(vertex->move - mean);
    }
    set->drifting = from_mean < from_rest;
    for (moving_vertex *vertex = set->vertices.at; vertex < set->vertices.at + set->vertices.count; vertex++) {
        float edge = set->cloths[vertex->cloth].edge;
        float moved = vec3_length(set->drifting ? vertex->move - mean : vertex->move);
        float wanted = float_min(LEAST_REACH * edge + INTERVALS_WANTED * moved, GREATEST_REACH * edge);
        vertex->anchor = vertex->start;
        vertex->reach = float_max(wanted, 2.1F * moved);
    }
}

/* Two patches' gap is the mean of theirs, so each brings half of its range. */
static float margin_of(const collision *set, const patch *shape) {
    float reach = 0;
    for (int i = 0; i < PATCH_CORNERS; i++) reach = float_max(reach, set->vertices.at[shape->corner[i]].reach);
    return reach + CONTACT_RANGE * shape->gap / 2;
}

static quad ball_of(const collision *set, const patch *shape) {
    vec3 corner[PATCH_CORNERS];
    bounds around = {vec3_all(INFINITY), vec3_all(-INFINITY)};
    for (int i = 0; i < PATCH_CORNERS; i++) {
        corner[i] = collision_metres(set, set->vertices.at[shape->corner[i]].start);
        around = bounds_with(around, corner[i]);
    }
    quad ball = (around.low + around.high) / 2;
    float squared = 0, rounding = 1024 * set->unit;
    for (int i = 0; i < PATCH_CORNERS; i++) squared = float_max(squared, vec3_dot(corner[i] - ball, corner[i] - ball));
    ball[3] = sqrtf(squared) + margin_of(set, shape) + rounding;
    return ball;
}

static bool share_a_vertex(const patch *a, const patch *b) {
    quad_int corners;
    memcpy(&corners, a->corner, sizeof corners);
    return quad_bits((corners == b->corner[0]) | (corners == b->corner[1]) | (corners == b->corner[2]) |
                     (corners == b->corner[3]));
}

/* A patch's corners, one in each lane. */
typedef struct {
    quad x, y, z;
} outline;

INLINE outline outline_of(const collision *set, const patch *shape, quad_int origin) {
    vec3 at[PATCH_CORNERS];
    for (int i = 0; i < PATCH_CORNERS; i++)
        at[i] = collision_metres(set, set->vertices.at[shape->corner[i]].start - origin);
    return (outline){{at[0][0], at[1][0], at[2][0], at[3][0]},
                     {at[0][1], at[1][1], at[2][1], at[3][1]},
                     {at[0][2], at[1][2], at[2][2], at[3][2]}};
}

INLINE vec3 outline_corner(const outline *shape, int i) { return (vec3){shape->x[i], shape->y[i], shape->z[i], 0}; }

INLINE float highest(const outline *shape, vec3 axis) {
    quad heights = shape->x * axis[0] + shape->y * axis[1] + shape->z * axis[2];
    heights = quad_max(heights, __builtin_shufflevector(heights, heights, 2, 3, 0, 1));
    return float_max(heights[0], heights[1]);
}

/* How far `b` is beyond `a` along a unit axis. */
INLINE float room_along(const outline *a, const outline *b, vec3 axis) { return -highest(b, -axis) - highest(a, axis); }

static const patch_pair *find_old(const collision *set, int a, int b) {
    for (int i = set->first_pair.at[a]; i < set->first_pair.at[a + 1]; i++)
        if (set->old_pairs.at[i].patch[1] == b) return &set->old_pairs.at[i];
    return NULL;
}

/* Two axes are tried: from centre to centre, and the first patch's normal. */
static bool list_pairs_of(const collision *set, int index, findings *found) {
    const patch *shape = &set->patches.at[index];
    const quad_int origin = set->vertices.at[shape->corner[0]].start;
    const outline own = outline_of(set, shape, origin);
    const vec3 normal =
        vec3_unit(vec3_cross(outline_corner(&own, 2), outline_corner(&own, 3) - outline_corner(&own, 1)));
    for (int i = 0; i < found->near.count; i++) {
        const int other = found->near.at[i];
        const patch *beside = &set->patches.at[other];
        if (share_a_vertex(shape, beside)) continue;
        const outline theirs = outline_of(set, beside, origin);
        const vec3 towards = vec3_unit((set->balls.at[other] - set->balls.at[index]) * vec3_all(1));
        const float margin = margin_of(set, shape) + margin_of(set, beside);
        float room = room_along(&own, &theirs, towards);
        if (room > margin) continue;
        room = float_max(room, room_along(&own, &theirs, vec3_dot(towards, normal) < 0 ? -normal : normal));
        if (room > margin) continue;
        const patch_pair *old = find_old(set, index, other);
        float range = CONTACT_RANGE * (shape->gap + beside->gap) / 2;
        patch_pair pair = old ? *old : (patch_pair){{index, other}, -1, {room, room - range, 0, 0}};
        if (!list_push(&found->pairs, pair)) return false;
    }
    return true;
}

static int64_t most_pairs(const collision *set) {
    return (int64_t)MOST_PAIRS_A_PATCH * set->patches.count + MOST_PAIRS_BESIDES;
}

static bool list_joined_pairs_of(const collision *set, int index, findings *found) {
    const patch *shape = &set->patches.at[index];
    if (!list_push(&found->near, index)) return false;
    for (int i = 0; i < found->near.count; i++) {
        patch_pair pair = {{index, found->near.at[i]}, -1, {0, -1, 0, 0}};
        if (share_a_vertex(shape, &set->patches.at[pair.patch[1]]) && !list_push(&found->pairs, pair)) return false;
    }
    return true;
}

typedef struct {
    collision *set;
    bool (*list)(const collision *set, int index, findings *found);
    _Atomic int64_t listed;
} searching;

static void search_chunk(void *context, int begin, int end) {
    searching *search = context;
    const collision *set = search->set;
    findings *found = &set->chunks.at[begin / PATCH_GRAIN];
    int counted = 0;
    for (int index = begin; index < end && !found->out_of_memory && search->listed <= most_pairs(set); index++) {
        found->out_of_memory = !ball_grid_find(&set->grid, index, &found->near) || !search->list(set, index, found);
        if (index + 1 < end && found->pairs.count - counted < PAIR_GRAIN) continue;
        search->listed += found->pairs.count - counted;
        counted = found->pairs.count;
    }
}

/* Appends to the pairs, in order of their first patch. */
static drench_status append_pairs(searching *search, const compute *cpu, fault *why) {
    collision *set = search->set;
    if (!findings_renew(set, pool_chunks(set->patches.count, PATCH_GRAIN))) return fault_no_memory(why, "contacts");
    pool_for(cpu->workers, set->patches.count, PATCH_GRAIN, search_chunk, search);
    if (search->listed > most_pairs(set))
        return fault_set(why, DRENCH_FAILED,
                         "too many triangles of cloth are in one place: over %lld pairs of them may touch",
                         (long long)most_pairs(set));
    for (const findings *found = set->chunks.at; found < set->chunks.at + set->chunks.count; found++) {
        if (found->out_of_memory || !list_reserve(&set->pairs, set->pairs.count + found->pairs.count))
            return fault_no_memory(why, "contacts");
        for (int i = 0; i < found->pairs.count; i++) set->pairs.at[set->pairs.count++] = found->pairs.at[i];
    }
    return DRENCH_OK;
}

static bool set_old_pairs_aside(collision *set) {
    int count = set->pairs.count - set->joined_pairs;
    if (!list_renew(&set->old_pairs, count) || !list_renew(&set->first_pair, set->patches.count + 1)) return false;
    set->pairs.count = set->joined_pairs;
    for (int index = 0, i = 0; index <= set->patches.count; index++) {
        set->first_pair.at[index] = i;
        for (; i < count && set->pairs.at[set->joined_pairs + i].patch[0] == index; i++)
            set->old_pairs.at[i] = set->pairs.at[set->joined_pairs + i];
    }
    return true;
}

drench_status search_pairs(collision *set, const compute *cpu, fault *why) {
    set_reaches(set);
    if (!list_renew(&set->balls, set->patches.count)) return fault_no_memory(why, "contacts");
    for (int i = 0; i < set->patches.count; i++) set->balls.at[i] = ball_of(set, &set->patches.at[i]);
    if (!ball_grid_build(&set->grid, set->balls.at, set->balls.count)) return fault_no_memory(why, "contacts");
    if (set->counts.searches++ == 0) {
        drench_status status = append_pairs(&(searching){.set = set, .list = list_joined_pairs_of}, cpu, why);
        if (status != DRENCH_OK) return status;
        set->joined_pairs = set->pairs.count;
    }
    if (!set_old_pairs_aside(set)) return fault_no_memory(why, "contacts");
    drench_status status = append_pairs(&(searching){.set = set, .list = list_pairs_of}, cpu, why);
    if (status == DRENCH_OK && set->counts.searches == 1 && !tangles_find(set)) return fault_no_memory(why, "contacts");
    return status;
}
