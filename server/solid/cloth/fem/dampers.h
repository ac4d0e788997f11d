/* A mesh's damping of wrinkles: the law of elastic/wrinkle_damping.h, on triangles.
 *
 * A triangle's *stencil* is its three corners, and the tips of its neighbours beyond its three sides. With those
 * unfolded into its plane, its curvature along a unit vector d is the plate's (plate.h), to first order and with r = 0:
 *
 *     κ  =  Σᵢ sᵢ bᵢ lᵢ (nᵢ·d)² / A  =  Σ_stencil w x
 *
 *     bᵢ   the jump across side i in the derivative of x along nᵢ: a vector, which is as long as a small hinge angle
 *     sᵢ   the triangle's share of the area on the two sides        lᵢ, nᵢ, A   as in plate.h
 *
 * Each triangle has two *dampers*, with d along its shortest side and across it. A damper's c is κ with the weights w
 * scaled to Σ w² = 6, as those of a second difference are, and its m is the triangle's mass. On the triangles of a
 * sheet, the dampers are exactly the sheet's second differences: each is shared by the two triangles that hold one
 * node's mass.
 *
 * A triangle is free to turn about a side on the border. So only the combination of its two κ that does not depend on
 * that side is damped, and a triangle with two such sides has no damper.
 *
 * Stability: the weights are constant, so a bound that is found at rest holds in any shape. Dampers are weakened where
 * they could take more than all of a wrinkle's speed, which on a grid they cannot. */
#ifndef SOLID_CLOTH_FEM_DAMPERS_H
#define SOLID_CLOTH_FEM_DAMPERS_H

#include "solid/cloth/def/cloth_def.h"
#include "solid/cloth/fem/assembly.h"

enum { STENCIL_NODES = 6 };

/* The dampers of eight triangles. All of it is constant. */
typedef struct {
    wide_int nodes[STENCIL_NODES];  /* the corners, and then the tips; on the border, a corner stands for the tip */
    wide weights[2][STENCIL_NODES]; /* w, by damper. They sum to 0. */
    wide mass[2];                   /* kg: m, or 0 where there is no damper */
    wide edge;                      /* m: the root of twice the triangle's area, or 1 in an empty lane */
} damper_block;

typedef struct {
    /* ---- Constants ---- */
    damper_block *blocks;
    int block_count;

    /* ---- Scratch, for one call ---- */
    quad *velocities;     /* m/s, by node */
    force_table impulses; /* N s */
} damper_set;

/* For nodes that have their dry masses. False if memory ran out or the host has stopped. Free the set either way. */
bool dampers_init(damper_set *dampers, const cloth_def *def, const node_set *nodes);
void dampers_free(const damper_set *dampers);

/* Damps for `span` seconds. `impulse` is scratch, by axis and node.
 * Reads: the packed positions (assembly.h). Writes: the nodes' velocities and reactions. */
void dampers_apply(const damper_set *dampers, const node_set *nodes, const quad_int *packed, float *const impulse[3],
                   float span, const compute *cpu);

/* ---- Kernels, with a damper_pass ---- */

typedef struct {
    const damper_set *dampers;
    const node_set *nodes;
    const quad_int *packed;
    float *const *impulse;
    float span; /* s */
} damper_pass;

KERNEL_DECLARE(dampers_pack_velocities); /* over nodes */
KERNEL_DECLARE(dampers_fill_slots);      /* over blocks */
KERNEL_DECLARE(dampers_kick);            /* over nodes */

#endif
