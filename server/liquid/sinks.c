#include "liquid/supply.h"

enum { GRAIN = 8192 };

/* The whole path is tested, so that a fast particle does not skip a thin sink. */
static void drain_into(const liquid *water, const volume *shape, int begin, int end) {
    const particles *all = &water->particles;
    const domain *box = &water->grid.box;
    double low[3], high[3];
    volume_bounds(shape, low, high);
    bounds around = bounds_grown((bounds){domain_point_to_cells(box, low), domain_point_to_cells(box, high)}, 0.01F);
    for (int i = begin; i < end; i++) {
        vec3 position = vec3_load(all->position, i), target = vec3_load(all->target, i);
        if (!bounds_overlap(around, bounds_of_path(position, target))) continue;
        double from[3], to[3];
        domain_point_to_metres(box, position, from);
        domain_point_to_metres(box, target, to);
        if (volume_meets_path(shape, from, to)) all->target[0][i] = PARTICLE_GONE;
    }
}

static void drain_particles(void *context, int begin, int end) {
    const liquid *water = context;
    for (int sink = 0; sink < water->def->sink_count; sink++)
        drain_into(water, &water->def->sinks[sink].shape, begin, end);
}

void sinks_drain(liquid *water, const compute *cpu) {
    if (water->def->sink_count > 0) pool_for(cpu->workers, water->particles.count, GRAIN, drain_particles, water);
}
