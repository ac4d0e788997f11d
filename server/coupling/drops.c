/* Spray and thin films make no liquid cell, and so no pressure. They lean on the cloth themselves, through a dashpot
 * that aims at the particle's own speed along the normal, less the gap that it has yet to close. */
#include "coupling/contact.h"
#include "coupling/pores.h"

/* Cells. One that is this near to landing leans on the cloth only if that speeds up towards it: taut cloth that its
 * pond has just let go of would otherwise snap back unhindered, and bat the drops away. */
static const float NEARLY = 0.2F;

enum { DROP_GRAIN = 32, MOST_WAITING = 8192 };

/* `grip` is in kg/s, and `pull` is the force while the cloth keeps its velocity. */
static void hang_on(coupling *link, const triangle_hit *touch, float grip, vec3 pull) {
    for (int corner = 0; corner < 3; corner++) {
        coupled_vertex *vertex = &link->vertices.at[link->triangles.at[touch->triangle].vertex[corner]];
        vertex->film_grip += grip * float_max(touch->weights[corner], 0);
        vertex->film_pull += pull * float_max(touch->weights[corner], 0);
    }
}

/* The other side of the friction that the barrier gives it. */
static void pull_along(coupling *link, const liquid_step *step, const triangle_hit *touch, vec3 relative) {
    const vec3 sliding = relative - touch->normal * vec3_dot(relative, touch->normal);
    const float grip =
        liquid_particle_mass(&link->water->params) * contact_film_loss(link->water, step, sliding, true) / step->dt;
    hang_on(link, touch, grip, sliding * grip);
}

/* At a pond's shore, the cloth has no liquid cell over it for the pressure to act in, and the particles there do not
 * fall. So each is hung on the cloth under it, with its weight and inertia. */
static bool find_shore(const coupling *link, int particle, triangle_hit *touch) {
    const liquid *water = link->water;
    const vec3 down = vec3_unit(water->params.gravity), at = vec3_load(water->particles.position, particle);
    if (!(water->particles.flags[particle] & PARTICLE_EXTRAPOLATED) || !quad_bits(down != 0) ||
        !bins_first_crossed(&link->bins, at, at + down, touch))
        return false;
    vec3 over_cloth = triangle_point(&link->sweeps.at[touch->triangle].start, touch->weights) - down / 2;
    return !grid_is_liquid(&water->grid, grid_cell_at(&water->grid, quad_max(over_cloth, vec3_all(0))));
}

static bool find_landing(const coupling *link, int particle, triangle_hit *touch) {
    const particles *all = &link->water->particles;
    const vec3 target = vec3_load(all->target, particle);
    return bins_first_crossed(&link->bins, vec3_load(all->position, particle), target, touch) ||
           bins_nearest_at_end(&link->bins, target, COUPLING_SKIN + NEARLY, touch);
}

static void look_out(void *context, int begin, int end) {
    const coupling *link = context;
    for (drop_outlook *drop = link->drops.at + begin; drop < link->drops.at + end; drop++) {
        if (!find_shore(link, drop->particle, &drop->below)) drop->below.triangle = -1;
        if (!find_landing(link, drop->particle, &drop->ahead)) drop->ahead.triangle = -1;
    }
}

static void land(coupling *link, const liquid_step *step, int particle, triangle_hit touch) {
    const liquid *water = link->water;
    const particles *all = &water->particles;
    vec3 cloth_velocity = coupling_velocity_at(link, touch.triangle, touch.weights);
    float closing = float_min((COUPLING_SKIN - touch.gap) * (float)water->grid.box.cell / step->dt,
                              vec3_dot(cloth_velocity - vec3_load(all->velocity, particle), touch.normal));
    if (link->porous && closing > 0 && passage_admits_drop(link, step, particle, &touch, closing)) {
        all->flags[particle] |= PARTICLE_SEEPING;
        return;
    }
    if (touch.gap < COUPLING_SKIN) pull_along(link, step, &touch, vec3_load(all->velocity, particle) - cloth_velocity);
    for (int corner = 0; corner < 3; corner++) {
        coupled_vertex *vertex = &link->vertices.at[link->triangles.at[touch.triangle].vertex[corner]];
        float facing = vec3_dot(touch.normal, vertex->normal);
        float mass = liquid_particle_mass(&water->params) * float_max(touch.weights[corner], 0);
        const int back = facing < 0;
        if (vertex->drops_land[back] && closing <= 0) continue; /* its gap would be taken off their push */
        if (!vertex->drops_land[back] && closing > 0) vertex->drop_mass[back] = vertex->drop_momentum[back] = 0;
        vertex->drops_land[back] |= closing > 0;
        vertex->drop_mass[back] += mass * facing * facing;
        vertex->drop_momentum[back] += mass * facing * (facing * vec3_dot(cloth_velocity, vertex->normal) - closing);
    }
}

static bool lean_on_cloth(coupling *link, const liquid_step *step) {
    const float mass = liquid_particle_mass(&link->water->params);
    if (!pool_try_for(step->cpu->workers, link->drops.count, DROP_GRAIN, look_out, link)) return false;
    for (const drop_outlook *drop = link->drops.at; drop < link->drops.at + link->drops.count; drop++) {
        if (drop->below.triangle >= 0) hang_on(link, &drop->below, mass / step->dt, link->water->params.gravity * mass);
        if (drop->ahead.triangle >= 0) land(link, step, drop->particle, drop->ahead);
    }
    link->drops.count = 0;
    return true;
}

bool coupling_find_drops(coupling *link, const liquid_step *step) {
    const particles *all = &link->water->particles;
    if (link->cloth_count == 0) return true;
    if (!list_reserve(&link->drops, MOST_WAITING)) return false;
    for (int particle = 0; particle < all->count; particle++) {
        if (all->flags[particle] & PARTICLE_SUBGRID) link->drops.at[link->drops.count++].particle = particle;
        if (link->drops.count == MOST_WAITING && !lean_on_cloth(link, step)) return false;
    }
    return lean_on_cloth(link, step);
}
