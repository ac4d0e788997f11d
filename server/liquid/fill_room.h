/* Where a fill's particles go in each cell, and whether obstacles leave room for any of them. */
#ifndef LIQUID_FILL_ROOM_H
#define LIQUID_FILL_ROOM_H

#include "geometry/domain.h"
#include "geometry/obstacle_def.h"

enum { FILL_MOST_PER_CELL = 64 };

typedef struct {
    int count;
    vec3 in_cell[FILL_MOST_PER_CELL];
} fill_pattern;

fill_pattern fill_pattern_of(int particles_per_cell, int dimensions);

/* The first and last cells that a shape's bounding box has in the domain. Returns the place of the one particle that a
 * fill gets if it is too small to hold a point of the pattern. */
vec3 fill_cells(const volume *shape, const domain *box, quad_int *low, quad_int *high);

/* If every particle of the fill would start in an obstacle, one of those obstacles; otherwise NULL. */
const obstacle_def *fill_find_burier(const volume *shape, const fill_pattern *pattern, const domain *box,
                                     const obstacle_def *obstacles, int obstacle_count);

/* How a fill lies to the solid that has its middle, if that has most of it as well. */
typedef struct {
    const obstacle_def *solid; /* NULL if none has, or if the rest lies on that solid, as on a bed */
    double share;              /* of the fill that it has */
    bool leaves_a_skin;        /* some is left, but none as much as a cell from the solid */
} fill_overlap;

/* By a sample of points. `down` is a unit vector. */
fill_overlap fill_find_overlap(const volume *shape, const domain *box, const double down[3],
                               const obstacle_def *obstacles, int obstacle_count);

#endif
