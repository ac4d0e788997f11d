/* Quick tests of eight points in or on one cube, which leave few of them for the questions in bins.h. For kernels. */
#ifndef GEOMETRY_SPATIAL_BIN_CULLING_H
#define GEOMETRY_SPATIAL_BIN_CULLING_H

#include "geometry/spatial/bins.h"

/* Each bit of a mask as a whole byte. */
INLINE uint64_t bytes_of_bits(unsigned bits) {
    return (((bits * EVERY_BYTE & OWN_BITS) + 0x7f * EVERY_BYTE) >> 7 & EVERY_BYTE) * 0xff;
}

/* A byte for each point, with a bit for each of `others` that is across some triangle's plane from it. */
INLINE uint64_t bins_may_hide(const triangle_bins *bins, bin_items near, wide3 points, wide3 others) {
    uint64_t parted = 0;
    for (const int32_t *item = near.begin; item < near.end; item++) {
        const triangle *shape = &bins->triangles[*item].start;
        parted |= bytes_of_bits(wide_bits(wide_positive(triangle_heights(shape, points)))) ^
                  wide_bits(wide_positive(triangle_heights(shape, others))) * EVERY_BYTE;
    }
    return parted;
}

/* Positive for each path that passes outside the box along some axis. */
INLINE wide room_beside(const bounds *box, wide3 from, wide3 to) {
    wide room = wide_splat(-1);
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        const wide low = wide_min(from.along[axis], to.along[axis]), high = wide_max(from.along[axis], to.along[axis]);
        room = wide_max(room, wide_max(box->low[axis] - high, low - box->high[axis]));
    }
    return room;
}

/* A bit for each path that may cross a triangle, or end `within` a distance of one that is no more than the margin. */
INLINE unsigned bins_may_stop(const triangle_bins *bins, bin_items near, wide3 from, wide3 to, float within) {
    wide least = wide_splat(1);
    for (const int32_t *item = near.begin; item < near.end; item++) {
        const moving_triangle *sweep = &bins->triangles[*item];
        const wide off_plane =
            wide_min(triangle_clearances(sweep, from, to), wide_abs(triangle_heights(&sweep->end, to)) - within);
        least = wide_min(least, wide_max(off_plane, room_beside(&sweep->box, from, to)));
    }
    return ~wide_bits(wide_positive(least)) & ALL_LANES;
}

#endif
