/* Where the obstacles are. */
#include "coupling/obstacle_frame.h"
#include "geometry/cube.h"

#include <stdlib.h>
#include <string.h>

static pose pose_at(const obstacle_set *set, const obstacle *body, double time) {
    return motion_pose(&body->def->motion, body->center, set->frame_seconds, time);
}

static bounds posed_bounds(const obstacle_set *set, const obstacle *body, const pose *at) {
    bounds around = {vec3_all(INFINITY), vec3_all(-INFINITY)};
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
        if (a->shift[axis] != b->shift[axis] || point_distance(a->matrix[axis], b->matrix[axis]) != 0) return false;
    return true;
}

/* A step starts exactly where the last one ended. */
static void move_to(obstacle_set *set, obstacle *body, double time) {
    if (!same_pose(&body->start, &body->end)) set->moved = body->moved = set->step;
    body->start = body->end;
    body->end = pose_at(set, body, time);
    bounds around = swept_bounds(set, body, &body->start, &body->end);
    body->travel =
        same_pose(&body->start, &body->end) ? 0 : furthest_travel(set->box, around, &body->start, &body->end);
    body->reach = bounds_grown(around, body->travel / 2 + 0.01F); /* a turning corner bulges beyond both of its ends */
}

bool obstacles_init(obstacle_set *set, const obstacle_def *defs, int count, const domain *box, double frame_seconds) {
    *set = (obstacle_set){.box = box, .frame_seconds = frame_seconds, .at = calloc((size_t)count + 1, sizeof *set->at)};
    if (!set->at) return false;
    for (; set->count < count; set->count++) {
        obstacle *body = &set->at[set->count];
        body->def = &defs[set->count];
        body->shell = volume_is_shell(&body->def->shape);
        volume_bounds(&body->def->shape, body->low, body->high);
        volume_center(&body->def->shape, body->center);
        body->start = body->end = pose_at(set, body, 0);
        move_to(set, body, 0);
    }
    return true;
}

void obstacles_free(obstacle_set *set) { free(set->at); }

void obstacles_begin_frame(obstacle_set *set) {
    for (int i = 0; i < set->count; i++) memset(set->at[i].impulse, 0, sizeof set->at[i].impulse);
}

void obstacles_begin_step(obstacle_set *set, double time, float dt) {
    set->step++;
    set->dt = dt;
    for (int i = 0; i < set->count; i++)
        if (set->at[i].def->motion.key_count > 0) move_to(set, &set->at[i], time + dt);
}

double obstacles_fastest(const obstacle_set *set, double from, double to) {
    enum { PIECES = 4 }; /* so that going there and back is not taken for standing still */
    const double piece = (to - from) / PIECES;
    float furthest = 0;
    for (const obstacle *body = set->at; body < set->at + set->count; body++)
        for (int i = 0; i < PIECES && body->def->motion.key_count > 0; i++) {
            pose before = pose_at(set, body, from + i * piece), after = pose_at(set, body, from + (i + 1) * piece);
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
    /* From where it came from to where it is going: a chord on one side alone would point into a turning body. */
    double here[3], own[3], before[3], after[3];
    domain_point_to_metres(set->box, point, here);
    pose_undo(&body->start, here, own);
    pose_apply(&body->end, own, after);
    pose_undo(&body->end, here, own);
    pose_apply(&body->start, own, before);
    point_subtract(after, before, after);
    return vec3_of(after) / (2 * set->dt);
}
