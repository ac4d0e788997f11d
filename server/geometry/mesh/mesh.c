#include "geometry/mesh/mesh_parts.h"
#include "geometry/mesh/weld.h"
#include "math/point.h"

#include <stdlib.h>
#include <string.h>

static const double WELD_REACH = 1e-7; /* of the diagonal: about the rounding of a file's 32-bit floats */

static void *copy_of(const void *items, size_t size) {
    void *copy = malloc(size);
    return copy ? memcpy(copy, items, size) : NULL;
}

static bool copy_given(mesh *surface, const mesh_arrays *given) {
    surface->given = *given;
    surface->given.vertices = copy_of(given->vertices, sizeof(double[3]) * given->vertex_count);
    surface->given.triangles = copy_of(given->triangles, sizeof(int32_t[3]) * given->triangle_count);
    return surface->given.vertices && surface->given.triangles;
}

static void find_bounds(mesh *surface) {
    for (int axis = 0; axis < 3; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (int i = 0; i < 3 * surface->given.triangle_count; i++) {
            double coordinate = mesh_vertex(surface, surface->given.triangles[i])[axis];
            if (coordinate < low) low = coordinate;
            if (coordinate > high) high = coordinate;
        }
        surface->low[axis] = low;
        surface->high[axis] = high;
        surface->rounding = fmax(surface->rounding, 1e-13 * fmax(fabs(low), fabs(high)));
    }
}

/* A triangle with three corners in a line stays, since it may be what closes the mesh. */
static bool weld_faces(mesh *surface) {
    const mesh_arrays *given = &surface->given;
    int32_t *first = malloc(sizeof *first * given->vertex_count);
    double reach = WELD_REACH * point_distance(surface->low, surface->high);
    bool done = first && list_reserve(&surface->faces, given->triangle_count) &&
                mesh_weld(given->vertices, given->vertex_count, reach, first);
    for (int i = 0; done && i < given->triangle_count; i++) {
        const int32_t *corner = given->triangles + 3 * i;
        int32_t a = first[corner[0]], b = first[corner[1]], c = first[corner[2]];
        if (a != b && b != c && c != a) surface->faces.at[surface->faces.count++] = (mesh_face){{a, b, c}, 0};
    }
    free(first);
    return done;
}

void mesh_face_normal(const mesh *surface, const mesh_face *face, double normal[3]) {
    double first[3], second[3];
    point_subtract(mesh_corner(surface, face, 1), mesh_corner(surface, face, 0), first);
    point_subtract(mesh_corner(surface, face, 2), mesh_corner(surface, face, 0), second);
    point_cross(first, second, normal);
}

static drench_status no_area(fault *why) { return fault_set(why, DRENCH_INVALID, "no triangle has any area"); }

static drench_status build(mesh *surface, const mesh_arrays *given, fault *why) {
    if (!copy_given(surface, given)) return fault_no_memory(why, "a mesh");
    find_bounds(surface);
    if (!weld_faces(surface)) return fault_no_memory(why, "a mesh");
    if (surface->faces.count == 0) return no_area(why);
    if (!mesh_drop_repeats(surface)) return fault_no_memory(why, "a mesh");
    for (int i = 0; i < surface->faces.count; i++) {
        double normal[3];
        mesh_face_normal(surface, &surface->faces.at[i], normal);
        surface->area += point_length(normal) / 2;
    }
    if (surface->area == 0) return no_area(why);
    const bool done = mesh_find_closed_parts(surface) && mesh_grow_tree(surface) && mesh_nest_parts(surface);
    return done ? DRENCH_OK : fault_no_memory(why, "a mesh");
}

drench_status mesh_create(const mesh_arrays *given, mesh **out, fault *why) {
    *out = NULL;
    if (given->triangle_count == 0) return no_area(why);
    mesh *surface = calloc(1, sizeof *surface);
    if (!surface) return fault_no_memory(why, "a mesh");
    drench_status status = build(surface, given, why);
    if (status == DRENCH_OK)
        *out = surface;
    else
        mesh_destroy(surface);
    return status;
}

void mesh_destroy(mesh *surface) {
    if (!surface) return;
    free((void *)surface->given.vertices);
    free((void *)surface->given.triangles);
    list_free(&surface->faces);
    list_free(&surface->parts);
    list_free(&surface->hollow_points);
    free(surface->nodes);
    free(surface);
}

const mesh_arrays *mesh_given(const mesh *surface) { return &surface->given; }

bool mesh_has_interior(const mesh *surface) { return surface->volume > 0; }

bool mesh_has_shell(const mesh *surface) { return surface->has_shell; }

bool mesh_is_closed(const mesh *surface) {
    return mesh_has_interior(surface) && surface->border[0] == surface->border[1];
}

bool mesh_find_hole(const mesh *surface, double middle[3]) {
    const double *from = mesh_vertex(surface, surface->border[0]), *to = mesh_vertex(surface, surface->border[1]);
    for (int axis = 0; axis < 3; axis++) middle[axis] = (from[axis] + to[axis]) / 2;
    return from != to;
}

double mesh_volume(const mesh *surface) { return surface->volume; }

void mesh_bounds(const mesh *surface, double low[3], double high[3]) {
    memcpy(low, surface->low, sizeof surface->low);
    memcpy(high, surface->high, sizeof surface->high);
}
