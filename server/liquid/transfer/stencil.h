/* Trilinear weights on the staggered grid, for both transfers.
 *
 * A particle uses the cells at the eight corners of its cube. Their centres get the usual trilinear weights. The
 * faces of one axis are interpolated across the other two axes in the same way. Along their own axis, only the cell
 * that the particle is in counts, and its low and high faces share the weight. Either way, eight weights sum to 1.
 *
 * A tile's particles are taken in batches that stay in the cache. What needs no grid is done for the whole batch,
 * eight particles at a time. The rest is done for each run: particles that share a cube, and see the same corners of
 * it. */
#ifndef LIQUID_TRANSFER_STENCIL_H
#define LIQUID_TRANSFER_STENCIL_H

#include "liquid/grid/grid.h"

/* Particles in a batch, and the same with slack for a vector. An index within a batch fits in a byte. */
enum { BATCH = 248, BATCH_ROOM = BATCH + LANES };

typedef struct {
    int first, count;                 /* its range among all the particles */
    float in_cube[3][BATCH_ROOM];     /* each particle's place in its cube: 0 to 1 along each axis */
    float in_cell[3][BATCH_ROOM];     /* the same, in the cell that the particle is in */
    int32_t in_higher[3][BATCH_ROOM]; /* a mask: that cell is the higher of the cube's two */
    uint8_t run_ends[BATCH_ROOM];     /* counted from `first` */
} stencil_batch;

INLINE void stencil_fill_batch(stencil_batch *batch, const particles *all, int first, int tile_end) {
    /* A guard: every corner keeps some weight, so that each cell that a particle reads has been written. */
    const float least = 1e-4F;
    const int count = batch->count = int_min(tile_end - first, BATCH);
    batch->first = first;
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        const float *position = all->position[axis] + first;
        for (int i = 0; i < count + LANES - 1; i += LANES) {
            const wide from_cubes = wide_load(position + int_min(i, count)) + 0.5F;
            const wide in_cube = wide_clamp(from_cubes - wide_from_int(wide_truncate(from_cubes)), least, 1 - least);
            const wide_int in_higher = ~wide_less(in_cube, wide_splat(0.5F));
            wide_store(&batch->in_cube[axis][i], in_cube);
            wide_store(&batch->in_cell[axis][i], in_cube + wide_select(in_higher, wide_splat(-0.5F), wide_splat(0.5F)));
            wide_store_int(&batch->in_higher[axis][i], in_higher);
        }
    }
    /* Every index is written, and kept only if a run ends there, which leaves no branch to mispredict. */
    const uint16_t *cube = all->cube + first;
    const uint8_t *seen = all->visible_corners + first;
    uint8_t *end = batch->run_ends;
    for (int i = 1; i < count; i++) {
        *end = (uint8_t)i;
        end += (cube[i] != cube[i - 1]) | (seen[i] != seen[i - 1]);
    }
    *end = (uint8_t)count;
}

/* The cells at the corners of a tile's row of cubes, by y + 2 z and by x. Start `row` at -1. */
typedef struct {
    int row;
    int32_t cells[4][TILE_EDGE + 1];
} stencil_row;

/* Makes `near` the row of this cube, unless it is already. */
INLINE void stencil_enter_row(stencil_row *near, const liquid_grid *grid, const particle_tile *tile, int cube) {
    if (near->row == cube / TILE_EDGE) return;
    near->row = cube / TILE_EDGE;
    const quad_int first = particles_cube_in_tile(tile, near->row * TILE_EDGE);
    const quad_int low = cube_corner_cell(first, 0, grid->box.cells);
    const quad_int high = cube_corner_cell(first, CORNERS - 1, grid->box.cells);
    const int last_lane = int_max(grid->box.cells[0] - 1 - first[0], 0);
    const wide_int lanes = wide_truncate(wide_min((wide){0, 1, 2, 3, 4, 5, 6, 7}, wide_splat((float)last_lane)));
    UNROLLED for (int i = 0; i < 4; i++) {
        const int y = i & 1 ? high[1] : low[1], z = i & 2 ? high[2] : low[2];
        near->cells[i][0] = line_map_cell(&grid->map, low[0], y, z);
        wide_store_int(&near->cells[i][1], line_map_cell(&grid->map, high[0], y, z) + lanes);
    }
}

/* The cell at a corner of a cube in that row. */
INLINE int stencil_corner_cell(const stencil_row *near, int cube, int corner) {
    return near->cells[corner >> 1][cube % TILE_EDGE + (corner & 1)];
}

/* Prefetches memory. The address may be beyond the array. */
INLINE void stencil_fetch(const void *array, size_t bytes_on) {
    __builtin_prefetch((const void *)((uintptr_t)array + bytes_on)); // NOLINT(performance-no-int-to-ptr)
}

/* A batch reads each array in a burst, which the processor does not foresee. So each run prefetches a little of the
 * next batch, and of the transfer_line that follows its own. */
INLINE void stencil_fetch_ahead(const particles *all, int index, const wide *last_corner) {
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        stencil_fetch(all->position[axis] + index, BATCH * sizeof(float));
        stencil_fetch(all->velocity[axis] + index, BATCH * sizeof(float));
    }
    stencil_fetch(all->cube + index, BATCH * sizeof *all->cube);
    stencil_fetch(all->visible_corners + index, BATCH * sizeof *all->visible_corners);
    stencil_fetch(last_corner, sizeof(transfer_line));
    stencil_fetch(last_corner + LANES, sizeof(transfer_line));
}

/* The lane of a corner cell's face that lies inside the cube, along an axis. */
INLINE int stencil_inner_lane(int corner, int axis) { return grid_face_lane(2 * axis + !(corner >> axis & 1)); }

/* A bit for each axis along which a corner's neighbour is among the `known` corners. */
INLINE unsigned stencil_known_axes(unsigned known, int corner) {
    return (known >> (corner ^ 1) & 1) | (known >> (corner ^ 2) & 1) << 1 | (known >> (corner ^ 4) & 1) << 2;
}

#endif
