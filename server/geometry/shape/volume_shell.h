/* The surface of a box, a sphere or a cylinder as triangles, for an obstacle that is hollow. */
#ifndef GEOMETRY_SHAPE_VOLUME_SHELL_H
#define GEOMETRY_SHAPE_VOLUME_SHELL_H

#include "base/list.h"
#include "geometry/domain.h"
#include "geometry/shape/volume.h"

/* Start it zeroed. */
typedef struct {
    LIST(double) vertices;
    LIST(int32_t) triangles;
} volume_shell;

/* A round shape's faces touch it from outside, so that a fill of the same shape is wholly within them, and stand off by
 * at most 0.25 % of its radius. In 2D it is a band round the outline, a cell deep. The caller frees both lists. False
 * if memory ran out. */
bool volume_shell_of(const volume *shape, const domain *box, volume_shell *out);

#endif
