/* What cloth hides: from a particle, the cells on its other side; from a cell, part of the liquid round it. */
#include "coupling/coupling.h"

/* A cube's corners, in the groups that open faces join. */
typedef struct {
    vec3 anchor[CORNERS];
    uint8_t group[CORNERS];
} corner_groups;

static void group_corners(const liquid_grid *grid, quad_int cube, corner_groups *out) {
    int cells[CORNERS];
    grid_corner_cells(grid, cube, cells);
    for (int corner = 0; corner < CORNERS; corner++) {
        out->anchor[corner] = cell_anchor(cube_corner_cell(cube, corner, grid->box.cells));
        out->group[corner] = (uint8_t)(1U << corner);
    }
    for (int low = 0; low < CORNERS; low++)
        for (int axis = 0; axis < 3; axis++) {
            int high = low | 1 << axis;
            bool blocked = grid_line_of(grid, cells[low])->blocked[2 * axis + 1] >> grid_lane_of(cells[low]) & 1;
            if (out->group[low] == out->group[high] || (blocked && cells[low] != cells[high])) continue;
            unsigned joined = out->group[low] | out->group[high];
            for (unsigned rest = joined; rest; rest &= rest - 1) out->group[__builtin_ctz(rest)] = (uint8_t)joined;
        }
}

/* One line of sight for each group, the nearest corner's first, until one is clear. */
static uint8_t visible_group(const triangle_bins *bins, const corner_groups *corners, quad_int cube, vec3 position) {
    unsigned nearest = quad_bits(position > __builtin_convertvector(cube, vec3)), tried = 0;
    for (unsigned flipped = 0; flipped < CORNERS; flipped++) {
        unsigned corner = nearest ^ flipped;
        if (tried >> corner & 1) continue;
        if (!bins_block_sight_in_cube(bins, cube, position, corners->anchor[corner])) return corners->group[corner];
        tried |= corners->group[corner];
    }
    return 0;
}

static void hide_in_tiles(void *context, int begin, int end) {
    const coupling *link = context;
    const particles *all = &link->water->particles;
    for (const particle_tile *tile = all->tiles.at + begin; tile < all->tiles.at + end; tile++)
        for (int first = tile->begin, last; first < tile->end; first = last) {
            last = particles_run_end(all, first, tile->end);
            quad_int cube = particles_cube_in_tile(tile, all->cube[first]);
            if (!bins_any_in_cube(&link->bins, cube)) continue;
            corner_groups corners;
            group_corners(&link->water->grid, cube, &corners);
            for (int i = first; i < last; i++)
                all->seen[i] = visible_group(&link->bins, &corners, cube, vec3_load(all->position, i));
        }
}

void coupling_hide_corners(coupling *link, const liquid_step *step) {
    pool_for(step->cpu->workers, link->water->particles.tiles.count, 1, hide_in_tiles, link);
}

/* A cell's weights reach one cell out. A plane at distance d cuts off (1 - d)² / 2 of them. */
static void correct_lines(void *context, int begin, int end) {
    const float negligible = 0.05F;
    const coupling *link = context;
    const liquid_grid *grid = &link->water->grid;
    for (int index = int_max(begin, 1); index < end; index++) {
        const int *at = grid->map.places.at[index].at;
        vec3 first = cell_anchor((quad_int){at[0] * LANES, at[1], at[2], 0}), along = {1, 0, 0, 0};
        if (!bins_any_near(&link->bins, bounds_grown((bounds){first, first + along * (LANES - 1)}, 0.5F))) continue;
        wide *fill = &grid->lines.at[index].fill;
        for (int lane = 0; lane < LANES; lane++) {
            if ((*fill)[lane] < negligible) continue;
            float cut = 1 - fabsf(bins_distance_at_start(&link->bins, first + along * (float)lane, 1));
            (*fill)[lane] /= 1 - cut * cut / 2;
        }
    }
}

void coupling_correct_fill(coupling *link, const liquid_step *step) {
    pool_for(step->cpu->workers, grid_line_count(&link->water->grid), GRID_GRAIN / 4, correct_lines, link);
}
