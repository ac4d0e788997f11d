/* A triangle is listed in the cubes that its box overlaps. For a large triangle those are narrowed to a slab around its
 * starting plane, so that a slanted one costs in proportion to its area, and not to the volume of its box. The cube
 * with centre c is kept if
 *
 *     |n · (c − x₀)|  ≤  d + margin + (|n_x| + |n_y| + |n_z|) / 2
 *
 * n is the normal and x₀ a corner at the start, and d is the furthest that the triangle gets from that plane. The last
 * term is how far a unit cube extends along n. */
#include "geometry/spatial/bins.h"

#include "base/host.h"

/* A row of cubes is taken as parallel to a plane if its height changes by less than this for each cube. This guards
 * against dividing by zero. */
static const float LEAST_SLOPE = 1e-6F;

/* ---- Building ---- */

bool bins_init(triangle_bins *bins, const domain *box) {
    const int *cells = box->cells;
    *bins = (triangle_bins){.extent.high = domain_size(box)};
    if (box->dimensions == 2) bins->extent.low[2] = bins->extent.high[2] = 0.5F;
    return line_map_init(&bins->map, (int[3]){cells[0] + 1, cells[1] + 1, cells[2] + 1});
}

void bins_free(triangle_bins *bins) {
    line_map_free(&bins->map);
    list_free(&bins->first);
    list_free(&bins->items);
    list_free(&bins->runs);
}

/* The right-hand side above. */
static float slab_half_width(const moving_triangle *sweep, float margin) {
    const vec3 normal = sweep->start.normal;
    float moved = float_max(float_max(sweep->highest, -sweep->lowest), sweep->slack);
    return moved + margin + (fabsf(normal[0]) + fabsf(normal[1]) + fabsf(normal[2])) / 2;
}

/* Narrows a row of cubes along x, from *first to *last, to those in the slab. */
static void clip_row(const triangle *plane, float half_width, int y, int z, int *first, int *last) {
    float height = triangle_height(plane, (vec3){(float)*first, (float)y, (float)z, 0}), slope = plane->normal[0];
    float length = (float)(*last - *first);
    if (fabsf(slope) < LEAST_SLOPE) {
        if (fabsf(height) > half_width + LEAST_SLOPE * length) *last = *first - 1;
        return;
    }
    /* The slab covers middle ± spread, from *first. That is rounded inward, in forms that truncate no negative number.
     */
    float middle = -height / slope, spread = half_width / fabsf(slope);
    *last = *first + (int)(float_clamp(middle + spread, -1, length) + 1) - 1;
    *first += (int)length + 1 - (int)(length + 1 - float_clamp(middle - spread, 0, length + 1));
}

/* Adds a run for each line that the row passes through. */
static bool add_row(triangle_bins *bins, int index, int first, int last, int y, int z) {
    for (int x = first; x <= last; x = (x | (LANES - 1)) + 1) {
        int line = line_map_add(&bins->map, x / LANES, y, z), end = int_min(last, x | (LANES - 1)) + 1;
        if (line == 0 || !list_push(&bins->runs, ((bin_run){line * LANES + x % LANES, end - x, index}))) return false;
    }
    return true;
}

static bool add_triangle(triangle_bins *bins, int index) {
    enum { SMALL = 3 }; /* cubes across: below this, clipping costs more than it saves */
    const moving_triangle *sweep = &bins->triangles[index];
    const bounds box = bounds_grown(sweep->box, bins->leeway);
    if (!bounds_overlap(box, bounds_grown(bins->extent, bins->margin))) return true;
    cube_range range = bins_range(bins, box);
    bool large = quad_bits(range.high - range.low >= SMALL) != 0;
    float half_width = large ? slab_half_width(sweep, bins->margin + bins->leeway) : 0;
    for (int z = range.low[2]; z <= range.high[2]; z++)
        for (int y = range.low[1]; y <= range.high[1]; y++) {
            int first = range.low[0], last = range.high[0];
            if (large) clip_row(&sweep->start, half_width, y, z, &first, &last);
            if (!add_row(bins, index, first, last, y, z)) return false;
        }
    return true;
}

/* Fills `first` and `items` from the runs, by a counting sort. Each run adds 1 at its start and −1 after its end, so
 * one prefix sum gives the cubes' counts and a second their offsets. These are kept two places on, so that placing the
 * items leaves `first` right. */
static bool sort_runs(triangle_bins *bins) {
    int cubes = bins->map.places.count * LANES;
    if (!list_renew(&bins->first, cubes + 3)) return false;
    int32_t *first = bins->first.at;
    memset(first, 0, ((size_t)cubes + 3) * sizeof *first);
    const bin_run *runs = bins->runs.at, *end = runs + bins->runs.count;
    for (const bin_run *run = runs; run < end; run++) first[run->cube + 2]++, first[run->cube + run->count + 2]--;
    for (int cube = 0, count = 0, total = 0; cube < cubes; cube++) first[cube + 2] = total += count += first[cube + 2];
    if (!list_renew(&bins->items, first[cubes + 1])) return false;
    for (const bin_run *run = runs; run < end; run++) {
        if (host_has_stopped_at((int)(run - runs))) return false;
        for (int i = 0; i < run->count; i++) bins->items.at[first[run->cube + i + 1]++] = run->triangle;
    }
    ASSERT(first[LANES] == 0); /* line 0 stands for the absent ones, so its cubes must be empty */
    ASSERT(first[cubes] == bins->items.count);
    return true;
}

bool bins_build(triangle_bins *bins, const moving_triangle *triangles, int count, float margin) {
    ASSERT(count >= 0 && margin >= 0 && bins->leeway >= 0);
    bins->triangles = triangles;
    bins->margin = margin;
    line_map_clear(&bins->map);
    if (!list_renew(&bins->runs, 1)) return false; /* so that its pointer is never NULL */
    bins->runs.count = 0;
    for (int index = 0; index < count; index++)
        if (host_has_stopped_at(index) || !add_triangle(bins, index)) return false;
    return sort_runs(bins);
}

/* ---- Queries ---- */

bool bins_any_near(const triangle_bins *bins, bounds box) {
    cube_range range = bins_range(bins, box);
    for (int z = range.low[2]; z <= range.high[2]; z++)
        for (int y = range.low[1]; y <= range.high[1]; y++)
            for (int x = range.low[0]; x <= range.high[0]; x = (x | (LANES - 1)) + 1) {
                const int32_t *first = &bins->first.at[line_map_cell(&bins->map, x, y, z)];
                if (first[int_min(range.high[0], x | (LANES - 1)) - x + 1] > first[0]) return true;
            }
    return false;
}

/* Culling by the triangle's box, without its margin. */
INLINE bool may_be_within(const triangle_bins *bins, int index, vec3 point, float distance) {
    bounds box = bounds_grown(bins->triangles[index].box, -bins->margin);
    vec3 outside = point - quad_clamp(point, box.low, box.high);
    return vec3_dot(outside, outside) < distance * distance;
}

/* A segment can only meet a triangle inside the triangle's box without its margin. Shrinking the query's box has the
 * same effect as shrinking all of theirs. A tenth of the margin is kept, to guard against rounding. */
INLINE bin_search search_along(const triangle_bins *bins, vec3 from, vec3 to) {
    bin_search search = bins_search(bins, bounds_of_path(from, to));
    search.box = bounds_grown(search.box, -0.9F * bins->margin);
    return search;
}

bool bins_first_crossed(const triangle_bins *bins, vec3 from, vec3 to, triangle_hit *out) {
    float earliest = INFINITY;
    bin_search search = search_along(bins, from, to);
    for (int index = bins_next(&search); index >= 0; index = bins_next(&search)) {
        const moving_triangle *sweep = &bins->triangles[index];
        if (triangle_stays_clear(sweep, from, to)) continue;
        triangle_crossing crossing;
        if (!triangle_crossed(sweep, from, to, &crossing) || crossing.time >= earliest) continue;
        earliest = crossing.time;
        vec3 normal = crossing.from_front ? sweep->end.normal : -sweep->end.normal;
        *out = (triangle_hit){index, crossing.weights, normal, vec3_dot(to - sweep->end.corner[0], normal)};
    }
    return earliest < INFINITY;
}

bool bins_first_along_axis(const triangle_bins *bins, vec3 from, int axis, float length, triangle_hit *out) {
    float earliest = INFINITY;
    vec3 to = from;
    to[axis] += length;
    bin_search search = search_along(bins, from, to);
    for (int index = bins_next(&search); index >= 0; index = bins_next(&search)) {
        const triangle *shape = &bins->triangles[index].start;
        vec3 weights;
        if (!triangle_meets_axis_line(shape, axis, from, &weights)) continue;
        const float share = (triangle_point(shape, weights)[axis] - from[axis]) / length,
                    height = triangle_height(shape, from);
        if (share < 0 || share > 1 || share >= earliest) continue;
        earliest = share;
        *out = (triangle_hit){index, weights, height > 0 ? shape->normal : -shape->normal, fabsf(height)};
    }
    return earliest < INFINITY;
}

bool bins_nearest_at_end(const triangle_bins *bins, vec3 point, float within, triangle_hit *out) {
    float least = within;
    bin_search search =
        bins_search(bins, bounds_grown(bounds_of_path(point, point), float_max(within - bins->margin, 0)));
    for (int index = bins_next(&search); index >= 0; index = bins_next(&search)) {
        const triangle *shape = &bins->triangles[index].end;
        if (fabsf(triangle_height(shape, point)) >= least || !may_be_within(bins, index, point, least)) continue;
        vec3 weights = triangle_nearest(shape, point), away = point - triangle_point(shape, weights);
        float distance = vec3_length(away);
        if (distance >= least) continue;
        least = distance;
        *out = (triangle_hit){index, weights, vec3_unit(away), distance};
    }
    return least < within;
}

float bins_distance_at_start(const triangle_bins *bins, vec3 point, float within) {
    float nearest = within;
    bin_search search = bins_search(bins, bounds_grown(bounds_of_path(point, point), within - bins->margin));
    for (int index = bins_next(&search); index >= 0; index = bins_next(&search)) {
        if (!may_be_within(bins, index, point, nearest)) continue;
        const triangle *shape = &bins->triangles[index].start;
        float height = triangle_height(shape, point);
        if (fabsf(height) >= fabsf(nearest)) continue;
        float distance = vec3_length(point - triangle_point(shape, triangle_nearest(shape, point)));
        if (distance < fabsf(nearest)) nearest = copysignf(distance, height);
    }
    return nearest;
}

bool bins_block_sight(const triangle_bins *bins, vec3 from, vec3 to) {
    bin_search search = bins_search(bins, bounds_of_path(from, to));
    for (int index = bins_next(&search); index >= 0; index = bins_next(&search))
        if (triangle_blocks_segment(&bins->triangles[index].start, from, to)) return true;
    return false;
}

/* A triangle may come up in many cubes, so it is counted only in the cube where the segment meets it. */
int bins_layers_between(const triangle_bins *bins, vec3 from, vec3 to, int begin, int end) {
    int layers = 0;
    bin_search search = bins_search(bins, bounds_of_path(from, to));
    for (int index = bins_next(&search); index >= 0; index = bins_next(&search)) {
        vec3 met;
        if (index < begin || index >= end || !triangle_cuts_segment(&bins->triangles[index].start, from, to, &met))
            continue;
        met = quad_clamp(met, search.box.low, search.box.high);
        layers += quad_bits(bins_range(bins, (bounds){met, met}).low != search.cube) == 0;
    }
    return layers;
}

bool bins_block_sight_among(const triangle_bins *bins, bin_items near, vec3 from, vec3 to) {
    for (const int32_t *item = near.begin; item < near.end; item++)
        if (triangle_blocks_segment(&bins->triangles[*item].start, from, to)) return true;
    return false;
}
