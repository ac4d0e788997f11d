#include "liquid/pcg/multigrid.h"

static const float COARSE_SHARE = 0.5F; /* the half in Pᵀ L P / 2 */

/* Sums pairs of cells along x, which makes one coarse line of two fine ones. */
INLINE wide pair_up(const wide halves[2]) { return wide_evens(halves[0], halves[1]) + wide_odds(halves[0], halves[1]); }

void KERNEL(multigrid_coarsen)(void *context, int begin, int end) {
    const multigrid_pass *pass = context;
    const matrix_line *fine = pass->level[-1].matrix.at;
    for (int line = int_max(begin, 1); line < end; line++) {
        const line_children *children = &pass->level->children.at[line];
        wide extra_diagonal[2],
            link[3][2]; /* links inside a coarse cell cancel, so only those on its low sides count */
        UNROLLED for (int x = 0; x < 2; x++) {
            const matrix_line *low = &fine[children->line[0][0][x]], *up = &fine[children->line[0][1][x]];
            const matrix_line *back = &fine[children->line[1][0][x]], *far = &fine[children->line[1][1][x]];
            extra_diagonal[x] = low->extra_diagonal + up->extra_diagonal + back->extra_diagonal + far->extra_diagonal;
            link[0][x] = low->link[0] + up->link[0] + back->link[0] + far->link[0];
            link[1][x] = low->link[1] + back->link[1];
            link[2][x] = low->link[2] + up->link[2];
        }
        matrix_line *coarse = &pass->level->matrix.at[line];
        coarse->extra_diagonal = COARSE_SHARE * pair_up(extra_diagonal);
        coarse->link[0] = COARSE_SHARE * wide_evens(link[0][0], link[0][1]);
        coarse->link[1] = COARSE_SHARE * pair_up(link[1]);
        coarse->link[2] = COARSE_SHARE * pair_up(link[2]);
    }
}

void KERNEL(multigrid_invert)(void *context, int begin, int end) {
    const multigrid_pass *pass = context;
    for (int line = int_max(begin, 1); line < end; line++) {
        wide diagonal = pass->level->matrix.at[line].extra_diagonal;
        UNROLLED for (int side = 0; side < SIDES; side++) diagonal += multigrid_link(pass->level, line, side);
        pass->level->matrix.at[line].inverse_diagonal = wide_keep(wide_positive(diagonal), 1 / diagonal);
    }
}

/* Lines of one colour do not touch, so they are independent. Within a line the even cells are updated first and then
 * the odd ones, or the reverse if `backwards`. */
void KERNEL(multigrid_smooth)(void *context, int begin, int end) {
    const multigrid_pass *pass = context;
    const multigrid_level level = *pass->level; /* a copy, whose pointers no store can change */
    wide *x = level.solution.at;
    const wide_int early = wide_mask(pass->backwards ? 0xaa : 0x55);
    const int first_black = level.first_black.at[begin / PCG_GRAIN];
    for (int line = pass->black ? first_black : int_max(begin, 1), last = pass->black ? end : first_black; line < last;
         line++) {
        multigrid_fetch_ahead(&level, x, line);
        const int32_t *next = level.relatives.at[line].next;
        wide known_terms = level.rhs.at[line], own = x[line], before = x[next[SIDE_X_LOW]],
             after = x[next[SIDE_X_HIGH]];
        UNROLLED for (int side = SIDE_Y_LOW; side < SIDES; side++) known_terms +=
            multigrid_link(&level, line, side) * x[next[side]];
        wide to_previous = multigrid_link(&level, line, SIDE_X_LOW),
             to_next = multigrid_link(&level, line, SIDE_X_HIGH);
        UNROLLED for (int turn = 0; turn < 2; turn++) {
            wide updated =
                (known_terms + (to_previous * wide_previous(before, own) + to_next * wide_next(own, after))) *
                level.matrix.at[line].inverse_diagonal;
            own = turn == 0 ? wide_select(early, updated, own) : wide_select(early, own, updated);
        }
        x[line] = own;
    }
}

INLINE void fetch_line(const multigrid_level *level, int line) {
    __builtin_prefetch(&level->matrix.at[line].link[0]);
    __builtin_prefetch(&level->matrix.at[line].link[2]);
    __builtin_prefetch(&level->relatives.at[line]);
    __builtin_prefetch(&level->rhs.at[line]);
    __builtin_prefetch(&level->solution.at[line]);
}

/* Sets the level's right-hand side to Pᵀ of the finer level's residual, and its solution to zero. */
void KERNEL(multigrid_restrict)(void *context, int begin, int end) {
    const multigrid_pass *pass = context;
    const multigrid_level fine = pass->level[-1];
    for (int line = int_max(begin, 1); line < end; line++) {
        const line_children *children = &pass->level->children.at[line];
        const line_children *later = &pass->level->children.at[int_min(line + 2, end - 1)];
        wide residual[2] = {wide_zero(), wide_zero()};
        UNROLLED for (int i = 0; i < 8; i++) {
            int child = children->line[i >> 2][i >> 1 & 1][i & 1];
            fetch_line(&fine, later->line[i >> 2][i >> 1 & 1][i & 1]);
            if (child) residual[i & 1] += fine.rhs.at[child] - multigrid_product(&fine, fine.solution.at, child);
        }
        pass->level->rhs.at[line] = pair_up(residual);
        pass->level->solution.at[line] = wide_zero();
    }
}

/* Adds P of the coarser level's solution. Cells outside the system get it too, and the smoother sets them back to 0. */
void KERNEL(multigrid_prolong)(void *context, int begin, int end) {
    const multigrid_pass *pass = context;
    const char *coarse = (const char *)pass->level[1].solution.at;
    const line_relatives *relatives = pass->level->relatives.at;
    wide *solution = pass->level->solution.at;
    for (int line = int_max(begin, 1); line < end; line++) {
        quad half;
        memcpy(&half, coarse + relatives[line].parent * sizeof half, sizeof half);
        solution[line] += (wide){half[0], half[0], half[1], half[1], half[2], half[2], half[3], half[3]};
    }
}
