/* Rigid surfaces as the walls of trapped air. They close the same faces as they do to liquid (cut_geometry.h), also
 * where the liquid's grid has no lines.
 *
 * Reads: the rigid surfaces. Writes: the cut cells' cache, and the solids' loads. */
#ifndef COUPLING_BOUNDARY_AIR_WALLS_H
#define COUPLING_BOUNDARY_AIR_WALLS_H

#include "coupling/boundary/cut_cells.h"
#include "liquid/air/pockets.h"

typedef struct {
    cut_cells *cuts;
    const rigid_surfaces *rigid;
} air_walls;

/* `walls` is borrowed. */
air_boundary air_walls_as_boundary(air_walls *walls);

/* Gives each solid the impulse p (1 − A) h² Δt from each face of a pocket that it closes. */
void air_walls_load(const liquid_params *params, const air_regions *found, const trapped_air *air, float dt,
                    solid_set *solids);

#endif
