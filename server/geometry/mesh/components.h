/* The interior of a mesh: which of its faces form closed components, and which of those are cavities. */
#ifndef GEOMETRY_MESH_COMPONENTS_H
#define GEOMETRY_MESH_COMPONENTS_H

#include "geometry/mesh/bvh.h"

/* By component number. The first stands for SHELL_COMPONENT. */
typedef LIST(closed_component) component_list;

/* Reads: the faces, all of which are in SHELL_COMPONENT.
 * Writes: `components`, which starts empty, with their volumes; and a new list of faces, in which those of closed
 * components are numbered and wound outward. A face between two closed components is in the list twice. If there is a
 * boundary edge, `boundary_edge_ends` gets the vertices of one. False if memory ran out. */
bool components_find(face_set *faces, component_list *components, int32_t boundary_edge_ends[2]);

typedef struct {
    double volume;  /* m³: Σ sign × volume */
    bool has_shell; /* some face is in SHELL_COMPONENT */
} component_totals;

/* Reads: the faces and their tree.  Writes: each component's sign, and `totals`. False if memory ran out. */
bool components_classify(const bvh_node *tree, const face_set *faces, component_list *components,
                         component_totals *totals);

#endif
