/* Enforces the rows of solid/pins.h, and adds up their loads.
 *
 * A pin is rigid while it can be: its nodes are given its velocity. A rigid pin that was driven into something would
 * crush whatever lay between, so such a pin turns *compliant*. Its nodes are then free, and each is pulled by a dashpot
 *
 *     F  =  c (v_target − v),     c = force scale / edge x CATCH_UP_SECONDS
 *
 * whose v_target closes the node's lag behind the pin in CATCH_UP_SECONDS. That is a spring of one force scale
 * (solid.h) for each edge of lag.
 *
 * Reads: the pins' trajectories, and the nodes' contact_force and reaction. Writes: the rows; the nodes' is_free and
 * loads; and the position and velocity of pinned nodes. */
#ifndef DYNAMICS_PIN_CONSTRAINT_H
#define DYNAMICS_PIN_CONSTRAINT_H

#include "solid/solid.h"

/* As a step begins, once the loads have been reset: releases the pins whose time has come, and gives each other pinned
 * node the velocity, or the dashpot, that takes it to its target. */
void pins_aim(solid *body, const domain *box, double time, float dt);

/* A node has something in its way. If it is pinned, its whole pin is compliant for the `left` seconds of the step. */
void pins_make_compliant(solid *body, int node, float left);

/* As the step ends: puts rigidly pinned nodes exactly on their targets, and adds the step's load to each row. */
void pins_arrive(solid *body);

/* Between frames, for a solid that has been put where it is at a later time: brings its pins to that time too. */
void pins_skip_to(solid *body, const domain *box, double time);

#endif
