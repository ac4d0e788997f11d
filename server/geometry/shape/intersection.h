/* Whether a triangle passes through a surface or a solid, as against touching it. For checks of a scene, in doubles. */
#ifndef GEOMETRY_SHAPE_INTERSECTION_H
#define GEOMETRY_SHAPE_INTERSECTION_H

#include "geometry/shape/volume.h"

typedef enum { INTERSECTION_NONE, INTERSECTION_THROUGH, INTERSECTION_COINCIDENT } intersection_kind;

typedef struct {
    double tolerance; /* m: anything shallower is a touch */
    int64_t effort;   /* counts the triangles that were looked at */
    double where[3];  /* of what was found */
} intersection_search;

/* `own` is the surface that the triangle is a part of. It may be `other` too. */
intersection_kind intersection_with_mesh(intersection_search *search, const double *const corners[3], const mesh *own,
                                         const mesh *other);

/* For a box, a sphere or a cylinder. In 2D only the side from corner 0 to corner 1 counts. */
bool intersection_with_convex(intersection_search *search, const double *const corners[3], const volume *solid,
                              int dimensions);

#endif
