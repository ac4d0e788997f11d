/* The material's damping, which acts on deformation alone (Müller et al. 2007). In each piece of the cloth, the free
 * nodes' velocities relax towards the rigid motion that fits the piece best:
 *
 *     v  ←  v  −  s (v − v̄ − ω × (x − x̄)),        s  =  min(1, c t / (1 + c t / 2)),        ω  =  I⁻¹ L
 *
 *     c      the material's `damping`, 1/s          t      the time that is damped for, s
 *     x̄, v̄   the means, weighted by mass            I, L   the inertia and the angular momentum about x̄
 *
 * s stands for 1 − exp(−c t), and is at most 1, so any c is stable.
 *
 * The first mode of a clamped cloth is nearly a rotation, which a fit to all nodes would hardly damp. So the fit is to
 * the pinned nodes alone if they determine it, and otherwise the free ones count for little beside them. The momentum
 * that a pinned piece loses is a load on its pins.
 *
 * Reads: the nodes' positions and masses. Writes: their velocities, and the pin rows' impulses. */
#ifndef SOLID_CLOTH_FORCES_DAMPING_H
#define SOLID_CLOTH_FORCES_DAMPING_H

#include "solid/pins.h"
#include "solid/surface.h"

/* Places in an array of *moments*: sums over nodes, weighted by mass, with x from the piece's first node. All but the
 * first are three long. */
enum {
    MOMENT_MASS = 0,      /* Σ m */
    MOMENT_POSITION = 1,  /* Σ m x */
    MOMENT_VELOCITY = 4,  /* Σ m v */
    MOMENT_ANGULAR = 7,   /* Σ m x × v */
    MOMENT_SQUARES = 10,  /* Σ m (x², y², z²) */
    MOMENT_PRODUCTS = 13, /* Σ m (y z, z x, x y) */
    MOMENTS = 16
};

/* What the kernels find in one chunk of a piece. */
typedef struct {
    double moments[MOMENTS]; /* of its free nodes */
    double lost[3];          /* N s: the momentum that damping took from them */
} damping_sums;

typedef struct {
    damping_sums *chunks;
} damping_scratch;

/* False if memory ran out. Free it either way. */
bool damping_init(damping_scratch *scratch, const node_set *nodes);
void damping_free(damping_scratch *scratch);

/* `decay` is c t. */
void damping_apply(damping_scratch *scratch, node_set *nodes, pin_rows *pinned, const deformable_surface *sheet,
                   float decay, const compute *cpu);

/* ---- Kernels over the nodes of one piece, with a damping_pass ---- */

typedef struct {
    vec3 center, velocity, angular_velocity; /* x̄ from the piece's first node, v̄ and ω */
} rigid_fit;

typedef struct {
    const node_set *nodes;
    int first_node; /* of the piece. A kernel's range counts from it. */
    rigid_fit fit;
    float share; /* s */
    damping_sums *chunks;
} damping_pass;

KERNEL_DECLARE(damping_sum_moments); /* Writes: the chunk's moments. */
KERNEL_DECLARE(damping_relax);       /* Writes: velocities, and the chunk's lost momentum. */

#endif
