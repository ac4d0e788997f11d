/* The liquid that is there at the start. Every cell of a fill gets the same pattern of particles (fill_pattern.h),
 * slightly jittered, so that the volume fraction starts even and the density projection has nothing to stir. */
#ifndef LIQUID_SUPPLY_FILLS_H
#define LIQUID_SUPPLY_FILLS_H

#include "liquid/particles/particles.h"

/* Adds the particles of every fill, each with its position as its target. */
drench_status fills_seed(const liquid_params *params, particles *all, const compute *cpu, fault *why);

#endif
