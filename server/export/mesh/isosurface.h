/* The liquid's surface, from its particles (docs/exports.md). */
#ifndef EXPORT_MESH_ISOSURFACE_H
#define EXPORT_MESH_ISOSURFACE_H

#include "export/mesh/occluders.h"

typedef struct surface_maker surface_maker;

/* `limits` is borrowed, and is sealed anew for each frame. NULL if memory ran out. */
surface_maker *surface_maker_create(const barriers *limits, int particles_per_cell);

/* Accepts NULL. */
void surface_maker_destroy(surface_maker *maker);

/* Replaces the points and faces of `out`. Positions are in metres. False if memory ran out. */
bool surface_make(surface_maker *maker, const float (*particles)[3], int count, trimesh *out);

#endif
