/* When the sources' particles are born. By the time t, a source owes
 *
 *     due(t) = due_before + (rate / particle volume) × (the time for which it has run since it was last edited)
 *
 * particles, and its particle number k is born when due(t) = k + 1/2. So births are evenly spaced in time, whatever
 * the steps are. Each particle then falls freely for the rest of its step.
 *
 * `states` has an item for each source of the definition in `params`. */
#ifndef LIQUID_SUPPLY_SOURCES_H
#define LIQUID_SUPPLY_SOURCES_H

#include "liquid/grid/grid.h"
#include "liquid/supply/emitter.h"

/* Replaces *states by an array for the definition `next`, which applies from `time` on. A source with a namesake in
 * `params` goes on from that one's state. False if memory ran out. */
bool sources_carry_over(const liquid_params *params, source_state **states, const liquid_def *next, double time);

/* Adds the particles that are born during the step, with their targets. Those of a tap make a stream (nozzle.h). Fails
 * if a source cannot meet its rate. */
drench_status sources_emit(const liquid_params *params, const liquid_step *step, const liquid_grid *grid,
                           source_state *states, particles *all, fault *why);

/* Counts all that is due by this time as emitted, and adds no particle. */
void sources_skip_to(const liquid_params *params, source_state *states, double time);

/* m/s: the greatest `velocity` among the sources that run between two times. */
double sources_fastest(const liquid_def *def, double from, double to);

#endif
