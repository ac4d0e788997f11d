#include "liquid/pressure/pressure.h"

/* m/s: A u + b, the flow through a whole face along its axis. At a prescribed face, b is the boundary's whole flow,
 * and liquid that separates adds its own velocity relative to that. */
INLINE wide face_flow(const liquid_grid *grid, const grid_line *line, int side) {
    const cut_line *cut = grid_cut(grid, line);
    wide separation = wide_keep(wide_mask(line->separating[side]), line->velocity[side] - cut->slip_velocity[side]);
    return cut->boundary_flux[side] + wide_select(wide_mask(grid_prescribed(grid, line, side)), separation,
                                                  cut->aperture[side] * line->velocity[side]);
}

/* m/s, on a separating face. A correction has none, since it has acted already. */
INLINE wide suction_of(const pressure_pass *pass, const grid_line *line, int side) {
    return pass->is_correction ? wide_zero() : face_suction(pass->grid, line, side);
}

/* Returns a line's right-hand side for the present velocities, without the sources, and writes its row of the
 * matrix. The known pressure on the free surface, `capillary` × the curvature, goes to the right-hand side. */
INLINE wide assemble_line(const pressure_pass *pass, const grid_line *line, float capillary, poisson_row *row) {
    const liquid_grid *grid = pass->grid;
    wide rhs = wide_zero();
    *row = (poisson_row){0};
    UNROLLED for (int side = 0; side < SIDES; side++) {
        const poisson_face face = poisson_face_of(grid, line, side);
        const wide aperture = grid_cut(grid, line)->aperture[side];
        poisson_add_face(row, side, &face, aperture);
        rhs += side & 1 ? -face_flow(grid, line, side) : face_flow(grid, line, side);
        if (face.any_air) rhs += aperture * face.to_air * face.curvature * capillary;
        if (line->separating[side]) rhs -= face.separating * suction_of(pass, line, side);
    }
    return rhs + line->chord_divergence + line->recovery;
}

void KERNEL(pressure_assemble)(void *context, int begin, int end) {
    const pressure_pass *pass = context;
    const liquid_grid *grid = pass->grid;
    const multigrid_level *level = pcg_finest(pass->system);
    const float to_first_guess = pass->is_correction ? 0 : 1 / pass->pascals;
    for (const grid_line *line = grid->lines.at + begin; line < grid->lines.at + end; line++) {
        grid_fetch_ahead(grid, line);
        if (!line->liquid) continue;
        poisson_row row;
        const wide rhs = assemble_line(pass, line, pass->capillary, &row);
        const wide_int is_liquid = wide_mask(line->liquid);
        matrix_line *matrix = &level->matrix.at[line->pcg_line];
        UNROLLED for (int axis = 0; axis < 3; axis++) matrix->link[axis] = row.link[axis];
        matrix->extra_diagonal = wide_keep(is_liquid, row.to_air + row.separating + PRESSURE_REGULARIZATION);
        level->rhs.at[line->pcg_line] = wide_keep(is_liquid, rhs);
        pass->system->solution.at[line->pcg_line] = wide_keep(is_liquid, line->pressure * to_first_guess);
    }
}

void KERNEL(pressure_review)(void *context, int begin, int end) {
    pressure_pass *pass = context;
    const liquid_grid *grid = pass->grid;
    const wide clear_speed = wide_splat(pass->clear_speed);
    unsigned misjudged = 0;
    for (const grid_line *line = grid->lines.at + begin; line < grid->lines.at + end; line++)
        UNROLLED for (int side = 0; side < SIDES; side++) {
            if (!line->may_separate[side]) continue;
            wide speed = face_separation_speed(grid, line, side, pass->system->solution.at[line->pcg_line]);
            wide violation = wide_select(wide_mask(line->separating[side]), -speed, speed);
            misjudged |= line->may_separate[side] & wide_bits(wide_less(clear_speed, violation));
        }
    if (misjudged) atomic_store(&pass->misjudged, true);
}

void KERNEL(pressure_revise)(void *context, int begin, int end) {
    const pressure_pass *pass = context;
    const liquid_grid *grid = pass->grid;
    for (grid_line *line = grid->lines.at + begin; line < grid->lines.at + end; line++) {
        const wide scaled_pressure = pass->system->solution.at[line->pcg_line];
        line->pressure = scaled_pressure * pass->pascals;
        UNROLLED for (int side = 0; side < SIDES; side++) face_choose_separating(grid, line, side, scaled_pressure);
    }
}

/* A prescribed face moves with its boundary, unless it is separating. Even then it may not move into the boundary. */
INLINE wide enforce_prescribed(const liquid_grid *grid, const grid_line *line, int side, wide velocity) {
    unsigned attached = line->liquid & grid_prescribed(grid, line, side) & ~line->separating[side];
    if (attached) velocity = wide_select(wide_mask(attached), grid_cut(grid, line)->slip_velocity[side], velocity);
    return face_prevent_penetration(grid, line, side, line->separating[side], velocity);
}

void KERNEL(pressure_apply)(void *context, int begin, int end) {
    const pressure_pass *pass = context;
    const liquid_grid *grid = pass->grid;
    const wide *solution = pass->system->solution.at;
    const float pascals = pass->pascals, capillary = pass->capillary;
    for (grid_line *line = grid->lines.at + begin; line < grid->lines.at + end; line++) {
        grid_fetch_ahead(grid, line);
        const wide own = solution[line->pcg_line];
        line->pressure = pass->is_correction ? line->pressure + own * pascals : own * pascals;
        if (!line->liquid) continue;
        UNROLLED for (int side = 0; side < SIDES; side++) {
            const poisson_face face = poisson_face_of(grid, line, side);
            const wide outwards =
                poisson_outward_difference(grid, line, side, &face, solution, own, capillary * face.curvature) +
                face.separating * (own + suction_of(pass, line, side));
            line->velocity[side] =
                enforce_prescribed(grid, line, side, line->velocity[side] + (side & 1 ? outwards : -outwards));
        }
    }
}

/* With the new velocities and no surface tension, the right-hand side is each cell's s less its net outflow. Cells
 * with a blocked or a separating face are left out: their velocities are changed again after the pressure's
 * difference. */
void KERNEL(pressure_check_divergence)(void *context, int begin, int end) {
    const float rounding = 1e-5F; /* of the velocities */
    const pressure_pass *pass = context;
    for (const grid_line *line = pass->grid->lines.at + begin; line < pass->grid->lines.at + end; line++) {
        if (!line->liquid) continue;
        unsigned cells = line->liquid;
        wide allowed = wide_splat(pass->allowed_divergence);
        UNROLLED for (int side = 0; side < SIDES; side++) {
            cells &= ~(line->blocked[side] | line->separating[side]);
            allowed += rounding * wide_abs(line->velocity[side]);
        }
        poisson_row row;
        const wide error = wide_abs(assemble_line(pass, line, 0, &row));
        ASSERT(!(cells & wide_bits(wide_less(allowed, error))));
    }
}
