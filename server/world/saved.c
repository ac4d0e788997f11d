/* Saving and restoring. The bodies are walked first, and what joins them is then made from where they are. */
#include "world/state.h"

/* These say what the saved numbers mean. */
static void walk_measures(const world_def *def, snapshot *state) {
    const domain *box = &def->domain;
    const double own[] = {box->cells[0], box->cells[1], box->cells[2], box->cell, def->liquid.particles_per_cell,
                          def->fps};
    double saved[sizeof own / sizeof *own];
    memcpy(saved, own, sizeof own);
    snapshot_array(state, "measures", SNAPSHOT_DOUBLES, SNAPSHOT_ONE(saved));
    for (size_t i = 0; i < sizeof own / sizeof *own; i++) snapshot_expect(state, saved[i] == own[i], "measures");
}

static void walk_bodies(world *sim, snapshot *state) {
    const world_def *def = sim->def;
    snapshot_array(state, "probes", SNAPSHOT_DOUBLES, SNAPSHOT_ITEMS(sim->readings.at, def->probe_count));
    liquid_serialize(&sim->water, &sim->cpu, state);
    for (int i = 0; i < def->cloth_count; i++) cloth_serialize(&sim->cloths[i], state);
    for (int i = 0; i < def->obstacle_count; i++) obstacle_serialize(&sim->driven[i], state);
}

static void walk(snapshot *state, void *context) {
    world *sim = context;
    const bool loading = snapshot_is_loading(state);
    walk_measures(sim->def, state);
    snapshot_array(state, "frame", SNAPSHOT_COUNTS, SNAPSHOT_ONE(sim->frame));
    snapshot_array(state, "steps", SNAPSHOT_COUNTS, SNAPSHOT_ONE(sim->steps));
    snapshot_array(state, "has_liquid", SNAPSHOT_FLAGS, SNAPSHOT_ONE(sim->has_liquid));
    if (loading && !(snapshot_is_loading(state) && snapshot_has_memory(state, world_make_bodies(sim)))) return;
    walk_bodies(sim, state);
    if (loading && !(snapshot_is_loading(state) && snapshot_has_memory(state, world_join_bodies(sim)))) return;
    obstacles_serialize(&sim->obstacles, state);
    if (sim->contacts) dynamics_serialize(sim->contacts, state);
    if (sim->coupled) coupling_serialize(&sim->link, &sim->cpu, state);
}

drench_status world_save(world *sim, void **bytes, size_t *size, fault *why) {
    const atomic_bool *cancel = sim->owner.cancel;
    if (cancel && atomic_load(cancel)) sim->owner.cancel = NULL; /* this is the last save of a run that was stopped */
    const world_call call = world_enter(sim);
    host_credit(sim->saved_bytes);
    const drench_status status = world_leave(sim, call, snapshot_save(walk, sim, bytes, size, why), why);
    sim->saved_bytes = status == DRENCH_OK ? *size : 0;
    sim->owner.cancel = cancel;
    sim->owner.granted = 0; /* what the host granted for saving alone is not the run's to grow into */
    return status;
}

static drench_status load(world *sim, const void *bytes, size_t size, fault *why) {
    if (!host_charge(sim->saved_bytes = size)) return fault_no_memory(why, "a saved state");
    const drench_status status = snapshot_load(walk, sim, bytes, size, why);
    return status == DRENCH_OK ? host_check(why) : status;
}

drench_status world_restore(const world_def *def, const world_options *options, const void *bytes, size_t size,
                            world **out, fault *why) {
    *out = NULL;
    world *sim = world_allocate(def, options);
    if (!sim) return fault_no_memory(why, "a world");
    const world_call call = world_enter(sim);
    const drench_status status = world_leave(sim, call, load(sim, bytes, size, why), why);
    if (status == DRENCH_OK)
        *out = sim;
    else
        world_destroy(sim);
    return status;
}
