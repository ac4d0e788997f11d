/* Cubes: the voxels whose corners are cell centres.
 *
 * Along an axis, cube c reaches from the centre of cell c - 1 to that of cell c, so n cells have n + 1 cubes. All the
 * particles in a cube use the same eight cells, which is why both they and triangles are sorted by cube. Bit `axis` of
 * a corner's number is set for the higher cell. Positions are in cells, from the domain's lowest corner. */
#ifndef GEOMETRY_SPATIAL_CUBE_H
#define GEOMETRY_SPATIAL_CUBE_H

#include "math/vec3.h"

enum { CORNERS = 8, ALL_CORNERS = 0xff };

/* For a word with a byte for each corner: the lowest bit of each byte, and the bit of the byte's own number. */
#define EVERY_BYTE UINT64_C(0x0101010101010101)
#define OWN_BITS UINT64_C(0x8040201008040201)

/* For a point in the domain. */
INLINE quad_int cube_of(vec3 point) { return __builtin_convertvector(point + vec3_all(0.5F), quad_int); }

/* The cell at a corner. Beyond the domain's edge it is the one just inside, which mirrors the liquid in the wall. */
INLINE quad_int cube_corner_cell(quad_int cube, int corner, const int cells[3]) {
    quad_int cell = {0};
    for (int axis = 0; axis < 3; axis++)
        cell[axis] = int_clamp(cube[axis] - 1 + (corner >> axis & 1), 0, cells[axis] - 1);
    return cell;
}

/* Where lines of sight to a cell end: a hair off its centre, which cloth at round coordinates would pass through. */
INLINE vec3 cell_sample_point(quad_int cell) {
    return __builtin_convertvector(cell, vec3) + (vec3){0.50043F, 0.50029F, 0.50037F, 0};
}

#endif
