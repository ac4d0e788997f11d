/* A solid as an interval began, so that the interval can be taken again.
 *
 * The response to an impact moves nodes, which in a stiff solid stores a great deal of energy. So an interval that has
 * impacts is first rewound, and taken again with contacts for the motion that is then known.
 *
 * Reads, and on a rewind writes: the solid's nodes and pins' rows, and whatever its model keeps. */
#ifndef DYNAMICS_CHECKPOINT_H
#define DYNAMICS_CHECKPOINT_H

#include "solid/solid.h"

/* Scratch for an interval. Start one zeroed. */
typedef struct {
    LIST(uint32_t) arrays; /* the bits of the nodes' arrays that substeps change, one array after another */
    pin_rows rows;
    float last_substep;
} checkpoint;

void checkpoint_free(checkpoint *saved);

/* False if memory ran out. */
bool checkpoint_take(checkpoint *saved, const solid *body);

void checkpoint_rewind(const checkpoint *saved, solid *body, const compute *cpu);

#endif
