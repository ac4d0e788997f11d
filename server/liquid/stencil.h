/* Trilinear weights on a staggered grid, with a cell's six faces and its centre in the lanes of one vector.
 *
 * A particle uses the cells at the eight corners of its cube. The faces of one axis are interpolated across the other
 * two axes like any value at a centre. Along their own axis, only the cell that the particle is in counts, and its low
 * and high faces share the weight. */
#ifndef LIQUID_STENCIL_H
#define LIQUID_STENCIL_H

#include "liquid/grid.h"

typedef struct {
    quad in_cube;    /* 0 to 1 along each axis; the last lane is 0 */
    quad in_cell;    /* the same, in the cell that the particle is in */
    wide towards[3]; /* by lane, the weight of the higher corners along each axis */
} stencil;

/* The lanes of an axis's two faces. */
INLINE wide_int stencil_faces_of(int axis) {
    return (wide_int){-(axis == 0), -(axis == 1), -(axis == 2), 0, -(axis == 0), -(axis == 1), -(axis == 2), 0};
}

INLINE vec3 stencil_low_corner(quad_int cube) { return __builtin_convertvector(cube, vec3) - vec3_all(0.5F); }

INLINE stencil stencil_at(vec3 position, vec3 low_corner) {
    /* Every corner keeps some weight, so that each cell that a particle reads has been written. */
    const float least = 1e-4F;
    stencil at = {.in_cube = quad_clamp(position - low_corner, vec3_all(least), vec3_all(1 - least))};
    quad in_higher_cell = (quad)((at.in_cube >= 0.5F) & (quad_int)vec3_all(1));
    at.in_cell = at.in_cube + vec3_all(0.5F) - in_higher_cell;
    wide across = wide_twice(at.in_cube), along = wide_twice(in_higher_cell);
    at.towards[0] = __builtin_shufflevector(across, along, 8, 0, 0, 0, 12, 4, 4, 4);
    at.towards[1] = __builtin_shufflevector(across, along, 1, 9, 1, 1, 5, 13, 5, 5);
    at.towards[2] = __builtin_shufflevector(across, along, 2, 2, 10, 2, 6, 6, 14, 6);
    return at;
}

/* The lane of a corner cell's face that lies inside the cube, along an axis. */
INLINE int stencil_inner_lane(int corner, int axis) { return grid_face_lane(2 * axis + !(corner >> axis & 1)); }

#endif
