#include "coupling/forces/pores.h"

pore_flow pores_blend(const porous_face *face, const liquid_params *params, float dt, liquid_grid *grid,
                      float *momentum_lost) {
    const float trace = 1e-6F; /* of the face's mass, moving with the surface, for a face that has no particles */
    const blocked_face *blocked = face->blocked;
    const int32_t *wet_cell = face->wet_cell;
    const int axis = blocked->axis;
    float mass = trace * face->mass, momentum = mass * blocked->velocity[axis], slip = 0;
    for (int above = 0; above < 2; above++) {
        if (!wet_cell[above]) continue;
        mass += grid_face_mass(grid, wet_cell[above], 2 * axis + !above);
        momentum += grid_momentum_lost(grid, wet_cell[above], 2 * axis + !above, 0);
        const vec3 relative = grid_cell_relative_velocity(grid, wet_cell[above], blocked->velocity);
        slip += split_velocity_of(relative, blocked->normal, axis).slip / (wet_cell[!above] ? 2.0F : 1.0F);
    }
    const float area = (float)(params->cell * params->cell);
    const float if_open = momentum / mass + face->gravity_force * dt / face->mass;
    pore_flow flow = {.porosity = face->mass / (face->mass + dt * area * blocked->resistance)};
    ASSERT(flow.porosity >= 0 && flow.porosity <= 1);
    flow.through_velocity = flow.porosity * (if_open - blocked->velocity[axis] - slip);
    for (int above = 0; above < 2; above++) {
        if (!wet_cell[above]) continue;
        wide *velocity = &grid_line_of(grid, wet_cell[above])->velocity[2 * axis + !above];
        const int lane = grid_lane_of(wet_cell[above]);
        (*velocity)[lane] += flow.porosity * (if_open - (*velocity)[lane]);
    }
    /* Only the share 1 − α of the face takes momentum from the particles. That is most of the drag on a net, which
     * would swing if it got it late. So the share α min(m_f / the particles' mass, 1) of it acts in this step, and only
     * the rest joins the deficit. */
    *momentum_lost *= 1 - flow.porosity;
    flow.drag = *momentum_lost * flow.porosity * float_min(face->mass / mass, 1) / dt;
    *momentum_lost -= flow.drag * dt;
    return flow;
}
