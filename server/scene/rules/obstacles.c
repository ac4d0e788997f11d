/* Rules for obstacles, the gaps beside them as they start, and the sources that they bury. */
#include "scene/rules/rules.h"

#include "math/point.h"

#include <string.h>

/* The search for gaps is bounded, so it may miss one. */
enum { MOST_PAIRS = 1000, SEED_VERTICES = 64, ROUNDS = 200 };

/* In cells. A gap under this counts as closed, and gets no warning. It is tuned by eye. */
static const double TOUCHING = 0.01;

/* One cell, less a guard against rounding. */
static const double ALMOST_ONE = 1 - 1e-6;

static bool is_narrow(double gap, const domain *box) {
    return gap > TOUCHING * box->cell && gap < ALMOST_ONE * box->cell;
}

static void check_walls(reading *state, const volume *shape, const place *at) {
    const domain *box = &state->def->domain;
    double low[3], high[3];
    volume_bounds(shape, low, high);
    for (int side = 0; side < 2 * box->dimensions; side++) {
        int axis = side / 2;
        double start = box->origin[axis];
        double gap = side % 2 ? start + rules_domain_length(box, axis) - high[axis] : low[axis] - start;
        if (domain_is_open(box, side) || !is_narrow(gap, box)) continue;
        findings_warn(state->found, at,
                      "the gap of %.3g m to the domain's %c%c wall is narrower than a cell of %g m, so the flow there "
                      "is not resolved: close or widen it, or use a smaller domain.cell",
                      gap, "xyz"[axis], "-+"[side % 2], box -> cell);
        return;
    }
}

void rules_obstacle(reading *state, cJSON *node, void *target, const place *at) {
    obstacle_def *obstacle = target;
    rules_note_pivot(node, &obstacle->motion);
    if (!state->has_domain || !findings_sound(state->found, at)) return;
    if (rules_is_outside(state, &obstacle->shape, at) && obstacle->motion.key_count == 0)
        findings_warn(state->found, PLACE_KEY(at, "shape"),
                      "lies wholly outside the domain, so nothing meets it: move it%s, or enlarge the domain",
                      obstacle->shape.type == VOLUME_MESH ? " with its offset" : "");
}

/* Moves a point to the nearest place in a shape, and returns how far that was. */
static double move_into(const volume *shape, int dimensions, double point[3]) {
    if (volume_contains(shape, point)) return 0;
    double from[3] = {point[0], point[1], point[2]};
    return volume_nearest(shape, dimensions, from, INFINITY, point);
}

/* Of a few points of `from`, keeps the one nearest to `to`, if it is nearer than *least. */
static void seek_seed(const volume *from, const volume *to, double *least, double seed[3]) {
    if (from->type != VOLUME_MESH) return;
    const mesh_arrays *given = mesh_given(from->mesh);
    int corners = 3 * given->triangle_count, stride = corners / SEED_VERTICES + 1;
    for (int i = 0; i < corners; i += stride) {
        double point[3];
        memcpy(point, given->vertices + 3 * given->triangles[i], sizeof point);
        double distance = move_into(to, 3, point);
        if (distance >= *least) continue;
        *least = distance;
        memcpy(seed, point, sizeof point);
    }
}

/* Goes back and forth between the shapes until the way gets no shorter, and leaves `point` there. Shapes that meet at
 * a tangent never settle, and count as touching. */
static double gap_between(const volume *a, const volume *b, int dimensions, double point[3]) {
    move_into(a, dimensions, point);
    double gap = move_into(b, dimensions, point);
    seek_seed(a, b, &gap, point);
    seek_seed(b, a, &gap, point);
    gap = INFINITY;
    for (int round = 0; round < ROUNDS && gap > 0; round++) {
        move_into(a, dimensions, point);
        double shorter = move_into(b, dimensions, point);
        if (shorter > (1 - 1e-3) * gap) return shorter;
        gap = shorter;
    }
    return 0;
}

/* Whether their bounding boxes come within a cell in the domain, and the middle of where they do. */
static bool are_close(const volume *a, const volume *b, const domain *box, double middle[3]) {
    double low[2][3], high[2][3];
    volume_bounds(a, low[0], high[0]);
    volume_bounds(b, low[1], high[1]);
    for (int axis = 0; axis < box->dimensions; axis++) {
        double start = box->origin[axis], end = start + rules_domain_length(box, axis);
        double first = fmax(fmax(low[0][axis], low[1][axis]), start);
        double last = fmin(fmin(high[0][axis], high[1][axis]), end);
        if (first - last >= box->cell) return false;
        middle[axis] = (first + last) / 2;
    }
    return true;
}

static void check_gaps(reading *state, const place *at) {
    const world_def *def = state->def;
    for (const obstacle_def *one = def->obstacles; one < def->obstacles + def->obstacle_count; one++)
        if (!rules_is_outside(state, &one->shape, PLACE_KEY(at, one->name)))
            check_walls(state, &one->shape, PLACE_KEY(PLACE_KEY(at, one->name), "shape"));
    int pairs = 0;
    for (int i = 1; i < def->obstacle_count; i++) {
        const obstacle_def *one = &def->obstacles[i];
        for (const obstacle_def *other = def->obstacles; other < one && pairs < MOST_PAIRS; other++) {
            double point[3] = {0};
            if (!are_close(&one->shape, &other->shape, &def->domain, point)) continue;
            pairs++;
            double gap = gap_between(&one->shape, &other->shape, state->dimensions, point);
            if (!is_narrow(gap, &def->domain)) continue;
            findings_warn(state->found, PLACE_KEY(PLACE_KEY(at, one->name), "shape"),
                          "the gap of %.3g m to \"%s\" is narrower than a cell of %g m, so the flow there is not "
                          "resolved: close or widen it, or use a smaller domain.cell",
                          gap, other->name, def->domain.cell);
            break;
        }
    }
}

/* By a lattice of points in `inner`, so a sliver of it may still be outside. */
static bool lies_within(const volume *inner, const volume *outer, int dimensions) {
    enum { SIDE = 5 };
    bool any = false;
    for (int i = 0; i < SIDE * SIDE * SIDE; i++) {
        double point[3];
        if (!volume_lattice_point(inner, dimensions, SIDE, i, point)) continue;
        if (!volume_contains(outer, point)) return false;
        any = true;
    }
    return any;
}

static void check_burial(reading *state, const source_def *source) {
    const world_def *def = state->def;
    if (source->rate == 0 || source->motion.key_count > 0) return;
    for (int i = 0; i < def->obstacle_count; i++) {
        const obstacle_def *obstacle = &def->obstacles[i];
        if (obstacle->motion.key_count > 0 || !lies_within(&source->shape, &obstacle->shape, state->dimensions))
            continue;
        findings_warn(state->found, PLACE_KEY(PLACE_KEY(PLACE_KEY(NULL, "sources"), source->name), "shape"),
                      "all or nearly all of this is inside the obstacle \"%s\", and a source with no room fails the "
                      "run: move it out or, if the obstacle is a tank, give that \"solid\": false",
                      obstacle->name);
        return;
    }
}

void rules_obstacles(reading *state) {
    const place *at = PLACE_KEY(NULL, "obstacles");
    if (rules_searches_start(state) && state->has_domain && findings_sound(state->found, at) &&
        rules_flow_matters(state))
        check_gaps(state, at);
    if ((state->edited || rules_searches_start(state)) && findings_sound(state->found, NULL))
        for (int i = 0; i < state->def->liquid.source_count; i++) check_burial(state, &state->def->liquid.sources[i]);
}
