/* What cloth and obstacles hide from a particle: the cells on their other side. */
#include "coupling/contact.h"

/* A cube's corners, in the groups that open faces join. */
typedef struct {
    vec3 anchor[CORNERS];
    uint8_t group[CORNERS];
    unsigned live; /* the corners that are not deep in a solid */
    bool near_cloth, near_obstacle;
    bool one_side; /* every particle in the cube sees all of the live corners */
} corner_groups;

static void join_corners(const liquid_grid *grid, const int cells[CORNERS], uint8_t group[CORNERS]) {
    unsigned open[3] = {0}; /* by axis: the corners that open on to the one above */
    UNROLLED for (int low = 0; low < CORNERS - 1; low++) {
        const uint8_t *blocked = grid_line_of(grid, cells[low])->blocked;
        UNROLLED for (int axis = 0; axis < 3; axis++) if (!(low >> axis & 1)) open[axis] |=
            ((~blocked[2 * axis + 1] >> grid_lane_of(cells[low]) & 1U) | (cells[low] == cells[low | 1 << axis])) << low;
    }
    /* Each byte of the word is one corner's group, which grows by a face along each axis in a round. */
    const uint64_t every_byte = 0x0101010101010101U;
    uint64_t groups = 0x8040201008040201U, before = 0;
    while (groups != before) {
        before = groups;
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            const uint64_t passable = open[axis] * every_byte;
            groups |= (groups & passable) << (1 << axis) | (groups >> (1 << axis) & passable);
        }
    }
    UNROLLED for (int corner = 0; corner < CORNERS; corner++) group[corner] = (uint8_t)(groups >> CORNERS * corner);
}

static void group_corners(const coupling *link, quad_int cube, corner_groups *out) {
    const liquid_grid *grid = &link->water->grid;
    *out = (corner_groups){.live = ALL_CORNERS, .near_cloth = bins_any_in_cube(&link->bins, cube), .one_side = true};
    if (!out->near_cloth && grid->cuts.count == 1) return;
    int cells[CORNERS];
    bool near_shell = false;
    grid_corner_cells(grid, cube, cells);
    for (int corner = 0; corner < CORNERS; corner++) {
        int cut = grid_line_of(grid, cells[corner])->cut;
        const cut_cell *cell = cut ? &coupling_cuts_of(link, cut)[grid_lane_of(cells[corner])] : NULL;
        out->anchor[corner] = cell_anchor(cube_corner_cell(cube, corner, grid->box.cells));
        if (!cell || cell->kind == CELL_CLEAR) continue;
        out->anchor[corner] = cell->anchor;
        out->near_obstacle = true;
        near_shell |= link->obstacles->at[cell->owner].shell;
        if (cell->kind == CELL_DEAD) out->live &= ~(1U << corner);
    }
    if (!out->near_cloth && !out->near_obstacle) return;
    join_corners(grid, cells, out->group);
    out->one_side =
        !out->live || (!out->near_cloth && !near_shell && out->group[__builtin_ctz(out->live)] == out->live);
}

/* A line of sight to each corner, the nearest first, until one is clear. */
static uint8_t visible_group(const coupling *link, const corner_groups *corners, quad_int cube, vec3 position) {
    if (corners->one_side) return (uint8_t)corners->live;
    unsigned nearest = quad_bits(position > __builtin_convertvector(cube, vec3)), ruled_out = ~corners->live;
    for (unsigned flipped = 0; flipped < CORNERS; flipped++) {
        unsigned corner = nearest ^ flipped;
        if (ruled_out >> corner & 1) continue;
        if (corners->near_cloth && bins_block_sight_in_cube(&link->bins, cube, position, corners->anchor[corner]))
            ruled_out |= corners->group[corner];
        else if (!corners->near_obstacle ||
                 !obstacles_block_sight(link->obstacles, position, corners->anchor[corner], NULL))
            return corners->group[corner];
    }
    return 0;
}

unsigned coupling_visible_corners(const coupling *link, quad_int cube, vec3 point) {
    corner_groups corners;
    group_corners(link, cube, &corners);
    return visible_group(link, &corners, cube, point);
}

static void hide_in_tiles(void *context, int begin, int end) {
    const coupling *link = context;
    const particles *all = &link->water->particles;
    for (const particle_tile *tile = all->tiles.at + begin; tile < all->tiles.at + end; tile++) {
        vec3 corner = __builtin_convertvector(tile->origin, vec3);
        if (!contact_any_near(link, bounds_grown((bounds){corner, corner + vec3_all(TILE_EDGE - 1)}, 1))) continue;
        for (int first = tile->begin, last; first < tile->end; first = last) {
            last = particles_run_end(all, first, tile->end);
            quad_int cube = particles_cube_in_tile(tile, all->cube[first]);
            corner_groups corners;
            group_corners(link, cube, &corners);
            for (int i = first; i < last; i++)
                all->seen[i] = visible_group(link, &corners, cube, vec3_load(all->position, i));
        }
    }
}

void coupling_hide_corners(coupling *link, const liquid_step *step) {
    pool_for(step->cpu->workers, link->water->particles.tiles.count, 1, hide_in_tiles, link);
}
