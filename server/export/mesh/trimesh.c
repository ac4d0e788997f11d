#include "export/mesh/trimesh.h"

#include "math/trig.h"

#include <string.h>

enum { ROUND_BANDS = 32 };

void trimesh_free(trimesh *shape) {
    list_free(&shape->points);
    list_free(&shape->normals);
    list_free(&shape->faces);
}

bool trimesh_sum_areas(trimesh *shape) {
    if (!list_renew(&shape->normals, shape->points.count)) return false;
    const vec3 *at = shape->points.at;
    for (int i = 0; i < shape->normals.count; i++) shape->normals.at[i] = vec3_all(0);
    for (int i = 0; i < shape->faces.count; i++) {
        const int32_t *corner = shape->faces.at[i].corner;
        vec3 area = vec3_cross(at[corner[1]] - at[corner[0]], at[corner[2]] - at[corner[0]]) / 2;
        for (int k = 0; k < 3; k++) shape->normals.at[corner[k]] += area;
    }
    return true;
}

bool trimesh_find_normals(trimesh *shape) {
    if (!trimesh_sum_areas(shape)) return false;
    for (int i = 0; i < shape->normals.count; i++) {
        float length = vec3_length(shape->normals.at[i]);
        shape->normals.at[i] = length > 0 && isfinite(length) ? shape->normals.at[i] / length : (vec3){0, 1, 0, 0};
    }
    return true;
}

static bool add_face(trimesh *shape, int a, int b, int c) {
    return list_push(&shape->faces, ((trimesh_face){{a, b, c}}));
}

/* The half-axes of a shape, which are right-handed. */
typedef struct {
    vec3 center, axis[3];
} axes;

/* A solid of revolution about the third axis: a pole at -1, rings of {height, radius}, and a pole at 1. */
static bool add_turned(trimesh *shape, const axes *frame, const trig *rings, int ring_count, int around) {
    int first = shape->points.count, low = first + ring_count * around, high = low + 1;
    bool added = true;
    for (int i = 0; added && i < ring_count * around; i++) {
        trig ring = rings[i / around], turn = trig_of_degrees(360.0 * (i % around) / around);
        vec3 outward = frame->axis[0] * (float)turn.cosine + frame->axis[1] * (float)turn.sine;
        int here = first + i, next = here - i % around + (i + 1) % around;
        added =
            list_push(&shape->points, frame->center + frame->axis[2] * (float)ring.sine + outward * (float)ring.cosine);
        if (i < around) added = added && add_face(shape, low, next, here);
        if (here + around >= low)
            added = added && add_face(shape, here, next, high);
        else
            added = added && add_face(shape, here, next, next + around) &&
                    add_face(shape, here, next + around, here + around);
    }
    return added && list_push(&shape->points, frame->center - frame->axis[2]) &&
           list_push(&shape->points, frame->center + frame->axis[2]);
}

static axes upright_axes(vec3 center, vec3 half) {
    return (axes){center, {{half[0], 0, 0, 0}, {0, half[1], 0, 0}, {0, 0, half[2], 0}}};
}

bool trimesh_add_sphere(trimesh *shape, vec3 center, float radius, int bands) {
    trig rings[ROUND_BANDS];
    bands = int_min(bands, ROUND_BANDS);
    for (int i = 1; i < bands; i++) rings[i - 1] = trig_of_degrees(180.0 * i / bands - 90);
    axes frame = upright_axes(center, vec3_all(radius));
    return add_turned(shape, &frame, rings, bands - 1, 2 * bands);
}

static bool add_cylinder(trimesh *shape, axes frame) {
    static const trig RIMS[] = {{.sine = -1, .cosine = 1}, {.sine = 1, .cosine = 1}};
    return add_turned(shape, &frame, RIMS, 2, 2 * ROUND_BANDS);
}

static bool add_box(trimesh *shape, axes frame) {
    static const int QUADS[SIDES][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                        {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    int first = shape->points.count;
    for (int corner = 0; corner < 8; corner++) {
        vec3 at = frame.center;
        for (int axis = 0; axis < 3; axis++) at += corner >> axis & 1 ? frame.axis[axis] : -frame.axis[axis];
        if (!list_push(&shape->points, at)) return false;
    }
    for (int side = 0; side < SIDES; side++)
        for (int half = 1; half <= 2; half++)
            if (!add_face(shape, first + QUADS[side][0], first + QUADS[side][half], first + QUADS[side][half + 1]))
                return false;
    return true;
}

static bool add_given(trimesh *shape, const mesh_arrays *given) {
    int first = shape->points.count;
    for (int i = 0; i < given->vertex_count; i++)
        if (!list_push(&shape->points, vec3_of(given->vertices + 3 * i))) return false;
    for (const int32_t *at = given->triangles; at < given->triangles + 3 * given->triangle_count; at += 3)
        if (!add_face(shape, first + at[0], first + at[1], first + at[2])) return false;
    return true;
}

/* In 2D it is a rectangle. */
static bool add_rod(trimesh *shape, const volume *rod, const domain *box) {
    vec3 from = vec3_of(rod->from), to = vec3_of(rod->to), along = vec3_unit(to - from);
    vec3 first = vec3_unit(vec3_cross(along, fabsf(along[2]) > 0.5F ? (vec3){1, 0, 0, 0} : (vec3){0, 0, 1, 0}));
    float radius = (float)rod->radius, depth = box->dimensions == 2 ? (float)box->cell / 2 : radius;
    axes frame = {(from + to) / 2, {first * radius, vec3_cross(along, first) * depth, (to - from) / 2}};
    return box->dimensions == 2 ? add_box(shape, frame) : add_cylinder(shape, frame);
}

bool trimesh_add_volume(trimesh *shape, const volume *obstacle, const domain *box) {
    if (obstacle->type == VOLUME_MESH) return add_given(shape, mesh_given(obstacle->mesh));
    if (obstacle->type == VOLUME_CYLINDER) return add_rod(shape, obstacle, box);
    double low[3], high[3];
    volume_bounds(obstacle, low, high);
    vec3 center = (vec3_of(low) + vec3_of(high)) / 2, half = (vec3_of(high) - vec3_of(low)) / 2;
    if (box->dimensions == 2) {
        center[2] = 0;
        half[2] = (float)box->cell / 2;
    }
    if (obstacle->type == VOLUME_BOX) return add_box(shape, upright_axes(center, half));
    return box->dimensions == 2 ? add_cylinder(shape, upright_axes(center, half))
                                : trimesh_add_sphere(shape, center, (float)obstacle->radius, ROUND_BANDS);
}
