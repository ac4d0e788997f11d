/* Where the obstacles are. */
#include "base/memory.h"
#include "coupling/obstacle_frame.h"
#include "geometry/spatial/cube.h"

#include <string.h>

static bounds posed_bounds(const obstacle_set *set, const rigid_sweep *body, const pose *at) {
    bounds around = bounds_none();
    for (int corner = 0; corner < CORNERS; corner++) {
        double own[3];
        rigid_surface_corner(SURF(set, body), corner, own);
        around = bounds_with(around, frame_leave(set->solids->surroundings.box, at, own));
    }
    return around;
}

static vec3 carry(const domain *box, const pose *from, const pose *to, vec3 point) {
    double own[3];
    frame_enter(box, from, point, own);
    return frame_leave(box, to, own);
}

static bounds swept_bounds(const obstacle_set *set, const rigid_sweep *body, const pose *from, const pose *to) {
    bounds later = posed_bounds(set, body, to);
    return bounds_with(bounds_with(posed_bounds(set, body, from), later.low), later.high);
}

/* The furthest that a rigid motion takes any point of the part of a box that is in the domain. */
static float furthest_travel(const domain *box, bounds around, const pose *from, const pose *to) {
    bounds whole = {vec3_all(0), domain_size(box)};
    if (!bounds_overlap(around, whole)) return 0;
    vec3 low = quad_max(around.low, whole.low), high = quad_min(around.high, whole.high);
    float furthest = 0;
    for (int corner = 0; corner < CORNERS; corner++) {
        vec3 point = quad_select(((quad_int){1, 2, 4, 0} & corner) != 0, high, low);
        furthest = float_max(furthest, vec3_length(carry(box, from, to, point) - point));
    }
    return furthest;
}

static bool same_pose(const pose *a, const pose *b) {
    for (int axis = 0; axis < 3; axis++)
        if (a->translation[axis] != b->translation[axis] || point_distance(a->matrix[axis], b->matrix[axis]) != 0)
            return false;
    return true;
}

/* A step starts exactly where the last one ended. */
static void move_to(obstacle_set *set, rigid_sweep *body, double time) {
    if (!same_pose(&body->start, &body->end)) set->moved = set->extra[body - set->sweeps.at].moved = set->step;
    set->sweeps.is_indexed = false;
    body->start = body->end;
    body->end = rigid_surface_pose(SURF(set, body), time);
    bounds around = swept_bounds(set, body, &body->start, &body->end);
    body->travel = same_pose(&body->start, &body->end)
                       ? 0
                       : furthest_travel(set->solids->surroundings.box, around, &body->start, &body->end);
    body->box = bounds_grown(around, body->travel / 2 + 0.01F); /* a turning corner bulges beyond both of its ends */
}

bool obstacles_init(obstacle_set *set, solid_set *solids, double time) {
    *set =
        (obstacle_set){.solids = solids, .extra = memory_allocate((size_t)solids->rigid_count + 1, sizeof *set->extra)};
    if (!set->extra || !rigid_sweeps_init(&set->sweeps, solids, time)) return false;
    for (int i = 0; i < set->sweeps.count; i++) move_to(set, &set->sweeps.at[i], time);
    rigid_sweeps_index(&set->sweeps);
    return true;
}

void obstacles_free(obstacle_set *set) {
    memory_free(set->extra);
    rigid_sweeps_free(&set->sweeps);
}

void obstacles_begin_step(obstacle_set *set, double time, float dt) {
    set->step++;
    set->dt = dt;
    for (rigid_sweep *body = set->sweeps.at; body < set->sweeps.at + set->sweeps.count; body++) {
        if (!rigid_surface_may_move(SURF(set, body)) && same_pose(&body->start, &body->end)) continue;
        move_to(set, body, time + dt);
    }
    rigid_sweeps_index(&set->sweeps);
}

double obstacles_fastest(const obstacle_set *set, double from, double to) {
    enum { PIECES = 4 }; /* so that going there and back is not taken for standing still */
    const double piece = (to - from) / PIECES;
    float furthest = 0;
    for (const rigid_sweep *body = set->sweeps.at; body < set->sweeps.at + set->sweeps.count; body++)
        for (int i = 0; i < PIECES && rigid_surface_may_move(SURF(set, body)); i++) {
            pose before = rigid_surface_pose(SURF(set, body), from + i * piece),
                 after = rigid_surface_pose(SURF(set, body), from + (i + 1) * piece);
            furthest = float_max(furthest, furthest_travel(set->solids->surroundings.box,
                                                           swept_bounds(set, body, &before, &after), &before, &after));
        }
    return furthest * set->solids->surroundings.box->cell / piece;
}

vec3 obstacle_carry_back(const obstacle_set *set, int index, vec3 point) {
    return carry(set->solids->surroundings.box, &set->sweeps.at[index].end, &set->sweeps.at[index].start, point);
}

vec3 obstacle_velocity(const obstacle_set *set, int index, vec3 point) {
    const rigid_sweep *body = &set->sweeps.at[index];
    if (body->travel == 0) return vec3_all(0);
    double here[3], own[3];
    domain_point_to_metres(set->solids->surroundings.box, point, here);
    pose_undo(&body->start, here, own);
    return pose_velocity(&body->start, &body->end, set->dt, own, here);
}
