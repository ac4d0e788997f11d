/* The weight that the pressure misses in a column of liquid that stands on a coupled face, with air over it.
 *
 * To the pressure every liquid cell is full, and the column ends at the free surface that φ shows. That depth is only
 * right to about a fifth of a cell, which is much of a thin pond. The particles' own mass is known exactly. So the
 * face of a short column also bears the weight of the difference, along its axis:
 *
 *     F  =  g Δm                    Δm  =  Σ μ  −  ρh³ l
 *
 *     Σ   over the column's liquid cells, and the air cell that ends it
 *     μ   the mass of a cell's particles, kg, with those of the cell that the surface hides under it (to_grid.h)
 *     l   the depth that the pressure has, from the surface to the free surface, in cells
 *
 * A positive Δm is also a dashpot, for its inertia, as at a shore.
 *
 * A particle's mass is shared among the columns round it by its bilinear weights. Its share in columns that have no
 * liquid cell is left to particles/landings.h.
 *
 * Reads: the coupled faces; the grid's `fraction` and `liquid`, and the particles' sums. Writes: the
 * sub-grid loads. */
#ifndef COUPLING_FORCES_COLUMN_WEIGHT_H
#define COUPLING_FORCES_COLUMN_WEIGHT_H

#include "coupling/forces/face_rows.h"

/* After the pressure, and before the transfer to the particles: adds Jᵀ F to `loads`, which are by node. */
void column_weights_add(face_rows *rows, const blocked_faces *blocked, const liquid_params *params, float dt,
                        const liquid_grid *grid, subgrid_load *loads);

#endif
