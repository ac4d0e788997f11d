/* Particles are sorted by cube, so up to eight neighbours in the arrays are tried together, against the planes and
 * boxes of that cube's triangles. Near a rigid surface every path is doubtful. */
#include "coupling/particles/barrier.h"

#include "geometry/spatial/bin_culling.h"

#include <float.h>

/* Round the paths in `lanes`. */
INLINE bounds bounds_of_paths(wide3 from, wide3 to, unsigned lanes) {
    const wide_int mask = wide_mask(lanes);
    const wide none = wide_splat(-INFINITY);
    bounds paths = {vec3_all(0), vec3_all(0)};
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        paths.low[axis] = -wide_largest(wide_select(mask, -wide_min(from.along[axis], to.along[axis]), none));
        paths.high[axis] = wide_largest(wide_select(mask, wide_max(from.along[axis], to.along[axis]), none));
    }
    return paths;
}

/* A bit for each of eight points that is in the cube, or on it, as every point is in 2D. */
INLINE unsigned lie_in(wide3 points, quad_int cube) {
    const float just_over_half = 0.5F * (1 + FLT_EPSILON);
    const wide3 offset = wide3_subtract(points, wide3_splat(__builtin_convertvector(cube, vec3)));
    const wide furthest =
        wide_max(wide_max(wide_abs(offset.along[0]), wide_abs(offset.along[1])), wide_abs(offset.along[2]));
    return wide_bits(wide_less(furthest, wide_splat(just_over_half)));
}

/* Another thread may be changing the targets after a chunk's last, so those are not read. */
INLINE wide3 targets_from(const particles *all, int first, int count) {
    if (count == LANES) return wide3_load(all->target, first);
    wide3 targets = {0};
    for (int lane = 0; lane < count; lane++) wide3_set_lane(&targets, lane, vec3_load(all->target, first + lane));
    return targets;
}

/* A bit for each of `*count` particles whose path is doubtful. It may lower the count, to those that share a cube. */
INLINE unsigned find_doubtful(const step_surfaces *surfaces, const particles *all, int first, int *count) {
    const triangle_bins *bins = &surfaces->deformable.bins;
    const wide3 from = wide3_load(all->position, first), to = targets_from(all, first, *count);
    const bounds paths = bounds_of_paths(from, to, (1U << *count) - 1);
    if (surfaces_rigid_near(surfaces, paths)) return ALL_LANES;

    /* Most are far from any triangle. That is only worth asking of a small box. */
    const vec3 leader = vec3_load(all->position, first);
    const quad_int cube = bins_range(bins, (bounds){leader, leader}).low;
    const bin_items near = bins_in_cube(bins, cube);
    const bool is_small = quad_bits(paths.high - paths.low > 2 * TILE_EDGE) == 0;
    if (near.begin == near.end && is_small && !bins_any_near(bins, paths)) return 0;

    /* The cube's triangles are all that can stop a path that stays in it. */
    const unsigned start_in = lie_in(from, cube);
    *count = int_min(__builtin_ctz(~(start_in | 1)), *count);
    return ~(start_in & lie_in(to, cube)) | bins_may_stop(bins, near, from, to, DEFORMABLE_TOO_NEAR);
}

void KERNEL(barrier_cull_paths)(void *context, int begin, int end) {
    path_culling *culled = context;
    ASSERT(end - begin <= BARRIER_GRAIN);
    culled->count = 0;
    for (int first = begin, count; first < end; first += count) {
        count = int_min(LANES, end - first);
        unsigned doubtful = find_doubtful(culled->surfaces, culled->all, first, &count);
        for (doubtful &= (1U << count) - 1; doubtful; doubtful &= doubtful - 1)
            culled->doubtful[culled->count++] = first + __builtin_ctz(doubtful);
    }
}
