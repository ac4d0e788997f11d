/* Which cells a particle exchanges momentum with. It has the eight at the corners of its cube, less those on the far
 * side of any surface.
 *
 * Corners that open faces join within the cube are a *group*, and are all on one side. So a particle needs a clear line
 * of sight to only one of them, and it then sees that one's whole group.
 *
 * Reads: the surfaces, the cut cells and the grid's blocked faces. Writes: each particle's `visible_corners`. */
#ifndef COUPLING_BOUNDARY_VISIBILITY_H
#define COUPLING_BOUNDARY_VISIBILITY_H

#include "coupling/boundary/cut_cells.h"
#include "coupling/surfaces/surfaces.h"

typedef struct {
    const step_surfaces *surfaces;
    const cut_cells *cuts;
    const liquid_grid *grid;
} visibility;

/* False if the host has stopped. */
bool visibility_hide_corners(const visibility *view, particles *all, const compute *cpu);

/* A bit for each corner of its cube that a point sees. */
unsigned visibility_from_point(const visibility *view, quad_int cube, vec3 point);

/* ---- For the kernel ---- */

typedef struct {
    wide3 anchors;          /* by corner: where a line of sight to it ends */
    bin_items triangles;    /* that come near the cube */
    uint8_t group[CORNERS]; /* a bit for each corner in the same group; not set if `one_side` */
    unsigned usable;        /* the corners whose cells are not covered by an interior */
    bool near_rigid;
    bool one_side; /* every point in the cube sees all of the usable corners */
} cube_corners;

void visibility_group_corners(const visibility *view, quad_int cube, cube_corners *out);

/* The group that a point in the cube sees; 0 if it sees none. Triangles are tested only for the `doubtful` corners. */
uint8_t visibility_find_group(const visibility *view, const cube_corners *corners, quad_int cube, vec3 position,
                              unsigned doubtful);

typedef struct {
    visibility view;
    const particles *all;
} visibility_pass;

KERNEL_DECLARE(visibility_hide_in_tiles); /* over tiles, with a visibility_pass */

#endif
