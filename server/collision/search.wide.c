/* Balls round patches pick the pairs that are near, and planes between them then rule out most of those. */
#include "collision/search.h"

enum { CANDIDATES = 256 };       /* tried at a time */
enum { UNCOUNTED_PAIRS = 2048 }; /* that a thread lists before it adds them to the count that all share */

/* m: what floats may be out by, anywhere that cloth can go. */
INLINE float rounding_of(const collision *set) { return NODES_ROUNDING * set->unit; }

/* The corners of eight patches. */
INLINE void gather_corners(const vec3 *const patches[LANES], wide3 corners[PATCH_CORNERS]) {
    UNROLLED for (int i = 0; i < PATCH_CORNERS; i++) {
        vec3 each[LANES];
        UNROLLED for (int lane = 0; lane < LANES; lane++) each[lane] = patches[lane][i];
        corners[i] = wide3_pack(each);
    }
}

/* A block that is not full repeats its last patch. Two patches' gap is the mean of theirs, so each brings half of its
 * range to its margin. */
INLINE void fill_block(const collision *set, int index, patch_block *block, wide3 corners[PATCH_CORNERS]) {
    const vec3 *patches[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        const patch *shape = &set->patches.at[int_min(index * LANES + lane, set->patches.count - 1)];
        float reach = 0;
        UNROLLED for (int i = 0; i < PATCH_CORNERS; i++) {
            const moving_vertex *vertex = &set->vertices.at[shape->corner[i]];
            block->corner[lane][i] = collision_metres(set, vertex->start);
            reach = float_max(reach, vertex->reach);
        }
        block->margin[lane] = reach + CONTACT_RANGE * shape->gap / 2;
        patches[lane] = block->corner[lane];
    }
    gather_corners(patches, corners);
}

/* Sets the patches' balls, and returns one round them all. */
INLINE quad measure_block(const collision *set, patch_block *block, const wide3 corners[PATCH_CORNERS]) {
    wide3 from_middle;
    quad ball;
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        wide low = corners[0].along[axis], high = low;
        UNROLLED for (int i = 1; i < PATCH_CORNERS; i++) {
            low = wide_min(low, corners[i].along[axis]);
            high = wide_max(high, corners[i].along[axis]);
        }
        block->centre.along[axis] = (low + high) / 2;
        ball[axis] = (wide_largest(high) - wide_largest(-low)) / 2;
        from_middle.along[axis] = block->centre.along[axis] - ball[axis];
    }
    wide squared = wide_zero();
    UNROLLED for (int i = 0; i < PATCH_CORNERS; i++) {
        const wide3 offset = wide3_subtract(corners[i], block->centre);
        squared = wide_max(squared, wide3_dot(offset, offset));
    }
    block->radius = wide_sqrt(squared) + block->margin + rounding_of(set);
    ball[3] = wide_largest(wide_sqrt(wide3_dot(from_middle, from_middle)) + block->radius) + rounding_of(set);
    return ball;
}

void KERNEL(search_measure_blocks)(void *context, int begin, int end) {
    const collision *set = ((const searching *)context)->set;
    for (int index = begin; index < end; index++) {
        wide3 corners[PATCH_CORNERS];
        fill_block(set, index, &set->blocks.at[index], corners);
        set->balls.at[index] = measure_block(set, &set->blocks.at[index], corners);
    }
}

/* Pairs whose balls overlap, and that have yet to be tried. */
typedef struct {
    const searching *search;
    findings *found;
    int count;
    int32_t patch[2][CANDIDATES + LANES * LANES + LANES];
} candidates;

/* How far the second patches lie beyond the first ones, along a direction or against it. */
INLINE wide room_along(wide3 corners[2][PATCH_CORNERS], wide3 direction) {
    wide low[2], high[2];
    UNROLLED for (int side = 0; side < 2; side++) {
        low[side] = high[side] = wide3_dot(corners[side][0], direction);
        UNROLLED for (int i = 1; i < PATCH_CORNERS; i++) {
            low[side] = wide_min(low[side], wide3_dot(corners[side][i], direction));
            high[side] = wide_max(high[side], wide3_dot(corners[side][i], direction));
        }
    }
    return wide_max(low[1] - high[0], low[0] - high[1]) /
           wide_max(wide_sqrt(wide3_dot(direction, direction)), wide_splat(TINY_LENGTH));
}

/* How far apart eight pairs are, at least. Two axes are tried: from centre to centre, and the first patch's normal. */
INLINE wide room_between(const collision *set, const candidates *near, int first, wide *margin) {
    wide3 corners[2][PATCH_CORNERS];
    float margins[LANES] = {0};
    UNROLLED for (int side = 0; side < 2; side++) {
        const vec3 *patches[LANES];
        UNROLLED for (int lane = 0; lane < LANES; lane++) {
            const unsigned index = (unsigned)near->patch[side][first + lane];
            patches[lane] = set->blocks.at[index / LANES].corner[index % LANES];
            margins[lane] += set->blocks.at[index / LANES].margin[index % LANES];
        }
        gather_corners(patches, corners[side]);
    }
    *margin = wide_load(margins);
    const wide3 *own = corners[0], *other = corners[1];
    const wide3 towards = wide3_subtract(wide3_add(other[0], other[2]), wide3_add(own[0], own[2]));
    const wide3 normal = wide3_cross(wide3_subtract(own[2], own[0]), wide3_subtract(own[3], own[1]));
    return wide_max(room_along(corners, towards), room_along(corners, normal)) - rounding_of(set);
}

/* It carries on from the last list, if it was there. */
static patch_pair pair_of(const searching *search, int a, int b, float room) {
    const collision *set = search->set;
    const float gap = (set->patches.at[a].gap + set->patches.at[b].gap) / 2;
    if (search->joined) return (patch_pair){{a, b}, -gap, .state.patience = -1};
    for (int i = set->first_pair.at[a]; i < set->first_pair.at[a + 1]; i++)
        if (set->old_pairs.at[i].patch[1] == b) return set->old_pairs.at[i];
    return (patch_pair){{a, b}, -gap, .state = {.clearance = room, .patience = room - CONTACT_RANGE * gap}};
}

static void try_candidates(candidates *near) {
    for (int i = near->count; i % LANES != 0; i++) near->patch[0][i] = near->patch[1][i] = 0;
    for (int first = 0; first < near->count; first += LANES) {
        wide margin;
        const wide room = room_between(near->search->set, near, first, &margin);
        unsigned kept = near->search->joined ? ALL_LANES : ~wide_bits(wide_less(margin, room));
        for (kept &= ALL_LANES >> int_max(first + LANES - near->count, 0); kept; kept &= kept - 1) {
            const int lane = __builtin_ctz(kept);
            const patch_pair pair =
                pair_of(near->search, near->patch[0][first + lane], near->patch[1][first + lane], room[lane]);
            near->found->out_of_memory |= !list_push(&near->found->pairs, pair);
        }
    }
    near->count = 0;
}

INLINE bool share_a_vertex(const patch *a, const patch *b) {
    quad_int own, other, shared = {0};
    memcpy(&own, a->corner, sizeof own);
    memcpy(&other, b->corner, sizeof other);
    UNROLLED for (int i = 0; i < PATCH_CORNERS; i++) shared |= other == own[i];
    return quad_bits(shared) != 0;
}

/* A byte for each of up to eight blocks, with a bit for each patch whose ball overlaps this one's. Within a block, a
 * pair belongs to its first patch. A patch is joined to itself. */
INLINE uint64_t overlaps_of(const collision *set, int index, const int32_t *blocks, int count) {
    const patch_block *own = &set->blocks.at[index / LANES];
    const wide3 centre = wide3_splat(wide3_lane(&own->centre, index % LANES));
    const float radius = own->radius[index % LANES];
    uint64_t overlaps = 0;
    for (int i = 0; i < count; i++) {
        const patch_block *block = &set->blocks.at[blocks[i]];
        const wide3 towards = wide3_subtract(block->centre, centre);
        const wide reach = block->radius + radius;
        const unsigned wanted = block == own ? ALL_LANES << index % LANES : ALL_LANES;
        overlaps |= (uint64_t)(wide_bits(wide_less(wide3_dot(towards, towards), reach * reach)) & wanted) << LANES * i;
    }
    return overlaps;
}

INLINE void add_candidates(candidates *near, int index, const int32_t *blocks, uint64_t overlaps) {
    const collision *set = near->search->set;
    const patch own = set->patches.at[index], *patches = set->patches.at;
    const int last = set->patches.count - 1;
    const bool joined = near->search->joined;
    int count = near->count;
    for (; overlaps; overlaps &= overlaps - 1) {
        const unsigned bit = (unsigned)__builtin_ctzll(overlaps);
        const int other = blocks[bit / LANES] * LANES + (int)(bit % LANES);
        if (other > last) continue;
        near->patch[0][count] = index;
        near->patch[1][count] = other;
        count += share_a_vertex(&own, &patches[other]) == joined;
    }
    near->count = count;
    if (count >= CANDIDATES) try_candidates(near);
}

static bool list_pairs_of_block(candidates *near, int block) {
    const collision *set = near->search->set;
    index_list *blocks = &near->found->near;
    if (!ball_grid_find(&set->grid, block, blocks) || !list_push(blocks, block)) return false;
    for (int index = block * LANES; index < int_min((block + 1) * LANES, set->patches.count); index++)
        for (int first = 0; first < blocks->count; first += LANES)
            add_candidates(near, index, blocks->at + first,
                           overlaps_of(set, index, blocks->at + first, int_min(LANES, blocks->count - first)));
    return true;
}

void KERNEL(search_list_pairs)(void *context, int begin, int end) {
    searching *search = context;
    findings *found = &search->set->chunks.at[begin / BLOCK_GRAIN];
    candidates near;
    near.search = search, near.found = found, near.count = 0;
    int counted = 0;
    for (int block = begin; block < end && !found->out_of_memory; block++) {
        if (search->listed > search_most_pairs(search->set) || host_has_stopped()) return;
        if (!list_pairs_of_block(&near, block)) found->out_of_memory = true;
        if (block + 1 == end) try_candidates(&near);
        if (block + 1 < end && found->pairs.count - counted < UNCOUNTED_PAIRS) continue;
        search->listed += found->pairs.count - counted;
        counted = found->pairs.count;
    }
}
