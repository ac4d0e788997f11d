/* A rigid triangle mesh, with a tree of boxes to search it by. Lengths are metres, in scene coordinates. Once made, and
 * perhaps mended (see mesh_mend.h), it never changes, so threads may share it. No query allocates. */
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

/* A hole that mending has closed. */
typedef struct {
    double width; /* 4 x area / perimeter */
    double middle[3];
} mesh_cap;

/* Copies the arrays, whose numbers must be finite and whose indices must be in range. Vertices within about 1e-7 of
 * the mesh's size of each other count as one, and collapsed and repeated triangles are passed over. Winding does not
 * matter. DRENCH_INVALID if no triangle has any area. The caller owns *out, which is NULL on failure. */
drench_status mesh_create(const mesh_arrays *given, mesh **out, fault *why);

/* Accepts NULL. */
void mesh_destroy(mesh *surface);

const mesh_arrays *mesh_given(const mesh *surface);

/* A mesh's solid is the union of its closed parts, except that one that lies wholly within solid is a cavity. Its other
 * triangles are a shell, which has no inside. It may have both. */
bool mesh_has_interior(const mesh *surface);
bool mesh_has_shell(const mesh *surface);

/* Whether it has solid, and as it was given no edge has just one triangle. */
bool mesh_is_closed(const mesh *surface);

/* Whether an edge has just one triangle, and the middle of one that has. */
bool mesh_find_hole(const mesh *surface, double middle[3]);

/* The sum of its parts less its cavities, so what two parts share counts twice. */
double mesh_volume(const mesh *surface);

/* Of its triangles. */
void mesh_bounds(const mesh *surface, double low[3], double high[3]);

/* The surface counts as inside. A shell contains nothing. */
bool mesh_contains(const mesh *surface, const double point[3]);

/* The distance to the nearest triangle, even one buried in another part, if that is under `within`, and otherwise
 * `within`. `nearest` is written only in the first case. */
double mesh_nearest(const mesh *surface, const double point[3], double within, double nearest[3]);

typedef enum { MESH_MISSED, MESH_HIT_INTERIOR, MESH_HIT_SHELL } mesh_hit;

/* Whether a straight path meets a triangle. If so, gives the share of its length before the first, and the unit normal
 * there on the side that it came from. No path slips between triangles. */
mesh_hit mesh_first_hit(const mesh *surface, const double start[3], const double end[3], double *share,
                        double normal[3]);

/* A triangle's corners, and its number among those of the mesh that are not passed over. */
typedef void mesh_visitor(void *context, const double *const corners[3], int face);

/* Visits every triangle within `reach` of the box round some points, and a few more, always in the same order. */
void mesh_visit_near(const mesh *surface, const double *const points[], int count, double reach, mesh_visitor *visit,
                     void *context);

#endif
