#include "cloth/parts.h"

#include <stdlib.h>

/* A pin turns about the centre of the box round its vertices. */
static bool find_centers(cloth *fabric) {
    size_t pins = (size_t)fabric->def->pin_count + 1;
    double(*low)[3] = malloc(pins * sizeof *low), (*high)[3] = fabric->pin_centers;
    if (!low) return false;
    for (size_t pin = 0; pin < pins; pin++)
        for (int axis = 0; axis < 3; axis++) {
            low[pin][axis] = INFINITY;
            high[pin][axis] = -INFINITY;
        }
    for (const held_vertex *held = fabric->held; held < fabric->held + fabric->held_count; held++)
        for (int axis = 0; axis < 3; axis++) {
            low[held->pin][axis] = fmin(low[held->pin][axis], held->origin[axis]);
            high[held->pin][axis] = fmax(high[held->pin][axis], held->origin[axis]);
        }
    for (size_t pin = 0; pin < pins; pin++)
        for (int axis = 0; axis < 3; axis++)
            fabric->pin_centers[pin][axis] =
                low[pin][axis] <= high[pin][axis] ? (low[pin][axis] + high[pin][axis]) / 2 : 0;
    free(low);
    return true;
}

static bool hold(cloth *fabric, const double (*start)[3], const int *pin_of_vertex) {
    size_t count = 1;
    for (int vertex = 0; vertex < fabric->count; vertex++) count += pin_of_vertex[vertex] >= 0;
    fabric->held = calloc(count, sizeof *fabric->held);
    if (!fabric->held) return false;
    for (int vertex = 0; vertex < fabric->count; vertex++) {
        fabric->loose[vertex] = (float)(pin_of_vertex[vertex] < 0);
        if (pin_of_vertex[vertex] < 0) continue;
        held_vertex *held = &fabric->held[fabric->held_count++];
        *held = (held_vertex){.vertex = vertex, .pin = pin_of_vertex[vertex]};
        memcpy(held->origin, start[vertex], sizeof held->origin);
    }
    return true;
}

bool pins_take_hold(cloth *fabric, const double (*start)[3]) {
    size_t pins = (size_t)fabric->def->pin_count + 1;
    fabric->pin_centers = calloc(pins, sizeof *fabric->pin_centers);
    fabric->pin_poses = calloc(pins, sizeof *fabric->pin_poses);
    int *pin_of_vertex = malloc((size_t)fabric->count * sizeof *pin_of_vertex);
    bool made = fabric->pin_centers && fabric->pin_poses && pin_of_vertex;
    if (made) cloth_def_assign_pins(fabric->def, start, pin_of_vertex);
    made = made && hold(fabric, start, pin_of_vertex) && find_centers(fabric);
    free(pin_of_vertex);
    return made;
}

/* A pin lets go at the start of the step nearest to its time. */
static void release(cloth *fabric, double middle_of_step) {
    int kept = 0;
    for (int i = 0; i < fabric->held_count; i++) {
        const held_vertex *held = &fabric->held[i];
        if (fabric->def->pins[held->pin].release <= middle_of_step)
            fabric->loose[held->vertex] = 1;
        else
            fabric->held[kept++] = *held;
    }
    fabric->held_count = kept;
}

/* A pin that is driven into a wall stops there. */
static void aim(cloth *fabric, held_vertex *held, float dt) {
    double goal[3];
    pose_apply(&fabric->pin_poses[held->pin], held->origin, goal);
    for (int axis = 0; axis < 3; axis++) {
        int32_t at = fabric->position[axis][held->vertex];
        double counts = round((goal[axis] - fabric->setting.box->origin[axis]) / fabric->unit);
        held->target[axis] =
            (int32_t)fmin(fmax(counts, int_min(fabric->pin_low[axis], at)), int_max(fabric->pin_high[axis], at));
        float *velocity = &fabric->velocity[axis][held->vertex],
              wanted = (float)((held->target[axis] - at) * fabric->unit / dt);
        fabric->impulse[axis][held->vertex] = fabric->mass[held->vertex] * (*velocity - wanted);
        *velocity = wanted;
    }
}

void pins_aim(cloth *fabric, double time, float dt) {
    release(fabric, time + dt / 2);
    for (int pin = 0; pin < fabric->def->pin_count; pin++)
        fabric->pin_poses[pin] = motion_pose(&fabric->def->pins[pin].motion, fabric->pin_centers[pin],
                                             fabric->setting.frame_seconds, time + dt);
    for (int i = 0; i < fabric->held_count; i++) aim(fabric, &fabric->held[i], dt);
}

void pins_arrive(cloth *fabric) {
    for (held_vertex *held = fabric->held; held < fabric->held + fabric->held_count; held++)
        for (int axis = 0; axis < 3; axis++) {
            fabric->position[axis][held->vertex] = held->target[axis];
            held->impulse[axis] += fabric->impulse[axis][held->vertex];
        }
}

void cloth_begin_frame(cloth *fabric) {
    for (int i = 0; i < fabric->held_count; i++) memset(fabric->held[i].impulse, 0, sizeof fabric->held[i].impulse);
}
