/* Provot's (1995) limit on strain, as a stiffening of the force law. A thread at the strain ε has the tension k e(ε),
 * in N/m, where k is the material's `stretch` and e is the *effective strain*:
 *
 *     e  =  ε                                   ε ≤ ε₀
 *     e  =  ε₀ + w s / (1 − s)                  0 < s ≤ c,   with s = (ε − ε₀) / w
 *     e  =  ε₀ + w (S c + S² (s − c))           c < s:       the tangent of the curve at c = 1 − 1 / S
 *
 *     ε₀  the *knee*, where the limit starts         w  its width: ε₀ + w is the material's `max_strain`
 *     S   the greatest stiffening
 *
 * The *stiffening* is √(de/dε): the factor by which the limit raises the thread's frequency, and so the number of
 * substeps. Because it stops at S, a great enough load can pull a thread past `max_strain`. */
#ifndef SOLID_CLOTH_ELASTIC_STRAIN_LIMIT_H
#define SOLID_CLOTH_ELASTIC_STRAIN_LIMIT_H

#include "math/wide.h"
#include "solid/cloth/def/cloth_def.h"

typedef struct {
    float knee, width;    /* ε₀ and w */
    float max_stiffening; /* S */
} strain_limit;

strain_limit strain_limit_of(const cloth_material *material);

/* e(ε) of eight strains, and their stiffening. */
INLINE wide strain_limit_apply(const strain_limit *limit, wide strain, wide *stiffening) {
    const wide over = wide_max(strain - limit->knee, wide_zero()) / limit->width; /* s */
    const wide curved = wide_min(over, wide_splat(1 - 1 / limit->max_stiffening));
    *stiffening = 1 / (1 - curved);
    return wide_min(strain, wide_splat(limit->knee)) +
           limit->width * *stiffening * (curved + (over - curved) * *stiffening);
}

/* The inverse: ε of eight effective strains, and dε/de. */
INLINE wide strain_limit_invert(const strain_limit *limit, wide effective, wide *slope) {
    const wide over = wide_max(effective - limit->knee, wide_zero()) / limit->width;
    const wide curved = wide_min(over, wide_splat(limit->max_stiffening - 1)), easing = 1 / (1 + curved);
    *slope = easing * easing;
    return wide_min(effective, wide_splat(limit->knee)) + limit->width * (curved * easing + (over - curved) * *slope);
}

/* W(ε), the integral of e from 0 to ε. A thread's energy is k W for each m² of cloth. Below the knee, W = ε² / 2. */
double strain_limit_potential(const strain_limit *limit, double strain);

/* Σ weight × W(strain), over eight lanes. */
INLINE double strain_limit_sum_potentials(const strain_limit *limit, wide strain, wide weight) {
    if (!wide_bits(wide_less(wide_splat(limit->knee), strain))) return wide_sum(weight * strain * strain) / 2;
    double sum = 0;
    for (int lane = 0; lane < LANES; lane++) sum += weight[lane] * strain_limit_potential(limit, strain[lane]);
    return sum;
}

#endif
