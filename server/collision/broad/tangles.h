/* *Tangles*: where deformable surfaces cut through each other, or lie in each other, as the scene starts. A lining that
 * grazes its garment has them, and so have the limbs and the body of a modelled figure. Contacts could never part
 * these and CCD could never clear them, so they are left out of collision detection until they have come apart.
 *
 * A patch is *tangled* if it meets another, or has a node in common with one that does. Tangled patches that are joined
 * form a *region*. Two regions that meet ignore each other, and collide with everything else. Every few intervals, the
 * patches that no longer qualify leave their regions. None ever joins one, so a cut cannot spread: where it runs up
 * against patches that collide, the surfaces stay hooked together.
 *
 * Reads: the swept mesh's starts, and the cached pairs. Writes: itself, and the gaps and states of pairs that it brings
 * back. */
#ifndef COLLISION_BROAD_TANGLES_H
#define COLLISION_BROAD_TANGLES_H

#include "collision/pair_cache.h"
#include "collision/swept_mesh.h"

/* Start one zeroed. */
typedef struct {
    /* ---- Warm starts ---- */
    LIST(int32_t) region; /* by patch: its region's first node, or -1. Empty if nothing is tangled. */
    LIST(int64_t) keys;   /* sorted: the pairs of regions that meet, with the lower in the upper half */
    int32_t intervals;    /* since the last review */

    /* ---- Scratch ---- */
    LIST(bool) is_at_cut; /* by node: a patch that has it meets another */
    LIST(int32_t) parent; /* by node: a forest of the regions */
} tangle_set;

void tangles_free(tangle_set *tangles);

/* After the broad phase's first build. False if memory ran out. */
bool tangles_find(tangle_set *tangles, const swept_mesh *swept, const pair_cache *cache);

/* Between intervals: brings back the pairs that are clear, if a review is due. False if memory ran out. */
bool tangles_review(tangle_set *tangles, const swept_mesh *swept, pair_cache *cache);

/* Whether a pair is left out. */
bool tangles_include(const tangle_set *tangles, const cached_pair *pair);

void tangles_serialize(tangle_set *tangles, const swept_mesh *swept, snapshot *state);

#endif
