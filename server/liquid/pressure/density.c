#include "liquid/pressure/density.h"

/* The share of the excess that is removed in a fall time. Tuned by eye: more keeps the volume better, and turns more
 * of the particles' noise into jitter. */
static const float DENSITY_RATE = 1.35F;

/* Cells. Tuned by eye: the displacement only has to keep up with the particles' drift, so it is solved roughly. */
static const float DENSITY_TOLERANCE = 1e-3F;

/* Tuned by eye: more cost time, and spread a correction further. */
enum { MOST_DENSITY_ITERATIONS = 2 };

int density_project(const liquid_params *params, const liquid_step *step, liquid_grid *grid, poisson_system *system) {
    density_pass pass = {grid, &system->pcg, float_min(DENSITY_RATE * step->dt / params->fall_time, 1)};
    const pcg_goal goal = {.tolerance = DENSITY_TOLERANCE, .most_iterations = MOST_DENSITY_ITERATIONS};
    kernel_for(step->cpu, grid_line_count(grid), GRID_GRAIN, density_assemble, &pass);
    const pcg_result result = pcg_solve(&system->pcg, NULL, &goal, step->cpu);
    kernel_for(step->cpu, grid_line_count(grid), GRID_GRAIN, density_apply, &pass);
    return result.iterations;
}
