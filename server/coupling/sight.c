#include "coupling/sight.h"

static void join_corners(const liquid_grid *grid, const int cells[CORNERS], uint8_t group[CORNERS]) {
    unsigned open[3] = {0}; /* by axis: the corners that open on to the one above */
    UNROLLED for (int low = 0; low < CORNERS - 1; low++) {
        const uint8_t *blocked = grid_line_of(grid, cells[low])->blocked;
        UNROLLED for (int axis = 0; axis < 3; axis++) if (!(low >> axis & 1)) open[axis] |=
            ((~blocked[2 * axis + 1] >> grid_lane_of(cells[low]) & 1U) | (cells[low] == cells[low | 1 << axis])) << low;
    }
    /* Each byte of the word is one corner's group, which grows by a face along each axis in a round. */
    uint64_t groups = OWN_BITS, before = 0;
    while (groups != before) {
        before = groups;
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            const uint64_t passable = open[axis] * EVERY_BYTE;
            groups |= (groups & passable) << (1 << axis) | (groups >> (1 << axis) & passable);
        }
    }
    UNROLLED for (int corner = 0; corner < CORNERS; corner++) group[corner] = (uint8_t)(groups >> CORNERS * corner);
}

static wide3 anchors_of(const liquid_grid *grid, quad_int cube) {
    const vec3 low = cell_sample_point(cube_corner_cell(cube, 0, grid->box.cells));
    const vec3 high = cell_sample_point(cube_corner_cell(cube, CORNERS - 1, grid->box.cells));
    return (wide3){{wide_twice((quad){low[0], high[0], low[0], high[0]}),
                    wide_twice((quad){low[1], low[1], high[1], high[1]}),
                    wide_join(wide_low(wide_splat(low[2])), wide_low(wide_splat(high[2])))}};
}

/* Returns whether one of the obstacles has a shell. */
static bool note_obstacles(const coupling *link, const int cells[CORNERS], corner_groups *out) {
    bool near_shell = false;
    for (int corner = 0; corner < CORNERS; corner++) {
        int cut = grid_line_of(&link->water->grid, cells[corner])->cut;
        const cut_cell *cell = cut ? &coupling_cuts_of(link, cut)[grid_lane_of(cells[corner])] : NULL;
        if (!cell || cell->kind == CELL_CLEAR) continue;
        wide3_set_lane(&out->anchors, corner, cell->anchor);
        out->near_obstacle = true;
        near_shell |= link->obstacles->solids->rigid[cell->owner].surface.rigid.has_shell;
        if (cell->kind == CELL_DEAD) out->live &= ~(1U << corner);
    }
    return near_shell;
}

void sight_group_corners(const coupling *link, quad_int cube, corner_groups *out) {
    const liquid_grid *grid = &link->water->grid;
    const bool any_cut = grid->cuts.count > 1;
    out->cloth = bins_in_cube(&link->bins, cube);
    out->near_cloth = out->cloth.begin < out->cloth.end;
    out->near_obstacle = false;
    out->live = ALL_CORNERS;
    out->one_side = true;
    if (!out->near_cloth && !any_cut) return;
    int cells[CORNERS];
    grid_corner_cells(grid, cube, cells);
    out->anchors = anchors_of(grid, cube);
    const bool near_shell = any_cut && note_obstacles(link, cells, out);
    if (!out->near_cloth && !out->near_obstacle) return;
    join_corners(grid, cells, out->group);
    out->one_side =
        !out->live || (!out->near_cloth && !near_shell && out->group[__builtin_ctz(out->live)] == out->live);
}

/* A line of sight to each corner, the nearest first, until one is clear. */
uint8_t sight_visible_group(const coupling *link, const corner_groups *corners, quad_int cube, vec3 position,
                            unsigned doubtful) {
    unsigned nearest = quad_bits(position > __builtin_convertvector(cube, vec3)), ruled_out = ~corners->live;
    for (unsigned flipped = 0; flipped < CORNERS; flipped++) {
        unsigned corner = nearest ^ flipped;
        if (ruled_out >> corner & 1) continue;
        const vec3 anchor = wide3_lane(&corners->anchors, (int)corner);
        if (doubtful >> corner & 1 && bins_block_sight_among(&link->bins, corners->cloth, position, anchor))
            ruled_out |= corners->group[corner];
        else if (!corners->near_obstacle || !obstacles_block_sight(link->obstacles, position, anchor, NULL))
            return corners->group[corner];
    }
    return 0;
}

unsigned coupling_visible_corners(const coupling *link, quad_int cube, vec3 point) {
    corner_groups corners;
    sight_group_corners(link, cube, &corners);
    return corners.one_side ? corners.live : sight_visible_group(link, &corners, cube, point, ALL_CORNERS);
}

bool coupling_hide_corners(coupling *link, const liquid_step *step) {
    return kernel_try_for(step->cpu, link->water->particles.tiles.count, 1, sight_hide_in_tiles, link);
}
