/* Whether a triangle passes through a surface or a solid, as against touching it. For checks of a scene, in doubles. */
#ifndef GEOMETRY_CUTTING_H
#define GEOMETRY_CUTTING_H

#include "geometry/volume.h"

typedef enum { CUTTING_NONE, CUTTING_THROUGH, CUTTING_COINCIDES } cutting_kind;

typedef struct {
    double tolerance; /* m: anything shallower is a touch */
    int64_t effort;   /* counts the triangles that were looked at */
    double where[3];  /* of what was found */
} cutting_search;

/* `own` is the surface that the triangle is a part of. It may be `other` too. */
cutting_kind cutting_with_surface(cutting_search *search, const double *const corners[3], const mesh *own,
                                  const mesh *other);

/* For a box, a sphere or a cylinder. In 2D only the side from corner 0 to corner 1 counts. */
bool cutting_with_convex(cutting_search *search, const double *const corners[3], const volume *solid, int dimensions);

#endif
