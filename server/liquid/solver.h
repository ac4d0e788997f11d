/* Conjugate gradients in floats, without a matrix, preconditioned by multigrid (McAdams, Sifakis and Teran 2010). */
#ifndef LIQUID_SOLVER_H
#define LIQUID_SOLVER_H

#include "liquid/multigrid.h"

typedef struct {
    multigrid grids;
    /* By the finest level's lines. Its `wanted` is the right-hand side, and then the residual. */
    LIST(wide) solution, direction, product;
    LIST(double) partials; /* one for each chunk of lines */
} solver;

/* A symmetric term that the system has and its preconditioner lacks. `add` adds the term's product with `x` to
 * `product`, and returns the dot product of `x` with what it added. */
typedef struct {
    double (*add)(void *context, const wide *x, wide *product);
    void *context;
} solver_term;

bool solver_init(solver *system, const int cells[3]);
void solver_free(solver *system);

/* As multigrid_lay_out. The caller goes on to write each line's system, right-hand side and first guess. */
bool solver_lay_out(solver *system, const line_place *places, int count, const compute *cpu);

INLINE multigrid_level *solver_finest(solver *system) { return &system->grids.levels[0]; }

/* When to stop: once no residual exceeds the tolerance, or after so many iterations. */
typedef struct {
    float tolerance;
    int most_iterations;
    /* Unless it is NULL, this is asked once, when the solution is roughly known, whether to give up there. */
    bool (*is_in_vain)(void *context);
    void *context;
} solver_goal;

/* Improves `solution`, and returns how many iterations that took. `term` may be NULL. */
int solver_solve(solver *system, const solver_term *term, const solver_goal *goal, const compute *cpu);

/* Several systems that are solved as one, each with a preconditioner of its own. `multiply` writes every block's
 * `product`, from their `solution` or else their `direction`, and returns the dot product of the two. */
typedef struct {
    solver *blocks;
    int count;
    double (*multiply)(void *context, bool of_solution);
    void *context;
    float most_left; /* the share of the first residual that may be left, even if the tolerance allows more */
} solver_blocks;

int solver_solve_blocks(const solver_blocks *system, const solver_goal *goal, const compute *cpu);

/* The sum of `partials`, in the order of the chunks, whichever threads made them. */
double solver_total(const solver *system);

/* ---- Kernels, over the finest level's lines. Those that add something up leave it in `partials`. ---- */

typedef struct {
    solver *system;
    const wide *x; /* solver_multiply */
    float factor;  /* solver_advance, solver_turn */
} solver_pass;

KERNEL_DECLARE(solver_multiply); /* product = A x; sums x . product */
KERNEL_DECLARE(solver_start);    /* residual -= product; finds the largest residual */
KERNEL_DECLARE(solver_advance);  /* solution += factor direction, and so the residual; finds the largest */
KERNEL_DECLARE(solver_align);    /* sums residual . preconditioned residual */
KERNEL_DECLARE(solver_turn);     /* direction = preconditioned residual + factor direction */

#endif
