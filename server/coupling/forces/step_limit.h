/* The limit that the coupling puts on the step.
 *
 * The pressure solve expects a solid to push back as it did a step ago (coupled_nodes.h). So when the restoring force
 * rises by ΔR, liquid sinks into the surface by ΔR Δt² / M̃, and the density projection has to find it room again. The
 * step is shortened while R / M̃ changes quickly, until
 *
 *     | a − ā | Δt²  <  DEEPEST_SINKING x h
 *
 * where a is the mean of |R| / M̃ over the coupled faces, and ā follows it slowly. A step that changed in time with a
 * bounce would pump that bounce, so | a − ā | is held at its last peak, which fades. */
#ifndef COUPLING_FORCES_STEP_LIMIT_H
#define COUPLING_FORCES_STEP_LIMIT_H

#include "coupling/forces/face_rows.h"

/* All of it is a warm start. Start it zeroed. */
typedef struct {
    float settled, peak; /* m/s²: ā, and that of | a − ā | */
    bool has_stepped;
} step_limit;

/* Once R is known. */
void step_limit_measure(step_limit *limit, const face_rows *rows, const coupled_nodes *nodes,
                        const liquid_params *params, float dt);

/* s: the longest that the next step may be, given the usual one. */
double step_limit_apply(const step_limit *limit, const liquid_params *params, double usual);

#endif
