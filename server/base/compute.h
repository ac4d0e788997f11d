/* What a stage computes with: threads, and one of the two builds of each kernel (see math/wide.h). */
#ifndef BASE_COMPUTE_H
#define BASE_COMPUTE_H

#include "base/host.h"
#include "base/pool.h"

#include <stdbool.h>

typedef struct {
    pool *workers;
    bool avx2;
} compute;

/* A kernel is a pool_task in a *.wide.c file. A header declares it with KERNEL_DECLARE(name), the file defines it as
 * KERNEL(name), and kernel_for runs it. */
#define KERNEL_DECLARE(name) pool_task name##_baseline, name##_avx2

#ifdef WIDE_AVX2
#define KERNEL(name) name##_avx2
#else
#define KERNEL(name) name##_baseline
#endif

#ifdef __x86_64__
#define KERNEL_FOR(cpu, name) ((cpu)->avx2 ? name##_avx2 : name##_baseline)
static inline bool compute_has_avx2(void) { return __builtin_cpu_supports("avx2"); }
#else
#define KERNEL_FOR(cpu, name) ((void)(cpu), name##_baseline)
static inline bool compute_has_avx2(void) { return false; }
#endif

#define kernel_for(cpu, count, grain, name, context) \
    pool_for((cpu)->workers, count, grain, KERNEL_FOR(cpu, name), context)
#define kernel_try_for(cpu, count, grain, name, context) \
    pool_try_for((cpu)->workers, count, grain, KERNEL_FOR(cpu, name), context)

#endif
