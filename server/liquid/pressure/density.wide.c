#include "liquid/pressure/density.h"

/* ε. A correction reaches about 1 / √ε cells. Tuned by eye: less reaches further, and converges more slowly where
 * there is no free surface. */
static const float DENSITY_REGULARIZATION = 1e-3F;

void KERNEL(density_assemble)(void *context, int begin, int end) {
    const density_pass pass = *(const density_pass *)context;
    const liquid_grid *grid = pass.grid;
    const multigrid_level *level = pcg_finest(pass.system);
    for (const grid_line *line = grid->lines.at + begin; line < grid->lines.at + end; line++) {
        grid_fetch_ahead(grid, line);
        if (!line->liquid) continue;
        poisson_row row = {0};
        UNROLLED for (int side = 0; side < SIDES; side++) {
            const poisson_face face = poisson_face_of(grid, line, side);
            poisson_add_face(&row, side, &face, grid_cut(grid, line)->aperture[side]);
        }
        const wide_int is_liquid = wide_mask(line->liquid);
        matrix_line *matrix = &level->matrix.at[line->pcg_line];
        UNROLLED for (int axis = 0; axis < 3; axis++) matrix->link[axis] = row.link[axis];
        matrix->extra_diagonal = wide_keep(is_liquid, row.to_air + DENSITY_REGULARIZATION);
        const wide share = wide_min(pass.share * line->agitation, wide_splat(1));
        level->rhs.at[line->pcg_line] = wide_keep(is_liquid, share * poisson_excess(line, &row));
        pass.system->solution.at[line->pcg_line] = wide_zero();
    }
}

void KERNEL(density_apply)(void *context, int begin, int end) {
    const density_pass pass = *(const density_pass *)context;
    const liquid_grid *grid = pass.grid;
    const wide *potential = pass.system->solution.at;
    for (grid_line *line = grid->lines.at + begin; line < grid->lines.at + end; line++) {
        grid_fetch_ahead(grid, line);
        if (!line->liquid) continue;
        const wide own = potential[line->pcg_line];
        UNROLLED for (int side = 0; side < SIDES; side++) {
            const poisson_face face = poisson_face_of(grid, line, side);
            const wide outwards = poisson_outward_difference(grid, line, side, &face, potential, own, wide_zero());
            line->displacement[side] = side & 1 ? outwards : -outwards;
        }
    }
}
