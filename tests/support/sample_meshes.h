/* Meshes for tests, built up as loose triangles that share no vertex. Start a soup zeroed. */
#ifndef SUPPORT_SAMPLE_MESHES_H
#define SUPPORT_SAMPLE_MESHES_H

#include "base/list.h"
#include "geometry/mesh/mesh.h"

typedef LIST(double) soup; /* nine numbers for each triangle */

void soup_add(soup *into, const double a[3], const double b[3], const double c[3]);

/* Twelve triangles, wound outward: two for each of -x, +x, -y, +y, -z and +z. */
void soup_add_box(soup *into, const double low[3], const double high[3]);

/* A cube with `cuts` x `cuts` squares on each side, blown up into a ball. */
void soup_add_ball(soup *into, const double center[3], double radius, int cuts);

void soup_flip(soup *triangles, int triangle);

/* Frees the soup. The caller owns the mesh. */
mesh *soup_finish(soup *triangles);

/* Each of its first `dimensions` coordinates is between -`reach` and `reach`, and the rest are 0. */
void draw_point(uint64_t *stream, int dimensions, double reach, double point[3]);

#endif
