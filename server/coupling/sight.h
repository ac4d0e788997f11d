/* What cloth and obstacles hide from a particle: the cells on their other side. */
#ifndef COUPLING_SIGHT_H
#define COUPLING_SIGHT_H

#include "coupling/contact.h"

/* A cube's corners, in the groups that open faces join. */
typedef struct {
    wide3 anchors;
    bin_items cloth;
    uint8_t group[CORNERS];
    unsigned live; /* the corners that are not deep in a solid */
    bool near_cloth, near_obstacle;
    bool one_side; /* every particle in the cube sees all of the live corners */
} corner_groups;

/* With `one_side`, `group` is not set. */
void sight_group_corners(const coupling *link, quad_int cube, corner_groups *out);

/* The corners that a point in the cube sees. Cloth can only hide the `doubtful` ones. */
uint8_t sight_visible_group(const coupling *link, const corner_groups *corners, quad_int cube, vec3 position,
                            unsigned doubtful);

/* Over tiles, with the coupling: sets each particle's `seen`. */
KERNEL_DECLARE(sight_hide_in_tiles);

#endif
