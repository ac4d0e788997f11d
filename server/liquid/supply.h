/* Where particles come from and where they go: fills, sources and sinks. */
#ifndef LIQUID_SUPPLY_H
#define LIQUID_SUPPLY_H

#include "liquid/liquid.h"

/* Adds the particles of every fill, each with its position as its target. */
drench_status fills_seed(liquid *water, fault *why);

/* Marks as gone each particle whose path meets a sink. */
void sinks_drain(liquid *water, const compute *cpu);

/* Makes room for more particles, unless there would then be more than the scene's limit. */
drench_status supply_reserve(liquid *water, double more, fault *why);

INLINE vec3 supply_to_cells(const domain *box, const double point[3]) {
    return vec3_of((double[3]){domain_to_cells(box, 0, point[0]), domain_to_cells(box, 1, point[1]),
                               domain_to_cells(box, 2, point[2])});
}

INLINE void supply_to_metres(const domain *box, vec3 cells, double point[3]) {
    for (int axis = 0; axis < 3; axis++) point[axis] = domain_to_metres(box, axis, cells[axis]);
}

/* The part of a shape's bounding box that is in the domain. Where there is none, min exceeds max. */
volume supply_bounds_inside(const volume *shape, const domain *box);

#endif
