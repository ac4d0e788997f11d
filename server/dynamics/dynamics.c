#include "dynamics/dynamics.h"

#include "collision/detector/detector.h"
#include "dynamics/checkpoint.h"
#include "dynamics/impact/response.h"
#include "dynamics/integrator.h"
#include "dynamics/pin_constraint.h"
#include "dynamics/rows/volume_constraint.h"
#include "dynamics/substep.h"

#include <string.h>

/* An interval is short enough that a node takes this many to go one edge, relative to the mean of all nodes. Longer
 * ones would outrun their contacts, and so have more impacts. Tuned by eye. */
static const float INTERVALS_AN_EDGE = 4;

/* Intervals in the shortest fall time of any solid (solid.h). The fewest keeps a solid that starts to fall from
 * outrunning its contacts, and the most bounds the work that very fast nodes can cause. Tuned by eye. */
static const float FEWEST_INTERVALS = 96, MOST_INTERVALS = 6400;

/* How often an interval is taken before its impacts are resolved. From the third time on it is halved. Tuned by eye. */
enum { MOST_ATTEMPTS = 5 };

/* The same, while a jaw that moves has an impact. A pinch leaves no room to resolve one in, so the run would fail.
 * Tuned by eye. */
enum { MOST_ATTEMPTS_OF_JAWS = 9 };

/* What is left of a step or an interval is rounding, once it is under this share of the whole. */
static const double TIME_ROUNDING = 1e-6;

/* A substep under this share of its interval would never finish it: the solid has blown up. */
static const double SHORTEST_SUBSTEP = 1e-9;

struct dynamics {
    solid_set *solids;
    dynamics_counts counts; /* but for `broad_builds`, which the broad phase keeps */

    /* ---- Saved, as a warm start ---- */
    collision_detector detector;

    /* ---- Scratch ---- */
    row_solids bodies;
    island_set islands;
    pinch_set pinches;
    contact_solver solver;
    impact_response response;
    checkpoint *checkpoints; /* by deformable solid */
    float *kick_spans;       /* likewise: see island_substeps */
};

dynamics *dynamics_create(solid_set *solids, double time) {
    dynamics *stepper = memory_allocate(1, sizeof *stepper);
    if (!stepper) return NULL;
    stepper->solids = solids;
    stepper->checkpoints = memory_allocate((size_t)solids->deformable_count, sizeof *stepper->checkpoints);
    stepper->kick_spans = memory_allocate((size_t)solids->deformable_count, sizeof *stepper->kick_spans);
    if (stepper->checkpoints && stepper->kick_spans && detector_init(&stepper->detector, solids, time) &&
        rows_init(&stepper->bodies, solids, &stepper->detector.swept) && contact_solver_init(&stepper->solver, solids))
        return stepper;
    dynamics_destroy(stepper);
    return NULL;
}

void dynamics_destroy(dynamics *stepper) {
    if (!stepper) return;
    detector_free(&stepper->detector);
    rows_free(&stepper->bodies);
    islands_free(&stepper->islands);
    pinches_free(&stepper->pinches);
    contact_solver_free(&stepper->solver);
    impact_response_free(&stepper->response);
    for (int i = 0; stepper->checkpoints && i < stepper->solids->deformable_count; i++)
        checkpoint_free(&stepper->checkpoints[i]);
    memory_free(stepper->checkpoints);
    memory_free(stepper->kick_spans);
    memory_free(stepper);
}

void dynamics_take_materials(dynamics *stepper) { detector_take_materials(&stepper->detector); }

void dynamics_serialize(dynamics *stepper, snapshot *state) { detector_serialize(&stepper->detector, state); }

dynamics_counts dynamics_counts_of(const dynamics *stepper) {
    dynamics_counts counts = stepper->counts;
    counts.broad_builds = stepper->detector.broad.builds;
    return counts;
}

/* ---- One interval ---- */

typedef struct {
    double time;          /* s, as it starts */
    float dt, span, left; /* s: the step, the interval, and what the step has left as that starts */
    const compute *cpu;
    fault *why;
} interval;

static drench_status fail_unstable(const solid *body, const interval *now) {
    return fault_set(now->why, DRENCH_FAILED, "the %s \"%s\" became unstable at %.4g s", body->kind, body->name,
                     now->time);
}

static drench_status advance_island(dynamics *stepper, int root, const interval *now) {
    solid *solids = stepper->solids->deformable;
    collision_detector *detector = &stepper->detector;
    const contact_interval contacts = {.bodies = &stepper->bodies,
                                       .swept = &detector->swept,
                                       .rigids = &detector->rigids,
                                       .contacts = &detector->narrow.contacts,
                                       .pinches = &stepper->pinches,
                                       .span = now->span,
                                       .left = now->left};
    if (!contact_solver_begin_island(&stepper->solver, &stepper->islands, root, &contacts, now->cpu))
        return fault_no_memory(now->why, "contacts");
    /* That may have made pins yield. The checkpoints come after it, so that a rewind leaves them so. */
    for (int i = root; i >= 0; i = stepper->islands.next_solid.at[i])
        if (!checkpoint_take(&stepper->checkpoints[i], &solids[i])) return fault_no_memory(now->why, "contacts");

    const island_substeps island = {stepper->solids,  &stepper->islands,   root,
                                    &stepper->solver, stepper->kick_spans, now->cpu};
    const float longest = contact_solver_longest_substep(&stepper->solver, &contacts);
    bool has_moving_pins = false;
    for (int i = root; i >= 0; i = stepper->islands.next_solid.at[i]) has_moving_pins |= pins_are_moving(&solids[i]);
    for (double left = now->span; left > TIME_ROUNDING * now->span;) {
        if (host_has_stopped()) return host_check(now->why);
        /* The whole interval's internal damping is applied in its first substep. */
        const float length = substep_take(&island, left, longest, left == now->span ? now->span : 0, &stepper->counts);
        if (!(length > SHORTEST_SUBSTEP * now->span)) return fail_unstable(&solids[root], now);
        contact_solver_end_substep(&stepper->solver, &contacts);
        left -= length;
        for (int i = root; i >= 0 && has_moving_pins; i = stepper->islands.next_solid.at[i])
            pins_keep_course(&solids[i], (double)now->left - now->span + left);
    }
    contact_solver_end_island(&stepper->solver, &stepper->bodies, now->dt);
    return DRENCH_OK;
}

static bool has_finite_velocities(const node_set *nodes) {
    vec3 sum = {0};
    for (int node = 0; node < nodes->count; node++) sum += vec3_load(nodes->velocity, node);
    return isfinite(sum[0] + sum[1] + sum[2]);
}

/* Takes every island's substeps, and tests the paths that come of them. */
static drench_status attempt_interval(dynamics *stepper, const interval *now) {
    const solid_set *solids = stepper->solids;
    collision_detector *detector = &stepper->detector;
    detector_begin_interval(detector, now->time + now->span);
    volumes_begin_attempt(&stepper->solids->volumes);
    if (!islands_build(&stepper->islands, &detector->swept, &detector->narrow.contacts) ||
        !pinches_find(&stepper->pinches, &stepper->bodies, &detector->swept, &detector->rigids,
                      &detector->narrow.contacts))
        return fault_no_memory(now->why, "contacts");
    for (int i = 0; i < solids->deformable_count; i++) {
        const drench_status status = stepper->islands.root.at[i] == i ? advance_island(stepper, i, now) : DRENCH_OK;
        if (status != DRENCH_OK) return status;
    }
    for (const solid *body = solids->deformable; body < solids->deformable + solids->deformable_count; body++)
        if (!has_finite_velocities(body->nodes)) return fail_unstable(body, now);
    return detector_detect(detector, now->cpu, now->why);
}

/* False if memory ran out. */
static bool rewind_interval(dynamics *stepper, const interval *now) {
    for (int i = 0; i < stepper->solids->deformable_count; i++) {
        solid *body = &stepper->solids->deformable[i];
        if (!body->nodes->frozen) checkpoint_rewind(&stepper->checkpoints[i], body, now->cpu);
    }
    rows_rewind_loads(&stepper->bodies);
    stepper->counts.rewinds++;
    return detector_rewind(&stepper->detector, now->time, now->span, now->cpu);
}

static drench_status resolve_impacts(dynamics *stepper, const interval *now) {
    collision_detector *detector = &stepper->detector;
    impact_response *response = &stepper->response;
    const impact_list *impacts = &detector->narrow.impacts;
    const impact_interval taken = {.bodies = &stepper->bodies,
                                   .swept = &detector->swept,
                                   .rigids = &detector->rigids,
                                   .time = now->time,
                                   .span = now->span,
                                   .left = now->left - now->span};
    drench_status status = DRENCH_OK;
    for (int round = 0; status == DRENCH_OK && impacts->count > 0; round++) {
        stepper->counts.corrections += impacts->count;
        stepper->counts.zones += round == IMPACT_IMPULSE_ROUNDS;
        status = impact_response_round(response, round, impacts, &taken, now->why);
        const path_corrections corrections = {response->is_corrected.at, response->zones.parent.at};
        if (status == DRENCH_OK) status = detector_detect_corrected(detector, corrections, now->cpu, now->why);
    }
    return status;
}

/* The response to impacts must leave each node at the end of the path that collision detection has cleared. */
static void check_paths_end_at_nodes(const dynamics *stepper) {
    const solid_set *solids = stepper->solids;
    const swept_node *path = stepper->detector.swept.nodes.at;
    for (const solid *body = solids->deformable; body < solids->deformable + solids->deformable_count; body++)
        for (int node = 0; node < body->nodes->count; node++, path++)
            for (int axis = 0; axis < 3; axis++) ASSERT(path->end[axis] == body->nodes->position[axis][node]);
}

static int most_attempts(const dynamics *stepper) {
    const collision_detector *detector = &stepper->detector;
    const impact_list *impacts = &detector->narrow.impacts;
    for (int i = 0; i < impacts->count && stepper->pinches.of_contact.count > 0; i++) {
        const int rigid = impacts->at[i].rigid;
        if (rigid != NO_RIGID && stepper->pinches.is_jaw.at[rigid] && detector->rigids.sweeps.at[rigid].travel > 0)
            return MOST_ATTEMPTS_OF_JAWS;
    }
    return MOST_ATTEMPTS;
}

/* It may shorten the interval. */
static drench_status take_interval(dynamics *stepper, interval *now) {
    const impact_list *impacts = &stepper->detector.narrow.impacts;
    drench_status status = attempt_interval(stepper, now);
    for (int attempts = 1; status == DRENCH_OK && impacts->count > 0 && attempts < most_attempts(stepper); attempts++) {
        if (!rewind_interval(stepper, now)) return fault_no_memory(now->why, "contacts");
        if (attempts > 1) now->span /= 2;
        status = attempt_interval(stepper, now);
    }
    if (status == DRENCH_OK && impacts->count > 0) {
        status = resolve_impacts(stepper, now);
        if (CHECKED_BUILD) check_paths_end_at_nodes(stepper);
    }
    stepper->counts.intervals++;
    if (status != DRENCH_OK) return status;
    if (!detector_end_interval(&stepper->detector, now->span)) return fault_no_memory(now->why, "contacts");
    rows_end_interval(&stepper->bodies);
    volumes_end_interval(&stepper->solids->volumes);
    return DRENCH_OK;
}

/* ---- One step ---- */

void dynamics_begin_step(dynamics *stepper, double time, float dt, const compute *cpu) {
    solid_set *solids = stepper->solids;
    for (int i = 0; i < solids->deformable_count; i++)
        integrator_begin_step(&solids->deformable[i], &solids->surroundings, time, dt, cpu);
}

drench_status dynamics_advance(dynamics *stepper, double time, float dt, const compute *cpu, fault *why) {
    solid *const first = stepper->solids->deformable, *const last = first + stepper->solids->deformable_count;
    for (solid *body = first; body < last; body++)
        memset(body->nodes->contact_force, 0, (size_t)body->nodes->count * sizeof *body->nodes->contact_force);
    volumes_begin_step(stepper->solids);
    drench_status status = detector_begin_step(&stepper->detector, dt, cpu, why);

    float fall_time = INFINITY;
    for (const solid *body = first; body < last; body++) fall_time = float_min(fall_time, solid_fall_time(body));
    interval now = {.time = time, .dt = dt, .cpu = cpu, .why = why};
    for (double left = dt; left > TIME_ROUNDING * dt && status == DRENCH_OK;) {
        const float rate = float_clamp(INTERVALS_AN_EDGE * stepper->detector.swept.relative_speed,
                                       FEWEST_INTERVALS / fall_time, MOST_INTERVALS / fall_time);
        now.time = time + (dt - left);
        now.left = (float)left;
        now.span = equal_part(left, 1 / rate);
        status = take_interval(stepper, &now);
        left -= now.span;
    }

    for (solid *body = first; body < last && status == DRENCH_OK; body++)
        if (!body->nodes->frozen && !integrator_end_step(body, stepper->solids)) status = fail_unstable(body, &now);
    rows_end_step(&stepper->bodies);
    return status;
}
