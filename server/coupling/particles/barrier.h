/* The particle barrier, which is what keeps liquid from leaking. The grid only makes crossing a surface unlikely. Here
 * each particle's path, from its position to its target, is tested against every surface as that really moved. A target
 * is accepted only once its path has been found clear.
 *
 * While the path crosses a surface, or ends within its standoff, the target is pushed out along the normal:
 *
 *     target  +=  n (standoff − distance)
 *
 * Films on rigid surfaces are slowed first (film.h). Every surface counts as waterproof here, and seepage.h then lets
 * some particles through.
 *
 * Reads: the surfaces, swept to where they ended. Writes: the particles' targets, velocities and flags; the loads on
 * rigid solids. */
#ifndef COUPLING_PARTICLES_BARRIER_H
#define COUPLING_PARTICLES_BARRIER_H

#include "coupling/particles/hits.h"
#include "liquid/friction/film.h"

#include <stdatomic.h>

/* Scratch for one step. */
typedef struct {
    /* By rigid solid: the velocity that sub-grid particles have lost on it. It is in fixed point, since whole numbers
     * add up the same in any order. */
    _Atomic int64_t (*velocity_lost)[3];
    atomic_bool any_pinched;
} barrier;

/* False if memory ran out. Free it either way. */
bool barrier_init(barrier *guard, int rigid_count);
void barrier_free(barrier *guard);

/* A particle with no clear path is flagged as pinched, for pinched.h. False if the host has stopped. */
bool barrier_stop_particles(barrier *guard, const step_surfaces *surfaces, const film_setting *films,
                            const liquid_step *step, solid_set *solids);

/* ---- For the kernel, which culls the paths that need no exact test ---- */

enum { BARRIER_GRAIN = 256 };

typedef struct {
    const step_surfaces *surfaces;
    const particles *all;
    int count;
    int32_t doubtful[BARRIER_GRAIN]; /* in order */
} path_culling;

/* Over BARRIER_GRAIN particles at most. Any that it leaves out crosses nothing, and ends beyond every standoff. */
KERNEL_DECLARE(barrier_cull_paths);

#endif
