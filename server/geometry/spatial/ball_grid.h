/* A broad phase for bounding spheres, called balls here: a hierarchical spatial hash. A ball is a quad with its centre
 * in the first three lanes and its radius in the last. Two overlap if |c₁ − c₂| < r₁ + r₂.
 *
 * Each ball is listed once, in the voxel of its centre, on the finest level whose voxels are as wide as it is. The
 * finest voxels fit the typical ball, so a few much larger balls do not slow the queries of the rest. */
#ifndef GEOMETRY_SPATIAL_BALL_GRID_H
#define GEOMETRY_SPATIAL_BALL_GRID_H

#include "base/list.h"
#include "math/vec3.h"

/* Each is four times as coarse as the one before. */
enum { BALL_GRID_LEVELS = 14 };

typedef LIST(int32_t) index_list;

/* Start one zeroed. */
typedef struct {
    const quad *balls;
    vec3 origin;
    float voxel;                    /* the width of one, on the finest level */
    float widest[BALL_GRID_LEVELS]; /* the greatest radius on each level; 0 if it is empty */
    uint32_t mask;                  /* a voxel's bucket is (the hash of its row along x & mask) + its x */
    index_list first;               /* by bucket: its first place in the sorted arrays below */
    index_list bucket;              /* by ball; scratch of the build */
    /* The balls, sorted by bucket: their four lanes, their indices in `balls`, and the hashes of their rows. */
    LIST(float) component[4];
    index_list index, row;
} ball_grid;

/* `balls` is borrowed. There is at least one, and each has some radius. False if memory ran out. */
bool ball_grid_build(ball_grid *grid, const quad *balls, int count);

/* Sets `found` to balls that overlap this one. Each pair is found from just one of its two balls. False if memory ran
 * out. */
bool ball_grid_find(const ball_grid *grid, int index, index_list *found);

void ball_grid_free(ball_grid *grid);

#endif
