/* The cells that stand for each running source on the grid. A source under liquid must push that liquid aside, so
 * the pressure drives a flow out of each of its n cells:
 *
 *     outflow = submerged share × rate / (n h²)
 *
 * The share is 0 while the cells are still filling, as in a tap that pours into air, and 1 once they are full.
 * A buried cell may count as less than one.
 *
 * A source that is flush with a wall or a prescribed boundary is an inlet: its liquid crosses the face there, which
 * the solves take to be closed. With no velocity on that face, the new particles would lose their momentum and pile up
 * against it. So the face has the velocity
 *
 *     inlet velocity = (1 − d / H) × outflow
 *
 * for a source that stands d out of the boundary, in a cell that is open to the height H. The linear profile across
 * the cell then has the true mean. The solves see that face's velocity less the inlet's. */
#ifndef LIQUID_SUPPLY_SOURCE_CELLS_H
#define LIQUID_SUPPLY_SOURCE_CELLS_H

#include "liquid/grid/grid.h"
#include "liquid/grid/inflow.h"
#include "liquid/supply/emitter.h"

/* False if memory ran out.
 *
 * Reads: each line's `has_particles`, `liquid`, `fraction` and boundaries. Writes: `inflow`. */
bool source_cells_find(const liquid_params *params, const liquid_step *step, const source_state *states,
                       const liquid_grid *grid, liquid_inflow *inflow);

/* Before the solves. Reads: `inflow`, and the last step's pressure. Writes: the inlets' `velocity`, `separating` and
 * momentum. */
void source_cells_subtract_inlets(const liquid_params *params, const liquid_step *step, const liquid_inflow *inflow,
                                  liquid_grid *grid);

/* After the solves. Reads: `inflow`. Writes: the inlets' `velocity`. */
void source_cells_add_inlets(const liquid_inflow *inflow, liquid_grid *grid);

#endif
