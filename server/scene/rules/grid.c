/* Warnings of what the grid cannot resolve, and of what would take very many steps. */
#include "scene/rules/rules.h"

#include "math/point.h"

/* Steps in a frame above which a scene gets a warning, tuned by eye. */
static const double MANY_STEPS = 1000;

/* Along the shape's own axes. */
static void measure_sides(const volume *shape, double sides[3]) {
    double low[3], high[3];
    volume_bounds(shape, low, high);
    point_subtract(high, low, sides);
    if (shape->type != VOLUME_CYLINDER) return;
    sides[0] = point_distance(shape->from, shape->to);
    sides[1] = sides[2] = 2 * shape->radius;
}

/* A plate may be as thin as it likes, so this looks at the second longest side in 3D, and at the longest in 2D. */
static bool check_width(reading *state, const volume *shape, const place *owner) {
    double sides[3], cell = state->def->domain.cell;
    measure_sides(shape, sides);
    double width = fmax(sides[0], sides[1]);
    if (state->dimensions == 3) width = fmax(fmin(sides[0], sides[1]), fmin(width, sides[2]));
    if (width >= (1 - 1e-6) * cell) return true;
    findings_warn(state->found, PLACE_KEY(owner, "shape"),
                  "at %.3g m across, this is smaller than a cell of %g m, so the flow there is not resolved: enlarge "
                  "it, or use a smaller domain.cell",
                  width, cell);
    return false;
}

static double frame_seconds(const world_def *def) { return fmin(1 / def->fps, def->duration); }

/* m/s: the greatest of any point of the shape, or a little more. */
static double motion_speed(const world_def *def, const motion_def *motion, const volume *shape) {
    double low[3], high[3], center[3], fastest = 0;
    volume_bounds(shape, low, high);
    volume_center(shape, center);
    double reach = point_distance(low, high) / 2 + (motion->has_pivot ? point_distance(motion->pivot, center) : 0);
    motion_key before = {0};
    for (int i = 0; i < motion->key_count && before.time < def->duration; i++) {
        const motion_key *key = &motion->keys[i];
        if (key->time == 0 && motion->key_count > 1) continue;
        double way = point_distance(key->offset, before.offset) +
                     point_distance(key->rotation, before.rotation) * M_PI / 180 * reach;
        fastest = fmax(fastest, way / (key->time > 0 ? key->time - before.time : 1 / def->fps));
        before = *key;
    }
    return fastest;
}

static void check_speed(reading *state, double speed, const place *at) {
    const world_def *def = state->def;
    double steps = frame_seconds(def) * speed / (def->cfl * def->domain.cell);
    if (steps > MANY_STEPS)
        findings_warn(state->found, at,
                      "at %.3g m/s, a frame takes about %.0f steps: slow it down, or use a larger domain.cell", speed,
                      steps);
}

/* Liquid is spread over at least a cell, however thin its source. */
static void check_crowding(reading *state, const source_def *source, const place *at) {
    /* A source gets a warning if one step emits this many times the room that it has. It is tuned by eye. */
    static const double FAR_OVERFULL = 4;
    const world_def *def = state->def;
    double sides[3], cell = def->domain.cell, box = 1, padded = 1;
    measure_sides(&source->shape, sides);
    for (int axis = 0; axis < (state->dimensions == 2 ? 2 : 3); axis++) {
        box *= sides[axis];
        padded *= fmax(sides[axis], cell);
    }
    double room = box > 0 ? padded * volume_measure(&source->shape, state->dimensions) / box : padded;
    double open = fmin(source->stop, def->duration) - source->start;
    double step = fmin(fmin(frame_seconds(def), open), world_def_liquid_step(def));
    double speed = point_length(source->velocity);
    if (speed > 0) step = fmin(step, def->cfl * cell / speed);
    if (source->rate * step > FAR_OVERFULL * room)
        findings_warn(state->found, PLACE_KEY(at, "rate"),
                      "this fills the source's own volume %.3g times over in a step, so the liquid will burst out: "
                      "lower it, or give the source a larger shape or velocity",
                      source->rate * step / room);
}

static void check_source(reading *state, const source_def *source) {
    const place *at = PLACE_KEY(PLACE_KEY(NULL, "sources"), source->name);
    if (check_width(state, &source->shape, at)) check_crowding(state, source, at);
    check_speed(state, point_length(source->velocity), PLACE_KEY(at, "velocity"));
    check_speed(state, motion_speed(state->def, &source->motion, &source->shape), PLACE_KEY(at, "motion"));
}

static void check_obstacle(reading *state, const obstacle_def *obstacle) {
    const place *at = PLACE_KEY(PLACE_KEY(NULL, "obstacles"), obstacle->name);
    if (rules_flow_matters(state) && volume_has_interior(&obstacle->shape)) check_width(state, &obstacle->shape, at);
    check_speed(state, motion_speed(state->def, &obstacle->motion, &obstacle->shape), PLACE_KEY(at, "motion"));
}

static void check_tension(reading *state, const place *at) {
    const world_def *def = state->def;
    double cell = def->domain.cell;
    double steps = frame_seconds(def) / liquid_def_capillary_step(&def->liquid, cell);
    if (steps > MANY_STEPS)
        findings_warn(state->found, at,
                      "on cells of %g m, this makes a frame take about %.0f steps: lower it, or use a larger "
                      "domain.cell",
                      cell, steps);
}

void rules_grid(reading *state) {
    const world_def *def = state->def;
    const liquid_def *liquid = &def->liquid;
    if (!findings_sound(state->found, NULL)) return;
    if (liquid->surface_tension > 0) check_tension(state, PLACE_KEY(PLACE_KEY(NULL, "liquid"), "surface_tension"));
    for (int i = 0; i < liquid->fill_count; i++)
        check_speed(state, point_length(liquid->fills[i].velocity),
                    PLACE_KEY(PLACE_KEY(PLACE_KEY(NULL, "fills"), liquid->fills[i].name), "velocity"));
    for (int i = 0; i < liquid->source_count; i++) check_source(state, &liquid->sources[i]);
    for (int i = 0; i < liquid->sink_count; i++)
        check_width(state, &liquid->sinks[i].shape, PLACE_KEY(PLACE_KEY(NULL, "sinks"), liquid->sinks[i].name));
    for (int i = 0; i < def->obstacle_count; i++) check_obstacle(state, &def->obstacles[i]);
}
