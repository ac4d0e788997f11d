#include "liquid/grid/grid.h"

bool grid_init(liquid_grid *grid, const domain *box) {
    *grid = (liquid_grid){.box = *box};
    if (!list_renew(&grid->cuts, 1)) return false;
    grid->cuts.at[0] = (cut_line){0};
    for (int side = 0; side < SIDES; side++) grid->cuts.at[0].aperture[side] = wide_splat(1);
    return line_map_init(&grid->map, box->cells);
}

void grid_free(liquid_grid *grid) {
    line_map_free(&grid->map);
    list_free(&grid->lines);
    list_free(&grid->transfers);
    list_free(&grid->cuts);
}

/* Adds the lines at the corners of a row of cubes, from its first occupied cube to its last. */
static bool activate_row(liquid_grid *grid, quad_int first_cube, unsigned occupied, int halo) {
    quad_int first = first_cube + (quad_int){__builtin_ctz(occupied), 0, 0, 0};
    quad_int last = first_cube + (quad_int){31 - __builtin_clz(occupied), 0, 0, 0};
    quad_int low = cube_corner_cell(first - halo, 0, grid->box.cells);
    quad_int high = cube_corner_cell(last + halo, CORNERS - 1, grid->box.cells);
    for (int z = low[2]; z <= high[2]; z++)
        for (int y = low[1]; y <= high[1]; y++)
            for (int x = low[0] / LANES; x <= high[0] / LANES; x++)
                if (line_map_add(&grid->map, x, y, z) == 0) return false;
    return true;
}

static bool activate_tile(liquid_grid *grid, const particle_tile *tile, int halo) {
    for (int row = 0; row < TILE_EDGE * TILE_EDGE; row++)
        if (tile->occupied[row] &&
            !activate_row(grid, particles_cube_in_tile(tile, row * TILE_EDGE), tile->occupied[row], halo))
            return false;
    return true;
}

void grid_mark_edges(const int cells[3], const int at[3], uint8_t edge[SIDES]) {
    int last_x = cells[0] - 1;
    edge[SIDE_X_LOW] = at[0] == 0;
    edge[SIDE_X_HIGH] = (uint8_t)((at[0] == last_x / LANES) << last_x % LANES);
    for (int side = SIDE_Y_LOW; side < SIDES; side++)
        edge[side] = at[side / 2] == (side & 1 ? cells[side / 2] - 1 : 0) ? ALL_LANES : 0;
}

static void empty_lines(void *context, int begin, int end) {
    liquid_grid *grid = context;
    memset(grid->lines.at + begin, 0, (size_t)(end - begin) * sizeof *grid->lines.at);
    memset(grid->transfers.at + begin, 0, (size_t)(end - begin) * sizeof *grid->transfers.at);
    for (int line = int_max(begin, 1); line < end; line++) {
        line_map_neighbours(&grid->map, line, grid->lines.at[line].next);
        grid_mark_edges(grid->box.cells, grid->map.places.at[line].at, grid->lines.at[line].edge);
    }
}

bool grid_activate(liquid_grid *grid, const particles *all, int halo, const compute *cpu) {
    line_map_clear(&grid->map);
    for (int tile = 0; tile < all->tiles.count; tile++)
        if (!activate_tile(grid, &all->tiles.at[tile], halo)) return false;
    int count = grid->map.places.count;
    grid->cuts.count = 1;
    if (!list_renew(&grid->lines, count) || !list_renew(&grid->transfers, count)) return false;
    return pool_try_for(cpu->workers, count, GRID_GRAIN, empty_lines, grid);
}
