#include "liquid/transfer/residual.h"

#include "liquid/transfer/to_grid.h"

/* Every cell is shown as liquid, with no displacement and no clump, so that each particle simply samples it. */
void KERNEL(residual_publish)(void *context, int begin, int end) {
    const residual_pass *pass = context;
    for (int index = begin; index < end; index++) {
        wide velocity[SIDES];
        const wide none[SIDES] = {0};
        UNROLLED for (int axis = 0; axis < 3; axis++) to_grid_velocities(pass->grid, index, axis, velocity + 2 * axis);
        grid_lay_out_by_cell(velocity, wide_zero(), pass->samples[index].velocity);
        grid_lay_out_by_cell(none, wide_splat(1), pass->samples[index].displacement);
    }
}
