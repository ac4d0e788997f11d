/* The liquid's kernels. Each takes a liquid_pass as its context. */
#ifndef LIQUID_KERNELS_H
#define LIQUID_KERNELS_H

#include "liquid/liquid.h"

typedef struct {
    liquid *water;
    const liquid_step *step;
    const int32_t *tiles; /* scatter_tiles: those of one colour */
    bool for_shift;       /* project_assemble, project_apply: the shift rather than the pressure */
} liquid_pass;

/* Over tiles. */
KERNEL_DECLARE(scatter_tiles);
KERNEL_DECLARE(gather_tiles);

/* Over the grid's lines. */
KERNEL_DECLARE(faces_measure_fill);
KERNEL_DECLARE(faces_take_velocity);
KERNEL_DECLARE(extrapolate_propose);
KERNEL_DECLARE(extrapolate_commit);
KERNEL_DECLARE(extrapolate_publish);
KERNEL_DECLARE(project_assemble);
KERNEL_DECLARE(project_apply);

/* Liquid may come away from a wall, but not go into it. */
INLINE wide faces_stop_at_wall(wide velocity, unsigned walled, int side) {
    if (!walled) return velocity;
    wide away = side & 1 ? wide_min(velocity, wide_zero()) : wide_max(velocity, wide_zero());
    return wide_select(wide_mask(walled), away, velocity);
}

#endif
