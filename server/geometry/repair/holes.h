/* The holes of one oriented component. Each is a loop of boundary edges, and is one of four things: a crack; a defect,
 * such as a lost triangle; a gap that the domain's walls close; or an *opening*, which is meant to be there. */
#ifndef GEOMETRY_REPAIR_HOLES_H
#define GEOMETRY_REPAIR_HOLES_H

#include "geometry/mesh/mesh.h"
#include "geometry/repair/caps.h"

/* An oriented component whose holes are to be closed, and how. */
typedef struct {
    const face_set *faces; /* those that the edges' half-faces are numbered by */
    /* Its boundary, sorted by `from`. As many edges leave each vertex as reach it, and none is another's reverse. */
    const boundary_edge *edges;
    int edge_count;
    double area;        /* m² */
    double crack_width; /* m: a gap up to this mean width is a crack */
    bool is_flat;
    const domain *box;
    bool close_openings; /* if false, the work stops at the first opening, with the component left unclosed */
} open_component;

typedef struct {
    bool has_opening;
    /* Of the holes that are neither cracks nor closed by walls. */
    double area; /* m² */
    mesh_cap widest_cap;
} hole_report;

/* The scratch of holes_close, which many components may use in turn. */
typedef struct {
    int32_t *next_edge;      /* by vertex: the next edge to follow from it, or -1. All are -1 between calls. */
    int32_t *place_in_path;  /* by vertex: its index in `path`, or -1. All are -1 between calls. */
    boundary_edges path;     /* the edges that have been followed, and make no loop yet */
    boundary_edges outline;  /* see find_wall_outline */
    boundary_edges off_wall; /* a stretch of a loop that leaves the walls, and the chord that closes it */
} hole_scratch;

/* False if memory ran out. Free it either way. */
bool holes_init(hole_scratch *scratch, int vertex_count);
void holes_free(const hole_scratch *scratch);

/* Reads: `component`.  Writes: a cap for each of its holes, to `caps`; and `report`. False if memory ran out. */
bool holes_close(const open_component *component, hole_scratch *scratch, cap_builder *caps, hole_report *report);

#endif
