/* Sealed vessels: regions of air, and the liquid between them, that touch no atmosphere, coupled face, source or sink.
 *
 * The air in one has exactly the room that its walls and its liquid leave, whatever the particles seem to say. That
 * matters, since an error of 1 % in that room would be 1 kPa on every wall and probe. So the terms that only mend the
 * grid's errors may move room from one of its pockets to another, but must add up to nothing (pressure/pocket_term.h).
 */
#ifndef LIQUID_AIR_VESSELS_H
#define LIQUID_AIR_VESSELS_H

#include "liquid/air/regions.h"
#include "liquid/grid/inflow.h"

/* By region. Only `first` means anything, except in the first region of a vessel. */
typedef struct {
    int32_t first; /* the lowest-numbered region that liquid joins it to */
    bool is_open;  /* they are no sealed vessel */
    double swell;  /* m/s: the net outflow that their liquid is given for the grid's sake */
} vessel;

/* A bit for each cell of a line. */
typedef struct {
    uint8_t visited, open;
} vessel_marks;

/* They last for one step. */
typedef struct {
    LIST(vessel) of_region;
    /* Scratch for the flood through the liquid. */
    LIST(vessel_marks) marks; /* by line */
    LIST(line_cells) stack, reached;
} vessels;

void vessels_free(vessels *set);

/* False if memory ran out, or the host stopped it. `regularization` is the pressure's ε.
 *
 * Reads: each line's `liquid`, boundaries, `chord_divergence` and last `pressure`. Writes: `set`. */
bool vessels_find(const liquid_params *params, const liquid_grid *grid, const air_regions *found,
                  const liquid_inflow *inflow, float regularization, vessels *set);

#endif
