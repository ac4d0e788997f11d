/* The gradient of the faces' velocity at the centres of a line's liquid cells, and what follows from it.
 *
 * A particle goes straight through a step, by u Δt, so a parcel is deformed by F = I + Δt ∇u. If u were the velocity at
 * the start of the step, a spinning parcel would grow, and lose energy when it was pressed back. So u is taken to be
 * the *chord*: the mean velocity along the parcel's true path. Its rate of strain is then that at the middle of the
 * path,
 *
 *     D  =  sym(∇u (I + Δt ∇u / 2)⁻¹)  ≈  sym(∇u − (Δt / 2) (∇u)²)
 *
 * which is 0 for a rigid turn. The pressure makes its trace 0, and the viscosity resists it. That is the SHAKE scheme
 * (Ryckaert, Ciccotti and Berendsen 1977), which keeps energy and angular momentum. */
#ifndef LIQUID_GRID_VELOCITY_GRADIENT_H
#define LIQUID_GRID_VELOCITY_GRADIENT_H

#include "liquid/grid/grid.h"

/* The most strain in a step that the term in (∇u)² may stand for. Beyond it the grid has not resolved the flow, as
 * where two jets meet. Tuned by eye. */
static const float MOST_CHORD_STRAIN = 0.25F;

/* m/s for each cell: of[a][b] is the derivative of component a along the axis b. */
typedef struct {
    wide of[3][3];
} line_gradient;

/* Across a component's own axis it is a central difference, or a one-sided one where only one neighbour is liquid. */
INLINE line_gradient line_gradient_of(const liquid_grid *grid, const grid_line *line) {
    line_gradient gradient;
    wide twice_own[3];
    UNROLLED for (int axis = 0; axis < 3; axis++) twice_own[axis] =
        line->velocity[2 * axis] + line->velocity[2 * axis + 1];
    UNROLLED for (int along = 0; along < 3; along++) {
        const int low = 2 * along, high = low + 1;
        const grid_line *below = &grid->lines.at[line->next[low]], *above = &grid->lines.at[line->next[high]];
        const wide_int has_below = wide_mask(grid_beside_liquid(grid, line, low));
        const wide_int has_above = wide_mask(grid_beside_liquid(grid, line, high));
        const wide share = wide_select(has_below & has_above, wide_splat(0.25F), wide_splat(0.5F));
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            const wide own = twice_own[axis];
            const wide lower = line_beside(low, own, below->velocity[2 * axis] + below->velocity[2 * axis + 1]);
            const wide higher = line_beside(high, own, above->velocity[2 * axis] + above->velocity[2 * axis + 1]);
            gradient.of[axis][along] =
                axis == along ? line->velocity[high] - line->velocity[low]
                              : share * (wide_keep(has_above, higher - own) + wide_keep(has_below, own - lower));
        }
    }
    return gradient;
}

/* m²/s²: an entry of its square. */
INLINE wide line_gradient_squared(const line_gradient *gradient, int row, int column) {
    return gradient->of[row][0] * gradient->of[0][column] + gradient->of[row][1] * gradient->of[1][column] +
           gradient->of[row][2] * gradient->of[2][column];
}

#endif
