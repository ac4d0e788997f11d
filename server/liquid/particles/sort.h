/* Moves the particles to their targets, and orders them by tile and cube with a parallel counting sort.
 *
 * The particles are cut into chunks. Each chunk has a histogram over the cubes of only those tiles that it reaches.
 * These are few, since the particles were in order a step ago. The passes are:
 *
 *  1. Find each particle's key, 512 × tile + cube, and mark the tiles that each chunk reaches.
 *  2. Give each marked pair of chunk and tile a histogram, and count the particles into it.
 *  3. Turn the counts into first indices by a prefix sum over tiles, then cubes, then chunks.
 *  4. Write each particle's old index at its new one, and gather the arrays through that.
 *
 * The sort is stable, so its result does not depend on the number of chunks or threads. */
#ifndef LIQUID_PARTICLES_SORT_H
#define LIQUID_PARTICLES_SORT_H

#include "liquid/particles/particles.h"

/* Removes the particles whose targets are outside the domain, and sorts the rest. *fastest is the greatest speed, in
 * m/s, and is infinite if any speed is not finite. False if memory ran out.
 *
 * Reads: the targets. Writes: every array of the particles but the gradients and flags. */
bool particles_sort(particles *all, const int cells[3], const compute *cpu, float *fastest);

/* ---- The kernel ---- */

enum { SORT_MOST_CHUNKS = 32 };

typedef struct {
    particles *all;
    const int *cells;
    int tiles_along[3];
    int outside; /* an extra tile, numbered after the domain's last, for the particles that are to be removed */
    int grain, chunks;
    int first_histogram[SORT_MOST_CHUNKS + 1]; /* by chunk */
    float fastest_squared[SORT_MOST_CHUNKS];
} particle_sort;

/* A chunk's mark for each tile: 0 unless one of its particles goes there. From pass 2 on, it is one more than the
 * number of the histogram. */
static inline int32_t *sort_marks_of(const particle_sort *sort, int chunk) {
    return sort->all->scratch.marks.at + (size_t)chunk * ((size_t)sort->outside + 1);
}

/* Pass 1, over particles. It also finds each chunk's greatest speed. */
KERNEL_DECLARE(sort_make_keys);

#endif
