/* How much work the solids' dynamics has taken. */
#ifndef DYNAMICS_COUNTS_H
#define DYNAMICS_COUNTS_H

#include <stdint.h>

typedef struct {
    int64_t substeps; /* summed over the solids */
    int64_t intervals;
    int64_t broad_builds; /* of the broad phase's list */
    int64_t contacts;     /* each counted once for every substep that it was solved in */
    int64_t rewinds;      /* of an interval that had impacts */
    int64_t corrections;  /* impacts that were resolved by correcting paths, counted in each round that found them */
    int64_t zones;        /* intervals that needed impact zones */
} dynamics_counts;

#endif
