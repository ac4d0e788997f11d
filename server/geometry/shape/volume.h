/* Volumes: the shapes of obstacles, fills, sources, sinks and pin regions. Boxes, spheres and cylinders are called
 * primitives. Lengths are metres, in scene coordinates. */
#ifndef GEOMETRY_SHAPE_VOLUME_H
#define GEOMETRY_SHAPE_VOLUME_H

#include "geometry/domain.h"
#include "geometry/mesh/mesh.h"

#include <stdbool.h>

typedef enum { VOLUME_BOX, VOLUME_SPHERE, VOLUME_CYLINDER, VOLUME_MESH } volume_type;

/* In a 2D scene every z is 0, and so is that of any point that is tested: a sphere is then a disc. */
typedef struct {
    volume_type type;
    double min[3], max[3]; /* box */
    double center[3];      /* sphere */
    double from[3], to[3]; /* cylinder: the centres of its ends, which differ */
    double radius;         /* sphere, cylinder */
    const mesh *mesh;      /* mesh (3D only); borrowed */
} volume;

/* The surface counts as inside. */
bool volume_contains(const volume *shape, const double point[3]);

/* Whether any point of the segment from `start` to `end` is inside. */
bool volume_meets_path(const volume *shape, const double start[3], const double end[3]);

/* The bounding box. */
void volume_bounds(const volume *shape, double low[3], double high[3]);

/* How far it extends along a unit direction; 0 for a direction of 0. */
double volume_width(const volume *shape, const double direction[3]);

/* The part of a shape's bounding box that is in the domain, or within `margin` cells of it. If there is no such part,
 * min exceeds max. */
volume volume_bounds_in_domain(const volume *shape, const domain *box, double margin);

/* A primitive, grown about its centre until it is at least `thickness` across each way. A mesh stays as
 * it is. */
volume volume_thickened(const volume *shape, int dimensions, double thickness);

/* Whether the two were given in the same numbers. */
bool volume_equal(const volume *a, const volume *b);

/* The centre of its bounding box. */
void volume_center(const volume *shape, double center[3]);

/* m³, or m² if `dimensions` is 2. */
double volume_measure(const volume *shape, int dimensions);

/* For rejection sampling: maps the unit cube uniformly onto a box that fits around the shape, and returns whether
 * `point` then lies in the shape. For a primitive, over half of all points do. */
bool volume_sample(const volume *shape, int dimensions, const double unit[3], double point[3]);

/* Point `index` of a lattice with `side` points each way, from just inside one corner of that box to just inside the
 * other. Returns whether it lies in the shape. */
bool volume_lattice_point(const volume *shape, int dimensions, int side, int index, double point[3]);

/* ---- For obstacles. A mesh may have an interior, a shell or both (mesh.h). A primitive has no shell. ---- */

bool volume_has_interior(const volume *shape);
bool volume_has_shell(const volume *shape);

/* The distance from a point to the surface, if that is under `within`, and otherwise `within`. It is never negative.
 * `nearest` is written only in the first case. In 2D the surface is the shape's outline. */
double volume_nearest(const volume *shape, int dimensions, const double point[3], double within, double nearest[3]);

/* The distance from a point to the surface, negative inside, and the unit normal that leads out. For a point that is
 * right on a shell, that is the side towards `up`, a unit vector. */
double volume_signed_distance(const volume *shape, int dimensions, const double point[3], const double up[3],
                              double normal[3]);

typedef struct {
    double fraction;  /* of the segment's length, before the hit */
    double normal[3]; /* unit, on the side that the segment came from */
    bool on_shell;    /* the triangle that was hit encloses no interior */
} volume_hit;

/* Where a segment first meets the surface, if it does. No segment slips between the triangles of a mesh. One that
 * starts inside a primitive meets it at once, with the outward normal of the nearest surface. */
bool volume_first_hit(const volume *shape, int dimensions, const double start[3], const double end[3], volume_hit *hit);

#endif
