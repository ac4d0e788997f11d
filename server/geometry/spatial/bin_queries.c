#include "geometry/spatial/bins.h"

/* By its box. */
INLINE bool may_be_within(const triangle_bins *bins, int index, vec3 point, float distance) {
    bounds box = bounds_grown(bins->triangles[index].box, -bins->margin);
    vec3 outside = point - quad_clamp(point, box.low, box.high);
    return vec3_dot(outside, outside) < distance * distance;
}

/* A path can only meet a triangle inside its reach less the margin, of which a tenth is kept for rounding. */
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
        if (triangle_blocks(&bins->triangles[index].start, from, to)) return true;
    return false;
}

/* A triangle comes up in many cubes, and counts in the one where it is met. */
int bins_layers_between(const triangle_bins *bins, vec3 from, vec3 to, int begin, int end) {
    int layers = 0;
    bin_search search = bins_search(bins, bounds_of_path(from, to));
    for (int index = bins_next(&search); index >= 0; index = bins_next(&search)) {
        vec3 met;
        if (index < begin || index >= end || !triangle_cuts(&bins->triangles[index].start, from, to, &met)) continue;
        met = quad_clamp(met, search.box.low, search.box.high);
        layers += quad_bits(bins_range(bins, (bounds){met, met}).low != search.cube) == 0;
    }
    return layers;
}

bool bins_block_sight_among(const triangle_bins *bins, bin_items near, vec3 from, vec3 to) {
    for (const int32_t *item = near.begin; item < near.end; item++)
        if (triangle_blocks(&bins->triangles[*item].start, from, to)) return true;
    return false;
}
