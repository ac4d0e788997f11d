#include "coupling/boundary/visibility.h"

static void join_corners(const liquid_grid *grid, const int cells[CORNERS], uint8_t group[CORNERS]) {
    /* By axis: a bit for each corner that opens on to the one above. At the domain's edge the two are one cell. */
    unsigned open[3] = {0};
    UNROLLED for (int low = 0; low < CORNERS - 1; low++) {
        const uint8_t *blocked = grid_line_of(grid, cells[low])->blocked;
        UNROLLED for (int axis = 0; axis < 3; axis++) {
            if (low >> axis & 1) continue;
            const unsigned is_open = ~blocked[2 * axis + 1] >> grid_lane_of(cells[low]) & 1U;
            open[axis] |= (is_open | (cells[low] == cells[low | 1 << axis])) << low;
        }
    }
    /* Eight flood fills at once. Each byte of the word is one corner's group, which grows by a face along each axis in
     * a round. */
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

static wide3 centres_of(const liquid_grid *grid, quad_int cube) {
    const vec3 low = cell_sample_point(cube_corner_cell(cube, 0, grid->box.cells));
    const vec3 high = cell_sample_point(cube_corner_cell(cube, CORNERS - 1, grid->box.cells));
    return (wide3){{wide_twice((quad){low[0], high[0], low[0], high[0]}),
                    wide_twice((quad){low[1], low[1], high[1], high[1]}),
                    wide_join(wide_low(wide_splat(low[2])), wide_low(wide_splat(high[2])))}};
}

/* Takes the anchors of the corners that are cut. Returns whether a solid that cuts one has a shell. */
static bool note_cut_cells(const visibility *view, const int cells[CORNERS], cube_corners *out) {
    bool near_shell = false;
    for (int corner = 0; corner < CORNERS; corner++) {
        const int cut = grid_line_of(view->grid, cells[corner])->cut;
        const cut_cell *cell = cut ? &cut_cells_of(view->cuts, cut)[grid_lane_of(cells[corner])] : NULL;
        if (!cell || cell->kind == CELL_CLEAR) continue;
        wide3_set_lane(&out->anchors, corner, cell->anchor);
        out->near_rigid = true;
        near_shell |= rigid_sweeps_surface(&view->surfaces->rigid.sweeps, cell->owner)->has_shell;
        if (cell->kind == CELL_COVERED) out->usable &= ~(1U << corner);
    }
    return near_shell;
}

void visibility_group_corners(const visibility *view, quad_int cube, cube_corners *out) {
    const liquid_grid *grid = view->grid;
    out->triangles = bins_in_cube(&view->surfaces->deformable.bins, cube);
    out->near_rigid = false;
    out->usable = ALL_CORNERS;
    out->one_side = true;
    const bool any_cut = grid->cuts.count > 1, near_triangles = out->triangles.begin < out->triangles.end;
    if (!near_triangles && !any_cut) return;
    int cells[CORNERS];
    grid_corner_cells(grid, cube, cells);
    out->anchors = centres_of(grid, cube);
    const bool near_shell = any_cut && note_cut_cells(view, cells, out);
    if (!near_triangles && !out->near_rigid) return;
    join_corners(grid, cells, out->group);
    /* A thin surface can lie between a particle and every corner, even where it parts no two corners. */
    out->one_side =
        !out->usable || (!near_triangles && !near_shell && out->group[__builtin_ctz(out->usable)] == out->usable);
}

/* Tries a line of sight to each corner, starting from the nearest, until one is clear. */
uint8_t visibility_find_group(const visibility *view, const cube_corners *corners, quad_int cube, vec3 position,
                              unsigned doubtful) {
    const step_surfaces *surfaces = view->surfaces;
    const unsigned nearest = quad_bits(position > __builtin_convertvector(cube, vec3));
    unsigned ruled_out = ~corners->usable;
    for (unsigned flipped = 0; flipped < CORNERS; flipped++) {
        const unsigned corner = nearest ^ flipped;
        if (ruled_out >> corner & 1) continue;
        ASSERT(corners->group[corner] >> corner & 1);
        const vec3 anchor = wide3_lane(&corners->anchors, (int)corner);
        if (doubtful >> corner & 1 &&
            bins_block_sight_among(&surfaces->deformable.bins, corners->triangles, position, anchor))
            ruled_out |= corners->group[corner];
        else if (!corners->near_rigid || !rigid_blocks(&surfaces->rigid, position, anchor, NULL))
            return corners->group[corner];
    }
    return 0;
}

unsigned visibility_from_point(const visibility *view, quad_int cube, vec3 point) {
    cube_corners corners;
    visibility_group_corners(view, cube, &corners);
    return corners.one_side ? corners.usable : visibility_find_group(view, &corners, cube, point, ALL_CORNERS);
}

bool visibility_hide_corners(const visibility *view, particles *all, const compute *cpu) {
    visibility_pass pass = {*view, all};
    return kernel_try_for(cpu, all->tiles.count, 1, visibility_hide_in_tiles, &pass);
}
