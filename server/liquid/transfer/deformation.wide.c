#include "liquid/transfer/deformation.h"

#include "liquid/grid/velocity_gradient.h"

/* A cell is fully agitated under a head of one over this, in cells. Tuned by eye: more disturbs gentler flows. */
static const float AGITATION_GAIN = 4;

void KERNEL(deformation_measure)(void *context, int begin, int end) {
    const deformation_pass *pass = context;
    const liquid_params *params = pass->params;
    const liquid_grid *grid = pass->grid;
    const float dt_over_cell = pass->step->dt / (float)params->cell, most = MOST_CHORD_STRAIN / dt_over_cell;
    const float speed = liquid_fall_speed(params);
    const float by_strain = AGITATION_GAIN / speed, by_pressure = by_strain / ((float)params->def->density * speed);
    for (grid_line *line = grid->lines.at + begin; line < grid->lines.at + end; line++) {
        if (!line->liquid) continue;
        const line_gradient gradient = line_gradient_of(grid, line);
        const wide(*of)[3] = gradient.of;
        wide minors = wide_zero(), strain_squared = wide_zero(), spin_squared = wide_zero(), spin[3];
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            const int next = (axis + 1) % 3;
            minors += of[axis][next] * of[next][axis] - of[axis][axis] * of[next][next];
            const wide shear = (of[next][axis] + of[axis][next]) / 2, turn = (of[next][axis] - of[axis][next]) / 2;
            spin[(axis + 2) % 3] = turn;
            spin_squared += turn * turn;
            strain_squared += of[axis][axis] * of[axis][axis] / 2 + shear * shear;
        }
        const wide straining = wide_sqrt(strain_squared), turning = wide_sqrt(spin_squared);
        const wide rigid_share = wide_max(turning - straining, wide_zero()) / (turning + GRID_TINY_WEIGHT);
        UNROLLED for (int axis = 0; axis < 3; axis++) line->spin[axis] = rigid_share * spin[axis];
        line->chord_divergence = wide_keep(wide_mask(line->liquid), wide_clamp(dt_over_cell * minors, -most, most));
        const wide stirred = 2 * by_strain * straining + by_pressure * wide_abs(line->pressure);
        line->agitation = wide_max(wide_min(stirred, wide_splat(1)), straining / speed);
    }
}
