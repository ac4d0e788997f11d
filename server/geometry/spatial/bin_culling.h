/* Culling for kernels: conservative tests of eight points in or on one cube, against the triangles `near` in that cube.
 * Only the few points that a test leaves need the exact queries of bins.h. */
#ifndef GEOMETRY_SPATIAL_BIN_CULLING_H
#define GEOMETRY_SPATIAL_BIN_CULLING_H

#include "geometry/spatial/bins.h"

/* Spreads eight bits over eight bytes: byte i is 0xff if bit i is set, and otherwise 0. The bits are copied to every
 * byte, each byte keeps its own, and adding 0x7f carries that to the byte's top. */
INLINE uint64_t bytes_of_bits(unsigned bits) {
    return (((bits * EVERY_BYTE & OWN_BITS) + 0x7f * EVERY_BYTE) >> 7 & EVERY_BYTE) * 0xff;
}

/* Bit j of byte i is set if points i and others j are on opposite sides of some triangle's plane, at the start of the
 * step. Only then can a triangle block the segment between them. */
INLINE uint64_t bins_may_hide(const triangle_bins *bins, bin_items near, wide3 points, wide3 others) {
    uint64_t opposite = 0;
    for (const int32_t *item = near.begin; item < near.end; item++) {
        const triangle *shape = &bins->triangles[*item].start;
        opposite |= bytes_of_bits(wide_bits(wide_positive(triangle_heights(shape, points)))) ^
                    wide_bits(wide_positive(triangle_heights(shape, others))) * EVERY_BYTE;
    }
    return opposite;
}

/* For each segment, the widest gap along an axis between its bounding box and `box`. Positive if they do not overlap.
 */
INLINE wide segments_gap_to_box(const bounds *box, wide3 from, wide3 to) {
    wide gap = wide_splat(-1);
    UNROLLED for (int axis = 0; axis < 3; axis++) {
        const wide low = wide_min(from.along[axis], to.along[axis]), high = wide_max(from.along[axis], to.along[axis]);
        gap = wide_max(gap, wide_max(box->low[axis] - high, low - box->high[axis]));
    }
    return gap;
}

/* A bit for each point that may cross a triangle on its way from `from` to `to`, or may end `within` a distance of one.
 * That distance must be no more than the bins' margin. */
INLINE unsigned bins_may_stop(const triangle_bins *bins, bin_items near, wide3 from, wide3 to, float within) {
    wide least = wide_splat(1);
    for (const int32_t *item = near.begin; item < near.end; item++) {
        const moving_triangle *sweep = &bins->triangles[*item];
        const wide off_plane =
            wide_min(triangle_clearances(sweep, from, to), wide_abs(triangle_heights(&sweep->end, to)) - within);
        least = wide_min(least, wide_max(off_plane, segments_gap_to_box(&sweep->box, from, to)));
    }
    return ~wide_bits(wide_positive(least)) & ALL_LANES;
}

#endif
