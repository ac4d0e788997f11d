/* Carrying on a run that another release recorded. This release computes other numbers, so it cannot replay those
 * frames. It starts from the state that the frames show instead. */
#ifndef SESSION_PRODUCER_TAKEOVER_H
#define SESSION_PRODUCER_TAKEOVER_H

#include "record/recording/recording.h"

/* Puts *sim at the latest frame from `first` to `last` that has the position and velocity of its liquid and cloth, and
 * leaves it alone if none has. No edit may have been made between the world's frame and `last`. After a failure *sim
 * may be NULL. */
drench_status takeover_adopt_latest(recording *file, int64_t first, int64_t last, const world_options *options,
                                    world **sim, fault *why);

#endif
