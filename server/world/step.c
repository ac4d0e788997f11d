/* One step, as a list of stages. Each times itself. Once the host has stopped the call, a stage may leave its work
 * undone without saying so, since no other is run. */
#include "base/clock.h"
#include "world/state.h"

typedef struct {
    world *sim;
    liquid *water;
    coupling *link; /* NULL without cloth or obstacles */
    liquid_step step;
    fault *why;
} stepping;

static drench_status enough_memory(const stepping *now, bool enough) {
    return enough ? DRENCH_OK : fault_no_memory(now->why, "the liquid's grid");
}

static drench_status prepare(const stepping *now) {
    obstacles_begin_step(&now->sim->obstacles, now->step.time, now->step.dt);
    if (now->sim->contacts) dynamics_begin_step(now->sim->contacts, now->step.time, now->step.dt, now->step.cpu);
    return DRENCH_OK;
}

static drench_status cover(const stepping *now) {
    return enough_memory(now, liquid_activate_cells(now->water, &now->step));
}

static drench_status place_surfaces(const stepping *now) {
    return enough_memory(
        now, coupling_cut_cells(now->link, &now->step) && coupling_bin_expected(now->link, &now->step) &&
                 coupling_block_faces(now->link, &now->step) && coupling_hide_corners(now->link, &now->step));
}

static drench_status to_grid(const stepping *now) {
    if (!liquid_particles_to_grid(now->water, &now->step)) return enough_memory(now, false);
    if (now->link) {
        if (!coupling_correct_fill(now->link)) return enough_memory(now, false);
        coupling_drive_solids(now->link, &now->step);
        coupling_shear(now->link, &now->step);
        coupling_buoy_up(now->link);
        if (!coupling_fill_pockets(now->link)) return enough_memory(now, false);
    }
    return enough_memory(now, liquid_classify_cells(now->water, &now->step));
}

static drench_status shift(const stepping *now) {
    now->sim->profile.shift_iterations += liquid_project_density(now->water, &now->step);
    return DRENCH_OK;
}

static drench_status project(const stepping *now) {
    world *sim = now->sim;
    if (now->link && !coupling_drive_faces(now->link, &now->step, &sim->wet_cloth)) return enough_memory(now, false);
    return liquid_project_pressure(now->water, &now->step, &sim->wet_cloth, &sim->profile.pressure_iterations,
                                   now->why);
}

static drench_status thicken(const stepping *now) {
    if (!now->water->params.viscous) return DRENCH_OK;
    return liquid_solve_viscosity(now->water, &now->step, &now->sim->wet_cloth, &now->sim->profile.viscosity_iterations,
                                  now->why);
}

static drench_status to_particles(const stepping *now) {
    if (now->link) {
        coupling_take_pressure(now->link, &now->step);
        coupling_load_solids(now->link, &now->step);
    }
    liquid_grid_to_particles(now->water, &now->step);
    return DRENCH_OK;
}

static drench_status emit(const stepping *now) { return liquid_emit(now->water, &now->step, now->why); }

static drench_status drip(const stepping *now) { return coupling_drip(now->link, &now->step, now->why); }

static drench_status load_cloth(const stepping *now) {
    if (!coupling_find_drops(now->link, &now->step)) return enough_memory(now, false);
    coupling_load_cloth(now->link, &now->step);
    return DRENCH_OK;
}

static drench_status move_cloth(const stepping *now) {
    world *sim = now->sim;
    if (!sim->contacts) return DRENCH_OK;
    return dynamics_advance(sim->contacts, now->step.time, now->step.dt, now->step.cpu, now->why);
}

static drench_status stop_particles(const stepping *now) {
    coupling_follow_cloth(now->link, &now->step);
    coupling_measure_lag(now->link, &now->step);
    return coupling_stop_particles(now->link, &now->step, now->why);
}

static drench_status soak(const stepping *now) { return enough_memory(now, coupling_soak(now->link, &now->step)); }

static drench_status move_particles(const stepping *now) {
    return liquid_move_particles(now->water, &now->step, now->why);
}

typedef enum { ALWAYS, WITH_LIQUID, WITH_BOTH, WITH_ABSORBENT } stage_need;

static const struct {
    const char *name;
    drench_status (*run)(const stepping *now);
    stage_need need;
} STAGES[WORLD_STAGES] = {
    {"motion", prepare, ALWAYS},
    {"grid", cover, WITH_LIQUID},
    {"surfaces", place_surfaces, WITH_BOTH},
    {"to_grid", to_grid, WITH_LIQUID},
    {"shift", shift, WITH_LIQUID},
    {"pressure", project, WITH_LIQUID},
    {"viscosity", thicken, WITH_LIQUID},
    {"to_particles", to_particles, WITH_LIQUID},
    {"sources", emit, WITH_LIQUID},
    {"drips", drip, WITH_ABSORBENT},
    {"drops", load_cloth, WITH_BOTH},
    {"cloth", move_cloth, ALWAYS},
    {"barrier", stop_particles, WITH_BOTH},
    {"soaking", soak, WITH_ABSORBENT},
    {"sort", move_particles, WITH_LIQUID},
};

const char *world_stage_name(int stage) { return STAGES[stage].name; }

drench_status world_step(world *sim, double time, float dt, fault *why) {
    stepping now = {
        sim, &sim->water, sim->coupled ? &sim->link : NULL, {&sim->cpu, (uint64_t)sim->steps++, time, dt}, why};
    stage_need met = sim->coupled ? WITH_BOTH : sim->has_liquid ? WITH_LIQUID : ALWAYS;
    if (sim->link.absorbent) met = WITH_ABSORBENT;
    sim->profile.steps++;
    sim->profile.particle_steps += sim->water.particles.count;
    for (int stage = 0; stage < WORLD_STAGES; stage++) {
        if (STAGES[stage].need > met) continue;
        double began = clock_seconds();
        drench_status status = host_check(why);
        if (status == DRENCH_OK) status = STAGES[stage].run(&now);
        sim->profile.stage_seconds[stage] += clock_seconds() - began;
        if (status != DRENCH_OK) return status;
    }
    return host_check(why);
}
