/* Counter-based random numbers: each is a hash of a key and an index. There is no generator with a state, so they
 * depend on neither the order of the work nor the number of threads. */
#ifndef MATH_RANDOM_H
#define MATH_RANDOM_H

#include "math/quad.h"

/* Indices that give each use of the scene's seed a stream of its own. Changing a value changes results. */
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

/* Uniform in [0, 1), from the top 53 bits. */
INLINE double random_unit(uint64_t bits) { return (double)(bits >> 11) * 0x1p-53; }

/* Three uniform numbers in (−1/2, 1/2), from 21 bits each, and 0 in the last lane. */
INLINE quad random_offset(uint64_t bits) {
    enum { BITS = 21, MASK = (1 << BITS) - 1 };
    quad_int parts = {(int32_t)(bits & MASK), (int32_t)(bits >> BITS & MASK), (int32_t)(bits >> 2 * BITS & MASK), 0};
    return (__builtin_convertvector(parts, quad) - (quad){MASK, MASK, MASK, 0} / 2) / (1 << BITS);
}

#endif
