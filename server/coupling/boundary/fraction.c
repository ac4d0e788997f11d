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
static void note_face(fraction_scratch *scratch, const liquid_grid *grid, const blocked_face *face, int above,
                      vec3 up) {
    const int away = 2 * face->axis + above;
    for (int cell = face->cell[above], further = 0; cell >= LANES && further < CELLS_LOOKED_ALONG; further++) {
        nearest_crossing *nearest = &scratch->nearest.at[cell / LANES];
        const int lane = grid_lane_of(cell);
        const float along = face->distance[above] + (float)further;
        if (along < nearest->along_axis[lane]) {
            nearest->along_axis[lane] = along;
            nearest->distance[lane] = along * face->normal[face->axis];
            nearest->upwards[lane] = float_max((above ? 1.0F : -1.0F) * vec3_dot(face->normal, up), 0);
        }
        if (!(grid_joined(grid_line_of(grid, cell), away) >> lane & 1)) return;
        cell = grid_cell_beside(grid, cell, away);
    }
}

/* φ of eight cells, from the part of it that they see. The surface is taken to be the plane through the nearest
 * crossing. The weights are a tent that reaches one cell out, so a plane at the distance d hides H = (1 − d)² / 2 of
 * them, and
 *
 *     φ  =  seen  +  H × fullness
 *
 * Beside an upright surface the free surface cuts the hidden part as it does the rest: fullness = seen / (1 − H). On a
 * level one, liquid fills the cell from below. It is full down there once it reaches the centre, where seen = ½ − H, so
 * φ is ½ just then, and a shallow pond has its true depth. But it must also be half a cell deep: the grid cannot carry
 * a thinner film, and would trap it in the steps of the blocked faces. A slope has a blend of the two. */
wide fraction_with_hidden_weight(wide seen, const nearest_crossing *nearest) {
    const wide cut = wide_max(1 - nearest->distance, wide_zero()), hidden = cut * cut / 2;
    const wide beyond = wide_max(0.5F - nearest->distance, wide_zero()); /* cells, from the centre to half a cell up */
    const wide if_upright = seen / (1 - hidden);
    const wide if_level =
        wide_max(wide_min(seen / (0.5F - hidden + beyond - beyond * beyond / 2), wide_splat(1)), if_upright);
    return seen + hidden * (if_upright + nearest->upwards * (if_level - if_upright));
}

bool fraction_correct_hidden(fraction_scratch *scratch, const blocked_faces *blocked, vec3 gravity, liquid_grid *grid) {
    if (blocked->faces.count == 0) return true;
    const float strength = vec3_length(gravity);
    const vec3 up = strength > 0 ? -gravity / strength : vec3_all(0);
    if (!list_renew(&scratch->nearest, grid_line_count(grid))) return false;
    for (int line = 0; line < scratch->nearest.count; line++)
        scratch->nearest.at[line] = (nearest_crossing){wide_splat(CELLS_LOOKED_ALONG), wide_splat(1), wide_zero()};
    for (int i = 0; i < blocked->faces.count; i++)
        for (int above = 0; above < 2; above++) note_face(scratch, grid, &blocked->faces.at[i], above, up);
    for (int line = 1; line < scratch->nearest.count; line++)
        grid->lines.at[line].fraction =
            fraction_with_hidden_weight(grid->lines.at[line].fraction, &scratch->nearest.at[line]);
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
