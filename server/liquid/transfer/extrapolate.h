/* Extends the velocity and the displacement from the liquid cells into two layers of air cells that have particles.
 * A cell is known if it is liquid, or in an earlier layer. For each face of a cell that is joined to a known one:
 *
 *     u = that cell's copy of the face, if the face is the one that they share;
 *     u = the mean, over the known neighbours, of their nearest face on the same axis, otherwise.
 *
 * The velocity also turns with the neighbours' spin (deformation.h), or the rim of a spinning drop would lag behind it.
 *
 * Such a velocity has no slope across the free surface, so it has a divergence wherever that surface stretches. The
 * outermost particles of a falling jet would then not close in with the rest. So the displacement cancels that
 * divergence. The velocity does not, since the particles would bring its noise back to the grid.
 *
 * Nothing passes through a blocked face, and no velocity leads into a prescribed one. Cells that are not reached
 * keep their particles' own velocity, and so fall freely. */
#ifndef LIQUID_TRANSFER_EXTRAPOLATE_H
#define LIQUID_TRANSFER_EXTRAPOLATE_H

#include "liquid/grid/grid.h"

/* Reads: each line's `liquid`, `fraction`, `spin` and boundaries, and `known`, which must equal `liquid`. Writes:
 * `velocity` `spin` and `displacement` in air cells, `known` and `reached`. It then replaces the sums in the transfer
 * lines by what the particles will sample. */
void extrapolate_faces(liquid_grid *grid, float dt_over_cell, const compute *cpu);

/* ---- Kernels, over the grid's lines. The first has this as its context, and the others have the grid. ---- */

typedef struct {
    const liquid_grid *grid;
    float dt_over_cell; /* s/m: Δt / h */
} extrapolate_pass;

/* A layer is first written to the transfer lines, and then copied back, so that no line is read while it is written. */
KERNEL_DECLARE(extrapolate_propose);
KERNEL_DECLARE(extrapolate_commit);
KERNEL_DECLARE(extrapolate_publish); /* commits the last layer, and lays the result out by cell for the particles */

#endif
