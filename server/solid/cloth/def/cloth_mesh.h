/* A user's mesh, welded into a surface that can be simulated. Once made it never changes, so worlds may share it.
 *
 * The *given* vertices and triangles are the user's, and are what a frame shows. The *simulated* ones are fewer.
 * Vertices at one place, or at the ends of a tiny edge, become one; a triangle that is repeated or has no area is left
 * out. Each simulated vertex becomes a node. */
#ifndef SOLID_CLOTH_DEF_CLOTH_MESH_H
#define SOLID_CLOTH_DEF_CLOTH_MESH_H

#include "geometry/mesh/mesh.h"

enum { CLOTH_MESH_NONE = -1 };

typedef struct {
    mesh_arrays arrays;        /* m, in scene coordinates */
    const double *uvs;         /* u, v each, or NULL; NAN where there is no number */
    const int32_t *corner_uvs; /* an index of `uvs`, or -1, for each corner; NULL if `uvs` go by vertex */
} cloth_mesh_source;

/* How a given vertex follows the simulation. It is `offset` from the point `share` of the way between two simulated
 * ones, which are usually the same one. If no triangle uses it they are CLOTH_MESH_NONE, and it stays at `offset`. */
typedef struct {
    int32_t from, to;
    double share, offset[3];
    float uv[2];
} cloth_mesh_follower;

typedef struct {
    int32_t corners[3];
    /* Side i is opposite corner i. The sides on one edge form a ring: this is the next, as 3 x triangle + side. */
    int32_t next_side[3];
    int32_t given;       /* the first given triangle that it stands for */
    bool woven;          /* its UVs are usable */
    float threads[2][3]; /* if so, the unit directions in which u and v grow */
} cloth_mesh_triangle;

typedef struct {
    int given_vertices, given_triangles;
    cloth_mesh_follower *followers;
    int32_t (*given_corners)[3];
    float (*given_uvs)[2]; /* for each corner of those, or NULL if the mesh has none */
    int32_t *triangle_of;  /* for each given triangle, the simulated one or CLOTH_MESH_NONE */

    /* The simulated vertices: by connected piece, and within each in the given order. */
    int vertex_count, piece_count;
    double (*points)[3];   /* m, as given */
    int32_t *given_vertex; /* for each, the given vertex whose place it has */
    bool *on_border;
    int32_t *piece_ends; /* one past the last vertex of each piece */

    /* The simulated triangles, wound alike where the surface allows. After them come `slit_count` triangles of no area,
     * each of which closes a slit, as at a T-junction. Those hold the cloth together, and are no part of its surface.
     */
    int triangle_count, slit_count;
    cloth_mesh_triangle *triangles;

    double edge, height; /* m: typical of a triangle's shortest side, and of its height over its longest */
} cloth_mesh;

/* Copies what it needs. DRENCH_INVALID if no triangle has any area. The caller owns *out, which is NULL on failure. */
drench_status cloth_mesh_create(const cloth_mesh_source *source, cloth_mesh **out, fault *why);

/* Accepts NULL. */
void cloth_mesh_destroy(cloth_mesh *made);

typedef struct {
    double sides[3][3]; /* side i runs from corner i + 1 to corner i + 2 */
    double lengths[3];
    double normal[3]; /* unit, or 0 */
    double area;
    int longest;
    double height; /* over the longest side */
} triangle_measures;

/* With every length multiplied by `scale`. */
triangle_measures cloth_mesh_measure(const double (*points)[3], const int32_t corners[3], double scale);

/* ---- The last part of cloth_mesh_create, in cloth_mesh_topology.c ---- */

/* Drops the triangles of no area that close no slit, marks the border, winds the triangles alike and links their sides.
 * False if memory ran out. */
bool cloth_mesh_find_edges(cloth_mesh *welded);

#endif
