#include "liquid/transfer/to_grid.h"

enum { COLOURS = 8 };

void to_grid_scratch_free(to_grid_scratch *scratch) { list_free(&scratch->tiles); }

/* The parity of the tile's place along each axis. Tiles of one colour share no cell, so they can be scattered in
 * parallel, and every sum has one order whatever the threads do. */
static int colour_of(const particle_tile *tile) {
    quad_int odd = tile->origin / TILE_EDGE & 1;
    return odd[0] | odd[1] << 1 | odd[2] << 2;
}

bool to_grid_transfer(const liquid_params *params, const particles *all, liquid_grid *grid, to_grid_scratch *scratch,
                      const compute *cpu) {
    if (!list_renew(&scratch->tiles, all->tiles.count)) return false;
    to_grid_pass pass = {params, all, grid, scratch->tiles.at};
    for (int colour = 0; colour < COLOURS; colour++) {
        int count = 0;
        for (int tile = 0; tile < all->tiles.count; tile++)
            if (colour_of(&all->tiles.at[tile]) == colour) scratch->tiles.at[count++] = tile;
        if (!kernel_try_for(cpu, count, 1, to_grid_scatter, &pass)) return false;
    }
    if (!kernel_try_for(cpu, grid_line_count(grid), GRID_GRAIN, to_grid_find_fractions, &pass)) return false;
    ASSERT(!grid->lines.at[0].has_particles); /* every cell that a particle uses was activated */
    return true;
}
