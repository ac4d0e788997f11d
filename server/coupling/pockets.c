/* Gaps between layers of cloth, under water. A cell whose centre lies in one holds too few particles to count as
 * liquid. Taken for air it would be a vacuum, and the whole head of the pool would slam the layers together, again and
 * again as the fold drifted over the grid. So a gap that no air can reach counts as full. */
#include "coupling/coupling.h"

static void mark(const liquid_grid *grid, int cell, bool in_pocket) {
    grid_line *line = grid_line_of(grid, cell);
    line->in_gap = (line->in_gap & ~(1U << grid_lane_of(cell))) | (unsigned)in_pocket << grid_lane_of(cell);
}

static bool is_marked(const liquid_grid *grid, int cell) {
    return grid_line_of(grid, cell)->in_gap >> grid_lane_of(cell) & 1;
}

/* Air on the far side of cloth counts too: two layers that carry a pond do not hold up the water between them. */
static bool meets_air(const liquid_grid *grid, int cell) {
    const grid_line *line = grid_line_of(grid, cell);
    for (int side = 0; side < 2 * grid->box.dimensions; side++) {
        if (line->prescribed[side] >> grid_lane_of(cell) & 1) continue;
        if (line->edge[side] >> grid_lane_of(cell) & 1) {
            if (domain_is_open(&grid->box, side)) return true;
            continue;
        }
        int other = grid_cell_beside(grid, cell, side);
        if (!grid_is_over_half_full(grid, other) && !is_marked(grid, other)) return true;
    }
    return false;
}

/* Every dry cell beside cloth is marked, and air then spreads through them. */
bool coupling_fill_pockets(coupling *link) {
    const liquid_grid *grid = &link->water->grid;
    link->dry_cells.count = 0;
    for (const cloth_face *face = link->faces.at; face < link->faces.at + link->faces.count; face++)
        for (int above = 0; above < 2; above++) {
            const int cell = face->cell[above];
            if (!cell || grid_is_over_half_full(grid, cell) || is_marked(grid, cell)) continue;
            if (!list_push(&link->dry_cells, cell)) return false;
            mark(grid, cell, true);
        }
    const int candidates = link->dry_cells.count;
    for (int i = 0; i < link->dry_cells.count; i++) {
        const int cell = link->dry_cells.at[i];
        if (!is_marked(grid, cell) || !meets_air(grid, cell)) continue;
        mark(grid, cell, false);
        for (int side = 0; side < 2 * grid->box.dimensions; side++) {
            int other = grid_cell_beside(grid, cell, side);
            if (is_marked(grid, other) && !list_push(&link->dry_cells, other)) return false;
        }
    }
    for (int i = 0; i < candidates; i++) {
        const int cell = link->dry_cells.at[i];
        if (is_marked(grid, cell)) grid_line_of(grid, cell)->fraction[grid_lane_of(cell)] = 1;
    }
    return true;
}
