/* A broad phase for points against moving triangles: a sparse uniform grid, whose bins are the cubes of cube.h. Each
 * cube lists the triangles that may come within a margin of it during the step. Lengths are in cells.
 *
 * A cube's number is the one that `map` gives a cell of those coordinates. Threads may share the queries. */
#ifndef GEOMETRY_SPATIAL_BINS_H
#define GEOMETRY_SPATIAL_BINS_H

#include "base/check.h"
#include "geometry/spatial/cube.h"
#include "geometry/spatial/line_map.h"
#include "geometry/triangle.h"

/* Cubes low to high, both included. */
typedef struct {
    quad_int low, high;
} cube_range;

typedef struct {
    int32_t cube, count, triangle; /* `count` cubes in one line, from the one with the number `cube` */
} bin_run;

typedef struct {
    bounds extent; /* of the domain */
    float margin;  /* as given to bins_build */
    float leeway;  /* how far the triangles may move from their binned paths before a new build; 0 unless set */
    const moving_triangle *triangles;
    line_map map;
    LIST(int32_t) first; /* by cube number: its first place in `items`; the next cube's is the end */
    LIST(int32_t) items; /* triangles, in order within each cube */
    LIST(bin_run) runs;  /* scratch of the build */
} triangle_bins;

/* False if memory ran out. Free it either way. */
bool bins_init(triangle_bins *bins, const domain *box);
void bins_free(triangle_bins *bins);

/* Puts each triangle in every cube that comes within `margin` of it during the step; its box must include that
 * margin. The triangles are borrowed. False if memory ran out, or the host has stopped. */
bool bins_build(triangle_bins *bins, const moving_triangle *triangles, int count, float margin);

/* Whether any triangle may be near the box. It reads only the counts of the cubes, so it is much quicker than a query.
 */
bool bins_any_near(const triangle_bins *bins, bounds box);

/* The cubes that a box touches. Those at the domain's edge stand for all that lies beyond it. */
INLINE cube_range bins_range(const triangle_bins *bins, bounds box) {
    return (cube_range){cube_of(quad_clamp(box.low, bins->extent.low, bins->extent.high)),
                        cube_of(quad_clamp(box.high, bins->extent.low, bins->extent.high))};
}

/* The indices of the triangles in one cube. */
typedef struct {
    const int32_t *begin, *end;
} bin_items;

INLINE bin_items bins_in_cube(const triangle_bins *bins, quad_int cube) {
    const int number = line_map_cell(&bins->map, cube[0], cube[1], cube[2]);
    ASSERT_INDEX(number + 1, bins->first.count);
    const int32_t *first = &bins->first.at[number];
    return (bin_items){bins->items.at + first[0], bins->items.at + first[1]};
}

/* An iterator over the triangles whose boxes overlap a box. A triangle comes up once for each cube that lists it. */
typedef struct {
    const triangle_bins *bins;
    bounds box;
    cube_range range;
    quad_int cube;
    int item, end; /* what is left of this cube, in `items` */
} bin_search;

INLINE bin_search bins_search(const triangle_bins *bins, bounds box) {
    bin_search search = {.bins = bins, .box = box, .range = bins_range(bins, box)};
    search.cube = search.range.low - (quad_int){1, 0, 0, 0};
    return search;
}

INLINE bool bins_enter_next_cube(bin_search *search) {
    if (++search->cube[0] > search->range.high[0]) {
        search->cube[0] = search->range.low[0];
        if (++search->cube[1] > search->range.high[1]) {
            search->cube[1] = search->range.low[1];
            if (++search->cube[2] > search->range.high[2]) return false;
        }
    }
    int number = line_map_cell(&search->bins->map, search->cube[0], search->cube[1], search->cube[2]);
    search->item = search->bins->first.at[number];
    search->end = search->bins->first.at[number + 1];
    return true;
}

/* The next triangle's index, or -1. */
INLINE int bins_next(bin_search *search) {
    do {
        while (search->item < search->end) {
            int index = search->bins->items.at[search->item++];
            if (bounds_overlap(search->bins->triangles[index].box, search->box)) return index;
        }
    } while (bins_enter_next_cube(search));
    return -1;
}

/* ---- Narrow-phase queries ---- */

typedef struct {
    int triangle;
    vec3 weights; /* barycentric */
    vec3 normal;  /* unit, at the end of the step, towards the point's side */
    float gap;    /* from the triangle to the point along `normal`, at the end of the step: negative if it crossed */
} triangle_hit;

/* The first triangle that a point passes through, going from `from` to `to` during the step. */
bool bins_first_crossed(const triangle_bins *bins, vec3 from, vec3 to, triangle_hit *out);

/* The first that a segment along an axis meets, as the step starts. Its `length` may be negative. The hit's `normal`
 * and `gap` are those of the start too. */
bool bins_first_along_axis(const triangle_bins *bins, vec3 from, int axis, float length, triangle_hit *out);

/* The triangle nearest to a point at the end of the step, if one is `within` a distance. */
bool bins_nearest_at_end(const triangle_bins *bins, vec3 point, float within, triangle_hit *out);

/* The distance from a point to the nearest triangle at the start of the step, up to `within`: negative behind the
 * triangle. */
float bins_distance_at_start(const triangle_bins *bins, vec3 point, float within);

/* Whether a triangle blocks the line of sight between two points at the start of the step. */
bool bins_block_sight(const triangle_bins *bins, vec3 from, vec3 to);

/* How many of the triangles from `begin` to `end` - 1 the segment passes through, at the start of the step. If that is
 * even, its ends are on the same side of their surface. */
int bins_layers_between(const triangle_bins *bins, vec3 from, vec3 to, int begin, int end);

/* As bins_block_sight, for points in or on the cube whose triangles are `near`. */
bool bins_block_sight_among(const triangle_bins *bins, bin_items near, vec3 from, vec3 to);

#endif
