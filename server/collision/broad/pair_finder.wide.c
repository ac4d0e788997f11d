#include "collision/broad/pair_finder.h"

/* Sizes of batches. */
enum {
    CANDIDATES = 256,       /* pairs that wait for the test of separating axes */
    UNCOUNTED_PAIRS = 2048, /* that a thread lists before it adds them to the count that all share */
};

/* m: what a position may be out by as a float, anywhere that a node can go. */
INLINE float rounding_of(const swept_mesh *swept) { return NODES_ROUNDING * swept->unit; }

/* Transposes the corners of eight patches. */
INLINE void gather_corners(const vec3 *const patches[LANES], wide3 corners[PATCH_CORNERS]) {
    UNROLLED for (int i = 0; i < PATCH_CORNERS; i++) {
        vec3 each[LANES];
        UNROLLED for (int lane = 0; lane < LANES; lane++) each[lane] = patches[lane][i];
        corners[i] = wide3_pack(each);
    }
}

/* ---- Blocks ---- */

/* Sets the block's corners and margins. */
INLINE void load_block(const block_measuring *job, int index, patch_block *block, wide3 corners[PATCH_CORNERS]) {
    const swept_mesh *swept = job->swept;
    const vec3 *patches[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        const patch *shape = &swept->patches.at[int_min(index * LANES + lane, swept->patches.count - 1)];
        float reach = 0;
        UNROLLED for (int i = 0; i < PATCH_CORNERS; i++) {
            const int node = shape->corner[i];
            block->corner[lane][i] = swept_mesh_metres(swept, swept->nodes.at[node].start);
            reach = float_max(reach, job->reaches[node]);
        }
        block->margin[lane] = reach + CONTACT_RANGE * shape->gap / 2;
        patches[lane] = block->corner[lane];
    }
    gather_corners(patches, corners);
}

/* Sets the patches' balls, and returns one round them all. Each is centred on the middle of a bounding box. */
INLINE quad measure_block(patch_block *block, const wide3 corners[PATCH_CORNERS], float rounding) {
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
    block->radius = wide_sqrt(squared) + block->margin + rounding;
    ball[3] = wide_largest(wide_sqrt(wide3_dot(from_middle, from_middle)) + block->radius) + rounding;
    return ball;
}

void KERNEL(pair_finder_measure_blocks)(void *context, int begin, int end) {
    const block_measuring job = *(const block_measuring *)context;
    for (int index = begin; index < end; index++) {
        patch_block *block = &job.finder->blocks.at[index];
        wide3 corners[PATCH_CORNERS];
        load_block(&job, index, block, corners);
        job.finder->balls.at[index] = measure_block(block, corners, rounding_of(job.swept));
    }
}

/* ---- Separating axes ---- */

/* Pairs of patches whose balls overlap. */
typedef struct {
    const pair_finder *finder;
    const swept_mesh *swept;
    bool adjacent;
    pair_chunk *chunk;
    int count;
    int32_t patch[2][CANDIDATES + LANES * LANES + LANES]; /* with room for one more add_candidates, and for padding */
} candidates;

/* m: the distance between the projections of two patches on an axis of any length. Negative if they overlap. */
INLINE wide separation_along(wide3 corners[2][PATCH_CORNERS], wide3 axis) {
    wide low[2], high[2];
    UNROLLED for (int side = 0; side < 2; side++) {
        low[side] = high[side] = wide3_dot(corners[side][0], axis);
        UNROLLED for (int i = 1; i < PATCH_CORNERS; i++) {
            low[side] = wide_min(low[side], wide3_dot(corners[side][i], axis));
            high[side] = wide_max(high[side], wide3_dot(corners[side][i], axis));
        }
    }
    return wide_max(low[1] - high[0], low[0] - high[1]) /
           wide_max(wide_sqrt(wide3_dot(axis, axis)), wide_splat(TINY_LENGTH));
}

/* m: a lower bound on the distance of each of eight pairs, from two axes: the line between the middles of the patches'
 * diagonals, and the first patch's normal. Sets *margin to the sum of the two patches' margins. */
INLINE wide least_distance(const candidates *near, int first, wide *margin) {
    const patch_block *blocks = near->finder->blocks.at;
    wide3 corners[2][PATCH_CORNERS];
    float margins[LANES] = {0};
    UNROLLED for (int side = 0; side < 2; side++) {
        const vec3 *patches[LANES];
        UNROLLED for (int lane = 0; lane < LANES; lane++) {
            const unsigned index = (unsigned)near->patch[side][first + lane];
            patches[lane] = blocks[index / LANES].corner[index % LANES];
            margins[lane] += blocks[index / LANES].margin[index % LANES];
        }
        gather_corners(patches, corners[side]);
    }
    *margin = wide_load(margins);
    const wide3 *own = corners[0], *other = corners[1];
    const wide3 towards = wide3_subtract(wide3_add(other[0], other[2]), wide3_add(own[0], own[2]));
    const wide3 normal = wide3_cross(wide3_subtract(own[2], own[0]), wide3_subtract(own[3], own[1]));
    return wide_max(separation_along(corners, towards), separation_along(corners, normal)) - rounding_of(near->swept);
}

/* The pair as it was in the last list, or a new one that is at least `distance` apart. Culling takes the size of a
 * negative gap as its estimate. */
static cached_pair pair_of(const candidates *near, int a, int b, float distance) {
    const pair_finder *finder = near->finder;
    const float gap = patch_mean_gap(&near->swept->patches.at[a], &near->swept->patches.at[b]);
    if (near->adjacent) return (cached_pair){{a, b}, -gap, .state.slack = PAIR_NO_SLACK};
    for (int i = finder->first_old_pair.at[a]; i < finder->first_old_pair.at[a + 1]; i++)
        if (finder->old_pairs.at[i].patch[1] == b) return finder->old_pairs.at[i];
    return (cached_pair){{a, b}, -gap, .state = {.distance = distance, .slack = distance - CONTACT_RANGE * gap}};
}

/* Lists the candidates that no axis separates by more than their margin, and empties the batch. */
static void test_candidates(candidates *near) {
    for (int i = near->count; i % LANES != 0; i++) near->patch[0][i] = near->patch[1][i] = 0;
    for (int first = 0; first < near->count; first += LANES) {
        wide margin;
        const wide distance = least_distance(near, first, &margin);
        unsigned kept = near->adjacent ? ALL_LANES : ~wide_bits(wide_less(margin, distance));
        for (kept &= ALL_LANES >> int_max(first + LANES - near->count, 0); kept; kept &= kept - 1) {
            const int lane = __builtin_ctz(kept);
            const cached_pair pair =
                pair_of(near, near->patch[0][first + lane], near->patch[1][first + lane], distance[lane]);
            near->chunk->out_of_memory |= !list_push(&near->chunk->pairs, pair);
        }
    }
    near->count = 0;
}

/* ---- Balls ---- */

INLINE bool share_a_node(const patch *a, const patch *b) {
    quad_int own, other, shared = {0};
    memcpy(&own, a->corner, sizeof own);
    memcpy(&other, b->corner, sizeof other);
    UNROLLED for (int i = 0; i < PATCH_CORNERS; i++) shared |= other == own[i];
    return quad_bits(shared) != 0;
}

/* A byte for each of up to eight blocks, with a bit for each patch whose ball overlaps that of patch `index`. Its own
 * block's earlier patches are left out, so that each pair is found once. */
INLINE uint64_t overlaps_of(const patch_block *all, int index, const int32_t *blocks, int count) {
    const patch_block *own = &all[index / LANES];
    const wide3 centre = wide3_splat(wide3_lane(&own->centre, index % LANES));
    const float radius = own->radius[index % LANES];
    uint64_t overlaps = 0;
    for (int i = 0; i < count; i++) {
        const patch_block *block = &all[blocks[i]];
        const wide3 towards = wide3_subtract(block->centre, centre);
        const wide radii = block->radius + radius;
        const unsigned lanes = block == own ? ALL_LANES << index % LANES : ALL_LANES;
        overlaps |= (uint64_t)(wide_bits(wide_less(wide3_dot(towards, towards), radii * radii)) & lanes) << LANES * i;
    }
    return overlaps;
}

INLINE void add_candidates(candidates *near, int index, const int32_t *blocks, uint64_t overlaps) {
    const patch *patches = near->swept->patches.at, own = patches[index];
    const int last = near->swept->patches.count - 1;
    const bool adjacent = near->adjacent;
    int count = near->count;
    ASSERT(count < CANDIDATES);
    for (; overlaps; overlaps &= overlaps - 1) {
        const unsigned bit = (unsigned)__builtin_ctzll(overlaps);
        const int other = blocks[bit / LANES] * LANES + (int)(bit % LANES);
        if (other > last) continue;
        near->patch[0][count] = index;
        near->patch[1][count] = other;
        count += share_a_node(&own, &patches[other]) == adjacent;
    }
    near->count = count;
    if (count >= CANDIDATES) test_candidates(near);
}

static bool add_candidates_of_block(candidates *near, int block) {
    const patch_block *all = near->finder->blocks.at;
    const int end = int_min((block + 1) * LANES, near->swept->patches.count);
    index_list *blocks = &near->chunk->near_blocks;
    if (!ball_grid_find(&near->finder->grid, block, blocks) || !list_push(blocks, block)) return false;
    for (int index = block * LANES; index < end; index++)
        for (int first = 0; first < blocks->count; first += LANES)
            add_candidates(near, index, blocks->at + first,
                           overlaps_of(all, index, blocks->at + first, int_min(LANES, blocks->count - first)));
    return true;
}

void KERNEL(pair_finder_list_chunk)(void *context, int begin, int end) {
    pair_listing *job = context;
    pair_chunk *chunk = &job->finder->chunks.at[begin / PAIR_FINDER_GRAIN];
    candidates near; /* too large to zero */
    near.finder = job->finder, near.swept = job->swept, near.adjacent = job->adjacent;
    near.chunk = chunk, near.count = 0;
    chunk->pairs.count = 0;
    int counted = 0;
    for (int block = begin; block < end && !chunk->out_of_memory; block++) {
        if (job->listed > job->most || host_has_stopped()) return;
        if (!add_candidates_of_block(&near, block)) chunk->out_of_memory = true;
        if (block + 1 == end) test_candidates(&near);
        if (block + 1 < end && chunk->pairs.count - counted < UNCOUNTED_PAIRS) continue;
        job->listed += chunk->pairs.count - counted;
        counted = chunk->pairs.count;
    }
}
