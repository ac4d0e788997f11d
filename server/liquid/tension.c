#include "liquid/tension.h"

enum { SMOOTHINGS = 2 }; /* each adds half a cell² of variance along every axis */

/* The smoothing passes the fraction to and fro an even number of times, so it ends where it began, beside the normals.
 */
enum { FRACTION = 3 };

/* The smoothed fractions at about 2 cells and 0.7 cells outside a flat surface. */
static const float FURTHEST_STRAY = 0.03F, NEAREST_STRAY = 0.25F;
static const float DRAWN_BACK = 0.1F; /* cells in a capillary step */

bool tension_find_curvature(liquid *water, const compute *cpu) {
    int lines = grid_line_count(&water->grid);
    for (int i = 0; i < 4; i++)
        if (!list_renew(&water->smoothed[i], lines)) return false;
    tension_pass pass = {&water->grid,
                         water->smoothed[FRACTION].at,
                         {water->smoothed[0].at, water->smoothed[1].at, water->smoothed[2].at},
                         0};
    kernel_for(cpu, lines, GRID_GRAIN, tension_take_fraction, &pass);
    for (int round = 0; round < SMOOTHINGS * water->grid.box.dimensions; round++) {
        pass.axis = round % water->grid.box.dimensions;
        kernel_for(cpu, lines, GRID_GRAIN, tension_smooth, &pass);
        wide *smoothed = pass.out[0];
        pass.out[0] = pass.fraction;
        pass.fraction = smoothed;
    }
    kernel_for(cpu, lines, GRID_GRAIN, tension_find_normals, &pass);
    kernel_for(cpu, lines, GRID_GRAIN, tension_diverge, &pass);
    return true;
}

void tension_draw_strays(liquid *water, const liquid_step *step) {
    const particles *all = &water->particles;
    const float drawn =
        DRAWN_BACK * step->dt / (float)liquid_def_capillary_step(water->params.def, water->grid.box.cell);
    for (int i = 0; i < all->count; i++) {
        if (!(all->flags[i] & PARTICLE_SUBGRID)) continue;
        int cell = grid_cell_at(&water->grid, vec3_load(all->position, i)), line = cell / LANES,
            lane = grid_lane_of(cell);
        float fraction = water->smoothed[FRACTION].at[line][lane];
        if (fraction < FURTHEST_STRAY || fraction > NEAREST_STRAY) continue;
        vec3 target = vec3_load(all->target, i);
        for (int axis = 0; axis < 3; axis++) target[axis] -= drawn * water->smoothed[axis].at[line][lane];
        vec3_store(all->target, i, quad_clamp(target, water->params.within_walls.low, water->params.within_walls.high));
    }
}
