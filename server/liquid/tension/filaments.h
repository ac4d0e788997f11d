/* Filaments: threads, sheets and drops in flight that are too thin for the grid.
 *
 * Release. One that is about a cell across makes a liquid cell here and there, as it crosses the centres. Each such
 * cell would give one velocity to all the particles round it, and a curvature that is only noise, so the filament would
 * wander and break into beads. So a cell is liquid only within two cells of one that is nearly full, or that lies on a
 * boundary. A viscous liquid that is slower than a cell in a fall time keeps all its cells: it hangs, and only the grid
 * can hold it up.
 *
 * Narrowing. The pressure keeps the volume of the liquid cells, so a jet narrows as it speeds up. Particles that fell
 * freely would keep the width at which the grid let go of them, and thin out into a mist. So each falling one is
 * displaced towards the middle of those round it, square to their flight, as incompressibility asks:
 *
 *     Δx  =  r  C ε Δt / (dimensions − 1)
 *
 *     r   the way from the particle to their weighted mean, less its part along their mean velocity
 *     ε   their rate of stretching along that velocity, by least squares; 0 if they are not stretching
 *     C   the share of their velocities' variance that ε explains, which is 1 in a stream and near 0 in a splash
 *
 * No velocity changes. Particles that fall side by side at one speed have ε = 0, and keep their parabolas.
 */
#ifndef LIQUID_TENSION_FILAMENTS_H
#define LIQUID_TENSION_FILAMENTS_H

#include "liquid/grid/grid.h"

/* The sub-grid particles of one cube, which no boundary is near. */
typedef struct {
    int32_t first, end;
    int32_t cell; /* at the cube's lowest corner */
} filament_run;

/* A bit for each cell of a line. */
typedef struct {
    uint8_t body;      /* it is nearly full, or is over half full and on a boundary */
    uint8_t over_half; /* φ is over GRID_LIQUID_FRACTION */
} filament_marks;

/* Start it zeroed. */
typedef struct {
    LIST(filament_marks) marks; /* by line */
    LIST(filament_run) runs;    /* run 0 stands for none */
    LIST(int32_t) run_at;       /* by cell of the grid */
} filament_scratch;

void filament_scratch_free(filament_scratch *scratch);

/* Before classify_cells. False if memory ran out.
 *
 * Reads: each line's boundaries, and the particles' sums. Writes: its `fraction`, which it cuts to GRID_LIQUID_FRACTION
 * in the cells that it releases. */
bool filaments_release_cells(const liquid_params *params, liquid_grid *grid, filament_scratch *scratch,
                             const compute *cpu);

/* After the transfer to the particles. False if memory ran out, or the host stopped it.
 *
 * Reads: the particles' positions, velocities and flags, and the grid's boundaries. Writes: their targets. */
bool filaments_narrow(const liquid_params *params, const liquid_step *step, const liquid_grid *grid, particles *all,
                      filament_scratch *scratch);

#endif
