/* The liquid's isosurface: a closed triangle mesh round the particles of one frame (docs/exports.md). */
#ifndef EXPORT_MESH_ISOSURFACE_H
#define EXPORT_MESH_ISOSURFACE_H

#include "export/mesh/occluders.h"

typedef struct isosurface_builder isosurface_builder;

/* `limits` is borrowed, and is sealed anew for each frame. NULL if memory ran out. */
isosurface_builder *isosurface_builder_create(const occluders *solids, int particles_per_cell);

/* Accepts NULL. */
void isosurface_builder_destroy(isosurface_builder *builder);

/* Replaces the points and faces of `out`. Positions are in metres. False if memory ran out. */
bool isosurface_build(isosurface_builder *builder, const float (*particles)[3], int count, trimesh *out);

#endif
