/* The part of a sink's surface that liquid can reach in one step, and the flow that Torricelli's law gives through
 * it:
 *
 *     v = √(2 (p / ρ + u² / 2 + g · Δx)),      Q = Σ sides  S (√(b² + v̄²) − b)
 *
 *     p, u   the pressure of a liquid cell in front of the opening, and its speed towards it
 *     Δx     from that cell to the opening
 *     S      the open area under liquid, on one side      v̄   the mean of v over it
 *     b      m/s: creeping flow at the speed v loses the head b v, in J/kg
 *
 * The area is measured by a lattice of rays from each of the six sides. A patch dS with the normal n shows |nₐ| dS
 * to the rays along the axis a, and Σ nₐ² = 1. So rays that are weighted by |nₐ| add up to the area. The lattice
 * moves from step to step, so that on average it misses nothing, however thin. */
#ifndef LIQUID_SUPPLY_SINK_OPENING_H
#define LIQUID_SUPPLY_SINK_OPENING_H

#include "liquid/pressure/sealed.h"

typedef struct {
    double flow; /* m³/s: Q, or the surplus of a sealed region that it drains if that is more */
    /* The shells that lie flush on the whole of one of its sides. The sink is a drain in those, and any more cover
     * it. */
    int own_shells;
} sink_opening;

/* `swallowed` is the flow, in m³/s, that the pressure has already let it have, and that `surplus` therefore lacks.
 *
 * Reads: the grid's pressure and face velocities. */
sink_opening sink_opening_of(const liquid_params *params, const liquid_step *step, const liquid_grid *grid,
                             const sealed_surplus *surplus, double swallowed, const volume *shape);

/* A step's place in the sequences that sinks draw on. It rises by 1 with each of equal steps. Unlike the step's number,
 * it is the same in a run that has been taken up from a frame. */
static inline uint64_t sink_sequence_index(const liquid_step *step) {
    return (uint64_t)fmin(round(step->time / step->dt), 0x1p62);
}

/* Moves a point of a sink on to the domain's side, if it is flush with that. False if it is further out. The
 * domain's size is rounded to whole cells, so a sink that the scene puts on a high side may be half a cell beyond
 * it. */
static inline bool sink_clamp_to_domain(const domain *box, vec3 *point) {
    const vec3 size = domain_size(box);
    if (quad_bits((*point < -2 * LIQUID_FLUSH) | (*point > size + 0.5F + 2 * LIQUID_FLUSH))) return false;
    *point = quad_clamp(*point, vec3_all(0), size);
    return true;
}

#endif
