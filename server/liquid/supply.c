#include "liquid/supply.h"

drench_status supply_reserve(liquid *water, double more, fault *why) {
    if (water->particles.count + more > water->def->max_particles)
        return fault_set(
            why, DRENCH_FAILED,
            "the liquid needs more than the limit of %d particles: use a larger domain.cell, or less liquid",
            water->def->max_particles);
    return particles_reserve(&water->particles, (int)more) ? DRENCH_OK : fault_no_memory(why, "the liquid's particles");
}

volume supply_bounds_inside(const volume *shape, const domain *box) {
    volume inside = {.type = VOLUME_BOX};
    volume_bounds(shape, inside.min, inside.max);
    for (int axis = 0; axis < 3; axis++) {
        inside.min[axis] = fmax(inside.min[axis], domain_to_metres(box, axis, 0));
        inside.max[axis] = fmin(inside.max[axis], domain_to_metres(box, axis, box->cells[axis]));
    }
    return inside;
}
