#include "liquid/transfer/to_particles.h"

bool to_particles_transfer(const liquid_params *params, const liquid_step *step, const liquid_grid *grid,
                           particles *all) {
    ASSERT(!all->has_targets); /* the last step ended with a sort */
    to_particles_pass pass = {params, step, grid, all};
    all->has_targets = kernel_try_for(step->cpu, all->tiles.count, 1, to_particles_gather, &pass);
    return all->has_targets;
}
