/* Where the obstacles are during an interval. */
#include "collision/parts.h"
#include "geometry/spatial/cube.h"
#include "math/point.h"

#include <string.h>

static const domain *box_of(const collision *set) { return set->cloths->setting.box; }

void solid_enter(const collision *set, const pose *at, quad_int counts, double own[3]) {
    double scene[3];
    for (int axis = 0; axis < 3; axis++) scene[axis] = box_of(set)->origin[axis] + counts[axis] * (double)set->unit;
    pose_undo(at, scene, own);
}

void solid_leave(const collision *set, const pose *at, const double own[3], double metres[3]) {
    pose_apply(at, own, metres);
    point_subtract(metres, box_of(set)->origin, metres);
}

static void measure(collision *set, solid *body) {
    set->solids_are_indexed = false;
    body->reach = bounds_none();
    body->travel = 0;
    for (int corner = 0; corner < CORNERS; corner++) {
        double own[3], before[3], after[3];
        for (int axis = 0; axis < 3; axis++) own[axis] = corner >> axis & 1 ? body->high[axis] : body->low[axis];
        solid_leave(set, &body->start, own, before);
        solid_leave(set, &body->end, own, after);
        body->reach = bounds_with(body->reach, vec3_of(after));
        body->travel = float_max(body->travel, (float)point_distance(before, after));
    }
}

bool solids_init(collision *set, const obstacle_paths *obstacles, double time) {
    if (!list_renew(&set->solids, obstacles->count) || !list_renew(&set->near_solid, set->patches.count) ||
        !box_tree_init(&set->solid_tree, obstacles->count))
        return false;
    for (int i = 0; i < obstacles->count; i++) {
        solid *body = &set->solids.at[i];
        *body = (solid){.def = &obstacles->defs[i], .course = &obstacles->courses[i]};
        volume_bounds(&body->def->shape, body->low, body->high);
        body->start = body->end = trajectory_pose(body->course, time);
        measure(set, body);
    }
    for (int i = 0; i < set->patches.count; i++) {
        set->near_solid.at[i] = (watch){.patience = -1};
        set->patches.at[i].buried = true; /* until it has been looked at */
    }
    return true;
}

void collision_edit_obstacles(collision *set, const obstacle_def *defs) {
    for (int i = 0; i < set->solids.count; i++) set->solids.at[i].def = &defs[i];
}

void solids_index(collision *set) {
    if (set->solids_are_indexed) return;
    for (int i = 0; i < set->solids.count; i++) set->solid_tree.boxes[i] = set->solids.at[i].reach;
    box_tree_build(&set->solid_tree);
    set->solids_are_indexed = true;
}

void solids_move(collision *set, double time) {
    for (solid *body = set->solids.at; body < set->solids.at + set->solids.count; body++) {
        if (!trajectory_may_move(body->course) && body->travel == 0) continue;
        body->start = body->end;
        body->end = trajectory_pose(body->course, time);
        measure(set, body);
    }
}

void solids_rewind(collision *set, float span) {
    for (solid *body = set->solids.at; body < set->solids.at + set->solids.count; body++) {
        memset(body->pending, 0, sizeof body->pending);
        const float taken_back = body->travel; /* the watches were last set at the end of that */
        body->end = body->start;
        body->start = trajectory_pose(body->course, fmax(set->time - span, 0));
        measure(set, body);
        body->travel = float_max(body->travel, taken_back);
    }
}

quad_int solid_carry(const collision *set, const solid *body, quad_int start) {
    double own[3], end[3];
    solid_enter(set, &body->start, start, own);
    solid_leave(set, &body->end, own, end);
    for (int axis = 0; axis < 3; axis++)
        start[axis] = (int32_t)fmin(fmax(round(end[axis] / set->unit), INT32_MIN), INT32_MAX);
    return start;
}

vec3 solid_velocity(const collision *set, const solid *body, const double own[3], float span, double now[3]) {
    solid_leave(set, &body->start, own, now);
    if (body->travel == 0) return vec3_all(0);
    double here[3];
    pose_apply(&body->start, own, here);
    return pose_velocity(&body->start, &body->end, span, own, here);
}
