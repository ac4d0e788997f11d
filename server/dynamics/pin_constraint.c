#include "dynamics/pin_constraint.h"

#include "dynamics/rows/compliant_pin.h"

/* In edges. A compliant pin pulls no harder than at this lag. Tuned by eye. */
static const float GREATEST_LAG = 4;

/* In edges. A lag under this is made up within the step. Tuned by eye. */
static const float LEAST_LAG = 0.01F;

/* Drops the rows of the pins whose release is no later than `time`. */
static void release(solid *body, double time) {
    pin_rows *rows = &body->pins->rows;
    int kept = 0;
    for (int i = 0; i < rows->count; i++) {
        const pin_row *row = &rows->at[i];
        if (body->pins->pins[row->pin].release <= time)
            body->nodes->is_free[row->node] = 1;
        else
            rows->at[kept++] = *row;
    }
    rows->count = kept;
}

static void pose_pins(pin_set *set, double time) {
    for (int pin = 0; pin < set->count; pin++) set->pins[pin].at = trajectory_pose(&set->pins[pin].path, time);
}

/* A pin that is driven into a wall stops there. One that is in a wall already goes no deeper. */
static void find_goal(const solid *body, const domain *box, pin_row *row) {
    const node_limits *limits = &body->nodes->limits;
    double goal[3];
    pose_apply(&body->pins->pins[row->pin].at, row->origin, goal);
    for (int axis = 0; axis < 3; axis++) {
        const int32_t before = row->goal[axis];
        const double fixed = round((goal[axis] - box->origin[axis]) / body->nodes->unit);
        row->goal[axis] =
            (int32_t)fmin(fmax(fixed, int_min(limits->pin_low[axis], before)), int_max(limits->pin_high[axis], before));
    }
}

/* The target keeps pace with the goal, and makes up some of the lag. Returns the velocity that reaches it. */
static vec3 find_target(const solid *body, const domain *box, pin_row *row, float dt) {
    const node_set *nodes = body->nodes;
    vec3 lag = {0}, velocity = {0};
    for (int axis = 0; axis < 3; axis++) lag[axis] = (float)(row->goal[axis] - nodes->position[axis][row->node]);
    const float edges = vec3_length(lag) * (float)nodes->unit / body->surface.deformable.edge;
    const float kept = edges < LEAST_LAG ? 0
                                         : 1 - float_min(dt / (PIN_CATCH_UP * solid_fall_time(body)), 1) *
                                                   float_min(GREATEST_LAG / edges, 1);
    find_goal(body, box, row);
    for (int axis = 0; axis < 3; axis++) {
        row->target[axis] = row->goal[axis] - (int32_t)(lag[axis] * kept);
        velocity[axis] = (float)((row->target[axis] - nodes->position[axis][row->node]) * nodes->unit / dt);
        row->velocity[axis] = velocity[axis];
    }
    return velocity;
}

/* The step's reaction starts from the momentum that the node loses in taking the pin's velocity. */
static void aim(solid *body, const domain *box, pin_row *row, float dt) {
    node_set *nodes = body->nodes;
    const vec3 velocity = find_target(body, box, row, dt);
    vec3 lost = vec3_all(0);
    if (body->pins->pins[row->pin].is_obstructed) {
        compliant_pin_attach(body, row, dt);
    } else {
        row->is_compliant = false;
        nodes->is_free[row->node] = 0;
        lost = vec3_load(nodes->velocity, row->node) - velocity;
        vec3_store(nodes->velocity, row->node, velocity);
    }
    vec3_store(nodes->reaction, row->node, lost * nodes->mass[row->node]);
}

/* An exact pin is obstructed once a node of it is pressed harder than a compliant one could pull. It stays so until a
 * step passes in which nothing touches it. */
static void find_blocked_pins(const solid *body) {
    const pin_set *set = body->pins;
    for (int pin = 0; pin < set->count; pin++) set->pins[pin].is_obstructed = false;
    for (const pin_row *row = set->rows.at; row < set->rows.at + set->rows.count; row++) {
        ASSERT_INDEX(row->pin, set->count);
        const float bearable = row->is_compliant ? 0 : GREATEST_LAG * solid_force_scale(body, row->node);
        set->pins[row->pin].is_obstructed |= body->nodes->contact_force[row->node] > bearable;
    }
}

void pins_aim(solid *body, const domain *box, double time, float dt) {
    find_blocked_pins(body);
    release(body, pins_release_time(time, dt));
    pose_pins(body->pins, time + dt);
    for (int i = 0; i < body->pins->rows.count; i++) aim(body, box, &body->pins->rows.at[i], dt);
}

void pins_skip_to(solid *body, const domain *box, double time) {
    release(body, time * (1 - MOTION_SAME_TIME));
    pose_pins(body->pins, time);
    for (int i = 0; i < body->pins->rows.count; i++) find_goal(body, box, &body->pins->rows.at[i]);
}

bool pins_are_moving(const solid *body) {
    const pin_rows *rows = &body->pins->rows;
    for (const pin_row *row = rows->at; row < rows->at + rows->count; row++)
        if (row->velocity[0] != 0 || row->velocity[1] != 0 || row->velocity[2] != 0) return true;
    return false;
}

void pins_keep_course(solid *body, double left) {
    const node_set *nodes = body->nodes;
    const pin_rows *rows = &body->pins->rows;
    const double to_fixed = left / nodes->unit;
    for (const pin_row *row = rows->at; row < rows->at + rows->count; row++)
        for (int axis = 0; axis < 3 && !row->is_compliant; axis++)
            nodes->position[axis][row->node] = (int32_t)(row->target[axis] - (int64_t)(row->velocity[axis] * to_fixed));
}

void pins_arrive(solid *body) {
    const node_set *nodes = body->nodes;
    const pin_rows *rows = &body->pins->rows;
    for (pin_row *row = rows->at; row < rows->at + rows->count; row++) {
        ASSERT(nodes->is_free[row->node] == row->is_compliant);
        for (int axis = 0; axis < 3; axis++) {
            if (row->is_compliant)
                row->impulse[axis] += compliant_pin_drag(body, row->node) * nodes_coordinate(nodes, row->node, axis);
            else
                nodes->position[axis][row->node] = row->target[axis];
            row->impulse[axis] += nodes->reaction[axis][row->node];
        }
    }
}
