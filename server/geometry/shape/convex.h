/* How far a point, a segment or a triangle is from a convex piece of an obstacle. */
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
    double normal[3];  /* unit, from the piece. A plane across it keeps the two `distance` apart. */
    double point[3];   /* the nearest of the piece */
    double weights[3]; /* of the points given, at their nearest */
} convex_separation;

/* The greatest height of any part of the piece along a unit direction. */
double convex_support_height(const convex_piece *piece, const double direction[3]);

/* From the hull of one, two or three points. `distance` is within `tolerance` of the true one. */
convex_separation convex_nearest(const convex_piece *piece, const double (*points)[3], int count, double tolerance);

#endif
