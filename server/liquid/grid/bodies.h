/* A *body* of liquid is a set of liquid cells that open faces join. They are found on demand, by a flood from a cell.
 *
 * Reads: each line's `liquid`, `separating` and boundaries. Writes: only its own arrays, which last for one step. */
#ifndef LIQUID_GRID_BODIES_H
#define LIQUID_GRID_BODIES_H

#include "liquid/grid/grid.h"

/* Some of a body's cells, in one line. */
typedef struct {
    int32_t line;
    uint8_t cells;
} body_part;

typedef struct {
    int first, end;          /* its parts */
    bool is_confined;        /* it has no free surface, and separates from no boundary */
    bool touches_prescribed; /* a wall, or a boundary that it cannot move */
} liquid_body;

/* Start it zeroed. */
typedef struct {
    LIST(liquid_body) bodies;
    LIST(body_part) parts;
    LIST(uint8_t) unvisited; /* by line, a bit for each liquid cell that is in no body yet */
    LIST(int32_t) of_cell;   /* only for the others */
} liquid_bodies;

void bodies_free(liquid_bodies *found);

/* Forgets the bodies that were found. False if memory ran out. */
bool bodies_begin(liquid_bodies *found, const liquid_grid *grid);

/* The number of a liquid cell's body, or -1 if memory ran out. */
int bodies_find(liquid_bodies *found, const liquid_grid *grid, int cell);

/* The same without a search: -1 unless the cell is liquid, and its body has been found. */
INLINE int bodies_known(const liquid_bodies *found, const liquid_grid *grid, int cell) {
    const unsigned visited = grid_line_of(grid, cell)->liquid & ~found->unvisited.at[cell / LANES];
    return visited >> grid_lane_of(cell) & 1 ? found->of_cell.at[cell] : -1;
}

#endif
