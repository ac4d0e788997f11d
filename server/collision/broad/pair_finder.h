/* One build of the broad phase's list. Patches are taken in *blocks* of eight that lie together, and three tests in
 * turn rule pairs out:
 *
 *     1. a ball round each block, through a grid
 *     2. a ball round each patch, eight at a time
 *     3. two separating axes, for eight pairs at a time
 *
 * Reads: the swept mesh's starts, and the nodes' reaches. Writes: the cache's pairs of patches. All of it
 * is scratch. */
#ifndef COLLISION_BROAD_PAIR_FINDER_H
#define COLLISION_BROAD_PAIR_FINDER_H

#include "collision/pair_cache.h"
#include "collision/swept_mesh.h"
#include "geometry/spatial/ball_grid.h"

/* Lengths are metres, and places are from the domain's origin. A block that is not full repeats its last patch. */
typedef struct {
    vec3 corner[LANES][PATCH_CORNERS];
    wide3 centre;
    wide margin; /* a patch's share of the distance at which a pair is listed: its reach, and half of its range */
    wide radius; /* with the margin */
} patch_block;

/* What one chunk of blocks finds. Chunks are joined in order, so that the list does not depend on the threads. */
typedef struct {
    cached_pair_list pairs;
    index_list near_blocks; /* of the block in hand */
    bool out_of_memory;
} pair_chunk;

/* Start one zeroed. */
typedef struct {
    LIST(patch_block) blocks;
    LIST(quad) balls; /* by block */
    ball_grid grid;
    cached_pair_list old_pairs; /* of the last list, but for the adjacent ones */
    index_list first_old_pair;  /* by first patch, and one more */
    LIST(pair_chunk) chunks;
} pair_finder;

void pair_finder_free(pair_finder *finder);

/* Measures the blocks, and puts them in the grid. `reaches` is by node. False if memory ran out. */
bool pair_finder_prepare(pair_finder *finder, const swept_mesh *swept, const float *reaches, const compute *cpu);

/* Lists the pairs that share a node, in a cache that has none. */
drench_status pair_finder_list_adjacent(pair_finder *finder, const swept_mesh *swept, pair_cache *cache,
                                        const compute *cpu, fault *why);

/* Replaces the cache's other pairs. */
drench_status pair_finder_list_others(pair_finder *finder, const swept_mesh *swept, pair_cache *cache,
                                      const compute *cpu, fault *why);

/* ---- Kernels over blocks ---- */

enum { PAIR_FINDER_GRAIN = 32 }; /* blocks in a chunk */

typedef struct {
    const pair_finder *finder;
    const swept_mesh *swept;
    const float *reaches;
} block_measuring;

/* With a block_measuring: sets the blocks and their balls. */
KERNEL_DECLARE(pair_finder_measure_blocks);

typedef struct {
    const pair_finder *finder;
    const swept_mesh *swept;
    bool adjacent;          /* list the pairs that share a node, and not the others */
    int64_t most;           /* pairs, beyond which the listing gives up */
    _Atomic int64_t listed; /* by all threads so far */
} pair_listing;

/* With a pair_listing: lists each chunk's pairs, in order of their first patch. */
KERNEL_DECLARE(pair_finder_list_chunk);

#endif
