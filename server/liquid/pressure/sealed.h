/* Sealed regions: connected liquid cells with no free surface and no coupled face that can move, as in a full tank.
 *
 * A region's block of the pressure's matrix is singular. It fixes the pressure only up to a constant, and has a
 * solution only if the right-hand side, which is the net inflow, sums to 0. So, for each region:
 *
 *     a positive mean is subtracted from the right-hand side, which compresses the region evenly;
 *     its highest cell gets 1 on the diagonal. That holds p near 0 there, and a negative mean opens a void. */
#ifndef LIQUID_PRESSURE_SEALED_H
#define LIQUID_PRESSURE_SEALED_H

#include "liquid/grid/inflow.h"
#include "liquid/pcg/multigrid.h"
#include "liquid/pressure/coupled_faces.h"

/* What sealed regions hold or gain beyond their volume. A sink that opens on to one must take at least this. */
typedef struct {
    double flow;         /* m³/s that would have to leave them all in this step */
    LIST(uint8_t) cells; /* by line, a bit for each cell of such a region; valid only if `flow` is positive */
} sealed_surplus;

typedef struct {
    int count; /* of the regions whose equations were changed */
    sealed_surplus surplus;
    /* Scratch for the flood fill. */
    LIST(uint8_t) unvisited;  /* by line, a bit for each liquid cell */
    LIST(line_cells) visited; /* by the present fill, in order; it is also the queue */
} sealed_regions;

void sealed_regions_free(sealed_regions *regions);

typedef struct {
    const liquid_params *params;
    const liquid_step *step;
    const liquid_grid *grid;
    const liquid_inflow *inflow;
    const coupled_faces *coupled;
    int particle_count;
} sealed_input;

/* Call it between assembling the pressure's system and solving it. It fails if a source or a boundary has compressed
 * a region too far.
 *
 * Writes: `regions`, and the matrix and right-hand side of `system`. */
drench_status sealed_make_solvable(const sealed_input *input, sealed_regions *regions, multigrid_level *system,
                                   fault *why);

#endif
