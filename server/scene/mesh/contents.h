/* What a mesh file holds once it has been read, and the limits on that. */
#ifndef SCENE_MESH_CONTENTS_H
#define SCENE_MESH_CONTENTS_H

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

#endif
