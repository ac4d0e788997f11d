/* The liquid's particles: an array for each component, sorted by tile and, within a tile, by cube (see cube.h). */
#ifndef LIQUID_PARTICLES_PARTICLES_H
#define LIQUID_PARTICLES_PARTICLES_H

#include "base/list.h"
#include "geometry/spatial/cube.h"
#include "liquid/def/params.h"

#include <string.h>

enum { TILE_EDGE = 8, TILE_CUBES = TILE_EDGE * TILE_EDGE * TILE_EDGE };

/* 8 x 8 x 8 cubes, of which at least one holds a particle. */
typedef struct {
    quad_int origin;                         /* its lowest cube */
    int begin, end;                          /* its particles */
    uint8_t occupied[TILE_EDGE * TILE_EDGE]; /* by y + 8 z, a bit for each cube along x that holds a particle */
} particle_tile;

/* APIC's affine matrix, in m/s per cell: along[b][a] is the derivative of the velocity's component a along the axis
 * b. */
typedef struct {
    float along[3][3];
} velocity_gradient;

/* Means nothing between calls. It is kept with the particles because `key` grows with their arrays, and trades
 * places with `rank` in a sort. */
typedef struct {
    int32_t *key;                    /* by particle: see sort.h */
    LIST(int32_t) marks, histograms; /* see sort.h */
    LIST(int32_t) new_ranks;         /* by old rank, for particles_close_ranks */
} particle_scratch;

typedef struct {
    int count, capacity; /* every array has a vector's slack beyond `capacity` */

    /* ---- Lasting state, which is saved ---- */
    float *position[3]; /* cells */
    float *velocity[3]; /* m/s */
    /* A sort does not move this, the largest array. Until the transfer to the particles rewrites it, the gradient of
     * particle i is at origin[i]. */
    velocity_gradient *gradient;
    /* Frames list particles by rising id. `ids` stays in that order, and a particle's rank is its index there. */
    int32_t *rank;
    LIST(int64_t) ids; /* by rank; negative once the particle has gone, until particles_close_ranks */
    int64_t next_id;

    /* ---- Found by the sort ---- */
    int32_t *origin;           /* the particle's index before the sort */
    uint16_t *cube;            /* within its tile: x + 8 y + 64 z */
    LIST(particle_tile) tiles; /* they hold the first `sorted` particles; the rest were born in this step */
    int sorted;

    /* ---- Set during a step ---- */
    uint8_t *visible_corners; /* a bit for each corner of its cube that no boundary hides; the sort sets them all */
    uint8_t *flags;
    float *target[3]; /* cells: where it will be when the step ends. Until then, see transfer/residual.h. */
    bool has_targets; /* the transfer to the particles has set them since the last sort */

    particle_scratch scratch;
} particles;

enum {
    /* Spray or a film: less than half of its weight lies on liquid cells. */
    PARTICLE_SUBGRID = 1 << 0,
    /* It has both liquid and air cells at its corners, so some of its velocity is extrapolated. Even if it is sub-grid,
     * it does not fall freely. */
    PARTICLE_EXTRAPOLATED = 1 << 1,
    /* This bit and those above are for the boundary's owner. liquid_grid_to_particles clears them. */
    PARTICLE_FIRST_SPARE_FLAG = 1 << 2,
};

/* An x for a target that removes the particle at the next sort, as any target outside the domain does. */
#define PARTICLE_GONE (-1.0F)

void particles_free(particles *all);

/* Makes room for `more`. False if memory ran out. */
bool particles_reserve(particles *all, int more);

/* The same, but it also fails if there would then be more particles than the scene's limit. */
drench_status particles_reserve_within_limit(particles *all, const liquid_params *params, double more, fault *why);

/* Touches the reserved room for `more` from every thread. The system maps memory at its first use, which for
 * millions of particles takes longer than placing them does. */
void particles_prefault(particles *all, int more, const compute *cpu);

/* Adds one, for which there must be room, with the next id. */
void particles_add(particles *all, vec3 position, vec3 target, vec3 velocity);

/* Drops the ids of particles that have gone, so that `rank` runs from 0 to count - 1. False if memory ran out. */
bool particles_close_ranks(particles *all);

/* Whether `rank` is a permutation of 0 to count - 1. Writes only scratch. */
bool particles_have_each_rank_once(particles *all);

/* m/s: the speed that only this share of the particles exceed, from an even sample, and rounded up to a 64th of
 * `fastest`, which is the sort's. */
float particles_speed_of_share(const particles *all, float share, float fastest);

INLINE quad_int particles_cube_in_tile(const particle_tile *tile, int cube) {
    return tile->origin + (quad_int){cube & 7, cube >> 3 & 7, cube >> 6, 0};
}

/* Straight after the transfer to the particles: the first from `from` on that took no velocity from the grid, or `end`.
 * The particles of a run see the same cells, so that is true of all of them or of none. */
INLINE int particles_next_free(const particles *all, int from, int end) {
    const uint8_t *found = from < end ? memchr(all->flags + from, PARTICLE_SUBGRID, (size_t)(end - from)) : NULL;
    return found ? (int)(found - all->flags) : end;
}

/* The end of the run that starts at `first`. A run is consecutive particles that share a cube, and see the same
 * corners of it. */
INLINE int particles_run_end(const particles *all, int first, int tile_end) {
    int end = first + 1;
    while (end < tile_end && all->cube[end] == all->cube[first] &&
           all->visible_corners[end] == all->visible_corners[first])
        end++;
    return end;
}

#endif
