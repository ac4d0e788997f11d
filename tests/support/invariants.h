/* What must hold in every frame of any scene with cloth that starts uncut. Judged from tensors and stats alone. */
#ifndef SUPPORT_INVARIANTS_H
#define SUPPORT_INVARIANTS_H

#include "support/trial.h"

typedef struct invariants invariants;

/* The trial must be at frame 0. */
invariants *invariants_open(trial *run);
void invariants_close(invariants *watch);

/* Looks at the current frame, whose stats are `ledger`. Call it in every frame. Gives NULL, or the first thing that is
 * wrong, which lasts until the next call and starts with one of these:
 *
 *   finite        a tensor or a force has an infinity or a NaN
 *   ledger        it does not balance, disagrees with the tensors, or has liquid drained where there is no drain
 *   intersection  cloth cuts cloth or an obstacle, or has left through a wall
 *   crossing      a particle has passed through waterproof cloth
 *   energy        nothing drives the scene, and yet it has more energy than it had in some earlier frame */
const char *invariants_breach(invariants *watch, world_stats ledger);

#endif
