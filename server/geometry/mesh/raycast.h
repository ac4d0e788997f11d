/* Watertight ray casting: where a segment first meets a set of faces, and winding numbers around a point. */
#ifndef GEOMETRY_MESH_RAYCAST_H
#define GEOMETRY_MESH_RAYCAST_H

#include "geometry/mesh/bvh.h"

/* The first face that the segment from `start` to `start` + `change` meets, or NULL. *fraction is then how far along
 * the segment that is, from 0 to 1. Unless `only_signed` is NULL, it holds the closed components, and faces of those
 * whose sign is 0 are ignored. */
const indexed_face *raycast_first_face(const bvh_node *tree, const face_set *faces, const double start[3],
                                       const double change[3], const closed_component *only_signed, double *fraction);

/* Σ sign × winding number over the closed components: how many of them enclose the point, less the cavities that do. */
int raycast_signed_winding(const bvh_node *tree, const face_set *faces, const closed_component *components,
                           const double point[3]);

/* Whether one closed component's winding number around the point is positive, whatever the component's sign. */
bool raycast_component_encloses(const bvh_node *tree, const face_set *faces, int component, const double point[3]);

#endif
