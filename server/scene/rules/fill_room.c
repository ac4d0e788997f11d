#include "scene/rules/fill_room.h"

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

/* A fill that is 14 % too large for its tank each way has this share inside. It is tuned by eye. */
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
    /* A rank-1 lattice, so even a thin skin has its share of the points. */
    enum { SAMPLES = 4093 };
    static const int STEPS[3] = {1, 3353, 2747};
    room_search search = {.box = box, .obstacles = obstacles, .obstacle_count = obstacle_count};
    const volume around = volume_bounds_in_domain(shape, box, 0);
    double point[3];
    volume_center(&around, point);
    if (!is_buried(&search, point, 0)) return (fill_overlap){0};
    const volume *solid = &search.burier->shape;
    int inside = 0, left = 0, over = 0, clear = 0;
    for (int i = 0; i < SAMPLES; i++) {
        double unit[3];
        for (int axis = 0; axis < 3; axis++) unit[axis] = (i * STEPS[axis] % SAMPLES + 0.5) / SAMPLES;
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
