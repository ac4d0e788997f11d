/* What the stages that work on single particles share: the flags that they leave for each other. */
#ifndef COUPLING_PARTICLES_HITS_H
#define COUPLING_PARTICLES_HITS_H

#include "coupling/surfaces/surfaces.h"
#include "liquid/particles/particles.h"

/* Each holds for the rest of the step. */
enum {
    PARTICLE_PINCHED = PARTICLE_FIRST_SPARE_FLAG,            /* the barrier found it no clear path */
    PARTICLE_ON_DEFORMABLE = PARTICLE_FIRST_SPARE_FLAG << 1, /* the first surface that stopped it was deformable */
    PARTICLE_SEEPING = PARTICLE_FIRST_SPARE_FLAG << 2,       /* it is sub-grid, and about to go through pores */
};

#endif
