/* What the passes of particles_sort share. */
#ifndef LIQUID_SORT_H
#define LIQUID_SORT_H

#include "liquid/particles/particles.h"

enum { SORT_MOST_CHUNKS = 32 };

typedef struct {
    particles *all;
    const int *cells;
    int tiles_along[3];
    int gone; /* the number after the last tile's, which particles outside the domain get */
    int grain, chunks;
    int marked[SORT_MOST_CHUNKS + 1]; /* the tiles that the chunks before each one reach */
    float fastest_squared[SORT_MOST_CHUNKS];
} particle_sort;

/* By tile: 0 unless a particle of the chunk goes there. */
static inline int32_t *sort_marks_of(const particle_sort *sort, int chunk) {
    return sort->all->marks.at + (size_t)chunk * ((size_t)sort->gone + 1);
}

/* Over particles: writes key = 512 x tile + cube, marks the tile, and finds the chunk's greatest speed. */
KERNEL_DECLARE(sort_make_keys);

#endif
