/* The transfer from the particles to the grid, by APIC (Jiang et al. 2015). For a face f on the axis a, and a cell
 * c:
 *
 *     weight(f)   = Σ w(f)
 *     momentum(f) = Σ w(f) (vₐ + ∇vₐ · (x(f) − x))
 *     φ(c)        = Σ w(c) / N
 *
 *     Σ   over the particles                  w    a particle's trilinear weight (stencil.h)
 *     x   its position, cells                 v    its velocity, m/s
 *     N   particles in a full cell            ∇v   its velocity_gradient, m/s per cell
 *     φ   volume fraction
 *
 * All particles have the same mass, so it is left out. Each cell's copy of a face sums only the particles on its own
 * side; classify.h joins the two copies. A cell that a boundary hides from a particle gets nothing from it. */
#ifndef LIQUID_TRANSFER_TO_GRID_H
#define LIQUID_TRANSFER_TO_GRID_H

#include "liquid/grid/grid.h"

typedef struct {
    LIST(int32_t) tiles; /* those of the colour in hand */
} to_grid_scratch;

void to_grid_scratch_free(to_grid_scratch *scratch);

/* False if memory ran out.
 *
 * Reads: the particles, and the corners that they see. Writes: the transfer lines, and each line's `fraction` and
 * `has_particles`. */
bool to_grid_transfer(const liquid_params *params, const particles *all, liquid_grid *grid, to_grid_scratch *scratch,
                      const compute *cpu);

/* ---- Kernels ---- */

typedef struct {
    const liquid_params *params;
    const particles *all;
    liquid_grid *grid;
    const int32_t *tiles;
} to_grid_pass;

KERNEL_DECLARE(to_grid_scatter);        /* over `tiles` */
KERNEL_DECLARE(to_grid_find_fractions); /* over the grid's lines; it also lays the sums out by quantity */

#endif
