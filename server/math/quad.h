/* Four floats, on the compiler's vector extensions: + - * / work lane by lane, and with a plain float. */
#ifndef MATH_QUAD_H
#define MATH_QUAD_H

#include <math.h>
#include <stdint.h>

#ifdef __x86_64__
#include <emmintrin.h>
#endif

/* For the small functions of an inner loop, which must be inlined for their vectors to stay in registers. */
#define INLINE static inline __attribute__((always_inline))

/* Floors for a divisor that is a squared length, or a length. They guard against dividing by zero, and are far below
 * anything that a scene holds. */
#define TINY_SQUARE 1e-30F
#define TINY_LENGTH 1e-18F

typedef float quad __attribute__((vector_size(16)));
typedef int32_t quad_int __attribute__((vector_size(16))); /* as a mask, each lane is 0 or all ones */

/* Clang has only the first of these builtins, and GCC before 12 only the second. */
#ifdef __clang__
#define VECTOR_SHUFFLE(index_type, a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define VECTOR_SHUFFLE(index_type, a, b, ...) __builtin_shuffle(a, b, (index_type){__VA_ARGS__})
#endif

/* The lanes of `a`, by four constant indices. */
#define QUAD_SHUFFLE(a, ...) VECTOR_SHUFFLE(quad_int, a, a, __VA_ARGS__)

/* `yes` in the lanes of the mask, and `no` in the rest. */
INLINE quad quad_select(quad_int mask, quad yes, quad no) {
    return (quad)(((quad_int)yes & mask) | ((quad_int)no & ~mask));
}

/* Where either is not a number, min and max give their second argument. Rounding takes halves to the even side.
 * quad_bits has bit i set if lane i of the mask is. */
#ifdef __x86_64__
INLINE quad quad_min(quad a, quad b) { return _mm_min_ps(a, b); }
INLINE quad quad_max(quad a, quad b) { return _mm_max_ps(a, b); }
INLINE quad quad_sqrt(quad a) { return _mm_sqrt_ps(a); }
INLINE quad_int quad_round(quad a) { return (quad_int)_mm_cvtps_epi32(a); }
INLINE unsigned quad_bits(quad_int mask) { return (unsigned)_mm_movemask_ps((quad)mask); }
#else
INLINE quad quad_min(quad a, quad b) { return quad_select(a < b, a, b); }
INLINE quad quad_max(quad a, quad b) { return quad_select(a > b, a, b); }
INLINE quad quad_sqrt(quad a) { return (quad){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])}; }
INLINE quad_int quad_round(quad a) {
    return __builtin_convertvector(((quad){rintf(a[0]), rintf(a[1]), rintf(a[2]), rintf(a[3])}), quad_int);
}
INLINE unsigned quad_bits(quad_int mask) { return (mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8); }
#endif

INLINE quad quad_clamp(quad a, quad low, quad high) { return quad_min(quad_max(a, low), high); }

/* Unlike fminf and fmaxf, these are one instruction. */
INLINE float float_min(float a, float b) { return a < b ? a : b; }
INLINE float float_max(float a, float b) { return a > b ? a : b; }
INLINE double double_min(double a, double b) { return a < b ? a : b; }
INLINE double double_max(double a, double b) { return a > b ? a : b; }
INLINE float float_clamp(float a, float low, float high) { return float_min(float_max(a, low), high); }
INLINE int int_min(int a, int b) { return a < b ? a : b; }
INLINE int int_max(int a, int b) { return a > b ? a : b; }
INLINE int int_clamp(int a, int low, int high) { return int_min(int_max(a, low), high); }

#endif
