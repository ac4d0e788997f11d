/* Surface tension for particles that see no liquid cell, and which the pressure therefore cannot reach.
 *
 * They hold to each other. Those in one cube are a piece of spray, thread or film of thickness d, which its tension can
 * accelerate by σ / (ρ d h). Their velocities about their mean all shrink by one factor, such that the root mean square
 * falls at that rate. Stretching along the mean is spared, since the tension on a piece of a stream is the same at both
 * its ends. This keeps their momentum, only takes energy, and leaves a fast splash to fly apart. It acts on a grid of
 * any size.
 *
 * They are also drawn to liquid cells nearby, where the grid applies surface tension:
 *
 *     dv/dt = ATTRACTION σ ∇b / (ρ h²)
 *
 * for b, the blurred volume fraction of the liquid cells, and its gradient in 1/cell. So to leave a drop a particle
 * needs about the energy of the surface that it would make. */
#ifndef LIQUID_TENSION_COHESION_H
#define LIQUID_TENSION_COHESION_H

#include "liquid/tension/tension.h"

/* Straight after the transfer to the particles.
 *
 * Reads: the particles' positions and flags and, if the grid applies surface tension, `scratch`. Writes: their
 * velocities and targets. */
void cohesion_apply(const liquid_params *params, const liquid_step *step, const liquid_grid *grid,
                    const tension_scratch *scratch, particles *all);

#endif
