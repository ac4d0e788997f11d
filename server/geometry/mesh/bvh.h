/* A bounding volume hierarchy (BVH) over faces that never move. For boxes that do, see spatial/box_tree.h. */
#ifndef GEOMETRY_MESH_BVH_H
#define GEOMETRY_MESH_BVH_H

#include "geometry/mesh/faces.h"

/* No tree has more levels, so a traversal's stack of this size cannot overflow. */
enum { BVH_MAX_DEPTH = 72 };

/* A tree is an array of these, with the root first. */
typedef struct {
    float low[3], high[3]; /* m, with a margin for the rounding of any query */
    int32_t first;         /* a leaf's first face, or the first of two adjacent children */
    int32_t count;         /* a leaf's faces; 0 for a node that has children */
} bvh_node;

/* Builds a tree over at least one face, and reorders the faces so that each leaf's are adjacent. The caller frees the
 * tree. NULL if memory ran out. */
bvh_node *bvh_build(face_set *faces);

typedef void bvh_visitor(void *context, const double *const corners[3], int face);

/* Visits the faces of every leaf that overlaps the points' bounding box, grown by `margin`. */
void bvh_visit_near(const bvh_node *tree, const face_set *faces, const double *const points[], int count, double margin,
                    bvh_visitor *visit, void *context);

#endif
