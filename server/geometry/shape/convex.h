/* The distance from a point, a segment or a triangle to a convex piece of an obstacle. Lengths are metres. */
#ifndef GEOMETRY_SHAPE_CONVEX_H
#define GEOMETRY_SHAPE_CONVEX_H

#include "geometry/shape/volume.h"

/* A box, a sphere or a cylinder; or, if `primitive` is NULL, a triangle. */
typedef struct {
    const volume *primitive;
    const double *const *corners;
} convex_piece;

typedef struct {
    double distance;   /* never more than the true one; 0 or less if they meet, and then the rest means nothing */
    double normal[3];  /* unit, from the piece; along it, the two are `distance` apart */
    double point[3];   /* the piece's nearest point */
    double weights[3]; /* barycentric, of the points given, at their nearest point to the piece */
} convex_separation;

/* The greatest x · direction over the points x of the piece, for a unit direction. */
double convex_support_height(const convex_piece *piece, const double direction[3]);

/* From the convex hull of one, two or three points. `distance` is within `tolerance` of the true one. */
convex_separation convex_nearest(const convex_piece *piece, const double (*points)[3], int count, double tolerance);

#endif
