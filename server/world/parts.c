/* Making a world's parts, and handing them a new definition. */
#include "world/state.h"

static double now(const world *sim) { return (double)sim->frame / sim->def->fps; }

static liquid_setting liquid_setting_of(const world *sim) {
    const world_def *def = sim->def;
    const int most = def->liquid.max_particles;
    return (liquid_setting){
        .box = &def->domain,
        .gravity = def->gravity,
        .seed = def->seed,
        .frame_seconds = 1 / def->fps,
        .boundary = coupling_boundary(def->cloth_count + def->obstacle_count > 0 ? &sim->link : NULL,
                                      sim->solids.walls->surface.walls.sides),
        .swells = def->cloth_count > 0,
        .most_particles = sim->most_particles > 0 ? int_min(sim->most_particles, most) : most,
        .limit_name = sim->particle_limit_name,
    };
}

static cloth_setting cloth_setting_of(const world *sim) {
    const world_def *def = sim->def;
    return (cloth_setting){
        .box = &def->domain,
        .air = &def->air,
        .gravity = def->gravity,
        .seed = def->seed,
        .frame_seconds = 1 / def->fps,
    };
}

static void describe_solids(world *sim) {
    const world_def *def = sim->def;
    walls_describe(&def->domain, sim->solids.walls);
    for (int i = 0; i < def->obstacle_count; i++) obstacle_describe(&sim->driven[i], &sim->solids.rigid[i]);
    for (int i = 0; i < def->cloth_count; i++) cloth_describe(&sim->cloths[i], &sim->solids.deformable[i]);
    solid_set_update(&sim->solids, &(solid_surroundings){&def->domain, def->gravity,
                                                         sim->has_liquid ? COUPLING_WALL_GAP * def->domain.cell : 0});
}

world *world_allocate(const world_def *def, const world_options *options) {
    world *sim = memory_allocate(1, sizeof *sim);
    if (!sim) return NULL;
    sim->def = def;
    sim->owner =
        (world_host){.reserve = options->reserve, .context = options->reserve_context, .cancel = options->cancel};
    pthread_mutex_init(&sim->owner.lock, NULL);
    sim->most_particles = options->most_particles;
    sim->particle_limit_name = options->particle_limit_name;
    sim->cpu = (compute){options->workers, !options->baseline_kernels && compute_has_avx2()};
    sim->has_liquid = world_def_has_liquid(def);
    return sim;
}

world_call world_enter(world *sim) {
    atomic_store(&sim->owner.refused, false);
    return (world_call){float_mode_enter(), host_swap(&sim->owner)};
}

/* A call that was stopped may have given up anywhere, as if for want of memory. That says what the memory was for. */
drench_status world_leave(world *sim, world_call call, drench_status status, fault *why) {
    const fault *refusal = &sim->owner.refusal;
    if (status != DRENCH_OK && atomic_load(&sim->owner.refused)) {
        const fault met = *why;
        status = status == DRENCH_NO_MEMORY ? fault_set(why, refusal->status, "%s: %s", met.message, refusal->message)
                                            : fault_set(why, refusal->status, "%s", refusal->message);
    } else if (status != DRENCH_OK && host_has_stopped()) {
        status = host_check(why);
    }
    host_swap(call.outer);
    float_mode_restore(call.mode);
    return status;
}

/* In place of the one before. */
static bool charge_definition(world *sim) {
    host_credit(sim->def_bytes);
    sim->def_bytes = (size_t)world_def_bytes(sim->def);
    return host_charge(sim->def_bytes);
}

bool world_make_bodies(world *sim) {
    if (!charge_definition(sim)) return false;
    const world_def *def = sim->def;
    const cloth_setting for_cloth = cloth_setting_of(sim);
    sim->driven = memory_allocate((size_t)def->obstacle_count + 1, sizeof *sim->driven);
    sim->cloths = memory_allocate((size_t)def->cloth_count + 1, sizeof *sim->cloths);
    if (!sim->driven || !sim->cloths || !solid_set_init(&sim->solids, def->cloth_count, def->obstacle_count))
        return false;
    for (int i = 0; i < def->obstacle_count; i++) sim->driven[i] = obstacle_of(&def->obstacles[i], 1 / def->fps);
    for (int i = 0; i < def->cloth_count; i++)
        if (!cloth_init(&sim->cloths[i], &def->cloths[i], &for_cloth)) return false;
    describe_solids(sim);
    const liquid_setting for_liquid = liquid_setting_of(sim);
    return list_renew(&sim->readings, def->probe_count) && liquid_init(&sim->water, &def->liquid, &for_liquid);
}

static bool couple_if_needed(world *sim) {
    if (sim->coupled || !sim->has_liquid || sim->def->cloth_count + sim->def->obstacle_count == 0) return true;
    sim->coupled = true;
    return coupling_init(&sim->link, &sim->water, sim->cloths, sim->def->cloth_count, &sim->obstacles);
}

bool world_join_bodies(world *sim) {
    const world_def *def = sim->def;
    if (!obstacles_init(&sim->obstacles, &sim->solids, now(sim))) return false;
    if (def->cloth_count > 0 && !(sim->contacts = dynamics_create(&sim->solids, now(sim)))) return false;
    return couple_if_needed(sim);
}

static drench_status start(world *sim, fault *why) {
    if (!world_make_bodies(sim) || !world_join_bodies(sim)) return fault_no_memory(why, "the scene's parts");
    if (sim->coupled) coupling_start_wet(&sim->link);
    drench_status status = liquid_fill(&sim->water, &sim->cpu, why);
    if (status != DRENCH_OK) return status;
    world_read_probes(sim);
    return host_check(why);
}

drench_status world_create(const world_def *def, const world_options *options, world **out, fault *why) {
    *out = NULL;
    world *sim = world_allocate(def, options);
    if (!sim) return fault_no_memory(why, "a world");
    const world_call call = world_enter(sim);
    const drench_status status = world_leave(sim, call, start(sim, why), why);
    if (status == DRENCH_OK)
        *out = sim;
    else
        world_destroy(sim);
    return status;
}

void world_destroy(world *sim) {
    if (!sim) return;
    coupling_free(&sim->link);
    dynamics_destroy(sim->contacts);
    for (int i = 0; sim->cloths && i < sim->def->cloth_count; i++) cloth_free(&sim->cloths[i]);
    memory_free(sim->cloths);
    liquid_free(&sim->water);
    obstacles_free(&sim->obstacles);
    memory_free(sim->driven);
    solid_set_free(&sim->solids);
    list_free(&sim->readings);
    pthread_mutex_destroy(&sim->owner.lock);
    memory_free(sim);
}

/* ---- Edits ---- */

static void redirect_obstacles(world *sim) {
    const world_def *def = sim->def;
    bool any = false;
    for (int i = 0; i < def->obstacle_count; i++) any |= obstacle_edit(&sim->driven[i], &def->obstacles[i], now(sim));
    if (any && sim->coupled) coupling_forget_cuts(&sim->link);
}

static bool edit_cloths(world *sim) {
    const cloth_setting setting = cloth_setting_of(sim);
    bool any_change = false;
    for (int i = 0; i < sim->def->cloth_count; i++) {
        const cloth_def *next = &sim->def->cloths[i];
        const bool new_material = !cloth_def_same_material(sim->cloths[i].def, next);
        any_change |= new_material;
        if (!cloth_edit(&sim->cloths[i], next, &setting, now(sim))) return false;
        if (new_material && sim->coupled && !coupling_take_material(&sim->link, i)) return false;
    }
    const double clearance = sim->solids.surroundings.clearance;
    describe_solids(sim);
    if (sim->contacts && (any_change || clearance != sim->solids.surroundings.clearance))
        dynamics_take_materials(sim->contacts);
    return true;
}

/* A world that has had liquid, or the means of it, stays fit for liquid. */
static bool edit(world *sim, const world_def *next) {
    sim->def = next;
    sim->has_liquid |= next->liquid.source_count > 0;
    const liquid_setting setting = liquid_setting_of(sim);
    redirect_obstacles(sim);
    if (!charge_definition(sim) || !liquid_edit(&sim->water, &next->liquid, &setting, now(sim)) || !edit_cloths(sim) ||
        !list_renew(&sim->readings, next->probe_count))
        return false;
    for (int i = 0; i < next->probe_count; i++) sim->readings.at[i] = (probe_reading){0};
    return couple_if_needed(sim);
}

drench_status world_reserve_edit(world *sim, const world_def *next, fault *why) {
    const size_t added = (size_t)fmax(world_def_bytes(next) - (double)sim->def_bytes, 0);
    const world_call call = world_enter(sim);
    const bool is_granted = host_charge(added);
    if (is_granted) host_credit(added);
    return world_leave(sim, call, is_granted ? DRENCH_OK : fault_no_memory(why, "the edit"), why);
}

drench_status world_edit(world *sim, const world_def *next, fault *why) {
    const world_call call = world_enter(sim);
    return world_leave(sim, call, edit(sim, next) ? DRENCH_OK : fault_no_memory(why, "an edit"), why);
}
