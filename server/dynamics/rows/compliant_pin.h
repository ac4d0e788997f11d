/* An exact pin that was driven into something would crush whatever lay between, so such a pin turns *compliant*. Its
 * nodes are then free, and each is pulled by a dashpot
 *
 *     F  =  c (v_target − v),     c = force scale / edge x PIN_CATCH_UP
 *
 * whose v_target closes the node's lag behind the pin in PIN_CATCH_UP. That is a spring of one force scale
 * (solid.h) for each edge of lag. dynamics/pin_constraint.h sets the targets, and makes the pin exact again.
 *
 * Writes: the pin's rows, and its nodes' is_free and loads. */
#ifndef DYNAMICS_ROWS_COMPLIANT_PIN_H
#define DYNAMICS_ROWS_COMPLIANT_PIN_H

#include "solid/solid.h"

/* In fall times (solid.h): the time in which a node that has fallen behind its pin makes up the distance. Tuned by eye.
 */
static const float PIN_CATCH_UP = 0.16F;

/* kg/s: c. */
static inline float compliant_pin_drag(const solid *body, int node) {
    return solid_force_scale(body, node) / body->surface.deformable.edge * PIN_CATCH_UP * solid_fall_time(body);
}

/* Frees one row's node, and attaches its dashpot for the `left` seconds of the step. */
void compliant_pin_attach(solid *body, pin_row *row, float left);

/* For a node that has something in its way. If an exact pin holds it, the pin *yields*: every row of it is made
 * compliant. */
void compliant_pin_yield(solid *body, int node, float left);

#endif
