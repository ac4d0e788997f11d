/* Time integration of one solid's nodes: symplectic Euler, which is the leapfrog scheme, with implicit dashpots.
 *
 *     M dv/dt  =  f(x)  +  F  −  D v  +  Jᵀ λ / δt
 *
 *     f   internal forces, from the solid's model      F, D   the step's loads and dashpots (node_loads)
 *     λ   impulses of contacts and pins                δt     the substep
 *
 * A substep is a *kick*, which changes velocities, and then a *drift*, which changes positions:
 *
 *     kick    (M + s D) v⁺  =  M v  +  s (f(x) + F)     with s the mean of this substep and the one before
 *     drift   x⁺  =  x  +  δt v⁺                        but for what the walls stop
 *
 * Contacts are solved between the two. The internal forces are explicit, so the solid is exactly as stiff as its
 * material says, and δt is bounded by its highest frequency.
 *
 * Reads: the solid's model, and its nodes' loads. Writes: the nodes' positions, velocities and reactions. */
#ifndef DYNAMICS_INTEGRATOR_H
#define DYNAMICS_INTEGRATOR_H

#include "solid/solid.h"

/* Sets the normals, the weight and the air, and aims the pins. Other loads may then be added. */
void integrator_begin_step(solid *body, const solid_surroundings *surroundings, double time, float dt,
                           const compute *cpu);

/* After the model's find_forces: readies a substep of this length, and applies `damping_seconds` of internal damping
 * in the middle of its kick. Returns how many seconds of the kick are left to give. */
float integrator_begin_substep(solid *body, float length, float damping_seconds, const compute *cpu);

void integrator_kick_chunk(solid *body, int chunk, float span, const compute *cpu);
void integrator_drift_chunk(solid *body, int chunk, const compute *cpu);

/* On every chunk: the kick alone; and both, for a solid that has no contacts. */
void integrator_kick(solid *body, float span, const compute *cpu);
void integrator_kick_and_drift(solid *body, float span, const compute *cpu);

/* Adds up the pins' loads, and freezes a solid that has left the domain. False if it has become unstable. */
bool integrator_end_step(solid *body, const solid_set *solids);

/* ---- Kernels over nodes, with a node_pass ---- */

typedef struct {
    const node_set *nodes;
    float span; /* s */
} node_pass;

KERNEL_DECLARE(integrator_apply_dashpots);
KERNEL_DECLARE(integrator_drift);

#endif
