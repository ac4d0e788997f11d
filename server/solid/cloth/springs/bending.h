/* A sheet's flex and twist springs, and the damping of its wrinkles.
 *
 * Each spring acts on a second difference c of positions, in m:
 *
 *     flex, along u or v    c = x₋ − 2 x + x₊              K = B A / l⁴
 *     twist, of a cell      c = x₀₀ − x₁₀ − x₀₁ + x₁₁      K = 2 B A / l⁴,  where l² is the product of the two edges
 *
 *     E  =  Σ  K |c|² / (2 o),       ∂E/∂c  =  K c / o²,       o  =  1 − |c|² / (4 l²)
 *
 *     B   the material's `bend` in that direction, N m; for twist, the geometric mean of the two (Huber's plate)
 *     A   a cell's area at rest, m²       l   an edge's length at rest, m
 *     o   the openness (elastic/folding.h): cos² of half the angle of a fold, and 1 where the cloth is flat
 *
 * Each term also has its weight (grid.h). While o is near 1 this is a plate's energy, (B_u κ_uu² + 2 √(B_u B_v) κ_uv² +
 * B_v κ_vv²) / 2 for each m². Without o, the moment would fall beyond a right angle. Beyond the floor of o, the
 * spring is linear again.
 *
 * Each flex spring also has a damper, with the impulse j of elastic/wrinkle_damping.h. */
#ifndef SOLID_CLOTH_SPRINGS_BENDING_H
#define SOLID_CLOTH_SPRINGS_BENDING_H

#include "solid/cloth/springs/grid.h"

/* What one chunk of nodes found. Each fills a cache line, since different threads write them. */
typedef struct {
    float openness; /* the least */
    float cosine;   /* the greatest, in size, of the angle between a cell's edges */
    char padding[CACHE_LINE - 2 * sizeof(float)];
} bending_extreme;

typedef struct {
    /* ---- Constants ---- */
    float flex[2], twist; /* N/m: K */

    /* ---- Warm start ---- */
    int period; /* substeps for which the next forces may be reused (elastic/stability.h) */

    /* ---- For one period. Each step starts a new one. ---- */
    int substeps_left;
    float *force[3];           /* N, by axis and node */
    bending_extreme *extremes; /* by chunk */

    /* ---- Scratch, between two kernels: by kind of spring, axis and node ---- */
    float *gradient[3][3];        /* N: ∂E/∂c */
    float *wrinkle_impulse[2][3]; /* N s: j */
} bending_springs;

typedef struct {
    const node_set *nodes;
    const spring_grid *grid;
    const bending_springs *springs;
    float span;    /* s */
    double energy; /* J */
} bending_pass;

/* ---- Kernels over nodes, with a bending_pass ---- */

/* For the shape x + span v. Reads: positions, velocities. Writes: gradient, extremes. */
KERNEL_DECLARE(bending_find_gradients);
/* Reads: gradient. Writes: force. */
KERNEL_DECLARE(bending_sum_forces);
/* For the time `span`. Reads: positions, velocities. Writes: wrinkle_impulse. */
KERNEL_DECLARE(bending_find_wrinkle_impulses);
/* Reads: wrinkle_impulse. Writes: velocities, reactions. */
KERNEL_DECLARE(bending_apply_wrinkle_impulses);
/* Reads: positions. Writes: the pass's energy, so it is for one thread. */
KERNEL_DECLARE(bending_add_energy);

#endif
