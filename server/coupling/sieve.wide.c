/* Particles are sorted by cube, so neighbours in the arrays are tried together against that cube's triangles. */
#include "coupling/sieve.h"

#include "coupling/contact.h"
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

/* A bit for each of eight points that is in the cube, or on it as every point is in 2D. */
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

/* A bit for each of `*count` particles that is doubtful. It may lower the count, to those that share a cube. */
INLINE unsigned sift(const coupling *link, int first, int *count) {
    const particles *all = &link->water->particles;
    const wide3 from = wide3_load(all->position, first), to = targets_from(all, first, *count);
    const bounds paths = bounds_of_paths(from, to, (1U << *count) - 1);
    if (contact_near_obstacle(link, paths)) return ALL_LANES;
    const vec3 leader = vec3_load(all->position, first);
    const quad_int cube = bins_range(&link->bins, (bounds){leader, leader}).low;
    const bin_items near = bins_in_cube(&link->bins, cube);
    const bool compact = quad_bits(paths.high - paths.low > 2 * TILE_EDGE) == 0;
    if (near.begin == near.end && compact && !bins_any_near(&link->bins, paths)) return 0;
    const unsigned start_in = lie_in(from, cube);
    *count = int_min(__builtin_ctz(~(start_in | 1)), *count);
    return ~(start_in & lie_in(to, cube)) | bins_may_stop(&link->bins, near, from, to, COUPLING_IN_SKIN);
}

void KERNEL(sieve_paths)(void *context, int begin, int end) {
    path_sieve *sieve = context;
    sieve->count = 0;
    for (int first = begin, count; first < end; first += count) {
        count = int_min(LANES, end - first);
        unsigned doubtful = sift(sieve->link, first, &count);
        for (doubtful &= (1U << count) - 1; doubtful; doubtful &= doubtful - 1)
            sieve->doubtful[sieve->count++] = first + __builtin_ctz(doubtful);
    }
}
