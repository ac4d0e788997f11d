/* Pockets of air in the pressure's equation. Each has one unknown, its scaled pressure q, which is the value on its
 * free surface. Boyle's law, taken implicitly and linearized over the step, gives
 *
 *     q = q₀ + κ Q,      Q = Q* + Σ k (p̃ − q),      κ = P Δt² / (ρ h² V)
 *
 *     q₀   its value as the step starts, m/s       P, V   its absolute pressure and its volume (air/pockets.h)
 *     Q    the net flow into it, m/s               Q*     the same before the pressure, with that of its walls
 *     k    a face's link: A / θ, or that of a separating face (face_conditions.h); p̃ is in that face's liquid cell
 *
 * So q is linear in Σ k p̃, and is eliminated. That takes κ k kᵀ / (1 + κ Σ k) from the matrix for each pocket, which
 * leaves it symmetric and positive definite. The preconditioner sees a free surface, as at the atmosphere. A vacuum has
 * κ = 0, and is just that.
 *
 * Q* also has what mends the grid's errors: the density projection's displacement, the bend of straight paths, and the
 * recovery of the pocket's drift. In a sealed vessel their sum is taken out again (air/vessels.h).
 *
 * The kernels take the pressure beyond an open face to be 0, so q is applied here, to the faces' velocities. */
#ifndef LIQUID_PRESSURE_POCKET_TERM_H
#define LIQUID_PRESSURE_POCKET_TERM_H

#include "liquid/air/pockets.h"
#include "liquid/air/vessels.h"
#include "liquid/pressure/poisson.h"

/* One pocket's equation. Pressures are scaled, in m/s. */
typedef struct {
    double start, stiffness; /* q₀ and κ */
    double mending, room;    /* in a vessel's first pocket: the sums of those terms, m/s, and of V */
    double known_inflow;     /* m/s: the part of Q* that is not its faces' velocity */
    double applied, wanted;  /* the q that the grid has been given so far, and the next */
    /* For the solve in hand: q = base + offset + gain × Σ k p̃, where `base` was applied when it was assembled. */
    double base, offset, gain;
    double inflow, links; /* Q at q = base and p̃ = 0; Σ k */
    double sum;           /* Σ k x, for the last vector x */
} pocket_row;

typedef struct {
    int32_t index; /* of its liquid cell, in the system */
    float link;    /* k */
    float speed;   /* the velocity that it loses towards the pocket, for each unit of q */
} pocket_link;

/* Scratch, for one step. */
typedef struct {
    LIST(pocket_row) rows;   /* by pocket */
    LIST(pocket_link) links; /* by face of the regions */
    vessels vessels;
} pocket_term;

typedef struct {
    const air_regions *found;
    trapped_air *air;
    pocket_term *term;
    liquid_grid *grid;
    float atmosphere;   /* Pa */
    float pascals;      /* see liquid_pascals */
    float capillary;    /* as in pressure_pass */
    bool is_correction; /* likewise */
} pocket_pass;

void pocket_term_free(pocket_term *term);

/* Before the step's first solve: applies q₀. The vessels must have been found. False if memory ran out. */
bool pocket_term_begin(const pocket_pass *pass, const liquid_params *params, float dt_over_cell);

/* Finds the links for the present separating faces, and adds to the system's right-hand side. */
void pocket_term_assemble(const pocket_pass *pass, wide *rhs);

/* As a pcg_term's `add`. */
double pocket_term_add(const pocket_pass *pass, const wide *x, wide *product);

/* Applies the q that goes with a solution. Writes: the faces' `velocity`, their cells' `air_pressure`, and each
 * pocket's `pressure`. It may be called again with a better solution. */
void pocket_term_apply(const pocket_pass *pass, const wide *solution);

#endif
