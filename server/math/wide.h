/* Eight floats: the type of every kernel.
 *
 * A *.wide.c file is compiled twice, with and without AVX2. Both copies do the same operations in the same order on
 * the same eight lanes, so they give the same bits. base/compute.h picks between them. */
#ifndef MATH_WIDE_H
#define MATH_WIDE_H

#include "base/check.h"
#include "math/quad.h"

#include <string.h>

#ifdef __AVX2__
#include <immintrin.h> /* slow to parse, so only where it is used */
#endif

enum { LANES = 8, ALL_LANES = 0xff };

typedef float wide __attribute__((vector_size(32), aligned(32)));
typedef int32_t wide_int __attribute__((vector_size(32), aligned(32))); /* as a mask, each lane is 0 or all ones */

/* Eight of the 16 lanes in `a` and then `b`, by constant indices. */
#define WIDE_SHUFFLE(a, b, ...) VECTOR_SHUFFLE(wide_int, a, b, __VA_ARGS__)

/* For short loops over axes, sides or corners, whose index must be a constant for the body to be fast. */
#define UNROLLED _Pragma("GCC unroll 8")

INLINE wide wide_splat(float value) { return (wide){value, value, value, value, value, value, value, value}; }
INLINE quad wide_low(wide a) { return (quad){a[0], a[1], a[2], a[3]}; }
INLINE quad wide_high(wide a) { return (quad){a[4], a[5], a[6], a[7]}; }

#ifdef __AVX2__
INLINE wide wide_join(quad low, quad high) { return _mm256_set_m128(high, low); }
INLINE wide wide_min(wide a, wide b) { return _mm256_min_ps(a, b); }
INLINE wide wide_max(wide a, wide b) { return _mm256_max_ps(a, b); }
INLINE wide wide_sqrt(wide a) { return _mm256_sqrt_ps(a); }
INLINE wide_int wide_round(wide a) { return (wide_int)_mm256_cvtps_epi32(a); }
INLINE wide_int wide_less(wide a, wide b) { return a < b; }
INLINE wide_int wide_equal(wide_int a, int32_t b) { return a == b; }
INLINE unsigned wide_bits(wide_int mask) { return (unsigned)_mm256_movemask_ps((wide)mask); }
INLINE wide wide_select(wide_int mask, wide yes, wide no) { return _mm256_blendv_ps(no, yes, (wide)mask); }
#else
/* These work on two quads, since the compiler would otherwise compare lane by lane. */
INLINE wide wide_join(quad low, quad high) {
    wide joined;
    memcpy(&joined, (quad[2]){low, high}, sizeof joined);
    return joined;
}
INLINE wide wide_min(wide a, wide b) {
    return wide_join(quad_min(wide_low(a), wide_low(b)), quad_min(wide_high(a), wide_high(b)));
}
INLINE wide wide_max(wide a, wide b) {
    return wide_join(quad_max(wide_low(a), wide_low(b)), quad_max(wide_high(a), wide_high(b)));
}
INLINE wide wide_sqrt(wide a) { return wide_join(quad_sqrt(wide_low(a)), quad_sqrt(wide_high(a))); }
INLINE wide_int wide_round(wide a) {
    return (wide_int)wide_join((quad)quad_round(wide_low(a)), (quad)quad_round(wide_high(a)));
}
INLINE wide_int wide_less(wide a, wide b) {
    return (wide_int)wide_join((quad)(wide_low(a) < wide_low(b)), (quad)(wide_high(a) < wide_high(b)));
}
INLINE wide_int wide_equal(wide_int a, int32_t b) {
    return (wide_int)wide_join((quad)((quad_int)wide_low((wide)a) == b), (quad)((quad_int)wide_high((wide)a) == b));
}
INLINE unsigned wide_bits(wide_int mask) {
    return quad_bits((quad_int)wide_low((wide)mask)) | quad_bits((quad_int)wide_high((wide)mask)) << 4;
}
INLINE wide wide_select(wide_int mask, wide yes, wide no) {
    return (wide)(((wide_int)yes & mask) | ((wide_int)no & ~mask));
}
#endif

INLINE wide wide_zero(void) { return wide_splat(0); }
INLINE wide wide_twice(quad half) { return wide_join(half, half); }
INLINE wide_int wide_positive(wide a) { return wide_less(wide_zero(), a); }
/* `a` in the lanes of the mask, and 0 in the rest. */
INLINE wide wide_keep(wide_int mask, wide a) { return (wide)((wide_int)a & mask); }
INLINE wide wide_abs(wide a) { return (wide)((wide_int)a & INT32_MAX); }
INLINE wide wide_clamp(wide a, float low, float high) {
    return wide_min(wide_max(a, wide_splat(low)), wide_splat(high));
}
INLINE wide wide_from_int(wide_int a) { return __builtin_convertvector(a, wide); }
INLINE wide_int wide_truncate(wide a) { return __builtin_convertvector(a, wide_int); }

extern const wide_int WIDE_MASKS[ALL_LANES + 1] __attribute__((visibility("hidden")));

/* The inverse of wide_bits. */
INLINE wide_int wide_mask(unsigned bits) { return WIDE_MASKS[bits & ALL_LANES]; }

/* Loads and stores need no alignment. */
INLINE wide wide_load(const float *from) {
    wide loaded;
    memcpy(&loaded, from, sizeof loaded);
    return loaded;
}

INLINE wide_int wide_load_int(const int32_t *from) {
    wide_int loaded;
    memcpy(&loaded, from, sizeof loaded);
    return loaded;
}

INLINE void wide_store(float *to, wide a) { memcpy(to, &a, sizeof a); }
INLINE void wide_store_int(int32_t *to, wide_int a) { memcpy(to, &a, sizeof a); }

/* In doubles, and in the order of the lanes. */
INLINE double wide_sum(wide a) {
    double sum = 0;
    for (int lane = 0; lane < LANES; lane++) sum += a[lane];
    return sum;
}

INLINE float wide_largest(wide a) {
    quad half = quad_max(wide_low(a), wide_high(a));
    return float_max(float_max(half[0], half[1]), float_max(half[2], half[3]));
}

/* For values that run on from one vector to the next: each lane's predecessor, and its successor. */
INLINE wide wide_previous(wide before, wide a) { return WIDE_SHUFFLE(before, a, 7, 8, 9, 10, 11, 12, 13, 14); }
INLINE wide wide_next(wide a, wide after) { return WIDE_SHUFFLE(a, after, 1, 2, 3, 4, 5, 6, 7, 8); }

/* Of the 16 values in `a` and then `b`: those at even places, and those at odd ones. */
INLINE wide wide_evens(wide a, wide b) { return WIDE_SHUFFLE(a, b, 0, 2, 4, 6, 8, 10, 12, 14); }
INLINE wide wide_odds(wide a, wide b) { return WIDE_SHUFFLE(a, b, 1, 3, 5, 7, 9, 11, 13, 15); }

/* Transposes the 4 × 4 block of the low halves, and that of the high halves. */
INLINE void wide_transpose_halves(wide rows[4]) {
    wide low[2], high[2];
    UNROLLED for (int i = 0; i < 2; i++) {
        low[i] = WIDE_SHUFFLE(rows[2 * i], rows[2 * i + 1], 0, 8, 1, 9, 4, 12, 5, 13);
        high[i] = WIDE_SHUFFLE(rows[2 * i], rows[2 * i + 1], 2, 10, 3, 11, 6, 14, 7, 15);
    }
    rows[0] = WIDE_SHUFFLE(low[0], low[1], 0, 1, 8, 9, 4, 5, 12, 13);
    rows[1] = WIDE_SHUFFLE(low[0], low[1], 2, 3, 10, 11, 6, 7, 14, 15);
    rows[2] = WIDE_SHUFFLE(high[0], high[1], 0, 1, 8, 9, 4, 5, 12, 13);
    rows[3] = WIDE_SHUFFLE(high[0], high[1], 2, 3, 10, 11, 6, 7, 14, 15);
}

/* Transposes an 8 x 8 block in place. */
INLINE void wide_transpose(wide rows[LANES]) {
    wide pairs[LANES], fours[LANES];
    UNROLLED for (int i = 0; i < LANES; i += 2) {
        pairs[i] = WIDE_SHUFFLE(rows[i], rows[i + 1], 0, 8, 1, 9, 4, 12, 5, 13);
        pairs[i + 1] = WIDE_SHUFFLE(rows[i], rows[i + 1], 2, 10, 3, 11, 6, 14, 7, 15);
    }
    UNROLLED for (int i = 0; i < LANES; i += 2) {
        int from = (i & 4) + (i >> 1 & 1);
        fours[i] = WIDE_SHUFFLE(pairs[from], pairs[from + 2], 0, 1, 8, 9, 4, 5, 12, 13);
        fours[i + 1] = WIDE_SHUFFLE(pairs[from], pairs[from + 2], 2, 3, 10, 11, 6, 7, 14, 15);
    }
    UNROLLED for (int i = 0; i < 4; i++) {
        rows[i] = WIDE_SHUFFLE(fours[i], fours[i + 4], 0, 1, 2, 3, 8, 9, 10, 11);
        rows[i + 4] = WIDE_SHUFFLE(fours[i], fours[i + 4], 4, 5, 6, 7, 12, 13, 14, 15);
    }
}

/* Eight 3-vectors, by component. */
typedef struct {
    wide along[3];
} wide3;

INLINE wide3 wide3_splat(quad a) { return (wide3){{wide_splat(a[0]), wide_splat(a[1]), wide_splat(a[2])}}; }

INLINE wide wide3_dot(wide3 a, wide3 b) {
    return a.along[0] * b.along[0] + a.along[1] * b.along[1] + a.along[2] * b.along[2];
}

INLINE wide3 wide3_add(wide3 a, wide3 b) {
    return (wide3){{a.along[0] + b.along[0], a.along[1] + b.along[1], a.along[2] + b.along[2]}};
}

INLINE wide3 wide3_times(wide3 a, float by) { return (wide3){{a.along[0] * by, a.along[1] * by, a.along[2] * by}}; }
INLINE wide3 wide3_scale(wide3 a, wide by) { return (wide3){{a.along[0] * by, a.along[1] * by, a.along[2] * by}}; }

INLINE wide3 wide3_subtract(wide3 a, wide3 b) {
    return (wide3){{a.along[0] - b.along[0], a.along[1] - b.along[1], a.along[2] - b.along[2]}};
}

INLINE wide3 wide3_cross(wide3 a, wide3 b) {
    return (wide3){{a.along[1] * b.along[2] - a.along[2] * b.along[1],
                    a.along[2] * b.along[0] - a.along[0] * b.along[2],
                    a.along[0] * b.along[1] - a.along[1] * b.along[0]}};
}

INLINE wide3 wide3_multiply(wide3 a, wide3 b) {
    return (wide3){{a.along[0] * b.along[0], a.along[1] * b.along[1], a.along[2] * b.along[2]}};
}

INLINE wide3 wide3_select(wide_int mask, wide3 yes, wide3 no) {
    UNROLLED for (int axis = 0; axis < 3; axis++) no.along[axis] = wide_select(mask, yes.along[axis], no.along[axis]);
    return no;
}

INLINE quad wide3_lane(const wide3 *a, int lane) {
    ASSERT_INDEX(lane, LANES);
    return (quad){a->along[0][lane], a->along[1][lane], a->along[2][lane], 0};
}

INLINE void wide3_set_lane(wide3 *a, int lane, quad to) {
    ASSERT_INDEX(lane, LANES);
    UNROLLED for (int axis = 0; axis < 3; axis++) a->along[axis][lane] = to[axis];
}

/* From eight vectors, and back to them. */
INLINE wide3 wide3_pack(const quad each[LANES]) {
    wide rows[4];
    UNROLLED for (int i = 0; i < 4; i++) rows[i] = wide_join(each[i], each[i + 4]);
    wide_transpose_halves(rows);
    return (wide3){{rows[0], rows[1], rows[2]}};
}

INLINE void wide3_unpack(wide3 a, quad each[LANES]) {
    wide rows[4] = {a.along[0], a.along[1], a.along[2]};
    wide_transpose_halves(rows);
    UNROLLED for (int i = 0; i < 4; i++) each[i] = wide_low(rows[i]), each[i + 4] = wide_high(rows[i]);
}

INLINE wide3 wide3_gather(const quad *from, const int32_t at[LANES]) {
    quad each[LANES];
    UNROLLED for (int lane = 0; lane < LANES; lane++) each[lane] = from[at[lane]];
    return wide3_pack(each);
}

/* Scatters: adds each lane to its item. Lanes may have the same index. */
INLINE void wide3_add_to(quad *to, const int32_t at[LANES], wide3 a) {
    quad each[LANES];
    wide3_unpack(a, each);
    UNROLLED for (int lane = 0; lane < LANES; lane++) to[at[lane]] += each[lane];
}

INLINE wide3 wide3_load(float *const from[3], int at) {
    return (wide3){{wide_load(from[0] + at), wide_load(from[1] + at), wide_load(from[2] + at)}};
}

INLINE void wide3_store(float *const to[3], int at, wide3 a) {
    UNROLLED for (int axis = 0; axis < 3; axis++) wide_store(to[axis] + at, a.along[axis]);
}

#endif
