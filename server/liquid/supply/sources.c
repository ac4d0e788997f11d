#include "liquid/supply/sources.h"

#include "liquid/supply/nozzle.h"
#include "math/point.h"

#include <string.h>

/* A domain with no way out is full when the liquid's volume is this much of its own. Tuned by eye: more compresses
 * the liquid further before the run fails. */
static const double FULL_DOMAIN = 1.02;

static double particles_per_second(const liquid_params *params, const source_def *def) {
    return def->rate * domain_depth(&params->box) / params->particle_volume;
}

static double due_by(const liquid_params *params, const source_def *def, const source_state *state, double time) {
    const double running = fmin(time, def->stop) - fmax(def->start, state->edited);
    return state->due_before + particles_per_second(params, def) * fmax(running, 0);
}

/* The whole particles that are due by this time, and have not been emitted. */
static double owed_by(const liquid_params *params, const source_def *def, const source_state *state, double time) {
    return floor(due_by(params, def, state, time) + 0.5) - (double)state->emitted;
}

static source_state carried_over(const liquid_params *params, const source_state *states, const source_def *next,
                                 double time) {
    const double nearly_due =
        0.499; /* just under the half at which a particle is born, so that the edit causes no birth */
    double center[3];
    volume_center(&next->shape, center);
    for (int i = 0; params->def && i < params->def->source_count; i++) {
        const source_def *former = &params->def->sources[i];
        if (strcmp(former->name, next->name) != 0) continue;
        source_state state = states[i];
        memcpy(state.course.center, center, sizeof center); /* a new shape appears in the present pose */
        trajectory_redirect(&state.course, &next->motion, time);
        if (former->rate == next->rate && former->start == next->start && former->stop == next->stop) return state;
        state.due_before = fmin(due_by(params, former, &state, time), (double)state.emitted + nearly_due);
        state.edited = time;
        return state;
    }
    return (source_state){.edited = time,
                          .course = trajectory_begin(&next->motion, center, params->frame_seconds, time)};
}

bool sources_carry_over(const liquid_params *params, source_state **states, const liquid_def *next, double time) {
    source_state *next_states = memory_allocate((size_t)next->source_count, sizeof *next_states);
    if (!next_states) return false;
    for (int i = 0; i < next->source_count; i++)
        next_states[i] = carried_over(params, *states, &next->sources[i], time);
    memory_free(*states);
    *states = next_states;
    return true;
}

/* Takes the points of that many births from the source's sequence, so that the next is born where it would have been.
 * The boundary as it was then is not known, and is left out. */
static void skip_points(emitter source, source_state *state, double time, int64_t births) {
    const uint64_t most_tries =
        1 << 22; /* a guard against a long wait; beyond it the sequence goes on from elsewhere */
    const pose at = emitter_pose(&source, time);
    double rest[3];
    vec3 position;
    source.boundary = NULL;
    for (const uint64_t first = state->tries; births > 0 && state->tries - first < most_tries && !host_has_stopped();
         births--) {
        if (!emitter_next_point(&source, &at, &state->tries, rest, &position)) return;
        state->last_birth = position;
    }
}

void sources_skip_to(const liquid_params *params, source_state *states, double time) {
    for (int i = 0; i < params->def->source_count; i++) {
        const double owed = owed_by(params, &params->def->sources[i], &states[i], time);
        const int64_t skipped = (int64_t)fmin(fmax(owed, 0), 0x1p53);
        states[i].emitted += skipped;
        skip_points(emitter_of(params, states, i), &states[i], time, skipped);
    }
}

/* Moves a place of birth into a tap's stream, unless a boundary or a side of the domain is in the way. Returns whether
 * it did. */
static bool gather_into_stream(const emitter *source, const nozzle *tap, const pose *at, const double rest[3],
                               vec3 *position) {
    const domain *box = &source->params->box;
    double gathered[3], posed[3];
    nozzle_gather(tap, rest, gathered);
    pose_apply(at, gathered, posed);
    const vec3 moved = domain_point_to_cells(box, posed);
    if (quad_bits((moved < 0) | (moved > domain_size(box)))) return false;
    const vec3 allowed = quad_clamp(moved, source->params->within_walls.low, source->params->within_walls.high);
    if (source->boundary && source->boundary->blocks(source->boundary->context, *position, allowed)) return false;
    *position = allowed;
    return true;
}

/* False if the source has no place for a particle. */
static bool give_birth(const emitter *source, const nozzle *tap, source_state *state, double time, double step_end,
                       particles *all) {
    const liquid_params *params = source->params;
    const pose at = emitter_pose(source, time);
    double rest[3];
    vec3 position;
    if (!emitter_next_point(source, &at, &state->tries, rest, &position)) return false;
    const float age = (float)fmax(step_end - time, 0);
    vec3 velocity = emitter_velocity(source, &at, rest, time) + params->gravity * age;
    if (tap->gathers && gather_into_stream(source, tap, &at, rest, &position)) velocity += pose_rotate(&at, tap->gain);
    state->last_birth = position;
    const vec3 unhindered = position + velocity * (age / (float)params->cell);
    const vec3 target = liquid_clamp_to_walls(params->within_walls, unhindered, &velocity);
    particles_add(all, position, target, velocity);
    return true;
}

static bool overfills_domain(const liquid_params *params, double particle_count) {
    return params->box.open_sides == 0 && params->def->sink_count == 0 &&
           particle_count > FULL_DOMAIN * liquid_domain_capacity(params);
}

static drench_status emit_from(const emitter *source, const nozzle *tap, source_state *state, double step_end,
                               particles *all, fault *why) {
    const liquid_params *params = source->params;
    const source_def *def = source->def;
    const double owed = owed_by(params, def, state, step_end);
    if (overfills_domain(params, all->count + owed))
        return fault_set(
            why, DRENCH_FAILED,
            "the source \"%s\" cannot meet its rate at %.3g s: the domain is full, and has no sink or open side",
            def->name, step_end);
    const drench_status status = particles_reserve_within_limit(all, params, owed, why);
    if (status != DRENCH_OK) return status;
    for (int64_t last = state->emitted + (int64_t)owed; state->emitted < last; state->emitted++) {
        if (host_has_stopped()) return host_check(why);
        const double time = fmax(def->start, state->edited) +
                            ((double)state->emitted + 0.5 - state->due_before) / particles_per_second(params, def);
        if (!give_birth(source, tap, state, time, step_end, all))
            return fault_set(
                why, DRENCH_FAILED,
                "the source \"%s\" cannot meet its rate at %.3g s: it is outside the domain, or inside an obstacle",
                def->name, time);
    }
    return DRENCH_OK;
}

/* Gives the source's velocity to the particles inside it that took none from the grid. */
static void hold_particles(const emitter *source, const pose *at, const liquid_step *step, particles *all) {
    const liquid_params *params = source->params;
    for (int i = particles_next_free(all, 0, all->sorted); i < all->sorted;
         i = particles_next_free(all, i + 1, all->sorted)) {
        const vec3 position = vec3_load(all->position, i);
        double posed[3], rest[3];
        domain_point_to_metres(&params->box, position, posed);
        pose_apply_inverse(at, posed, rest);
        if (!volume_contains(&source->def->shape, rest)) continue;
        vec3 velocity = emitter_velocity(source, at, rest, step->time);
        const vec3 unhindered = position + velocity * (step->dt / (float)params->cell);
        vec3_store(all->target, i, liquid_clamp_to_walls(params->within_walls, unhindered, &velocity));
        vec3_store(all->velocity, i, velocity);
    }
}

drench_status sources_emit(const liquid_params *params, const liquid_step *step, const liquid_grid *grid,
                           source_state *states, particles *all, fault *why) {
    const double step_end = step->time + step->dt;
    drench_status status = DRENCH_OK;
    for (int index = 0; index < params->def->source_count && status == DRENCH_OK; index++) {
        const source_def *def = &params->def->sources[index];
        const bool owes = owed_by(params, def, &states[index], step_end) > 0;
        if (!owes && !source_def_runs_at(def, step->time)) continue;
        const emitter source = emitter_of(params, states, index);
        const pose at = emitter_pose(&source, step->time);
        const nozzle tap = nozzle_of(&source, &at, grid);
        if (tap.holds) hold_particles(&source, &at, step, all);
        if (owes) status = emit_from(&source, &tap, &states[index], step_end, all, why);
    }
    return status;
}

double sources_fastest(const liquid_def *def, double from, double to) {
    double fastest = 0;
    for (int index = 0; index < def->source_count; index++) {
        const source_def *source = &def->sources[index];
        if (source->rate > 0 && source->start < to && source->stop > from)
            fastest = fmax(fastest, point_length(source->velocity));
    }
    return fastest;
}
