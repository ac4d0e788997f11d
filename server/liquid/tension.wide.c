#include "liquid/tension.h"

/* The fill of a cell whose far face, and whose near face, the surface just reaches. Fills beyond these say nothing
 * more about the surface, only about the particles' noise. */
static const float EMPTY_FILL = 0.125F, FULL_FILL = 0.875F;

static const float TIGHTEST_CURVATURE = 1; /* 1/cell */

/* Smoothing hides ripples from the normals, and a ripple that reaches out to where the level sets are flatter would
 * grow. So some of the curvature comes from how far the surface stands out from the smoothed one, which resists ripples
 * of every length (Merriman, Bence and Osher 1992): twice that distance over the smoothing's variance. */
static const float STANDING_OUT_SHARE = 0.15F;
static const float CURVATURE_A_FRACTION = 5.5F; /* for a variance of 1 cell², which leaves a slope of 0.365 a cell */

/* Beyond a face that is not open, a cell sees `mirrored`. */
INLINE wide beside(const liquid_grid *grid, const wide *field, int index, int side, wide mirrored) {
    const grid_line *line = &grid->lines.at[index];
    return wide_select(wide_mask(grid_joined(line, side)), line_beside(side, field[index], field[line->next[side]]),
                       mirrored);
}

void KERNEL(tension_take_fraction)(void *context, int begin, int end) {
    const tension_pass *pass = context;
    for (int index = begin; index < end; index++)
        pass->fraction[index] =
            wide_clamp((pass->grid->lines.at[index].fraction - EMPTY_FILL) / (FULL_FILL - EMPTY_FILL), 0, 1);
}

void KERNEL(tension_smooth)(void *context, int begin, int end) {
    const tension_pass *pass = context;
    for (int index = begin; index < end; index++) {
        wide own = pass->fraction[index];
        pass->out[0][index] = own / 2 + (beside(pass->grid, pass->fraction, index, 2 * pass->axis, own) +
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
        wide length = wide_sqrt(wide3_dot(outwards, outwards) + 1e-8F);
        UNROLLED for (int axis = 0; axis < 3; axis++) pass->out[axis][index] = outwards.along[axis] / length;
    }
}

void KERNEL(tension_diverge)(void *context, int begin, int end) {
    const tension_pass *pass = context;
    for (int index = int_max(begin, 1); index < end; index++) {
        wide sum = wide_zero();
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            wide mirrored = -pass->out[axis][index];
            sum += beside(pass->grid, pass->out[axis], index, 2 * axis + 1, mirrored) -
                   beside(pass->grid, pass->out[axis], index, 2 * axis, mirrored);
        }
        wide standing_out = CURVATURE_A_FRACTION * (0.5F - pass->fraction[index]);
        wide curvature = (1 - STANDING_OUT_SHARE) * sum / 2 + STANDING_OUT_SHARE * standing_out;
        pass->grid->lines.at[index].curvature = wide_clamp(curvature, -TIGHTEST_CURVATURE, TIGHTEST_CURVATURE);
    }
}
