/* Watches which side of a cloth each particle is on, from frames alone and with none of the engine's geometry.
 *
 * The side is the parity of the cloth's crossings of the vertical above the particle. However the cloth folds, that
 * changes only when a particle passes through, so long as the cloth's border never comes over the liquid. */
#ifndef SUPPORT_SIDE_AUDIT_H
#define SUPPORT_SIDE_AUDIT_H

#include "support/trial.h"

typedef struct {
    int crossings;  /* changes of side, over all the particles and frames */
    int under;      /* particles, in the last frame */
    double highest; /* m: the most y that the cloth may have had, between frames too */
} side_audit;

/* Runs on to `seconds`, looking at the cloth of that name in every frame. */
side_audit side_audit_run(trial *run, const char *cloth_name, double seconds);

#endif
