/* Advances every solid that has nodes, so that none passes through itself or any other.
 *
 * A step is cut into intervals, and each goes as in Bridson, Fedkiw and Anderson (2002):
 *
 *     1. Solids that have contacts with each other form islands.                           contact/islands.h
 *        Contacts that are caught between jaws are made soft.                              contact/pinches.h
 *     2. Each island takes its substeps, and its contacts are solved in each.              substep.h
 *     3. Collision detection tests the nodes' straight paths through the interval for      collision/detector/
 *        impacts, and finds the contacts for the next.
 *     4. If there are impacts, the interval is rewound and taken again, a few times.       checkpoint.h
 *     5. Impacts that remain are resolved by correcting the paths, until there are none.   impact/response.h
 *
 * Reads: the solids' surfaces and models, and the loads on their nodes. Writes: their nodes, and the loads on pins and
 * on rigid solids. */
#ifndef DYNAMICS_DYNAMICS_H
#define DYNAMICS_DYNAMICS_H

#include "dynamics/counts.h"
#include "solid/solid.h"

typedef struct dynamics dynamics;

/* `solids` is borrowed, and has at least one that is deformable. It starts at `time`. NULL if memory ran out. */
dynamics *dynamics_create(solid_set *solids, double time);

/* Accepts NULL. */
void dynamics_destroy(dynamics *stepper);

/* After an edit that has changed the material of a deformable surface, or the clearance. */
void dynamics_take_materials(dynamics *stepper);

/* Between frames. */
void dynamics_serialize(dynamics *stepper, snapshot *state);

/* Sets the nodes' normals, loads them with their weight and the air, and aims the pins. Other loads may then
 * be added. */
void dynamics_begin_step(dynamics *stepper, double time, float dt, const compute *cpu);

/* After a failure the solids are only good for freeing. */
drench_status dynamics_advance(dynamics *stepper, double time, float dt, const compute *cpu, fault *why);

dynamics_counts dynamics_counts_of(const dynamics *stepper);

#endif
