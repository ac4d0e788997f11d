/* The liquid's load on rigid solids. It is the transpose of a surface's term in the pressure's equation (cut_cells.h):
 *
 *     p (1 − A) h²
 *
 * on each face with the aperture A, along its axis. To that is added the momentum that the particles lose beside the
 * surface and that the pressure does not account for, so that the solid gains what the liquid loses.
 *
 * Reads: the cut cells, and the grid's pressure, velocities, sums and traction. Writes: the solids' loads. */
#ifndef COUPLING_BOUNDARY_CUT_LOADS_H
#define COUPLING_BOUNDARY_CUT_LOADS_H

#include "coupling/boundary/cut_cells.h"

/* After the pressure and the viscosity: adds the step's impulses to the solids' loads. */
void cut_loads_add(const cut_cells *cuts, const liquid_params *params, const liquid_grid *grid, float dt,
                   solid_set *solids);

#endif
