/* The pressure solve expects the cloth to push back as it did a step ago. So when the cloth's resistance rises by R,
 * liquid sinks into it by R dt² / inertia, and a bag that lands would lose much of its volume. Overfull cells swell
 * back slowly; steps are shortened while the resistance changes faster than that. */
#include "coupling/coupling.h"

static const double DEEPEST = 0.02; /* cells that liquid may sink in, on average */
static const double SHORTEST = 0.2; /* of the usual step */

void coupling_measure_lag(coupling *link, const liquid_step *step) {
    float sum = 0, weights = 0;
    for (const face_tie *tie = link->ties.at; tie < link->ties.at + link->ties.count; tie++) {
        const coupled_vertex *vertex = &link->vertices.at[tie->vertex];
        sum += tie->weight * fabsf(vertex->resisted[tie->axis]) * vertex->lightness[tie->axis];
        weights += tie->weight;
    }
    link->lag = weights > 0 ? sum / weights : 0;
    link->settled_lag +=
        (link->lag - link->settled_lag) * LIQUID_VOLUME_RECOVERY_RATE * step->dt / link->water->params.fall_time;
    link->has_stepped = true;
}

double coupling_longest_step(const coupling *link, double usual) {
    double unsettled = fabsf(link->lag - link->settled_lag), room = DEEPEST * link->water->grid.box.cell;
    if (!link->has_stepped) return SHORTEST * usual;
    return unsettled * usual * usual > room ? fmax(sqrt(room / unsettled), SHORTEST * usual) : usual;
}
