/* Implicit viscosity with the whole stress tensor, as the least of an energy (Batty and Bridson 2008). Stress is only
 * counted inside the liquid, so the surface is free of it and a thread can turn, fold and coil.
 *
 * The unknown is the change of each cell's low faces. Each component is a block with a multigrid of its own. */
#ifndef LIQUID_VISCOSITY_H
#define LIQUID_VISCOSITY_H

#include "liquid/grid/grid.h"
#include "liquid/solver.h"

/* By axis: of the low face on that axis, of the cell's stretch along it, or of its low edge that runs along it. All
 * stiffnesses are over a full face's mass, and are 0 where the term is not there. */
typedef struct {
    wide velocity[3]; /* m/s, before the change */
    wide mass[3];
    wide grip[3];                    /* stiffness against walls and obstacles */
    wide nozzle, nozzle_velocity[3]; /* 1 in the cells of a running source; m/s */
    wide give[3];                    /* the velocity that its blocked faces gain for each unit of its pull */
    wide stretching[3], swelling, shearing[3];
    wide stress[3], shear[3], bulk_stress; /* scratch */
    int32_t line;                          /* of the grid */
    uint8_t unknown[3];                    /* a bit for each cell: the face is open and has liquid on a side */
    uint8_t sheared[3];                    /* and is not buried */
} viscous_line;

typedef struct {
    int dimensions;
    solver blocks[3];
    LIST(viscous_line) lines; /* numbered as the blocks' are */
} viscosity;

bool viscosity_init(viscosity *thick, const domain *box);

/* Accepts one that is zeroed. */
void viscosity_free(viscosity *thick);

/* Makes a line for each of the grid's, with no nozzle and no give. False if memory ran out. */
bool viscosity_lay_out(viscosity *thick, const liquid_grid *grid, const compute *cpu);

/* Grips the liquid in a cell, at a velocity, and leaves it free to swell. */
void viscosity_set_nozzle(viscosity *thick, const liquid_grid *grid, int cell, vec3 velocity);

/* Lets a blocked face of a cell give way to its stress. The caller then moves the face. */
void viscosity_add_give(viscosity *thick, const liquid_grid *grid, int cell, int axis, float give);

/* Changes the velocity of the grid's liquid cells, and writes its cut lines' traction. `diffusion` is kinematic
 * viscosity x dt / cell², and `speed` is a typical one, in m/s. Returns the iterations. */
int viscosity_apply(viscosity *thick, liquid_grid *grid, float diffusion, float speed, const compute *cpu);

/* Afterwards: the momentum with which a cell pulled its faces on an axis inwards, over a full cell's mass. */
float viscosity_pull(viscosity *thick, const liquid_grid *grid, int cell, int axis);

/* ---- Kernels, over `lines`, in order ---- */

typedef struct {
    viscosity *thick;
    liquid_grid *grid;
    const compute *cpu;
    float diffusion;
    const wide *change[3]; /* that stresses are found for; NULL beyond the scene's dimensions */
    bool with_velocity;    /* they are those of the velocity with the change, and not of the change alone */
} viscosity_pass;

KERNEL_DECLARE(viscosity_weigh_faces);
KERNEL_DECLARE(viscosity_weigh_stresses);
KERNEL_DECLARE(viscosity_precondition);
KERNEL_DECLARE(viscosity_find_stresses);
KERNEL_DECLARE(viscosity_find_wanted);
KERNEL_DECLARE(viscosity_multiply); /* leaves the dot product in the first block's partials */
KERNEL_DECLARE(viscosity_finish);

/* A source holds the thread that hangs from it, as a nozzle would, with this much grip. */
#define NOZZLE_GRIP 20.0F

/* The lines round one. */
INLINE const int32_t *viscosity_next(const viscosity *thick, int index) {
    return thick->blocks[0].grids.levels[0].family.at[index].next;
}

/* A field of the viscous_line on one side, for each cell of line `index`. */
#define VISCOUS_BESIDE(thick, index, side, field) \
    line_beside(side, (thick)->lines.at[index].field, (thick)->lines.at[viscosity_next(thick, index)[side]].field)

#define VISCOUS_BITS_BESIDE(thick, index, side, field) \
    line_bits_beside(side, (thick)->lines.at[index].field, (thick)->lines.at[viscosity_next(thick, index)[side]].field)

#endif
