/* The narrow phase between two patches. A pair that is not culled is taken apart into distance queries: each node that
 * one patch owns against each face of the other, and each edge that one owns against each that the other does. */
#ifndef COLLISION_NARROW_DEFORMABLE_PAIRS_H
#define COLLISION_NARROW_DEFORMABLE_PAIRS_H

#include "collision/narrow/pass.h"

enum { DEFORMABLE_PAIRS_GRAIN = 2048 }; /* pairs in a chunk */

/* For a chunk of the cache's `pairs`. */
void deformable_pairs_test(const narrow_pass *pass, int begin, int end, narrow_chunk *chunk);

#endif
