/* What the passes of particles_sort share. */
#ifndef LIQUID_SORT_H
#define LIQUID_SORT_H

#include "liquid/particles.h"

enum { SORT_MOST_CHUNKS = 16 };

typedef struct {
    particles *all;
    const int *cells;
    int tiles_along[3];
    int gone; /* the number after the last tile's, which particles outside the domain get */
    int grain, chunks;
    float fastest, fastest_squared[SORT_MOST_CHUNKS];
} particle_sort;

/* Over particles: writes key = 512 x tile + cube, marks the tile's number, and finds the chunk's greatest speed. */
KERNEL_DECLARE(sort_make_keys);

#endif
