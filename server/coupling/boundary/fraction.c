#include "coupling/boundary/fraction.h"

/* A plane that is within a cell of a centre is within √3 cells of it along some axis. */
enum { CELLS_LOOKED_ALONG = 2 };

void fraction_scratch_free(fraction_scratch *scratch) {
    list_free(&scratch->nearest);
    list_free(&scratch->in_crevice);
    list_free(&scratch->dry_cells);
}

/* ---- Hidden weight ---- */

/* Notes the face in the cells on one side of it, as far as open faces lead. */
static void note_face(fraction_scratch *scratch, const liquid_grid *grid, const blocked_face *face, int above) {
    const int away = 2 * face->axis + above;
    for (int cell = face->cell[above], further = 0; cell >= LANES && further < CELLS_LOOKED_ALONG; further++) {
        nearest_crossing *nearest = &scratch->nearest.at[cell / LANES];
        const int lane = grid_lane_of(cell);
        const float along = face->distance[above] + (float)further;
        if (along < nearest->along_axis[lane]) {
            nearest->along_axis[lane] = along;
            nearest->distance[lane] = along * face->normal[face->axis];
        }
        if (!(grid_joined(grid_line_of(grid, cell), away) >> lane & 1)) return;
        cell = grid_cell_beside(grid, cell, away);
    }
}

/* The surface is taken to be the plane through the nearest crossing. The weights are a tent that reaches one cell out,
 * so a plane at the distance d cuts off (1 − d)² / 2 of them. */
bool fraction_correct_hidden(fraction_scratch *scratch, const blocked_faces *blocked, liquid_grid *grid) {
    if (blocked->faces.count == 0) return true;
    if (!list_renew(&scratch->nearest, grid_line_count(grid))) return false;
    for (int line = 0; line < scratch->nearest.count; line++)
        scratch->nearest.at[line] = (nearest_crossing){wide_splat(CELLS_LOOKED_ALONG), wide_splat(1)};
    for (int i = 0; i < blocked->faces.count; i++)
        for (int above = 0; above < 2; above++) note_face(scratch, grid, &blocked->faces.at[i], above);
    for (int line = 1; line < scratch->nearest.count; line++) {
        const wide cut = wide_max(1 - scratch->nearest.at[line].distance, wide_zero());
        grid->lines.at[line].fraction /= 1 - cut * cut / 2;
    }
    return true;
}

/* ---- Crevices ---- */

static void set_in_crevice(const fraction_scratch *scratch, int cell, bool in_crevice) {
    uint8_t *bits = &scratch->in_crevice.at[cell / LANES];
    *bits = (*bits & ~(1U << grid_lane_of(cell))) | (unsigned)in_crevice << grid_lane_of(cell);
}

static bool is_in_crevice(const fraction_scratch *scratch, int cell) {
    return scratch->in_crevice.at[cell / LANES] >> grid_lane_of(cell) & 1;
}

/* Air on the far side of a blocked face counts too: two layers that carry a pond do not hold up water between them. */
static bool meets_air(const fraction_scratch *scratch, const liquid_grid *grid, int cell) {
    const grid_line *line = grid_line_of(grid, cell);
    for (int side = 0; side < 2 * grid->box.dimensions; side++) {
        if (line->prescribed[side] >> grid_lane_of(cell) & 1) continue;
        if (line->edge[side] >> grid_lane_of(cell) & 1) {
            if (!(grid->walls >> side & 1)) return true;
            continue;
        }
        const int other = grid_cell_beside(grid, cell, side);
        if (!grid_is_over_half_full(grid, other) && !is_in_crevice(scratch, other)) return true;
    }
    return false;
}

bool fraction_fill_crevices(fraction_scratch *scratch, const blocked_faces *blocked, liquid_grid *grid) {
    if (blocked->faces.count == 0) return true;
    if (!list_renew(&scratch->in_crevice, grid_line_count(grid))) return false;
    memset(scratch->in_crevice.at, 0, (size_t)grid_line_count(grid));

    /* Every dry cell beside a blocked face is first taken to be in a crevice. */
    scratch->dry_cells.count = 0;
    for (int i = 0; i < blocked->faces.count; i++)
        for (int above = 0; above < 2; above++) {
            const int cell = blocked->faces.at[i].cell[above];
            if (!cell || grid_is_over_half_full(grid, cell) || is_in_crevice(scratch, cell)) continue;
            if (!list_push(&scratch->dry_cells, cell)) return false;
            set_in_crevice(scratch, cell, true);
        }

    /* Air then floods through them. The list grows, as the queue of that flood. */
    const int candidates = scratch->dry_cells.count;
    for (int i = 0; i < scratch->dry_cells.count; i++) {
        const int cell = scratch->dry_cells.at[i];
        if (!is_in_crevice(scratch, cell) || !meets_air(scratch, grid, cell)) continue;
        set_in_crevice(scratch, cell, false);
        for (int side = 0; side < 2 * grid->box.dimensions; side++) {
            const int other = grid_cell_beside(grid, cell, side);
            if (is_in_crevice(scratch, other) && !list_push(&scratch->dry_cells, other)) return false;
        }
    }

    for (int i = 0; i < candidates; i++) {
        const int cell = scratch->dry_cells.at[i];
        if (is_in_crevice(scratch, cell)) grid_line_of(grid, cell)->fraction[grid_lane_of(cell)] = 1;
    }
    return true;
}
