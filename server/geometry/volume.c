#include "geometry/volume.h"

#include "geometry/point.h"

static bool cylinder_contains(const volume *shape, const double point[3]) {
    double along[3], offset[3], across[3];
    point_subtract(shape->to, shape->from, along);
    point_subtract(point, shape->from, offset);
    point_cross(offset, along, across);
    double length_squared = point_dot(along, along), reach = point_dot(offset, along);
    return reach >= 0 && reach <= length_squared &&
           point_dot(across, across) <= shape->radius * shape->radius * length_squared;
}

bool volume_contains(const volume *shape, const double point[3]) {
    if (shape->type == VOLUME_SPHERE) return point_distance(point, shape->center) <= shape->radius;
    if (shape->type == VOLUME_CYLINDER) return cylinder_contains(shape, point);
    for (int axis = 0; axis < 3; axis++)
        if (point[axis] < shape->min[axis] || point[axis] > shape->max[axis]) return false;
    return true;
}

/* A part of a path, as shares of its length. It is empty if first > last. */
typedef struct {
    double first, last;
} span;

/* The part of `within` where start + share x change lies between `low` and `high`. */
static span clip(span within, double start, double change, double low, double high) {
    if (change == 0) return start >= low && start <= high ? within : (span){1, 0};
    double at_low = (low - start) / change, at_high = (high - start) / change;
    return (span){fmax(within.first, fmin(at_low, at_high)), fmin(within.last, fmax(at_low, at_high))};
}

/* Whether start + share x change comes within `radius` of zero. */
static bool passes_within(span within, const double start[3], const double change[3], double radius) {
    double nearest[3], squared = point_dot(change, change);
    double share = fmin(fmax(squared > 0 ? -point_dot(start, change) / squared : 0, within.first), within.last);
    for (int axis = 0; axis < 3; axis++) nearest[axis] = start[axis] + share * change[axis];
    return within.first <= within.last && point_length(nearest) <= radius;
}

static bool cylinder_meets_path(const volume *shape, const double start[3], const double change[3]) {
    double along[3], offset[3], offset_across[3], change_across[3], length = point_distance(shape->to, shape->from);
    point_subtract(shape->to, shape->from, along);
    point_normalise(along);
    point_subtract(start, shape->from, offset);
    point_cross(offset, along, offset_across);
    point_cross(change, along, change_across);
    span between_ends = clip((span){0, 1}, point_dot(offset, along), point_dot(change, along), 0, length);
    return passes_within(between_ends, offset_across, change_across, shape->radius);
}

bool volume_meets_path(const volume *shape, const double start[3], const double end[3]) {
    double change[3], offset[3];
    span within = {0, 1};
    point_subtract(end, start, change);
    if (shape->type == VOLUME_CYLINDER) return cylinder_meets_path(shape, start, change);
    if (shape->type == VOLUME_SPHERE) {
        point_subtract(start, shape->center, offset);
        return passes_within(within, offset, change, shape->radius);
    }
    for (int axis = 0; axis < 3; axis++)
        within = clip(within, start[axis], change[axis], shape->min[axis], shape->max[axis]);
    return within.first <= within.last;
}

void volume_bounds(const volume *shape, double low[3], double high[3]) {
    for (int axis = 0; axis < 3; axis++) {
        if (shape->type == VOLUME_BOX) {
            low[axis] = shape->min[axis];
            high[axis] = shape->max[axis];
        } else if (shape->type == VOLUME_SPHERE) {
            low[axis] = shape->center[axis] - shape->radius;
            high[axis] = shape->center[axis] + shape->radius;
        } else {
            double cosine = (shape->to[axis] - shape->from[axis]) / point_distance(shape->to, shape->from);
            double rim = shape->radius * sqrt(fmax(1 - cosine * cosine, 0));
            low[axis] = fmin(shape->from[axis], shape->to[axis]) - rim;
            high[axis] = fmax(shape->from[axis], shape->to[axis]) + rim;
        }
    }
}

void volume_center(const volume *shape, double center[3]) {
    double low[3], high[3];
    volume_bounds(shape, low, high);
    for (int axis = 0; axis < 3; axis++) center[axis] = (low[axis] + high[axis]) / 2;
}

double volume_measure(const volume *shape, int dimensions) {
    double disc = M_PI * shape->radius * shape->radius;
    if (shape->type == VOLUME_SPHERE) return dimensions == 2 ? disc : 4.0 / 3 * disc * shape->radius;
    if (shape->type == VOLUME_CYLINDER)
        return point_distance(shape->to, shape->from) * (dimensions == 2 ? 2 * shape->radius : disc);
    double measure = 1;
    for (int axis = 0; axis < dimensions; axis++) measure *= shape->max[axis] - shape->min[axis];
    return measure;
}

static bool cylinder_sample(const volume *shape, int dimensions, const double unit[3], double point[3]) {
    double along[3], first[3], second[3];
    point_subtract(shape->to, shape->from, along);
    /* In 2D this makes `first` lie in the plane. */
    bool upright = fabs(along[2]) > 0.5 * point_length(along);
    point_cross(along, (double[3]){upright, 0, !upright}, first);
    point_cross(along, first, second);
    point_normalise(first);
    point_normalise(second);
    double a = 2 * unit[1] - 1, b = dimensions == 2 ? 0 : 2 * unit[2] - 1;
    for (int axis = 0; axis < 3; axis++)
        point[axis] = shape->from[axis] + unit[0] * along[axis] + shape->radius * (a * first[axis] + b * second[axis]);
    return a * a + b * b <= 1;
}

bool volume_sample(const volume *shape, int dimensions, const double unit[3], double point[3]) {
    if (shape->type == VOLUME_CYLINDER) return cylinder_sample(shape, dimensions, unit, point);
    double low[3], high[3], from_middle = 0;
    volume_bounds(shape, low, high);
    point[2] = 0;
    for (int axis = 0; axis < (dimensions == 2 ? 2 : 3); axis++) {
        point[axis] = low[axis] + unit[axis] * (high[axis] - low[axis]);
        from_middle += (2 * unit[axis] - 1) * (2 * unit[axis] - 1);
    }
    return shape->type == VOLUME_BOX || from_middle <= 1;
}
