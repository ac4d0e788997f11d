/* Rigid surfaces on the liquid's grid, as cut cells. A face with the aperture A carries the flux
 *
 *     A u  +  (1 − A) v
 *
 * for the liquid's velocity u and the surface's v. These solids have no degrees of freedom, so v is a known term of the
 * pressure's equation. cut_loads.h has its transpose, the load on the solid.
 *
 * Reads: the rigid surfaces; the particles' sums on the grid, and its last pressure. Writes: the grid's cut lines,
 * blocked faces and volume fractions. */
#ifndef COUPLING_BOUNDARY_CUT_CELLS_H
#define COUPLING_BOUNDARY_CUT_CELLS_H

#include "coupling/boundary/cut_geometry.h"
#include "liquid/friction/boundary_layer.h"

/* One of the grid's cut lines. */
typedef struct {
    int32_t line;   /* of the grid */
    int32_t cached; /* in `cache` */
    /* A bit for each cell whose volume fraction waits for its neighbours': before this round of giving it, and by now.
     */
    uint8_t lacked, lacks;
} cut_reference;

typedef struct {
    /* Every line that has been both on the grid and near a surface. It is not saved, since it can be worked out again.
     */
    line_map cache_map;
    LIST(cut_geometry) cache;
    LIST(cut_reference) lines; /* for one step; numbered as the grid's cut lines are, from 1 */
} cut_cells;

/* False if memory ran out. Free them either way. */
bool cut_cells_init(cut_cells *cuts, const domain *box);
void cut_cells_free(cut_cells *cuts);

/* After an edit has changed the motion of a rigid solid. */
void cut_cells_forget(cut_cells *cuts);

/* On the empty grid: sets the apertures, and blocks faces. False if memory ran out, or the host has stopped. */
bool cut_cells_place(cut_cells *cuts, const rigid_surfaces *rigid, liquid_grid *grid, const compute *cpu);

/* After the transfer to the grid: gives the faces the surfaces' velocity, and corrects the volume fraction of cells
 * that a surface hides particles from. */
void cut_cells_prescribe(cut_cells *cuts, const rigid_surfaces *rigid, const liquid_params *params,
                         const liquid_step *step, const friction_scratch *friction, liquid_grid *grid);

/* After that, and after the friction: lets the liquid on blocked faces slide along the true surfaces. */
void cut_cells_slide(cut_cells *cuts, const rigid_surfaces *rigid, const liquid_params *params, const liquid_step *step,
                     liquid_grid *grid);

/* After the pressure. A face's velocity is that of its open part, but particles take it across the whole face. Beside a
 * rim they would then carry more through a hole than the grid does. This takes the rest off their displacement. */
void cut_cells_hold_at_rims(const cut_cells *cuts, float dt_over_cell, liquid_grid *grid);

/* The cells of the line at any place, on the grid or not. They last until the next call. NULL if memory ran out. */
const cut_cell *cut_cells_at(cut_cells *cuts, const rigid_surfaces *rigid, const line_place *place);

/* The cells of one of the grid's cut lines. */
INLINE const cut_cell *cut_cells_of(const cut_cells *cuts, int cut) {
    ASSERT(cut > 0 && cut < cuts->lines.count);
    return cuts->cache.at[cuts->lines.at[cut].cached].cells;
}

#endif
