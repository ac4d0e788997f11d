/* The Jacobian J from the nodes' velocities to those of the blocked faces, as a list of its entries.
 *
 * A face stands for the piece of surface that its column of cells cuts out, so it should move as that piece does on
 * average. Where the triangles are larger than a cell, that is the velocity of the point where the face crosses them:
 * the weights are barycentric. Where they are smaller, such a point would load one triangle and leave its neighbours
 * free to cave in unseen. There each node nearby has the weight
 *
 *     w  ∝  a |n_axis| × tent(its offset from the crossing)
 *
 *     a, n   the node's area and normal
 *     tent   falls linearly to 0 at one cell across the face's axis, and at two cells along it
 *
 * The tents of neighbouring faces sum to 1, so an even pressure loads each node by its own area. Nodes are found along
 * the surface's edges, so no other layer gets any weight. The two kinds are blended for triangles of about a cell.
 *
 * Each face's weights sum to 1: it moves as the mean of its layers.
 *
 * Reads: the blocked faces' crossings, and the surfaces. Writes: its list, which lasts for one step, and each blocked
 * face's `velocity`. */
#ifndef COUPLING_BOUNDARY_FACE_WEIGHTS_H
#define COUPLING_BOUNDARY_FACE_WEIGHTS_H

#include "coupling/boundary/blocked_faces.h"

typedef struct {
    int32_t face, node; /* among the blocked faces; in the solid_set */
    float weight;
} face_weight;

/* Start it zeroed. */
typedef struct {
    LIST(face_weight) entries;
    /* The nodes that an edge joins to node i are neighbours[first_neighbour[i]] up to those of node i + 1. */
    LIST(int32_t) first_neighbour;
    LIST(int32_t) neighbours;
    LIST(int32_t) last_visit; /* by node, for the search: the crossing, counted from 1 */
} face_weights;

/* Each is false if memory ran out. Free them either way. */
bool face_weights_init(face_weights *weights, const deformable_surfaces *deformable);
bool face_weights_find(face_weights *weights, const deformable_surfaces *deformable, blocked_faces *blocked);
void face_weights_free(face_weights *weights);

#endif
