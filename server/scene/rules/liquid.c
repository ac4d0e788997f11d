/* Rules for volumes, and for the fills, sources and sinks that are made of them. */
#include "scene/rules/rules.h"

#include "math/point.h"

void rules_box(reading *state, cJSON *node, void *target, const place *at) {
    (void)node;
    const volume *box = target;
    if (!rules_sound(state, at, "min") || !rules_sound(state, at, "max")) return;
    for (int axis = 0; axis < state->dimensions; axis++)
        if (box->max[axis] < box->min[axis])
            findings_error(state->found, PLACE_ITEM(PLACE_KEY(at, "max"), axis),
                           "must be at least min's %g, not %g: these are the box's lowest and highest corners",
                           box->min[axis], box->max[axis]);
}

void rules_cylinder(reading *state, cJSON *node, void *target, const place *at) {
    static const double SHORTEST = 1e-9; /* m */
    (void)node;
    const volume *cylinder = target;
    if (rules_sound(state, at, "from") && rules_sound(state, at, "to") &&
        point_distance(cylinder->from, cylinder->to) < SHORTEST)
        findings_error(state->found, PLACE_KEY(at, "to"),
                       "must differ from \"from\": they are the cylinder's two ends");
}

/* Whether a plane square to `normal` has the cylinder on one side and the domain on the other. */
static bool lies_apart(const volume *cylinder, const domain *box, const double normal[3]) {
    double along[3], across[3], between[3] = {0}, reach = 0;
    point_subtract(cylinder->to, cylinder->from, along);
    point_cross(along, normal, across);
    for (int axis = 0; axis < box->dimensions; axis++) {
        double half = rules_domain_length(box, axis) / 2;
        between[axis] = cylinder->from[axis] + along[axis] / 2 - (box->origin[axis] + half);
        reach += half * fabs(normal[axis]);
    }
    reach += fabs(point_dot(along, normal)) / 2 + cylinder->radius * point_length(across) / point_length(along);
    return fabs(point_dot(between, normal)) > reach;
}

/* Exact in 2D. In 3D, a cylinder that narrowly misses a corner of the domain is let through. */
static bool cylinder_misses(const volume *cylinder, const domain *box) {
    double along[3], normal[3];
    point_subtract(cylinder->to, cylinder->from, along);
    for (int axis = 0; axis < 3; axis++) {
        point_cross(along, (double[3]){axis == 0, axis == 1, axis == 2}, normal);
        if (lies_apart(cylinder, box, normal)) return true;
    }
    return lies_apart(cylinder, box, along);
}

/* Touching a side from without is outside, but a flat box may lie on one. */
static bool is_outside(const volume *shape, const domain *box) {
    double low[3], high[3], nearest[3] = {0};
    volume_bounds(shape, low, high);
    for (int axis = 0; axis < box->dimensions; axis++) {
        double start = box->origin[axis], end = start + rules_domain_length(box, axis);
        if (low[axis] < high[axis] ? high[axis] <= start || low[axis] >= end : high[axis] < start || low[axis] > end)
            return true;
        nearest[axis] = fmin(fmax(shape->center[axis], start), end);
    }
    if (shape->type == VOLUME_SPHERE) return !volume_contains(shape, nearest);
    return shape->type == VOLUME_CYLINDER && cylinder_misses(shape, box);
}

/* Whether a shape lies against a wall from without, as a drain or an inlet in a floor does. `slack` is how many more
 * cells it may be beyond a high side. */
static bool is_flush(const volume *shape, const domain *box, double slack) {
    for (int side = 0; side < 2 * box->dimensions; side++) {
        domain shifted = *box;
        shifted.origin[side / 2] += (side % 2 ? slack + LIQUID_FLUSH : -LIQUID_FLUSH) * box->cell;
        if (!domain_is_open(box, side) && !is_outside(shape, &shifted)) return true;
    }
    return false;
}

bool rules_is_outside(reading *state, const volume *shape, const place *owner) {
    return state->has_domain && rules_sound(state, owner, "shape") && is_outside(shape, &state->def->domain);
}

void rules_fill(reading *state, cJSON *node, void *target, const place *at) {
    (void)node;
    if (rules_is_outside(state, &((const fill_def *)target)->shape, at))
        findings_error(state->found, PLACE_KEY(at, "shape"), "lies wholly outside the domain, so it holds no liquid");
}

void rules_source(reading *state, cJSON *node, void *target, const place *at) {
    source_def *source = target;
    rules_note_pivot(node, &source->motion);
    if (source->motion.key_count == 0 && rules_sound(state, at, "motion") &&
        rules_is_outside(state, &source->shape, at) && !is_flush(&source->shape, &state->def->domain, 0))
        (state->edited ? findings_warn
                       : findings_error)(state->found, PLACE_KEY(at, "shape"), /* it may have moved in */
                                         "lies wholly outside the domain, and has no motion to bring it in");
    if (rules_sound(state, at, "start") && rules_sound(state, at, "stop") && source->stop < source->start)
        findings_error(state->found, PLACE_KEY(at, "stop"), "must not be before start, which is %g s", source->start);
}

void rules_sink(reading *state, cJSON *node, void *target, const place *at) {
    (void)node;
    const volume *shape = &((const sink_def *)target)->shape;
    if (rules_is_outside(state, shape, at) && !is_flush(shape, &state->def->domain, 0.5))
        findings_warn(state->found, PLACE_KEY(at, "shape"), "lies wholly outside the domain, so it removes nothing");
}

static void check_rate(reading *state, const source_def *source) {
    const world_def *def = state->def;
    const place *at = PLACE_KEY(PLACE_KEY(NULL, "sources"), source->name);
    double seconds = fmin(1 / def->fps, fmin(source->stop, def->duration) - source->start);
    double particles =
        source->rate * seconds * def->liquid.particles_per_cell / pow(def->domain.cell, state->dimensions);
    if (particles > rules_limits(state).particles && findings_sound(state->found, at))
        findings_error(state->found, PLACE_KEY(at, "rate"),
                       "this pours %.3g particles in one frame, and a run holds at most %d%s: lower it (1 litre/s is "
                       "0.001 m³/s), or use a larger domain.cell",
                       particles, rules_limits(state).particles, RULES_FLAG(state, LIMITS_PARTICLES_FLAG));
}

void rules_particles(reading *state) {
    const world_def *def = state->def;
    if (!state->has_domain || !rules_sound(state, NULL, "solver")) return;
    if (rules_sound(state, NULL, "time"))
        for (int i = 0; i < def->liquid.source_count; i++) check_rate(state, &def->liquid.sources[i]);
    if (!rules_sound(state, NULL, "fills")) return;
    world_size size = world_def_estimate(def);
    if (size.starting_particles > rules_limits(state).particles)
        findings_error(state->found, PLACE_KEY(NULL, "fills"),
                       "these need %.0f particles, and the limit is %d%s: use a larger domain.cell, or less liquid",
                       size.starting_particles, rules_limits(state).particles,
                       RULES_FLAG(state, LIMITS_PARTICLES_FLAG));
    else if (size.particles > rules_limits(state).particles && findings_sound(state->found, NULL))
        findings_warn(state->found, PLACE_KEY(NULL, "sources"),
                      "unless liquid drains, these bring the run to %.0f particles, and it fails past %d%s",
                      size.particles, rules_limits(state).particles, RULES_FLAG(state, LIMITS_PARTICLES_FLAG));
}
