/* The surfaces of volumes: the nearest point, and the first hit of a path. */
#include "geometry/shape/volume.h"
#include "math/point.h"

#include <string.h>

/* The nearest point of a surface is `distance` against `normal` from the point asked about. */
typedef struct {
    double distance;  /* negative inside */
    double normal[3]; /* unit, outward */
} footing;

/* A vector in a cylinder's terms. */
typedef struct {
    double along, across[3];
} split;

static footing box_footing(const volume *shape, int dimensions, const double point[3]) {
    footing outside = {0}, inside = {.distance = -INFINITY};
    for (int axis = 0; axis < dimensions; axis++) {
        double below = shape->min[axis] - point[axis], above = point[axis] - shape->max[axis];
        double gap = below > above ? below : above, sign = below > above ? -1 : 1;
        if (gap > 0) outside.normal[axis] = sign * gap;
        if (gap <= inside.distance) continue;
        inside = (footing){.distance = gap};
        inside.normal[axis] = sign;
    }
    outside.distance = point_length(outside.normal);
    if (outside.distance == 0) return inside;
    for (int axis = 0; axis < 3; axis++) outside.normal[axis] /= outside.distance;
    return outside;
}

static footing sphere_footing(const volume *shape, const double point[3]) {
    double offset[3];
    point_subtract(point, shape->center, offset);
    double length = point_length(offset);
    if (length == 0) return (footing){-shape->radius, {0, 1, 0}};
    return (footing){length - shape->radius, {offset[0] / length, offset[1] / length, offset[2] / length}};
}

/* Gives the unit axis, and returns the length. */
static double cylinder_axis(const volume *shape, double axis[3]) {
    point_subtract(shape->to, shape->from, axis);
    double length = point_length(axis);
    for (int i = 0; i < 3; i++) axis[i] /= length;
    return length;
}

static split split_by(const double axis[3], const double from[3], const double to[3]) {
    split parts;
    point_subtract(to, from, parts.across);
    parts.along = point_dot(parts.across, axis);
    for (int i = 0; i < 3; i++) parts.across[i] -= parts.along * axis[i];
    return parts;
}

static footing cylinder_footing(const volume *shape, const double point[3]) {
    double axis[3], length = cylinder_axis(shape, axis);
    split at = split_by(axis, shape->from, point);
    double from_axis = point_length(at.across);
    if (from_axis <= 1e-12 * fabs(at.along)) {
        /* On the axis any way out will do. In 2D this one lies in the plane. */
        bool upright = fabs(axis[2]) > 0.5;
        point_cross(axis, (double[3]){upright, 0, !upright}, at.across);
    }
    point_normalise(at.across);
    double past_side = from_axis - shape->radius, past_end = fabs(at.along - length / 2) - length / 2;
    footing foot = {.distance = past_side > past_end ? past_side : past_end};
    double sideways = past_side > past_end, endways = 1 - sideways;
    if (past_side > 0 && past_end > 0) {
        foot.distance = sqrt(past_side * past_side + past_end * past_end);
        sideways = past_side / foot.distance;
        endways = past_end / foot.distance;
    }
    if (at.along < length / 2) endways = -endways;
    for (int i = 0; i < 3; i++) foot.normal[i] = sideways * at.across[i] + endways * axis[i];
    return foot;
}

static footing footing_of(const volume *shape, int dimensions, const double point[3]) {
    if (shape->type == VOLUME_BOX) return box_footing(shape, dimensions == 2 ? 2 : 3, point);
    return shape->type == VOLUME_SPHERE ? sphere_footing(shape, point) : cylinder_footing(shape, point);
}

bool volume_has_interior(const volume *shape) { return shape->type != VOLUME_MESH || mesh_has_interior(shape->mesh); }

bool volume_has_shell(const volume *shape) { return shape->type == VOLUME_MESH && mesh_has_shell(shape->mesh); }

double volume_nearest(const volume *shape, int dimensions, const double point[3], double within, double nearest[3]) {
    if (shape->type == VOLUME_MESH) return mesh_nearest(shape->mesh, point, within, nearest);
    footing foot = footing_of(shape, dimensions, point);
    if (fabs(foot.distance) >= within) return within;
    for (int axis = 0; axis < 3; axis++) nearest[axis] = point[axis] - foot.distance * foot.normal[axis];
    return fabs(foot.distance);
}

static footing mesh_footing(const mesh *surface, const double point[3], const double up[3]) {
    static const double ASKEW[3] = {0.013, 0.003, 0.007}; /* so that a line from below to above crosses walls too */
    double low[3], high[3], nearest[3], above[3], below[3], share;
    mesh_bounds(surface, low, high);
    const double hair = 1e-6 * point_distance(low, high);
    footing foot = {mesh_nearest(surface, point, INFINITY, nearest), {up[0], up[1], up[2]}};
    if (foot.distance > hair) {
        if (mesh_contains(surface, point)) foot.distance = -foot.distance;
        for (int axis = 0; axis < 3; axis++) foot.normal[axis] = (point[axis] - nearest[axis]) / foot.distance;
        return foot;
    }
    for (int axis = 0; axis < 3; axis++) {
        above[axis] = nearest[axis] + hair * (up[axis] + ASKEW[axis]);
        below[axis] = nearest[axis] - hair * (up[axis] + ASKEW[axis]);
    }
    bool under_solid = mesh_contains(surface, above);
    mesh_first_hit(surface, under_solid ? below : above, under_solid ? above : below, &share, foot.normal);
    return foot;
}

double volume_signed_distance(const volume *shape, int dimensions, const double point[3], const double up[3],
                              double normal[3]) {
    footing foot =
        shape->type == VOLUME_MESH ? mesh_footing(shape->mesh, point, up) : footing_of(shape, dimensions, point);
    memcpy(normal, foot.normal, sizeof foot.normal);
    return foot.distance;
}

/* A part of a path, as shares of its length. It is empty if first > last. */
typedef struct {
    double first, last;
} span;

static span span_common(span a, span b) {
    return (span){a.first > b.first ? a.first : b.first, a.last < b.last ? a.last : b.last};
}

/* The part of `within` where start + share x change lies between `low` and `high`. */
static span span_clip(span within, double start, double change, double low, double high) {
    if (change == 0) return start >= low && start <= high ? within : (span){1, 0};
    double at_low = (low - start) / change, at_high = (high - start) / change;
    return span_common(within, change > 0 ? (span){at_low, at_high} : (span){at_high, at_low});
}

/* The part of `within` where start + share x change is within `radius` of zero. */
static span clip_round(span within, const double start[3], const double change[3], double radius) {
    double squared = point_dot(change, change), closest[3];
    double middle = squared > 0 ? -point_dot(start, change) / squared : 0;
    for (int axis = 0; axis < 3; axis++) closest[axis] = start[axis] + middle * change[axis];
    double room = radius * radius - point_dot(closest, closest);
    if (room < 0) return (span){1, 0};
    if (squared == 0) return within;
    double half = sqrt(room / squared);
    return span_common(within, (span){middle - half, middle + half});
}

/* Each of these gives the part of a path that is inside, and a normal of any length where it enters after its start. */

static span box_entry(const volume *shape, int dimensions, const double start[3], const double end[3],
                      double normal[3]) {
    span inside = {0, 1};
    for (int axis = 0; axis < dimensions && inside.first <= inside.last; axis++) {
        double before = inside.first;
        inside = span_clip(inside, start[axis], end[axis] - start[axis], shape->min[axis], shape->max[axis]);
        if (inside.first == before) continue;
        for (int i = 0; i < 3; i++) normal[i] = i == axis ? start[axis] - end[axis] : 0;
    }
    return inside;
}

static span sphere_entry(const volume *shape, const double start[3], const double end[3], double normal[3]) {
    double offset[3], change[3];
    point_subtract(start, shape->center, offset);
    point_subtract(end, start, change);
    span inside = clip_round((span){0, 1}, offset, change, shape->radius);
    for (int axis = 0; axis < 3; axis++) normal[axis] = offset[axis] + inside.first * change[axis];
    return inside;
}

static span cylinder_entry(const volume *shape, const double start[3], const double end[3], double normal[3]) {
    double axis[3], length = cylinder_axis(shape, axis);
    split at = split_by(axis, shape->from, start), change = split_by(axis, start, end);
    span between_ends = span_clip((span){0, 1}, at.along, change.along, 0, length);
    span inside = clip_round(between_ends, at.across, change.across, shape->radius);
    bool by_side = inside.first > between_ends.first;
    for (int i = 0; i < 3; i++)
        normal[i] = by_side ? at.across[i] + inside.first * change.across[i] : -change.along * axis[i];
    return inside;
}

static span entry_of(const volume *shape, int dimensions, const double start[3], const double end[3],
                     double normal[3]) {
    if (shape->type == VOLUME_BOX) return box_entry(shape, dimensions == 2 ? 2 : 3, start, end, normal);
    if (shape->type == VOLUME_SPHERE) return sphere_entry(shape, start, end, normal);
    return cylinder_entry(shape, start, end, normal);
}

bool volume_first_hit(const volume *shape, int dimensions, const double start[3], const double end[3],
                      volume_hit *hit) {
    if (shape->type == VOLUME_MESH) {
        const mesh_hit met = mesh_first_hit(shape->mesh, start, end, &hit->share, hit->normal);
        hit->on_shell = met == MESH_HIT_SHELL;
        return met != MESH_MISSED;
    }
    double normal[3] = {0};
    span inside = entry_of(shape, dimensions, start, end, normal);
    if (inside.first > inside.last) return false;
    hit->share = inside.first;
    hit->on_shell = false;
    if (inside.first > 0) {
        point_normalise(normal);
        memcpy(hit->normal, normal, sizeof normal);
    } else {
        footing foot = footing_of(shape, dimensions, start);
        memcpy(hit->normal, foot.normal, sizeof foot.normal);
    }
    return true;
}

bool volume_meets_path(const volume *shape, const double start[3], const double end[3]) {
    volume_hit hit;
    if (shape->type == VOLUME_MESH)
        return volume_first_hit(shape, 3, start, end, &hit) || mesh_contains(shape->mesh, start);
    span inside = entry_of(shape, 3, start, end, hit.normal);
    return inside.first <= inside.last;
}
