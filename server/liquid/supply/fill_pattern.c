#include "liquid/supply/fill_pattern.h"

#include "base/check.h"

/* With more points than this, the lattice's planes are close enough. The search for a better pattern takes count⁴. */
enum { MOST_SHUFFLED = 16 };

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

/* Each point's layer along each axis. */
typedef struct {
    int count, of[FILL_MOST_PER_CELL][3];
} layers;

/* How far the points gather in planes that are square to the diagonals. For each diagonal k it is the power of the
 * density's waves along k, the mth of them over m² |k|⁴. The sum of those is, but for a factor and a constant, that of
 * d (d − count) over the pairs of points, which are d planes apart. */
static int64_t banding_of(const layers *points, int dimensions) {
    static const int DIAGONALS[][3] = {{1, 1, 0},  {1, -1, 0}, {1, 0, 1},  {1, 0, -1}, {0, 1, 1},
                                       {0, 1, -1}, {1, 1, 1},  {1, 1, -1}, {1, -1, 1}, {1, -1, -1}};
    int64_t sum = 0;
    for (int k = 0; k < (dimensions == 2 ? 2 : 10); k++)
        for (int i = 0; i < points->count; i++)
            for (int j = 0; j < i; j++) {
                int apart = 3 * points->count;
                for (int axis = 0; axis < 3; axis++)
                    apart += DIAGONALS[k][axis] * (points->of[i][axis] - points->of[j][axis]);
                apart %= points->count;
                sum += (int64_t)apart * (apart - points->count) * (k < 6 ? 9 : 4);
            }
    return sum;
}

static void swap_layers(layers *points, int i, int j, int axis) {
    const int held = points->of[i][axis];
    points->of[i][axis] = points->of[j][axis];
    points->of[j][axis] = held;
}

/* A lattice of few points lies in planes that are 0.7 cells apart. Flow that stretches it by half would part those by
 * more than a cell, and tear the liquid into slices. So points trade layers for as long as that lessens the banding. */
static void break_up_planes(layers *points, int dimensions) {
    int64_t least = banding_of(points, dimensions);
    for (int64_t before = least + 1; least < before;) {
        before = least;
        for (int axis = 1; axis < dimensions; axis++)
            for (int i = 0; i < points->count; i++)
                for (int j = 0; j < i; j++) {
                    swap_layers(points, i, j, axis);
                    const int64_t banding = banding_of(points, dimensions);
                    if (banding < least)
                        least = banding;
                    else
                        swap_layers(points, i, j, axis);
                }
    }
}

fill_pattern fill_pattern_of(int particles_per_cell, int dimensions) {
    ASSERT(particles_per_cell > 0 && particles_per_cell <= FILL_MOST_PER_CELL);
    const lattice even = most_even_lattice(particles_per_cell, dimensions);
    layers points = {.count = even.count};
    for (int i = 0; i < even.count; i++)
        for (int axis = 0; axis < 3; axis++) points.of[i][axis] = i * even.steps[axis] % even.count;
    if (points.count <= MOST_SHUFFLED) break_up_planes(&points, dimensions);
    fill_pattern pattern = {.count = points.count};
    for (int i = 0; i < points.count; i++)
        for (int axis = 0; axis < 3; axis++)
            pattern.in_cell[i][axis] = ((float)points.of[i][axis] + 0.5F) / (float)points.count;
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
