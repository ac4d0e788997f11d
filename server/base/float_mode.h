/* The processor's floating-point mode. Every thread that computes a step uses the same one, whatever the host program
 * has chosen: round to nearest, no traps, and denormals flushed to zero (they can cost a hundred cycles each). */
#ifndef BASE_FLOAT_MODE_H
#define BASE_FLOAT_MODE_H

#include <stdint.h>

typedef uint64_t float_mode;

#ifdef __x86_64__
#include <xmmintrin.h>

/* Returns the mode to restore. */
static inline float_mode float_mode_enter(void) {
    enum { DENORMALS_ARE_ZERO = 0x40 };
    float_mode before = _mm_getcsr();
    _mm_setcsr(_MM_MASK_MASK | _MM_ROUND_NEAREST | _MM_FLUSH_ZERO_ON | DENORMALS_ARE_ZERO);
    return before;
}

static inline void float_mode_restore(float_mode before) { _mm_setcsr((unsigned)before); }
#elif defined(__aarch64__)
/* FPCR.FZ flushes inputs and results, as DAZ and FTZ do together. With every other bit clear, the rest is as above.
 *
 * One case differs. x86 asks whether a result is too small after rounding it, and Arm before. So a product, or a
 * narrowed double, that is within a part in 2^25 under the least normal float becomes that float on x86, and 0 here.
 * No sum or quotient can fall there. */
static inline void float_mode_restore(float_mode before) {
    __asm__ volatile("msr fpcr, %0" : : "r"(before) : "memory");
}

static inline float_mode float_mode_enter(void) {
    enum { FLUSH_TO_ZERO = 1 << 24 };
    float_mode before;
    __asm__ volatile("mrs %0, fpcr" : "=r"(before));
    float_mode_restore(FLUSH_TO_ZERO);
    return before;
}
#else
/* Other processors keep their denormals, so their results are their own. */
static inline float_mode float_mode_enter(void) { return 0; }

static inline void float_mode_restore(float_mode before) { (void)before; }
#endif

#endif
