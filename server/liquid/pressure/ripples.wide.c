#include "liquid/pressure/ripples.h"

#include "liquid/grid/face_conditions.h"

/* D. Tuned by eye: at half of this some tilted pools still stir, and more takes more from waves. */
static const float RIPPLE_DAMPING = 3.5F;

/* Cells of head: the most that p may be. Tuned by eye: it need only exceed what the ripples reach. */
static const float MOST_RIPPLE_HEAD = 0.1F;

/* A face with a small θ has little inertia, and the damping is explicit. So a step changes a face by no more than this
 * many times u − ū, of which the centre then gets a half, and the particles less. Tuned by eye: more is unstable. */
static const float MOST_RIPPLE_RESPONSE = 8;

/* Cells of head in a cell. Where the pressure falls towards air faster than this, a pool lies behind the face. Tuned by
 * eye: less takes a puddle's rim for one, and more leaves the waterline of a tilted tank undamped. */
static const float POOL_SLOPE = 0.3F;

void KERNEL(ripples_read_grid)(void *context, int begin, int end) {
    const ripple_pass *pass = context;
    const liquid_grid *grid = pass->grid;
    for (int index = begin; index < end; index++) {
        const grid_line *line = &grid->lines.at[index];
        const unsigned cells = line->at_surface;
        pass->scratch->weight.at[index] = wide_keep(wide_mask(cells), wide_splat(1));
        for (int axis = 0; axis < grid->box.dimensions; axis++)
            pass->scratch->velocity[axis].at[index] =
                cells ? wide_keep(wide_mask(cells), grid_centre_velocity(line, axis)) : wide_zero();
    }
}

/* The faces to air of a line's cells. Each member is 0 at any other face. */
typedef struct {
    wide theta[SIDES];
    wide slope[SIDES]; /* m/s: the fall of the last p̃ towards the face, from the cell behind; 0 if that is not known */
    wide centre;       /* m/s: the mean of slope × θ, which is the p̃ that each face alone would give the centre */
} air_faces;

INLINE air_faces air_faces_of(const ripple_pass *pass, const grid_line *line) {
    const liquid_grid *grid = pass->grid;
    air_faces faces = {0};
    wide slopes = wide_splat(GRID_TINY_WEIGHT);
    UNROLLED for (int side = 0; side < SIDES; side++) {
        const unsigned cells = line->at_surface & grid_joined(line, side) & ~grid_beside_liquid(grid, line, side);
        if (!cells) continue;
        const wide beyond = line_beside(side, line->fraction, grid->lines.at[line->next[side]].fraction);
        const wide behind = line_beside(side ^ 1, line->pressure, grid->lines.at[line->next[side ^ 1]].pressure);
        faces.theta[side] = wide_keep(wide_mask(cells), face_ghost_fraction(line->fraction, beyond));
        faces.slope[side] = wide_keep(wide_mask(cells & grid_beside_liquid(grid, line, side ^ 1)),
                                      wide_max(behind - line->pressure, wide_zero()) * pass->from_pascals);
        faces.centre += faces.slope[side] * faces.slope[side] * faces.theta[side];
        slopes += faces.slope[side];
    }
    faces.centre /= slopes;
    return faces;
}

/* The cells of a line that have a boundary on one of the other axes. */
INLINE unsigned sliding_along(const liquid_grid *grid, const grid_line *line, int axis) {
    unsigned cells = 0;
    for (int side = 0; side < 2 * grid->box.dimensions; side++)
        if (side / 2 != axis) cells |= line->blocked[side] | grid_walled(grid, line, side);
    return cells;
}

/* A scaled pressure p̃ on the free surface takes p̃ / θ from the outward velocity of its face (poisson.h). */
void KERNEL(ripples_press)(void *context, int begin, int end) {
    const ripple_pass *pass = context;
    const liquid_grid *grid = pass->grid;
    const wide damping = wide_splat(RIPPLE_DAMPING * pass->rate);
    for (int index = begin; index < end; index++) {
        grid_line *line = &grid->lines.at[index];
        if (!line->at_surface) continue;
        const air_faces faces = air_faces_of(pass, line);
        const wide most = MOST_RIPPLE_HEAD * pass->fall * line->support;
        const wide weight = pass->scratch->weight.at[index] + GRID_TINY_WEIGHT;
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            if (axis == grid->box.dimensions) break;
            const wide_int is_free = ~wide_mask(sliding_along(grid, line, axis));
            const wide ripple = grid_centre_velocity(line, axis) - pass->scratch->velocity[axis].at[index] / weight;
            UNROLLED for (int side = 2 * axis; side < 2 * axis + 2; side++) {
                const wide theta = faces.theta[side], slope = faces.slope[side];
                const wide mismatch = wide_keep(wide_positive(slope), faces.centre - slope * theta);
                const wide against =
                    wide_min(damping, MOST_RIPPLE_RESPONSE * theta) * ripple + (side & 1 ? mismatch : -mismatch);
                line->velocity[side] -=
                    wide_keep((is_free | wide_less(wide_splat(POOL_SLOPE * pass->fall), slope)) & wide_positive(theta),
                              wide_min(wide_max(against, -most), most) / (theta + GRID_TINY_WEIGHT));
            }
        }
    }
}
