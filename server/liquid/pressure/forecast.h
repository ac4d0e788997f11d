/* The velocity that a cell will gain in this step, forecast from gravity and from the last step's pressure:
 *
 *     Δu  =  g Δt  −  G p̃
 *
 * Liquid slides along a slanted boundary partly through faces that the boundary blocks. Their velocity is set before
 * the pressure is known. Without this forecast it would lag a step behind the open faces, and brake all acceleration.
 * In liquid at rest the two terms cancel. */
#ifndef LIQUID_PRESSURE_FORECAST_H
#define LIQUID_PRESSURE_FORECAST_H

#include "liquid/grid/grid.h"

/* m/s, for a cell that is over half full; 0 for any other. It is no longer than g Δt: a greater pressure is a blow,
 * which says nothing of the next step.
 *
 * Reads: the lines' final `fraction`, their boundaries and their last `pressure`. */
vec3 forecast_gain(const liquid_params *params, const liquid_step *step, const liquid_grid *grid, int cell);

#endif
