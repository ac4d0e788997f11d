/* The two conditions that end the liquid at a face, as several stages apply them: the free surface, and a prescribed
 * boundary from which the liquid may separate. */
#ifndef LIQUID_GRID_FACE_CONDITIONS_H
#define LIQUID_GRID_FACE_CONDITIONS_H

#include "liquid/grid/grid.h"

/* ---- The free surface ---- */

/* The least θ, which bounds the matrix's coefficients 1 / θ. The free surface jumps by this many cells as it passes a
 * centre, and a pool whose level is there chatters. Tuned by eye: ten times this keeps such a pool stirring at 1 mm/s
 * on cells of 2 cm, and less magnifies the rounding of the pressure. */
#define LEAST_GHOST_FRACTION 0.003F

/* Cells: the distance d from a centre to a flat free surface. The particles' weights form a tent of radius 1, and
 * the share of it that lies beyond that surface is (1 - d)² / 2. */
INLINE wide face_distance_to_surface(wide share_beyond) { return 1 - wide_sqrt(2 * wide_clamp(share_beyond, 0, 0.5F)); }

/* θ: the share of the way from a liquid cell's centre to that of an air cell at which the free surface lies, from
 * their volume fractions. It is a ratio of the two distances from the surface, so the surface's slope cancels. */
INLINE wide face_ghost_fraction(wide liquid_fraction, wide air_fraction) {
    const float guard = 1e-6F; /* against 0 / 0 */
    wide depth = face_distance_to_surface(1 - liquid_fraction);
    return wide_max(depth / (depth + face_distance_to_surface(air_fraction) + guard), wide_splat(LEAST_GHOST_FRACTION));
}

/* ---- Prescribed boundaries ---- */

/* 1 / θ at a separating face. The free surface is on the face itself, half a cell from the centre. Its pressure is
 * the gap's less σ / h, the grid's `adhesion`: air gets in only behind a meniscus as tight as the grid can hold.
 * Without that, no wall could bear the suction under a meniscus that has climbed it.
 *
 * θ is also the face's mass. In a buried cell the face is inside the boundary, and has none. Given half a cell, its
 * velocity would be energy from nowhere, and would pump a sliver's liquid out faster in every step. */
INLINE wide face_separating_link(const grid_line *line) {
    return wide_select(wide_mask(line->buried), wide_splat(1 / LEAST_GHOST_FRACTION), wide_splat(2));
}

/* Pa: the pressure in a gap that opens at a prescribed face. It is a vacuum unless air can get there (venting.h). */
INLINE wide face_gap_pressure(const liquid_grid *grid, const grid_line *line, int side) {
    return wide_select(wide_mask(line->may_separate[side] & ~line->vented), wide_splat(-grid->atmosphere),
                       line->air_pressure);
}

/* m/s: the scaled suction on a separating face. Beside the grid's `adhesion`, it has a part for where a pool's surface
 * meets an overhanging boundary. The middle of a face may be above the surface there, by up to half a cell. The suction
 * at that point holds up no liquid, and to let go of it would stir the pool. */
INLINE wide face_suction(const liquid_grid *grid, const grid_line *line, int side) {
    const float falling_away = float_max(side & 1 ? -grid->fall[side / 2] : grid->fall[side / 2], 0);
    return grid->adhesion + line->support * (falling_away / 2) - face_gap_pressure(grid, line, side) * grid->per_pascal;
}

/* m/s: how fast the liquid would move away from a prescribed face if that were a free surface, given its cell's
 * scaled pressure p̃. It is negative if the liquid would move into the boundary. */
INLINE wide face_separation_speed(const liquid_grid *grid, const grid_line *line, int side, wide scaled_pressure) {
    const wide relative = line->velocity[side] - grid_cut(grid, line)->slip_velocity[side];
    return (side & 1 ? -relative : relative) -
           face_separating_link(line) * (scaled_pressure + face_suction(grid, line, side));
}

/* Of the faces that may separate, marks those that would under this scaled pressure. */
INLINE void face_choose_separating(const liquid_grid *grid, grid_line *line, int side, wide scaled_pressure) {
    if (!line->may_separate[side]) return;
    const unsigned leaving = wide_bits(wide_positive(face_separation_speed(grid, line, side, scaled_pressure)));
    line->separating[side] =
        (line->separating[side] & ~line->may_separate[side]) | (leaving & line->may_separate[side]);
}

/* Returns `velocity`, clamped at the prescribed faces of `cells` so that it may lead away from the boundary but not
 * into it. */
INLINE wide face_prevent_penetration(const liquid_grid *grid, const grid_line *line, int side, unsigned cells,
                                     wide velocity) {
    cells &= grid_prescribed(grid, line, side);
    if (!cells) return velocity;
    wide limit = grid_cut(grid, line)->slip_velocity[side];
    return wide_select(wide_mask(cells), side & 1 ? wide_min(velocity, limit) : wide_max(velocity, limit), velocity);
}

#endif
