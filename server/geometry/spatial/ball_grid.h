/* Which balls overlap, found through a sparse grid of voxels. A ball is a quad: its centre, and then its radius.
 *
 * A voxel is as wide as the usual ball. Much larger balls go into coarser grids, so that they do not slow the rest. */
#ifndef GEOMETRY_SPATIAL_BALL_GRID_H
#define GEOMETRY_SPATIAL_BALL_GRID_H

#include "base/list.h"
#include "math/vec3.h"

enum { BALL_GRID_LEVELS = 14 };

typedef LIST(int32_t) index_list;

/* Start one zeroed. */
typedef struct {
    const quad *balls;
    vec3 origin;
    float voxel;                    /* of the finest level */
    float widest[BALL_GRID_LEVELS]; /* the greatest radius on each level; 0 if it is empty */
    uint32_t mask;                  /* a row of voxels along x starts at its hash and this */
    index_list first;               /* by bucket */
    index_list bucket;              /* by ball */
    /* Sorted by bucket. */
    LIST(float) component[4];
    index_list index, row;
} ball_grid;

/* `balls` is borrowed. There is at least one, and each has some radius. False if memory ran out. */
bool ball_grid_build(ball_grid *grid, const quad *balls, int count);

/* Sets `found` to balls that overlap this one. Each pair is found from just one of its two. False if memory ran out. */
bool ball_grid_find(const ball_grid *grid, int index, index_list *found);

void ball_grid_free(ball_grid *grid);

#endif
