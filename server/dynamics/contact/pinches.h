/* *Pinches*: contacts in surfaces that are caught between two rigid solids, or between one and a wall.
 *
 * A contact's gap is wider than the material is thick, and is all but rigid. That bears any load, but two solids that
 * never give way may leave less room than the gaps need. So a pinched contact is a soft layer instead, whose force
 * follows from the true thickness, and so does not depend on the mesh:
 *
 *     F(d)  =  F₀ (d₀ / d)²  clamp((gap − d) / (gap − min(d₀, gap / CONTACT_LEAST_GAP)), 0, 1)
 *
 *     d    the distance between its points, m      d₀   that at which the materials touch: half of each one's thickness
 *     F₀   the pressure of a grip at the thickness, times the area that the contact stands for, N
 *
 * To find the pinches, each node is given its *supports*: the rigid solids and walls that can push it, by a contact of
 * its own or through other layers. A node that two supports push in opposite directions makes *jaws* of both. A contact
 * is pinched if a node of it has two jaws as supports, whichever way they push it, so the rim of a grip is soft too.
 * One solid is both jaws only where its two surfaces face each other, as in a slot. The two sides of a blade also push
 * in opposite directions, but cloth that is folded over one has all the room that it needs.
 *
 * Reads: the contacts, the swept mesh and the rigid sweeps. Writes: itself, which is scratch for an interval; and at a
 * wall, the positions of nodes. */
#ifndef DYNAMICS_CONTACT_PINCHES_H
#define DYNAMICS_CONTACT_PINCHES_H

#include "collision/swept_rigids.h"
#include "dynamics/rows/rows.h"

/* Of d₀: a pinch's force grows no more under this distance. A guard against dividing by 0. */
static const float PINCH_LEAST_DISTANCE = 0.02F;

/* Of d₀: a pinch against a wall closes no further than this. Less lets a press with no room bear harder, and takes more
 * substeps; more sinks the surface deeper into the wall. Tuned by eye. */
static const float PINCH_DISTANCE_AT_A_WALL = 0.2F;

typedef struct {
    float force;    /* F₀, N; 0 if the contact is not pinched */
    float touching; /* d₀, m */
    /* For each entry of the row, the side of the domain whose wall the contact presses that node on to, or -1. */
    int8_t wall[ROW_NODES];
} pinch;

typedef struct {
    vec3 direction; /* unit: the way that it pushes */
    vec3 point;     /* m, from the domain's origin: where it does so. A wall has none. */
    int32_t solid;  /* a rigid solid's index; for a wall, the number of rigid solids plus its side */
    float margin;   /* m: another point of its solid is in front of it if it is this far along `direction` */
} support;

typedef struct {
    int count;
    support at[2];
    float
        sharers[2]; /* on each side of the node: the weights of its contacts with other layers, which share its area */
} node_supports;

/* Start one zeroed. */
typedef struct {
    LIST(pinch) of_contact;       /* empty if there are no jaws */
    LIST(node_supports) supports; /* by node */
    LIST(int32_t) last_change;    /* by node: the sweep in which it last took a support */
    LIST(bool) is_jaw;            /* by support */
} pinch_set;

void pinches_free(pinch_set *pinches);

/* As an interval begins. False if memory ran out. */
bool pinches_find(pinch_set *pinches, const row_solids *bodies, const swept_mesh *swept, const swept_rigids *rigids,
                  const contact_list *contacts);

static inline bool pinch_is_at_wall(const pinch *layer) {
    return layer->wall[0] >= 0 || layer->wall[1] >= 0 || layer->wall[2] >= 0 || layer->wall[3] >= 0;
}

/* A wall is a rigid bound on the nodes (node_limits), so its share of a squeeze is made here, after a substep that left
 * a pinched contact at `distance` metres. The nodes that the contact presses on to a wall are moved beyond their bound,
 * until the layer under them is as compressed as the contact is. */
void pinch_yield_wall(const pinch *layer, const contact *original, float distance, const row_solids *bodies);

/* Where a jaw leaves next to no room, those nodes go on into the wall, by up to a cell, so that the contact closes no
 * further than PINCH_DISTANCE_AT_A_WALL. Nothing brings them back, so `distance` must be that of their present places.
 */
void pinch_sink_into_wall(const pinch *layer, const contact *original, float distance, const row_solids *bodies);

#endif
