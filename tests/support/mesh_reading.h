/* Mesh files, each read from a copy of just its size, so that a sanitizer sees any read past its end. */
#ifndef SUPPORT_MESH_READING_H
#define SUPPORT_MESH_READING_H

#include "scene/mesh/file.h"

drench_status read_copy(const char *bytes, size_t length, mesh_file *file, fault *why);

/* Fails the test if it is refused. The caller clears it. */
mesh_file read_good(const char *bytes, size_t length);

#endif
