/* Advancing a frame. */
#include "world/state.h"

/* s: the longest step with cloth, which is how often its normals and the air are renewed. */
static const double LONGEST_CLOTH_STEP = 1.0 / 120;

/* m/s. Nothing that a scene can ask for comes near it. */
static const double RUNAWAY_SPEED = 1e5;

/* s: the longest that the step from `time` may be. */
static double longest_step(const world *sim, double time) {
    double longest = sim->def->cloth_count > 0 ? LONGEST_CLOTH_STEP : INFINITY;
    if (!sim->has_liquid) return longest;
    longest = fmin(longest, world_def_liquid_step(sim->def));
    if (sim->contacts) longest = coupling_longest_step(&sim->link, longest);
    double fastest = fmax(liquid_cfl_speed(&sim->water, time, time + longest),
                          obstacles_fastest(&sim->obstacles, time, time + longest));
    double reach = sim->def->cfl * sim->def->domain.cell;
    return fastest * longest > reach ? reach / fastest : longest;
}

/* What is left of the frame is always cut into equal steps, so that none is much shorter than the one before. */
static drench_status advance(world *sim, fault *why) {
    const double start = (double)sim->frame / sim->def->fps, length = 1 / sim->def->fps;
    solid_set_begin_frame(&sim->solids);
    for (double left = length; left > 0;) {
        double time = start + (length - left), steps = fmax(ceil(left / longest_step(sim, time) - 1e-3), 1);
        drench_status status = world_step(sim, time, (float)(left / steps), why);
        if (status != DRENCH_OK) return status;
        if (sim->water.fastest > RUNAWAY_SPEED)
            return fault_set(why, DRENCH_FAILED, "the liquid became unstable at %.4g s", time);
        left -= left / steps;
    }
    sim->frame++;
    world_read_probes(sim);
    return particles_close_rows(&sim->water.particles) ? host_check(why) : fault_no_memory(why, "particle ids");
}

drench_status world_advance(world *sim, fault *why) {
    const world_call call = world_enter(sim);
    return world_leave(sim, call, advance(sim, why), why);
}

const world_def *world_definition(const world *sim) { return sim->def; }

world_profile world_profile_of(const world *sim) {
    world_profile profile = sim->profile;
    profile.kernels = sim->cpu.avx2 ? "avx2" : "baseline";
    profile.most_bytes = sim->owner.most_held;
    profile.pinched_particles = sim->link.pinched;
    if (sim->contacts) profile.cloth = dynamics_counts_of(sim->contacts);
    return profile;
}
