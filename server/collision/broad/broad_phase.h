/* The broad phase: lists the pairs of patches that may touch, as a Verlet list (Verlet 1967).
 *
 * When the list is built, each node's position becomes its *anchor*, and the node is given a *reach*. Two patches are
 * listed unless
 *
 *     distance at the anchors  >  reach of one  +  reach of the other  +  CONTACT_RANGE x their gap
 *
 * where a patch's reach is the greatest of its corners'. So the list is complete for as long as each node stays within
 * its reach of its anchor. If the nodes move mostly together, as in a fall, the anchors move with their mean.
 *
 * Rigid surfaces are not in the list: the narrow phase finds those through their own tree.
 *
 * Reads: the swept mesh. Writes: itself, and the cache's pairs of patches. */
#ifndef COLLISION_BROAD_BROAD_PHASE_H
#define COLLISION_BROAD_BROAD_PHASE_H

#include "collision/broad/pair_finder.h"

typedef struct {
    /* ---- Warm starts ---- */
    int64_t builds;         /* of the list, so far */
    bool follows_mean;      /* the anchors move with the mean of all nodes */
    LIST(quad_int) anchors; /* fixed point, by node */
    LIST(float) reaches;    /* m, by node */

    /* ---- Scratch for a build ---- */
    pair_finder finder;
} broad_phase;

/* With no reach, so that the list is yet to be built. False if memory ran out. Free it either way. */
bool broad_phase_init(broad_phase *broad, const swept_mesh *swept);
void broad_phase_free(broad_phase *broad);

/* Whether the list is complete for the mesh's paths, and for one more interval of the same motion. */
bool broad_phase_is_valid(const broad_phase *broad, const swept_mesh *swept);

/* Makes the list invalid. */
void broad_phase_expire(broad_phase *broad);

/* Builds the list from the starts of the paths. A pair that was in the last list keeps its state. */
drench_status broad_phase_build(broad_phase *broad, const swept_mesh *swept, pair_cache *cache, const compute *cpu,
                                fault *why);

#endif
