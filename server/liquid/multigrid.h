/* A 7-point system on sparse lines of cells, and a multigrid cycle that roughly inverts it.
 *
 * A coarse cell is 2 x 2 x 2 fine ones added together, which keeps the stencil and carries the weights of the surface
 * and of cloth to every level. The sums are halved, since piecewise constant interpolation makes a coarse level twice
 * too stiff (Shao, Huang and Michels 2022). */
#ifndef LIQUID_MULTIGRID_H
#define LIQUID_MULTIGRID_H

#include "base/compute.h"
#include "geometry/spatial/line_map.h"

/* (A x) of a cell = leak x + the sum, over its six neighbours, of link (x - their x). A cell with no leak and no link
 * is not in the system, and its x is 0. */
typedef struct {
    wide link[3]; /* to the lower neighbour on each axis */
    wide leak;
    wide inverse; /* of the diagonal; multigrid_prepare works it out */
} system_line;

typedef struct {
    int32_t next[SIDES];
    int32_t parent; /* 2 x the coarse line, plus 1 in its upper half */
} line_family;

typedef struct {
    int32_t line[2][2][2]; /* by z, y and x */
} line_children;

/* Lines are coloured like a chessboard. Each chunk has its red ones first, so every pass gives a thread the same
 * region. */
typedef struct {
    line_map map;
    LIST(int32_t) first_black; /* by chunk */
    LIST(system_line) system;
    LIST(line_family) family;
    LIST(line_children) children;
    LIST(wide) wanted, found; /* the cycle approximates `found` = A⁻¹ `wanted` */
} multigrid_level;

enum { MULTIGRID_MOST_LEVELS = 13, SOLVER_GRAIN = 512 };

typedef struct {
    multigrid_level levels[MULTIGRID_MOST_LEVELS];
    int level_count;
} multigrid;

bool multigrid_init(multigrid *grids, const int cells[3]);
void multigrid_free(multigrid *grids);

/* Lays out every level for these lines, in any order, which the finest level's map then numbers. The caller goes on to
 * write the link and leak of each. False if memory ran out. */
bool multigrid_lay_out(multigrid *grids, const line_place *places, int count, const compute *cpu);

/* Makes the coarse systems from the finest. */
void multigrid_prepare(multigrid *grids, const compute *cpu);

/* One V-cycle on the finest level's `wanted`, from a `found` of zero. It is symmetric and positive. */
void multigrid_cycle(multigrid *grids, const compute *cpu);

/* Line 0, which stands for all that are absent, is counted. */
INLINE int multigrid_line_count(const multigrid_level *level) { return level->map.places.count; }

/* The links of a line's cells to their neighbours on one side. */
INLINE wide multigrid_link(const multigrid_level *level, int line, int side) {
    const system_line *system = level->system.at;
    wide own = system[line].link[side / 2];
    return side & 1 ? line_beside(side, own, system[level->family.at[line].next[side]].link[side / 2]) : own;
}

/* Asks for what a later line will read of itself and its neighbours, which in a large system is not in the cache. */
INLINE void multigrid_fetch_ahead(const multigrid_level *level, const wide *x, int line) {
    enum { AHEAD = 12 };
    const int later = int_min(line + AHEAD, multigrid_line_count(level) - 1);
    const int32_t *next = level->family.at[later].next;
    __builtin_prefetch(&level->system.at[later].link[0]);
    __builtin_prefetch(&level->system.at[later].link[2]);
    __builtin_prefetch(&level->system.at[later].inverse);
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        __builtin_prefetch(&level->system.at[next[2 * axis + 1]].link[axis]);
        __builtin_prefetch(&x[next[2 * axis + 1]]);
    }
}

/* One line of A x. Written in differences, so that a large pressure does not round away a small gradient. */
INLINE wide multigrid_product(const multigrid_level *level, const wide *x, int line) {
    const int32_t *next = level->family.at[line].next;
    wide own = x[line], sum = level->system.at[line].leak * own;
    UNROLLED for (int side = 0; side < SIDES; side++) sum +=
        multigrid_link(level, line, side) * (own - line_beside(side, own, x[next[side]]));
    return sum;
}

/* ---- Kernels, over the lines of `level` ---- */

typedef struct {
    multigrid_level *level; /* the finer one is at level - 1, and the coarser at level + 1 */
    bool black, backwards;  /* multigrid_smooth, whose chunks are SOLVER_GRAIN long */
} multigrid_pass;

KERNEL_DECLARE(multigrid_coarsen);
KERNEL_DECLARE(multigrid_invert);
KERNEL_DECLARE(multigrid_smooth);
KERNEL_DECLARE(multigrid_restrict);
KERNEL_DECLARE(multigrid_prolong);

#endif
