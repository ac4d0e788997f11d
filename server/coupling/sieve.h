/* Which particles' paths need a careful test against cloth and obstacles. */
#ifndef COUPLING_SIEVE_H
#define COUPLING_SIEVE_H

#include "coupling/coupling.h"

enum { SIEVE_GRAIN = 256 };

typedef struct {
    const coupling *link;
    int count;
    int32_t doubtful[SIEVE_GRAIN]; /* in order */
} path_sieve;

/* Over SIEVE_GRAIN particles at most. Any that it leaves out crosses nothing, and ends in no skin. */
KERNEL_DECLARE(sieve_paths);

#endif
