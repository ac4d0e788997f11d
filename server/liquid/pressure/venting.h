/* Where air can get in between the liquid and a prescribed boundary, so that the two may separate.
 *
 * Under the atmosphere a boundary can pull on liquid, as the back of a paddle does. But suction that reaches to the
 * free surface draws air in along the boundary, as far as the suction goes. That is how a jet springs clear of a sharp
 * hole. So this floods from the cells beside air, through those by a boundary that press on it little or not at all.
 */
#ifndef LIQUID_PRESSURE_VENTING_H
#define LIQUID_PRESSURE_VENTING_H

#include "liquid/grid/grid.h"

typedef struct {
    LIST(int32_t) lines; /* whose `vented` cells have yet to pass the air on */
} venting_scratch;

/* After classify_cells. False if memory ran out, or the host stopped it.
 *
 * Reads: each line's `liquid`, `at_surface`, `vented`, `velocity`, boundaries and last `pressure`. Writes: `vented`,
 * `may_separate` and `separating`. */
bool venting_spread(const liquid_params *params, const liquid_step *step, liquid_grid *grid, venting_scratch *scratch);

#endif
