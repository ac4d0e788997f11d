/* A world's life: making it, editing it, saving it and restoring it. step.c advances it.
 *
 * It is made in two rounds. First come the liquid and the solids, which hold the lasting state. Then comes what joins
 * them, which is built from where they are. A restore loads the lasting state between the two. */
#include "world/world_internal.h"

/* ---- Calls ---- */

world_call world_enter(world *sim) {
    atomic_store(&sim->host.refused, false);
    return (world_call){float_mode_enter(), host_swap(&sim->host)};
}

/* A call that the host stopped may have given up anywhere, as if for want of memory. The host has the real cause, and
 * the call's own message says what the memory was for. */
drench_status world_leave(world *sim, world_call call, drench_status status, fault *why) {
    ASSERT(host_current() == &sim->host);
    const fault *refusal = &sim->host.refusal;
    if (status != DRENCH_OK && atomic_load(&sim->host.refused)) {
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

/* ---- What the parts are told ---- */

static liquid_setting liquid_setting_of(const world *sim) {
    const world_def *def = sim->def;
    const int most = def->liquid.max_particles;
    return (liquid_setting){
        .box = &def->domain,
        .gravity = def->gravity,
        .seed = def->seed,
        .frame_seconds = 1 / def->fps,
        .atmosphere = def->air.pressure,
        .boundary = surfaces_as_boundary(&sim->coupler.surfaces, &sim->solids),
        .most_particles = sim->most_particles > 0 ? int_min(sim->most_particles, most) : most,
        .limit_name = sim->particle_limit_name,
    };
}

static cloth_setting cloth_setting_of(const world *sim) {
    const world_def *def = sim->def;
    return (cloth_setting){.box = &def->domain,
                           .air = &def->air,
                           .gravity = def->gravity,
                           .seed = def->seed,
                           .frame_seconds = 1 / def->fps,
                           .blow = world_def_liquid_blow(def)};
}

/* Has each kind describe its own. */
static void describe_solids(world *sim) {
    const world_def *def = sim->def;
    solid_set *solids = &sim->solids;
    for (int i = 0; i < def->cloth_count; i++) cloth_describe(&sim->cloths[i], &solids->deformable[i]);
    for (int i = 0; i < def->obstacle_count; i++) obstacle_describe(&sim->obstacles[i], &solids->rigid[i]);
    walls_describe(&def->domain, solids->walls);
    const double clearance = sim->has_liquid ? COUPLING_CLEARANCE * def->domain.cell : 0;
    solid_set_update(solids, &(solid_surroundings){&def->domain, def->gravity, clearance});
}

/* ---- Making. Each function that returns a bool is false if memory ran out. ---- */

/* In place of the one before. */
static bool charge_definition(world *sim) {
    host_credit(sim->def_bytes);
    sim->def_bytes = (size_t)world_def_bytes(sim->def);
    return host_charge(sim->def_bytes);
}

static bool make_solids(world *sim) {
    const world_def *def = sim->def;
    const cloth_setting setting = cloth_setting_of(sim);
    sim->obstacles = memory_allocate((size_t)def->obstacle_count + 1, sizeof *sim->obstacles);
    sim->cloths = memory_allocate((size_t)def->cloth_count + 1, sizeof *sim->cloths);
    if (!sim->obstacles || !sim->cloths || !solid_set_init(&sim->solids, def->cloth_count, def->obstacle_count))
        return false;
    for (int i = 0; i < def->obstacle_count; i++) sim->obstacles[i] = obstacle_of(&def->obstacles[i], 1 / def->fps);
    for (int i = 0; i < def->cloth_count; i++)
        if (!cloth_init(&sim->cloths[i], &def->cloths[i], &setting)) return false;
    describe_solids(sim);
    return true;
}

/* The first round. The liquid has no particles yet. */
static bool make_parts(world *sim) {
    if (!charge_definition(sim) || !make_solids(sim)) return false;
    const liquid_setting setting = liquid_setting_of(sim);
    return list_renew(&sim->readings, sim->def->probe_count) && liquid_init(&sim->water, &sim->def->liquid, &setting);
}

static bool couple_if_needed(world *sim) {
    if (world_is_coupled(sim) || !sim->has_liquid || !liquid_inner_boundary(&sim->water.params)) return true;
    return coupling_add_liquid(&sim->coupler, &sim->water) &&
           absorption_init(&sim->absorbed, sim->cloths, sim->def->cloth_count, &sim->water.params);
}

/* The second round. */
static bool join_parts(world *sim) {
    if (!coupling_init(&sim->coupler, &sim->solids, world_time(sim))) return false;
    if (sim->solids.node_count > 0 && !(sim->dynamics = dynamics_create(&sim->solids, world_time(sim)))) return false;
    return couple_if_needed(sim);
}

static drench_status start(world *sim, fault *why) {
    if (!make_parts(sim) || !join_parts(sim)) return fault_no_memory(why, "the scene's parts");
    absorption_start_wet(&sim->absorbed);
    const drench_status status = liquid_fill(&sim->water, &sim->cpu, why);
    if (status != DRENCH_OK) return status;
    world_read_probes(sim);
    return host_check(why);
}

void world_destroy(world *sim) {
    if (!sim) return;
    coupling_free(&sim->coupler);
    dynamics_destroy(sim->dynamics);
    absorption_free(&sim->absorbed);
    solid_set_free(&sim->solids);
    for (int i = 0; sim->cloths && i < sim->def->cloth_count; i++) cloth_free(&sim->cloths[i]);
    memory_free(sim->cloths);
    memory_free(sim->obstacles);
    liquid_free(&sim->water);
    list_free(&sim->readings);
    pthread_mutex_destroy(&sim->host.lock);
    memory_free(sim);
}

const world_def *world_definition(const world *sim) { return sim->def; }

/* ---- Edits ---- */

/* Sets *changed if the material of some cloth is new. */
static bool edit_cloths(world *sim, bool *changed) {
    const cloth_setting setting = cloth_setting_of(sim);
    for (int i = 0; i < sim->def->cloth_count; i++) {
        const cloth_def *next = &sim->def->cloths[i];
        const bool new_material = !cloth_def_same_material(sim->cloths[i].def, next);
        *changed |= new_material;
        if (!cloth_edit(&sim->cloths[i], next, &setting, world_time(sim))) return false;
        if (new_material && world_is_coupled(sim) && !absorption_take_material(&sim->absorbed, i, &sim->water.params))
            return false;
    }
    return true;
}

static bool edit_solids(world *sim) {
    const double clearance = sim->solids.surroundings.clearance;
    bool new_motion = false, new_material = false;
    for (int i = 0; i < sim->def->obstacle_count; i++)
        new_motion |= obstacle_edit(&sim->obstacles[i], &sim->def->obstacles[i], world_time(sim));
    if (!edit_cloths(sim, &new_material)) return false;
    describe_solids(sim);
    if (sim->dynamics && (new_material || clearance != sim->solids.surroundings.clearance))
        dynamics_take_materials(sim->dynamics);
    coupling_take_edit(&sim->coupler, new_motion);
    return true;
}

/* A world that has had liquid, or a source of it, stays fit for liquid. */
static bool edit(world *sim, const world_def *next) {
    ASSERT(next->cloth_count == sim->def->cloth_count && next->obstacle_count == sim->def->obstacle_count);
    sim->def = next;
    sim->has_liquid |= next->liquid.source_count > 0;
    const liquid_setting setting = liquid_setting_of(sim);
    if (!charge_definition(sim) || !liquid_edit(&sim->water, &next->liquid, &setting, world_time(sim)) ||
        !edit_solids(sim) || !list_renew(&sim->readings, next->probe_count))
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

/* ---- Saved states ---- */

/* The values that say what the saved numbers mean. A state is refused unless its own are the same. */
static void serialize_units(const world_def *def, snapshot *state) {
    const domain *box = &def->domain;
    const double own[] = {box->cells[0], box->cells[1], box->cells[2], box->cell, def->liquid.particles_per_cell,
                          def->fps};
    double saved[sizeof own / sizeof *own];
    memcpy(saved, own, sizeof own);
    snapshot_array(state, "measures", SNAPSHOT_DOUBLES, SNAPSHOT_ONE(saved));
    for (size_t i = 0; i < sizeof own / sizeof *own; i++) snapshot_expect(state, saved[i] == own[i], "measures");
}

static void serialize_parts(world *sim, snapshot *state) {
    const world_def *def = sim->def;
    snapshot_array(state, "probes", SNAPSHOT_DOUBLES, SNAPSHOT_ITEMS(sim->readings.at, def->probe_count));
    liquid_serialize(&sim->water, &sim->cpu, state);
    for (int i = 0; i < def->cloth_count; i++) cloth_serialize(&sim->cloths[i], state);
    for (int i = 0; i < def->obstacle_count; i++) obstacle_serialize(&sim->obstacles[i], state);
}

static void serialize_joins(world *sim, snapshot *state) {
    snapshot_enter(state, "obstacles.");
    solid_set_serialize_loads(&sim->solids, state);
    rigid_surfaces_serialize(&sim->coupler.surfaces.rigid, state);
    if (sim->dynamics) dynamics_serialize(sim->dynamics, state);
    absorption_serialize(&sim->absorbed, &sim->water.params, state);
    if (world_is_coupled(sim)) coupling_serialize(&sim->coupler, &sim->cpu, state);
}

/* A load that has failed is no longer loading, and makes nothing more. */
static void serialize(snapshot *state, void *context) {
    world *sim = context;
    const bool loading = snapshot_is_loading(state);
    serialize_units(sim->def, state);
    snapshot_array(state, "frame", SNAPSHOT_COUNTS, SNAPSHOT_ONE(sim->frame));
    snapshot_array(state, "steps", SNAPSHOT_COUNTS, SNAPSHOT_ONE(sim->steps));
    snapshot_array(state, "has_liquid", SNAPSHOT_FLAGS, SNAPSHOT_ONE(sim->has_liquid));
    if (loading && !(snapshot_is_loading(state) && snapshot_has_memory(state, make_parts(sim)))) return;
    serialize_parts(sim, state);
    if (loading && !(snapshot_is_loading(state) && snapshot_has_memory(state, join_parts(sim)))) return;
    serialize_joins(sim, state);
}

drench_status world_save(world *sim, void **bytes, size_t *size, fault *why) {
    const atomic_bool *cancel = sim->host.cancel;
    if (cancel && atomic_load(cancel)) sim->host.cancel = NULL; /* this is the last save of a run that was stopped */
    const world_call call = world_enter(sim);
    host_credit(sim->saved_bytes);
    const drench_status status = world_leave(sim, call, snapshot_save(serialize, sim, bytes, size, why), why);
    sim->saved_bytes = status == DRENCH_OK ? *size : 0;
    sim->host.cancel = cancel;
    sim->host.granted = 0; /* what the host granted for saving alone is not the run's to grow into */
    return status;
}

static drench_status load(world *sim, const void *bytes, size_t size, fault *why) {
    if (!host_charge(sim->saved_bytes = size)) return fault_no_memory(why, "a saved state");
    const drench_status status = snapshot_load(serialize, sim, bytes, size, why);
    return status == DRENCH_OK ? host_check(why) : status;
}

/* ---- Opening ---- */

/* With no parts yet; NULL if memory ran out. */
static world *allocate(const world_def *def, const world_options *options) {
    world *sim = memory_allocate(1, sizeof *sim);
    if (!sim) return NULL;
    sim->def = def;
    sim->host =
        (world_host){.reserve = options->reserve, .context = options->reserve_context, .cancel = options->cancel};
    pthread_mutex_init(&sim->host.lock, NULL);
    sim->most_particles = options->most_particles;
    sim->particle_limit_name = options->particle_limit_name;
    sim->cpu = (compute){options->workers, !options->baseline_kernels && compute_has_avx2()};
    sim->has_liquid = world_def_has_liquid(def);
    return sim;
}

/* Ends the call that made a world, and keeps the world only if that went well. */
static drench_status finish_opening(world *sim, world_call call, drench_status status, world **out, fault *why) {
    status = world_leave(sim, call, status, why);
    if (status == DRENCH_OK)
        *out = sim;
    else
        world_destroy(sim);
    return status;
}

drench_status world_create(const world_def *def, const world_options *options, world **out, fault *why) {
    *out = NULL;
    world *sim = allocate(def, options);
    if (!sim) return fault_no_memory(why, "a world");
    const world_call call = world_enter(sim);
    return finish_opening(sim, call, start(sim, why), out, why);
}

drench_status world_restore(const world_def *def, const world_options *options, const void *bytes, size_t size,
                            world **out, fault *why) {
    *out = NULL;
    world *sim = allocate(def, options);
    if (!sim) return fault_no_memory(why, "a world");
    const world_call call = world_enter(sim);
    return finish_opening(sim, call, load(sim, bytes, size, why), out, why);
}
