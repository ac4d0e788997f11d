/* A coupled face on a porous surface. Its liquid has a velocity of its own, and the pores resist the difference q from
 * the surface's with the pressure of Darcy and Forchheimer:
 *
 *     Δp  =  (r  +  ρ K_f |q| / 2) q
 *
 * Taken implicitly, that makes the face a blend of an open one and a waterproof one, with
 *
 *     α  =  m / (m  +  h² Δt (r + ρ K_f |q| / 2))
 *
 *     α       the face's porosity, from 0 to 1
 *     m       the mass that its jump drives: of the liquid between the two centres, or from one centre to the surface
 *     r, K_f  its resistance and loss coefficient (blocked_faces.h)
 *
 * So the law holds in steady flow, inertia takes over in sudden flow, and a net carries little liquid along with it. To
 * keep the pressure's system linear, |q| is estimated from the last step.
 *
 * Liquid leaves the pores as many small jets. Where air can get between those they cannot pull on the liquid behind
 * them, though the grid sees one body of liquid. So that side of the face is then a free surface, as at a boundary from
 * which liquid separates (liquid/pressure/pressure.h), and only the other side is coupled.
 *
 * Reads: a blocked face, the particles' sums on the grid, and the last step's pressure. Writes: that face's velocity,
 * and its `separating` bit. */
#ifndef COUPLING_FORCES_PORES_H
#define COUPLING_FORCES_PORES_H

#include "coupling/boundary/blocked_faces.h"

/* A face whose wet sides have been set as if it were waterproof. Vectors are along its axis. */
typedef struct {
    const blocked_face *blocked;
    const int32_t *wet_cell; /* below and above; 0 for a side that has no liquid */
    float gravity_force;     /* N: on the liquid between the wet centres and the surface */
} porous_face;

/* All are 0 on a waterproof face. */
typedef struct {
    float porosity;         /* α */
    float response;         /* α ρh³ / m: the flow through it, for a jump of 1 */
    float through_velocity; /* m/s through the surface, before the pressure acts */
} pore_flow;

/* `is_wet` says whether the cells below and above a porous face are liquid. If the liquid that has come through
 * separates from the face, this marks it so on the grid, and clears its side. */
void pores_vent_outlet(const blocked_face *face, const liquid_params *params, float dt, liquid_grid *grid,
                       bool is_wet[2]);

/* Blends the face with an open one, on which the particles of both sides would share one velocity, and fall.
 * `momentum_lost`, in N s, is what they would lose on a waterproof face. It becomes what they lose on this one. */
pore_flow pores_blend(const porous_face *face, const liquid_params *params, float dt, liquid_grid *grid,
                      float *momentum_lost);

#endif
