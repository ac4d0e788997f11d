/* The contact manifold of one patch and one rigid surface: the points at which they are within range at the end of the
 * interval, or soon will be, less those that are redundant. Each becomes a contact. */
#ifndef COLLISION_NARROW_MANIFOLD_H
#define COLLISION_NARROW_MANIFOLD_H

#include "collision/narrow/local_patch.h"

/* The gap of an edge or a face, as a share of a node's. On a gently curved surface the nodes' contacts then suffice.
 * Tuned by eye. */
static const float MANIFOLD_INNER_GAP = 0.5F;

/* The gap of an edge or a face is at most this share of its nearest node's distance, so that on a flat surface the
 * nodes alone bear a squeeze. It is at most this share of their gap too, and so is constant unless they are squeezed:
 * a gap that grew as it pushed them away would do work. Tuned by eye. */
static const float GAP_OF_NODE_DISTANCE = 0.8F;

enum { MANIFOLD_POINTS = 24 }; /* the size of its array; the nearest points are kept */

typedef struct {
    patch_feature part;
    convex_separation nearest;
    double gap;
} manifold_point;

typedef struct {
    manifold_point at[MANIFOLD_POINTS];
    int count;
} manifold;

/* Adds the point of a feature that is nearest to a piece. An edge or a face counts only if that point is inside it: its
 * rim is left to its own nodes and edges. */
void manifold_add_feature(manifold *points, const local_patch *local, patch_feature part, const convex_piece *piece);

/* Adds the nodes that the patch owns, against a piece. */
void manifold_add_nodes(manifold *points, const local_patch *local, const convex_piece *piece);

/* The same against the whole surface, by signed distance, so that a node inside it is led out. */
void manifold_add_signed_nodes(manifold *points, const local_patch *local);

/* Adds a contact for each point. `old` is the pair's state from the last pass. */
void manifold_make_contacts(const manifold *points, const local_patch *local, bool is_weak, const narrow_pass *pass,
                            const pair_state *old, narrow_chunk *chunk);

#endif
