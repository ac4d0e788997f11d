#include "liquid/pressure/ripples.h"

void ripple_scratch_free(ripple_scratch *scratch) {
    blur_free(&scratch->blur);
    list_free(&scratch->weight);
    for (int axis = 0; axis < 3; axis++) list_free(&scratch->velocity[axis]);
}

bool ripples_damp(const liquid_params *params, const liquid_step *step, liquid_grid *grid, ripple_scratch *scratch) {
    const float gravity = vec3_length(params->gravity);
    if (gravity == 0) return true;
    const int lines = grid_line_count(grid);
    ripple_pass pass = {.grid = grid,
                        .scratch = scratch,
                        .rate = step->dt * sqrtf(gravity / (float)params->cell),
                        .from_pascals = 1 / liquid_pascals(params, step),
                        .fall = gravity * step->dt};
    cell_field *const fields[] = {&scratch->weight, &scratch->velocity[0], &scratch->velocity[1],
                                  &scratch->velocity[2]};
    const int count = 1 + grid->box.dimensions;
    for (int i = 0; i < count; i++)
        if (!list_renew(fields[i], lines)) return false;
    if (!blur_lay_out(&scratch->blur, grid) || !kernel_try_for(step->cpu, lines, GRID_GRAIN, ripples_read_grid, &pass))
        return false;
    blur_fields(&scratch->blur, fields, count, 1, step->cpu);
    return kernel_try_for(step->cpu, lines, GRID_GRAIN, ripples_press, &pass);
}
