/* Ends the transfer to the grid: marks the cells with φ > 1/2 as liquid, and gives every face the velocity
 *
 *     u* = momentum / weight + g Δt
 *
 * from the sums of to_grid.h. A joined face adds up the sums of its two copies, and any other face has only its own.
 * It also makes the first guess of which faces separate from a prescribed boundary (pressure.h). */
#ifndef LIQUID_TRANSFER_CLASSIFY_H
#define LIQUID_TRANSFER_CLASSIFY_H

#include "liquid/grid/grid.h"

/* False if the host stopped it.
 *
 * Reads: the transfer lines, and each line's `fraction`, `pressure` and boundaries. Writes: each line's `liquid`,
 * `at_surface`, `vented`, `support`, `velocity`, `may_separate`, `separating` and `known`, and what deformation.h
 * lists. */
bool classify_cells(const liquid_params *params, const liquid_step *step, liquid_grid *grid);

/* ---- The kernel, over the grid's lines ---- */

typedef struct {
    const liquid_params *params;
    const liquid_step *step;
    liquid_grid *grid;
} classify_pass;

KERNEL_DECLARE(classify_lines);

#endif
