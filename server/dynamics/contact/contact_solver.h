/* The contact solver: forces that keep contacts open, with Coulomb friction, in each substep of one island.
 *
 * Between the integrator's kick and its drift, it seeks for every contact a force f = f_n n + f_t such that
 *
 *     v  =  v*  +  δt W Jᵀ f
 *
 *     0 ≤ f_n   ⊥   n·u  +  max(n·d + c f_n − gap, 0) / δt  ≥ 0         it may close to its gap, and no further
 *
 *     |f_t| ≤ k f_n,   and either  u_t = 0  or  f_t = −k f_n u_t / |u_t|     it sticks, or slides against friction
 *
 *     d   Σ wᵢ xᵢ − p, the separation (contact.h), m      v*  the nodes' velocities after the kick, m/s
 *     u   Σ wᵢ vᵢ − v_rigid, its rate of change, m/s      W   inverse mass by axis, 1 / (m + δt drag), with the node's
 *     c   compliance, m/N                                     dashpots; 0 for a node that cannot move
 *     k   the coefficient of friction                     _t  the part across the normal n
 *
 * Each substep makes one pass of projected Gauss-Seidel, from the forces that the last one ended with (a warm start:
 * Catto 2005). So the passes of successive substeps converge together: a steady load is borne in full, and what sticks
 * does not creep. With the overlap  o = gap − n·d − c f_n,  one contact's update is
 *
 *     f_n⁺  =  max(f_n  +  m̃ (min(o, 0) / δt  −  n·u) / δt,  0)         m̃ = m_n / (1 + m_n c / δt²)
 *     f_t⁺  =  (f − m_t u / δt)_t,  shortened to at most k f_n⁺
 *     v    +=  δt W Jᵀ (f⁺ − f)
 *
 * where m_n is its effective mass along the normal, 1 / (nᵀ J W Jᵀ n), and m_t is the least along any axis.
 *
 * An overlap is taken out by moving the nodes, with their velocities left alone. As a velocity it would be carried into
 * the next substep, and a deep pile would bounce.
 *
 *     x    +=  W Jᵀ n  m̃  min(PUSH_OUT_SHARE, PUSH_OUT_AN_INTERVAL δt / span)  max(o − ALLOWED_OVERLAP full_gap, 0)
 *
 * A pinched contact (pinches.h) has no overlap. It is a spring F(d) of stiffness κ = −F′(d) with a dashpot, taken
 * implicitly, that may close by no more than half of its distance in a substep:
 *
 *     f_n⁺  =  max(f_n + m_n (F − f_n − z n·u) / (m_n + z δt),   f_n − m_n (n·u + n·d / 2δt) / δt,   0)
 *     z     =  PINCH_RELAXATION κ δt  +  √(κ m_n)       plus PINCH_RECOVERY κ δt, if that gives less force
 *
 * Reads: the contacts, the rigid sweeps, and the nodes' masses and dashpots. Writes: the nodes' velocities and
 * positions, the contacts' force and gap, and what rows.h says. The struct itself is scratch for an
 * island's interval. */
#ifndef DYNAMICS_CONTACT_CONTACT_SOLVER_H
#define DYNAMICS_CONTACT_CONTACT_SOLVER_H

#include "dynamics/contact/partitions.h"

typedef struct {
    partition_set layout;
    /* By slot: the contact solver's copy of the nodes, in a form that a lane can gather. */
    vec3 *velocity;      /* m/s */
    vec3 *displacement;  /* m, since the interval began */
    float span, elapsed; /* s: the interval, and what had passed of it before the substep in hand */
    bool has_pinches;    /* in any island */
} contact_solver;

/* False if memory ran out. Free it either way. */
bool contact_solver_init(contact_solver *solver, const solid_set *solids);
void contact_solver_free(contact_solver *solver);

/* Makes the contacts of the island with this root ready for an interval. False if memory ran out. */
bool contact_solver_begin_island(contact_solver *solver, const island_set *islands, int root,
                                 const contact_interval *interval, const compute *cpu);

/* s: the longest substep in which the passes keep up with the island's pinches. It may be infinite. */
float contact_solver_longest_substep(const contact_solver *solver, const contact_interval *interval);

/* The share of the last forces that a substep starts from, if it is `length` seconds long and follows one of `before`,
 * which is no longer.
 *
 * Passes that have not converged act as a spring of stiffness m / δt², which holds the energy (f δt)² / 2m. So when the
 * substep grows it is the impulse that is kept, or the force of a blow would be given again, for longer. A pinch is a
 * true spring, whose force does not depend on the substep. */
static inline float contact_solver_warm_share(const contact_solver *solver, float before, float length) {
    return solver->has_pinches ? 1 : before / length;
}

/* After each substep: see pinch_yield_wall. */
void contact_solver_end_substep(const contact_solver *solver, const contact_interval *interval);

/* After the island's substeps: see contact_batch_finish. */
void contact_solver_end_island(const contact_solver *solver, const row_solids *bodies, float dt);

/* ---- Kernels over partitions, with a contact_pass. dynamics/substep.c runs the last two. ---- */

typedef struct {
    const contact_solver *solver;
    float substep;    /* δt, s */
    float warm_share; /* see contact_solver_warm_share */
} contact_pass;

/* For contact_solver_begin_island, on all partitions at once: sets the batches' responses and effective masses, and the
 * blocks' accelerations from the warm start. */
KERNEL_DECLARE(contact_solver_prepare);

/* Copies a partition's nodes in, and makes the pass over its contacts. The shared partition needs all of the others to
 * have been done. */
KERNEL_DECLARE(contact_solver_solve);

/* Once all have been solved: gives a partition's nodes their changes of velocity and position. */
KERNEL_DECLARE(contact_solver_apply);

#endif
