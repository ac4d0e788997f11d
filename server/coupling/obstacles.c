/* Where the obstacles are. */
#include "base/memory.h"
#include "coupling/obstacle_frame.h"
#include "geometry/spatial/cube.h"

#include <string.h>

static bounds posed_bounds(const obstacle_set *set, const obstacle *body, const pose *at) {
    bounds around = bounds_none();
    for (int corner = 0; corner < CORNERS; corner++) {
        double own[3];
        for (int axis = 0; axis < 3; axis++) own[axis] = corner >> axis & 1 ? body->high[axis] : body->low[axis];
        around = bounds_with(around, frame_leave(set->box, at, own));
    }
    return around;
}

static vec3 carry(const domain *box, const pose *from, const pose *to, vec3 point) {
    double own[3];
    frame_enter(box, from, point, own);
    return frame_leave(box, to, own);
}

static bounds swept_bounds(const obstacle_set *set, const obstacle *body, const pose *from, const pose *to) {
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
static void move_to(obstacle_set *set, obstacle *body, double time) {
    if (!same_pose(&body->start, &body->end)) set->moved = body->moved = set->step;
    body->start = body->end;
    body->end = trajectory_pose(body->course, time);
    bounds around = swept_bounds(set, body, &body->start, &body->end);
    body->travel =
        same_pose(&body->start, &body->end) ? 0 : furthest_travel(set->box, around, &body->start, &body->end);
    body->reach = bounds_grown(around, body->travel / 2 + 0.01F); /* a turning corner bulges beyond both of its ends */
}

void obstacles_index(obstacle_set *set) {
    for (int i = 0; i < set->count; i++) set->tree.boxes[i] = set->at[i].reach;
    box_tree_build(&set->tree);
}

bool obstacles_init(obstacle_set *set, const obstacle_paths *paths, const domain *box, double time) {
    *set = (obstacle_set){.box = box, .at = memory_allocate((size_t)paths->count + 1, sizeof *set->at)};
    if (!set->at || !box_tree_init(&set->tree, paths->count)) return false;
    for (; set->count < paths->count; set->count++) {
        obstacle *body = &set->at[set->count];
        body->def = &paths->defs[set->count];
        body->course = &paths->courses[set->count];
        body->has_solid = volume_has_interior(&body->def->shape);
        body->has_shell = volume_has_shell(&body->def->shape);
        volume_bounds(&body->def->shape, body->low, body->high);
        body->start = body->end = trajectory_pose(body->course, time);
        move_to(set, body, time);
    }
    obstacles_index(set);
    return true;
}

void obstacles_edit(obstacle_set *set, const obstacle_def *defs, const domain *box) {
    set->box = box;
    for (int i = 0; i < set->count; i++) set->at[i].def = &defs[i];
}

void obstacles_free(obstacle_set *set) {
    memory_free(set->at);
    box_tree_free(&set->tree);
}

void obstacles_begin_frame(obstacle_set *set) {
    for (int i = 0; i < set->count; i++) memset(set->at[i].impulse, 0, sizeof set->at[i].impulse);
}

void obstacles_begin_step(obstacle_set *set, double time, float dt) {
    set->step++;
    set->dt = dt;
    bool any = false;
    for (obstacle *body = set->at; body < set->at + set->count; body++) {
        if (!trajectory_may_move(body->course) && same_pose(&body->start, &body->end)) continue;
        move_to(set, body, time + dt);
        any = true;
    }
    if (any) obstacles_index(set);
}

double obstacles_fastest(const obstacle_set *set, double from, double to) {
    enum { PIECES = 4 }; /* so that going there and back is not taken for standing still */
    const double piece = (to - from) / PIECES;
    float furthest = 0;
    for (const obstacle *body = set->at; body < set->at + set->count; body++)
        for (int i = 0; i < PIECES && trajectory_may_move(body->course); i++) {
            pose before = trajectory_pose(body->course, from + i * piece),
                 after = trajectory_pose(body->course, from + (i + 1) * piece);
            furthest = float_max(furthest,
                                 furthest_travel(set->box, swept_bounds(set, body, &before, &after), &before, &after));
        }
    return furthest * set->box->cell / piece;
}

vec3 obstacle_carry_back(const obstacle_set *set, int index, vec3 point) {
    return carry(set->box, &set->at[index].end, &set->at[index].start, point);
}

vec3 obstacle_velocity(const obstacle_set *set, int index, vec3 point) {
    const obstacle *body = &set->at[index];
    if (body->travel == 0) return vec3_all(0);
    double here[3], own[3];
    domain_point_to_metres(set->box, point, here);
    pose_undo(&body->start, here, own);
    return pose_velocity(&body->start, &body->end, set->dt, own, here);
}
