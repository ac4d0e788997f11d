/* Liquid with no free surface, as in a full bag.
 *
 * The solids feel the liquid's inertia only as that on their own faces (coupled_nodes.h). But confined liquid does not
 * yield to a squeeze at all. Left to the next step's pressure, a bag that lands would lose its volume, and giving that
 * back afterwards would pump it. So each confined body is also a volume row of the solids (solid/volume_rows.h), which
 * holds in each of their substeps. The even pressure that this takes is added to R, so the next step expects it.
 *
 *     b  =  Jᵀ h² n          Q  =  Σ h² n u  −  the body's chord divergence, if that is positive
 *
 *     n   1 or −1 at each of the body's coupled faces: the way out of it
 *     u   the face's velocity after the pressure
 *
 * The noise of a flow makes its chord divergence too high, which would blow a bag up. And b is a staircase, through
 * which a taut surface slowly loses volume as it crosses the grid. So where one layer of surface is all that bounds the
 * body, b is the nodes' true area, half way through the step, and Q has no chord divergence.
 *
 * What volume is still lost shows as a mean φ over 1, and the pressure is asked to give that back. */
#ifndef COUPLING_FORCES_CONFINEMENT_H
#define COUPLING_FORCES_CONFINEMENT_H

#include "coupling/forces/face_rows.h"
#include "liquid/grid/bodies.h"

/* One term of a body's b. */
typedef struct {
    int32_t next; /* the body's next, or -1 */
    int32_t node, axis;
    float area; /* m² */
} confining_term;

typedef struct {
    bool is_held;       /* it is confined, over a cell thick, and none of its faces is porous */
    bool is_wrapped;    /* and each of them is one layer of a deformable surface */
    int32_t first_term; /* or -1 */
    double outflow;     /* m³/s: Q */
} confined_body;

/* Scratch for one step. Start it zeroed. */
typedef struct {
    LIST(confined_body) bodies; /* numbered as the liquid's are; empty if none of those is confined */
    LIST(confining_term) terms;
    LIST(int32_t) entry_of_node;
    LIST(vec3) true_area; /* m², by node */
} confinement;

void confinement_free(confinement *set);

/* Before the pressure. False if memory ran out, as for the next.
 *
 * Reads: the face rows and their bodies; each line's `fraction` and `chord_divergence`. Writes: its `recovery`. */
bool confinement_find(confinement *set, const face_rows *rows, const blocked_faces *blocked,
                      const liquid_bodies *bodies, const liquid_params *params, liquid_grid *grid);

/* After the pressure. Reads: the coupled faces' velocity. Writes: the solids' volume rows. */
bool confinement_list_rows(confinement *set, const face_rows *rows, const deformable_surfaces *deformable,
                           const liquid_grid *grid, solid_set *solids);

/* After coupled_nodes_follow_solids. Writes: the coupled nodes' restoring force. */
void confinement_add_pressure(const solid_set *solids, float dt, coupled_nodes *nodes);

#endif
