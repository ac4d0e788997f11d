/* The one way to push a solid: a row of a Jacobian over its degrees of freedom.
 *
 * A row has a weight w for each of a few nodes, and is used along some direction d:
 *
 *     its velocity            J v    =  d · Σ wᵢ vᵢ
 *     an impulse λ along it   Δvᵢ    =  M⁻¹ Jᵀ λ  =  wᵢ d λ / mᵢ
 *     its inverse mass        J M⁻¹ Jᵀ  =  Σ wᵢ² / mᵢ
 *
 * Reading and pushing use the same weights, so a constraint does no work but what its own velocity says, and it keeps
 * momentum. These are all rows:
 *
 *     a point of a triangle   barycentric weights, which sum to 1          deformable_point_row
 *     a coupled face          a mean of such points, along its axis        coupling/boundary/face_weights.h
 *     a contact               one point less another, along a normal and   collision/contact.h
 *                             across it: the weights sum to 0, or to 1 if
 *                             the other point is on a rigid surface
 *     a pin                   one node with the weight 1, along each axis  pins.h
 *     a closed volume         all the nodes round it, along their areas    volume_rows.h
 *
 * A solid with no nodes has no entries in any row. Its velocity is a known term, and the impulse that it takes is only
 * added up, as its load (solid_add_impulse). */
#ifndef SOLID_JACOBIAN_H
#define SOLID_JACOBIAN_H

#include "math/vec3.h"

enum { ROW_NODES = 4 };

/* Nodes are numbered through all solids (solid.h). An entry that is not used repeats a node, with no weight. */
typedef struct {
    int32_t node[ROW_NODES];
    quad weights;
} jacobian_row;

#endif
