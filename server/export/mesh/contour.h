/* A closed mesh round the nodes that are inside the liquid, with a vertex on each edge that leaves them. This is
 * marching cubes, but an edge that an occluder cuts may leave the liquid from both its ends. So the polygons are traced
 * round each cube's faces, and come from no table. Lengths are in cells. */
#ifndef EXPORT_MESH_CONTOUR_H
#define EXPORT_MESH_CONTOUR_H

#include "export/mesh/density.h"

enum { CONTOUR_RING = 4, CONTOUR_NONE = -1 };

typedef struct {
    vec3 solid_normal;          /* the normal of the occluder that it lies on, or 0 */
    int32_t ring[CONTOUR_RING]; /* its neighbours along the polygons' sides; CONTOUR_NONE on a drop */
    int32_t body;
} contour_vertex;

/* Start one zeroed. */
typedef struct {
    trimesh shape;
    LIST(contour_vertex) vertices; /* one for each of its points */
} contour;

/* A body of a few particles, which the grid is too coarse to shape, becomes a round drop. False if memory ran out. */
bool contour_build(contour *out, density_grid *grid);

void contour_free(contour *skin);

#endif
