#include "solid/cloth/moisture/draining.h"

/* U, in m/s, and S₀. Both are tuned by eye: they set how soon hanging cloth stops dripping, and how damp it stays. */
static const double DRAIN_SPEED = 0.02, RESIDUAL_SATURATION = 0.4;

static const double WATER_WEIGHT = 9810; /* N/m³: 1000 kg/m³ at 9.81 m/s² */

bool draining_init(draining_scratch *scratch, int node_count) {
    scratch->before = memory_allocate((size_t)node_count, sizeof *scratch->before);
    return scratch->before;
}

void draining_free(draining_scratch *scratch) { memory_free(scratch->before); }

/* Sends a node's liquid to those below it, except to any that is still over its capacity. `conductance` has the factors
 * of Q Δt that all nodes share. */
static void drain_node(const draining_problem *problem, const double *before, int node, double conductance,
                       double *volumes) {
    const moisture_node *per_node = problem->per_node;
    const double *capacity = problem->capacity, saturation = before[node] / capacity[node];
    if (saturation <= RESIDUAL_SATURATION || per_node[node].touches_liquid) return;
    const double mobile = fmin((saturation - RESIDUAL_SATURATION) / (1 - RESIDUAL_SATURATION), 1);
    double spare = (before[node] - RESIDUAL_SATURATION * capacity[node]) / 2;
    conductance *= mobile * mobile * (1 - problem->lost_room[node]);
    FOR_EACH_LINK (link, problem->graph, node) {
        const int other = link->node;
        const float fall = link->weight * vec3_dot(nodes_edge(problem->nodes, node, other), per_node[node].gravity);
        if (fall <= 0 || per_node[other].touches_liquid || before[other] > capacity[other]) continue;
        const double moved = conductance * fall < spare ? conductance * fall : spare;
        spare -= moved;
        volumes[node] -= moved;
        volumes[other] += moved;
    }
}

void draining_step(draining_scratch *scratch, const draining_problem *problem, float dt, double *volumes) {
    const int count = problem->nodes->count;
    const double conductance = DRAIN_SPEED * problem->fluidity * problem->density / WATER_WEIGHT * problem->depth * dt;
    memcpy(scratch->before, volumes, (size_t)count * sizeof *volumes);
    for (int node = 0; node < count; node++) drain_node(problem, scratch->before, node, conductance, volumes);
}
