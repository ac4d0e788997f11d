/* The kernels of to_grid.h. A run of particles is summed by itself, and then added once to its cells.
 *
 * A particle reaches eight faces on each axis, and those are the lanes of a vector: the low faces in the low half,
 * and within a half by the other two axes, the first of them changing fastest. */
#include "liquid/transfer/to_grid.h"

#include "liquid/transfer/stencil.h"

/* Particles. Gradients are read out of order, which the processor cannot foresee, so they are prefetched. */
enum { FETCH_AHEAD = 32 };

/* The faces are indexed by axis, and then by whether they belong to the cube's higher cell along that axis. */
typedef struct {
    wide momentum[3][2], weight[3][2];
    wide centres; /* the weight, by corner */
} run_sums;

/* Linear interpolation along one axis, between samples at 0 and 1. One bit of a lane's number says which it holds. */
typedef struct {
    wide offset; /* cells, from the particle to the sample */
    wide weight; /* its absolute value is the sample's weight */
} axis_weights;

INLINE axis_weights axis_weights_at(float particle, int lane_bit) {
    static const wide SAMPLES[3] = {{0, 1, 0, 1, 0, 1, 0, 1}, {0, 0, 1, 1, 0, 0, 1, 1}, {0, 0, 0, 0, 1, 1, 1, 1}};
    return (axis_weights){SAMPLES[lane_bit] - particle, (1 - SAMPLES[lane_bit]) - particle};
}

INLINE void add_particle(run_sums *sums, const stencil_batch *batch, int i, vec3 velocity,
                         const velocity_gradient *gradient) {
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        const int first = axis == 0, second = 2 - (axis == 2);
        /* A byte offset that picks the sums of the lower or the higher cell, without a branch. */
        const size_t to_higher = (uint32_t)batch->in_higher[axis][i] & sizeof(wide);
        const axis_weights along = axis_weights_at(batch->in_cell[axis][i], 2);
        const axis_weights across[2] = {axis_weights_at(batch->in_cube[first][i], 0),
                                        axis_weights_at(batch->in_cube[second][i], 1)};
        const wide in_plane = across[0].weight * across[1].weight, weight = wide_abs(in_plane * along.weight);
        const wide value =
            (velocity[axis] + gradient->along[axis][axis] * along.offset) +
            (gradient->along[first][axis] * across[0].offset + gradient->along[second][axis] * across[1].offset);
        *(wide *)((char *)sums->weight[axis] + to_higher) += weight;
        *(wide *)((char *)sums->momentum[axis] + to_higher) += weight * value;
        if (axis == 2) sums->centres += wide_abs(in_plane * axis_weights_at(batch->in_cube[2][i], 2).weight);
    }
}

/* Rearranges sums by axis into one vector for each corner's cell, in grid.h's layout by cell. A cell that is the
 * higher along z gets its centre in the last lane, which saves a shuffle; to_grid_find_fractions moves it. */
INLINE void sort_by_corner(const wide faces[3][2], wide centres, wide corners[CORNERS]) {
    const wide *x = faces[0], *y = faces[1], none = wide_zero();
    corners[0] = WIDE_SHUFFLE(x[0], x[1], 0, 8, 1, 9, 4, 12, 5, 13);
    corners[1] = WIDE_SHUFFLE(y[0], y[1], 0, 1, 8, 9, 4, 5, 12, 13);
    corners[2] = faces[2][0];
    corners[3] = WIDE_SHUFFLE(centres, none, 0, 1, 2, 3, 12, 13, 14, 15);
    corners[4] = WIDE_SHUFFLE(x[0], x[1], 2, 10, 3, 11, 6, 14, 7, 15);
    corners[5] = WIDE_SHUFFLE(y[0], y[1], 2, 3, 10, 11, 6, 7, 14, 15);
    corners[6] = faces[2][1];
    corners[7] = WIDE_SHUFFLE(centres, none, 8, 9, 10, 11, 4, 5, 6, 7);
    wide_transpose_halves(corners);
    wide_transpose_halves(corners + 4);
}

/* The transpose of the way that a particle fills in the corners that it cannot see (to_particles.wide.c), so that the
 * two transfers keep momentum. A hidden cell's sums go to the known corners that it would be filled in from, the last
 * layer first. Its weight on the centre goes nowhere. */
static void hide_corners(wide corners[CORNERS], unsigned known) {
    if (!known) {
        memset(corners, 0, CORNERS * sizeof *corners);
        return;
    }
    unsigned layer = 0;
    for (int corner = 0; corner < CORNERS; corner++)
        if (!(known >> corner & 1) && stencil_known_axes(known, corner)) layer |= 1U << corner;
    if ((known | layer) != ALL_CORNERS) hide_corners(corners, known | layer);
    for (; layer; layer &= layer - 1) {
        const int corner = __builtin_ctz(layer);
        const unsigned axes = stencil_known_axes(known, corner);
        wide rest = corners[corner];
        rest[LANE_CENTRE] = rest[LANES - 1] = 0;
        for (int axis = 0; axis < 3; axis++) {
            if (!(axes >> axis & 1)) continue;
            const int other = corner ^ 1 << axis;
            corners[other][stencil_inner_lane(other, axis)] += rest[axis] + rest[4 + axis];
            rest[axis] = rest[4 + axis] = 0;
        }
        rest /= (float)__builtin_popcount(axes);
        for (int axis = 0; axis < 3; axis++)
            if (axes >> axis & 1) corners[corner ^ 1 << axis] += rest;
        corners[corner] = wide_zero();
    }
}

/* `offset` is that of `momentum` or of `weight` in a transfer_line. */
INLINE void add_to_cells(char *const cells[CORNERS], size_t offset, const wide faces[3][2], wide centres,
                         unsigned seen) {
    wide corners[CORNERS];
    sort_by_corner(faces, centres, corners);
    if (seen == ALL_CORNERS) {
        UNROLLED for (int corner = 0; corner < CORNERS; corner++) * (wide *)(cells[corner] + offset) += corners[corner];
        return;
    }
    wide visible[CORNERS]; /* a copy, so that `corners` can live in registers */
    UNROLLED for (int corner = 0; corner < CORNERS; corner++) visible[corner] = corners[corner];
    hide_corners(visible, seen);
    for (int corner = 0; corner < CORNERS; corner++) *(wide *)(cells[corner] + offset) += visible[corner];
}

INLINE void scatter_run(const particles *all, const stencil_batch *batch, int begin, int end,
                        char *const cells[CORNERS]) {
    run_sums sums;
    sums.centres = wide_zero();
    UNROLLED for (int i = 0; i < 6; i++) sums.momentum[i / 2][i % 2] = sums.weight[i / 2][i % 2] = wide_zero();
    const int32_t *ahead = all->origin + int_min(FETCH_AHEAD, all->count - batch->first - end);
    for (int i = begin; i < end; i++) {
        const int index = batch->first + i;
        __builtin_prefetch(&all->gradient[ahead[index]]);
        add_particle(&sums, batch, i, vec3_load(all->velocity, index), &all->gradient[all->origin[index]]);
    }
    const unsigned seen = all->visible_corners[batch->first + begin];
    add_to_cells(cells, offsetof(transfer_line, momentum), sums.momentum, wide_zero(), seen);
    add_to_cells(cells, offsetof(transfer_line, weight), sums.weight, sums.centres, seen);
}

static void scatter_tile(const particles *all, const liquid_grid *grid, const particle_tile *tile) {
    stencil_batch batch;
    stencil_row near = {.row = -1};
    for (int first = tile->begin; first < tile->end; first += BATCH) {
        stencil_fill_batch(&batch, all, first, tile->end);
        for (int begin = 0, run = 0; begin < batch.count; begin = batch.run_ends[run++]) {
            const int cube = all->cube[first + begin];
            char *cells[CORNERS];
            stencil_enter_row(&near, grid, tile, cube);
            UNROLLED for (int corner = 0; corner < CORNERS; corner++) cells[corner] =
                (char *)grid_samples(grid, stencil_corner_cell(&near, cube, corner));
            stencil_fetch_ahead(all, first + begin, (const wide *)cells[CORNERS - 1]);
            stencil_fetch(all->origin + first + begin, BATCH * sizeof *all->origin);
            scatter_run(all, &batch, begin, batch.run_ends[run], cells);
        }
    }
}

void KERNEL(to_grid_scatter)(void *context, int begin, int end) {
    const to_grid_pass *pass = context;
    const particles all = *pass->all; /* a copy, whose pointers no store can change */
    for (int i = begin; i < end; i++) scatter_tile(&all, pass->grid, &all.tiles.at[pass->tiles[i]]);
}

void KERNEL(to_grid_find_fractions)(void *context, int begin, int end) {
    const to_grid_pass *pass = context;
    liquid_grid *grid = pass->grid;
    const float share_of_cell = 1.0F / (float)pass->params->def->particles_per_cell;
    for (int index = begin; index < end; index++) {
        transfer_line *sums = &grid->transfers.at[index];
        wide_transpose(sums->momentum);
        wide_transpose(sums->weight);
        sums->weight[LANE_CENTRE] += sums->weight[LANES - 1]; /* see sort_by_corner */
        grid->lines.at[index].fraction = sums->weight[LANE_CENTRE] * share_of_cell;
        grid->lines.at[index].has_particles = (uint8_t)wide_bits(wide_positive(sums->weight[LANE_CENTRE]));
    }
}
