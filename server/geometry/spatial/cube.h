/* Cubes: the cells of the dual grid, whose corners are the centres of the grid's cells.
 *
 * Along an axis, cube c reaches from the centre of cell c - 1 to that of cell c, so n cells have n + 1 cubes. All the
 * particles in a cube interpolate from the same eight cells, which is why both they and triangles are sorted by cube.
 * Bit `axis` of a corner's number is set for the higher cell. Positions are in cells, from the domain's lowest corner.
 */
#ifndef GEOMETRY_SPATIAL_CUBE_H
#define GEOMETRY_SPATIAL_CUBE_H

#include "math/vec3.h"

enum { CORNERS = 8, ALL_CORNERS = 0xff };

/* Masks for a 64-bit word that has a byte for each corner: bit 0 of every byte, and bit i of byte i. */
#define EVERY_BYTE UINT64_C(0x0101010101010101)
#define OWN_BITS UINT64_C(0x8040201008040201)

/* The cube that holds a point, which must be in the domain. */
INLINE quad_int cube_of(vec3 point) { return __builtin_convertvector(point + vec3_all(0.5F), quad_int); }

/* The cell at a corner. Beyond the domain's edge it is the one just inside, which mirrors the liquid in the wall. */
INLINE quad_int cube_corner_cell(quad_int cube, int corner, const int cells[3]) {
    quad_int cell = {0};
    for (int axis = 0; axis < 3; axis++)
        cell[axis] = int_clamp(cube[axis] - 1 + (corner >> axis & 1), 0, cells[axis] - 1);
    return cell;
}

/* The unit vector out of a cell through one of its sides. */
INLINE vec3 side_outwards(int side) {
    vec3 direction = vec3_all(0);
    direction[side / 2] = side & 1 ? 1 : -1;
    return direction;
}

/* The point that stands for a cell in tests of which side of a surface it is on. It is the centre, plus small arbitrary
 * offsets: a surface at round coordinates would often pass exactly through the centre itself. */
INLINE vec3 cell_sample_point(quad_int cell) {
    return __builtin_convertvector(cell, vec3) + (vec3){0.50043F, 0.50029F, 0.50037F, 0};
}

#endif
