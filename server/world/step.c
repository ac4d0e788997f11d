/* A frame as steps, and a step as a list of stages. Data goes down and comes back once:
 *
 *     solids → surfaces → boundary on the grid → pressure → loads → dynamics → barrier → particles
 *
 * Once the host has stopped the call, a stage may leave its work undone without saying so, since no other is run. */
#include "base/clock.h"
#include "world/world_internal.h"

/* s: the longest step with a solid that has nodes, which is how often its normals and the air's drag are renewed. Tuned
 * by eye. */
static const double LONGEST_SOLID_STEP = 1.0 / 120;

/* m/s. Nothing that a scene can ask for comes near it, so liquid that is faster has become unstable. */
static const double RUNAWAY_SPEED = 1e5;

/* ---- The stages ---- */

typedef struct {
    world *sim;
    liquid *water;
    coupling *coupler; /* NULL unless the world is coupled */
    liquid_step step;
    coupled_faces faces; /* from the `pressure` stage on */
    fault *why;
} stepping;

static drench_status enough_memory(const stepping *now, bool enough) {
    return enough ? DRENCH_OK : fault_no_memory(now->why, "the liquid's grid");
}

static drench_status begin_motion(stepping *now) {
    rigid_surfaces_begin_step(&now->sim->coupler.surfaces.rigid, now->step.time, now->step.dt);
    if (now->sim->dynamics) dynamics_begin_step(now->sim->dynamics, now->step.time, now->step.dt, now->step.cpu);
    return DRENCH_OK;
}

static drench_status activate_cells(stepping *now) {
    return enough_memory(now, liquid_activate_cells(now->water, &now->step));
}

static drench_status place_boundary(stepping *now) {
    return enough_memory(now, coupling_place_boundary(now->coupler, &now->step));
}

static drench_status transfer_to_grid(stepping *now) {
    if (!liquid_particles_to_grid(now->water, &now->step)) return enough_memory(now, false);
    if (!now->coupler) return enough_memory(now, liquid_classify_cells(now->water, &now->step, &(air_boundary){0}));
    return enough_memory(now, coupling_correct_grid(now->coupler, &now->step) &&
                                  coupling_classify_cells(now->coupler, &now->step));
}

static drench_status project_density(stepping *now) {
    now->sim->profile.shift_iterations += liquid_project_density(now->water, &now->step);
    return DRENCH_OK;
}

static drench_status project_pressure(stepping *now) {
    if (now->coupler) {
        if (!coupling_build_rows(now->coupler, &now->step)) return enough_memory(now, false);
        now->faces = face_rows_for_liquid(&now->coupler->rows);
    }
    return liquid_project_pressure(now->water, &now->step, &now->faces, &now->sim->profile.pressure_iterations,
                                   now->why);
}

static drench_status solve_viscosity(stepping *now) {
    if (!liquid_solves_viscosity(&now->water->params)) return DRENCH_OK;
    return liquid_solve_viscosity(now->water, &now->step, &now->faces, &now->sim->profile.viscosity_iterations,
                                  now->why);
}

static drench_status transfer_to_particles(stepping *now) {
    if ((now->coupler && !coupling_take_pressure(now->coupler, &now->step)) ||
        !liquid_grid_to_particles(now->water, &now->step))
        return enough_memory(now, false);
    if (now->coupler) coupling_count_momentum(now->coupler);
    return DRENCH_OK;
}

static drench_status emit(stepping *now) { return liquid_emit(now->water, &now->step, now->why); }

static drench_status drip(stepping *now) {
    return absorption_drip(&now->sim->absorbed, &now->coupler->surfaces, now->water, &now->step, now->why);
}

static drench_status load_solids(stepping *now) {
    return enough_memory(now, coupling_load_solids(now->coupler, &now->step));
}

static drench_status move_solids(stepping *now) {
    if (!now->sim->dynamics) return DRENCH_OK;
    return dynamics_advance(now->sim->dynamics, now->step.time, now->step.dt, now->step.cpu, now->why);
}

static drench_status stop_particles(stepping *now) {
    return coupling_stop_particles(now->coupler, &now->step, now->why);
}

static drench_status soak(stepping *now) {
    return enough_memory(now, absorption_soak(&now->sim->absorbed, &now->coupler->surfaces, now->water, now->step.cpu));
}

static drench_status move_particles(stepping *now) { return liquid_move_particles(now->water, &now->step, now->why); }

/* What a world must have, for a stage to be run. Each takes in those before it. */
typedef enum { ALWAYS, WITH_LIQUID, WITH_COUPLING, WITH_ABSORPTION } stage_need;

static const struct {
    const char *name; /* as `drench bench` prints it */
    drench_status (*run)(stepping *now);
    stage_need need;
    unsigned changes; /* what the ledger must measure again after it */
} STAGES[WORLD_STAGES] = {
    {"motion", begin_motion, ALWAYS, LEDGER_NODES},
    {"grid", activate_cells, WITH_LIQUID, 0},
    {"surfaces", place_boundary, WITH_COUPLING, 0},
    {"to_grid", transfer_to_grid, WITH_LIQUID, LEDGER_FACES},
    {"shift", project_density, WITH_LIQUID, 0},
    {"pressure", project_pressure, WITH_LIQUID, LEDGER_FACES},
    {"viscosity", solve_viscosity, WITH_LIQUID, LEDGER_FACES},
    {"to_particles", transfer_to_particles, WITH_LIQUID, LEDGER_TARGETS},
    {"sources", emit, WITH_LIQUID, LEDGER_TARGETS},
    {"drips", drip, WITH_ABSORPTION, LEDGER_TARGETS},
    {"drops", load_solids, WITH_COUPLING, 0},
    {"cloth", move_solids, ALWAYS, LEDGER_NODES | LEDGER_SHAPES},
    {"barrier", stop_particles, WITH_COUPLING, LEDGER_TARGETS},
    {"soaking", soak, WITH_ABSORPTION, LEDGER_TARGETS | LEDGER_NODES},
    {"sort", move_particles, WITH_LIQUID, LEDGER_POSITIONS},
};

const char *world_stage_name(int stage) {
    ASSERT_INDEX(stage, WORLD_STAGES);
    return STAGES[stage].name;
}

/* ---- A step ---- */

static ledger_subject ledger_subject_of(const world *sim) {
    return (ledger_subject){&sim->water, &sim->solids, &sim->absorbed};
}

static stage_need needs_met_by(const world *sim) {
    if (sim->absorbed.any_absorbent) return WITH_ABSORPTION;
    if (world_is_coupled(sim)) return WITH_COUPLING;
    return sim->has_liquid ? WITH_LIQUID : ALWAYS;
}

/* `longest` is the step that the flow would have allowed. */
static drench_status take_step(world *sim, double time, float dt, double longest, fault *why) {
    stepping now = {.sim = sim,
                    .water = &sim->water,
                    .coupler = world_is_coupled(sim) ? &sim->coupler : NULL,
                    .step = {&sim->cpu, (uint64_t)sim->steps++, time, dt, residual_share(dt, longest)},
                    .why = why};
    const stage_need met = needs_met_by(sim);
    const ledger_subject subject = ledger_subject_of(sim);
    sim->profile.steps++;
    sim->profile.particle_steps += sim->water.particles.count;
    if (CHECKED_BUILD) ledger_begin_step(&sim->ledger, &subject, time, dt);
    for (int stage = 0; stage < WORLD_STAGES; stage++) {
        if (STAGES[stage].need > met) continue;
        const double began = clock_seconds();
        drench_status status = host_check(why);
        if (status == DRENCH_OK) status = STAGES[stage].run(&now);
        sim->profile.stage_seconds[stage] += clock_seconds() - began;
        if (status != DRENCH_OK) return status;
        if (CHECKED_BUILD && !host_has_stopped())
            ledger_end_stage(&sim->ledger, &subject, stage, STAGES[stage].changes);
    }
    return host_check(why);
}

/* s: the longest that the step from `time` may be. The last limit is the CFL condition: neither the liquid nor a rigid
 * surface may cross more than `cfl` cells. */
static double longest_step(const world *sim, double time) {
    double longest = sim->dynamics ? LONGEST_SOLID_STEP : INFINITY;
    if (!sim->has_liquid) return longest;
    longest = fmin(longest, world_def_liquid_step(sim->def));
    if (sim->dynamics) longest = step_limit_apply(&sim->coupler.limit, &sim->water.params, longest);
    const double speed = fmax(liquid_cfl_speed(&sim->water, time, time + longest),
                              rigid_surfaces_top_speed(&sim->coupler.surfaces.rigid, time, time + longest));
    const double furthest = sim->def->cfl * sim->def->domain.cell;
    return speed * longest > furthest ? furthest / speed : longest;
}

/* ---- A frame ---- */

/* What is left of the frame is always cut into equal steps, so that none is much shorter than the one before. */
static drench_status advance(world *sim, fault *why) {
    const double rounding = 1e-3; /* of a step: one that is too long by this is not cut in two */
    const double start = world_time(sim), length = 1 / sim->def->fps;
    const ledger_subject subject = ledger_subject_of(sim);
    solid_set_begin_frame(&sim->solids);
    if (CHECKED_BUILD) ledger_begin_frame(&sim->ledger, &subject);
    for (double left = length; left > 0;) {
        const double time = start + (length - left), longest = longest_step(sim, time);
        const double steps = fmax(ceil(left / longest - rounding), 1);
        const drench_status status = take_step(sim, time, (float)(left / steps), longest, why);
        if (status != DRENCH_OK) return status;
        if (sim->water.fastest > RUNAWAY_SPEED)
            return fault_set(why, DRENCH_FAILED, "the liquid became unstable at %.4g s", time);
        left -= left / steps;
    }
    sim->frame++;
    world_read_probes(sim);
    return particles_close_ranks(&sim->water.particles) ? host_check(why) : fault_no_memory(why, "particle ids");
}

drench_status world_advance(world *sim, fault *why) {
    const world_call call = world_enter(sim);
    return world_leave(sim, call, advance(sim, why), why);
}
