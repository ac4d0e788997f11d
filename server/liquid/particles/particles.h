/* The liquid's particles: an array for each component, sorted by tile and, within a tile, by cube (see cube.h). */
#ifndef LIQUID_PARTICLES_PARTICLES_H
#define LIQUID_PARTICLES_PARTICLES_H

#include "base/compute.h"
#include "base/list.h"
#include "geometry/spatial/cube.h"

enum { TILE_EDGE = 8, TILE_CUBES = TILE_EDGE * TILE_EDGE * TILE_EDGE };

/* 8 x 8 x 8 cubes, of which at least one holds a particle. */
typedef struct {
    quad_int origin;                         /* its lowest cube */
    int begin, end;                          /* its particles */
    uint8_t occupied[TILE_EDGE * TILE_EDGE]; /* by y + 8 z, a bit for each cube along x */
} particle_tile;

/* How a particle's velocity changes for each cell along each axis: APIC's affine matrix. */
typedef struct {
    float along[3][3];
} velocity_gradient;

typedef struct {
    int count, capacity; /* every array has a vector's slack beyond `capacity` */
    float *position[3];  /* cells */
    float *velocity[3];  /* m/s */
    float *target[3];    /* cells: where the particle will be when the step ends */
    bool has_targets;    /* they have been set since the last sort */
    /* The largest array is not moved by a sort: particle i's gradient is at origin[i], its index before the sort. */
    velocity_gradient *gradient;
    int32_t *origin;
    uint16_t *cube;           /* within its tile: x + 8 y + 64 z */
    uint8_t *visible_corners; /* a bit for each corner of its cube that no cloth hides */
    uint8_t *flags;
    /* Frames list particles by id. The ids stay in that order, and each particle carries its place among them. */
    int32_t *row;
    LIST(int64_t) ids; /* negative once the particle has gone, until particles_close_rows */
    int64_t next_id;
    LIST(particle_tile) tiles; /* they hold the first `sorted` particles; the rest were born in this step */
    int sorted;
    /* For the sort. */
    int32_t *key;
    LIST(int32_t) marks, tallies, new_rows;
} particles;

enum {
    PARTICLE_SUBGRID = 1 << 0, /* spray or a film: less than half of its weight lies on liquid cells */
    PARTICLE_EXTRAPOLATED =
        1 << 1, /* it is sub-grid, but near enough to liquid cells to move with them, and not to fall */
    /* This bit and those above are for the boundary's owner. liquid_grid_to_particles clears them. */
    PARTICLE_FIRST_SPARE_FLAG = 1 << 2,
};

/* A target that takes a particle out of the world at the next sort, as any outside the domain does. */
#define PARTICLE_GONE (-1.0F)

void particles_free(particles *all);

/* Makes room for `more`. False if memory ran out. */
bool particles_reserve(particles *all, int more);

/* Writes to the room for `more` on every thread. The system gives memory at its first use, which for millions of
 * particles takes longer than placing them does. */
void particles_claim(particles *all, int more, const compute *cpu);

/* Adds one, for which there must be room, with the next id. */
void particles_add(particles *all, vec3 position, vec3 target, vec3 velocity);

/* Drops the ids of particles that have gone, so that `row` runs from 0 to count - 1. False if memory ran out. */
bool particles_close_rows(particles *all);

/* Moves every particle to its target, removes those that are then outside the domain, and sorts the rest. The sort is
 * stable, so its result does not depend on the threads. *fastest is in m/s, and is infinite if any speed is not
 * finite. False if memory ran out. */
bool particles_sort(particles *all, const int cells[3], const compute *cpu, float *fastest);

/* m/s: about the speed that only this share of them exceed, from an even sample. `fastest` is the sort's. */
float particles_speed_of_share(const particles *all, float share, float fastest);

INLINE quad_int particles_cube_in_tile(const particle_tile *tile, int cube) {
    return tile->origin + (quad_int){cube & 7, cube >> 3 & 7, cube >> 6, 0};
}

/* Where the run that starts at `first` ends: its particles share a cube, and see the same corners of it. */
INLINE int particles_run_end(const particles *all, int first, int tile_end) {
    int end = first + 1;
    while (end < tile_end && all->cube[end] == all->cube[first] &&
           all->visible_corners[end] == all->visible_corners[first])
        end++;
    return end;
}

#endif
