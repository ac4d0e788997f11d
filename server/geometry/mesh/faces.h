/* Indexed triangles, called faces, and the edges that they share. The other files of this folder work on these. */
#ifndef GEOMETRY_MESH_FACES_H
#define GEOMETRY_MESH_FACES_H

#include "base/check.h"
#include "base/list.h"

#include <stdint.h>

/* The component number of a face that encloses no interior. */
enum { SHELL_COMPONENT = 0 };

typedef struct {
    int32_t corner[3]; /* vertices; anticlockwise when seen from outside the face's closed component */
    int32_t component; /* the closed component that the face belongs to, or SHELL_COMPONENT */
} indexed_face;

typedef LIST(indexed_face) face_list;

/* A connected set of faces that is closed and oriented, and so encloses a volume. The manual calls it a part. */
typedef struct {
    double volume;     /* m³, positive */
    int sign;          /* 1 if it adds interior and -1 if it is a cavity; 0 for SHELL_COMPONENT, or with no faces */
    bool never_cavity; /* it was closed only because the user asked, so it adds interior wherever it lies */
} closed_component;

typedef struct {
    const double *vertices; /* x, y, z of each, m; borrowed */
    int vertex_count;
    double rounding; /* m: a length well above the rounding error of a coordinate */
    face_list list;  /* owned */
} face_set;

static inline const double *faces_vertex(const face_set *faces, int32_t vertex) {
    ASSERT_INDEX(vertex, faces->vertex_count);
    return faces->vertices + 3 * (int64_t)vertex;
}

static inline const double *face_corner(const face_set *faces, const indexed_face *face, int corner) {
    return faces_vertex(faces, face->corner[corner]);
}

/* Whether two of its corners are the same vertex. */
static inline bool face_is_collapsed(const indexed_face *face) {
    const int32_t *corner = face->corner;
    return corner[0] == corner[1] || corner[1] == corner[2] || corner[2] == corner[0];
}

/* (b − a) × (c − a) for corners a, b and c. Its length is twice the face's area. */
void face_normal(const face_set *faces, const indexed_face *face, double normal[3]);

double face_area(const face_set *faces, const indexed_face *face);

/* The signed volume of the tetrahedron between `apex` and the face. By the divergence theorem, the sum of these over a
 * closed, oriented set of faces is the volume that it encloses, wherever the apex is. */
double face_cone_volume(const face_set *faces, const indexed_face *face, const double apex[3]);

/* One face's use of an edge. */
typedef struct {
    int32_t low, high; /* the edge's vertices, low < high */
    int32_t opposite;  /* the face's third vertex */
    int32_t face;
    bool low_to_high; /* whether the face's winding runs that way along the edge */
} edge_use;

/* Three uses for each face, sorted by (low, high, opposite, face), so that those of one edge are adjacent. No face may
 * be collapsed. The caller frees the array. NULL if memory ran out. */
edge_use *faces_edge_uses(const face_set *faces);

/* Removes each face that has the same three vertices as an earlier one, in any order. False if memory ran out. */
bool faces_remove_duplicates(face_set *faces);

#endif
