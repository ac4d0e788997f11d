#include "coupling/forces/contact_line.h"

/* Whether a rigid surface ends the liquid on this side of a cell, as surface tension sees it (grid_open). */
static bool is_closed(const cut_cell *cell, int side) {
    return cell->kind == CELL_CUT && (cell->faces[side].blocked || cell->faces[side].to_buried);
}

static bool describe_rigid(const cut_cell *cell, int number, const rigid_surfaces *rigid, wetted_faces *wetted) {
    for (int side = 0; side < SIDES; side++) {
        if (!is_closed(cell, side)) continue;
        const cut_face *face = &cell->faces[side];
        const wetted_face described = {
            .normal = face->normal,
            .cosine = wetting_cosine(rigid->sweeps.solids->rigid[face->owner].surface.material.contact_angle),
            .distance = face->inverse_distance > 0 ? float_min(1 / face->inverse_distance, 1) : 1,
            .velocity = rigid_point_velocity(rigid, face->owner, cell->anchor),
        };
        if (!wetting_describe(wetted, number, side, described)) return false;
    }
    return true;
}

bool contact_line_describe(const cut_cells *cuts, const blocked_faces *blocked, const step_surfaces *surfaces,
                           wetted_faces *wetted) {
    const deformable_surfaces *deformable = &surfaces->deformable;
    for (int cut = 1; cut < cuts->lines.count; cut++)
        for (int lane = 0; lane < LANES; lane++)
            if (!describe_rigid(&cut_cells_of(cuts, cut)[lane], cuts->lines.at[cut].line * LANES + lane,
                                &surfaces->rigid, wetted))
                return false;
    /* Where several layers cross one face, the last gives it its angle. */
    for (int i = 0; i < blocked->crossings.count; i++) {
        const face_crossing *crossing = &blocked->crossings.at[i];
        const blocked_face *face = &blocked->faces.at[crossing->face];
        const float cosine =
            wetting_cosine(deformable_solid_of(deformable, crossing->triangle)->surface.material.contact_angle);
        for (int above = 0; above < 2; above++) {
            const wetted_face described = {above ? face->normal : -face->normal, cosine, face->distance[above],
                                           face->velocity};
            if (face->cell[above] && !wetting_describe(wetted, face->cell[above], 2 * face->axis + !above, described))
                return false;
        }
    }
    return true;
}

void contact_line_load_rigid(const cut_cells *cuts, const liquid *water, float dt, solid_set *solids) {
    for (int cut = 1; cut < cuts->lines.count; cut++)
        for (int lane = 0; lane < LANES; lane++)
            for (int side = 0; side < SIDES; side++) {
                const cut_cell *cell = &cut_cells_of(cuts, cut)[lane];
                if (!is_closed(cell, side)) continue;
                const vec3 pull = tension_pull(&water->params, &water->grid, &water->scratch.tension,
                                               cuts->lines.at[cut].line * LANES + lane, side);
                for (int axis = 0; axis < 3; axis++)
                    solid_add_impulse(&solids->rigid[cell->faces[side].owner], axis, pull[axis] * dt);
            }
}

void contact_line_load_nodes(blocked_faces *blocked, const face_weights *weights, const liquid *water,
                             coupled_nodes *nodes) {
    for (blocked_face *face = blocked->faces.at; face < blocked->faces.at + blocked->faces.count; face++)
        for (int above = 0; above < 2; above++)
            if (face->cell[above])
                face->pull += tension_pull(&water->params, &water->grid, &water->scratch.tension, face->cell[above],
                                           2 * face->axis + !above);
    for (const face_weight *entry = weights->entries.at; entry < weights->entries.at + weights->entries.count; entry++)
        nodes->nodes.at[entry->node].force += blocked->faces.at[entry->face].pull * entry->weight;
}
