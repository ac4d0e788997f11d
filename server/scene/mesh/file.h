/* OBJ, STL and PLY files, read from memory. The format is told from the bytes, whatever the file is called. */
#ifndef SCENE_MESH_FILE_H
#define SCENE_MESH_FILE_H

#include "scene/mesh/contents.h"

/* The bytes need no terminator. DRENCH_INVALID comes with the cause, and in a text file with the line. The caller
 * clears *out, which is empty on failure. */
drench_status mesh_file_read(const char *bytes, size_t length, mesh_file *out, fault *why);

/* The same, for a file that a run or a job has already. Release 0.4.0 took a coordinate such as -1.#IND for -1. */
drench_status mesh_file_read_stored(const char *bytes, size_t length, mesh_file *out, fault *why);

void mesh_file_clear(mesh_file *file);

#endif
