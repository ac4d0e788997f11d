#include "liquid/transfer/extrapolate.h"

void extrapolate_faces(liquid_grid *grid, const compute *cpu) {
    const int lines = grid_line_count(grid);
    kernel_for(cpu, lines, GRID_GRAIN, extrapolate_propose, grid);
    kernel_for(cpu, lines, GRID_GRAIN, extrapolate_commit, grid);
    kernel_for(cpu, lines, GRID_GRAIN, extrapolate_propose, grid);
    kernel_for(cpu, lines, GRID_GRAIN, extrapolate_publish, grid);
}
