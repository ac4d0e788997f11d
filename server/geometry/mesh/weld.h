/* Finding the points that are at one place. */
#ifndef GEOMETRY_MESH_WELD_H
#define GEOMETRY_MESH_WELD_H

#include <stdbool.h>
#include <stdint.h>

/* Sets first[i] to the first of the points (x, y, z each) at the place of point i. Points are at one place if they are
 * within `reach` on every axis, and may be at up to five times that. False if memory ran out. */
bool mesh_weld(const double *points, int count, double reach, int32_t *first);

#endif
