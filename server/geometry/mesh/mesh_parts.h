/* The inside of a mesh, for the files that make and search it. */
#ifndef GEOMETRY_MESH_MESH_PARTS_H
#define GEOMETRY_MESH_MESH_PARTS_H

#include "base/list.h"
#include "geometry/mesh/mesh.h"

enum { MESH_TREE_DEPTH = 72 }; /* at most */

typedef struct {
    int32_t corner[3]; /* welded; anticlockwise, seen from outside its part */
    int32_t part;      /* that it bounds; 0 for a face of a shell */
} mesh_face;

typedef LIST(mesh_face) mesh_faces;

/* A closed, oriented surface. */
typedef struct {
    double volume;
    int sign;       /* 1 for a solid and -1 for a cavity; 0 for part 0, and for one that has no faces */
    bool no_cavity; /* it was closed by force, and adds solid wherever it lies */
} mesh_part;

typedef struct {
    float low[3], high[3]; /* with a margin for the rounding of any query */
    int32_t first;         /* of a leaf's faces, or of two children */
    int32_t count;         /* of faces; 0 if it has children */
} mesh_node;

struct mesh {
    mesh_arrays given; /* owned; the vertices of caps may follow those that it counts */
    mesh_faces faces;  /* in the order of the tree's leaves */
    LIST(mesh_part) parts;
    mesh_node *nodes;
    double low[3], high[3];
    double rounding; /* a length well above the rounding of a coordinate */
    double area, volume;
    bool has_shell;
    int32_t border[2]; /* the ends of an edge with one face; equal if there is none */
    bool judged;       /* see mesh_judgement */
    LIST(double) hollow_points;
    mesh_cap widest_cap;
};

static inline const double *mesh_vertex(const mesh *surface, int32_t vertex) {
    return surface->given.vertices + 3 * (int64_t)vertex;
}

static inline const double *mesh_corner(const mesh *surface, const mesh_face *face, int corner) {
    return mesh_vertex(surface, face->corner[corner]);
}

static inline int mesh_face_sign(const mesh *surface, const mesh_face *face) {
    return surface->parts.at[face->part].sign;
}

/* Twice as long as the face's area. */
void mesh_face_normal(const mesh *surface, const mesh_face *face, double normal[3]);

/* The stages of mesh_create, in order. Each is false if memory ran out. */
bool mesh_drop_repeats(mesh *surface);
bool mesh_find_closed_parts(mesh *surface);
bool mesh_grow_tree(mesh *surface);  /* in place of any that it has */
bool mesh_nest_parts(mesh *surface); /* sets their signs, and the volume */

/* An edge, as one face has it. */
typedef struct {
    int32_t low, high, opposite; /* vertices */
    int32_t face;
    bool rising; /* whether the face runs from `low` to `high` */
} mesh_edge;

/* Three for each face, sorted by their fields in order. The caller frees them. NULL if memory ran out. */
mesh_edge *mesh_list_edges(const mesh *surface);

/* How many solids hold the point, less the cavities. */
int mesh_depth(const mesh *surface, const double point[3]);

/* Whether one part's surface is round the point, whatever its sign. */
bool mesh_part_encloses(const mesh *surface, int part, const double point[3]);

/* Whether a face that bounds solid is within rounding of the point. */
bool mesh_touches_solid(const mesh *surface, const double point[3]);

/* Whether a straight path meets any face that bounds solid. */
bool mesh_meets_solid(const mesh *surface, const double start[3], const double end[3]);

#endif
