/* The pressures that one step hands to the next, as first guesses for its solves, and for all that goes by the last
 * pressure: the forecast, the agitation, the support and the pockets. They are all of the grid that
 * lasts, and so all of it that is saved. Each step numbers its lines anew, so they are held here by place. */
#ifndef LIQUID_GRID_WARM_START_H
#define LIQUID_GRID_WARM_START_H

#include "liquid/grid/grid.h"

typedef struct {
    line_place place;
    wide pressure, viscous_pressure; /* as in grid_line */
} warm_line;

typedef LIST(warm_line) warm_start;

/* Copies the pressures from the grid. If the grid has no lines yet, as after a saved state is loaded, `warm` stays
 * as it is. False if memory ran out. */
bool warm_start_store(warm_start *warm, const liquid_grid *grid, const compute *cpu);

/* Copies them to those lines of a new grid that are in the same places. */
void warm_start_restore(const warm_start *warm, liquid_grid *grid, const compute *cpu);

#endif
