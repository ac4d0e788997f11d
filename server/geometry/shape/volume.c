#include "geometry/shape/volume.h"

#include "math/point.h"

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
    if (shape->type == VOLUME_MESH) return mesh_contains(shape->mesh, point);
    if (shape->type == VOLUME_SPHERE) return point_distance(point, shape->center) <= shape->radius;
    if (shape->type == VOLUME_CYLINDER) return cylinder_contains(shape, point);
    for (int axis = 0; axis < 3; axis++)
        if (point[axis] < shape->min[axis] || point[axis] > shape->max[axis]) return false;
    return true;
}

void volume_bounds(const volume *shape, double low[3], double high[3]) {
    if (shape->type == VOLUME_MESH) {
        mesh_bounds(shape->mesh, low, high);
        return;
    }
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

volume volume_thickened(const volume *shape, int dimensions, double thickness) {
    volume grown = *shape;
    if (shape->type == VOLUME_SPHERE || shape->type == VOLUME_CYLINDER)
        grown.radius = fmax(shape->radius, thickness / 2);
    for (int axis = 0; axis < (dimensions == 2 ? 2 : 3); axis++) {
        if (shape->type == VOLUME_BOX) {
            const double lacking = fmax(thickness - (shape->max[axis] - shape->min[axis]), 0);
            grown.min[axis] -= lacking / 2;
            grown.max[axis] += lacking / 2;
        } else if (shape->type == VOLUME_CYLINDER) {
            const double share = fmax(thickness / point_distance(shape->from, shape->to) - 1, 0) / 2;
            grown.from[axis] -= share * (shape->to[axis] - shape->from[axis]);
            grown.to[axis] += share * (shape->to[axis] - shape->from[axis]);
        }
    }
    return grown;
}

void volume_center(const volume *shape, double center[3]) {
    double low[3], high[3];
    volume_bounds(shape, low, high);
    for (int axis = 0; axis < 3; axis++) center[axis] = (low[axis] + high[axis]) / 2;
}

double volume_measure(const volume *shape, int dimensions) {
    if (shape->type == VOLUME_MESH) return mesh_volume(shape->mesh);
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
    if (shape->type == VOLUME_MESH) return mesh_contains(shape->mesh, point);
    return shape->type == VOLUME_BOX || from_middle <= 1;
}

bool volume_lattice_point(const volume *shape, int dimensions, int side, int index, double point[3]) {
    const int steps[3] = {index % side, index / side % side, index / (side * side)};
    double unit[3];
    for (int axis = 0; axis < 3; axis++) unit[axis] = 0.001 + 0.998 * steps[axis] / (side - 1);
    return volume_sample(shape, dimensions, unit, point);
}

static bool meshes_equal(const mesh_arrays *a, const mesh_arrays *b) {
    bool same = a->vertex_count == b->vertex_count && a->triangle_count == b->triangle_count;
    for (int i = 0; same && i < 3 * a->vertex_count; i++) same = a->vertices[i] == b->vertices[i];
    for (int i = 0; same && i < 3 * a->triangle_count; i++) same = a->triangles[i] == b->triangles[i];
    return same;
}

bool volume_equal(const volume *a, const volume *b) {
    if (a->type != b->type) return false;
    if (a->type == VOLUME_MESH) return meshes_equal(mesh_given(a->mesh), mesh_given(b->mesh));
    return point_equal(a->min, b->min) && point_equal(a->max, b->max) && point_equal(a->center, b->center) &&
           point_equal(a->from, b->from) && point_equal(a->to, b->to) && a->radius == b->radius;
}

volume volume_bounds_in_domain(const volume *shape, const domain *box, double margin) {
    volume inside = {.type = VOLUME_BOX};
    volume_bounds(shape, inside.min, inside.max);
    for (int axis = 0; axis < box->dimensions; axis++) {
        inside.min[axis] = fmax(inside.min[axis], domain_to_metres(box, axis, -margin));
        inside.max[axis] = fmin(inside.max[axis], domain_to_metres(box, axis, box->cells[axis] + margin));
    }
    return inside;
}
