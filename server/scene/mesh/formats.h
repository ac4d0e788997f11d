/* The readers behind mesh_file_read. Each adds to an empty file, and is called in the C locale. */
#ifndef SCENE_MESH_FORMATS_H
#define SCENE_MESH_FORMATS_H

#include "scene/mesh/contents.h"
#include "scene/mesh/text.h"

enum { MESH_STL_HEADER = 84 }; /* bytes of a binary STL, with the number of triangles */

drench_status mesh_obj_read(mesh_text text, mesh_file *out);
drench_status mesh_stl_read_text(mesh_text text, mesh_file *out);

/* Its header is text, and the rest may be binary. */
drench_status mesh_ply_read(mesh_text text, mesh_file *out);

/* Whether the file has room for just the triangles that a binary STL's header would state. */
bool mesh_stl_has_binary_length(const char *bytes, size_t length);

/* `length` is at least MESH_STL_HEADER. */
drench_status mesh_stl_read_binary(const char *bytes, size_t length, mesh_file *out, fault *why);

/* What a file of some other format is, and what to do about it, to follow "this is"; or NULL. */
const char *mesh_foreign_format(mesh_text text);

static inline uint64_t mesh_unsigned_at(const char *bytes, int size, bool is_big_endian) {
    uint64_t value = 0;
    for (int i = 0; i < size; i++) value = value << 8 | (unsigned char)bytes[is_big_endian ? i : size - 1 - i];
    return value;
}

#endif
