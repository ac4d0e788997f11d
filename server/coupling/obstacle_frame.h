/* Between the grid's cells and an obstacle's own frame, which is the scene's metres with the obstacle where it
 * appeared. */
#ifndef COUPLING_OBSTACLE_FRAME_H
#define COUPLING_OBSTACLE_FRAME_H

#include "coupling/obstacles.h"
#include "math/point.h"

static inline void frame_enter(const domain *box, const pose *at, vec3 cells, double own[3]) {
    double scene[3];
    domain_point_to_metres(box, cells, scene);
    pose_undo(at, scene, own);
}

static inline vec3 frame_leave(const domain *box, const pose *at, const double own[3]) {
    double scene[3];
    pose_apply(at, own, scene);
    return domain_point_to_cells(box, scene);
}

#endif
