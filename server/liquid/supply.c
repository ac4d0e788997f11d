#include "liquid/supply.h"

drench_status supply_reserve(liquid *water, double more, fault *why) {
    const char *name = water->limit_name;
    if (water->particles.count + more > water->most_particles)
        return fault_set(
            why, DRENCH_FAILED,
            "the liquid needs more than the limit of %d particles%s%s%s: use a larger domain.cell, or less liquid",
            water->most_particles, name ? " (" : "", name ? name : "", name ? ")" : "");
    return particles_reserve(&water->particles, (int)more) ? DRENCH_OK : fault_no_memory(why, "the liquid's particles");
}

void liquid_take(liquid *water, int particle) {
    water->particles.target[0][particle] = PARTICLE_GONE;
    water->drained--; /* the sort counts all that go */
}

drench_status liquid_give_back(liquid *water, const liquid_step *step, vec3 position, vec3 velocity, fault *why) {
    drench_status status = supply_reserve(water, 1, why);
    if (status != DRENCH_OK) return status;
    velocity += water->gravity * step->dt;
    vec3 target =
        liquid_keep_inside(water->inside, position + velocity * (step->dt / (float)water->grid.box.cell), &velocity);
    particles_add(&water->particles, position, target, velocity);
    water->given_back++;
    return DRENCH_OK;
}

volume supply_bounds_inside(const volume *shape, const domain *box, double margin) {
    volume inside = {.type = VOLUME_BOX};
    volume_bounds(shape, inside.min, inside.max);
    for (int axis = 0; axis < box->dimensions; axis++) {
        inside.min[axis] = fmax(inside.min[axis], domain_to_metres(box, axis, -margin));
        inside.max[axis] = fmin(inside.max[axis], domain_to_metres(box, axis, box->cells[axis] + margin));
    }
    return inside;
}
