/* A step is cut into intervals, at each of which the cloth is damped, and those into substeps. */
#include "cloth/parts.h"

static const float INTERVALS_A_SECOND = 600;

void cloth_begin_step(cloth *fabric, double time, float dt) {
    if (fabric->frozen) return;
    pins_aim(fabric, time, dt);
    air_meet(fabric, time + dt / 2);
    size_t bytes = (size_t)fabric->count * sizeof(float);
    for (int axis = 0; axis < 3; axis++) {
        float gravity = (float)fabric->setting.gravity[axis];
        for (int vertex = 0; vertex < fabric->count; vertex++)
            fabric->steady[axis][vertex] = fabric->mass[vertex] * gravity;
        memset(fabric->drag[axis], 0, bytes);
    }
    for (int back = 0; back < 2; back++) {
        memset(fabric->drop_drag[back], 0, bytes);
        memset(fabric->drop_push[back], 0, bytes);
    }
}

void cloth_add_load(cloth *fabric, int vertex, const cloth_load *load) {
    vec3_store(fabric->steady, vertex, vec3_load(fabric->steady, vertex) + load->force);
    vec3_store(fabric->drag, vertex, vec3_load(fabric->drag, vertex) + load->drag);
    if (quad_bits(load->drag > 0)) fabric->air_drag[vertex] = 0;
    for (int back = 0; back < 2; back++) {
        fabric->drop_push[back][vertex] += load->drop_push[back];
        fabric->drop_drag[back][vertex] += load->drop_drag[back];
    }
}

/* Returns how long the substep was: the stable one, shortened to divide what is `left` of the interval. Damping goes
 * between the halves of a kick, where velocity and position belong to one moment; anywhere else it adds energy. */
static float substep(cloth *fabric, float left, float undamped, const compute *cpu) {
    cloth_pass pass = {.fabric = fabric};
    kernel_for(cpu, fabric->count, CLOTH_GRAIN, cloth_find_forces, &pass);
    float length = left / float_max(ceilf(left / weave_stable_substep(fabric) - 1e-3F), 1);
    pass.span = (length + fabric->last_substep) / 2;
    if (undamped > 0) {
        pass.span /= 2;
        kernel_for(cpu, fabric->count, CLOTH_GRAIN, cloth_kick, &pass);
        damping_apply(fabric, undamped, cpu);
    }
    pass.drift = fabric->last_substep = length;
    kernel_for(cpu, fabric->count, CLOTH_GRAIN, cloth_kick, &pass);
    return length;
}

static bool is_finite(const cloth *fabric) {
    float sum = 0;
    for (int axis = 0; axis < 3; axis++)
        for (int vertex = 0; vertex < fabric->count; vertex++) sum += fabric->velocity[axis][vertex];
    for (int i = 0; i < fabric->held_count; i++)
        for (int axis = 0; axis < 3; axis++) sum += (float)fabric->held[i].impulse[axis];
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
    for (int side = 0; side < SIDES && fabric->held_count == 0; side++) fabric->frozen |= has_left_by(fabric, side);
    for (int axis = 0; axis < 3 && fabric->frozen; axis++)
        memset(fabric->velocity[axis], 0, (size_t)fabric->count * sizeof(float));
}

int64_t cloth_advance(cloth *fabric, float dt, const compute *cpu) {
    if (fabric->frozen) return 0;
    int intervals = int_max((int)ceilf(dt * INTERVALS_A_SECOND - 1e-3F), 1);
    float interval = dt / (float)intervals;
    int64_t substeps = 0;
    for (int i = 0; i < intervals; i++)
        for (double left = interval; left > 1e-6 * interval; substeps++) {
            if (fabric->setting.cancel && atomic_load(fabric->setting.cancel)) return CLOTH_CANCELLED;
            left -= substep(fabric, (float)left, left == interval ? interval : 0, cpu);
        }
    pins_arrive(fabric);
    if (!is_finite(fabric)) return CLOTH_NOT_FINITE;
    freeze_if_gone(fabric);
    return substeps;
}
