#include "dynamics/integrator.h"

#include "dynamics/pin_constraint.h"

void integrator_begin_step(solid *body, const solid_surroundings *surroundings, double time, float dt,
                           const compute *cpu) {
    if (body->nodes->frozen) return;
    body->model->begin_step(body->self, time + dt / 2, cpu);
    nodes_reset_loads(body->nodes, surroundings->gravity);
    pins_aim(body, surroundings->box, time, dt);
}

void integrator_kick_chunk(solid *body, int chunk, float span, const compute *cpu) {
    if (span == 0) return;
    const int begin = chunk * body->nodes->grain, end = nodes_chunk_end(body->nodes, chunk);
    body->model->apply_forces(body->self, begin, end, span, cpu);
    KERNEL_FOR(cpu, integrator_apply_dashpots)(&(node_pass){body->nodes, span}, begin, end);
}

void integrator_drift_chunk(solid *body, int chunk, const compute *cpu) {
    const node_set *nodes = body->nodes;
    KERNEL_FOR(cpu, integrator_drift)
    (&(node_pass){nodes, nodes->last_substep}, chunk * nodes->grain, nodes_chunk_end(nodes, chunk));
}

typedef struct {
    solid *body;
    compute cpu;
    float span;
    bool drifts;
} chunk_pass;

static void advance_chunks(void *context, int begin, int end) {
    const chunk_pass *pass = context;
    for (int chunk = begin; chunk < end; chunk++) {
        integrator_kick_chunk(pass->body, chunk, pass->span, &pass->cpu);
        if (pass->drifts) integrator_drift_chunk(pass->body, chunk, &pass->cpu);
    }
}

void integrator_kick(solid *body, float span, const compute *cpu) {
    pool_for(cpu->workers, nodes_chunks(body->nodes), 1, advance_chunks, &(chunk_pass){body, *cpu, span, false});
}

void integrator_kick_and_drift(solid *body, float span, const compute *cpu) {
    pool_for(cpu->workers, nodes_chunks(body->nodes), 1, advance_chunks, &(chunk_pass){body, *cpu, span, true});
}

/* Damping goes between the two halves of a kick, where velocity and position belong to the same moment. Anywhere else
 * it would add energy. */
float integrator_begin_substep(solid *body, float length, float damping_seconds, const compute *cpu) {
    float span = (length + body->nodes->last_substep) / 2;
    if (damping_seconds > 0) {
        span /= 2;
        integrator_kick(body, span, cpu);
        body->model->damp(body->self, damping_seconds, cpu);
    }
    body->nodes->last_substep = length;
    return span;
}

static bool is_finite(const solid *body) {
    float sum = 0;
    for (int axis = 0; axis < 3; axis++)
        for (int node = 0; node < body->nodes->count; node++) sum += body->nodes->velocity[axis][node];
    for (int i = 0; i < body->pins->rows.count; i++)
        for (int axis = 0; axis < 3; axis++) sum += (float)body->pins->rows.at[i].impulse[axis];
    return isfinite(sum);
}

/* Whether every node is beyond this open side, and some have reached their limit there. */
static bool has_left_by(const node_set *nodes, const solid_set *solids, int side) {
    const int32_t rounding = 256; /* fixed-point units: twice the 2^7 by which a float can miss the limit */
    const domain *box = solids->surroundings.box;
    const int axis = side / 2;
    if (wall_surface_closes(&solids->walls->surface.walls, side)) return false;
    int32_t least = INT32_MAX, most = INT32_MIN;
    for (int node = 0; node < nodes->count; node++) {
        least = int_min(least, nodes->position[axis][node]);
        most = int_max(most, nodes->position[axis][node]);
    }
    if (side & 1)
        return least * nodes->unit > box->cells[axis] * box->cell && most >= nodes->limits.high[axis] - rounding;
    return most < 0 && least <= nodes->limits.low[axis] + rounding;
}

bool integrator_end_step(solid *body, const solid_set *solids) {
    node_set *nodes = body->nodes;
    pins_arrive(body);
    if (!is_finite(body)) return false;
    for (int side = 0; side < SIDES && body->pins->rows.count == 0; side++)
        nodes->frozen |= has_left_by(nodes, solids, side);
    for (int axis = 0; axis < 3 && nodes->frozen; axis++)
        memset(nodes->velocity[axis], 0, (size_t)nodes->count * sizeof(float));
    return true;
}
