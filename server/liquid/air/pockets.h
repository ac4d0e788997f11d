/* Pockets: the air in each closed region (regions.h), which keeps its amount and follows Boyle's law.
 *
 *     P V = N
 *
 *     P   absolute pressure, Pa      V   volume, cells      N   amount, Pa cells
 *
 * Regions are found anew in every step. Each takes its P and N from what was in its cells a step ago (Goldade,
 * Aanjaneya and Batty 2020), so a pocket may split, merge, escape or be pinched off from the atmosphere. A region that
 * opens inside liquid has no air. It starts at that liquid's pressure, and becomes a vacuum if it cannot close.
 *
 * Air is stiff: 1 % of V is 10 cm of water. The V that is measured from the particles is far rougher than that, so P
 * follows the flow through the region's faces instead (pressure/pocket_term.h). What the two drift apart by is mended
 * slowly. */
#ifndef LIQUID_AIR_POCKETS_H
#define LIQUID_AIR_POCKETS_H

#include "liquid/air/regions.h"

typedef struct {
    double pressure; /* Pa, absolute: P */
    double amount;   /* Pa cells: N */
    double volume;   /* cells: V, as measured */
    double missing;  /* cells: N / P − V, within a limit. It is for one step, and is not saved. */
} air_pocket;

/* Some of a pocket's cells, as in air_part. */
typedef struct {
    line_place place;
    int32_t pocket;
    uint8_t cells, swept;
} pocket_cells;

/* Lasting. From pockets_carry_over on, they are numbered as the step's regions are. */
typedef struct {
    LIST(air_pocket) pockets;
    LIST(pocket_cells) cells;
} trapped_air;

/* What a region is made of. */
typedef struct {
    double amount;          /* Pa cells */
    double pressure_sum;    /* Pa, over the cells that held air */
    double liquid_pressure; /* Pa, summed over its faces */
    int air_cells;
    int atmosphere_cells; /* those of them that were in no pocket */
    int faces;
} pocket_sums;

typedef struct {
    LIST(pocket_sums) sums;  /* by region */
    LIST(int32_t) remaining; /* by the last step's pocket: how many of its cells still hold air */
    LIST(uint8_t) in_pocket; /* by line: a bit for each cell of a region that one of those had */
} pockets_scratch;

void trapped_air_free(trapped_air *air);
void pockets_scratch_free(pockets_scratch *scratch);

/* Once the boundaries are on a new grid. Writes: the last step's pressure of each pocket, as the `pressure` of its
 * cells, and as the `air_pressure` of those and their neighbours; and `was_pocket`. */
void pockets_restore(const liquid_params *params, const trapped_air *air, liquid_grid *grid);

/* Gives each region a pocket, in place of the last step's. False if memory ran out.
 *
 * Reads: each line's `liquid` and last `pressure`. Writes: `air`, and each line's `air_pressure`. */
bool pockets_carry_over(const liquid_params *params, const air_regions *found, liquid_grid *grid, trapped_air *air,
                        pockets_scratch *scratch);

/* J: the work that the pockets would do in coming to the atmosphere's pressure P₀, Σ N ln(P / P₀) + (P₀ − P) V. */
double pockets_energy(const liquid_params *params, const trapped_air *air);

/* Pa: the pressure in a cell, if a pocket has it, and otherwise 0. */
double pockets_pressure_at(const liquid_params *params, const trapped_air *air, quad_int cell);

#endif
