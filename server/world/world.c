#include "base/float_mode.h"
#include "world/state.h"

/* s: the longest step with cloth, which is how often its normals and the air are renewed. */
static const double LONGEST_CLOTH_STEP = 1.0 / 120;

/* m/s. Nothing that a scene can ask for comes near it. */
static const double RUNAWAY_SPEED = 1e5;

static drench_status make_cloths(world *sim, fault *why) {
    const world_def *def = sim->def;
    cloth_setting setting = {
        .box = &def->domain,
        .air = &def->air,
        .cancel = sim->cancel,
        .gravity = def->gravity,
        .seed = def->seed,
        .frame_seconds = 1 / def->fps,
        .least_wall_gap = sim->has_liquid ? COUPLING_WALL_GAP * def->domain.cell : 0,
    };
    sim->cloths = calloc((size_t)def->cloth_count + 1, sizeof *sim->cloths);
    bool made = sim->cloths != NULL;
    for (int i = 0; made && i < def->cloth_count; i++) made = cloth_init(&sim->cloths[i], &def->cloths[i], &setting);
    if (made && def->cloth_count > 0) {
        sim->contacts = collision_create(sim->cloths, def->cloth_count, def->obstacles, def->obstacle_count);
        made = sim->contacts != NULL;
    }
    if (made && sim->coupled)
        made = coupling_init(&sim->link, &sim->water, sim->cloths, def->cloth_count, &sim->obstacles);
    return made ? DRENCH_OK : fault_no_memory(why, "the cloth");
}

static bool in_obstacle(const void *context, vec3 point) { return obstacles_contain(context, point); }

static drench_status make_parts(world *sim, fault *why) {
    const world_def *def = sim->def;
    if (!obstacles_init(&sim->obstacles, def->obstacles, def->obstacle_count, &def->domain, 1 / def->fps))
        return fault_no_memory(why, "the obstacles");
    liquid_setting setting = {
        .box = &def->domain,
        .gravity = def->gravity,
        .seed = def->seed,
        .frame_seconds = 1 / def->fps,
        .excluded = {def->obstacle_count > 0 ? in_obstacle : NULL, &sim->obstacles},
        .swells = def->cloth_count > 0,
    };
    drench_status status = liquid_init(&sim->water, &def->liquid, &setting, &sim->cpu, why);
    return status == DRENCH_OK ? make_cloths(sim, why) : status;
}

drench_status world_create(const world_def *def, const world_options *options, world **out, fault *why) {
    *out = NULL;
    world *sim = calloc(1, sizeof *sim);
    if (!sim) return fault_no_memory(why, "a world");
    sim->def = def;
    sim->cancel = options->cancel;
    sim->cpu = (compute){options->workers, !options->baseline_kernels && compute_has_avx2()};
    sim->has_liquid = world_def_has_liquid(def);
    sim->coupled = sim->has_liquid && def->cloth_count + def->obstacle_count > 0;
    float_mode before = float_mode_enter();
    drench_status status = make_parts(sim, why);
    float_mode_restore(before);
    if (status == DRENCH_OK)
        *out = sim;
    else
        world_destroy(sim);
    return status;
}

void world_destroy(world *sim) {
    if (!sim) return;
    coupling_free(&sim->link);
    collision_destroy(sim->contacts);
    for (int i = 0; sim->cloths && i < sim->def->cloth_count; i++) cloth_free(&sim->cloths[i]);
    free(sim->cloths);
    liquid_free(&sim->water);
    obstacles_free(&sim->obstacles);
    free(sim);
}

/* s: the longest that the step from `time` may be. */
static double longest_step(const world *sim, double time) {
    double longest = sim->def->cloth_count > 0 ? LONGEST_CLOTH_STEP : INFINITY;
    if (!sim->has_liquid) return longest;
    longest = fmin(longest, world_def_liquid_step(sim->def));
    if (sim->contacts) longest = coupling_longest_step(&sim->link, longest);
    double fastest = fmax(liquid_fastest(&sim->water, time, time + longest),
                          obstacles_fastest(&sim->obstacles, time, time + longest));
    double reach = sim->def->cfl * sim->def->domain.cell;
    return fastest * longest > reach ? reach / fastest : longest;
}

/* What is left of the frame is always cut into equal steps, so that none is much shorter than the one before. */
static drench_status advance(world *sim, fault *why) {
    const double start = (double)sim->frame / sim->def->fps, length = 1 / sim->def->fps;
    for (int i = 0; i < sim->def->cloth_count; i++) cloth_begin_frame(&sim->cloths[i]);
    obstacles_begin_frame(&sim->obstacles);
    for (double left = length; left > 0;) {
        if (sim->cancel && atomic_load(sim->cancel)) return fault_set(why, DRENCH_CANCELLED, "the run was stopped");
        double time = start + (length - left), steps = fmax(ceil(left / longest_step(sim, time) - 1e-3), 1);
        drench_status status = world_step(sim, time, (float)(left / steps), why);
        if (status != DRENCH_OK) return status;
        if (sim->water.fastest > RUNAWAY_SPEED)
            return fault_set(why, DRENCH_FAILED, "the liquid became unstable at %.4g s", time);
        left -= left / steps;
    }
    sim->frame++;
    return particles_close_rows(&sim->water.particles) ? DRENCH_OK : fault_no_memory(why, "particle ids");
}

drench_status world_advance(world *sim, fault *why) {
    float_mode before = float_mode_enter();
    drench_status status = advance(sim, why);
    float_mode_restore(before);
    return status;
}

const world_def *world_definition(const world *sim) { return sim->def; }

world_profile world_profile_of(const world *sim) {
    world_profile profile = sim->profile;
    profile.kernels = sim->cpu.avx2 ? "avx2" : "baseline";
    profile.pinched_particles = sim->link.pinched;
    if (sim->contacts) profile.cloth = collision_counts_of(sim->contacts);
    return profile;
}
