/* What collision detection finds. Both results are rows of a Jacobian (solid/jacobian.h), used along a normal n.
 *
 *     a contact   two points that are near each other, and are to be kept apart in the next interval
 *     an impact   two points whose straight paths met in the interval just taken, and must be corrected
 *
 * The row's weighted sum of positions, Σ wᵢ xᵢ, is one point less the other if both are on deformable surfaces, and the
 * weights then sum to 0. If the other is on a rigid surface, it is the first point alone, and they sum to 1.
 *
 * The *gap* is the distance at which a contact holds its two points (swept_mesh.c chooses it). A contact that
 * is pinched closes further, but nothing may enter the far thinner *core*, which is the unit of CCD (ccd.h). */
#ifndef COLLISION_CONTACT_H
#define COLLISION_CONTACT_H

#include "base/list.h"
#include "solid/jacobian.h"

#include <stdbool.h>

/* In gaps: points that are this near, or about to be, get a contact. More makes idle contacts, and less makes impacts.
 * Tuned by eye. */
#define CONTACT_RANGE 1.25F

/* "About to be" means within this many more intervals of the same motion. Tuned by eye, with the same trade. */
#define CONTACT_LOOK_AHEAD 1.5F

/* A weight under this counts as none, in telling the inside of a face from its edges and corners. A guard against
 * rounding. */
#define CONTACT_LEAST_WEIGHT 1e-3F

/* Of the distance at which the materials touch: the least gap from a rigid surface, so that jaws which are a thickness
 * apart grip even a mesh that is finer than it is thick. Tuned by eye. */
#define CONTACT_LEAST_GAP 1.2F

/* How far apart the response to an impact leaves its points, as a share of the distance that they started at, taken
 * between a core and a gap. It is well over CCD_END_DISTANCE (ccd.h), so that the corrected path passes; more would
 * store more elastic energy. Tuned by eye. */
#define IMPACT_SEPARATION 0.25F

/* In place of an index into solid_set's `rigid`, when both points are on deformable surfaces. */
enum { NO_RIGID = -1 };

/* The constraint  n · (Σ wᵢ xᵢ − p) ≥ gap,  where p is `point` as the rigid solid carries it, or 0 if there is none.
 * The weights are constant through an interval, and so is the normal unless `normal_turns`. */
typedef struct {
    jacobian_row row;
    vec3 normal;     /* unit */
    vec3 edge;       /* unit: the axis for `normal_turns`. Zero between two nodes, where it may turn any way. */
    vec3 force;      /* N, in the last substep. The contact solver writes it, and starts from it: its warm start. */
    double point[3]; /* m, in the rigid surface's own frame */
    int32_t rigid;   /* or NO_RIGID */
    /* m. A contact that is made with its points too near starts with that distance as its `gap`, and the contact solver
     * opens it gradually to `full_gap`. */
    float gap, full_gap;
    float friction; /* Coulomb's coefficient */
    /* It leads out a node that started inside a rigid solid, and stops opening against any real force. */
    bool is_weak;
    /* One of the points is on an edge or at a node, and the other can slide round it. A constant normal would brake
     * that, so the contact solver turns it about `edge` in each substep. */
    bool normal_turns;
} contact;

/* The constraint  n · Σ wᵢ Δxᵢ ≥ least_move,  on the nodes' moves Δx through the interval. */
typedef struct {
    jacobian_row row;
    vec3 normal;      /* at the time of impact */
    float least_move; /* m */
    float separation; /* m: how far apart that move leaves the points */
    int32_t rigid;    /* or NO_RIGID */
} impact;

typedef LIST(contact) contact_list;
typedef LIST(impact) impact_list;

#endif
