#include "liquid/tension.h"

enum { SMOOTHINGS = 2 }; /* each adds half a cell² of variance along every axis */

bool tension_find_curvature(liquid *water, const compute *cpu) {
    int lines = grid_line_count(&water->grid);
    for (int i = 0; i < 4; i++)
        if (!list_renew(&water->smoothed[i], lines)) return false;
    tension_pass pass = {
        &water->grid, water->smoothed[3].at, {water->smoothed[0].at, water->smoothed[1].at, water->smoothed[2].at}, 0};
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
