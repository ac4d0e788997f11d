/* The two Poisson problems of a step, as systems and as results. Both have the same unknown in different units: a
 * potential whose difference across a face is what that face gains. For the pressure it is p dt / (density x cell), in
 * m/s. For the shift, which evens out the particles without speeding them up (Kugelstadt et al. 2019), it is cells. */
#include "liquid/kernels.h"

/* A cell that is too full or too empty is mended by both: the shift alone cannot inflate a bag, whose faces it takes
 * to be closed, and the pressure alone would add energy. These are the shares of the error mended in a fall time. */
static const float SHIFT_RATE = 1.35F, SWELL_RATE = 0.09F;
static const float LEAST_EXCESS = -0.5F, MOST_EXCESS = 4;

/* On the diagonal, so that liquid that is sealed in has a solution. */
static const float SHIFT_LEAK = 1e-3F, PRESSURE_LEAK = 1e-6F;

/* The surface is taken to lie at least this far from a liquid cell's centre, in cells. */
static const float NEAREST_SURFACE = 0.1F;

typedef struct {
    wide_int to_liquid;
    wide to_air; /* the face's coefficient where it opens on air, and otherwise 0 */
} face_kinds;

/* Ghost fluid (Gibou et al. 2002): the potential is 0 at the surface, which the fills place between the centres. */
INLINE face_kinds classify(const liquid_grid *grid, const grid_line *line, int side) {
    const grid_line *other = &grid->lines.at[line->next[side]];
    unsigned joined = grid_joined(line, side);
    unsigned to_liquid = line->liquid & joined & line_bits_beside(side, line->liquid, other->liquid);
    unsigned to_air = line->liquid & ~(to_liquid | line->blocked[side] | grid_walled(grid, line, side));
    face_kinds kinds = {wide_mask(to_liquid), wide_zero()};
    if (!to_air) return kinds;
    wide surface = wide_min(line->fill, wide_splat(1)) + line_beside(side, line->fill, other->fill) - 0.5F;
    kinds.to_air = wide_keep(wide_mask(to_air), 1 / wide_clamp(surface, NEAREST_SURFACE, 1));
    return kinds;
}

/* Writes the line's system, and returns how overfull its cells are. One beside air is not meant to be full. */
INLINE wide assemble_line(const liquid_grid *grid, const grid_line *line, float least_leak, system_line *out) {
    wide leak = wide_zero();
    UNROLLED for (int side = 0; side < SIDES; side++) {
        face_kinds kinds = classify(grid, line, side);
        leak += kinds.to_air;
        if (side % 2 == 0) out->link[side / 2] = wide_keep(kinds.to_liquid, wide_splat(1));
    }
    out->leak = leak + wide_keep(wide_mask(line->liquid), wide_splat(least_leak));
    wide least = wide_keep(~wide_positive(leak), wide_splat(LEAST_EXCESS));
    return wide_min(wide_max(line->fill - 1, least), wide_splat(MOST_EXCESS));
}

void KERNEL(project_assemble)(void *context, int begin, int end) {
    const liquid_pass *pass = context;
    liquid *water = pass->water;
    const multigrid_level *level = solver_finest(&water->solver);
    const float shifted = float_min(SHIFT_RATE * pass->step->dt / water->fall_time, 1);
    const float swelling = SWELL_RATE * (float)water->grid.box.cell / water->fall_time;
    const float from_pascals = 1 / liquid_pascals(water, pass->step);
    for (const grid_line *line = water->grid.lines.at + begin; line < water->grid.lines.at + end; line++) {
        if (!line->liquid) continue;
        float least_leak = pass->for_shift ? SHIFT_LEAK : PRESSURE_LEAK;
        wide excess = assemble_line(&water->grid, line, least_leak, &level->system.at[line->row]);
        wide wanted = shifted * excess, guess = wide_zero();
        if (!pass->for_shift) {
            wanted = swelling * excess;
            UNROLLED for (int side = 0; side < SIDES; side += 2) wanted -=
                line->velocity[side + 1] - line->velocity[side];
            guess = line->pressure * from_pascals;
        }
        level->wanted.at[line->row] = wide_keep(wide_mask(line->liquid), wanted);
        water->solver.solution.at[line->row] = wide_keep(wide_mask(line->liquid), guess);
    }
}

void KERNEL(project_apply)(void *context, int begin, int end) {
    const liquid_pass *pass = context;
    const liquid_grid *grid = &pass->water->grid;
    const wide *potential = pass->water->solver.solution.at;
    const float to_pascals = liquid_pascals(pass->water, pass->step);
    for (grid_line *line = grid->lines.at + begin; line < grid->lines.at + end; line++) {
        wide own = potential[line->row], *faces = pass->for_shift ? line->shift : line->velocity;
        if (!pass->for_shift) line->pressure = own * to_pascals;
        if (!line->liquid) continue;
        UNROLLED for (int side = 0; side < SIDES; side++) {
            face_kinds kinds = classify(grid, line, side);
            wide other = line_beside(side, own, potential[grid->lines.at[line->next[side]].row]);
            wide outwards = wide_select(kinds.to_liquid, own - other, kinds.to_air * own);
            faces[side] += side & 1 ? outwards : -outwards;
        }
    }
}
