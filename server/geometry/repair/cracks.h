/* Closing the cracks between the components of an open mesh: vertices that nearly coincide, and T-junctions. */
#ifndef GEOMETRY_REPAIR_CRACKS_H
#define GEOMETRY_REPAIR_CRACKS_H

#include "geometry/mesh/half_faces.h"

/* Faces that belong to no closed component, and how they are connected once their cracks are closed. */
typedef struct {
    face_set faces;       /* those that were given, in their order, and then the slivers that close T-junctions */
    int given_count;      /* of faces */
    LIST(int32_t) forest; /* of half-faces; its sets are the oriented components */
    int32_t *welds;       /* a union-find forest of the vertices; those that face each other across a crack are one */
    /* Each boundary edge, for one of its half-faces. They run between the roots of `welds`, so the two sides of a crack
     * that has been closed are equal and opposite edges. */
    boundary_edges boundary;
} open_mesh;

/* Reads: the faces of `all` that are in SHELL_COMPONENT, and the bounding box of all of them, `low` to `high`.
 * Writes: *out, which borrows the vertices. False if memory ran out. Free it either way. */
bool cracks_close(const face_set *all, const double low[3], const double high[3], open_mesh *out);

void open_mesh_free(const open_mesh *open);

#endif
