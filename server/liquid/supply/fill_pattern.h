/* Where a fill's particles go in each cell: one in each of as many layers along every axis, and in no plane together.
 */
#ifndef LIQUID_SUPPLY_FILL_PATTERN_H
#define LIQUID_SUPPLY_FILL_PATTERN_H

#include "geometry/domain.h"
#include "geometry/shape/volume.h"

enum { FILL_MOST_PER_CELL = 64 };

typedef struct {
    int count;
    vec3 in_cell[FILL_MOST_PER_CELL];
} fill_pattern;

fill_pattern fill_pattern_of(int particles_per_cell, int dimensions);

/* The first and last cells that a shape's bounding box has in the domain. Returns the place of the one particle that a
 * fill gets if it is too small to hold a point of the pattern. */
vec3 fill_cells(const volume *shape, const domain *box, quad_int *low, quad_int *high);

#endif
