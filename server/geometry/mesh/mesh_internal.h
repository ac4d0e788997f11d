/* The inside of the opaque type `mesh`. Only mesh.c, which makes a mesh, and repair/repair.c, which repairs it, write
 * it.
 */
#ifndef GEOMETRY_MESH_MESH_INTERNAL_H
#define GEOMETRY_MESH_MESH_INTERNAL_H

#include "geometry/mesh/components.h"
#include "geometry/mesh/mesh.h"

struct mesh {
    mesh_arrays given; /* owned; after a repair, the vertices of caps follow those that it counts */
    face_set faces;    /* welded, in the order of the tree's leaves; its vertices are those of `given` */
    bvh_node *tree;
    component_list components;
    component_totals totals;
    double low[3], high[3];        /* m: the bounding box */
    double area;                   /* m², before any repair */
    int32_t boundary_edge_ends[2]; /* the vertices of one boundary edge before any repair; equal if there was none */

    /* What a repair found (repair/repair.h). */
    bool depends_on_contents;
    LIST(double) hollow_points; /* x, y, z of each */
    mesh_cap widest_cap;
};

/* After the faces or the components have changed: builds the tree again, and finds the cavities and the totals. False
 * if memory ran out. */
bool mesh_rebuild(mesh *self);

#endif
