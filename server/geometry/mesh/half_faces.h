/* Orienting a set of faces without trusting their winding, which real files often get wrong.
 *
 * A face has two half-faces: number 2 × face looks along its normal, and 2 × face + 1 looks the other way. So
 * `half ^ 1` is the opposite of `half`. Two half-faces are joined if they share an edge and look into the same wedge of
 * space around it. The joined sets, kept in a union-find forest (math/union_find.h), are the *oriented components*.
 *
 * A closed mesh has two of them: one looks outward, and one inward. An open mesh also has two, which end at its
 * *boundary edges*, those with just one face. A face whose two half-faces are in one component is *dangling*: it has
 * the same space on both sides, and so bounds no volume. */
#ifndef GEOMETRY_MESH_HALF_FACES_H
#define GEOMETRY_MESH_HALF_FACES_H

#include "geometry/mesh/faces.h"
#include "math/union_find.h"

/* A directed edge at which a half-face has no neighbour. It runs anticlockwise around the half-face, seen from the
 * space that the half-face looks into. */
typedef struct {
    int32_t from, to; /* vertices */
    int32_t half_face;
} boundary_edge;

typedef LIST(boundary_edge) boundary_edges;

/* Finds the oriented components. Writes `forest`, which has room for every half-face, and adds each boundary edge to
 * `boundary` once, for one of its two half-faces. False if memory ran out. */
bool half_faces_join(const face_set *faces, int32_t *forest, boundary_edges *boundary);

/* Makes two faces neighbours across an edge. `half` and `other` run the same way along the edge, so each continues the
 * opposite of the other. */
static inline void half_faces_join_across(int32_t *forest, int32_t half, int32_t other) {
    union_find_join(forest, half, other ^ 1);
    union_find_join(forest, half ^ 1, other);
}

static inline bool half_face_is_dangling(int32_t *forest, int32_t half) {
    return union_find_root(forest, half) == union_find_root(forest, half ^ 1);
}

/* Writes `next`, which chains each component's half-faces in a list that starts at its root and ends with -1. */
void half_faces_link(int32_t *forest, int half_face_count, int32_t *next);

/* The half-face as a face of its own, wound so that its normal points the way that the half-face looks. */
static inline indexed_face half_face_oriented(const face_set *faces, int32_t half) {
    ASSERT_INDEX(half, 2 * faces->list.count);
    const int32_t *corner = faces->list.at[half / 2].corner;
    return (indexed_face){{corner[0], corner[1 + half % 2], corner[2 - half % 2]}, SHELL_COMPONENT};
}

#endif
