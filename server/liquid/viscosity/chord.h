/* The part of a straight step's strain that a rigid turn has too, and that viscosity must not resist: (Δt / 2) sym(∇u)²
 * (grid/velocity_gradient.h). It is found from the velocity before the pressure. After that, tar has the strain of a
 * liquid with no viscosity, whose square would be far too great. */
#ifndef LIQUID_VISCOSITY_CHORD_H
#define LIQUID_VISCOSITY_CHORD_H

#include "liquid/grid/grid.h"

/* m/s, at the centres, and 0 in air. An index is the axis of a normal strain, or the one that a shear is about. */
typedef struct {
    wide normal[3], shear[3];
} chord_strain;

typedef struct {
    const liquid_grid *grid;
    float dt_over_cell;    /* s/m */
    chord_strain *strains; /* by line of the grid */
} chord_pass;

/* Over the grid's lines, after classify_cells. Reads: each line's `velocity`, `liquid` and boundaries. */
KERNEL_DECLARE(chord_find_strains);

/* m/s: the mean shear about an axis of the liquid cells beside a line's low edges. Of those four, the one that is
 * across from the line's own is left out. */
INLINE wide chord_shear_at_edge(const liquid_grid *grid, const chord_strain *strains, int index, int axis) {
    const grid_line *line = &grid->lines.at[index];
    wide sum = strains[index].shear[axis], count = wide_keep(wide_mask(line->liquid), wide_splat(1));
    UNROLLED for (int turn = 1; turn < 3; turn++) {
        const int side = 2 * ((axis + turn) % 3), beyond = line->next[side];
        sum += line_beside(side, strains[index].shear[axis], strains[beyond].shear[axis]);
        count +=
            wide_keep(wide_mask(line_bits_beside(side, line->liquid, grid->lines.at[beyond].liquid)), wide_splat(1));
    }
    return sum / wide_max(count, wide_splat(1));
}

#endif
