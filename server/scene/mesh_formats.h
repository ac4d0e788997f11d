/* The readers behind mesh_file_read. Each adds to an empty file, and is called in the C locale. */
#ifndef SCENE_MESH_FORMATS_H
#define SCENE_MESH_FORMATS_H

#include "scene/mesh_file.h"
#include "scene/mesh_text.h"

enum { MESH_STL_HEADER = 84 }; /* bytes of a binary STL, with the number of triangles */

drench_status mesh_obj_read(mesh_text text, mesh_file *out);
drench_status mesh_stl_read_text(mesh_text text, mesh_file *out);

/* `length` is at least MESH_STL_HEADER. */
drench_status mesh_stl_read_binary(const char *bytes, size_t length, mesh_file *out, fault *why);

#endif
