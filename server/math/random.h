/* Random numbers as a hash of what they are for, so that they depend on neither order nor threads. */
#ifndef MATH_RANDOM_H
#define MATH_RANDOM_H

#include "math/quad.h"

/* Keeps the uses of one seed apart. */
typedef enum {
    RANDOM_FILL = 1,
    RANDOM_SOURCE,
    RANDOM_SCATTER,
    RANDOM_CREASE,
    RANDOM_GUST,
    RANDOM_CREDIT,
    RANDOM_SEEPAGE,
    RANDOM_DRIP,
    RANDOM_KINK,
    RANDOM_SINK
} random_use;

/* The `index`th number of the stream `key`, itself fit to be a key. SplitMix64 (Steele, Lea and Flood 2014). */
INLINE uint64_t random_at(uint64_t key, uint64_t index) {
    uint64_t bits = key + (index + 1) * 0x9e3779b97f4a7c15ULL;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9ULL;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebULL;
    return bits ^ bits >> 31;
}

/* In [0, 1). */
INLINE double random_unit(uint64_t bits) { return (double)(bits >> 11) * 0x1p-53; }

/* Three numbers in (-1/2, 1/2), and then 0. */
INLINE quad random_offset(uint64_t bits) {
    enum { BITS = 21, MASK = (1 << BITS) - 1 };
    quad_int parts = {(int32_t)(bits & MASK), (int32_t)(bits >> BITS & MASK), (int32_t)(bits >> 2 * BITS & MASK), 0};
    return (__builtin_convertvector(parts, quad) - (quad){MASK, MASK, MASK, 0} / 2) / (1 << BITS);
}

#endif
