/* A patch in a rigid surface's own frame, where that surface stands still and only the patch moves. Its corners' paths
 * are taken as straight in this frame too. Lengths are metres, in doubles.
 *
 * It is measured against one *convex piece* of the surface at a time: the whole of a box, a sphere or a cylinder, or
 * one triangle of a mesh (geometry/shape/convex.h). */
#ifndef COLLISION_NARROW_LOCAL_PATCH_H
#define COLLISION_NARROW_LOCAL_PATCH_H

#include "collision/narrow/pass.h"
#include "geometry/shape/convex.h"
#include "math/point.h"

/* In cores: the tolerance of a distance query. It is under the least distance that matters, CCD_PATH_DISTANCE. */
static const double LOCAL_PATCH_TOLERANCE = 1e-2;

typedef struct {
    const swept_mesh *swept;
    const patch *shape;
    /* Of its nodes' contacts: the greatest of the patch's own gap, CONTACT_LEAST_GAP, and the clearance that leaves
     * room for liquid. */
    double gap;
    double inner_gap; /* the most that its edges' and faces' contacts have: see MANIFOLD_INNER_GAP */

    /* ---- Set by local_patch_enter ---- */
    int rigid;
    const surface *other;
    const pose *end_pose;
    double start[PATCH_CORNERS][3], end[PATCH_CORNERS][3];
    double middle[3], normal[3]; /* at the end */
    double moved;                /* the furthest that a corner does */
} local_patch;

/* A node, an edge or a face of a patch. */
typedef struct {
    int count;
    uint8_t corner[3];
} patch_feature;

/* Takes the patch into the frame of this rigid surface. */
void local_patch_enter(local_patch *local, const swept_rigids *rigids, int rigid);

/* CCD (ccd.h): adds an impact unless the face stays clear of the piece all the way. */
void local_patch_sweep(const local_patch *local, patch_feature face, const convex_piece *piece, narrow_chunk *chunk);

/* A distance query, at a time from 0 to 1 through the interval. */
static inline convex_separation local_patch_nearest(const local_patch *local, patch_feature part,
                                                    const convex_piece *piece, double time) {
    double points[3][3];
    for (int i = 0; i < part.count; i++)
        for (int axis = 0; axis < 3; axis++)
            points[i][axis] = (1 - time) * local->start[part.corner[i]][axis] + time * local->end[part.corner[i]][axis];
    return convex_nearest(piece, (const double(*)[3])points, part.count, LOCAL_PATCH_TOLERANCE * local->shape->core);
}

/* The row of the point of a feature that has these weights. */
static inline jacobian_row local_patch_row(const local_patch *local, patch_feature part, const double weights[3]) {
    jacobian_row row = {0};
    for (int i = 0; i < ROW_NODES; i++) {
        row.node[i] = local->shape->corner[part.corner[int_min(i, part.count - 1)]];
        if (i < part.count) row.weights[i] = (float)weights[i];
    }
    return row;
}

/* n · (Σ wᵢ xᵢ − p):  the height of a query's point of a feature over its plane, with the patch at these corners. */
static inline double patch_feature_height(patch_feature part, const double (*corners)[3],
                                          const convex_separation *nearest) {
    double height = -point_dot(nearest->point, nearest->normal);
    for (int i = 0; i < part.count; i++)
        height += nearest->weights[i] * point_dot(corners[part.corner[i]], nearest->normal);
    return height;
}

#endif
