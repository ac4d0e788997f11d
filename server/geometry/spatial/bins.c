#include "geometry/spatial/bins.h"

#include "base/host.h"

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

/* How far from the triangle's starting plane the centre of a cube that matters can lie. */
static float slab_half_width(const moving_triangle *sweep, float margin) {
    const vec3 normal = sweep->start.normal;
    float moved = float_max(float_max(sweep->highest, -sweep->lowest), sweep->slack);
    return moved + margin + (fabsf(normal[0]) + fabsf(normal[1]) + fabsf(normal[2])) / 2;
}

/* Narrows a row of cubes to those in the slab, so that a large slanted triangle costs its area and not its box. */
static void clip_row(const triangle *plane, float half_width, int y, int z, int *first, int *last) {
    float height = triangle_height(plane, (vec3){(float)*first, (float)y, (float)z, 0}), slope = plane->normal[0];
    float length = (float)(*last - *first);
    if (fabsf(slope) < 1e-6F) {
        if (fabsf(height) > half_width + 1e-6F * length) *last = *first - 1;
        return;
    }
    float middle = -height / slope, spread = half_width / fabsf(slope);
    *last = *first + (int)(float_clamp(middle + spread, -1, length) + 1) - 1;
    *first += (int)length + 1 - (int)(length + 1 - float_clamp(middle - spread, 0, length + 1));
}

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
    const bounds reach = bounds_grown(sweep->box, bins->leeway);
    if (!bounds_overlap(reach, bounds_grown(bins->extent, bins->margin))) return true;
    cube_range range = bins_range(bins, reach);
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

/* A counting sort. The counts are first noted as changes from cube to cube. They are kept two places on, so that
 * placing the items leaves `first` right. */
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
    return true;
}

bool bins_build(triangle_bins *bins, const moving_triangle *triangles, int count, float margin) {
    bins->triangles = triangles;
    bins->margin = margin;
    line_map_clear(&bins->map);
    if (!list_renew(&bins->runs, 1)) return false;
    bins->runs.count = 0;
    for (int index = 0; index < count; index++)
        if (host_has_stopped_at(index) || !add_triangle(bins, index)) return false;
    return sort_runs(bins);
}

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
