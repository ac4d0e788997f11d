/* Where particles come from and where they go: fills, sources and sinks. */
#ifndef LIQUID_SUPPLY_H
#define LIQUID_SUPPLY_H

#include "liquid/liquid.h"

/* Adds the particles of every fill, each with its position as its target. */
drench_status fills_seed(liquid *water, const compute *cpu, fault *why);

/* Makes a state for each of the next definition's sources, from that of its namesake if it has one. False if memory ran
 * out. */
bool sources_carry_over(liquid *water, const liquid_def *next, double time);

/* Lists the cells of the running sources. False if memory ran out. */
bool sources_find_cells(liquid *water, const liquid_step *step);

/* m/s: of the particles that they give between two times. */
double sources_fastest(const liquid *water, double from, double to);

/* Marks as gone each particle that a sink takes. False if memory ran out. */
bool sinks_drain(liquid *water, const liquid_step *step);

#endif
