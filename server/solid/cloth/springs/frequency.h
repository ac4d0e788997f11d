/* A sheet's highest frequency ω, from which its substep follows (elastic/stability.h).
 *
 * The quickest mode is the chessboard, in which neighbours move in opposite directions:
 *
 *     m ω²  ≤  4 K_edge S² X  +  32 K_shear L² (1 + 2 C)  +  16 (K_u + K_v + K_twist) (4 − 3 o) / o³
 *
 *     m   a node's dry mass                       K   the springs' constants, with the stiffer kind of edge
 *     S   the strain limit's stiffening           L   the longest edge, at the greatest strain ε
 *     o   the least openness of a fold            C   the greatest cosine of the angle between a cell's edges
 *     X   1, or more once the threads are slanted or taut
 *
 * A strip has only 4 K_edge S² and the term in K_u. While the threads are solved (threads.h), the first term is at most
 *
 *     Σ_families ( 1 / (1 / (4 K_edge S²) + τ² / m)  +  4 T / l )
 *
 * for the greatest tension T over an edge's length l, by which a taut thread resists bending. */
#ifndef SOLID_CLOTH_SPRINGS_FREQUENCY_H
#define SOLID_CLOTH_SPRINGS_FREQUENCY_H

#include "solid/cloth/springs/bending.h"
#include "solid/cloth/springs/stretch.h"

/* The share of its period for which a reused force of bending is found ahead. Tuned by eye: see frequency.c. */
static const float BENDING_LEAD = 0.6F;

/* What a substep with solved threads costs, over one without. Measured, on a sheet with no contacts. */
static const float SOLVED_COST = 1.9F;

/* The worst deformation anywhere on the cloth. */
typedef struct {
    float strain, stiffening, openness, cosine; /* ε, S, o and C */
    float tautness;                             /* N/m: T / l */
} sheet_deformation;

static const sheet_deformation SHEET_AT_REST = {.stiffening = 1, .openness = 1};

/* 1/s²: the terms of ω². */
typedef struct {
    float stretch, shear, bending;
    /* Parts of `stretch`, while the threads are solved: */
    float edge[2]; /* 4 K_edge S² / m of each family, and 0 for one that a strip lacks */
    float taut;    /* Σ 4 T / (l m) */

    float longest_slip_time; /* s: that rounding allows */
} sheet_frequencies;

sheet_frequencies frequencies_of(const spring_grid *grid, const stretch_springs *stretch,
                                 const bending_springs *bending, sheet_deformation worst);

/* 1/s²: the term of stretch, at this slip time. */
float frequencies_stretch(const sheet_frequencies *terms, float slip_time);

/* s: the longest stable substep, at this slip time. */
float frequencies_substep(const sheet_frequencies *terms, float slip_time);

/* s: the slip time beyond which the substep would gain little, because other terms set it. */
float frequencies_useful_slip_time(const sheet_frequencies *terms);

/* s: the slip time at which a substep is long enough to pay for solving the threads. It may be infinite. */
float frequencies_least_slip_time(const sheet_frequencies *terms);

/* For how many substeps of this length the forces of bending may be reused. */
int frequencies_bending_period(const sheet_frequencies *terms, float substep);

#endif
