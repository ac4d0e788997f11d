/* Makes a solid stream of a tap whose flow does not fill it.
 *
 * Particles that were born all over such a source would fall as a mist of its whole width. Real liquid holds together,
 * and leaves with the cross-section Q / V. A slow tap narrows to that within a cell, where the grid cannot follow. So
 * the places of birth are drawn in towards the stream's axis, until the flow fills them:
 *
 *     f₁ f₂  =  Q / (|V| A)          V  =  v + g τ          τ  =  L / (|v| + √(v² + g L))
 *
 *     Q   the rate                   A   the source's cross-section, as an ellipse of its two widths
 *     v   the source's velocity      L   its length along the stream
 *     f   the factor by which a width shrinks; a 2D source has only one
 *     τ   the time that liquid takes to fall from the source's middle to its mouth
 *
 * Particles that start at different heights overtake each other, and bunch into beads. So they also start at the mouth,
 * with the velocity V: wholly so if the flow fills half of A or less.
 *
 * A viscous liquid does not fall inside a source, which grips it (viscosity.h). If the grid can carry the stream that
 * hangs from there, the source *holds* sub-grid particles to v as well, until it has filled. Then τ is 0, and
 * particles start at all heights.
 *
 * Surface tension gathers liquid only over a few times the spacing of drips under a wet ceiling, 2π √(2σ / ρg). A
 * greater width is left as it is. So a slot gives a curtain, and a wide source gives rain. */
#ifndef LIQUID_SUPPLY_NOZZLE_H
#define LIQUID_SUPPLY_NOZZLE_H

#include "liquid/grid/grid.h"
#include "liquid/supply/emitter.h"

/* Points and vectors are at rest (emitter.h). */
typedef struct {
    double centre[3];        /* m */
    double directions[3][3]; /* unit: two across the stream, of which the first is 0 in 2D, and one along it */
    double shrinkage[3];     /* 1 − f, along those */
    double travel[3];        /* m, from the middle towards the mouth */
    double gain[3];          /* m/s, on that way */
    bool holds;              /* sub-grid particles inside the source keep its velocity */
    bool gathers;            /* it moves places of birth; it does not while the source's middle is in liquid */
} nozzle;

/* Reads: the grid's `liquid`. */
nozzle nozzle_of(const emitter *source, const pose *at, const liquid_grid *grid);

/* Whether all its particles start at its mouth. It then neither grips liquid nor drives it out. */
static inline bool nozzle_is_bypassed(const nozzle *tap) { return tap->shrinkage[2] == 1; }

/* Writes the place in the stream that stands for a point of the source. */
void nozzle_gather(const nozzle *tap, const double point[3], double gathered[3]);

#endif
