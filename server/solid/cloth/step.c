/* A step of one cloth: its loads, its substeps, and what follows them. */
#include "solid/cloth/shell.h"

static void clear_dashpots(cloth *fabric) {
    float *const arrays[] = {fabric->drag[0],      fabric->drag[1],      fabric->drag[2],     fabric->drop_drag[0],
                             fabric->drop_drag[1], fabric->drop_push[0], fabric->drop_push[1]};
    for (int row = 0; row < pool_chunks(fabric->count, LANES); row++) {
        if (!fabric->damped_rows[row]) continue;
        fabric->damped_rows[row] = false;
        for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) memset(arrays[i] + row * LANES, 0, sizeof(wide));
    }
}

void cloth_begin_step(cloth *fabric, double time, float dt, const compute *cpu) {
    if (fabric->frozen) return;
    air_meet(fabric, time + dt / 2, cpu);
    for (int axis = 0; axis < 3; axis++) {
        float gravity = (float)fabric->setting.gravity[axis];
        for (int vertex = 0; vertex < fabric->count; vertex++)
            fabric->steady[axis][vertex] = fabric->mass[vertex] * gravity;
    }
    clear_dashpots(fabric);
    fabric->flex_left = 0;
    pins_aim(fabric, time, dt);
    buckling_seed(fabric);
}

void cloth_add_load(cloth *fabric, int vertex, const cloth_load *load) {
    vec3_store(fabric->steady, vertex, vec3_load(fabric->steady, vertex) + load->force);
    if (load->in_liquid) fabric->air_drag[vertex] = 0;
    const quad drops = {load->drop_push[0], load->drop_push[1], load->drop_drag[0], load->drop_drag[1]};
    if (!quad_bits((load->drag != 0) | (drops != 0))) return;
    fabric->damped_rows[vertex / LANES] = true;
    vec3_store(fabric->drag, vertex, vec3_load(fabric->drag, vertex) + load->drag);
    for (int back = 0; back < 2; back++) {
        fabric->drop_push[back][vertex] += load->drop_push[back];
        fabric->drop_drag[back][vertex] += load->drop_drag[back];
    }
}

float cloth_begin_substep(cloth *fabric, const compute *cpu) {
    return (fabric->shell ? shell_find_forces : weave_find_forces)(fabric, cpu);
}

/* Damping goes between the halves of a kick, where velocity and position belong to one moment; anywhere else it adds
 * energy. */
void cloth_ready_substep(cloth *fabric, float length, float undamped, const compute *cpu) {
    fabric->kick_span = (length + fabric->last_substep) / 2;
    if (undamped > 0) {
        fabric->kick_span /= 2;
        cloth_pass pass = {.fabric = fabric, .span = fabric->kick_span};
        kernel_for(cpu, fabric->count, fabric->grain, cloth_kick, &pass);
        damping_apply(fabric, undamped, cpu);
    }
    fabric->last_substep = length;
}

static void run_on_chunk(cloth *fabric, int chunk, pool_task *kernel, float span) {
    kernel(&(cloth_pass){.fabric = fabric, .span = span}, chunk * fabric->grain, cloth_chunk_end(fabric, chunk));
}

void cloth_accelerate_chunk(cloth *fabric, int chunk, const compute *cpu) {
    run_on_chunk(fabric, chunk, KERNEL_FOR(cpu, cloth_kick), fabric->kick_span);
}

void cloth_move_chunk(cloth *fabric, int chunk, const compute *cpu) {
    run_on_chunk(fabric, chunk, KERNEL_FOR(cpu, cloth_drift), fabric->last_substep);
}

typedef struct {
    cloth *fabric;
    compute cpu;
} free_flight;

static void fly_chunks(void *context, int begin, int end) {
    const free_flight *flight = context;
    for (int chunk = begin; chunk < end; chunk++) {
        cloth_accelerate_chunk(flight->fabric, chunk, &flight->cpu);
        cloth_move_chunk(flight->fabric, chunk, &flight->cpu);
    }
}

void cloth_accelerate_and_move(cloth *fabric, const compute *cpu) {
    pool_for(cpu->workers, cloth_chunks(fabric), 1, fly_chunks, &(free_flight){fabric, *cpu});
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
