/* Particles to grid, by APIC (Jiang et al. 2015). A run of particles adds up in registers, then once into its cells. */
#include "liquid/kernels.h"
#include "liquid/stencil.h"

/* Gradients are read out of order, which the processor cannot foresee. */
enum { FETCH_AHEAD = 32 };

typedef struct {
    wide momentum[CORNERS], weight[CORNERS];
} corner_sums;

/* The last lane holds whatever follows in memory, and only ever reaches the centre's momentum, which nothing reads. */
INLINE wide gradient_along(const velocity_gradient *gradient, int axis) {
    quad loaded;
    if (axis < 2) {
        memcpy(&loaded, (const char *)gradient + axis * sizeof gradient->along[0], sizeof loaded);
        return wide_twice(loaded);
    }
    memcpy(&loaded, (const char *)(gradient + 1) - sizeof loaded, sizeof loaded);
    return wide_twice(__builtin_shufflevector(loaded, loaded, 1, 2, 3, 3));
}

INLINE void add_particle(corner_sums *sums, const stencil *at, vec3 velocity, const velocity_gradient *gradient) {
    /* From the particle to the samples of corner 0: across an axis the centre, and along it each face. */
    wide to_centre = wide_twice(-at->in_cube), to_face = wide_join(-at->in_cell, 1 - at->in_cell);
    wide offset[3] = {__builtin_shufflevector(to_centre, to_face, 8, 0, 0, 0, 12, 4, 4, 4),
                      __builtin_shufflevector(to_centre, to_face, 1, 9, 1, 1, 5, 13, 5, 5),
                      __builtin_shufflevector(to_centre, to_face, 2, 2, 10, 2, 6, 6, 14, 6)};
    wide value[CORNERS] = {wide_twice(velocity)}, weight[CORNERS] = {wide_join(1 - at->in_cell, at->in_cell)};
    UNROLLED for (int axis = 0; axis < 3; axis++) value[0] += gradient_along(gradient, axis) * offset[axis];
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        wide rise = wide_keep(~stencil_faces_of(axis), gradient_along(gradient, axis));
        UNROLLED for (int corner = 0; corner < 1 << axis; corner++) {
            value[corner + (1 << axis)] = value[corner] + rise;
            weight[corner + (1 << axis)] = weight[corner] * at->towards[axis];
            weight[corner] *= 1 - at->towards[axis];
        }
    }
    UNROLLED for (int corner = 0; corner < CORNERS; corner++) {
        sums->weight[corner] += weight[corner];
        sums->momentum[corner] += weight[corner] * value[corner];
    }
}

/* A hidden cell gets nothing. Its face inside the cube goes to the visible cell that shares it, if there is one. */
static void hide_corners(corner_sums *sums, unsigned seen) {
    for (int corner = 0; corner < CORNERS; corner++) {
        if (seen >> corner & 1) continue;
        for (int axis = 0; axis < 3; axis++) {
            int other = corner ^ 1 << axis;
            if (!(seen >> other & 1)) continue;
            int from = stencil_inner_lane(corner, axis), to = stencil_inner_lane(other, axis);
            sums->weight[other][to] += sums->weight[corner][from];
            sums->momentum[other][to] += sums->momentum[corner][from];
        }
        sums->weight[corner] = sums->momentum[corner] = wide_zero();
    }
}

INLINE void scatter_run(const particles *all, const liquid_grid *grid, quad_int cube, int begin, int end) {
    vec3 low_corner = stencil_low_corner(cube);
    corner_sums sums;
    UNROLLED for (int corner = 0; corner < CORNERS; corner++) sums.weight[corner] = sums.momentum[corner] = wide_zero();
    for (int i = begin; i < end; i++) {
        __builtin_prefetch(&all->gradient[all->origin[int_min(i + FETCH_AHEAD, all->count - 1)]]);
        stencil at = stencil_at(vec3_load(all->position, i), low_corner);
        add_particle(&sums, &at, vec3_load(all->velocity, i), &all->gradient[all->origin[i]]);
    }
    if (all->seen[begin] != ALL_CORNERS) {
        corner_sums copy = sums; /* so that `sums` itself can live in registers */
        hide_corners(&copy, all->seen[begin]);
        sums = copy;
    }
    int cells[CORNERS];
    grid_corner_cells(grid, cube, cells);
    UNROLLED for (int corner = 0; corner < CORNERS; corner++) {
        transfer_line *line = &grid->transfers.at[cells[corner] >> 3];
        line->momentum[grid_lane_of(cells[corner])] += sums.momentum[corner];
        line->weight[grid_lane_of(cells[corner])] += sums.weight[corner];
    }
}

void KERNEL(scatter_tiles)(void *context, int begin, int end) {
    const liquid_pass *pass = context;
    const particles *all = &pass->water->particles;
    for (int i = begin; i < end; i++) {
        const particle_tile *tile = &all->tiles.at[pass->tiles[i]];
        for (int first = tile->begin, last; first < tile->end; first = last) {
            last = particles_run_end(all, first, tile->end);
            scatter_run(all, &pass->water->grid, particles_cube_in_tile(tile, all->cube[first]), first, last);
        }
    }
}
