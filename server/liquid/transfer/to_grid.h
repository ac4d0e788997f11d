/* The transfer from the particles to the grid, by APIC (Jiang et al. 2015). For a face f on the axis a, and a cell
 * c:
 *
 *     weight(f)   = Σ w(f)
 *     momentum(f) = Σ w(f) (vₐ + ∇vₐ · (x(f) − x))
 *     φ(c)        = Σ w(c) / N
 *
 *     Σ   over the particles                  w    a particle's trilinear weight (stencil.h)
 *     x   its position, cells                 v    its velocity, m/s
 *     N   particles in a full cell            ∇v   its velocity_gradient, m/s per cell
 *     φ   volume fraction
 *
 * All particles have the same mass, so it is left out. Each cell's copy of a face sums only the particles on its own
 * side; to_grid_velocities joins the two copies. A cell that a boundary hides from a particle gets nothing from it: the
 * sums for its faces go to the cells that the particle sees. */
#ifndef LIQUID_TRANSFER_TO_GRID_H
#define LIQUID_TRANSFER_TO_GRID_H

#include "liquid/grid/grid.h"

typedef struct {
    LIST(int32_t) tiles; /* those of the colour in hand */
} to_grid_scratch;

void to_grid_scratch_free(to_grid_scratch *scratch);

/* False if memory ran out.
 *
 * Reads: the particles, and the corners that they see. Writes: the transfer lines, and each line's `fraction` and
 * `has_particles`. */
bool to_grid_transfer(const liquid_params *params, const particles *all, liquid_grid *grid, to_grid_scratch *scratch,
                      const compute *cpu);

/* m/s: momentum / weight, at the low and the high faces of a line on an axis. A joined face includes the sums of its
 * other copy. One with no weight takes the velocity of the cell's opposite face. */
INLINE void to_grid_velocities(const liquid_grid *grid, int index, int axis, wide velocity[2]) {
    const grid_line *line = &grid->lines.at[index];
    const transfer_line *own = &grid->transfers.at[index];
    wide momentum[2], weight[2];
    UNROLLED for (int high = 0; high < 2; high++) {
        int side = 2 * axis + high, lane = grid_face_lane(side), facing = grid_face_lane(side ^ 1);
        const transfer_line *other = &grid->transfers.at[line->next[side]];
        wide_int joined = wide_mask(grid_joined(line, side));
        momentum[high] =
            own->momentum[lane] + wide_keep(joined, line_beside(side, own->momentum[facing], other->momentum[facing]));
        weight[high] =
            own->weight[lane] + wide_keep(joined, line_beside(side, own->weight[facing], other->weight[facing]));
    }
    UNROLLED for (int high = 0; high < 2; high++) {
        const wide_int has_weight = wide_positive(weight[high]);
        velocity[high] = wide_select(has_weight, momentum[high], momentum[!high]) /
                         wide_max(wide_select(has_weight, weight[high], weight[!high]), wide_splat(GRID_TINY_WEIGHT));
    }
}

/* ---- Kernels ---- */

typedef struct {
    const liquid_params *params;
    const particles *all;
    liquid_grid *grid;
    const int32_t *tiles;
} to_grid_pass;

KERNEL_DECLARE(to_grid_scatter);        /* over `tiles` */
KERNEL_DECLARE(to_grid_find_fractions); /* over the grid's lines; it also lays the sums out by quantity */

#endif
