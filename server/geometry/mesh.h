/* A rigid triangle mesh, with a tree of boxes to search it by. Lengths are metres, in scene coordinates. Once made it
 * never changes, so threads may share it. */
#ifndef GEOMETRY_MESH_H
#define GEOMETRY_MESH_H

#include <stdbool.h>
#include <stdint.h>

typedef struct mesh mesh;

#endif
