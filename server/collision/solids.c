/* Where the obstacles are during an interval. */
#include "collision/parts.h"
#include "geometry/spatial/cube.h"
#include "math/point.h"

#include <string.h>

static const domain *box_of(const collision *set) { return set->all->surroundings.box; }

void solid_enter(const collision *set, const pose *at, quad_int counts, double own[3]) {
    double scene[3];
    for (int axis = 0; axis < 3; axis++) scene[axis] = box_of(set)->origin[axis] + counts[axis] * (double)set->unit;
    pose_undo(at, scene, own);
}

void solid_leave(const collision *set, const pose *at, const double own[3], double metres[3]) {
    pose_apply(at, own, metres);
    point_subtract(metres, box_of(set)->origin, metres);
}

static const rigid_surface *surface_of(const collision *set, const rigid_sweep *body) {
    return rigid_sweeps_surface(&set->solids, (int)(body - set->solids.at));
}

static void measure(collision *set, rigid_sweep *body) {
    set->solids.is_indexed = false;
    body->box = bounds_none();
    body->travel = 0;
    for (int corner = 0; corner < CORNERS; corner++) {
        double own[3], before[3], after[3];
        rigid_surface_corner(surface_of(set, body), corner, own);
        solid_leave(set, &body->start, own, before);
        solid_leave(set, &body->end, own, after);
        body->box = bounds_with(body->box, vec3_of(after));
        body->travel = float_max(body->travel, (float)point_distance(before, after));
    }
}

bool solids_init(collision *set, double time) {
    if (!rigid_sweeps_init(&set->solids, set->all, time) || !list_renew(&set->near_solid, set->patches.count))
        return false;
    for (int i = 0; i < set->solids.count; i++) measure(set, &set->solids.at[i]);
    for (int i = 0; i < set->patches.count; i++) {
        set->near_solid.at[i] = (watch){.patience = -1};
        set->patches.at[i].buried = true; /* until it has been looked at */
    }
    return true;
}

void solids_move(collision *set, double time) {
    for (rigid_sweep *body = set->solids.at; body < set->solids.at + set->solids.count; body++) {
        if (!rigid_surface_may_move(surface_of(set, body)) && body->travel == 0) continue;
        body->start = body->end;
        body->end = rigid_surface_pose(surface_of(set, body), time);
        measure(set, body);
    }
}

void solids_rewind(collision *set, float span) {
    for (rigid_sweep *body = set->solids.at; body < set->solids.at + set->solids.count; body++) {
        memset(set->loads[body - set->solids.at].pending, 0, sizeof set->loads->pending);
        const float taken_back = body->travel; /* the watches were last set at the end of that */
        body->end = body->start;
        body->start = rigid_surface_pose(surface_of(set, body), fmax(set->time - span, 0));
        measure(set, body);
        body->travel = float_max(body->travel, taken_back);
    }
}

quad_int solid_carry(const collision *set, const rigid_sweep *body, quad_int start) {
    double own[3], end[3];
    solid_enter(set, &body->start, start, own);
    solid_leave(set, &body->end, own, end);
    for (int axis = 0; axis < 3; axis++)
        start[axis] = (int32_t)fmin(fmax(round(end[axis] / set->unit), INT32_MIN), INT32_MAX);
    return start;
}

vec3 solid_velocity(const collision *set, const rigid_sweep *body, const double own[3], float span, double now[3]) {
    solid_leave(set, &body->start, own, now);
    if (body->travel == 0) return vec3_all(0);
    double here[3];
    pose_apply(&body->start, own, here);
    return pose_velocity(&body->start, &body->end, span, own, here);
}
