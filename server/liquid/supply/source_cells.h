/* The cells that stand for each running source on the grid. A source under liquid must push that liquid aside, so
 * the pressure drives a flow out of each of its n cells:
 *
 *     outflow = submerged share × rate / (n h²)
 *
 * The share is 0 while the cells are still filling, as in a tap that pours into air, and 1 once they are full. */
#ifndef LIQUID_SUPPLY_SOURCE_CELLS_H
#define LIQUID_SUPPLY_SOURCE_CELLS_H

#include "liquid/grid/grid.h"
#include "liquid/grid/inflow.h"
#include "liquid/supply/emitter.h"

/* False if memory ran out.
 *
 * Reads: each line's `has_particles`, `liquid` and `fraction`. Writes: `inflow`. */
bool source_cells_find(const liquid_params *params, const liquid_step *step, const source_state *states,
                       const liquid_grid *grid, liquid_inflow *inflow);

#endif
