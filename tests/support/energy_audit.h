/* The balance of energy of a scene in still air, from the world's ledger:
 *
 *     H(t)  =  kinetic  +  potential  +  elastic  −  the work of pins, obstacles and sources,      H(0) = 0
 *
 * Damping, drag, friction and splashes only lower H. What drains away is left out. A rise is measured as a share of
 * what the scene has had to spend: its weight times the cloth's size, the kinetic energy that it started with, the most
 * elastic energy that it has released, and the most work done on it.
 *
 * Work is the mean load over a frame times the way gone in it. That is exact if no key falls within a frame, nothing
 * turns, and no pin that moves is released. */
#ifndef SUPPORT_ENERGY_AUDIT_H
#define SUPPORT_ENERGY_AUDIT_H

#include "support/trial.h"

/* Start one zeroed, at frame 0. In a harsh scene the ledger misses what the coupling's lag and a pin that gives way
 * store and give back. So there H is held only against its start, and with more slack. */
typedef struct {
    bool is_harsh;
    double work, most_work, most_released, least_balance; /* J */
    double rise; /* the greatest share by which H has been over its value in any earlier frame */
    char message[120];
} energy_audit;

/* False if a pin or an obstacle turns, since the stats have no torque. */
bool energy_audit_can_count(const trial *run);

/* Call it after each frame. Gives NULL, or what is wrong, which starts with "energy" and lasts as long as the audit. */
const char *energy_audit_breach(energy_audit *audit, const trial *run);

#endif
