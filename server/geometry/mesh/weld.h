/* Welding: finding the vertices that are at the same position, so that they can be made one. */
#ifndef GEOMETRY_MESH_WELD_H
#define GEOMETRY_MESH_WELD_H

#include <stdbool.h>
#include <stdint.h>

/* Sets first[i] to the index of the earliest point that point i is welded to, which may be i. `points` has x, y and z
 * of each. A point is welded to an earlier, unwelded one if they are within `tolerance` on every axis, and may be at up
 * to five times that. With a tolerance of 0, only equal points are. False if memory ran out. */
bool mesh_weld(const double *points, int count, double tolerance, int32_t *first);

#endif
