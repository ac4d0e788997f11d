#include "collision/narrow/local_patch.h"

/* Fixed-point units. A face that moves less than this in the surface's frame is being carried along by it, and the rest
 * is rounding. */
static const float CARRIED_MOVE = 2;

void local_patch_enter(local_patch *local, const swept_rigids *rigids, int rigid) {
    ASSERT_INDEX(rigid, rigids->sweeps.count);
    const rigid_sweep *sweep = &rigids->sweeps.at[rigid];
    local->rigid = rigid;
    local->other = &rigids->sweeps.solids->rigid[rigid].surface;
    local->end_pose = &sweep->end;
    local->moved = 0;
    for (int i = 0; i < PATCH_CORNERS; i++) {
        const swept_node *path = &local->swept->nodes.at[local->shape->corner[i]];
        swept_rigids_to_own(rigids, &sweep->start, path->start, local->start[i]);
        swept_rigids_to_own(rigids, &sweep->end, path->end, local->end[i]);
        local->moved = double_max(local->moved, point_distance(local->start[i], local->end[i]));
    }
    for (int axis = 0; axis < 3; axis++)
        local->middle[axis] =
            (local->end[0][axis] + local->end[1][axis] + local->end[2][axis] + local->end[3][axis]) / 4;

    /* The normal is across both diagonals. A segment has none, and any direction does for it. */
    double diagonals[2][3];
    point_subtract(local->end[2], local->end[0], diagonals[0]);
    point_subtract(local->end[3], local->end[1], diagonals[1]);
    point_cross(diagonals[0], diagonals[1], local->normal);
    if (point_length(local->normal) == 0) local->normal[1] = 1;
    point_normalise(local->normal);
}

/* s(1) in ccd.h. */
static double separation_at_end(const local_patch *local, patch_feature face, const convex_separation *nearest) {
    double lowest = INFINITY;
    for (int i = 0; i < face.count; i++)
        lowest = double_min(lowest, point_dot(local->end[face.corner[i]], nearest->normal));
    return lowest - point_dot(nearest->point, nearest->normal);
}

/* The least move is the present one, and what the point lacks of its separation at the end of that. */
static impact impact_at(const local_patch *local, patch_feature face, const convex_separation *nearest) {
    impact hit = {.row = local_patch_row(local, face, nearest->weights),
                  .normal = pose_rotate(local->end_pose, nearest->normal),
                  .separation = impact_separation((float)patch_feature_height(face, local->start, nearest),
                                                  local->shape->core, local->shape->gap),
                  .rigid = local->rigid};
    hit.least_move = hit.separation - (float)patch_feature_height(face, local->end, nearest);
    for (int i = 0; i < face.count; i++)
        hit.least_move += hit.row.weights[i] * vec3_dot(local->swept->nodes.at[hit.row.node[i]].move, hit.normal);
    return hit;
}

void local_patch_sweep(const local_patch *local, patch_feature face, const convex_piece *piece, narrow_chunk *chunk) {
    const double core = local->shape->core;
    double time = 0, moved = 0;
    for (int i = 0; i < face.count; i++)
        moved = double_max(moved, point_distance(local->start[face.corner[i]], local->end[face.corner[i]]));
    if (moved < CARRIED_MOVE * local->swept->unit) return;
    convex_separation nearest = local_patch_nearest(local, face, piece, 0);
    for (int advance = 0; advance < CCD_MOST_ADVANCES && nearest.distance >= CCD_STOP_DISTANCE * core; advance++) {
        const double at_end = separation_at_end(local, face, &nearest);
        if (at_end > CCD_END_DISTANCE * core) return;
        if (time == 1) break;
        time = ccd_advance(time, nearest.distance, at_end, core);
        nearest = local_patch_nearest(local, face, piece, time);
    }
    pass_add_impact(impact_at(local, face, &nearest), chunk);
}
