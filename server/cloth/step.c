/* A step of one cloth: its loads, its substeps, and what follows them. */
#include "cloth/shell.h"

void cloth_begin_step(cloth *fabric, double time, float dt, const compute *cpu) {
    if (fabric->frozen) return;
    air_meet(fabric, time + dt / 2, cpu);
    size_t bytes = (size_t)fabric->count * sizeof(float);
    for (int axis = 0; axis < 3; axis++) {
        float gravity = (float)fabric->setting.gravity[axis];
        for (int vertex = 0; vertex < fabric->count; vertex++)
            fabric->steady[axis][vertex] = fabric->mass[vertex] * gravity;
        if (fabric->damped) memset(fabric->drag[axis], 0, bytes);
    }
    for (int back = 0; back < 2 && fabric->damped; back++) {
        memset(fabric->drop_drag[back], 0, bytes);
        memset(fabric->drop_push[back], 0, bytes);
    }
    fabric->damped = false;
    fabric->flex_left = 0;
    pins_aim(fabric, time, dt);
    buckling_seed(fabric);
}

void cloth_add_load(cloth *fabric, int vertex, const cloth_load *load) {
    vec3_store(fabric->steady, vertex, vec3_load(fabric->steady, vertex) + load->force);
    vec3_store(fabric->drag, vertex, vec3_load(fabric->drag, vertex) + load->drag);
    if (load->in_liquid) fabric->air_drag[vertex] = 0;
    fabric->damped |= quad_bits(load->drag != 0) != 0;
    for (int back = 0; back < 2; back++) {
        fabric->damped |= load->drop_push[back] != 0 || load->drop_drag[back] != 0;
        fabric->drop_push[back][vertex] += load->drop_push[back];
        fabric->drop_drag[back][vertex] += load->drop_drag[back];
    }
}

float cloth_begin_substep(cloth *fabric, const compute *cpu) {
    return (fabric->shell ? shell_find_forces : weave_find_forces)(fabric, cpu);
}

/* Damping goes between the halves of a kick, where velocity and position belong to one moment; anywhere else it adds
 * energy. */
static void kick(cloth *fabric, float length, float undamped, bool moves, const compute *cpu) {
    cloth_pass pass = {.fabric = fabric, .span = (length + fabric->last_substep) / 2};
    if (undamped > 0) {
        pass.span /= 2;
        kernel_for(cpu, fabric->count, fabric->grain, cloth_kick, &pass);
        damping_apply(fabric, undamped, cpu);
    }
    fabric->last_substep = length;
    pass.drift = moves ? length : 0;
    kernel_for(cpu, fabric->count, fabric->grain, cloth_kick, &pass);
}

void cloth_accelerate(cloth *fabric, float length, float undamped, const compute *cpu) {
    kick(fabric, length, undamped, false, cpu);
}

void cloth_accelerate_and_move(cloth *fabric, float length, float undamped, const compute *cpu) {
    kick(fabric, length, undamped, true, cpu);
}

void cloth_move(cloth *fabric, const compute *cpu) {
    cloth_pass pass = {.fabric = fabric, .drift = fabric->last_substep};
    kernel_for(cpu, fabric->count, fabric->grain, cloth_drift, &pass);
}

static bool is_finite(const cloth *fabric) {
    float sum = 0;
    for (int axis = 0; axis < 3; axis++)
        for (int vertex = 0; vertex < fabric->count; vertex++) sum += fabric->velocity[axis][vertex];
    for (int i = 0; i < fabric->held.count; i++)
        for (int axis = 0; axis < 3; axis++) sum += (float)fabric->held.at[i].impulse[axis];
    return isfinite(sum);
}

/* Whether all of it has left by this open side, and some has gone as far as cloth is simulated. */
static bool has_left_by(const cloth *fabric, int side) {
    const domain *box = fabric->setting.box;
    int axis = side / 2;
    if (!domain_is_open(box, side)) return false;
    int32_t least = INT32_MAX, most = INT32_MIN;
    for (int vertex = 0; vertex < fabric->count; vertex++) {
        least = int_min(least, fabric->position[axis][vertex]);
        most = int_max(most, fabric->position[axis][vertex]);
    }
    const int32_t rounding = 256;
    if (side & 1) return least * fabric->unit > box->cells[axis] * box->cell && most >= fabric->high[axis] - rounding;
    return most < 0 && least <= fabric->low[axis] + rounding;
}

static void freeze_if_gone(cloth *fabric) {
    for (int side = 0; side < SIDES && fabric->held.count == 0; side++) fabric->frozen |= has_left_by(fabric, side);
    for (int axis = 0; axis < 3 && fabric->frozen; axis++)
        memset(fabric->velocity[axis], 0, (size_t)fabric->count * sizeof(float));
}

bool cloth_end_step(cloth *fabric) {
    pins_arrive(fabric);
    if (!is_finite(fabric)) return false;
    freeze_if_gone(fabric);
    return true;
}
