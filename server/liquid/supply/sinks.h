/* Sinks. A particle is drained if its path meets a sink, however fast it goes. So is a film that lies on a part of a
 * wall or a prescribed boundary that a sink covers.
 *
 * That alone would not drain a pool. The grid cannot resolve a void that is much thinner than a cell, and no flow runs
 * into a wall. So a sink under liquid is also metered: in each step it takes the particles that are nearest to it, and
 * never through a boundary, until it has had
 *
 *     floor(Q Δt / particle volume + ξ)
 *
 * for the flow Q of sink_opening.h. ξ runs evenly through [0, 1) over the steps, so the mean is exact and no
 * remainder has to be saved. */
#ifndef LIQUID_SUPPLY_SINKS_H
#define LIQUID_SUPPLY_SINKS_H

#include "liquid/supply/sink_opening.h"

typedef struct {
    LIST(sink_opening) openings; /* by sink */
} sinks_scratch;

void sinks_scratch_free(sinks_scratch *scratch);

/* False if memory ran out. If the host stops it, the work is left undone, and the sort that follows fails.
 *
 * Reads: the grid's pressure and velocities, and the particles' paths and flags. Writes: PARTICLE_GONE, as the
 * target of each particle that is drained. */
bool sinks_drain(const liquid_params *params, const liquid_step *step, const liquid_grid *grid,
                 const sealed_surplus *surplus, particles *all, sinks_scratch *scratch);

#endif
