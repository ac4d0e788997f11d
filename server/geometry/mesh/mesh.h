/* A rigid triangle mesh, and the queries on it. Lengths are metres, in scene coordinates.
 *
 * The mesh's *interior* is the union of its closed components, less the *cavities*, which are the closed components
 * that lie wholly in the interior of others. Its remaining triangles are a *shell*, which encloses nothing. A mesh may
 * have both.
 *
 * Once it has been made, and perhaps repaired (geometry/repair/repair.h), a mesh never changes, so threads may share
 * it. No query allocates. */
#ifndef GEOMETRY_MESH_MESH_H
#define GEOMETRY_MESH_MESH_H

#include "base/fault.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct mesh mesh;

/* Vertices and triangles as they were given. */
typedef struct {
    const double *vertices;   /* x, y, z of each */
    const int32_t *triangles; /* three indices of vertices each */
    int vertex_count, triangle_count;
} mesh_arrays;

/* A hole that a repair has closed. */
typedef struct {
    double width;     /* m: 4 × area / perimeter, which for a circle is its diameter */
    double middle[3]; /* the mean of the vertices around it */
} mesh_cap;

/* Copies the arrays, whose numbers must be finite and whose indices must be in range. Vertices within about 1e-7 of
 * the mesh's size of each other are welded, and collapsed and duplicate triangles are ignored. Winding does not matter.
 * DRENCH_INVALID if no triangle has any area. The caller owns *out, which is NULL on failure. */
drench_status mesh_create(const mesh_arrays *given, mesh **out, fault *why);

/* Accepts NULL. */
void mesh_destroy(mesh *self);

const mesh_arrays *mesh_given(const mesh *self);

bool mesh_has_interior(const mesh *self);
bool mesh_has_shell(const mesh *self);

/* Whether it has an interior, and was given with no boundary edge, which is an edge with just one triangle. */
bool mesh_is_closed(const mesh *self);

/* Whether it was given with a boundary edge. If so, `middle` is the midpoint of one. */
bool mesh_find_hole(const mesh *self, double middle[3]);

/* m³: the volumes of its closed components, less those of its cavities. Where two overlap, that counts twice. */
double mesh_volume(const mesh *self);

/* The bounding box of its triangles. */
void mesh_bounds(const mesh *self, double low[3], double high[3]);

/* Whether the point is in the interior, or on its surface. A shell contains nothing. */
bool mesh_contains(const mesh *self, const double point[3]);

/* The distance to the nearest triangle if that is under `within`, and otherwise `within`. A triangle that is buried in
 * the interior counts too. The nearest point is written to `nearest` only in the first case. */
double mesh_nearest(const mesh *self, const double point[3], double within, double nearest[3]);

/* What a segment hits: nothing, a triangle that bounds the interior, or a triangle of the shell. */
typedef enum { MESH_MISSED, MESH_HIT_INTERIOR, MESH_HIT_SHELL } mesh_hit;

/* Finds the first triangle that a segment meets. If there is one, gives the fraction of the segment's length before it,
 * and its unit normal on the side that the segment came from. No segment slips between triangles. */
mesh_hit mesh_first_hit(const mesh *self, const double start[3], const double end[3], double *fraction,
                        double normal[3]);

/* Receives a triangle's corners, and its index in the mesh's own order, which is not the order given. */
typedef void mesh_visitor(void *context, const double *const corners[3], int face);

/* Visits every triangle within `margin` of the points' bounding box, and a few more, always in the same order. */
void mesh_visit_near(const mesh *self, const double *const points[], int count, double margin, mesh_visitor *visit,
                     void *context);

#endif
