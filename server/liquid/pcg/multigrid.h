/* A symmetric 7-point matrix on sparse lines of cells, and a multigrid V-cycle that approximates its inverse.
 *
 *     (L x)ᵢ = dᵢ xᵢ + Σⱼ kᵢⱼ (xᵢ − xⱼ)
 *
 *     j   the six neighbours of the cell i      k   the link between two cells: minus the matrix's entry
 *     d   the extra diagonal: what the diagonal has beyond the sum of the links
 *
 * A coarse cell is 2 x 2 x 2 fine ones. The prolongation P copies its value to them, the restriction Pᵀ sums them,
 * and
 *
 *     L(coarse) = Pᵀ L P / 2
 *
 * which is again a 7-point matrix, and carries the free surface and the boundaries to every level. The half is there
 * because piecewise constant interpolation makes a coarse level twice too stiff (Shao, Huang and Michels 2022). The
 * smoother is red-black Gauss-Seidel, by lines. */
#ifndef LIQUID_PCG_MULTIGRID_H
#define LIQUID_PCG_MULTIGRID_H

#include "base/check.h"
#include "base/compute.h"
#include "geometry/spatial/line_map.h"

/* A cell with no extra diagonal and no link is not in the system, and its x is 0. */
typedef struct {
    wide link[3];          /* k, to the lower neighbour on each axis */
    wide extra_diagonal;   /* d */
    wide inverse_diagonal; /* 1 / (d + Σ k), which multigrid_prepare finds */
} matrix_line;

typedef struct {
    int32_t next[SIDES];
    int32_t parent; /* 2 x the coarse line, plus 1 if this line is in that one's upper half along x */
} line_relatives;

typedef struct {
    int32_t line[2][2][2]; /* by z, y and x */
} line_children;

/* Lines are coloured like a chessboard. Each chunk of lines has its red ones first and then its black ones, so the
 * passes over both colours give a thread the same region. */
typedef struct {
    line_map map;
    LIST(int32_t) first_black; /* by chunk */
    LIST(matrix_line) matrix;
    LIST(line_relatives) relatives;
    LIST(line_children) children;
    LIST(wide) rhs, solution; /* the cycle approximates solution = L⁻¹ rhs */
} multigrid_level;

enum { MULTIGRID_MOST_LEVELS = 13 }; /* enough for 8192 cells along an axis */
enum { PCG_GRAIN = 512 };            /* lines in a chunk of work */

typedef struct {
    multigrid_level levels[MULTIGRID_MOST_LEVELS];
    int level_count;
} multigrid;

bool multigrid_init(multigrid *grids, const int cells[3]);
void multigrid_free(multigrid *grids);

/* Lays out every level for these lines, in any order, which the finest level's map then numbers. The caller goes on to
 * write the links and extra diagonal of each. False if memory ran out. */
bool multigrid_lay_out(multigrid *grids, const line_place *places, int count, const compute *cpu);

/* Makes the coarse matrices from the finest, and inverts every level's diagonal. */
void multigrid_prepare(multigrid *grids, const compute *cpu);

/* One V-cycle on the finest level's `rhs`, from a `solution` that must be zero. As an operator it is symmetric and
 * positive, as a preconditioner for conjugate gradients must be. */
void multigrid_cycle(multigrid *grids, const compute *cpu);

/* Line 0, which stands for all that are absent, is counted. */
INLINE int multigrid_line_count(const multigrid_level *level) { return level->map.places.count; }

/* The links of a line's cells to their neighbours on one side. */
INLINE wide multigrid_link(const multigrid_level *level, int line, int side) {
    const matrix_line *matrix = level->matrix.at;
    wide own = matrix[line].link[side / 2];
    return side & 1 ? line_beside(side, own, matrix[level->relatives.at[line].next[side]].link[side / 2]) : own;
}

/* Prefetches what a later line will read of itself and its neighbours, which in a large system is not in the cache. */
INLINE void multigrid_fetch_ahead(const multigrid_level *level, const wide *x, int line) {
    enum { AHEAD = 12 };
    const int later = int_min(line + AHEAD, multigrid_line_count(level) - 1);
    const int32_t *next = level->relatives.at[later].next;
    __builtin_prefetch(&level->matrix.at[later].link[0]);
    __builtin_prefetch(&level->matrix.at[later].link[2]);
    __builtin_prefetch(&level->matrix.at[later].inverse_diagonal);
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        __builtin_prefetch(&level->matrix.at[next[2 * axis + 1]].link[axis]);
        __builtin_prefetch(&x[next[2 * axis + 1]]);
    }
}

/* One line of L x. It is written in differences, so that a large pressure does not round away a small gradient. */
INLINE wide multigrid_product(const multigrid_level *level, const wide *x, int line) {
    const int32_t *next = level->relatives.at[line].next;
    wide own = x[line], sum = level->matrix.at[line].extra_diagonal * own;
    UNROLLED for (int side = 0; side < SIDES; side++) sum +=
        multigrid_link(level, line, side) * (own - line_beside(side, own, x[next[side]]));
    return sum;
}

/* ---- Kernels, over the lines of `level` ---- */

typedef struct {
    multigrid_level *level; /* the finer one is at level - 1, and the coarser at level + 1 */
    bool black, backwards;  /* multigrid_smooth, whose chunks are PCG_GRAIN long */
} multigrid_pass;

KERNEL_DECLARE(multigrid_coarsen);
KERNEL_DECLARE(multigrid_invert);
KERNEL_DECLARE(multigrid_smooth);
KERNEL_DECLARE(multigrid_restrict);
KERNEL_DECLARE(multigrid_prolong);

#endif
