#include "liquid/transfer/residual.h"

#include "liquid/transfer/to_particles.h"

bool residual_measure(const liquid_params *params, const liquid_step *step, const liquid_grid *grid, particles *all,
                      residual_scratch *scratch) {
    ASSERT(step->residual_share > 0 && step->residual_share <= 1 && !all->has_targets);
    const int lines = grid_line_count(grid);
    if (!list_renew(scratch, lines)) return false;
    liquid_grid before = *grid;
    before.transfers.at = scratch->at;
    return kernel_try_for(step->cpu, lines, GRID_GRAIN, residual_publish, (&(residual_pass){grid, scratch->at})) &&
           kernel_try_for(step->cpu, all->tiles.count, 1, to_particles_find_residuals,
                          (&(to_particles_pass){params, step, &before, all}));
}
