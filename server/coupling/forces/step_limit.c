#include "coupling/forces/step_limit.h"

/* Cells that liquid may sink into a surface, on average. It trades a bag's volume against time. Tuned by eye. */
static const double DEEPEST_SINKING = 0.02;

/* Of the usual step: the shortest that this limit makes it, and the length of the first. Tuned by eye. */
static const double SHORTEST_STEP = 0.2;

void step_limit_measure(step_limit *limit, const face_rows *rows, const coupled_nodes *nodes,
                        const liquid_params *params, float dt) {
    float sum = 0, weights = 0;
    for (const face_row *part = rows->rows.at; part < rows->rows.at + rows->rows.count; part++)
        for (int corner = 0; corner < 3; corner++) {
            const coupled_node *node = &nodes->nodes.at[part->row.node[corner]];
            sum +=
                part->row.weights[corner] * fabsf(node->restoring_force[part->axis]) * node->inverse_mass[part->axis];
            weights += part->row.weights[corner];
        }
    limit->acceleration = weights > 0 ? sum / weights : 0;
    limit->settled += (limit->acceleration - limit->settled) * LIQUID_VOLUME_RECOVERY_RATE * dt / params->fall_time;
    limit->has_stepped = true;
}

double step_limit_apply(const step_limit *limit, const liquid_params *params, double usual) {
    const double unsettled = fabsf(limit->acceleration - limit->settled), deepest = DEEPEST_SINKING * params->cell;
    if (!limit->has_stepped) return SHORTEST_STEP * usual;
    return unsettled * usual * usual > deepest ? fmax(sqrt(deepest / unsettled), SHORTEST_STEP * usual) : usual;
}
