/* The constraint on a closed volume (solid/volume_rows.h). After a substep's kick, and before its contacts, each row
 * gives its nodes the impulse b λ:
 *
 *     W λ  =  Q  +  d  +  β e / δt  −  Σ b · v          W  =  Σ b · (M + s D)⁻¹ b
 *
 *     e       the volume by which the row is behind, of which the share β is made up
 *     d       the rate that contacts took off in the last substep, as a floor does under a bag
 *     M + s D the nodes' masses with their dashpots, as in the kick (integrator.h)
 *
 * Reads: the nodes' positions, masses and dashpots. Writes: their velocities and reactions, and the rows' progress. */
#ifndef DYNAMICS_ROWS_VOLUME_CONSTRAINT_H
#define DYNAMICS_ROWS_VOLUME_CONSTRAINT_H

#include "solid/solid.h"

/* Measures each volume where the nodes are now. */
void volumes_begin_step(solid_set *solids);

/* An interval may be taken several times. Each attempt starts from where the last interval ended. */
void volumes_begin_attempt(volume_rows *volumes);
void volumes_end_interval(volume_rows *volumes);

/* For a substep of this length, in seconds. */
void volume_constrain(const solid_set *solids, volume_row *row, float length);

#endif
