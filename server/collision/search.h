/* What the search for pairs shares with its kernels. Patches are searched in blocks of eight that lie together. */
#ifndef COLLISION_SEARCH_H
#define COLLISION_SEARCH_H

#include "collision/parts.h"

enum { BLOCK_GRAIN = 32 };

/* Crumpled cloth has some tens of pairs for each patch. Only a great many triangles in one place come near this. */
static inline int64_t search_most_pairs(const collision *set) {
    enum { MOST_PAIRS_A_PATCH = 200, MOST_PAIRS_BESIDES = 10000000 };
    return (int64_t)MOST_PAIRS_A_PATCH * set->patches.count + MOST_PAIRS_BESIDES;
}

typedef struct {
    collision *set;
    bool joined; /* list the pairs that share a vertex, and not the others */
    _Atomic int64_t listed;
} searching;

/* Over blocks, with a `searching`: sets the blocks and their balls; and lists each chunk's pairs, by first patch. */
KERNEL_DECLARE(search_measure_blocks);
KERNEL_DECLARE(search_list_pairs);

#endif
