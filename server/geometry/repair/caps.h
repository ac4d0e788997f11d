/* Hole filling: caps, which are faces that close a loop of boundary edges. A cap runs against the edges that it meets,
 * so the component that it closes stays oriented. Only each edge's `from` is read. */
#ifndef GEOMETRY_REPAIR_CAPS_H
#define GEOMETRY_REPAIR_CAPS_H

#include "geometry/domain.h"
#include "geometry/mesh/half_faces.h"

/* Faces and vertices to which caps can be added. */
typedef struct {
    face_set faces;           /* its vertices are `coordinates` */
    LIST(double) coordinates; /* x, y, z of the mesh's vertices, and then of any that caps need */
    LIST(int32_t) links;      /* scratch for caps_triangulate */
} cap_builder;

/* Starts with a copy of the vertices of `from`, and no faces. False if memory ran out. Free it either way. */
bool caps_init(cap_builder *builder, const face_set *from);
void caps_free(const cap_builder *builder);

/* Removes the faces and the vertices that were added since there were this many. */
void caps_roll_back(cap_builder *builder, int face_count, int vertex_count);

/* Twice the vector area of a loop, Σ (xᵢ − x₀) × (xᵢ₊₁ − x₀), which is its normal by Newell's method. */
void caps_loop_normal(const face_set *faces, const boundary_edge *loop, int count, double normal[3]);

/* Adds faces that close a loop, and gives their area. A loop that is about as narrow as `crack_width`, in metres, is
 * treated as a slit. False if memory ran out. */
bool caps_triangulate(cap_builder *builder, const boundary_edge *loop, int count, double crack_width, double *area);

/* Extrudes a loop along an axis to one side of the domain, and closes it there. The loop is overwritten. False if
 * memory ran out. */
bool caps_extrude(cap_builder *builder, boundary_edge *loop, int count, double crack_width, const domain *box,
                  int side);

#endif
