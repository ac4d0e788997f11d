/* Surface tension. This finds the curvature κ of the free surface, and the pressure projection then holds p = σ κ
 * there. It is mostly the divergence of the normals of a smoothed volume fraction (Brackbill, Kothe and Zemach
 * 1992):
 *
 *     n = −∇c / |∇c|,      κ h = (1 − β) div n + β K (1/2 − c)
 *
 *     c   the volume fraction φ, rescaled to ignore the particles' noise, and smoothed to a variance of 1 cell²
 *     β   THRESHOLD_SHARE         K   CURVATURE_PER_FRACTION         lengths are in cells
 *
 * Smoothing hides short ripples from the normals, and with the first term alone they would grow. The second measures
 * how far the free surface stands out from the smoothed one, which resists ripples of every length (Merriman, Bence
 * and Osher 1992). Walls and blocked faces mirror c, so the liquid meets every boundary at a right angle. */
#ifndef LIQUID_TENSION_TENSION_H
#define LIQUID_TENSION_TENSION_H

#include "liquid/grid/grid.h"

/* The cells of grid that the smoothing and the normals need, beyond those that particles touch. */
enum { TENSION_HALO = 3 };

/* By line of the grid. It holds c and n from tension_find_curvature until tension_attract_subgrid. */
typedef struct {
    LIST(wide) smoothed;
    LIST(wide) normal[3];
} tension_scratch;

void tension_scratch_free(tension_scratch *scratch);

/* False if memory ran out.
 *
 * Reads: each line's `fraction` and boundaries. Writes: each line's `curvature`. */
bool tension_find_curvature(liquid_grid *grid, tension_scratch *scratch, const compute *cpu);

/* The pressure cannot reach sub-grid particles just outside the free surface. This moves them towards it, along −n.
 *
 * Reads: the particles' positions and flags. Writes: their targets. */
void tension_attract_subgrid(const liquid_params *params, const liquid_step *step, const liquid_grid *grid,
                             const tension_scratch *scratch, particles *all);

/* ---- Kernels, over the grid's lines ---- */

typedef struct {
    liquid_grid *grid;
    wide *fraction; /* c, as far as it has been smoothed */
    wide *smoother; /* the output of tension_smooth */
    wide *normal[3];
    int axis; /* for tension_smooth */
} tension_pass;

KERNEL_DECLARE(tension_rescale_fraction);
KERNEL_DECLARE(tension_smooth); /* by the weights 1/4, 1/2 and 1/4 */
KERNEL_DECLARE(tension_find_normals);
KERNEL_DECLARE(tension_write_curvature);

#endif
