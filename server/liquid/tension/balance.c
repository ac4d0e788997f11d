#include "liquid/tension/balance.h"

#include "liquid/pressure/poisson.h"
#include "math/union_find.h"

void balance_scratch_free(balance_scratch *scratch) {
    list_free(&scratch->first_span);
    list_free(&scratch->starts);
    list_free(&scratch->parents);
    list_free(&scratch->sums);
}

/* The span of a liquid cell. */
static int span_of(const balance_scratch *scratch, int cell) {
    const unsigned up_to_it = (2U << grid_lane_of(cell)) - 1;
    return scratch->first_span.at[cell / LANES] + __builtin_popcount(scratch->starts.at[cell / LANES] & up_to_it) - 1;
}

static bool number_spans(const liquid_grid *grid, balance_scratch *scratch) {
    const int lines = grid_line_count(grid);
    if (!list_renew(&scratch->first_span, lines) || !list_renew(&scratch->starts, lines)) return false;
    int count = 0;
    for (int index = 0; index < lines; index++) {
        const grid_line *line = &grid->lines.at[index];
        scratch->first_span.at[index] = count;
        scratch->starts.at[index] = line->liquid & ~(line->liquid << 1 & grid_joined(line, SIDE_X_LOW));
        count += __builtin_popcount(scratch->starts.at[index]);
    }
    if (!list_renew(&scratch->parents, count) || !list_renew(&scratch->sums, count)) return false;
    for (int span = 0; span < count; span++) {
        scratch->parents.at[span] = span;
        scratch->sums.at[span] = (drop_sums){0};
    }
    return true;
}

/* Of the faces between two spans, only the first needs to be looked at. */
static void join_spans(const liquid_grid *grid, const balance_scratch *scratch, int index) {
    const grid_line *line = &grid->lines.at[index];
    for (int low = 0; low < 2 * grid->box.dimensions; low += 2) {
        const unsigned shared = line->liquid & grid_beside_liquid(grid, line, low);
        const unsigned firsts =
            low == SIDE_X_LOW ? 1 : ~(shared << 1) | scratch->starts.at[index] | scratch->starts.at[line->next[low]];
        for (unsigned cells = shared & firsts; cells; cells &= cells - 1) {
            const int cell = index * LANES + __builtin_ctz(cells);
            union_find_join(scratch->parents.at, span_of(scratch, cell),
                            span_of(scratch, grid_cell_beside(grid, cell, low)));
        }
    }
}

/* The cells of a span, given its first among the starts that are left. */
static unsigned span_cells(const grid_line *line, unsigned starts) {
    const unsigned later = starts & (starts - 1);
    return line->liquid & ((later & -later) - (starts & -starts));
}

static void add_line(const liquid_grid *grid, const balance_scratch *scratch, int index) {
    const grid_line *line = &grid->lines.at[index];
    wide push[3] = {0}, mass[3] = {wide_splat(1), wide_splat(1), wide_splat(1)};
    unsigned touching = grid_touching(grid, line);
    for (int side = 0; side < 2 * grid->box.dimensions; side++) {
        touching |= line->blocked[side] | line->edge[side];
        if (!line->at_surface) continue;
        const poisson_face face = poisson_face_of(grid, line, side);
        const wide_int to_air = wide_positive(face.to_air);
        push[side / 2] += wide_keep(to_air, side & 1 ? face.curvature : -face.curvature);
        mass[side / 2] += wide_keep(to_air, 1 / wide_max(face.to_air, wide_splat(1)) - 0.5F);
    }
    int span = scratch->first_span.at[index];
    for (unsigned starts = scratch->starts.at[index]; starts; starts &= starts - 1, span++) {
        const unsigned cells = span_cells(line, starts);
        drop_sums *drop = &scratch->sums.at[union_find_root(scratch->parents.at, span)];
        for (int axis = 0; axis < grid->box.dimensions; axis++) {
            drop->push[axis] += wide_sum(wide_keep(wide_mask(cells), push[axis]));
            drop->mass[axis] += wide_sum(wide_keep(wide_mask(cells), mass[axis]));
        }
        drop->is_held |= (cells & touching) != 0;
    }
}

static void push_back(liquid_grid *grid, const balance_scratch *scratch, int index, float capillary) {
    grid_line *line = &grid->lines.at[index];
    int span = scratch->first_span.at[index];
    for (unsigned starts = scratch->starts.at[index]; starts; starts &= starts - 1, span++) {
        const drop_sums *drop = &scratch->sums.at[union_find_root(scratch->parents.at, span)];
        if (drop->is_held) continue;
        for (int axis = 0; axis < grid->box.dimensions; axis++) {
            ASSERT(!(drop->mass[axis] <= 0));
            const wide change = wide_keep(wide_mask(span_cells(line, starts)),
                                          wide_splat(capillary * drop->push[axis] / drop->mass[axis]));
            line->velocity[2 * axis] += change;
            line->velocity[2 * axis + 1] += change;
        }
    }
}

bool balance_drops(const liquid_params *params, const liquid_step *step, liquid_grid *grid, balance_scratch *scratch) {
    if (!number_spans(grid, scratch)) return false;
    const int lines = grid_line_count(grid);
    for (int index = 1; index < lines; index++)
        if (grid->lines.at[index].liquid) join_spans(grid, scratch, index);
    if (host_has_stopped()) return false;
    for (int index = 1; index < lines; index++)
        if (grid->lines.at[index].liquid) add_line(grid, scratch, index);
    for (int index = 1; index < lines; index++)
        push_back(grid, scratch, index, liquid_capillary_pressure(params, step));
    return true;
}
