#include "liquid/pressure/ripples.h"

#include "liquid/grid/face_conditions.h"

/* D. Tuned by eye: at half of this some tilted pools still stir, and more takes more from waves. */
static const float RIPPLE_DAMPING = 3.5F;

/* Cells of head: the most that p may be. Tuned by eye: it need only exceed what the ripples reach. */
static const float MOST_RIPPLE_HEAD = 0.1F;

/* A face with a small θ has little inertia, and the damping is explicit. So a step changes a face by no more than this
 * many times u − ū, of which the centre then gets a half, and the particles less. Tuned by eye: more is unstable. */
static const float MOST_RIPPLE_RESPONSE = 8;

INLINE wide at_centre(const grid_line *line, int axis) {
    return (line->velocity[2 * axis] + line->velocity[2 * axis + 1]) / 2;
}

void KERNEL(ripples_read_grid)(void *context, int begin, int end) {
    const ripple_pass *pass = context;
    const liquid_grid *grid = pass->grid;
    for (int index = begin; index < end; index++) {
        const grid_line *line = &grid->lines.at[index];
        const unsigned cells = line->at_surface;
        pass->scratch->weight.at[index] = wide_keep(wide_mask(cells), wide_splat(1));
        for (int axis = 0; axis < grid->box.dimensions; axis++)
            pass->scratch->velocity[axis].at[index] =
                cells ? wide_keep(wide_mask(cells), at_centre(line, axis)) : wide_zero();
    }
}

/* Pa: the greatest pressure in each cell and its neighbours. One of those is over half a cell deeper than the free
 * surface, so under gravity this is over half a cell of head. In free fall it is about 0. */
INLINE wide pressure_nearby(const liquid_grid *grid, const grid_line *line) {
    wide most = wide_max(line->pressure, wide_zero());
    UNROLLED for (int side = 0; side < SIDES; side++) most =
        wide_max(most, line_beside(side, line->pressure, grid->lines.at[line->next[side]].pressure));
    return most;
}

/* A scaled pressure p̃ on the free surface takes p̃ / θ from the outward velocity of its face (poisson.h). */
void KERNEL(ripples_press)(void *context, int begin, int end) {
    const ripple_pass *pass = context;
    const liquid_grid *grid = pass->grid;
    const wide damping = wide_splat(RIPPLE_DAMPING * pass->rate);
    for (int index = begin; index < end; index++) {
        grid_line *line = &grid->lines.at[index];
        if (!line->at_surface) continue;
        const wide weight = pass->scratch->weight.at[index];
        const wide head = wide_min(2 * pass->from_pascals * pressure_nearby(grid, line), wide_splat(pass->fall));
        const wide most = MOST_RIPPLE_HEAD * head;
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            if (axis == grid->box.dimensions) break;
            const wide ripple =
                at_centre(line, axis) - pass->scratch->velocity[axis].at[index] / (weight + GRID_TINY_WEIGHT);
            UNROLLED for (int side = 2 * axis; side < 2 * axis + 2; side++) {
                const unsigned cells =
                    line->at_surface & grid_joined(line, side) & ~grid_beside_liquid(grid, line, side);
                if (!cells) continue;
                const wide beyond = line_beside(side, line->fraction, grid->lines.at[line->next[side]].fraction);
                const wide theta = face_ghost_fraction(line->fraction, beyond);
                const wide unlimited = wide_min(damping, MOST_RIPPLE_RESPONSE * theta) * ripple;
                const wide pressure = wide_min(wide_max(unlimited, -most), most);
                line->velocity[side] -= wide_keep(wide_mask(cells), pressure / theta);
            }
        }
    }
}
