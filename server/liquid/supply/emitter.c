#include "liquid/supply/emitter.h"

#include "math/point.h"
#include "math/random.h"

/* A guard against an endless search: a source with less of itself in the open than one part in this many fails. */
enum { MOST_TRIES = 1 << 16 };

/* A source is a shower if its liquid fills less than this share of the space that it leaves through. Tuned by eye:
 * more makes thin jets uneven, and less shows strings in rain. */
static const double SHOWER_FRACTION = 0.01;

/* Fall times: the span of the finite difference that gives the velocity of a moving source. */
static const double DIFFERENCE_TIME = 1e-3;

/* The additive sequences R2 and R3 (Roberts 2018): powers of one over the root of x³ = x + 1, and of x⁴ = x + 1. */
static const double SEQUENCE_STEPS[2][3] = {{0.7548776662466927, 0.5698402909980532, 0},
                                            {0.8191725133961644, 0.6710436067037892, 0.5497004779019702}};

/* Compares the rate with the flow that would fill the bounding box's largest side, at the source's speed plus that
 * of a short fall. */
static bool is_shower(const liquid_params *params, const source_def *def) {
    const domain *box = &params->box;
    double low[3], high[3], size[3];
    volume_bounds(&def->shape, low, high);
    point_subtract(high, low, size);
    double widest =
        box->dimensions == 2 ? fmax(size[0], size[1]) : fmax(size[0] * size[1], fmax(size[0], size[1]) * size[2]);
    return def->rate < SHOWER_FRACTION * widest * (point_length(def->velocity) + box->cell / params->fall_time);
}

emitter emitter_of(const liquid_params *params, const source_state *states, int index) {
    const domain *box = &params->box;
    const source_def *def = &params->def->sources[index];
    emitter source = {.params = params, .boundary = liquid_inner_boundary(params), .def = def, .state = &states[index]};
    source.random_key = random_at(random_at(params->seed, RANDOM_SOURCE), (uint64_t)index);
    volume inside = volume_bounds_in_domain(&def->shape, box, LIQUID_FLUSH);
    source.clipped = !trajectory_may_move(&source.state->course) &&
                     volume_measure(&inside, box->dimensions) < volume_measure(&def->shape, box->dimensions);
    source.drawn_from = source.clipped ? inside : def->shape;
    source.shower = is_shower(params, def);
    return source;
}

/* Lifts a point that is flush with a prescribed boundary off it: along the source's velocity if that is clear, or
 * else upwards, or along an axis. Returns whether the point is then in the open. */
static bool lift_off_boundary(const emitter *source, const pose *at, vec3 *position) {
    const liquid_params *params = source->params;
    vec3 foot;
    if (!source->boundary || !source->boundary->nearest(source->boundary->context, *position, LIQUID_FLUSH, &foot))
        return true;
    vec3 directions[2 + SIDES] = {vec3_unit(pose_rotate(at, source->def->velocity)), vec3_unit(-params->gravity)};
    for (int side = 0; side < SIDES; side++) directions[2 + side][side / 2] = side & 1 ? 1 : -1;
    for (int i = 0; i < 2 + 2 * params->box.dimensions; i++) {
        const vec3 lifted = quad_clamp(*position + directions[i] * (2 * LIQUID_FLUSH), params->within_walls.low,
                                       params->within_walls.high);
        if (source->boundary->nearest(source->boundary->context, lifted, LIQUID_FLUSH / 2, &foot)) continue;
        *position = lifted;
        return true;
    }
    return false;
}

bool emitter_next_point(const emitter *source, const pose *at, uint64_t *tries, double rest[3], vec3 *position) {
    const domain *box = &source->params->box;
    const vec3 size = domain_size(box);
    for (int attempt = 0; attempt < MOST_TRIES; attempt++) {
        double unit[3], point[3];
        uint64_t index = (*tries)++;
        for (int axis = 0; axis < 3; axis++) { /* in 64-bit fractions, which wrap round exactly */
            uint64_t step = (uint64_t)(SEQUENCE_STEPS[box->dimensions - 2][axis] * 0x1p64);
            uint64_t key = random_at(source->random_key, (uint64_t)axis);
            unit[axis] = random_unit(source->shower ? random_at(key, index) : key + index * step);
        }
        if (!volume_sample(&source->drawn_from, box->dimensions, unit, rest)) continue;
        if (source->clipped && !volume_contains(&source->def->shape, rest)) continue;
        pose_apply(at, rest, point);
        *position = domain_point_to_cells(box, point);
        if (quad_bits((*position < -LIQUID_FLUSH) | (*position > size + LIQUID_FLUSH))) continue;
        *position = quad_clamp(*position, source->params->within_walls.low, source->params->within_walls.high);
        if (lift_off_boundary(source, at, position)) return true;
    }
    return false;
}

vec3 emitter_velocity(const emitter *source, const pose *at, const double rest[3], double time) {
    if (!trajectory_may_move(&source->state->course)) return vec3_of(source->def->velocity);
    double span = DIFFERENCE_TIME * source->params->fall_time, now[3], soon[3], velocity[3];
    pose later = emitter_pose(source, time + span);
    pose_apply(at, rest, now);
    pose_apply(&later, rest, soon);
    for (int axis = 0; axis < 3; axis++)
        velocity[axis] = point_dot(at->matrix[axis], source->def->velocity) + (soon[axis] - now[axis]) / span;
    return vec3_of(velocity);
}
