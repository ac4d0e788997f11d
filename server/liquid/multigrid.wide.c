#include "liquid/multigrid.h"

static const float COARSE_SHARE = 0.5F;

/* Two fine lines in a row, as one coarse line. */
INLINE wide pair_up(const wide halves[2]) { return wide_evens(halves[0], halves[1]) + wide_odds(halves[0], halves[1]); }

void KERNEL(multigrid_coarsen)(void *context, int begin, int end) {
    const multigrid_pass *pass = context;
    const system_line *fine = pass->level[-1].system.at;
    for (int line = int_max(begin, 1); line < end; line++) {
        const line_children *children = &pass->level->children.at[line];
        wide leak[2], link[3][2]; /* only the links on a coarse cell's low sides leave it */
        UNROLLED for (int x = 0; x < 2; x++) {
            const system_line *low = &fine[children->line[0][0][x]], *up = &fine[children->line[0][1][x]];
            const system_line *back = &fine[children->line[1][0][x]], *far = &fine[children->line[1][1][x]];
            leak[x] = low->leak + up->leak + back->leak + far->leak;
            link[0][x] = low->link[0] + up->link[0] + back->link[0] + far->link[0];
            link[1][x] = low->link[1] + back->link[1];
            link[2][x] = low->link[2] + up->link[2];
        }
        system_line *coarse = &pass->level->system.at[line];
        coarse->leak = COARSE_SHARE * pair_up(leak);
        coarse->link[0] = COARSE_SHARE * wide_evens(link[0][0], link[0][1]);
        coarse->link[1] = COARSE_SHARE * pair_up(link[1]);
        coarse->link[2] = COARSE_SHARE * pair_up(link[2]);
    }
}

void KERNEL(multigrid_invert)(void *context, int begin, int end) {
    const multigrid_pass *pass = context;
    for (int line = int_max(begin, 1); line < end; line++) {
        wide diagonal = pass->level->system.at[line].leak;
        UNROLLED for (int side = 0; side < SIDES; side++) diagonal += multigrid_link(pass->level, line, side);
        pass->level->system.at[line].inverse = wide_keep(wide_positive(diagonal), 1 / diagonal);
    }
}

/* Lines of one colour do not touch. Within a line, the even cells go first and then the odd, or the reverse. */
void KERNEL(multigrid_smooth)(void *context, int begin, int end) {
    const multigrid_pass *pass = context;
    const multigrid_level level = *pass->level; /* a copy, whose pointers no store can change */
    wide *x = level.found.at;
    const wide_int early = wide_mask(pass->backwards ? 0xaa : 0x55);
    const int first_black = level.first_black.at[begin / SOLVER_GRAIN];
    for (int line = pass->black ? first_black : int_max(begin, 1), last = pass->black ? end : first_black; line < last;
         line++) {
        multigrid_fetch_ahead(&level, x, line);
        const int32_t *next = level.family.at[line].next;
        wide fixed = level.wanted.at[line], own = x[line], before = x[next[SIDE_X_LOW]], after = x[next[SIDE_X_HIGH]];
        UNROLLED for (int side = SIDE_Y_LOW; side < SIDES; side++) fixed +=
            multigrid_link(&level, line, side) * x[next[side]];
        wide to_previous = multigrid_link(&level, line, SIDE_X_LOW),
             to_next = multigrid_link(&level, line, SIDE_X_HIGH);
        UNROLLED for (int turn = 0; turn < 2; turn++) {
            wide balanced = (fixed + (to_previous * wide_previous(before, own) + to_next * wide_next(own, after))) *
                            level.system.at[line].inverse;
            own = turn == 0 ? wide_select(early, balanced, own) : wide_select(early, own, balanced);
        }
        x[line] = own;
    }
}

INLINE void fetch_line(const multigrid_level *level, int line) {
    __builtin_prefetch(&level->system.at[line].link[0]);
    __builtin_prefetch(&level->system.at[line].link[2]);
    __builtin_prefetch(&level->family.at[line]);
    __builtin_prefetch(&level->wanted.at[line]);
    __builtin_prefetch(&level->found.at[line]);
}

/* Sums the finer level's residual. */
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
            if (child) residual[i & 1] += fine.wanted.at[child] - multigrid_product(&fine, fine.found.at, child);
        }
        pass->level->wanted.at[line] = pair_up(residual);
        pass->level->found.at[line] = wide_zero();
    }
}

/* Adds the coarser level's correction. Cells outside the system get it too, and lose it when they are smoothed. */
void KERNEL(multigrid_prolong)(void *context, int begin, int end) {
    const multigrid_pass *pass = context;
    const char *coarse = (const char *)pass->level[1].found.at;
    const line_family *family = pass->level->family.at;
    wide *found = pass->level->found.at;
    for (int line = int_max(begin, 1); line < end; line++) {
        quad half;
        memcpy(&half, coarse + family[line].parent * sizeof half, sizeof half);
        found[line] += (wide){half[0], half[0], half[1], half[1], half[2], half[2], half[3], half[3]};
    }
}
