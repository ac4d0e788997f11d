/* The liquid's kernels. Each takes a liquid_pass as its context. */
#ifndef LIQUID_KERNELS_H
#define LIQUID_KERNELS_H

#include "liquid/liquid.h"

#include <stdatomic.h>

/* The Poisson problems of a step. The correction takes out what viscosity has put back in. */
typedef enum { FOR_SHIFT, FOR_PRESSURE, FOR_CORRECTION } projection;

typedef struct {
    liquid *water;
    const liquid_step *step;
    const int32_t *tiles;  /* scatter_tiles: those of one colour */
    projection problem;    /* project_assemble, project_apply */
    float tolerance;       /* m/s, of the pressure */
    bool seeps;            /* through some yielding face */
    atomic_bool misjudged; /* project_review: some face has parted or held on when it clearly should not */
} liquid_pass;

/* Over tiles. */
KERNEL_DECLARE(scatter_tiles);
KERNEL_DECLARE(gather_tiles);

/* Over the grid's lines. */
KERNEL_DECLARE(faces_measure_fill);
KERNEL_DECLARE(faces_take_velocity);
KERNEL_DECLARE(extrapolate_propose);
KERNEL_DECLARE(extrapolate_commit);
KERNEL_DECLARE(extrapolate_publish);
KERNEL_DECLARE(project_assemble);
KERNEL_DECLARE(project_review);
KERNEL_DECLARE(project_repart);
KERNEL_DECLARE(project_apply);

/* Where liquid parts from a wall, its surface is half a cell from the centre. */
#define PARTED_FACE_LINK 2.0F

/* m/s: how fast the liquid at a rigid face would leave it, given its cell's potential. */
INLINE wide faces_parting_speed(const liquid_grid *grid, const grid_line *line, int side, wide potential) {
    wide relative = line->velocity[side] - grid_cut(grid, line)->slip_velocity[side];
    return (side & 1 ? -relative : relative) - PARTED_FACE_LINK * potential;
}

INLINE void faces_choose_parted(const liquid_grid *grid, grid_line *line, int side, wide potential) {
    if (line->aired[side])
        line->separating[side] =
            line->aired[side] & wide_bits(wide_positive(faces_parting_speed(grid, line, side, potential)));
}

/* For the cells in `which`: liquid may come away from a wall or an obstacle, but not go into it. */
INLINE wide faces_stop_at_wall(const liquid_grid *grid, const grid_line *line, int side, unsigned which,
                               wide velocity) {
    which &= grid_rigid(grid, line, side);
    if (!which) return velocity;
    wide held = grid_cut(grid, line)->slip_velocity[side];
    return wide_select(wide_mask(which), side & 1 ? wide_min(velocity, held) : wide_max(velocity, held), velocity);
}

/* Cells from a centre to a flat surface, given the share of the centre's weights that lies beyond it: (1 - d)² / 2. */
INLINE wide faces_clearance(wide beyond) { return 1 - wide_sqrt(2 * wide_clamp(beyond, 0, 0.5F)); }

/* How far the surface lies from a liquid cell's centre towards a neighbour that is air, in cells. As a ratio of their
 * distances from it, this is right at any slope. */
INLINE wide faces_surface_distance(wide liquid_fill, wide air_fill) {
    const float nearest = 0.03F;
    wide depth = faces_clearance(1 - liquid_fill);
    return wide_max(depth / (depth + faces_clearance(air_fill) + 1e-6F), wide_splat(nearest));
}

#endif
