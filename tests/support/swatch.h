/* Meshes of cloth for tests, as JSON for a scene's `shape`. */
#ifndef SUPPORT_SWATCH_H
#define SUPPORT_SWATCH_H

#include "support/trial.h"

enum { SWATCH_MOST = 700 };

typedef struct {
    double points[SWATCH_MOST][3], uvs[SWATCH_MOST][2];
    int triangles[2 * SWATCH_MOST][3];
    int vertex_count, triangle_count;
    bool woven;
} swatch;

/* A grid from [0.2, 0.5, 0.3], `length` along x and `width` along z, numbered as a sheet is. Its diagonals and its
 * winding are random. A vertex moves by up to `jitter` cells, unless it is on the border or in the first 3 columns.
 * It lasts until the next is made. */
swatch *swatch_grid(int columns, int rows, double length, double width, double jitter);

/* Gives it UVs: `map` times x and z. */
swatch *swatch_weave(swatch *cut, const double map[2][2]);

int swatch_add_vertex(swatch *cut, double x, double y, double z);
void swatch_add_triangle(swatch *cut, int a, int b, int c);

/* Cuts a triangle in three, at the point that has these weights on its second and third corners. */
void swatch_split(swatch *cut, int triangle, double second, double third);

/* Opens `text` with the swatch as the shape of its cloth "c", and then the settings. */
trial swatch_open(const swatch *cut, const char *text, const char *settings, const world_options *options);

#endif
