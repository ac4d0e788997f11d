/* Distance queries from a point to a set of faces. */
#ifndef GEOMETRY_MESH_NEAREST_H
#define GEOMETRY_MESH_NEAREST_H

#include "geometry/mesh/bvh.h"

/* The distance to the nearest face if that is under `within`, and otherwise `within`. The nearest point is written to
 * `nearest` only in the first case. */
double nearest_on_faces(const bvh_node *tree, const face_set *faces, const double point[3], double within,
                        double nearest[3]);

/* Whether a face of a closed component is within rounding of the point. */
bool nearest_touches_closed_face(const bvh_node *tree, const face_set *faces, const double point[3]);

#endif
