/* Surfaces that close on a particle leave it no clear path. It is never deleted: it is moved to a place on its own side
 * of every surface, as liquid would have been squeezed out.
 *
 * Reads: the surfaces, and the particles' flags. Writes: the targets and velocities of pinched particles. */
#ifndef COUPLING_PARTICLES_PINCHED_H
#define COUPLING_PARTICLES_PINCHED_H

#include "coupling/particles/hits.h"

/* Adds their number to *count. DRENCH_FAILED, naming the solid, if one has no such place. */
drench_status pinched_relocate(const step_surfaces *surfaces, const liquid_params *params, double time, particles *all,
                               int64_t *count, fault *why);

#endif
