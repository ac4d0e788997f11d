/* The Poisson system that the density projection and the pressure projection share. Each solves for a potential ψ in
 * the liquid cells, and subtracts its difference G ψ from a field on the faces. The matrix is Gᵀ A G, whose row for
 * a cell sums over its faces:
 *
 *     A (ψ − ψ beyond)      at a face to a liquid cell
 *     A (ψ − ψ₀) / θ        at a face to air, where ψ₀ is known on the free surface (ghost fluid; Gibou et al. 2002)
 *     0                     at a wall or a blocked face
 *
 *     G   the difference from cells to faces, above less below; Gᵀ of a flow is the net flow into each cell
 *     A   the face's aperture, which is under 1 in a cut cell (Ng, Min and Gibou 2009)
 *     θ   the share of the way to the air cell's centre at which the free surface lies (face_conditions.h) */
#ifndef LIQUID_PRESSURE_POISSON_H
#define LIQUID_PRESSURE_POISSON_H

#include "liquid/grid/face_conditions.h"
#include "liquid/pcg/pcg.h"

/* Scratch. It is laid out once in a step, and each projection writes its own matrix and right-hand side. */
typedef struct {
    pcg pcg;
    LIST(line_place) liquid_lines;
} poisson_system;

bool poisson_init(poisson_system *system, const domain *box);
void poisson_free(poisson_system *system);

/* Gives the system a line for each of the grid's that has a liquid cell. False if memory ran out.
 *
 * Reads: each line's `liquid`. Writes: each line's `pcg_line`. */
bool poisson_lay_out(poisson_system *system, liquid_grid *grid, const compute *cpu);

/* A cell's index in a vector of the system, taken as floats. Cell 0 is in line 0, which holds zeros. */
INLINE int poisson_index(const liquid_grid *grid, int cell) {
    return grid_line_of(grid, cell)->pcg_line * LANES + grid_lane_of(cell);
}

/* The coefficients of one face of each liquid cell of a line, without the aperture. Each is 0 where the face is of
 * another kind. */
typedef struct {
    wide to_liquid;  /* 1 */
    wide to_air;     /* 1 / θ */
    wide separating; /* face_separating_link */
    wide curvature;  /* 1/cell, interpolated to the free surface */
    bool any_air;
} poisson_face;

INLINE poisson_face poisson_face_of(const liquid_grid *grid, const grid_line *line, int side) {
    const grid_line *other = &grid->lines.at[line->next[side]];
    unsigned to_liquid = line->liquid & grid_beside_liquid(grid, line, side);
    unsigned to_air = line->liquid & ~(to_liquid | line->blocked[side] | grid_walled(grid, line, side));
    poisson_face face = {.to_liquid = wide_keep(wide_mask(to_liquid), wide_splat(1)), .any_air = to_air != 0};
    if (line->separating[side])
        face.separating = wide_keep(wide_mask(line->separating[side]), face_separating_link(line));
    if (!to_air) return face;
    wide theta = face_ghost_fraction(line->fraction, line_beside(side, line->fraction, other->fraction));
    face.to_air = wide_keep(wide_mask(to_air), 1 / theta);
    face.curvature = line->curvature + theta * (line_beside(side, line->curvature, other->curvature) - line->curvature);
    face.curvature = wide_keep(~wide_mask(line->edge[side]), face.curvature); /* an open side is flat */
    return face;
}

/* What one line's faces put into the matrix. */
typedef struct {
    wide link[3];    /* A, at the low faces that lead to liquid */
    wide to_air;     /* Σ A / θ */
    wide separating; /* Σ face_separating_link */
} poisson_row;

INLINE void poisson_add_face(poisson_row *row, int side, const poisson_face *face, wide aperture) {
    row->to_air += aperture * face->to_air;
    row->separating += face->separating;
    if (side % 2 == 0) row->link[side / 2] = aperture * face->to_liquid;
}

/* −G ψ at a face, but positive out of the cell. `on_surface` is ψ₀. */
INLINE wide poisson_outward_difference(const liquid_grid *grid, const grid_line *line, int side,
                                       const poisson_face *face, const wide *potential, wide own, wide on_surface) {
    wide beyond = line_beside(side, own, potential[grid->lines.at[line->next[side]].pcg_line]);
    return face->to_liquid * (own - beyond) + face->to_air * (own - on_surface);
}

/* The limits of the excess e. Tuned by eye: wider ones correct a void or a clump sooner, and more violently. */
static const float LEAST_EXCESS = -0.5F, MOST_EXCESS = 4;

/* e = φ − 1, the excess volume fraction that the density projection removes. A cell at the free surface is not expected
 * to be full, so only an excess above 0 counts there. A buried cell's fraction is not measured, and it has none. */
INLINE wide poisson_excess(const grid_line *line, const poisson_row *row) {
    const wide_int at_surface = wide_positive(row->to_air + row->separating);
    wide excess = wide_max(line->fraction - 1, wide_keep(~at_surface, wide_splat(LEAST_EXCESS)));
    return wide_keep(~wide_mask(line->buried), wide_min(excess, wide_splat(MOST_EXCESS)));
}

#endif
