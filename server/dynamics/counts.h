/* How much work the cloths have taken. */
#ifndef DYNAMICS_COUNTS_H
#define DYNAMICS_COUNTS_H

#include <stdint.h>

typedef struct {
    int64_t substeps, intervals;
    int64_t searches; /* for the patches of cloth that are near each other */
    int64_t contacts; /* times the substeps that each was solved in */
    int64_t retakes;  /* of an interval in which paths crossed */
    int64_t repairs;  /* of a path that would have crossed */
    int64_t zones;    /* intervals in which repairs did not suffice, and some vertices had to move as one */
} dynamics_counts;

#endif
