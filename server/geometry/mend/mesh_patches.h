/* The stages of mesh_mend: closing cracks, and then holes. Each is false if memory ran out. */
#ifndef GEOMETRY_MEND_MESH_PATCHES_H
#define GEOMETRY_MEND_MESH_PATCHES_H

#include "geometry/mend/mend.h"
#include "geometry/mesh/mesh_skins.h"

/* The faces of a mesh that bound no closed part. */
typedef struct {
    mesh surface;        /* only its faces are its own; patches follow those that it was given */
    LIST(int32_t) skins; /* see mesh_skins.h */
    int32_t *welds;      /* a forest of the vertices: those that a crack parts are one */
    mesh_rims rims;      /* one for each open edge, by either of its sides */
} loose_faces;

/* Joins the skins that run along each other, by welding vertices and by adding a sliver where a vertex lies beside an
 * edge. Rims then run between the roots of `welds`, so that those on the two banks of a crack cancel. */
bool cracks_close(loose_faces *loose);

/* One skin, on its way to being a part. */
typedef struct {
    const mesh_mending *how;
    const loose_faces *loose;
    mesh surface;          /* the part's faces so far; its vertices are `vertices` */
    LIST(double) vertices; /* the mesh's, and then any that caps need */
    double area;           /* of its own faces */
    double crack_width;    /* m: a gap is a crack up to this width */
    bool is_flat;
    double hole_area;    /* so far, apart from cracks and walls */
    mesh_cap widest_cap; /* of those holes */
    bool is_vessel;      /* a hole has been found that is meant to be one */
    /* Room to work in. */
    int32_t *first_rim, *place_in_path; /* for each vertex: -1 between calls */
    LIST(int32_t) links;
    mesh_rims path, run, outline;
} open_skin;

static inline bool holes_leave_open(const open_skin *skin) { return skin->is_vessel && !skin->how->by_force; }

/* Caps every loop of the skin's rims, unless it is found to stay open. They are sorted by `from`, and none cancels
 * another. */
bool holes_close(open_skin *skin, const mesh_rim *rims, int count);

/* Twice the vector area of a loop, by Newell's method. Only each rim's `from` is read. */
void caps_normal(const open_skin *skin, const mesh_rim *loop, int count, double normal[3]);

/* Adds faces that close a loop, and gives their area. */
bool caps_span(open_skin *skin, const mesh_rim *loop, int count, double *area);

/* Adds a skirt from a loop, along an axis, to the plane of one side of the domain, and closes it there. */
bool caps_sweep(open_skin *skin, mesh_rim *loop, int count, int side);

#endif
