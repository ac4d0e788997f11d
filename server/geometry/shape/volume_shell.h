/* Tessellation: the surface of a box, a sphere or a cylinder as triangles, for an obstacle that is a shell. */
#ifndef GEOMETRY_SHAPE_VOLUME_SHELL_H
#define GEOMETRY_SHAPE_VOLUME_SHELL_H

#include "base/list.h"
#include "geometry/domain.h"
#include "geometry/shape/volume.h"

/* Start it zeroed. */
typedef struct {
    LIST(double) vertices;   /* x, y, z of each, m */
    LIST(int32_t) triangles; /* three indices of vertices each */
} volume_shell;

/* The triangles circumscribe a round shape, so that a fill of the same shape is wholly inside them. They are at most
 * 0.25 % of its radius from it. In 2D they are a band around the outline, one cell deep. The caller frees both lists.
 * False if memory ran out. */
bool volume_shell_of(const volume *shape, const domain *box, volume_shell *out);

#endif
