#include "liquid/tension/tension.h"

/* The volume fraction (1 − d)² / 2 of a cell whose centre is d = 1/2 cell outside a flat free surface, and that of
 * one as far inside. Beyond these, φ says nothing more about that surface, and varies with the particles' noise. */
static const float EMPTY_FRACTION = 0.125F, FULL_FRACTION = 0.875F;

static const float TIGHTEST_CURVATURE = 1; /* 1/cell: the grid resolves no more */

/* β. Tuned by eye: more damps short ripples, and makes the curvature depend more on where the grid lies. */
static const float THRESHOLD_SHARE = 0.15F;

/* K, in 1/cell. Smoothing to a variance of 1 cell² moves a surface inwards by κ h / 2 cells, and leaves c a slope of
 * 0.365 a cell. So K = 2 / 0.365. */
static const float CURVATURE_PER_FRACTION = 5.5F;

static const float TINY_GRADIENT_SQUARED = 1e-8F; /* a guard, where c is uniform */

/* A field in the cell on one side, or `mirrored` if the face between them is not joined. */
INLINE wide beside(const liquid_grid *grid, const wide *field, int index, int side, wide mirrored) {
    const grid_line *line = &grid->lines.at[index];
    return wide_select(wide_mask(grid_joined(line, side)), line_beside(side, field[index], field[line->next[side]]),
                       mirrored);
}

void KERNEL(tension_rescale_fraction)(void *context, int begin, int end) {
    const tension_pass *pass = context;
    for (int index = begin; index < end; index++)
        pass->fraction[index] = wide_clamp(
            (pass->grid->lines.at[index].fraction - EMPTY_FRACTION) / (FULL_FRACTION - EMPTY_FRACTION), 0, 1);
}

void KERNEL(tension_smooth)(void *context, int begin, int end) {
    const tension_pass *pass = context;
    for (int index = begin; index < end; index++) {
        wide own = pass->fraction[index];
        pass->smoother[index] = own / 2 + (beside(pass->grid, pass->fraction, index, 2 * pass->axis, own) +
                                           beside(pass->grid, pass->fraction, index, 2 * pass->axis + 1, own)) /
                                              4;
    }
}

void KERNEL(tension_find_normals)(void *context, int begin, int end) {
    const tension_pass *pass = context;
    for (int index = begin; index < end; index++) {
        wide own = pass->fraction[index];
        wide3 outwards;
        UNROLLED for (int axis = 0; axis < 3; axis++) outwards.along[axis] =
            beside(pass->grid, pass->fraction, index, 2 * axis, own) -
            beside(pass->grid, pass->fraction, index, 2 * axis + 1, own);
        wide length = wide_sqrt(wide3_dot(outwards, outwards) + TINY_GRADIENT_SQUARED);
        UNROLLED for (int axis = 0; axis < 3; axis++) pass->normal[axis][index] = outwards.along[axis] / length;
    }
}

void KERNEL(tension_write_curvature)(void *context, int begin, int end) {
    const tension_pass *pass = context;
    for (int index = int_max(begin, 1); index < end; index++) {
        wide twice_divergence = wide_zero();
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            wide mirrored = -pass->normal[axis][index];
            twice_divergence += beside(pass->grid, pass->normal[axis], index, 2 * axis + 1, mirrored) -
                                beside(pass->grid, pass->normal[axis], index, 2 * axis, mirrored);
        }
        wide by_threshold = CURVATURE_PER_FRACTION * (0.5F - pass->fraction[index]);
        wide curvature = (1 - THRESHOLD_SHARE) * twice_divergence / 2 + THRESHOLD_SHARE * by_threshold;
        pass->grid->lines.at[index].curvature = wide_clamp(curvature, -TIGHTEST_CURVATURE, TIGHTEST_CURVATURE);
    }
}
