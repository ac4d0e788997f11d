/* A mesh at rest: its points as given, shrunk by the prestrain.
 *
 * A *sliver* is a triangle that is very low for its length, and for the mesh. As a true element it would be so stiff
 * that it set the substep of the whole cloth, so the membrane and the plate both soften it. */
#ifndef SOLID_CLOTH_FEM_REST_SHAPE_H
#define SOLID_CLOTH_FEM_REST_SHAPE_H

#include "solid/cloth/def/cloth_def.h"

/* A sliver's height is under its length over the first, and under the mesh's typical height over the second. Both are
 * tuned by eye: lower values soften more triangles, which saves substeps and costs accuracy. */
static const double SLIVER_ASPECT = 8, SLIVER_SHORTFALL = 5;

typedef struct {
    const cloth_mesh *mesh;
    double scale; /* from the given lengths to those at rest */
} rest_shape;

static inline rest_shape rest_shape_of(const cloth_def *def) {
    return (rest_shape){def->shape.mesh, 1 / (1 + def->prestrain)};
}

static inline triangle_measures rest_shape_measure(const rest_shape *rest, const int32_t corners[3]) {
    return cloth_mesh_measure((const double(*)[3])rest->mesh->points, corners, rest->scale);
}

/* m: a triangle of this length is a sliver if it is lower than this. */
static inline double rest_shape_sliver_height(const rest_shape *rest, double length) {
    return fmin(length / SLIVER_ASPECT, rest->scale * rest->mesh->height / SLIVER_SHORTFALL);
}

#endif
