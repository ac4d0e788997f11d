/* Impact zones (Provot 1997): the last resort against impacts. The nodes of each impact are merged into one *zone*,
 * which moves through the interval as a rigid body. Its nodes did not intersect as the interval began, so they cannot
 * at any time in it. Each round merges more, so the rounds must end.
 *
 * What moves a zone is its *carrier*:
 *
 *     its own momentum     Δx = Σ mᵢ Δxᵢ / Σ mᵢ  for every node, as far as the walls let all of them go. That is one
 *                          shift in fixed point, with no rotation, so the zone keeps its shape exactly.
 *     a rigid solid        the first that it has an impact with. The nodes move as points of that solid.
 *     nothing              if it has a node of a frozen solid. The nodes stay where they started.
 *
 * Each node's velocity then becomes Δx / span. A pin whose node is moved yields.
 *
 * Reads and writes: as in response.h. */
#ifndef DYNAMICS_IMPACT_ZONES_H
#define DYNAMICS_IMPACT_ZONES_H

#include "dynamics/impact/paths.h"

/* All are by node, and all but the first mean something only at a zone's root. Start one zeroed. */
typedef struct {
    /* A forest of disjoint sets; -1 for a node in no zone. Between rounds, each node's parent is its zone's root. */
    LIST(int32_t) parent;
    LIST(int32_t) carrier; /* a rigid solid's index, or a negative number for the other two kinds */
    LIST(quad) sums;       /* Σ mᵢ Δxᵢ, and Σ mᵢ in the last lane */
    LIST(quad_int) shifts; /* Δx, in fixed point */
} impact_zones;

/* Puts every node in no zone. False if memory ran out. */
bool impact_zones_reset(impact_zones *zones, int node_count);
void impact_zones_free(impact_zones *zones);

/* One round: merges the impacts' nodes, and moves every zone. Sets the flag of each node that it moves. It fails if a
 * rigid solid crushes a zone against a wall or against another. */
drench_status impact_zones_resolve(impact_zones *zones, const impact_list *impacts, const impact_interval *interval,
                                   bool *is_corrected, fault *why);

#endif
