/* How the liquid is being deformed, from the velocities that the particles have brought to the grid.
 *
 * The *chord divergence* is the net outflow that a cell must have for straight paths to keep its volume
 * (grid/velocity_gradient.h). With G = ∇u, it makes det(I + Δt G) = 1 to second order:
 *
 *     div u  =  (Δt / 2) (tr G² − (tr G)²)
 *
 * The *spin* is the part of the turning that is rigid: half the vorticity, less the rate of strain. It is 0 in a shear
 * and in a wave, whose velocity must not be extrapolated with a slope, since that would amplify noise.
 *
 * The *agitation* says how much of the density projection a cell needs. Particles drift together and apart only where
 * the liquid is strained, or where a pressure has been solved for, and not quite exactly. Liquid in free fall has
 * neither. Its volume fractions still waver as it crosses the grid, and to mend that would shake particles that are
 * where they belong.
 *
 *     agitation  =  max(min(1,  a (2 T S  +  |p| T² / (ρ h²))),  T S)
 *
 *     S   the rate of strain, 1/s        T   the fall time        a   AGITATION_GAIN
 *
 * It is over 1 where the flow is strained faster than liquid falls, as in a jet, and the particles crowd as much
 * sooner.
 */
#ifndef LIQUID_TRANSFER_DEFORMATION_H
#define LIQUID_TRANSFER_DEFORMATION_H

#include "liquid/grid/grid.h"

typedef struct {
    const liquid_params *params;
    const liquid_step *step;
    liquid_grid *grid;
} deformation_pass;

/* Over the grid's lines, after classify_cells.
 *
 * Reads: each line's `velocity`, `liquid`, boundaries and last `pressure`. Writes: `chord_divergence`, `spin` and
 * `agitation`.
 */
KERNEL_DECLARE(deformation_measure);

#endif
