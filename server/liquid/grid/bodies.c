#include "liquid/grid/bodies.h"

void bodies_free(liquid_bodies *found) {
    list_free(&found->bodies);
    list_free(&found->parts);
    list_free(&found->unvisited);
    list_free(&found->of_cell);
}

bool bodies_begin(liquid_bodies *found, const liquid_grid *grid) {
    const int lines = grid_line_count(grid);
    found->bodies.count = found->parts.count = 0;
    if (!list_renew(&found->unvisited, lines) || !list_renew(&found->of_cell, lines * LANES)) return false;
    for (int line = 0; line < lines; line++) found->unvisited.at[line] = grid->lines.at[line].liquid;
    return true;
}

/* Adds to the newest body those of some cells that are in none, and all that are joined to them within their line.
 * False if memory ran out. */
static bool visit(liquid_bodies *found, const liquid_grid *grid, int line, unsigned cells) {
    const unsigned unvisited = found->unvisited.at[line];
    cells &= unvisited;
    if (!cells) return true;
    const grid_line *own = &grid->lines.at[line];
    for (unsigned before = 0; before != cells;) {
        before = cells;
        cells |=
            unvisited & ((cells & grid_joined(own, SIDE_X_LOW)) >> 1 | (cells & grid_joined(own, SIDE_X_HIGH)) << 1);
    }
    found->unvisited.at[line] &= ~cells;
    for (unsigned rest = cells; rest; rest &= rest - 1)
        found->of_cell.at[line * LANES + __builtin_ctz(rest)] = found->bodies.count;
    return list_push(&found->parts, ((body_part){line, (uint8_t)cells}));
}

int bodies_find(liquid_bodies *found, const liquid_grid *grid, int cell) {
    ASSERT(grid_is_liquid(grid, cell));
    if (bodies_known(found, grid, cell) >= 0) return found->of_cell.at[cell];
    liquid_body body = {.first = found->parts.count, .is_confined = true};
    if (!visit(found, grid, cell / LANES, 1U << grid_lane_of(cell))) return -1;
    for (body.end = body.first; body.end < found->parts.count; body.end++) {
        const body_part from = found->parts.at[body.end];
        const grid_line *line = &grid->lines.at[from.line];
        body.touches_prescribed |= from.cells & grid_touching(grid, line);
        for (int side = 0; side < 2 * grid->box.dimensions; side++) {
            const unsigned closed = line->blocked[side] | grid_walled(grid, line, side);
            body.is_confined &=
                !(from.cells & (~(grid_beside_liquid(grid, line, side) | closed) | line->separating[side]));
            if (!visit(found, grid, line->next[side],
                       line_bits_beside(side ^ 1, 0, from.cells & grid_joined(line, side))))
                return -1;
        }
    }
    return list_push(&found->bodies, body) ? found->bodies.count - 1 : -1;
}
