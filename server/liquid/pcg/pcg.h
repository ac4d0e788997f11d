/* Preconditioned conjugate gradients for K x = b, with K symmetric and positive definite (McAdams, Sifakis and Teran
 * 2010). From r = b − K x and s = 0, each iteration is:
 *
 *     z = V r,      β = (r · z) / (the last r · z),      s = z + β s,
 *     α = (r · z) / (s · K s),      x = x + α s,      r = r − α K s
 *
 *     x   solution       r   residual        V   one multigrid cycle for the 7-point part L of K
 *     s   direction      z   preconditioned residual
 *
 * K is never stored: it is L, plus whatever the caller's function adds. Vectors are floats. A dot product is summed
 * by chunk, and the chunks in doubles and in order, so it does not depend on the threads. */
#ifndef LIQUID_PCG_PCG_H
#define LIQUID_PCG_PCG_H

#include "liquid/pcg/multigrid.h"

/* Vectors are by the finest level's lines. That level's `rhs` holds b before a solve and r from then on, and its
 * `solution` holds z. */
typedef struct {
    multigrid preconditioner;
    LIST(wide) solution, direction;
    LIST(wide) product;    /* K x or K s */
    LIST(double) partials; /* by chunk: the last kernel's part of a dot product, or its largest residual */
} pcg;

bool pcg_init(pcg *system, const int cells[3]);
void pcg_free(pcg *system);

/* As multigrid_lay_out. The caller goes on to write each line's matrix, right-hand side and first guess. */
bool pcg_lay_out(pcg *system, const line_place *places, int count, const compute *cpu);

INLINE multigrid_level *pcg_finest(pcg *system) { return &system->preconditioner.levels[0]; }

/* When to stop: once no cell's residual exceeds the tolerance, or after so many iterations. */
typedef struct {
    float tolerance;
    int most_iterations;
    /* Unless it is NULL, this is called once: when the solution is roughly known, or else at the end. If it returns
     * true, the solve stops there. It lets the caller abandon a system that turns out to be the wrong one. */
    bool (*review)(void *context);
    void *context;
} pcg_goal;

typedef struct {
    int iterations;
    bool converged;        /* no residual exceeds the tolerance; a NaN does not count as exceeding it */
    double first_residual; /* the largest, before any iteration */
} pcg_result;

/* A symmetric part of K beyond L. `add` adds its product with `x` to `product`, and returns the dot product of `x`
 * with what it added. */
typedef struct {
    double (*add)(void *context, const wide *x, wide *product);
    void *context;
} pcg_term;

/* Improves `solution`. `term` may be NULL. */
pcg_result pcg_solve(pcg *system, const pcg_term *term, const pcg_goal *goal, const compute *cpu);

/* One system whose unknowns come in blocks, each with a preconditioner of its own. `multiply` writes every block's
 * `product`, from the solutions or else from the directions, and returns the dot product of its input and output. */
typedef struct {
    pcg *blocks;
    int count;
    double (*multiply)(void *context, bool of_solution);
    void *context;
    float relative_tolerance; /* the residual must also fall to this share of the first one */
} pcg_blocks;

pcg_result pcg_solve_blocks(const pcg_blocks *system, const pcg_goal *goal, const compute *cpu);

/* The sum of `partials`, in the order of the chunks. */
double pcg_sum_partials(const pcg *system);

/* ---- Kernels, over the finest level's lines. Those that reduce to a number leave it in `partials`. ---- */

typedef struct {
    pcg *system;
    const wide *x; /* for pcg_multiply */
    float factor;  /* α or β */
} pcg_pass;

KERNEL_DECLARE(pcg_multiply);         /* product = L x; sums x · L x */
KERNEL_DECLARE(pcg_start);            /* r = b − product, and s = 0; finds the largest |r| */
KERNEL_DECLARE(pcg_dot_residuals);    /* sums r · z */
KERNEL_DECLARE(pcg_update_direction); /* s = z + β s */
KERNEL_DECLARE(pcg_update_solution);  /* x = x + α s, and r = r − α product; finds the largest |r| */

#endif
