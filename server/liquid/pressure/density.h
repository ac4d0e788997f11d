/* The density projection (Kugelstadt et al. 2019). Particles drift together and apart even in a flow that is
 * divergence-free on the grid. This finds a displacement that evens them out, and so keeps the liquid's volume,
 * without changing their velocities:
 *
 *     (Gᵀ A G + ε) ψ = α e,      d = −G ψ
 *
 *     ψ   a potential, cells; 0 on the free surface      d   the displacement of a face, cells
 *     e   the excess volume fraction, φ − 1              α   the share of it to remove in this step,
 *                                                            times the agitation (deformation.h)
 *     ε   a small regularization                         G, A   see poisson.h
 *
 * Walls and blocked faces are closed. So in a region with no free surface the mean excess cannot be removed, and ε
 * absorbs it. */
#ifndef LIQUID_PRESSURE_DENSITY_H
#define LIQUID_PRESSURE_DENSITY_H

#include "liquid/pressure/poisson.h"

/* Returns the iterations.
 *
 * Reads: each line's `fraction`, `agitation`, `liquid` and boundaries. Writes: each line's `displacement`. */
int density_project(const liquid_params *params, const liquid_step *step, liquid_grid *grid, poisson_system *system);

/* ---- Kernels, over the grid's lines ---- */

typedef struct {
    liquid_grid *grid;
    pcg *system;
    float share; /* α */
} density_pass;

KERNEL_DECLARE(density_assemble);
KERNEL_DECLARE(density_apply);

#endif
