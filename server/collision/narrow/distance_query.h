/* Distance queries and CCD between features of deformable surfaces, eight at a time.
 *
 * A query has four nodes. Its answer is the weights w that make  Σ wᵢ xᵢ  the shortest vector from the second feature
 * to the first, and the unit normal n along that vector:
 *
 *     NODE_FACE   node 0 against triangle 1 2 3    w = (1, s + t − 1, −s, −t)     s, t ≥ 0 and s + t ≤ 1
 *     EDGE_EDGE   edge 0 1 against edge 2 3        w = (1 − s, s, t − 1, −t)      s and t from 0 to 1
 *
 * The weights sum to 0, so only the offsets from node 0 enter. A triangle that repeats a corner is a segment. */
#ifndef COLLISION_NARROW_DISTANCE_QUERY_H
#define COLLISION_NARROW_DISTANCE_QUERY_H

#include "base/compute.h"
#include "solid/jacobian.h"

typedef enum { NODE_FACE, EDGE_EDGE, QUERY_KINDS } query_kind;

enum { QUERY_BATCH = 256 }; /* the size of a batch: a multiple of 8 */

typedef struct {
    int32_t node[ROW_NODES];
    uint8_t side, face; /* for NODE_FACE: which patch of the pair has the triangle, and which of its faces that is */
} distance_query;

/* Lengths are metres. */
typedef struct {
    query_kind kind;
    int count;
    distance_query at[QUERY_BATCH];

    /* ---- Given ---- */
    vec3 offset[3][QUERY_BATCH]; /* from node 0 to each of the others */
    vec3 change[3][QUERY_BATCH]; /* for CCD: of each offset, through the interval */
    float core[QUERY_BATCH];     /* for CCD */
    float gap[QUERY_BATCH];      /* for an impact that it finds */

    /* ---- Found ---- */
    float separation[QUERY_BATCH]; /* along the normal: s in ccd.h, which no rounding makes more than the distance */
    float weights[ROW_NODES][QUERY_BATCH], normal[3][QUERY_BATCH];
    int32_t has_impact[QUERY_BATCH];
} query_batch;

/* ---- Kernels over a query_batch, whose last vector of eight has been filled out ---- */

/* Sets the separation, the weights and the normal. */
KERNEL_DECLARE(distance_query_nearest);

/* CCD (ccd.h). Sets `has_impact` and, where that is true, the weights and the normal at the time of impact. */
KERNEL_DECLARE(distance_query_sweep);

/* The kernel's normal is the difference of two nearest points, in floats. It is too coarse to separate features that
 * are under about a thousandth of their size apart, so this tests one query again in doubles. */
bool distance_query_confirm_impact(const query_batch *batch, int i);

#endif
