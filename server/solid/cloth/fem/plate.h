/* A mesh's forces of bending: Morley's (1971) plate, on the hinges of hinges.h. Unlike a spring on each hinge's angle,
 * its stiffness does not depend on how the edges lie.
 *
 *     E  =  Σ_triangles  A |S κ S|² / 2   +   Σ_hinges  K_r r² / 2,          κ  =  Σᵢ aᵢ lᵢ nᵢ nᵢᵀ / A
 *
 *     S   diag(B_u, B_v)^¼ along the threads    lᵢ, nᵢ   the length of side i and its normal in the plane, at rest
 *     A   the area at rest, m²                  aᵢ       the triangle's *bend* at that side, radians
 *
 * B is the material's `bend`, in N m. That is Huber's orthotropic plate, as in springs/bending.h.
 *
 * A hinge's change of angle since rest is θ. Its fold φ (elastic/folding.h), which is θ while that is small, is divided
 * between the bends of its two wings:
 *
 *     a  =  s φ + r   for the first,           a  =  (1 − s) φ − r   for the second
 *
 * Here s is the first wing's share of their area, and r is Morley's extra degree of freedom: the *rotation* of the
 * normal at the middle of the edge. It has no mass. Each pass moves it one step of Jacobi's method towards the least E,
 * which can only take energy out. K_r is a weak spring (plate_setup.c), and 0 on the border.
 *
 * Stability: each hinge has a row in Gershgorin's bound on ω² at rest. In each pass that is multiplied by the
 * stiffening of its fold, and by its *crushing*: how far |∇θ|² has grown, as it does when the wings shrink. Beyond an
 * allowance for crushing, its forces fade instead. They are reused for a period (elastic/stability.h). */
#ifndef SOLID_CLOTH_FEM_PLATE_H
#define SOLID_CLOTH_FEM_PLATE_H

#include "solid/cloth/def/cloth_def.h"
#include "solid/cloth/fem/assembly.h"

/* Eight hinges. The edge runs from corner 0 to corner 1, and corners 2 and 3 are the tips of the wings. */
typedef struct {
    /* ---- Constants ---- */
    wide_int corners[4];
    wide rest_cosine, rest_sine; /* of the angle between the wings' normals */
    wide crush_weights[4];       /* m²: the crushing is Σ weight × |∇θ|² */
    wide frequency_squared;      /* 1/s²: its row of the bound at rest */
    wide angle_scale;            /* a factor on φ: 1, or less beside a sliver; 0 on the border and in an empty lane */
    wide first_share;            /* s */
    wide stiffness[2][3]; /* N m, by wing: ∂²E / ∂a ∂aᵢ, for its own bend and those at its other two sides */
    wide_int other_wings[2][2]; /* the wings' numbers (hinges.h) at those two sides */
    /* A pass sets r to  retention × r − compliance × (∂E/∂a of the first wing − that of the second). */
    wide compliance; /* 1/(N m) */
    wide retention;  /* 1 − compliance × K_r */

    /* ---- Warm start ---- */
    wide rotation;    /* r */
    wide last_moment; /* N m: ∂E/∂θ, a pass ago */

    /* ---- Scratch, between the two kernels ---- */
    wide3 gradients[4]; /* 1/m: ∇θ, at each corner */
    wide slope;         /* dφ/dθ */
    wide fade;          /* a factor on the forces: 1, or less if it is crushed */
} hinge_block;

typedef struct {
    /* ---- Constants ---- */
    hinge_block *blocks;
    int block_count;

    /* ---- Warm start ---- */
    float frequency_squared; /* 1/s²: the bound on ω², at the last pass, or at rest before the first */
    int period;              /* substeps from that pass to the next */
    int substeps_used;       /* that have used its forces */

    /* ---- Scratch, for one pass ---- */
    float *bends; /* radians: a, by wing's number */
    float *chunk_frequency_squared;
    force_table forces;

    wide *rotations_at_checkpoint; /* by block */
} plate;

/* Sets the constants, for nodes of these masses and a membrane with this bound on ω². False if memory ran out or the
 * host has stopped. Free the plate either way. */
bool plate_init(plate *bending, const cloth_def *def, const float *mass, float membrane_frequency_squared);

/* Makes the scratch, which only a cloth that runs needs. False if memory ran out. */
bool plate_prepare(plate *bending, int node_count);
void plate_free(const plate *bending);

/* What else acts on the modes that bend. It decides for how long the plate's forces may be reused. */
typedef struct {
    float membrane_frequency_squared; /* 1/s²: the membrane's bound on ω² */
    float taut_frequency_squared;     /* 1/s²: what tension adds to the ω² of those modes */
    float damping_rate;               /* 1/s: at which wrinkles fade (elastic/wrinkle_damping.h) */
} plate_surroundings;

/* Call it in each substep: it makes a pass if one is due. Reads: the packed positions (assembly.h). Writes: the warm
 * start, and `force`, in N, by axis and node, which the caller keeps until the next pass. */
void plate_find_forces(plate *bending, const node_set *nodes, const quad_int *packed, const plate_surroundings *around,
                       float *const force[3], const compute *cpu);

/* As in solid_model. They keep the rotations, and put them back. */
void plate_checkpoint(const plate *bending);
void plate_rewind(const plate *bending);

/* J: E, for the present positions and the rotations that the last pass left. The forces of a hinge that has faded have
 * no potential, so it counts as if it had not. */
double plate_energy(const plate *bending, const node_set *nodes, const compute *cpu);

/* ---- Kernels over blocks, with a plate_pass ---- */

typedef struct {
    const plate *bending;
    const node_set *nodes;
    const quad_int *packed;
    float lead;    /* the share of its change since the last pass that is added to a moment */
    double energy; /* J */
} plate_pass;

KERNEL_DECLARE(plate_measure_bends);
KERNEL_DECLARE(plate_fill_slots); /* after all the bends have been measured */
KERNEL_DECLARE(plate_add_energy); /* to the pass's, so it is for one thread */

#endif
