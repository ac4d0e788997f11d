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
 * remainder has to be saved.
 *
 * The void that this leaves starts the flow. Whenever it closed, the pressure would stop that flow dead, and the pool
 * would hammer. So the pressure lets the cells at the opening swallow what is already arriving, up to Q. It never
 * sucks, so it cannot overshoot. The viscosity solve allows no such loss of volume, and viscous flow does not hammer.
 */
#ifndef LIQUID_SUPPLY_SINKS_H
#define LIQUID_SUPPLY_SINKS_H

#include "liquid/supply/sink_opening.h"

/* A liquid cell at an opening. */
typedef struct {
    vec3 towards; /* unit: to the sink */
    int32_t cell;
    float weight;
} sink_cell;

typedef struct {
    LIST(sink_opening) openings; /* by sink */
    LIST(float) swallowed;       /* by sink, m³/s: what the pressure has let it have in this step */
    LIST(sink_cell) cells;       /* of the sink in hand */
} sinks_scratch;

void sinks_scratch_free(sinks_scratch *scratch);

/* Before the pressure. False if memory ran out, or the host stopped it.
 *
 * Reads: the grid's velocities and last pressure. Writes: each line's `chord_divergence`, from which it takes what a
 * cell swallows, and the `displacement` of faces that a flush sink lies on. */
bool sinks_swallow(const liquid_params *params, const liquid_step *step, liquid_grid *grid, sinks_scratch *scratch);

/* After sinks_swallow and the pressure. False if memory ran out. If the host stops it, the work is left undone, and the
 * sort that follows fails.
 *
 * Reads: the grid's pressure and velocities, and the particles' paths and flags. Writes: PARTICLE_GONE, as the
 * target of each particle that is drained. */
bool sinks_drain(const liquid_params *params, const liquid_step *step, const liquid_grid *grid,
                 const sealed_surplus *surplus, particles *all, sinks_scratch *scratch);

#endif
