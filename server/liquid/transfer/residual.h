/* Keeps a high frame rate from making the liquid viscous.
 *
 * Each pair of transfers smooths the velocity, however short the step. Frames that are far shorter than the flow needs
 * would multiply that loss, and a jet would fatten with `fps`. So in such steps each particle keeps a share β of its
 * *residual*, the part of its velocity that the grid cannot hold. That is affine FLIP (Fei et al. 2021):
 *
 *     v  =  Σ w u  +  β (v_before − Σ w u_before)
 *
 * for the faces' velocity u_before, straight after the transfer to the grid. The particle still moves with Σ w u. */
#ifndef LIQUID_TRANSFER_RESIDUAL_H
#define LIQUID_TRANSFER_RESIDUAL_H

#include "liquid/grid/grid.h"

/* u_before, by line of the grid, laid out as the particles sample it. Start it zeroed. */
typedef LIST(transfer_line) residual_scratch;

/* β, for a step of `dt` where the flow would allow one of `longest`. The residual then fades at one rate in all steps
 * under half of that. Longer ones, which any frame rate may give, are spared the cost. */
INLINE float residual_share(double dt, double longest) { return (float)fmax(1 - 2 * dt / longest, 0); }

/* Straight after the transfer to the grid, if β is over 0. False if memory ran out, or the host stopped it.
 *
 * Reads: the transfer lines and the particles. Writes: β times each particle's residual, in m/s, in place of its
 * `target`, which is free until the transfer to the particles. */
bool residual_measure(const liquid_params *params, const liquid_step *step, const liquid_grid *grid, particles *all,
                      residual_scratch *scratch);

/* ---- The kernel, over the grid's lines ---- */

typedef struct {
    const liquid_grid *grid;
    transfer_line *samples;
} residual_pass;

KERNEL_DECLARE(residual_publish);

#endif
