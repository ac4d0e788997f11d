/* A triangle mesh on its way to a file, and the meshes of simple shapes. Start one zeroed. */
#ifndef EXPORT_MESH_TRIMESH_H
#define EXPORT_MESH_TRIMESH_H

#include "base/list.h"
#include "geometry/domain.h"
#include "geometry/shape/volume.h"

typedef struct {
    int32_t corner[3]; /* anticlockwise, from outside */
} trimesh_face;

typedef struct {
    LIST(vec3) points;
    LIST(vec3) normals; /* one for each point, or none */
    LIST(trimesh_face) faces;
} trimesh;

void trimesh_free(trimesh *shape);

/* Each of these is false if memory ran out. */

/* Sets each normal to the sum of the areas, as vectors, of the faces round its point. */
bool trimesh_sum_areas(trimesh *shape);

/* The same, at unit length. */
bool trimesh_find_normals(trimesh *shape);

/* With so many bands from pole to pole, and twice as many faces round each. */
bool trimesh_add_sphere(trimesh *shape, vec3 center, float radius, int bands);

/* In metres. A shape of a 2D scene is as deep as a cell, with z = 0 in its middle. */
bool trimesh_add_volume(trimesh *shape, const volume *obstacle, const domain *box);

#endif
