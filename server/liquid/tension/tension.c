#include "liquid/tension/tension.h"

enum { SMOOTHINGS = 2 }; /* along each axis; each adds half a cell² of variance */

/* Particles are attracted where c is between these: from about 2 cells to 0.7 cells outside a flat free surface.
 * Tuned by eye: a wider band also captures true spray. */
static const float FURTHEST_ATTRACTED = 0.03F, NEAREST_ATTRACTED = 0.25F;

/* Cells in a capillary step (liquid_def_capillary_step). Tuned by eye: more gathers a drop's particles sooner, and
 * moves them further without a force. */
static const float ATTRACTION_SPEED = 0.1F;

void tension_scratch_free(tension_scratch *scratch) {
    list_free(&scratch->smoothed);
    for (int axis = 0; axis < 3; axis++) list_free(&scratch->normal[axis]);
}

bool tension_find_curvature(liquid_grid *grid, tension_scratch *scratch, const compute *cpu) {
    const int lines = grid_line_count(grid), dimensions = grid->box.dimensions;
    if (!list_renew(&scratch->smoothed, lines)) return false;
    for (int axis = 0; axis < 3; axis++)
        if (!list_renew(&scratch->normal[axis], lines)) return false;
    /* The smoothing alternates between two arrays. The second is that of the normals' x, which are not yet needed. */
    tension_pass pass = {.grid = grid,
                         .fraction = scratch->smoothed.at,
                         .smoother = scratch->normal[0].at,
                         .normal = {scratch->normal[0].at, scratch->normal[1].at, scratch->normal[2].at}};
    kernel_for(cpu, lines, GRID_GRAIN, tension_rescale_fraction, &pass);
    for (int round = 0; round < SMOOTHINGS * dimensions; round++) {
        pass.axis = round % dimensions;
        kernel_for(cpu, lines, GRID_GRAIN, tension_smooth, &pass);
        wide *smoother = pass.smoother;
        pass.smoother = pass.fraction;
        pass.fraction = smoother;
    }
    ASSERT(pass.fraction == scratch->smoothed.at); /* the number of rounds is even */
    kernel_for(cpu, lines, GRID_GRAIN, tension_find_normals, &pass);
    kernel_for(cpu, lines, GRID_GRAIN, tension_write_curvature, &pass);
    return true;
}

void tension_attract_subgrid(const liquid_params *params, const liquid_step *step, const liquid_grid *grid,
                             const tension_scratch *scratch, particles *all) {
    ASSERT(all->has_targets && scratch->smoothed.count == grid_line_count(grid));
    const float distance = ATTRACTION_SPEED * step->dt / (float)liquid_def_capillary_step(params->def, params->cell);
    for (int i = 0; i < all->count; i++) {
        if (!(all->flags[i] & PARTICLE_SUBGRID)) continue;
        const int cell = grid_cell_at(grid, vec3_load(all->position, i)), line = cell / LANES,
                  lane = grid_lane_of(cell);
        const float smoothed = scratch->smoothed.at[line][lane];
        if (smoothed < FURTHEST_ATTRACTED || smoothed > NEAREST_ATTRACTED) continue;
        vec3 target = vec3_load(all->target, i);
        for (int axis = 0; axis < 3; axis++) target[axis] -= distance * scratch->normal[axis].at[line][lane];
        vec3_store(all->target, i, quad_clamp(target, params->within_walls.low, params->within_walls.high));
    }
}
