#include "liquid/fill_room.h"

#include "liquid/supply.h"

/* A rank-1 lattice: point i is i x steps / count, modulo the cell. Each point has a layer of its own along every axis,
 * so a fill's volume is right to a small part of a cell wherever its sides lie. */
typedef struct {
    int count, steps[3];
} lattice;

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
    const lattice points = most_even_lattice(particles_per_cell, dimensions);
    fill_pattern pattern = {.count = points.count};
    for (int i = 0; i < points.count; i++)
        for (int axis = 0; axis < 3; axis++)
            pattern.in_cell[i][axis] = ((float)(i * points.steps[axis] % points.count) + 0.5F) / (float)points.count;
    return pattern;
}

vec3 fill_cells(const volume *shape, const domain *box, quad_int *low, quad_int *high) {
    volume around = supply_bounds_inside(shape, box, 0);
    vec3 last = domain_size(box) - vec3_all(0.5F);
    vec3 from = domain_point_to_cells(box, around.min), to = domain_point_to_cells(box, around.max);
    *low = __builtin_convertvector(quad_clamp(from, vec3_all(0), last), quad_int);
    *high = __builtin_convertvector(quad_clamp(to, vec3_all(0), last), quad_int);
    return quad_clamp((from + to) / 2, vec3_all(0.01F), last + vec3_all(0.49F));
}

typedef struct {
    const volume *shape;
    const fill_pattern *pattern;
    const domain *box;
    const obstacle_def *obstacles;
    int obstacle_count;
    const obstacle_def *burier; /* the last that held a point of the fill */
} room_search;

/* Whether all within `radius` of a point is on one side of a shape's surface. */
static bool is_clear_of(const volume *shape, const domain *box, const double point[3], double radius) {
    double nearest[3];
    return radius == 0 || volume_nearest(shape, box->dimensions, point, radius, nearest) >= radius;
}

/* Whether one obstacle holds all that is within `radius` of a point. */
static bool is_buried(room_search *search, const double point[3], double radius) {
    for (const obstacle_def *one = search->obstacles; one < search->obstacles + search->obstacle_count; one++) {
        if (!volume_contains(&one->shape, point) || !is_clear_of(&one->shape, search->box, point, radius)) continue;
        search->burier = one;
        return true;
    }
    return false;
}

/* Halves a block of cells until it is wholly outside the fill or inside an obstacle. So only the cells along their
 * surfaces are tried point by point. */
static bool has_room(room_search *search, quad_int low, quad_int high) {
    const domain *box = search->box;
    const vec3 corner = __builtin_convertvector(low, vec3),
               size = __builtin_convertvector(high - low, vec3) + vec3_all(1);
    const double radius = vec3_length(size) / 2 * box->cell;
    double point[3];
    domain_point_to_metres(box, corner + size / 2, point);
    if (volume_contains(search->shape, point) ? is_buried(search, point, radius)
                                              : is_clear_of(search->shape, box, point, radius))
        return false;
    const int axis = size[0] >= float_max(size[1], size[2]) ? 0 : size[1] >= size[2] ? 1 : 2;
    if (size[axis] > 1) {
        quad_int below = high, above = low;
        below[axis] = (low[axis] + high[axis]) / 2;
        above[axis] = below[axis] + 1;
        return has_room(search, low, below) || has_room(search, above, high);
    }
    for (int i = 0; i < search->pattern->count; i++) {
        domain_point_to_metres(box, corner + search->pattern->in_cell[i], point);
        if (volume_contains(search->shape, point) && !is_buried(search, point, 0)) return true;
    }
    return false;
}

const obstacle_def *fill_find_burier(const volume *shape, const fill_pattern *pattern, const domain *box,
                                     const obstacle_def *obstacles, int obstacle_count) {
    room_search search = {shape, pattern, box, obstacles, obstacle_count, NULL};
    quad_int low, high;
    double lone[3];
    domain_point_to_metres(box, fill_cells(shape, box, &low, &high), lone);
    if (has_room(&search, low, high)) return NULL;
    return search.burier || is_buried(&search, lone, 0) ? search.burier : NULL;
}

/* A fill that is 14 % too large for its tank each way has this share inside. */
static const double MOSTLY = 2.0 / 3;

static bool is_over(const volume *solid, const domain *box, const double point[3], const double down[3]) {
    const double far = vec3_length(domain_size(box)) * box->cell;
    double below[3];
    volume_hit hit;
    for (int axis = 0; axis < 3; axis++) below[axis] = point[axis] + far * down[axis];
    return volume_first_hit(solid, box->dimensions, point, below, &hit);
}

fill_overlap fill_find_overlap(const volume *shape, const domain *box, const double down[3],
                               const obstacle_def *obstacles, int obstacle_count) {
    /* A rank-1 lattice again, so even a thin skin has its share of the points. */
    static const lattice SAMPLE = {4093, {1, 3353, 2747}};
    room_search search = {.box = box, .obstacles = obstacles, .obstacle_count = obstacle_count};
    const volume around = supply_bounds_inside(shape, box, 0);
    double point[3];
    volume_center(&around, point);
    if (!is_buried(&search, point, 0)) return (fill_overlap){0};
    const volume *solid = &search.burier->shape;
    int inside = 0, left = 0, over = 0, clear = 0;
    for (int i = 0; i < SAMPLE.count; i++) {
        double unit[3];
        for (int axis = 0; axis < 3; axis++) unit[axis] = (i * SAMPLE.steps[axis] % SAMPLE.count + 0.5) / SAMPLE.count;
        if (!volume_sample(&around, box->dimensions, unit, point) || !volume_contains(shape, point)) continue;
        if (volume_contains(solid, point)) {
            inside++;
            continue;
        }
        left++;
        over += is_over(solid, box, point, down);
        clear += is_clear_of(solid, box, point, box->cell);
    }
    if (inside <= MOSTLY * (inside + left) || 2 * over > left) return (fill_overlap){0};
    return (fill_overlap){search.burier, (double)inside / (inside + left), left > 0 && clear == 0};
}
