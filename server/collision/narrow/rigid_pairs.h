/* The narrow phase between a patch and the rigid surfaces. A patch that is not culled is taken into the frame of each
 * surface near it (local_patch.h). There a separating plane culls most of the convex pieces, and the rest are tested by
 * CCD and for contacts (manifold.h). */
#ifndef COLLISION_NARROW_RIGID_PAIRS_H
#define COLLISION_NARROW_RIGID_PAIRS_H

#include "collision/narrow/pass.h"

enum { RIGID_PAIRS_GRAIN = 256 }; /* patches in a chunk */

/* For a chunk of the cache's `rigid_pairs`. */
void rigid_pairs_test(const narrow_pass *pass, int begin, int end, narrow_chunk *chunk);

#endif
