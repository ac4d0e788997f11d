#include "coupling/forces/step_limit.h"

/* Cells that liquid may sink into a surface, on average. It trades a bag's volume against time. Tuned by eye. */
static const double DEEPEST_SINKING = 0.02;

/* Of the usual step: the shortest that this limit makes it, and the length of the first. Tuned by eye. */
static const double SHORTEST_STEP = 0.2;

/* In a fall time: the share of the way that ā follows a, and the share of the peak that fades. Tuned by eye: less
 * keeps the steps short for longer. */
static const float SETTLING_RATE = 0.09F, FADING_RATE = 0.2F;

void step_limit_measure(step_limit *limit, const face_rows *rows, const coupled_nodes *nodes,
                        const liquid_params *params, float dt) {
    float sum = 0, weights = 0;
    for (const face_entry *entry = rows->entries.at; entry < rows->entries.at + rows->entries.count; entry++) {
        const coupled_node *node = &nodes->nodes.at[entry->node];
        sum += entry->weight * fabsf(node->restoring_force[entry->axis]) * node->inverse_mass[entry->axis];
        weights += entry->weight;
    }
    const float acceleration = weights > 0 ? sum / weights : 0, fall_times = dt / params->fall_time;
    limit->settled += (acceleration - limit->settled) * SETTLING_RATE * fall_times;
    limit->peak = float_max(fabsf(acceleration - limit->settled), limit->peak * (1 - FADING_RATE * fall_times));
    limit->has_stepped = true;
}

double step_limit_apply(const step_limit *limit, const liquid_params *params, double usual) {
    const double deepest = DEEPEST_SINKING * params->cell;
    if (!limit->has_stepped) return SHORTEST_STEP * usual;
    return limit->peak * usual * usual > deepest ? fmax(sqrt(deepest / limit->peak), SHORTEST_STEP * usual) : usual;
}
