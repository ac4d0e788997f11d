/* Blurs fields on the cells. A round replaces each value, along each axis in turn, by
 *
 *     f + (f below − f) / 4 + (f above − f) / 4
 *
 * and so adds half a cell² of variance. Nothing passes a closed face (grid_open), and absent cells hold 0. */
#ifndef LIQUID_GRID_BLUR_H
#define LIQUID_GRID_BLUR_H

#include "liquid/grid/grid.h"

/* A value for each cell, by line of the grid. */
typedef LIST(wide) cell_field;

enum { BLUR_MOST_FIELDS = 5 };

/* What a blur needs of a grid_line. It is copied, since the many passes would otherwise fetch the whole grid. */
typedef struct {
    int32_t next[SIDES];
    uint8_t open[SIDES];
} blur_line;

/* Start it zeroed. */
typedef struct {
    int dimensions;
    LIST(blur_line) lines;
    cell_field spare[BLUR_MOST_FIELDS];
} blur_scratch;

void blur_free(blur_scratch *blur);

/* Takes the grid's faces as they now are. False if memory ran out. */
bool blur_lay_out(blur_scratch *blur, const liquid_grid *grid);

/* Blurs `count` fields by so many rounds. A field may be left in another array, which it has traded with the scratch.
 * It ends early if the host has stopped. */
void blur_fields(blur_scratch *blur, cell_field *const fields[], int count, int rounds, const compute *cpu);

/* The rise of a field from a line's cells to those on one side; 0 where the face is closed. */
INLINE wide blur_rise(const blur_scratch *blur, const wide *field, int index, int side) {
    const blur_line *line = &blur->lines.at[index];
    return wide_keep(wide_mask(line->open[side]),
                     line_beside(side, field[index], field[line->next[side]]) - field[index]);
}

/* ---- The kernel, over the grid's lines ---- */

typedef struct {
    const blur_scratch *blur;
    wide *from[BLUR_MOST_FIELDS], *to[BLUR_MOST_FIELDS];
    int count, axis;
} blur_pass;

KERNEL_DECLARE(blur_along_axis);

#endif
