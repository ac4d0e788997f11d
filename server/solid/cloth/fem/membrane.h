/* A mesh's forces in its own plane: constant-strain triangles. Two *threads* cross each triangle. They are unit vectors
 * at rest, and the deformation carries them to t₀ and t₁.
 *
 *     E  =  Σ_triangles  A (k₀ W(ε₀) + k₁ W(ε₁))  +  G A γ² / (2 (1 − c²))
 *
 *     kᵢ, G  the material's `stretch` and `shear`, N/m      A   the area at rest, m²
 *     εᵢ     |tᵢ| − 1                                       W   ε² / 2, between wrinkling and the strain limit
 *     γ      t₀·t₁ − c (|t₀|² + |t₁|²) / 2: the *skew*       c   the cosine of the threads' angle at rest
 *
 * The code counts stiffness in units of k, the greater kᵢ. A prestress T makes a thread 1 + T / kᵢ long in the shape as
 * given, and divides its energy by the same factor, so that it pulls with T.
 *
 * Where the mesh has no usable UVs it is not woven. Then ε₀ and ε₁ are the principal strains, and there is no term in
 * G. A thread that is crushed to a fraction of its length pushes back less than this says (membrane.wide.c).
 *
 * A sliver (rest_shape.h) is given the height of the lowest sound triangle, with its threads along and across it. Its
 * second thread is then shorter than 1 at rest, and its first is softened to the stiffness of its true area.
 *
 * Stability: at rest, ω² is at most the greatest ratio of a node's bound on stiffness to its mass (membrane_setup.c).
 * In each substep, a triangle's part in that is scaled by how much strain and shear have stiffened it. Ringing is
 * damped as elastic/stability.h says. */
#ifndef SOLID_CLOTH_FEM_MEMBRANE_H
#define SOLID_CLOTH_FEM_MEMBRANE_H

#include "solid/cloth/elastic/elastic_model.h"
#include "solid/cloth/elastic/strain_limit.h"
#include "solid/cloth/elastic/wrinkling.h"
#include "solid/cloth/fem/assembly.h"

/* Eight triangles. A lane with no triangle has no stiffness. */
typedef struct {
    /* ---- Constants ---- */
    wide_int corners[3];
    wide from_edges[2][2];    /* 1/m: thread i is these multiples of the edges from corner 0 to corners 1 and 2 */
    wide rest_length[2];      /* of the threads: 1, except in a sliver */
    wide buckling[2];         /* ε_b (elastic/wrinkling.h), times the rest length */
    wide weight[2];           /* of each thread's energy: kᵢ / k, over its prestress's factor */
    wide modulus[2];          /* N/m: kᵢ */
    wide strain_scale;        /* a factor on ε₀: 1, except in a sliver */
    wide_int is_woven;        /* the strains are those of the threads, and not the principal ones */
    wide rest_cosine;         /* c */
    wide shear;               /* G / (k (1 − c²)) */
    wide stiffness;           /* J: k A */
    wide frequency_factor[2]; /* 1/s²: the greatest ω² of its corners, over each thread's stiffness, at rest */

    /* ---- Warm start: a substep ago ---- */
    wide last_stress[3], last_strain;
    wide3 last_second_thread; /* kept only in a block that has slivers */
} membrane_block;

/* 1/s²: bounds on ω², of any mode, and of the modes that move across the cloth, which only its tension resists. */
typedef struct {
    float any, across;
} membrane_frequencies;

typedef struct {
    /* ---- Constants ---- */
    membrane_block *blocks; /* the mesh's triangles in order, and then those that close its slits */
    int block_count;
    float modulus; /* N/m: k */
    strain_limit limit;
    float rest_frequency_squared; /* 1/s²: the bound on ω² at rest */

    /* ---- Warm start ---- */
    float frequency_squared; /* 1/s²: the bound now. It rises at once, and falls slowly. */

    /* ---- Scratch, for one substep ---- */
    force_table forces;
    membrane_frequencies *chunk_frequencies;
} membrane;

/* How much of a thread has gone into wrinkles, when it is longer than at rest by `extension`. */
INLINE wide membrane_wrinkling(const membrane_block *block, int thread, wide extension) {
    return wrinkling_of(extension, block->buckling[thread], MAX_WRINKLING * block->rest_length[thread]);
}

/* Sets the constants, and each node's dry mass and area at rest, in kg and m². False if memory ran out or the host has
 * stopped. Free the membrane either way. */
bool membrane_init(membrane *sheet, const cloth_def *def, float *mass, float *area);

/* Makes the scratch, which only a cloth that runs needs. False if memory ran out. */
bool membrane_prepare(membrane *sheet, int node_count);
void membrane_free(const membrane *sheet);

/* Reads: the packed positions (assembly.h). Writes: the warm start, and `force`, in N, by axis and node. */
membrane_frequencies membrane_find_forces(membrane *sheet, const node_set *nodes, const quad_int *packed,
                                          float *const force[3], const compute *cpu);

/* As in elastic_methods. */
strain_range membrane_strains(const membrane *sheet, const node_set *nodes, int triangle);
triangle_stress membrane_stress(const membrane *sheet, const node_set *nodes, int triangle);
double membrane_energy(const membrane *sheet, const node_set *nodes, const compute *cpu);

/* ---- Kernels over blocks, with a membrane_pass ---- */

typedef struct {
    const membrane *sheet;
    const node_set *nodes;
    const quad_int *packed;
    double energy; /* J */
} membrane_pass;

KERNEL_DECLARE(membrane_fill_slots);
KERNEL_DECLARE(membrane_add_energy); /* to the pass's, so it is for one thread */

#endif
