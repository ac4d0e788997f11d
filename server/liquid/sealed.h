/* Liquid that touches no air, as in a full tank. Nothing sets the level of its pressure, and it can take in no more. */
#ifndef LIQUID_SEALED_H
#define LIQUID_SEALED_H

#include "liquid/liquid.h"

/* Between assembling the pressure's system and solving it: gives each sealed body of liquid a pressure of 0 at its top,
 * and a right-hand side that can be met. Fails if a source or an obstacle has compressed one. */
drench_status sealed_settle(liquid *water, const liquid_step *step, const coupled_faces *yielding, fault *why);

#endif
