/* Spray and thin films make no liquid cell, and so no pressure. They lean on the cloth themselves, through a dashpot
 * that aims at the particle's own speed along the normal, less the gap that it has yet to close. */
#include "coupling/pores.h"

static void land(coupling *link, const liquid_step *step, int particle) {
    const liquid *water = link->water;
    const particles *all = &water->particles;
    vec3 target = vec3_load(all->target, particle);
    bin_touch touch;
    if (!bins_first_crossed(&link->bins, vec3_load(all->position, particle), target, &touch) &&
        !coupling_in_skin(link, target, &touch))
        return;
    vec3 cloth_velocity = coupling_velocity_at(link, touch.triangle, touch.weights);
    float closing = float_min((COUPLING_SKIN - touch.gap) * (float)water->grid.box.cell / step->dt,
                              vec3_dot(cloth_velocity - vec3_load(all->velocity, particle), touch.normal));
    if (link->porous && closing > 0 && passage_admits_drop(link, step, particle, &touch, closing)) {
        all->flags[particle] |= PARTICLE_SEEPING;
        return;
    }
    for (int corner = 0; corner < 3 && closing > 0; corner++) {
        coupled_vertex *vertex = &link->vertices.at[link->triangles.at[touch.triangle].vertex[corner]];
        float facing = vec3_dot(touch.normal, vertex->normal);
        float mass = (float)(water->def->density * water->particle_volume) * float_max(touch.weights[corner], 0);
        vertex->drop_mass[facing < 0] += mass * facing * facing;
        vertex->drop_momentum[facing < 0] +=
            mass * facing * (facing * vec3_dot(cloth_velocity, vertex->normal) - closing);
    }
}

void coupling_find_drops(coupling *link, const liquid_step *step) {
    const particles *all = &link->water->particles;
    for (int particle = 0; particle < all->count && link->cloth_count > 0; particle++)
        if (all->flags[particle] & PARTICLE_LOOSE) land(link, step, particle);
}
