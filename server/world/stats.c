#include "world/state.h"

world_stats world_stats_of(const world *sim) {
    const liquid *water = &sim->water;
    const double depth = domain_depth(&sim->def->domain), each = water->params.particle_volume / depth;
    double started_in_cloth = 0, absorbed = 0;
    for (const cloth *fabric = sim->cloths; fabric < sim->cloths + sim->def->cloth_count; fabric++) {
        started_in_cloth += world_moisture(sim, fabric)->initial / depth;
        absorbed += moisture_total(world_moisture(sim, fabric)) / depth;
    }
    return (world_stats){
        .frame = sim->frame,
        .time = (double)sim->frame / sim->def->fps,
        .particles = water->particles.count,
        .particle_volume = each,
        .initial = each * (double)water->accounts.initial + started_in_cloth,
        .emitted = each * (double)(water->particles.next_id - water->accounts.initial - water->accounts.returned),
        .free = each * water->particles.count,
        .absorbed = absorbed,
        .drained = each * (double)water->accounts.drained,
    };
}

world_cloth_stats world_cloth_stats_of(const world *sim, int cloth_index) {
    const cloth *fabric = &sim->cloths[cloth_index];
    return (world_cloth_stats){.max_strain = cloth_max_strain(fabric),
                               .absorbed =
                                   moisture_total(world_moisture(sim, fabric)) / domain_depth(&sim->def->domain)};
}

world_pin_stats world_pin_stats_of(const world *sim, int cloth_index, int pin_index) {
    const cloth *fabric = &sim->cloths[cloth_index];
    world_pin_stats stats = {0};
    for (const pin_row *held = fabric->pins.rows.at; held < fabric->pins.rows.at + fabric->pins.rows.count; held++) {
        if (held->pin != pin_index) continue;
        stats.vertices++;
        for (int axis = 0; axis < 3; axis++) stats.force[axis] += world_pin_force(sim, held, axis);
    }
    return stats;
}

void world_obstacle_force(const world *sim, int obstacle_index, double force[3]) {
    for (int axis = 0; axis < 3; axis++)
        force[axis] = sim->solids.rigid[obstacle_index].impulse[axis] * sim->def->fps / domain_depth(&sim->def->domain);
}
