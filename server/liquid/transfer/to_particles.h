/* The transfer from the grid to the particles, by APIC (Jiang et al. 2015), and their advection by forward Euler:
 *
 *     vₐ = Σ w u,      ∇vₐ = Σ ∇w u,      target = x + v Δt / h + Σ w d + r
 *
 *     Σ   over eight faces on the axis a       w   the particle's trilinear weight (stencil.h)
 *     u   face velocity, m/s                   d   the density projection's displacement, cells
 *     x   its position, cells                  r   a random step that parts clumps, cells; usually 0
 *
 * A particle that sees no liquid cell ignores the grid: v gains g Δt, and ∇v is 0. Every target is then clamped to the
 * walls. A thin liquid's viscosity is applied to ∇v here (viscosity/explicit.h), and in very short steps v keeps
 * some of its residual (residual.h). */
#ifndef LIQUID_TRANSFER_TO_PARTICLES_H
#define LIQUID_TRANSFER_TO_PARTICLES_H

#include "liquid/grid/grid.h"

/* False if the host stopped it.
 *
 * Reads: the transfer lines, as extrapolate_faces leaves them. Writes: the particles' velocities, gradients, targets
 * and flags. */
bool to_particles_transfer(const liquid_params *params, const liquid_step *step, const liquid_grid *grid,
                           particles *all);

/* ---- Kernels, over tiles ---- */

typedef struct {
    const liquid_params *params;
    const liquid_step *step;
    const liquid_grid *grid;
    particles *all;
} to_particles_pass;

KERNEL_DECLARE(to_particles_gather);
KERNEL_DECLARE(to_particles_find_residuals); /* see residual.h */

#endif
