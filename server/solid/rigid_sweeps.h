/* Where the rigid surfaces are at both ends of a span of time, with a tree to find them by.
 *
 * Collision detection keeps one of these for its intervals, and the liquid's boundary another for its steps. Each
 * measures `box` and `travel` in its own unit of length. */
#ifndef SOLID_RIGID_SWEEPS_H
#define SOLID_RIGID_SWEEPS_H

#include "geometry/spatial/box_tree.h"
#include "solid/solid.h"

typedef struct {
    pose start, end;
    bounds box;   /* that the tree has for it */
    float travel; /* the furthest that a point of it moves in the span; 0 if it stands still */
} rigid_sweep;

typedef struct {
    const solid_set *solids;
    rigid_sweep *at; /* as in the set's `rigid` */
    int count;
    box_tree tree;
    bool is_indexed; /* whoever changes a `box` clears this */
} rigid_sweeps;

/* Each surface stands still, at its pose at `time`, and has yet to be measured. `solids` is borrowed. False if memory
 * ran out. Free the sweeps either way. */
bool rigid_sweeps_init(rigid_sweeps *sweeps, const solid_set *solids, double time);
void rigid_sweeps_free(rigid_sweeps *sweeps);

/* Brings the tree up to date. */
void rigid_sweeps_index(rigid_sweeps *sweeps);

/* All of it is a warm start. */
void rigid_sweeps_serialize(rigid_sweeps *sweeps, snapshot *state);

static inline const rigid_surface *rigid_sweeps_surface(const rigid_sweeps *sweeps, int index) {
    ASSERT_INDEX(index, sweeps->count);
    return &sweeps->solids->rigid[index].surface.rigid;
}

#endif
