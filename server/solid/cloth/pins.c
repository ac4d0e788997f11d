/* How pins move the vertices that they hold. */
#include "solid/cloth/parts.h"

#include <stdlib.h>

/* s: a vertex that has lagged its pin makes up the distance at this pace. */
static const float CATCH_UP_SECONDS = 0.05F;

/* In edges. A pin tows a vertex with cloth_firmness for each edge of lag, up to the greatest. The least is made up at
 * once. */
static const float GREATEST_LAG = 4, LEAST_LAG = 0.01F;

/* A pin lets go at the start of the step nearest to its time. */
static void release(cloth *fabric, double middle_of_step) {
    int kept = 0;
    for (int i = 0; i < fabric->held.count; i++) {
        const held_vertex *held = &fabric->held.at[i];
        if (fabric->def->pins[held->pin].release <= middle_of_step)
            fabric->loose[held->vertex] = 1;
        else
            fabric->held.at[kept++] = *held;
    }
    fabric->held.count = kept;
}

/* kg/s. */
static float tow_drag(const cloth *fabric, int vertex) {
    return cloth_firmness(fabric, vertex) / fabric->edge * CATCH_UP_SECONDS;
}

/* The pin's load is the dashpot's: drag x (distance moved - distance aimed at). The first is known once it arrives. */
static void tow(cloth *fabric, held_vertex *held, float left) {
    const vec3 aim = {held->tow_velocity[0], held->tow_velocity[1], held->tow_velocity[2], 0};
    const float drag = tow_drag(fabric, held->vertex);
    held->towed = true;
    fabric->loose[held->vertex] = 1;
    cloth_add_load(fabric, held->vertex, &(cloth_load){.force = aim * drag, .drag = vec3_all(drag)});
    for (int axis = 0; axis < 3; axis++)
        held->impulse[axis] -= drag * (cloth_coordinate(fabric, held->vertex, axis) + aim[axis] * left);
}

static int compare_held(const void *vertex, const void *held) {
    return *(const int *)vertex - ((const held_vertex *)held)->vertex;
}

void cloth_tow(cloth *fabric, int vertex, float left) {
    const held_vertex *blocked =
        bsearch(&vertex, fabric->held.at, (size_t)fabric->held.count, sizeof *blocked, compare_held);
    if (!blocked || blocked->towed) return;
    for (held_vertex *held = fabric->held.at; held < fabric->held.at + fabric->held.count; held++)
        if (held->pin == blocked->pin) tow(fabric, held, left);
}

/* A pin that is driven into a wall stops there. */
static void find_goal(const cloth *fabric, held_vertex *held) {
    double goal[3];
    pose_apply(&fabric->pins[held->pin].at, held->origin, goal);
    for (int axis = 0; axis < 3; axis++) {
        int32_t before = held->goal[axis];
        double counts = round((goal[axis] - fabric->setting.box->origin[axis]) / fabric->unit);
        held->goal[axis] = (int32_t)fmin(fmax(counts, int_min(fabric->pin_low[axis], before)),
                                         int_max(fabric->pin_high[axis], before));
    }
}

/* Sets the target, which keeps pace with the goal and makes up some of the lag. Returns the velocity for that. */
static vec3 find_target(const cloth *fabric, held_vertex *held, float dt) {
    vec3 lag = {0}, velocity = {0};
    for (int axis = 0; axis < 3; axis++) lag[axis] = (float)(held->goal[axis] - fabric->position[axis][held->vertex]);
    float edges = vec3_length(lag) * (float)fabric->unit / fabric->edge;
    float kept = edges < LEAST_LAG ? 0 : 1 - float_min(dt / CATCH_UP_SECONDS, 1) * float_min(GREATEST_LAG / edges, 1);
    find_goal(fabric, held);
    for (int axis = 0; axis < 3; axis++) {
        held->target[axis] = held->goal[axis] - (int32_t)(lag[axis] * kept);
        velocity[axis] = (float)((held->target[axis] - fabric->position[axis][held->vertex]) * fabric->unit / dt);
        held->tow_velocity[axis] = velocity[axis];
    }
    return velocity;
}

static void aim(cloth *fabric, held_vertex *held, float dt) {
    const int vertex = held->vertex;
    vec3 wanted = find_target(fabric, held, dt), braked = vec3_all(0);
    if (fabric->pins[held->pin].gives_way) {
        tow(fabric, held, dt);
    } else {
        held->towed = false;
        fabric->loose[vertex] = 0;
        braked = vec3_load(fabric->velocity, vertex) - wanted;
        vec3_store(fabric->velocity, vertex, wanted);
    }
    vec3_store(fabric->impulse, vertex, braked * fabric->mass[vertex]);
}

/* A pin gives way once it is pressed harder than it could tow, and until a step passes in which nothing touches it. */
static void find_blocked_pins(cloth *fabric) {
    for (int pin = 0; pin < fabric->def->pin_count; pin++) fabric->pins[pin].gives_way = false;
    for (const held_vertex *held = fabric->held.at; held < fabric->held.at + fabric->held.count; held++) {
        float bearable = held->towed ? 0 : GREATEST_LAG * cloth_firmness(fabric, held->vertex);
        fabric->pins[held->pin].gives_way |= fabric->pressed[held->vertex] > bearable;
    }
}

void pins_aim(cloth *fabric, double time, float dt) {
    find_blocked_pins(fabric);
    release(fabric, time + dt / 2);
    for (int pin = 0; pin < fabric->def->pin_count; pin++)
        fabric->pins[pin].at = trajectory_pose(&fabric->pins[pin].course, time + dt);
    for (int i = 0; i < fabric->held.count; i++) aim(fabric, &fabric->held.at[i], dt);
}

void cloth_skip_pins_to(cloth *fabric, double time) {
    release(fabric, time * (1 - MOTION_SAME_TIME));
    for (int pin = 0; pin < fabric->def->pin_count; pin++)
        fabric->pins[pin].at = trajectory_pose(&fabric->pins[pin].course, time);
    for (int i = 0; i < fabric->held.count; i++) find_goal(fabric, &fabric->held.at[i]);
}

void pins_arrive(cloth *fabric) {
    for (held_vertex *held = fabric->held.at; held < fabric->held.at + fabric->held.count; held++)
        for (int axis = 0; axis < 3; axis++) {
            if (held->towed)
                held->impulse[axis] += tow_drag(fabric, held->vertex) * cloth_coordinate(fabric, held->vertex, axis);
            else
                fabric->position[axis][held->vertex] = held->target[axis];
            held->impulse[axis] += fabric->impulse[axis][held->vertex];
        }
}

void cloth_begin_frame(cloth *fabric) {
    for (int i = 0; i < fabric->held.count; i++)
        memset(fabric->held.at[i].impulse, 0, sizeof fabric->held.at[i].impulse);
}
