/* What the stages that work on single particles share: the flags that they leave for each other, and a film's friction.
 */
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

/* For each cell that it slides on a rigid surface, a film loses this share of its speed: a skin friction coefficient of
 * 0.01, over half a cell of depth. Tuned by eye. */
#define RIGID_FILM_DRAG 0.02F

/* The same on a deformable one. It is more, or a film would skate off a sheet that is nearly flat. Tuned by eye. */
#define DEFORMABLE_FILM_DRAG 0.1F

/* The share of its sliding velocity that a sub-grid particle loses in a step on a surface, to that drag and to
 * viscosity. Both are taken implicitly, so it is under 1. */
static inline float film_friction(const liquid_params *params, const liquid_step *step, vec3 sliding,
                                  surface_form form) {
    const float cells = vec3_length(sliding) * step->dt / (float)params->cell;
    const float drag = form == SURFACE_DEFORMABLE ? DEFORMABLE_FILM_DRAG : RIGID_FILM_DRAG;
    return 1 - liquid_film_slip(params, step) / (1 + drag * cells);
}

#endif
