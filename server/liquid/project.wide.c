/* The two Poisson problems of a step, as systems and as results. Both have the same unknown in different units: a
 * potential whose difference across a face is what that face gains. For the pressure it is p dt / (density x cell), in
 * m/s. For the shift, which evens out the particles without speeding them up (Kugelstadt et al. 2019), it is cells. */
#include "liquid/kernels.h"

/* A cell that is too full or too empty is mended by both: the shift alone cannot inflate a bag, whose faces it takes
 * to be closed, and the pressure alone would add energy. This and LIQUID_VOLUME_RECOVERY_RATE are the shares of the
 * error mended in a fall time. */
static const float SHIFT_RATE = 1.35F;

/* What the shift finds no room for is the mean overfill of a closed bag. That is free of the particles' noise, so the
 * pressure can mend it much faster; faster still, and a stiff bag would bounce for ever. Behind porous cloth it is
 * mostly particles waiting their turn, and is left. */
static const float CROWDING_RATE = 1;

static const float LEAST_EXCESS = -0.5F, MOST_EXCESS = 4;

/* On the diagonal, so that liquid that is sealed in has a solution. */
static const float SHIFT_LEAK = 1e-3F, PRESSURE_LEAK = 1e-6F;

/* In cells a fall time: how fast liquid must be going into a wall, or wanting to leave one, for another solve. */
static const float CLEARLY_MISJUDGED = 0.25F;

/* A face's coefficients, each 0 where the face is of another kind. */
typedef struct {
    wide to_liquid, to_air, to_wall; /* the last where the liquid has parted from it */
    wide curvature;                  /* 1/cell, where it meets the air */
    bool any_air;
} face_kinds;

/* Ghost fluid (Gibou et al. 2002): the potential is known at the surface, which the fills place between the centres. */
INLINE face_kinds classify(const liquid_grid *grid, const grid_line *line, int side) {
    const grid_line *other = &grid->lines.at[line->next[side]];
    unsigned to_liquid = line->liquid & grid_beside_liquid(grid, line, side);
    unsigned to_air = line->liquid & ~(to_liquid | line->blocked[side] | grid_walled(grid, line, side));
    face_kinds kinds = {.to_liquid = wide_keep(wide_mask(to_liquid), wide_splat(1)), .any_air = to_air != 0};
    if (line->separating[side])
        kinds.to_wall = wide_keep(wide_mask(line->separating[side]), wide_splat(PARTED_FACE_LINK));
    if (!to_air) return kinds;
    wide surface = faces_surface_distance(line->fraction, line_beside(side, line->fraction, other->fraction));
    kinds.to_air = wide_keep(wide_mask(to_air), 1 / surface);
    kinds.curvature =
        line->curvature + surface * (line_beside(side, line->curvature, other->curvature) - line->curvature);
    return kinds;
}

/* The potential at a surface whose curvature is one over a cell: Laplace's pressure. */
static float capillary_potential(const liquid_pass *pass) {
    if (pass->problem != FOR_PRESSURE) return 0;
    return (float)(pass->water->params.def->surface_tension / pass->water->grid.box.cell) /
           liquid_pascals(&pass->water->params, pass->step);
}

/* m/s: the flow through a whole face, as it stands. */
INLINE wide flow_through(const liquid_grid *grid, const grid_line *line, int side) {
    const cut_line *cut = grid_cut(grid, line);
    wide parting = wide_keep(wide_mask(line->separating[side]), line->velocity[side] - cut->slip_velocity[side]);
    return cut->boundary_flux[side] +
           wide_select(wide_mask(grid_rigid(grid, line, side)), parting, cut->aperture[side] * line->velocity[side]);
}

/* How overfull each cell is. One at the surface is not meant to be full, and a buried one has no fill of its own. */
INLINE wide excess_of(const grid_line *line, wide_int at_surface) {
    wide excess = wide_max(line->fraction - 1, wide_keep(~at_surface, wide_splat(LEAST_EXCESS)));
    return wide_keep(~wide_mask(line->buried), wide_min(excess, wide_splat(MOST_EXCESS)));
}

INLINE void assemble_line(const liquid_pass *pass, const grid_line *line, float excess_rate, float crowding_rate,
                          float capillary) {
    const liquid_grid *grid = &pass->water->grid;
    const multigrid_level *level = solver_finest(&pass->water->solver);
    system_line *system = &level->system.at[line->row];
    wide to_air = wide_zero(), to_wall = wide_zero(), wanted = wide_zero();
    UNROLLED for (int side = 0; side < SIDES; side++) {
        face_kinds kinds = classify(grid, line, side);
        wide aperture = grid_cut(grid, line)->aperture[side];
        to_air += aperture * kinds.to_air;
        to_wall += kinds.to_wall;
        if (side % 2 == 0) system->link[side / 2] = aperture * kinds.to_liquid;
        if (pass->problem == FOR_SHIFT) continue;
        wanted += side & 1 ? -flow_through(grid, line, side) : flow_through(grid, line, side);
        if (kinds.any_air) wanted += aperture * kinds.to_air * kinds.curvature * capillary;
    }
    wide_int is_liquid = wide_mask(line->liquid);
    system->leak =
        wide_keep(is_liquid, pass->problem == FOR_SHIFT ? to_air + SHIFT_LEAK : to_air + to_wall + PRESSURE_LEAK);
    level->wanted.at[line->row] =
        wide_keep(is_liquid, wanted + crowding_rate * line->crowding +
                                 excess_rate * excess_of(line, wide_positive(to_air + to_wall)));
}

static float shifted_share(const liquid_pass *pass) {
    return float_min(SHIFT_RATE * pass->step->dt / pass->water->params.fall_time, 1);
}

void KERNEL(project_assemble)(void *context, int begin, int end) {
    const liquid_pass *pass = context;
    liquid *water = pass->water;
    const float swelling = water->params.swells ? (float)water->grid.box.cell / water->params.fall_time : 0;
    const float to_guess = pass->problem == FOR_PRESSURE ? 1 / liquid_pascals(&water->params, pass->step) : 0;
    const float capillary = capillary_potential(pass);
    for (const grid_line *line = water->grid.lines.at + begin; line < water->grid.lines.at + end; line++) {
        grid_fetch_ahead(&water->grid, line);
        if (!line->liquid) continue;
        assemble_line(pass, line,
                      pass->problem == FOR_SHIFT ? shifted_share(pass) : LIQUID_VOLUME_RECOVERY_RATE * swelling,
                      pass->seeps ? 0 : CROWDING_RATE * swelling, capillary);
        water->solver.solution.at[line->row] = wide_keep(wide_mask(line->liquid), line->pressure * to_guess);
    }
}

void KERNEL(project_review)(void *context, int begin, int end) {
    liquid_pass *pass = context;
    const liquid_grid *grid = &pass->water->grid;
    const wide clearly = wide_splat(CLEARLY_MISJUDGED * (float)grid->box.cell / pass->water->params.fall_time);
    unsigned misjudged = 0;
    for (const grid_line *line = grid->lines.at + begin; line < grid->lines.at + end; line++)
        UNROLLED for (int side = 0; side < SIDES; side++) {
            if (!line->aired[side]) continue;
            wide speed = faces_parting_speed(grid, line, side, pass->water->solver.solution.at[line->row]);
            misjudged |= line->aired[side] &
                         wide_bits(wide_less(clearly, wide_select(wide_mask(line->separating[side]), -speed, speed)));
        }
    if (misjudged) atomic_store(&pass->misjudged, true);
}

/* Parts the faces that the solution says should, and keeps the solution as the next one's first guess. */
void KERNEL(project_repart)(void *context, int begin, int end) {
    const liquid_pass *pass = context;
    const liquid_grid *grid = &pass->water->grid;
    const float to_pascals = liquid_pascals(&pass->water->params, pass->step);
    for (grid_line *line = grid->lines.at + begin; line < grid->lines.at + end; line++) {
        wide potential = pass->water->solver.solution.at[line->row];
        line->pressure = potential * to_pascals;
        UNROLLED for (int side = 0; side < SIDES; side++) faces_choose_parted(grid, line, side, potential);
    }
}

/* A rigid face moves with what it lies on, unless the liquid has parted from that. */
INLINE wide settle_on_walls(const liquid_grid *grid, const grid_line *line, int side, wide velocity) {
    unsigned attached = line->liquid & grid_rigid(grid, line, side) & ~line->separating[side];
    if (attached) velocity = wide_select(wide_mask(attached), grid_cut(grid, line)->slip_velocity[side], velocity);
    return faces_stop_at_wall(grid, line, side, line->separating[side], velocity);
}

void KERNEL(project_apply)(void *context, int begin, int end) {
    const liquid_pass *pass = context;
    const liquid_grid *grid = &pass->water->grid;
    const wide *potential = pass->water->solver.solution.at;
    const float to_pascals = liquid_pascals(&pass->water->params, pass->step), capillary = capillary_potential(pass);
    for (grid_line *line = grid->lines.at + begin; line < grid->lines.at + end; line++) {
        grid_fetch_ahead(grid, line);
        wide own = potential[line->row];
        if (pass->problem == FOR_PRESSURE) line->pressure = own * to_pascals;
        if (pass->problem == FOR_CORRECTION) line->pressure += own * to_pascals;
        if (!line->liquid) continue;
        if (pass->problem == FOR_SHIFT)
            line->crowding = wide_max(own, wide_zero()) * (SHIFT_LEAK / shifted_share(pass));
        UNROLLED for (int side = 0; side < SIDES; side++) {
            face_kinds kinds = classify(grid, line, side);
            wide other = line_beside(side, own, potential[grid->lines.at[line->next[side]].row]);
            wide outwards = kinds.to_liquid * (own - other) + kinds.to_air * (own - capillary * kinds.curvature);
            if (pass->problem == FOR_SHIFT) {
                line->shift[side] = side & 1 ? outwards : -outwards;
                continue;
            }
            outwards += kinds.to_wall * own;
            line->velocity[side] =
                settle_on_walls(grid, line, side, line->velocity[side] + (side & 1 ? outwards : -outwards));
        }
    }
}
