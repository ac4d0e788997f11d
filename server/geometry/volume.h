/* Solid shapes: what fills, sources, sinks and pin regions are made of. Lengths are metres, in scene coordinates. */
#ifndef GEOMETRY_VOLUME_H
#define GEOMETRY_VOLUME_H

#include <stdbool.h>

typedef enum { VOLUME_BOX, VOLUME_SPHERE, VOLUME_CYLINDER } volume_type;

/* In a 2D scene every z is 0, and so is that of any point that is tested: a sphere is then a disc. */
typedef struct {
    volume_type type;
    double min[3], max[3]; /* box */
    double center[3];      /* sphere */
    double from[3], to[3]; /* cylinder: the centres of its ends, which differ */
    double radius;         /* sphere, cylinder */
} volume;

/* The surface counts as inside. */
bool volume_contains(const volume *shape, const double point[3]);

/* Whether any point of the straight path from `start` to `end` is inside. */
bool volume_meets_path(const volume *shape, const double start[3], const double end[3]);

void volume_bounds(const volume *shape, double low[3], double high[3]);

/* Of its bounding box. */
void volume_center(const volume *shape, double center[3]);

/* m³, or m² if `dimensions` is 2. */
double volume_measure(const volume *shape, int dimensions);

/* Maps the unit cube evenly onto a box that fits round the shape. Returns whether `point` then lies in the shape,
 * which at least half of all points do. */
bool volume_sample(const volume *shape, int dimensions, const double unit[3], double point[3]);

#endif
