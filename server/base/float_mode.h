/* The processor's floating-point mode. Every thread that computes a step uses the same one, whatever the host program
 * has chosen: round to nearest, no traps, and denormals flushed to zero (they can cost a hundred cycles each). */
#ifndef BASE_FLOAT_MODE_H
#define BASE_FLOAT_MODE_H

typedef unsigned float_mode;

#ifdef __x86_64__
#include <xmmintrin.h>

/* Returns the mode to restore. */
static inline float_mode float_mode_enter(void) {
    enum { DENORMALS_ARE_ZERO = 0x40 };
    float_mode before = _mm_getcsr();
    _mm_setcsr(_MM_MASK_MASK | _MM_ROUND_NEAREST | _MM_FLUSH_ZERO_ON | DENORMALS_ARE_ZERO);
    return before;
}

static inline void float_mode_restore(float_mode before) { _mm_setcsr(before); }
#else
static inline float_mode float_mode_enter(void) { return 0; }

static inline void float_mode_restore(float_mode before) { (void)before; }
#endif

#endif
