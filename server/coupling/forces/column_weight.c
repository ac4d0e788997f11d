#include "coupling/forces/column_weight.h"

#include "liquid/grid/face_conditions.h"

/* The most liquid cells in a column that is taken to ride on its surface. Tuned by eye: more weighs deeper ponds
 * exactly, and takes more of a falling jet for liquid at rest. */
enum { TALLEST_COLUMN = 4 };

static wide fraction_in(const liquid_grid *grid, int cell) {
    return wide_splat(grid_line_of(grid, cell)->fraction[grid_lane_of(cell)]);
}

/* kg: μ. Along an axis, a particle's weights on the two faces of its cell sum to 1. */
static float mass_in(const liquid_grid *grid, int cell, int axis) {
    return cell < LANES ? 0 : grid->particle_mass * grid_cell_weights(grid, cell)[axis];
}

/* kg: Δm, for the column on one side of a face. It is 0 unless air ends the column. */
static float mass_missed(const liquid_params *params, const liquid_grid *grid, const blocked_face *face, int above) {
    const int axis = face->axis, away = 2 * axis + above;
    float mass = 0;
    for (int cell = face->cell[above], below = 0; below < TALLEST_COLUMN; below++) {
        if (!(grid_joined(grid_line_of(grid, cell), away) >> grid_lane_of(cell) & 1)) break;
        const int next = grid_cell_beside(grid, cell, away);
        mass += mass_in(grid, cell, axis);
        if (!grid_is_liquid(grid, next)) {
            const float theta = face_ghost_fraction(fraction_in(grid, cell), fraction_in(grid, next))[0];
            const float depth = face->distance[above] + (float)below + theta;
            return mass + mass_in(grid, next, axis) - liquid_cell_mass(params) * depth;
        }
        cell = next;
    }
    return 0;
}

void column_weights_add(face_rows *rows, const blocked_faces *blocked, const liquid_params *params, float dt,
                        const liquid_grid *grid, subgrid_load *loads) {
    const face_entry *entry = rows->entries.at, *const last = entry + rows->entries.count;
    while (entry < last) {
        const int number = entry->face;
        const blocked_face *face = &blocked->faces.at[rows->states.at[number].blocked];
        const float gravity = params->gravity[face->axis];
        const int above = gravity < 0;
        /* With liquid under it too, the face is not what holds the column up. */
        const bool holds_up = gravity != 0 && !grid_is_liquid(grid, face->cell[!above]);
        const float missed = holds_up ? mass_missed(params, grid, face, above) : 0;
        rows->states.at[number].missed_mass = missed;
        for (; entry < last && entry->face == number; entry++) {
            loads[entry->node].film_force[face->axis] += entry->weight * missed * gravity;
            loads[entry->node].film_drag += entry->weight * float_max(missed, 0) / dt;
        }
    }
}
