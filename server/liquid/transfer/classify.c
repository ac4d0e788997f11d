#include "liquid/transfer/classify.h"

#include "liquid/transfer/deformation.h"

/* The two copies of a joined face are equal, if any particle has weight on it. The comparisons let a NaN pass. */
static void check_copies_agree(const liquid_grid *grid) {
    for (int index = 1; index < grid_line_count(grid); index++) UNROLLED for (int low = 0; low < SIDES; low += 2) {
            const grid_line *line = &grid->lines.at[index], *below = &grid->lines.at[line->next[low]];
            const unsigned shared = line->liquid & grid_beside_liquid(grid, line, low) &
                                    line_bits_beside(low, grid_joined(line, low + 1), grid_joined(below, low + 1));
            if (!shared) continue;
            const wide own = line->velocity[low];
            const wide other = line_beside(low, line->velocity[low + 1], below->velocity[low + 1]);
            const wide_int has_weight = wide_positive(grid->transfers.at[index].weight[grid_face_lane(low)]);
            ASSERT(!(shared & wide_bits(has_weight & wide_positive(wide_abs(own - other)))));
        }
}

bool classify_cells(const liquid_params *params, const liquid_step *step, liquid_grid *grid) {
    classify_pass pass = {params, step, grid};
    if (!kernel_try_for(step->cpu, grid_line_count(grid), GRID_GRAIN, classify_lines, &pass)) return false;
    if (CHECKED_BUILD) check_copies_agree(grid);
    return kernel_try_for(step->cpu, grid_line_count(grid), GRID_GRAIN, deformation_measure,
                          (&(deformation_pass){params, step, grid}));
}
