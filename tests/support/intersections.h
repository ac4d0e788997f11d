/* Counts where cloth cuts cloth or an obstacle, from a frame's tensors and with none of the engine's geometry.
 *
 * Touching is not cutting, so triangles that share a corner, or have corners sewn together, count only where one
 * really passes through the other. In 2D the pieces are a strip's segments. */
#ifndef SUPPORT_INTERSECTIONS_H
#define SUPPORT_INTERSECTIONS_H

#include "support/trial.h"

typedef struct {
    int within;    /* pairs of one cloth's triangles, where an edge of one passes through the other */
    int between;   /* the same, of two cloths */
    int obstacles; /* triangles that reach into a box, sphere or cylinder; pairs with a mesh's; cloths inside a mesh */
} intersections;

intersections intersections_count(trial *run);

/* All three kinds together. */
int intersections_total(trial *run);

/* Runs on to `seconds`, and gives the greatest total of any frame from this one on. */
int intersections_worst(trial *run, double seconds);

#endif
