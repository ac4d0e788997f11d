/* A source's particles are born at even times, whatever the steps are, and at points of a low-discrepancy sequence. */
#include "base/random.h"
#include "geometry/point.h"
#include "liquid/supply.h"

/* A source with less of itself than one part in this many inside the domain has no room to meet its rate. */
enum { MOST_TRIES = 1 << 16 };

/* A closed domain is full when the liquid's volume is this much of its own. */
static const double FULL = 1.02;

/* The additive sequences R2 and R3 (Roberts 2018): powers of one over the root of x³ = x + 1, and of x⁴ = x + 1. */
static const double SEQUENCE_STEPS[2][3] = {{0.7548776662466927, 0.5698402909980532, 0},
                                            {0.8191725133961644, 0.6710436067037892, 0.5497004779019702}};

typedef struct {
    liquid *water;
    const source_def *def;
    source_state *state;
    uint64_t random_key;
    volume drawn_from; /* the shape or, if it is smaller, the part of its bounding box that is in the domain */
    bool clipped;
    double center[3];
} emitter;

static emitter emitter_of(liquid *water, int index) {
    const domain *box = &water->grid.box;
    const source_def *def = &water->def->sources[index];
    emitter tap = {.water = water, .def = def, .state = &water->sources[index]};
    tap.random_key = random_at(random_at(water->seed, RANDOM_SOURCE), (uint64_t)index);
    volume inside = supply_bounds_inside(&def->shape, box);
    tap.clipped = def->motion.key_count == 0 &&
                  volume_measure(&inside, box->dimensions) < volume_measure(&def->shape, box->dimensions);
    tap.drawn_from = tap.clipped ? inside : def->shape;
    volume_center(&def->shape, tap.center);
    return tap;
}

static pose pose_at(const emitter *tap, double time) {
    return motion_pose(&tap->def->motion, tap->center, tap->water->frame_seconds, time);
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
            unit[axis] = random_unit(random_at(tap->random_key, (uint64_t)axis) + index * step);
        }
        if (!volume_sample(&tap->drawn_from, box->dimensions, unit, rest)) continue;
        if (tap->clipped && !volume_contains(&tap->def->shape, rest)) continue;
        pose_apply(at, rest, point);
        *position = domain_point_to_cells(box, point);
        if (quad_bits((*position < 0) | (*position > size))) continue;
        *position = quad_clamp(*position, tap->water->inside.low, tap->water->inside.high);
        if (!liquid_excludes(tap->water, *position)) return true;
    }
    return false;
}

/* The source's own velocity, turned with it, plus that of the point where the particle is born. */
static vec3 birth_velocity(const emitter *tap, const pose *at, const double rest[3], double time) {
    if (tap->def->motion.key_count == 0) return vec3_of(tap->def->velocity);
    double moment = 1e-3 * tap->water->fall_time, now[3], soon[3], velocity[3];
    pose later = pose_at(tap, time + moment);
    pose_apply(at, rest, now);
    pose_apply(&later, rest, soon);
    for (int axis = 0; axis < 3; axis++)
        velocity[axis] = point_dot(at->matrix[axis], tap->def->velocity) + (soon[axis] - now[axis]) / moment;
    return vec3_of(velocity);
}

static bool give_birth(const emitter *tap, double time, double step_end) {
    liquid *water = tap->water;
    pose at = pose_at(tap, time);
    double rest[3];
    vec3 position;
    if (!next_point(tap, &at, rest, &position)) return false;
    float age = (float)fmax(step_end - time, 0);
    vec3 velocity = birth_velocity(tap, &at, rest, time) + water->gravity * age;
    tap->state->last_birth = position;
    vec3 wanted = position + velocity * (age / (float)water->grid.box.cell);
    vec3 target = liquid_keep_inside(water->inside, wanted, &velocity);
    particles_add(&water->particles, position, target, velocity);
    return true;
}

static bool overflows(const liquid *water, double more) {
    const domain *box = &water->grid.box;
    double room = (double)box->cells[0] * box->cells[1] * box->cells[2] * water->def->particles_per_cell;
    return box->open_sides == 0 && water->def->sink_count == 0 && water->particles.count + more > FULL * room;
}

static drench_status emit_from(liquid *water, int index, double step_end, fault *why) {
    const source_def *def = &water->def->sources[index];
    source_state *state = &water->sources[index];
    double a_second = def->rate * domain_depth(&water->grid.box) / water->particle_volume;
    double more = floor(a_second * (fmin(step_end, def->stop) - def->start) + 0.5) - (double)state->emitted;
    state->running = more > 0;
    if (more <= 0) return DRENCH_OK;
    if (overflows(water, more))
        return fault_set(
            why, DRENCH_FAILED,
            "the source \"%s\" cannot meet its rate at %.3g s: the domain is full, and has no sink or open side",
            def->name, step_end);
    drench_status status = supply_reserve(water, more, why);
    if (status != DRENCH_OK) return status;
    emitter tap = emitter_of(water, index);
    for (int64_t last = state->emitted + (int64_t)more; state->emitted < last; state->emitted++) {
        double time = def->start + ((double)state->emitted + 0.5) / a_second;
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
    for (int index = 0; index < water->def->source_count && status == DRENCH_OK; index++)
        status = emit_from(water, index, step->time + step->dt, why);
    return status;
}

static void grip_line(const emitter *tap, const pose *at, double time, viscous_line *cells) {
    const liquid_grid *grid = &tap->water->grid;
    for (unsigned rest = grid->lines.at[cells->line].touched; rest; rest &= rest - 1) {
        int lane = __builtin_ctz(rest);
        double point[3], at_rest[3];
        domain_point_to_metres(&grid->box, cell_anchor(grid_cell_place(grid, cells->line * LANES + lane)), point);
        pose_undo(at, point, at_rest);
        if (!volume_contains(&tap->def->shape, at_rest)) continue;
        vec3 velocity = birth_velocity(tap, at, at_rest, time);
        cells->nozzle[lane] = 1;
        for (int axis = 0; axis < 3; axis++) cells->nozzle_velocity[axis][lane] = velocity[axis];
    }
}

void sources_grip(liquid *water, const liquid_step *step) {
    const domain *box = &water->grid.box;
    for (int index = 0; index < water->def->source_count; index++) {
        const source_def *def = &water->def->sources[index];
        if (def->rate == 0 || step->time < def->start || step->time >= def->stop) continue;
        emitter tap = emitter_of(water, index);
        pose at = pose_at(&tap, step->time);
        double low[3], high[3], center[3];
        volume_bounds(&def->shape, low, high);
        pose_apply(&at, tap.center, center);
        float reach = (float)(point_distance(low, high) / 2 / box->cell) + LANES;
        for (int i = 1; i < water->viscosity.lines.count; i++) {
            viscous_line *cells = &water->viscosity.lines.at[i];
            vec3 first = cell_anchor(grid_cell_place(&water->grid, cells->line * LANES));
            if (vec3_length(first - domain_point_to_cells(box, center)) < reach)
                grip_line(&tap, &at, step->time, cells);
        }
    }
}

double liquid_fastest(const liquid *water, double from, double to) {
    double fastest = water->fastest;
    for (int index = 0; index < water->def->source_count; index++) {
        const source_def *def = &water->def->sources[index];
        if (def->rate > 0 && def->start < to && def->stop > from) fastest = fmax(fastest, point_length(def->velocity));
    }
    return fastest;
}
