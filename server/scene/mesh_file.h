/* OBJ, STL and PLY files, read from memory. The format is told from the bytes, whatever the file is called. */
#ifndef SCENE_MESH_FILE_H
#define SCENE_MESH_FILE_H

#include "base/fault.h"
#include "base/list.h"

#include <stdint.h>

enum {
    MESH_FILE_MAX_BYTES = 768 << 20,
    MESH_FILE_MAX_TRIANGLES = 4000000,
    MESH_FILE_MAX_VERTICES = 3 * MESH_FILE_MAX_TRIANGLES, /* and texture coordinates */
};

#define MESH_FILE_MAX_COORDINATE 1e15

/* In the file's own units. */
typedef struct {
    LIST(double) vertices;    /* x, y, z each: in the file's order, used or not; an STL's welded */
    LIST(int32_t) triangles;  /* three indices of vertices each */
    LIST(double) uvs;         /* u, v each; NAN where the file has no number */
    LIST(int32_t) corner_uvs; /* an index of `uvs`, or -1, for each item of `triangles`; empty if `uvs` is */
} mesh_file;

/* The bytes need no terminator. DRENCH_INVALID comes with the cause, and in a text file with the line. The caller
 * clears *out, which is empty on failure. */
drench_status mesh_file_read(const char *bytes, size_t length, mesh_file *out, fault *why);

/* The same, for a file that a run or a job has already. Release 0.4.0 took a coordinate such as -1.#IND for -1. */
drench_status mesh_file_read_stored(const char *bytes, size_t length, mesh_file *out, fault *why);

void mesh_file_clear(mesh_file *file);

#endif
