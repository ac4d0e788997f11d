/* A coupled face on a porous surface. Its liquid has a velocity of its own, tied to the surface's by Darcy's drag h² r,
 * for the face's resistance r. Taken implicitly, that makes the face a blend of an open one and a waterproof one, with
 *
 *     α  =  m_f / (m_f + h² r Δt)
 *
 *     α     the face's porosity, from 0 to 1
 *     m_f   its mass: half a cell of liquid for each wet side
 *
 * So the law holds in slow flow, inertia takes over in fast flow, and a net carries little liquid along with it.
 *
 * Reads: a blocked face, and the particles' sums on the grid. Writes: that face's velocity. */
#ifndef COUPLING_FORCES_PORES_H
#define COUPLING_FORCES_PORES_H

#include "coupling/boundary/blocked_faces.h"

/* A face whose wet sides have been set as if it were waterproof. Vectors are along its axis. */
typedef struct {
    const blocked_face *blocked;
    const int32_t *wet_cell; /* below and above; 0 for a side that has no liquid */
    float mass;              /* kg: m_f */
    float gravity_force;     /* N: on the liquid between the wet centres and the surface */
} porous_face;

/* All are 0 on a waterproof face. */
typedef struct {
    float porosity;         /* α */
    float through_velocity; /* m/s through the surface, before the pressure acts */
    float drag;             /* N: with which liquid that was already coming through pulls the surface */
} pore_flow;

/* Blends the face with an open one, on which the particles of both sides would share one velocity, and fall.
 * `momentum_lost`, in N s, is what they would lose on a waterproof face. It becomes what is left for the nodes'
 * deficit.
 */
pore_flow pores_blend(const porous_face *face, const liquid_params *params, float dt, liquid_grid *grid,
                      float *momentum_lost);

#endif
