/* The limit that the coupling puts on the step.
 *
 * The pressure solve expects a solid to push back as it did a step ago (coupled_nodes.h). So when the restoring force
 * rises by ΔR, liquid sinks into the surface by ΔR Δt² / M̃, and a bag that lands would lose much of its volume.
 * Overfull cells swell back slowly. The step is shortened while R / M̃ changes faster than they do, until
 *
 *     | a − ā | Δt²  <  DEEPEST_SINKING x h
 *
 * where a is the mean of |R| / M̃ over the coupled faces, and ā follows it at the rate of that swelling. */
#ifndef COUPLING_FORCES_STEP_LIMIT_H
#define COUPLING_FORCES_STEP_LIMIT_H

#include "coupling/forces/face_rows.h"

/* All of it is a warm start. Start it zeroed. */
typedef struct {
    float acceleration, settled; /* m/s²: a and ā */
    bool has_stepped;
} step_limit;

/* After coupled_nodes_follow_solids. */
void step_limit_measure(step_limit *limit, const face_rows *rows, const coupled_nodes *nodes,
                        const liquid_params *params, float dt);

/* s: the longest that the next step may be, given the usual one. */
double step_limit_apply(const step_limit *limit, const liquid_params *params, double usual);

#endif
