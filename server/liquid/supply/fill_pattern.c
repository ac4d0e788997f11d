#include "liquid/supply/fill_pattern.h"

#include "base/check.h"

/* A rank-1 lattice: point i is i x steps / count, modulo the cell. Each point has a layer of its own along every axis,
 * so a fill's volume is right to a small part of a cell wherever its sides lie. */
typedef struct {
    int count, steps[3];
} lattice;

/* The least squared distance between two points, in units of 1 / count cells, with the cell repeated periodically. */
static int shortest_gap_squared(const lattice *points, int dimensions) {
    int shortest = INT32_MAX;
    for (int i = 1; i < points->count; i++) {
        int squared = 0;
        for (int axis = 0; axis < int_min(dimensions, 3); axis++) {
            int along = i * points->steps[axis] % points->count;
            if (along == 0) return 0; /* two points in one layer */
            along = int_min(along, points->count - along);
            squared += along * along;
        }
        shortest = int_min(shortest, squared);
    }
    return shortest;
}

/* The lattice whose nearest points are furthest apart, by exhaustive search. */
static lattice most_even_lattice(int count, int dimensions) {
    lattice best = {count, {1, 1, 1}};
    for (int y = 1; y < count; y++)
        for (int z = 1; z < count; z++) {
            lattice trial = {count, {1, y, z}};
            if (shortest_gap_squared(&trial, dimensions) > shortest_gap_squared(&best, dimensions)) best = trial;
        }
    return best;
}

fill_pattern fill_pattern_of(int particles_per_cell, int dimensions) {
    ASSERT(particles_per_cell > 0 && particles_per_cell <= FILL_MOST_PER_CELL);
    const lattice points = most_even_lattice(particles_per_cell, dimensions);
    fill_pattern pattern = {.count = points.count};
    for (int i = 0; i < points.count; i++)
        for (int axis = 0; axis < 3; axis++)
            pattern.in_cell[i][axis] = ((float)(i * points.steps[axis] % points.count) + 0.5F) / (float)points.count;
    return pattern;
}

vec3 fill_cells(const volume *shape, const domain *box, quad_int *low, quad_int *high) {
    volume around = volume_bounds_in_domain(shape, box, 0);
    vec3 last = domain_size(box) - vec3_all(0.5F);
    vec3 from = domain_point_to_cells(box, around.min), to = domain_point_to_cells(box, around.max);
    *low = __builtin_convertvector(quad_clamp(from, vec3_all(0), last), quad_int);
    *high = __builtin_convertvector(quad_clamp(to, vec3_all(0), last), quad_int);
    /* The middle of the box, kept a hundredth of a cell inside the domain. */
    return quad_clamp((from + to) / 2, vec3_all(0.01F), last + vec3_all(0.49F));
}
