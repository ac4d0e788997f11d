/* Rules for the domain, time, motion, and the scene as a whole. */
#include "scene/rules/rules.h"

#include "math/point.h"
#include "scene/json/json.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_CELLS_A_SIDE = 64, DOMAINS_IN_REACH = 6 };

static double largest_of(const cJSON *list) {
    double largest = NAN;
    for (const cJSON *item = cJSON_IsArray(list) ? list->child : NULL; item; item = item->next)
        largest = fmax(largest, fabs(cJSON_GetNumberValue(item)));
    return largest;
}

double rules_default_cell(const cJSON *object, const char *key) {
    (void)key;
    double longest = largest_of(json_member(object, "size"));
    return longest > 0 && isfinite(longest) ? longest / DEFAULT_CELLS_A_SIDE : NAN;
}

/* So that 35 cells of 0.02 are 0.7, and not 0.7000000000000001. */
static double without_rounding_noise(double value) {
    char digits[32];
    (void)snprintf(digits, sizeof digits, "%.15g", value);
    return strtod(digits, NULL);
}

static bool count_cells(reading *state, const cJSON *size, domain *box, const place *at) {
    double cells[3] = {1, 1, 1};
    for (int axis = 0; axis < state->dimensions; axis++) {
        double length = cJSON_GetArrayItem(size, axis)->valuedouble;
        cells[axis] = round(length / box->cell);
        if (cells[axis] < 1)
            findings_error(state->found, PLACE_ITEM(PLACE_KEY(at, "size"), axis),
                           "%g m is less than half a cell of %g m: make the domain larger, or domain.cell smaller",
                           length, box->cell);
    }
    if (fmax(fmax(cells[0], cells[1]), cells[2]) > DOMAIN_MAX_CELLS_A_SIDE ||
        cells[0] * cells[1] * cells[2] > rules_limits(state).cells)
        findings_error(state->found, PLACE_KEY(at, "cell"),
                       "the domain would be %.0f x %.0f x %.0f cells, and the limit is %d a side and %d in all%s: "
                       "use a larger cell or a smaller domain",
                       cells[0], cells[1], cells[2], DOMAIN_MAX_CELLS_A_SIDE, rules_limits(state).cells,
                       RULES_FLAG(state, "--max-cells"));
    if (!rules_sound(state, at, "size") || !rules_sound(state, at, "cell")) return false;
    for (int axis = 0; axis < 3; axis++) box->cells[axis] = (int)cells[axis];
    return true;
}

static void round_size(reading *state, cJSON *size, const domain *box, const place *at) {
    /* The relative change of a side that gets a warning, tuned by eye. */
    static const double NOTICEABLE = 0.05;
    int axis = 0;
    for (cJSON *side = size->child; side; side = side->next, axis++) {
        double rounded = without_rounding_noise(rules_domain_length(box, axis));
        if (fabs(rounded - side->valuedouble) > NOTICEABLE * side->valuedouble)
            findings_warn(state->found, PLACE_ITEM(at, axis), "%g m becomes %g m, the nearest whole number of cells",
                          side->valuedouble, rounded);
        side->valuedouble = rounded;
    }
}

void rules_domain(reading *state, cJSON *node, void *target, const place *at) {
    static const double FAR_IN_CELLS = 1e6; /* where a float's steps reach a tenth of a cell */
    domain *box = target;
    cJSON *size = json_member(node, "size");
    box->dimensions = state->dimensions;
    if (!rules_sound(state, at, "size") || !rules_sound(state, at, "cell") || !count_cells(state, size, box, at))
        return;
    round_size(state, size, box, PLACE_KEY(at, "size"));
    state->has_domain = rules_sound(state, at, "origin");
    if (state->has_domain && largest_of(json_member(node, "origin")) > FAR_IN_CELLS * box->cell)
        findings_warn(
            state->found, PLACE_KEY(at, "origin"),
            "this far from 0, the 32-bit positions in a frame are coarse beside a cell: move the scene nearer");
}

void rules_time(reading *state, cJSON *node, void *target, const place *at) {
    (void)node;
    const world_def *def = target;
    if (!rules_sound(state, at, "duration") || !rules_sound(state, at, "fps") || isinf(def->duration)) return;
    double frames = rint(def->duration * def->fps);
    if (frames > RULES_MAX_FRAMES)
        findings_error(state->found, PLACE_KEY(at, "duration"),
                       "%g s at %g fps is %.0f frames, and the limit is %d: shorten it, or lower time.fps",
                       def->duration, def->fps, frames, RULES_MAX_FRAMES);
    else if (frames == 0)
        findings_warn(state->found, PLACE_KEY(at, "duration"),
                      "this is less than half a frame at %g fps, so the run ends at frame 0", def->fps);
}

static void check_key_times(reading *state, const cJSON *keys, const place *at) {
    double before = -INFINITY;
    int index = 0;
    for (const cJSON *key = keys->child; key; key = key->next, index++) {
        const place *time_at = PLACE_KEY(PLACE_ITEM(at, index), "time");
        const cJSON *time = json_member(key, "time");
        if (!time && cJSON_IsObject(key))
            findings_error(state->found, time_at, "\"time\" is missing: only a lone key can do without one");
        if (!time || !cJSON_IsNumber(time)) continue;
        if (time->valuedouble <= before)
            findings_error(state->found, time_at, "must be later than the key before, which is at %g s", before);
        before = time->valuedouble;
    }
}

/* Follows trajectory_pose: from rest at time 0, through the keys that lie ahead. After an edit the way to the first key
 * starts from somewhere else, so that key need only be within reach of the domain. */
static void check_key_speeds(reading *state, const motion_key *keys, int count, const place *at) {
    static const motion_key REST = {0};
    const motion_key *before = &REST;
    int first = count > 1 && keys[0].time == 0;
    if (first && point_length(keys[0].offset) + point_length(keys[0].rotation) > 0)
        findings_warn(state->found, PLACE_ITEM(at, 0),
                      "nothing jumps, so this pose at time 0 is passed over: move the shape to where it should start");
    for (int i = first; i < count; before = &keys[i++]) {
        double seconds = keys[i].time > 0 ? keys[i].time - before->time : 1 / state->def->fps;
        double speed = point_distance(keys[i].offset, before->offset) / seconds;
        bool in_reach = state->edited && i == first && state->has_domain &&
                        point_length(keys[i].offset) < DOMAINS_IN_REACH * domain_longest_side(&state->def->domain);
        if (speed > RULES_MAX_SPEED && !in_reach)
            findings_error(state->found, PLACE_KEY(PLACE_ITEM(at, i), "offset"),
                           "getting here takes %.4g m/s, and the limit is %d: give it more time", speed,
                           RULES_MAX_SPEED);
    }
}

void rules_motion(reading *state, cJSON *node, void *target, const place *at) {
    int count = cJSON_IsArray(node) ? cJSON_GetArraySize(node) : 0;
    if (count > RULES_MAX_MOTION_KEYS) return; /* refused by its row, and not read */
    if (count > 1) check_key_times(state, node, at);
    if (count > 0 && target && findings_sound(state->found, at) && rules_sound(state, NULL, "time"))
        check_key_speeds(state, *(const motion_key **)target, count, at);
    state->motion_keys += count;
    if (state->motion_keys <= RULES_MAX_MOTION_KEYS) return;
    findings_error(state->found, at, "the scene has more than %d motion keys in all", RULES_MAX_MOTION_KEYS);
    state->found->closed = true; /* each key that is read costs memory for its defaults */
}

void rules_note_pivot(const cJSON *object, motion_def *motion) {
    motion->has_pivot = json_member(object, "pivot") != NULL;
}

/* False once it has found a list or an object past the limit. `depth` counts those around the node. */
static bool check_nesting(reading *state, const cJSON *node, int depth, const place *at) {
    if (!cJSON_IsArray(node) && !cJSON_IsObject(node)) return true;
    if (depth == rules_limits(state).nesting) {
        findings_error(state->found, at, "lists and objects are nested more than %d deep%s", depth,
                       RULES_FLAG(state, "--max-nesting"));
        return false;
    }
    place inside = {.parent = at};
    for (const cJSON *child = node->child; child; child = child->next, inside.index++) {
        inside.key = cJSON_IsObject(node) ? child->string : NULL;
        if (!check_nesting(state, child, depth + 1, &inside)) return false;
    }
    return true;
}

void rules_scene(reading *state, cJSON *node, void *target, const place *at) {
    if (rules_limits(state).nesting < JSON_MAX_DEPTH) check_nesting(state, node, 0, at);
    world_def *def = target;
    def->liquid.max_particles = rules_limits(state).particles;
    rules_particles(state);
    rules_cloth_vertices(state);
    rules_interiors(state, node);
    rules_obstacles(state);
    rules_grid(state);
    rules_wet(state);
    rules_start(state);
}
