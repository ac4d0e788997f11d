/* The balance of energy of a dry scene in still air, from the world's ledger:
 *
 *     H(t)  =  kinetic  +  potential  +  elastic  −  the work that pins and obstacles have done,      H(0) = 0
 *
 * Damping, drag and friction only lower H. A rise is measured as a share of what the scene has had to spend: the weight
 * of its cloth times the cloth's size, the most elastic energy that it has released, and the most work done on it.
 *
 * Work is the mean load over a frame times the way gone in it. That is exact if each motion has one key, with no
 * rotation, at or after the end of the run, and no pin that moves is released. */
#ifndef SUPPORT_ENERGY_AUDIT_H
#define SUPPORT_ENERGY_AUDIT_H

#include "support/trial.h"

/* Start one zeroed, at frame 0. */
typedef struct {
    double work, most_work, most_released, least_balance; /* J */
    double rise; /* the greatest share by which H has been over its value in any earlier frame */
    char message[120];
} energy_audit;

/* Call it after each frame. Gives NULL, or what is wrong, which starts with "energy" and lasts as long as the audit. */
const char *energy_audit_breach(energy_audit *audit, const trial *run);

#endif
