#include "geometry/shape/volume.h"

#include "base/check.h"
#include "math/point.h"

#include <string.h>

/* ---- Containment, size and sampling ---- */

static bool cylinder_contains(const volume *shape, const double point[3]) {
    double along[3], offset[3], across[3];
    point_subtract(shape->to, shape->from, along);
    point_subtract(point, shape->from, offset);
    point_cross(offset, along, across);
    double length_squared = point_dot(along, along), projection = point_dot(offset, along);
    return projection >= 0 && projection <= length_squared &&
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
            /* An end is a disc, which extends radius × sine along an axis at this angle to the cylinder's. */
            double cosine = (shape->to[axis] - shape->from[axis]) / point_distance(shape->to, shape->from);
            double overhang = shape->radius * sqrt(fmax(1 - cosine * cosine, 0));
            low[axis] = fmin(shape->from[axis], shape->to[axis]) - overhang;
            high[axis] = fmax(shape->from[axis], shape->to[axis]) + overhang;
        }
    }
}

double volume_width(const volume *shape, const double direction[3]) {
    if (shape->type == VOLUME_SPHERE) return 2 * shape->radius * point_length(direction);
    double size[3], across[3];
    if (shape->type == VOLUME_BOX) {
        point_subtract(shape->max, shape->min, size);
        return fabs(size[0] * direction[0]) + fabs(size[1] * direction[1]) + fabs(size[2] * direction[2]);
    }
    if (shape->type == VOLUME_CYLINDER) {
        point_subtract(shape->to, shape->from, size);
        point_cross(size, direction, across);
        return fabs(point_dot(size, direction)) + 2 * shape->radius * point_length(across) / point_length(size);
    }
    const mesh_arrays *given = mesh_given(shape->mesh);
    double least = INFINITY, most = -INFINITY;
    for (int i = 0; i < 3 * given->triangle_count; i++) {
        const double along = point_dot(&given->vertices[3 * (size_t)given->triangles[i]], direction);
        least = fmin(least, along);
        most = fmax(most, along);
    }
    return most - least;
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
            const double extension = fmax(thickness / point_distance(shape->from, shape->to) - 1, 0) / 2;
            grown.from[axis] -= extension * (shape->to[axis] - shape->from[axis]);
            grown.to[axis] += extension * (shape->to[axis] - shape->from[axis]);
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
    ASSERT(dimensions == 2 || dimensions == 3);
    double disc = M_PI * shape->radius * shape->radius;
    if (shape->type == VOLUME_SPHERE) return dimensions == 2 ? disc : 4.0 / 3 * disc * shape->radius;
    if (shape->type == VOLUME_CYLINDER)
        return point_distance(shape->to, shape->from) * (dimensions == 2 ? 2 * shape->radius : disc);
    double measure = 1;
    for (int axis = 0; axis < dimensions; axis++) measure *= shape->max[axis] - shape->min[axis];
    return measure;
}

/* unit[0] runs along the axis, and the other two over the square around a cross-section. */
static bool cylinder_sample(const volume *shape, int dimensions, const double unit[3], double point[3]) {
    double along[3], first[3], second[3];
    point_subtract(shape->to, shape->from, along);
    point_perpendicular(along, point_length(along), first);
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
    double low[3], high[3], radius_squared = 0;
    volume_bounds(shape, low, high);
    point[2] = 0;
    for (int axis = 0; axis < (dimensions == 2 ? 2 : 3); axis++) {
        point[axis] = low[axis] + unit[axis] * (high[axis] - low[axis]);
        radius_squared += (2 * unit[axis] - 1) * (2 * unit[axis] - 1);
    }
    if (shape->type == VOLUME_MESH) return mesh_contains(shape->mesh, point);
    return shape->type == VOLUME_BOX || radius_squared <= 1;
}

bool volume_lattice_point(const volume *shape, int dimensions, int side, int index, double point[3]) {
    ASSERT(side >= 2 && index >= 0);
    const int steps[3] = {index % side, index / side % side, index / (side * side)};
    double unit[3];
    /* The lattice stays a thousandth clear of the box's sides, so that rounding puts no point outside. */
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

/* ---- Distance to the surface ---- */

/* A point is on a cylinder's axis if its distance from the axis is under this fraction of its distance along it. This
 * guards against rounding. */
static const double ON_AXIS = 1e-12;

/* A point is on a mesh if it is within this fraction of the mesh's diagonal. This guards against rounding: any nearer,
 * and the direction from the mesh to the point is unreliable. */
static const double ON_MESH = 1e-6;

/* The surface's nearest point is at (the point asked about) − distance × normal. */
typedef struct {
    double distance;  /* m, negative inside */
    double normal[3]; /* unit, outward */
} surface_distance;

/* A vector's component along a cylinder's axis, and the rest of it. */
typedef struct {
    double along, across[3];
} axial_parts;

/* Outside, the distance is the length of the gaps along the axes. Inside, the nearest side decides. */
static surface_distance box_distance(const volume *shape, int dimensions, const double point[3]) {
    surface_distance outside = {0}, inside = {.distance = -INFINITY};
    for (int axis = 0; axis < dimensions; axis++) {
        double below = shape->min[axis] - point[axis], above = point[axis] - shape->max[axis];
        double gap = below > above ? below : above, sign = below > above ? -1 : 1;
        if (gap > 0) outside.normal[axis] = sign * gap;
        if (gap <= inside.distance) continue;
        inside = (surface_distance){.distance = gap};
        inside.normal[axis] = sign;
    }
    outside.distance = point_length(outside.normal);
    if (outside.distance == 0) return inside;
    for (int axis = 0; axis < 3; axis++) outside.normal[axis] /= outside.distance;
    return outside;
}

static surface_distance sphere_distance(const volume *shape, const double point[3]) {
    double offset[3];
    point_subtract(point, shape->center, offset);
    double length = point_length(offset);
    if (length == 0) return (surface_distance){-shape->radius, {0, 1, 0}};
    return (surface_distance){length - shape->radius, {offset[0] / length, offset[1] / length, offset[2] / length}};
}

/* Gives the unit axis, and returns the length. */
static double cylinder_axis(const volume *shape, double axis[3]) {
    point_subtract(shape->to, shape->from, axis);
    double length = point_length(axis);
    for (int i = 0; i < 3; i++) axis[i] /= length;
    return length;
}

static axial_parts split_along(const double axis[3], const double from[3], const double to[3]) {
    axial_parts parts;
    point_subtract(to, from, parts.across);
    parts.along = point_dot(parts.across, axis);
    for (int i = 0; i < 3; i++) parts.across[i] -= parts.along * axis[i];
    return parts;
}

/* In the plane through the axis and the point, the cylinder is a rectangle. `sideways` and `endways` are the components
 * of the normal in that plane. */
static surface_distance cylinder_distance(const volume *shape, const double point[3]) {
    double axis[3], length = cylinder_axis(shape, axis);
    axial_parts at = split_along(axis, shape->from, point);
    double from_axis = point_length(at.across);
    if (from_axis <= ON_AXIS * fabs(at.along)) point_perpendicular(axis, 1, at.across); /* any radius will do */
    point_normalise(at.across);
    double past_side = from_axis - shape->radius, past_end = fabs(at.along - length / 2) - length / 2;
    surface_distance to_surface = {.distance = past_side > past_end ? past_side : past_end};
    double sideways = past_side > past_end, endways = 1 - sideways;
    if (past_side > 0 && past_end > 0) {
        to_surface.distance = sqrt(past_side * past_side + past_end * past_end);
        sideways = past_side / to_surface.distance;
        endways = past_end / to_surface.distance;
    }
    if (at.along < length / 2) endways = -endways;
    for (int i = 0; i < 3; i++) to_surface.normal[i] = sideways * at.across[i] + endways * axis[i];
    return to_surface;
}

static surface_distance primitive_distance(const volume *shape, int dimensions, const double point[3]) {
    ASSERT(shape->type != VOLUME_MESH);
    if (shape->type == VOLUME_BOX) return box_distance(shape, dimensions == 2 ? 2 : 3, point);
    return shape->type == VOLUME_SPHERE ? sphere_distance(shape, point) : cylinder_distance(shape, point);
}

bool volume_has_interior(const volume *shape) { return shape->type != VOLUME_MESH || mesh_has_interior(shape->mesh); }

bool volume_has_shell(const volume *shape) { return shape->type == VOLUME_MESH && mesh_has_shell(shape->mesh); }

double volume_nearest(const volume *shape, int dimensions, const double point[3], double within, double nearest[3]) {
    if (shape->type == VOLUME_MESH) return mesh_nearest(shape->mesh, point, within, nearest);
    surface_distance to_surface = primitive_distance(shape, dimensions, point);
    if (fabs(to_surface.distance) >= within) return within;
    for (int axis = 0; axis < 3; axis++) nearest[axis] = point[axis] - to_surface.distance * to_surface.normal[axis];
    return fabs(to_surface.distance);
}

static surface_distance mesh_signed_distance(const mesh *triangles, const double point[3], const double up[3]) {
    /* Arbitrary small numbers, which tilt the segment below so that it also crosses a face that is parallel to `up`. */
    static const double SKEW[3] = {0.013, 0.003, 0.007};
    double low[3], high[3], nearest[3], above[3], below[3], fraction;
    mesh_bounds(triangles, low, high);
    const double epsilon = ON_MESH * point_distance(low, high);
    surface_distance to_surface = {mesh_nearest(triangles, point, INFINITY, nearest), {up[0], up[1], up[2]}};
    if (to_surface.distance > epsilon) {
        if (mesh_contains(triangles, point)) to_surface.distance = -to_surface.distance;
        for (int axis = 0; axis < 3; axis++)
            to_surface.normal[axis] = (point[axis] - nearest[axis]) / to_surface.distance;
        return to_surface;
    }
    /* The point is on the mesh. The normal is that of the face which a short segment through it hits. The segment
     * comes from above, unless that end is in the interior. */
    for (int axis = 0; axis < 3; axis++) {
        above[axis] = nearest[axis] + epsilon * (up[axis] + SKEW[axis]);
        below[axis] = nearest[axis] - epsilon * (up[axis] + SKEW[axis]);
    }
    bool interior_above = mesh_contains(triangles, above);
    mesh_first_hit(triangles, interior_above ? below : above, interior_above ? above : below, &fraction,
                   to_surface.normal);
    return to_surface;
}

double volume_signed_distance(const volume *shape, int dimensions, const double point[3], const double up[3],
                              double normal[3]) {
    surface_distance to_surface = shape->type == VOLUME_MESH ? mesh_signed_distance(shape->mesh, point, up)
                                                             : primitive_distance(shape, dimensions, point);
    memcpy(normal, to_surface.normal, sizeof to_surface.normal);
    return to_surface.distance;
}

/* ---- The first hit of a segment ----
 *
 * A box is the intersection of three slabs, and a cylinder that of a slab and a tube. The segment x(t) = start + t ×
 * change, for t from 0 to 1, is clipped to each of those in turn. */

/* A range of t. It is empty if first > last. */
typedef struct {
    double first, last;
} t_range;

static t_range range_overlap(t_range a, t_range b) {
    return (t_range){a.first > b.first ? a.first : b.first, a.last < b.last ? a.last : b.last};
}

/* The part of `within` where start + t × change lies between `low` and `high`. */
static t_range clip_to_slab(t_range within, double start, double change, double low, double high) {
    if (change == 0) return start >= low && start <= high ? within : (t_range){1, 0};
    double at_low = (low - start) / change, at_high = (high - start) / change;
    return range_overlap(within, change > 0 ? (t_range){at_low, at_high} : (t_range){at_high, at_low});
}

/* The part of `within` where |start + t × change| ≤ radius. The chord is measured from the line's closest point to the
 * centre, which loses less to rounding than the quadratic formula does for a distant start. */
static t_range clip_to_ball(t_range within, const double start[3], const double change[3], double radius) {
    double squared = point_dot(change, change), closest[3];
    double middle = squared > 0 ? -point_dot(start, change) / squared : 0;
    for (int axis = 0; axis < 3; axis++) closest[axis] = start[axis] + middle * change[axis];
    double half_chord_squared = radius * radius - point_dot(closest, closest);
    if (half_chord_squared < 0) return (t_range){1, 0};
    if (squared == 0) return within;
    double half = sqrt(half_chord_squared / squared);
    return range_overlap(within, (t_range){middle - half, middle + half});
}

/* Each of these returns the part of a segment that is inside. If the segment enters after its start, `normal` is the
 * outward normal there, of any length. */

static t_range box_entry(const volume *shape, int dimensions, const double start[3], const double end[3],
                         double normal[3]) {
    t_range inside = {0, 1};
    for (int axis = 0; axis < dimensions && inside.first <= inside.last; axis++) {
        double before = inside.first;
        inside = clip_to_slab(inside, start[axis], end[axis] - start[axis], shape->min[axis], shape->max[axis]);
        if (inside.first == before) continue;
        for (int i = 0; i < 3; i++) normal[i] = i == axis ? start[axis] - end[axis] : 0;
    }
    return inside;
}

static t_range sphere_entry(const volume *shape, const double start[3], const double end[3], double normal[3]) {
    double offset[3], change[3];
    point_subtract(start, shape->center, offset);
    point_subtract(end, start, change);
    t_range inside = clip_to_ball((t_range){0, 1}, offset, change, shape->radius);
    for (int axis = 0; axis < 3; axis++) normal[axis] = offset[axis] + inside.first * change[axis];
    return inside;
}

static t_range cylinder_entry(const volume *shape, const double start[3], const double end[3], double normal[3]) {
    double axis[3], length = cylinder_axis(shape, axis);
    axial_parts at = split_along(axis, shape->from, start), change = split_along(axis, start, end);
    t_range between_ends = clip_to_slab((t_range){0, 1}, at.along, change.along, 0, length);
    t_range inside = clip_to_ball(between_ends, at.across, change.across, shape->radius);
    bool by_side = inside.first > between_ends.first;
    for (int i = 0; i < 3; i++)
        normal[i] = by_side ? at.across[i] + inside.first * change.across[i] : -change.along * axis[i];
    return inside;
}

static t_range primitive_entry(const volume *shape, int dimensions, const double start[3], const double end[3],
                               double normal[3]) {
    ASSERT(shape->type != VOLUME_MESH);
    if (shape->type == VOLUME_BOX) return box_entry(shape, dimensions == 2 ? 2 : 3, start, end, normal);
    if (shape->type == VOLUME_SPHERE) return sphere_entry(shape, start, end, normal);
    return cylinder_entry(shape, start, end, normal);
}

bool volume_first_hit(const volume *shape, int dimensions, const double start[3], const double end[3],
                      volume_hit *hit) {
    if (shape->type == VOLUME_MESH) {
        const mesh_hit met = mesh_first_hit(shape->mesh, start, end, &hit->fraction, hit->normal);
        hit->on_shell = met == MESH_HIT_SHELL;
        return met != MESH_MISSED;
    }
    double normal[3] = {0};
    t_range inside = primitive_entry(shape, dimensions, start, end, normal);
    if (inside.first > inside.last) return false;
    ASSERT(!(inside.first < 0 || inside.first > 1));
    hit->fraction = inside.first;
    hit->on_shell = false;
    if (inside.first > 0) {
        point_normalise(normal);
        memcpy(hit->normal, normal, sizeof normal);
    } else {
        surface_distance to_surface = primitive_distance(shape, dimensions, start);
        memcpy(hit->normal, to_surface.normal, sizeof to_surface.normal);
    }
    return true;
}

bool volume_meets_path(const volume *shape, const double start[3], const double end[3]) {
    volume_hit hit;
    if (shape->type == VOLUME_MESH)
        return volume_first_hit(shape, 3, start, end, &hit) || mesh_contains(shape->mesh, start);
    t_range inside = primitive_entry(shape, 3, start, end, hit.normal);
    return inside.first <= inside.last;
}
