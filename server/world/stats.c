/* A frame's statistics, and the figures that are no frame's: the profile and the ledger. */
#include "world/world_internal.h"

world_stats world_stats_of(const world *sim) {
    const particles *all = &sim->water.particles;
    const liquid_accounts *accounts = &sim->water.accounts;
    const double depth = domain_depth(&sim->def->domain), each = sim->water.params.particle_volume / depth;
    double started_in_cloth = 0, absorbed = 0;
    for (int i = 0; i < sim->def->cloth_count; i++) {
        started_in_cloth += absorption_held_by(&sim->absorbed, i)->initial / depth;
        absorbed += moisture_total(absorption_held_by(&sim->absorbed, i)) / depth;
    }
    return (world_stats){
        .frame = sim->frame,
        .time = world_time(sim),
        .particles = all->count,
        .particle_volume = each,
        .initial = each * (double)accounts->initial + started_in_cloth,
        .emitted = each * (double)(all->next_id - accounts->initial - accounts->returned),
        .free = each * all->count,
        .absorbed = absorbed,
        .drained = each * (double)accounts->drained,
    };
}

double world_air_energy(const world *sim) {
    return pockets_energy(&sim->water.params, &sim->water.air) / domain_depth(&sim->def->domain);
}

world_cloth_stats world_cloth_stats_of(const world *sim, int cloth_index) {
    ASSERT_INDEX(cloth_index, sim->def->cloth_count);
    const double absorbed = moisture_total(absorption_held_by(&sim->absorbed, cloth_index));
    return (world_cloth_stats){.max_strain = cloth_max_strain(&sim->cloths[cloth_index]),
                               .absorbed = absorbed / domain_depth(&sim->def->domain)};
}

world_pin_stats world_pin_stats_of(const world *sim, int cloth_index, int pin_index) {
    ASSERT_INDEX(cloth_index, sim->def->cloth_count);
    const pin_rows *rows = &sim->solids.deformable[cloth_index].pins->rows;
    world_pin_stats stats = {0};
    for (const pin_row *row = rows->at; row < rows->at + rows->count; row++) {
        if (row->pin != pin_index) continue;
        stats.vertices++;
        for (int axis = 0; axis < 3; axis++) stats.force[axis] += world_mean_force(sim, row->impulse[axis]);
    }
    return stats;
}

void world_obstacle_force(const world *sim, int obstacle_index, double force[3]) {
    ASSERT_INDEX(obstacle_index, sim->def->obstacle_count);
    for (int axis = 0; axis < 3; axis++)
        force[axis] = world_mean_force(sim, sim->solids.rigid[obstacle_index].impulse[axis]);
}

world_profile world_profile_of(const world *sim) {
    world_profile profile = sim->profile;
    profile.kernels = sim->cpu.avx2 ? "avx2" : "baseline";
    profile.most_bytes = sim->host.most_held;
    profile.pinched_particles = sim->coupler.pinched_particles;
    if (sim->dynamics) profile.cloth = dynamics_counts_of(sim->dynamics);
    return profile;
}

const world_ledger *world_ledger_of(const world *sim) { return CHECKED_BUILD ? &sim->ledger.sums : NULL; }
