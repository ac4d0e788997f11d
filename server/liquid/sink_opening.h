/* The part of a sink's surface that liquid can get at, as it is in one step. */
#ifndef LIQUID_SINK_OPENING_H
#define LIQUID_SINK_OPENING_H

#include "liquid/liquid.h"

/* The pressure and the faces' velocities must be the step's own. */
sink_opening sink_opening_of(const liquid *water, const liquid_boundary *surfaces, const volume *shape);

/* Brings a point of a sink on to the domain's walls, if it is flush with them. False if it is further out. The domain's
 * size is rounded to whole cells, so a sink on a high side as that was typed may be half a cell beyond it. */
static inline bool sink_point_enters(const domain *box, vec3 *point) {
    const vec3 size = domain_size(box);
    if (quad_bits((*point < -2 * LIQUID_FLUSH) | (*point > size + 0.5F + 2 * LIQUID_FLUSH))) return false;
    *point = quad_clamp(*point, vec3_all(0), size);
    return true;
}

#endif
