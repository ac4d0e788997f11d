/* The scratch of the viscosity solve. viscosity.h has its equation and symbols. */
#ifndef LIQUID_VISCOSITY_SYSTEM_H
#define LIQUID_VISCOSITY_SYSTEM_H

#include "liquid/friction/boundary_layer.h"
#include "liquid/pcg/pcg.h"
#include "liquid/viscosity/chord.h"

/* An index is an axis. It picks the cell's low face on that axis, its normal stress along it, or its low edge that
 * runs along it. A coefficient is 0 where its term is absent. */
typedef struct {
    wide velocity[3];         /* m/s: u* */
    wide mass[3], inertia[3]; /* m and m̂ */
    wide overhang[3];         /* of a cell's section across the axis: the liquid beyond its sides */
    wide fullness;            /* of a thin layer; 1 in any other cell */
    /* 1/cells: Σ 1 / distance to the walls, and to the other boundaries, that motion on the axis slides past. */
    wide wall_nearness[3], boundary_nearness[3];
    wide no_slip[3];                    /* k */
    wide in_source, source_velocity[3]; /* 1 in the cells of a running source; m/s */
    wide compliance[3]; /* c: the velocity that the cell's coupled faces gain for each m/s of its normal stress */
    wide normal_stiffness[3], bulk_stiffness, shear_stiffness[3]; /* N, B and S */
    /* m/s: stresses × Δt / (ρ h), as last found. The normal stress includes the bulk stress. */
    wide normal_stress[3], shear_stress[3], bulk_stress;
    int32_t grid_index; /* its line in the grid */
    uint8_t unknown[3]; /* a bit for each cell: the face is joined, and has liquid on a side */
    uint8_t sheared[3]; /* and it does not lie between two buried cells */
} viscous_line;

typedef struct {
    int dimensions; /* 0 until viscous_system_init */
    pcg blocks[3];
    LIST(viscous_line) lines;  /* numbered as the blocks' lines are */
    LIST(chord_strain) chords; /* by line of the grid, from viscosity_prepare on */
} viscous_system;

bool viscous_system_init(viscous_system *system, const domain *box);

/* Accepts one that is zeroed. */
void viscous_system_free(viscous_system *system);

/* Makes a line for each of the grid's, with no source and no compliance. False if memory ran out. */
bool viscous_system_lay_out(viscous_system *system, const liquid_grid *grid, const compute *cpu);

/* The line for one of the grid's. */
viscous_line *viscous_system_line(viscous_system *system, const liquid_grid *grid, int grid_index);

/* The context of every kernel of the solve. They run over the system's lines. */
typedef struct {
    viscous_system *system;
    liquid_grid *grid;
    const thin_layers *layers; /* by line of the grid */
    const compute *cpu;
    float diffusion;       /* ν */
    const wide *change[3]; /* the δ that stresses are found for; NULL beyond the scene's dimensions */
    bool with_velocity;    /* the stresses are those of u* + δ, and not of δ alone */
} viscous_pass;

/* 1/cells: a source's cell counts in k as a boundary at this inverse distance, so that it holds the filament that
 * hangs from it as a nozzle would. Tuned by eye: with less, the filament's weight pulls it out of the source too fast.
 */
#define SOURCE_NO_SLIP 20.0F

/* The lines round one, by side. */
INLINE const int32_t *viscous_neighbours(const viscous_system *system, int index) {
    return system->blocks[0].preconditioner.levels[0].relatives.at[index].next;
}

/* For each cell of the line `index`, a member of the viscous_line in the cell on one side of it. */
#define VISCOUS_BESIDE(system, index, side, member)     \
    line_beside(side, (system)->lines.at[index].member, \
                (system)->lines.at[viscous_neighbours(system, index)[side]].member)

#define VISCOUS_BITS_BESIDE(system, index, side, member)     \
    line_bits_beside(side, (system)->lines.at[index].member, \
                     (system)->lines.at[viscous_neighbours(system, index)[side]].member)

/* The coefficients of the viscous energy (viscosity.h). The kernels take a viscous_pass, and run in this order. */
KERNEL_DECLARE(viscous_measure_cells);    /* the overhang, the fullness and the nearnesses */
KERNEL_DECLARE(viscous_find_masses);      /* the unknown faces, m, m̂ and u* */
KERNEL_DECLARE(viscous_find_stiffnesses); /* N, S, k and B */
KERNEL_DECLARE(viscous_assemble_blocks);  /* each component's own 7-point part of the matrix, and a first guess of 0 */

/* The viscous stresses of a velocity, and the gradient of the energy that they give (viscosity.h). The kernels take
 * a viscous_pass. Each but the first reads the stresses that the first has found. */
KERNEL_DECLARE(viscous_find_stresses);
KERNEL_DECLARE(viscous_find_rhs); /* minus the gradient at δ = 0 */
KERNEL_DECLARE(viscous_multiply); /* the matrix × `change`; leaves the dot product in the first block's partials */
KERNEL_DECLARE(viscous_apply);    /* writes u, q and the traction to the grid */

#endif
