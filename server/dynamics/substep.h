/* One substep of an island: the integrator's kick, the contact solver's pass, and the integrator's drift.
 *
 * Reads and writes: what integrator.h and contact/contact_solver.h say. */
#ifndef DYNAMICS_SUBSTEP_H
#define DYNAMICS_SUBSTEP_H

#include "dynamics/contact/contact_solver.h"
#include "dynamics/counts.h"

typedef struct {
    solid_set *solids;
    const island_set *islands;
    int root;
    contact_solver *solver; /* which has begun this island */
    float *kick_spans;      /* s, by solid: scratch for a substep */
    const compute *cpu;
} island_substeps;

/* Returns the substep's length in seconds: the longest, up to `longest`, that is stable for every solid of the island,
 * and that divides the `left` seconds of the interval equally. It is not positive if a solid has blown up. The internal
 * damping that is due for `damping_seconds` seconds is applied too. */
float substep_take(const island_substeps *island, double left, float longest, float damping_seconds,
                   dynamics_counts *counts);

/* The longest equal part of `whole` that is no longer than `longest`, but for rounding. */
static inline float equal_part(double whole, float longest) {
    const float rounding = 1e-3F; /* of a part */
    return (float)whole / float_max(ceilf((float)whole / longest - rounding), 1);
}

#endif
