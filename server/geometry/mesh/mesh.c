#include "geometry/mesh/mesh_internal.h"

#include "geometry/mesh/nearest.h"
#include "geometry/mesh/raycast.h"
#include "geometry/mesh/weld.h"
#include "math/point.h"

#include <stdlib.h>
#include <string.h>

/* Both guard against rounding. */
static const double WELD_TOLERANCE = 1e-7;     /* of the diagonal: about the precision of a file's 32-bit floats */
static const double RELATIVE_ROUNDING = 1e-13; /* of the largest coordinate: 450 times the precision of a double */

/* ---- Making one ---- */

static void *copy_of(const void *items, size_t size) {
    void *copy = malloc(size);
    return copy ? memcpy(copy, items, size) : NULL;
}

static bool copy_given(mesh *self, const mesh_arrays *given) {
    self->given = *given;
    self->given.vertices = copy_of(given->vertices, sizeof(double[3]) * given->vertex_count);
    self->given.triangles = copy_of(given->triangles, sizeof(int32_t[3]) * given->triangle_count);
    self->faces = (face_set){.vertices = self->given.vertices, .vertex_count = given->vertex_count};
    return self->given.vertices && self->given.triangles;
}

static void find_bounds(mesh *self) {
    for (int axis = 0; axis < 3; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (int i = 0; i < 3 * self->given.triangle_count; i++) {
            double coordinate = faces_vertex(&self->faces, self->given.triangles[i])[axis];
            if (coordinate < low) low = coordinate;
            if (coordinate > high) high = coordinate;
        }
        self->low[axis] = low;
        self->high[axis] = high;
        self->faces.rounding = fmax(self->faces.rounding, RELATIVE_ROUNDING * fmax(fabs(low), fabs(high)));
    }
}

/* Lists the faces, between welded vertices. A triangle with three distinct corners in a line is kept although it has no
 * area, since the mesh may not be closed without it. */
static bool weld_faces(mesh *self) {
    const mesh_arrays *given = &self->given;
    face_list *list = &self->faces.list;
    int32_t *welded = malloc(sizeof *welded * given->vertex_count);
    double tolerance = WELD_TOLERANCE * point_distance(self->low, self->high);
    bool done = welded && list_reserve(list, given->triangle_count) &&
                mesh_weld(given->vertices, given->vertex_count, tolerance, welded);
    for (int i = 0; done && i < given->triangle_count; i++) {
        const int32_t *corner = given->triangles + 3 * i;
        const indexed_face face = {{welded[corner[0]], welded[corner[1]], welded[corner[2]]}, SHELL_COMPONENT};
        if (!face_is_collapsed(&face)) list->at[list->count++] = face;
    }
    free(welded);
    return done;
}

bool mesh_rebuild(mesh *self) {
    free(self->tree);
    self->tree = bvh_build(&self->faces);
    return self->tree && components_classify(self->tree, &self->faces, &self->components, &self->totals);
}

static drench_status no_area(fault *why) { return fault_set(why, DRENCH_INVALID, "no triangle has any area"); }

static drench_status build(mesh *self, const mesh_arrays *given, fault *why) {
    face_set *faces = &self->faces;
    if (!copy_given(self, given)) return fault_no_memory(why, "a mesh");
    find_bounds(self);
    if (!weld_faces(self)) return fault_no_memory(why, "a mesh");
    if (faces->list.count == 0) return no_area(why);
    if (!faces_remove_duplicates(faces)) return fault_no_memory(why, "a mesh");
    for (int i = 0; i < faces->list.count; i++) self->area += face_area(faces, &faces->list.at[i]);
    if (self->area == 0) return no_area(why);
    const bool done = components_find(faces, &self->components, self->boundary_edge_ends) && mesh_rebuild(self);
    return done ? DRENCH_OK : fault_no_memory(why, "a mesh");
}

drench_status mesh_create(const mesh_arrays *given, mesh **out, fault *why) {
    *out = NULL;
    if (given->triangle_count == 0) return no_area(why);
    mesh *self = calloc(1, sizeof *self);
    if (!self) return fault_no_memory(why, "a mesh");
    drench_status status = build(self, given, why);
    if (status == DRENCH_OK)
        *out = self;
    else
        mesh_destroy(self);
    return status;
}

void mesh_destroy(mesh *self) {
    if (!self) return;
    free((void *)self->given.vertices);
    free((void *)self->given.triangles);
    list_free(&self->faces.list);
    list_free(&self->components);
    list_free(&self->hollow_points);
    free(self->tree);
    free(self);
}

/* ---- Queries ---- */

const mesh_arrays *mesh_given(const mesh *self) { return &self->given; }

bool mesh_has_interior(const mesh *self) { return self->totals.volume > 0; }

bool mesh_has_shell(const mesh *self) { return self->totals.has_shell; }

bool mesh_is_closed(const mesh *self) {
    return mesh_has_interior(self) && self->boundary_edge_ends[0] == self->boundary_edge_ends[1];
}

bool mesh_find_hole(const mesh *self, double middle[3]) {
    const double *from = faces_vertex(&self->faces, self->boundary_edge_ends[0]);
    const double *to = faces_vertex(&self->faces, self->boundary_edge_ends[1]);
    for (int axis = 0; axis < 3; axis++) middle[axis] = (from[axis] + to[axis]) / 2;
    return from != to;
}

double mesh_volume(const mesh *self) { return self->totals.volume; }

void mesh_bounds(const mesh *self, double low[3], double high[3]) {
    memcpy(low, self->low, sizeof self->low);
    memcpy(high, self->high, sizeof self->high);
}

/* Whether both ends of a segment are beyond the same side of the tree's outermost box. */
static inline bool is_outside_bounds(const mesh *self, const double start[3], const double end[3]) {
    const bvh_node *root = self->tree;
    for (int axis = 0; axis < 3; axis++)
        if ((start[axis] < root->low[axis] && end[axis] < root->low[axis]) ||
            (start[axis] > root->high[axis] && end[axis] > root->high[axis]))
            return true;
    return false;
}

bool mesh_contains(const mesh *self, const double point[3]) {
    if (!mesh_has_interior(self) || is_outside_bounds(self, point, point)) return false;
    return raycast_signed_winding(self->tree, &self->faces, self->components.at, point) > 0 ||
           nearest_touches_closed_face(self->tree, &self->faces, point);
}

double mesh_nearest(const mesh *self, const double point[3], double within, double nearest[3]) {
    return nearest_on_faces(self->tree, &self->faces, point, within, nearest);
}

mesh_hit mesh_first_hit(const mesh *self, const double start[3], const double end[3], double *fraction,
                        double normal[3]) {
    if (is_outside_bounds(self, start, end)) return MESH_MISSED;
    double change[3], at;
    point_subtract(end, start, change);
    const indexed_face *face = raycast_first_face(self->tree, &self->faces, start, change, NULL, &at);
    if (!face) return MESH_MISSED;
    ASSERT(at >= 0 && at <= 1);
    *fraction = at;
    face_normal(&self->faces, face, normal);
    if (point_dot(normal, normal) == 0) point_subtract(start, end, normal); /* the face has no area */
    double scale = (point_dot(normal, change) > 0 ? -1 : 1) / point_length(normal);
    for (int axis = 0; axis < 3; axis++) normal[axis] *= scale;
    return face->component == SHELL_COMPONENT ? MESH_HIT_SHELL : MESH_HIT_INTERIOR;
}

void mesh_visit_near(const mesh *self, const double *const points[], int count, double margin, mesh_visitor *visit,
                     void *context) {
    bvh_visit_near(self->tree, &self->faces, points, count, margin, visit, context);
}
