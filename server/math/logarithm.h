/* The library's log differs in its last bits between machines, so a step does not use it. */
#ifndef MATH_LOGARITHM_H
#define MATH_LOGARITHM_H

#include "math/quad.h"

/* ln x to about 1e-6, for a finite x ≥ 1. With x = m 2ᵉ for an m between √½ and √2, and z = (m − 1) / (m + 1),
 * ln m = 2 (z + z³ / 3 + z⁵ / 5 + ...), where |z| < 0.18. */
INLINE quad quad_log(quad x) {
    const int32_t root_half = 0x3f3504f3, mantissa_bits = 23; /* the bits of √½ */
    /* Without its sign bit, not even a NaN can overflow the subtraction. */
    const quad_int from_root_half = ((quad_int)x & INT32_MAX) - root_half;
    const quad mantissa = (quad)((from_root_half & ((1 << mantissa_bits) - 1)) + root_half);
    const quad exponent = __builtin_convertvector(from_root_half >> mantissa_bits, quad);
    const quad z = (mantissa - 1) / (mantissa + 1), square = z * z;
    return z * (2 + square * (2.0F / 3 + square * (2.0F / 5))) + exponent * (float)M_LN2;
}

#endif
