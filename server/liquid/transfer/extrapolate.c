#include "liquid/transfer/extrapolate.h"

void extrapolate_faces(liquid_grid *grid, float dt_over_cell, const compute *cpu) {
    extrapolate_pass pass = {grid, dt_over_cell};
    const int lines = grid_line_count(grid);
    kernel_for(cpu, lines, GRID_GRAIN, extrapolate_propose, &pass);
    kernel_for(cpu, lines, GRID_GRAIN, extrapolate_commit, grid);
    kernel_for(cpu, lines, GRID_GRAIN, extrapolate_propose, &pass);
    kernel_for(cpu, lines, GRID_GRAIN, extrapolate_publish, grid);
}
