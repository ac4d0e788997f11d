/* The friction of rigid surfaces on the liquid that the grid carries. This finds where the columns of boundary_layer.h
 * stand on them, and gives each solid what its columns lose.
 *
 * Reads: the cut cells' geometry. Writes: the particles' sums on the grid; the solids' loads. */
#ifndef COUPLING_FORCES_RIGID_FRICTION_H
#define COUPLING_FORCES_RIGID_FRICTION_H

#include "coupling/boundary/cut_cells.h"
#include "liquid/friction/boundary_layer.h"

/* Before cut_cells_prescribe, so that the liquid's slip along blocked faces is slowed too. */
void rigid_friction_apply(const cut_cells *cuts, const rigid_surfaces *rigid, const liquid_params *params, float dt,
                          liquid_grid *grid, friction_scratch *scratch, solid_set *solids);

#endif
