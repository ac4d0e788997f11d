/* The balance of momentum of a scene with no walls and no air's drag, from the world's ledger:
 *
 *     the change in the momentum of liquid and cloth  +  the impulse on pins and obstacles  =  gravity's impulse
 *
 * What sources bring and what drains away are left out. At rest it says that the supports bear the whole weight. The
 * error is a share of the momentum that the scene has had: the greatest of gravity's whole impulse, and of what the
 * liquid started with, has lost, or was given by sources. */
#ifndef SUPPORT_MOMENTUM_AUDIT_H
#define SUPPORT_MOMENTUM_AUDIT_H

#include "support/trial.h"

/* Start one zeroed, at frame 0. */
typedef struct {
    double most_error, most_exchanged; /* N s */
    char message[120];
} momentum_audit;

/* Call it after each frame. The error is judged in the last, against the whole run's momentum. Gives NULL, or what is
 * wrong, which starts with "momentum" and lasts as long as the audit. A scene that has a wall is not judged. */
const char *momentum_audit_breach(momentum_audit *audit, const trial *run);

#endif
