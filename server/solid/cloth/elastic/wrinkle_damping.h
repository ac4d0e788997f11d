/* The damping of wrinkles at the scale of the mesh, which would otherwise crinkle a drape.
 *
 * Each node of a grid has a second difference c = x₋ − 2 x + x₊ along each of the grid's two directions. Over a time t,
 * each gives its three nodes the impulses (−1, 2, −1) j, with
 *
 *     j  =  (r t m / 16) ĉ ĉ·ċ         r  the rate, 1/s       m  a node's dry mass       ĉ = c / |c|
 *
 * That opposes the rate of change of |c|, so it leaves rigid motion alone. The shortest wave along a direction fades at
 * the rate r, and one that is n edges long at r sin⁴(π / n). */
#ifndef SOLID_CLOTH_ELASTIC_WRINKLE_DAMPING_H
#define SOLID_CLOTH_ELASTIC_WRINKLE_DAMPING_H

#include "math/wide.h"

/* 1/s: r. Tuned by eye: more gives smoother drapes, and duller flutter. */
static const float WRINKLE_DAMPING = 200;

/* The most that r t may be, so that the two directions together take no more than all of a wrinkle's speed. */
static const float MAX_WRINKLE_LOSS = 0.5F;

/* Guards against dividing by zero where the cloth is flat, as a share of the square of an edge's length. */
static const float FLAT_SHARE = 1e-8F;

/* r t, for a time t in s. */
static inline float wrinkle_damping_loss(float span) { return float_min(WRINKLE_DAMPING * span, MAX_WRINKLE_LOSS); }

/* N s: j, of eight second differences in m and their rates in m/s. `mass` is r t m / 16, in kg, and `edge` is an edge's
 * length at rest. */
INLINE wide3 wrinkle_damping_impulse(wide3 difference, wide3 rate, wide mass, wide edge) {
    return wide3_scale(difference, mass * wide3_dot(difference, rate) /
                                       (wide3_dot(difference, difference) + FLAT_SHARE * edge * edge));
}

#endif
