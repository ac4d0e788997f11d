#include "coupling/boundary/air_walls.h"

static bool blocks(void *context, vec3 from, vec3 to) {
    return rigid_blocks(((const air_walls *)context)->rigid, from, to, NULL);
}

/* A buried cell with no particles is closed off, as it is on the grid. */
static bool find_blocked(void *context, const line_place *place, uint8_t blocked[SIDES]) {
    const air_walls *walls = context;
    const cut_cell *cells = cut_cells_at(walls->cuts, walls->rigid, place);
    if (!cells) return false;
    for (int lane = 0; lane < LANES; lane++)
        for (int side = 0; side < SIDES && cells[lane].kind != CELL_CLEAR; side++) {
            const cut_face *face = &cells[lane].faces[side];
            blocked[side] |= (unsigned)(cells[lane].kind >= CELL_BURIED || face->blocked || face->to_buried) << lane;
        }
    return true;
}

/* NULL if memory ran out. It lasts until the next call. */
static const cut_cell *cell_at(const air_walls *walls, quad_int cell) {
    const cut_cell *cells = cut_cells_at(walls->cuts, walls->rigid, &(line_place){{cell[0] / LANES, cell[1], cell[2]}});
    return cells ? &cells[cell[0] % LANES] : NULL;
}

static bool describe(void *context, air_wall *wall) {
    const air_walls *walls = context;
    const cut_cell *cell = cell_at(walls, wall->cell);
    if (!cell) return false;
    wall->distance = 0.5F;
    if (cell->kind == CELL_CLEAR || cell->kind == CELL_COVERED) return true;
    const cut_face *face = &cell->faces[wall->side];
    const vec3 outwards = side_outwards(wall->side);
    wall->owner = face->owner;
    if (face->inverse_distance > 0) wall->distance = 1 / face->inverse_distance;
    /* In a corner, the solid that is nearest need not be the one that lies this way. */
    if (face->to_buried) {
        cell = cell_at(walls, wall->cell + __builtin_convertvector(outwards, quad_int));
        if (!cell) return false;
        wall->owner = cell->owner;
    }
    const vec3 middle = cell_sample_point(wall->cell) + outwards / 2;
    wall->speed = vec3_dot(rigid_point_velocity(walls->rigid, wall->owner, middle), outwards);
    return true;
}

air_boundary air_walls_as_boundary(air_walls *walls) {
    return (air_boundary){walls->rigid->sweeps.count > 0 ? walls : NULL, blocks, find_blocked, describe};
}

void air_walls_load(const liquid_params *params, const air_regions *found, const trapped_air *air, float dt,
                    solid_set *solids) {
    for (int i = 0; i < found->walls.count; i++) {
        const air_wall *wall = &found->walls.at[i];
        const double gauge = air->pockets.at[wall->region].pressure - params->atmosphere;
        const double push = gauge * wall->closed * params->cell * params->cell * dt;
        ASSERT_INDEX(wall->owner, solids->rigid_count);
        solid_add_impulse(&solids->rigid[wall->owner], wall->side / 2, wall->side & 1 ? push : -push);
    }
}
