/* A *patch* is the primitive of collision detection: two triangles of a deformable surface with an edge in common, one
 * triangle that found no partner, or one segment of a chain in 2D.
 *
 *     3 ─── 2      Each node and each edge is *owned* by just one of the patches that have it. Only the owner tests it,
 *     │   ╱ │      so that no pair of features is tested twice.
 *     │ ╱   │
 *     0 ─── 1      A patch with fewer than four corners repeats its last. */
#ifndef COLLISION_PATCHES_H
#define COLLISION_PATCHES_H

#include "solid/solid.h"

enum { PATCH_CORNERS = 4, PATCH_EDGES = 5 };

static const uint8_t PATCH_FACE[2][3] = {{0, 1, 2}, {0, 2, 3}};
static const uint8_t PATCH_EDGE[PATCH_EDGES][2] = {{0, 1}, {1, 2}, {0, 2}, {2, 3}, {0, 3}};

typedef struct {
    int32_t corner[PATCH_CORNERS]; /* nodes, numbered through all solids */
    uint8_t face_count;
    uint8_t corners_owned; /* a bit for each */
    uint8_t edges_owned;   /* a bit for each of PATCH_EDGE; none in a segment */
    float gap, core;       /* m: see contact.h */
} patch;

typedef LIST(patch) patch_list;

INLINE bool patch_is_segment(const patch *shape) { return shape->corner[1] == shape->corner[2]; }

/* m: the gap between two patches, unless they are near each other in the rest shape (pair_cache.h). */
INLINE float patch_mean_gap(const patch *a, const patch *b) { return (a->gap + b->gap) / 2; }

/* Cuts a deformable surface into patches with no gap yet, and appends them in an order in which each run of eight lies
 * close together. False if memory ran out. */
bool patches_append(patch_list *patches, const solid *body);

#endif
