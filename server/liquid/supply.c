#include "liquid/supply.h"

drench_status liquid_reserve_particles(liquid *water, double more, fault *why) {
    const char *name = water->params.limit_name;
    if (water->particles.count + more > water->params.most_particles)
        return fault_set(
            why, DRENCH_FAILED,
            "the liquid needs more than the limit of %d particles%s%s%s: use a larger domain.cell, or less liquid",
            water->params.most_particles, name ? " (" : "", name ? name : "", name ? ")" : "");
    return particles_reserve(&water->particles, (int)more) ? DRENCH_OK : fault_no_memory(why, "the liquid's particles");
}

void liquid_remove_particle(liquid *water, int particle) {
    water->particles.target[0][particle] = PARTICLE_GONE;
    water->accounts.drained--; /* the sort counts all that go */
}

drench_status liquid_return_particle(liquid *water, const liquid_step *step, vec3 position, vec3 velocity, fault *why) {
    drench_status status = liquid_reserve_particles(water, 1, why);
    if (status != DRENCH_OK) return status;
    velocity += water->params.gravity * step->dt;
    vec3 target = liquid_clamp_to_walls(water->params.within_walls,
                                        position + velocity * (step->dt / (float)water->grid.box.cell), &velocity);
    particles_add(&water->particles, position, target, velocity);
    water->accounts.returned++;
    return DRENCH_OK;
}
