#include "liquid/particles/sort.h"

#include "math/wide.h"

#include <float.h>

/* A target that is not a number counts as outside. */
INLINE wide_int keys_of(const particle_sort *sort, wide3 target) {
    wide_int tile = {0}, cube = {0}, inside = wide_mask(ALL_LANES);
    UNROLLED for (int axis = 2; axis >= 0; axis--) {
        float size = (float)sort->cells[axis];
        inside &= wide_positive(target.along[axis]) & wide_less(target.along[axis], wide_splat(size));
        wide_int along = wide_truncate(wide_clamp(target.along[axis], 0, size) + 0.5F);
        tile = tile * sort->tiles_along[axis] + (along >> 3);
        cube = cube << 3 | (along & (TILE_EDGE - 1));
    }
    return ((tile * TILE_CUBES + cube) & inside) | (sort->outside * TILE_CUBES & ~inside);
}

void KERNEL(sort_make_keys)(void *context, int begin, int end) {
    particle_sort *sort = context;
    particles *all = sort->all;
    int32_t *marks = sort_marks_of(sort, begin / sort->grain);
    memset(marks, 0, ((size_t)sort->outside + 1) * sizeof *marks);
    wide fastest = wide_zero();
    for (int i = begin; i < end; i += LANES) {
        wide_store_int(all->scratch.key + i, keys_of(sort, wide3_load(all->target, i)));
        for (int lane = 0; lane < int_min(end - i, LANES); lane++)
            marks[(uint32_t)all->scratch.key[i + lane] / TILE_CUBES] = 1;
        wide3 velocity = wide3_load(all->velocity, i);
        wide squared = wide3_dot(velocity, velocity);
        squared = wide_select(wide_less(squared, wide_splat(FLT_MAX)), squared, wide_splat(INFINITY));
        if (end - i < LANES) squared = wide_keep(wide_mask((1U << (end - i)) - 1), squared);
        fastest = wide_max(fastest, squared);
    }
    sort->fastest_squared[begin / sort->grain] = wide_largest(fastest);
}
