/* Enforces the rows of solid/pins.h, and adds up their loads.
 *
 * A pin is *exact* while it can be. In each step, each of its nodes then has
 *
 *     v  =  (target − x) / Δt,          load  =  m (v_before − v)  +  its reaction
 *
 * While something is in its way it is compliant instead (rows/compliant_pin.h).
 *
 * Reads: the pins' trajectories, and the nodes' contact_force and reaction. Writes: the rows; the nodes' is_free and
 * loads; and the position and velocity of pinned nodes. */
#ifndef DYNAMICS_PIN_CONSTRAINT_H
#define DYNAMICS_PIN_CONSTRAINT_H

#include "solid/solid.h"

/* As a step begins, once the loads have been reset: releases the pins whose time has come, and gives each other pinned
 * node the velocity, or the dashpot, that takes it to its target. */
void pins_aim(solid *body, const domain *box, double time, float dt);

/* Whether any node is pinned to a target that moves in this step. */
bool pins_are_moving(const solid *body);

/* After a substep, with `left` seconds of the step to go: puts exactly pinned nodes back on their straight way. A drift
 * is rounded alike in every substep, so they would stray by up to half a fixed-point unit in each. In stiff cloth,
 * which takes thousands, the jump to the target would then store energy that no pin has paid for. */
void pins_keep_course(solid *body, double left);

/* As the step ends: puts exactly pinned nodes on their targets, and adds the step's load to each row. */
void pins_arrive(solid *body);

/* Between frames, for a solid that has been put where it is at a later time: brings its pins to that time too. */
void pins_skip_to(solid *body, const domain *box, double time);

#endif
