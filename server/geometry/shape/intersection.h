/* Whether a triangle passes through a mesh or a primitive, and does not just touch it. These are for checks of a scene
 * before it runs, and work in doubles. */
#ifndef GEOMETRY_SHAPE_INTERSECTION_H
#define GEOMETRY_SHAPE_INTERSECTION_H

#include "geometry/shape/volume.h"

/* Coincident triangles overlap in one plane. */
typedef enum { INTERSECTION_NONE, INTERSECTION_THROUGH, INTERSECTION_COINCIDENT } intersection_kind;

typedef struct {
    double tolerance; /* m: anything shallower is a touch */
    int64_t effort;   /* counts the triangles that were looked at */
    double where[3];  /* a point of the intersection, if there is one */
} intersection_search;

/* `own` is the mesh that the triangle belongs to. If `other` is the same mesh, the triangle's neighbours are ignored.
 */
intersection_kind intersection_with_mesh(intersection_search *search, const double *const corners[3], const mesh *own,
                                         const mesh *other);

/* For a box, a sphere or a cylinder. In 2D only the edge from corner 0 to corner 1 counts. */
bool intersection_with_convex(intersection_search *search, const double *const corners[3], const volume *primitive,
                              int dimensions);

#endif
