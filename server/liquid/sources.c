/* A source's particles are born at even times, whatever the steps are, and at points of a low-discrepancy sequence.
 * In a shower, whose drops are far apart, that would show as strings, so its points are random. */
#include "liquid/emitter.h"
#include "math/point.h"
#include "math/random.h"

/* A source with less of itself than one part in this many inside the domain has no room to meet its rate. */
enum { MOST_TRIES = 1 << 16 };

/* A closed domain is full when the liquid's volume is this much of its own. */
static const double FULL = 1.02;

/* A source is a shower if its liquid fills less than this share of the space that it leaves through. */
static const double SHOWER_FILL = 0.01;

/* The additive sequences R2 and R3 (Roberts 2018): powers of one over the root of x³ = x + 1, and of x⁴ = x + 1. */
static const double SEQUENCE_STEPS[2][3] = {{0.7548776662466927, 0.5698402909980532, 0},
                                            {0.8191725133961644, 0.6710436067037892, 0.5497004779019702}};

static bool is_shower(const liquid *water, const source_def *def) {
    const domain *box = &water->grid.box;
    double low[3], high[3], size[3];
    volume_bounds(&def->shape, low, high);
    point_subtract(high, low, size);
    double widest =
        box->dimensions == 2 ? fmax(size[0], size[1]) : fmax(size[0] * size[1], fmax(size[0], size[1]) * size[2]);
    return def->rate < SHOWER_FILL * widest * (point_length(def->velocity) + box->cell / water->params.fall_time);
}

emitter emitter_of(liquid *water, int index) {
    const domain *box = &water->grid.box;
    const source_def *def = &water->params.def->sources[index];
    emitter tap = {
        .water = water, .surfaces = liquid_inner_boundary(&water->params), .def = def, .state = &water->sources[index]};
    tap.random_key = random_at(random_at(water->params.seed, RANDOM_SOURCE), (uint64_t)index);
    volume inside = volume_bounds_in_domain(&def->shape, box, LIQUID_FLUSH);
    tap.clipped = !trajectory_may_move(&tap.state->course) &&
                  volume_measure(&inside, box->dimensions) < volume_measure(&def->shape, box->dimensions);
    tap.drawn_from = tap.clipped ? inside : def->shape;
    tap.shower = is_shower(water, def);
    return tap;
}

/* A point that is flush with an obstacle's surface is lifted off it: the way that the source points if that is clear,
 * or else upwards, or along an axis. Returns whether the point is then in the open. */
static bool leave_surfaces(const emitter *tap, const pose *at, vec3 *position) {
    const liquid *water = tap->water;
    vec3 foot;
    if (!tap->surfaces || !tap->surfaces->nearest(tap->surfaces->context, *position, LIQUID_FLUSH, &foot)) return true;
    vec3 ways[2 + SIDES] = {vec3_unit(pose_turn(at, tap->def->velocity)), vec3_unit(-water->params.gravity)};
    for (int side = 0; side < SIDES; side++) ways[2 + side][side / 2] = side & 1 ? 1 : -1;
    for (int i = 0; i < 2 + 2 * water->grid.box.dimensions; i++) {
        const vec3 lifted = quad_clamp(*position + ways[i] * (2 * LIQUID_FLUSH), water->params.within_walls.low,
                                       water->params.within_walls.high);
        if (tap->surfaces->nearest(tap->surfaces->context, lifted, LIQUID_FLUSH / 2, &foot)) continue;
        *position = lifted;
        return true;
    }
    return false;
}

/* The next point of the sequence that is in the shape and, once posed, in the domain and no obstacle. `rest` is before
 * the pose. */
static bool next_point(const emitter *tap, const pose *at, double rest[3], vec3 *position) {
    const domain *box = &tap->water->grid.box;
    const vec3 size = domain_size(box);
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        double unit[3], point[3];
        uint64_t index = tap->state->tries++;
        for (int axis = 0; axis < 3; axis++) { /* in 64-bit fractions, which wrap round exactly */
            uint64_t step = (uint64_t)(SEQUENCE_STEPS[box->dimensions - 2][axis] * 0x1p64);
            uint64_t key = random_at(tap->random_key, (uint64_t)axis);
            unit[axis] = random_unit(tap->shower ? random_at(key, index) : key + index * step);
        }
        if (!volume_sample(&tap->drawn_from, box->dimensions, unit, rest)) continue;
        if (tap->clipped && !volume_contains(&tap->def->shape, rest)) continue;
        pose_apply(at, rest, point);
        *position = domain_point_to_cells(box, point);
        if (quad_bits((*position < -LIQUID_FLUSH) | (*position > size + LIQUID_FLUSH))) continue;
        *position = quad_clamp(*position, tap->water->params.within_walls.low, tap->water->params.within_walls.high);
        if (leave_surfaces(tap, at, position)) return true;
    }
    return false;
}

vec3 emitter_velocity(const emitter *tap, const pose *at, const double rest[3], double time) {
    if (!trajectory_may_move(&tap->state->course)) return vec3_of(tap->def->velocity);
    double moment = 1e-3 * tap->water->params.fall_time, now[3], soon[3], velocity[3];
    pose later = emitter_pose(tap, time + moment);
    pose_apply(at, rest, now);
    pose_apply(&later, rest, soon);
    for (int axis = 0; axis < 3; axis++)
        velocity[axis] = point_dot(at->matrix[axis], tap->def->velocity) + (soon[axis] - now[axis]) / moment;
    return vec3_of(velocity);
}

static bool give_birth(const emitter *tap, double time, double step_end) {
    liquid *water = tap->water;
    pose at = emitter_pose(tap, time);
    double rest[3];
    vec3 position;
    if (!next_point(tap, &at, rest, &position)) return false;
    float age = (float)fmax(step_end - time, 0);
    vec3 velocity = emitter_velocity(tap, &at, rest, time) + water->params.gravity * age;
    tap->state->last_birth = position;
    vec3 wanted = position + velocity * (age / (float)water->grid.box.cell);
    vec3 target = liquid_clamp_to_walls(water->params.within_walls, wanted, &velocity);
    particles_add(&water->particles, position, target, velocity);
    return true;
}

static bool overflows(const liquid *water, double more) {
    const domain *box = &water->grid.box;
    double room = (double)box->cells[0] * box->cells[1] * box->cells[2] * water->params.def->particles_per_cell;
    return box->open_sides == 0 && water->params.def->sink_count == 0 && water->particles.count + more > FULL * room;
}

static double particles_a_second(const liquid *water, const source_def *def) {
    return def->rate * domain_depth(&water->grid.box) / water->params.particle_volume;
}

/* Particles, in all, by this time. */
static double due_by(const liquid *water, const source_def *def, const source_state *state, double time) {
    const double open = fmin(time, def->stop) - fmax(def->start, state->edited);
    return state->due_before + particles_a_second(water, def) * fmax(open, 0);
}

static source_state carried_over(const liquid *water, const source_def *next, double time) {
    const double nearly_due = 0.499; /* of a particle, which is born once half of it is */
    double center[3];
    volume_center(&next->shape, center);
    for (int i = 0; water->params.def && i < water->params.def->source_count; i++) {
        const source_def *former = &water->params.def->sources[i];
        if (strcmp(former->name, next->name) != 0) continue;
        source_state state = water->sources[i];
        memcpy(state.course.center, center, sizeof center); /* a new shape appears in the present pose */
        trajectory_redirect(&state.course, &next->motion, time);
        if (former->rate == next->rate && former->start == next->start && former->stop == next->stop) return state;
        state.due_before = fmin(due_by(water, former, &state, time), (double)state.emitted + nearly_due);
        state.edited = time;
        return state;
    }
    return (source_state){.edited = time,
                          .course = trajectory_begin(&next->motion, center, water->params.frame_seconds, time)};
}

bool sources_carry_over(liquid *water, const liquid_def *next, double time) {
    source_state *states = memory_allocate((size_t)next->source_count, sizeof *states);
    if (!states) return false;
    for (int i = 0; i < next->source_count; i++) states[i] = carried_over(water, &next->sources[i], time);
    memory_free(water->sources);
    water->sources = states;
    return true;
}

void liquid_skip_sources_to(liquid *water, double time) {
    for (int i = 0; i < water->params.def->source_count; i++) {
        source_state *state = &water->sources[i];
        const double owed =
            floor(due_by(water, &water->params.def->sources[i], state, time) + 0.5) - (double)state->emitted;
        const int64_t skipped = (int64_t)fmin(fmax(owed, 0), 0x1p53);
        state->emitted += skipped;
        state->tries += (uint64_t)skipped;
    }
}

static drench_status emit_from(liquid *water, const liquid_step *step, int index, fault *why) {
    const double step_end = step->time + step->dt;
    const source_def *def = &water->params.def->sources[index];
    source_state *state = &water->sources[index];
    double more = floor(due_by(water, def, state, step_end) + 0.5) - (double)state->emitted;
    if (more <= 0) return DRENCH_OK;
    if (overflows(water, more))
        return fault_set(
            why, DRENCH_FAILED,
            "the source \"%s\" cannot meet its rate at %.3g s: the domain is full, and has no sink or open side",
            def->name, step_end);
    drench_status status = liquid_reserve_particles(water, more, why);
    if (status != DRENCH_OK) return status;
    emitter tap = emitter_of(water, index);
    for (int64_t last = state->emitted + (int64_t)more; state->emitted < last; state->emitted++) {
        if (host_has_stopped()) return host_check(why);
        double time = fmax(def->start, state->edited) +
                      ((double)state->emitted + 0.5 - state->due_before) / particles_a_second(water, def);
        if (!give_birth(&tap, time, step_end))
            return fault_set(
                why, DRENCH_FAILED,
                "the source \"%s\" cannot meet its rate at %.3g s: it is outside the domain, or inside an obstacle",
                def->name, time);
    }
    return DRENCH_OK;
}

drench_status liquid_emit(liquid *water, const liquid_step *step, fault *why) {
    drench_status status = DRENCH_OK;
    for (int index = 0; index < water->params.def->source_count && status == DRENCH_OK; index++)
        status = emit_from(water, step, index, why);
    return status;
}

double sources_fastest(const liquid *water, double from, double to) {
    double fastest = 0;
    for (int index = 0; index < water->params.def->source_count; index++) {
        const source_def *def = &water->params.def->sources[index];
        if (def->rate > 0 && def->start < to && def->stop > from) fastest = fmax(fastest, point_length(def->velocity));
    }
    return fastest;
}
