#include "coupling/forces/rigid_friction.h"

#include "coupling/surfaces/surfaces.h"

static column_foot foot_of(const rigid_surfaces *rigid, const liquid_grid *grid, const cut_face *face, int cell,
                           int side) {
    const float distance = 1 / face->inverse_distance;
    const vec3 point = cell_sample_point(grid_cell_place(grid, cell)) + face->offset;
    return (column_foot){.cell = cell,
                         .side = side,
                         .distance = distance,
                         .hidden = boundary_layer_hidden(distance, RIGID_STANDOFF),
                         .normal = face->normal,
                         .velocity = rigid_point_velocity(rigid, face->owner, point),
                         .roughness = (float)rigid->sweeps.solids->rigid[face->owner].surface.material.roughness};
}

void rigid_friction_apply(const cut_cells *cuts, const rigid_surfaces *rigid, const liquid_params *params, float dt,
                          liquid_grid *grid, friction_scratch *scratch, solid_set *solids) {
    for (int cut = 1; cut < cuts->lines.count; cut++)
        for (int lane = 0, line = cuts->lines.at[cut].line; lane < LANES; lane++) {
            const cut_cell *cell = &cut_cells_of(cuts, cut)[lane];
            if (cell->kind != CELL_CUT) continue;
            const int number = line * LANES + lane;
            for (int side = 0; side < 2 * grid->box.dimensions; side++) {
                const cut_face *face = &cell->faces[side];
                if (face->inverse_distance == 0 || boundary_layer_axis(face->normal) != side / 2 ||
                    grid_is_screened(grid, number, side))
                    continue;
                column_foot foot = foot_of(rigid, grid, face, number, side);
                if (!grid_is_over_half_full(grid, number)) {
                    /* A layer may be so thin that only the buried cell under this one is liquid. */
                    const int under = grid_cell_beside(grid, number, side);
                    if (!face->to_buried || face->blocked || !grid_is_over_half_full(grid, under)) continue;
                    foot.hidden = float_min(foot.hidden, scratch->seen.at[under / LANES][grid_lane_of(under)]);
                }
                const vec3 gained =
                    boundary_layer_slow(params, dt, &foot, grid, scratch).momentum * liquid_cell_mass(params);
                for (int axis = 0; axis < 3; axis++) solid_add_impulse(&solids->rigid[face->owner], axis, gained[axis]);
            }
        }
}
