/* A face of a mesh file, from its corners to the file's triangles. */
#ifndef SCENE_MESH_FACE_H
#define SCENE_MESH_FACE_H

#include "scene/mesh/contents.h"
#include "scene/mesh/polygon.h"

/* Serves one face after another. Start it zeroed, but for `has_uvs`. */
typedef struct {
    bool has_uvs;                /* whether the file gets `corner_uvs` */
    LIST(int32_t) vertices, uvs; /* of each corner so far; a UV is -1 if there is none */
    mesh_polygon polygon;
} mesh_face;

/* Their messages do not say where the face is. */

drench_status mesh_face_add_corner(mesh_face *face, const mesh_file *file, int32_t vertex, int32_t uv, fault *why);

/* Adds its triangles to the file, which has all its vertices, and leaves the face with no corners. */
drench_status mesh_face_finish(mesh_face *face, mesh_file *file, fault *why);

void mesh_face_clear(mesh_face *face);

#endif
