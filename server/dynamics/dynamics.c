/* The intervals of a step. */
#include "collision/parts.h"

#include "dynamics/integrator.h"

/* 1/s. An interval is shorter if some vertex would go over a quarter of an edge through the rest of the cloth. */
static const float GREATEST_INTERVAL_RATE = 20000, INTERVALS_AN_EDGE = 4;

/* How often an interval is taken before it is repaired. From the third time on it is halved. */
enum { MOST_TAKES = 5 };

static quad_int position_of(const solid *fabric, int own) {
    return (quad_int){fabric->nodes->position[0][own], fabric->nodes->position[1][own], fabric->nodes->position[2][own],
                      0};
}

static bool list_vertices(collision *set) {
    for (int index = 0, slots = 0; index < set->cloth_count; index++) {
        for (int own = 0; own < set->cloths[index].nodes->count; own++) {
            quad_int at = position_of(&set->cloths[index], own);
            moving_vertex vertex = {
                .start = at, .end = at, .anchor = at, .cloth = index, .slot = slots + own, .zone = -1};
            if (!list_push(&set->vertices, vertex)) return false;
        }
        slots += pool_chunks(set->cloths[index].nodes->count, LANES) * LANES;
    }
    return true;
}

dynamics *dynamics_create(solid_set *solids, double time) {
    collision *set = memory_allocate(1, sizeof *set);
    if (!set) return NULL;
    const int cloth_count = solids->deformable_count;
    *set = (collision){.all = solids,
                       .cloths = solids->deformable,
                       .cloth_count = cloth_count,
                       .unit = (float)solids->deformable->nodes->unit,
                       .kick_spans = memory_allocate((size_t)cloth_count, sizeof *set->kick_spans),
                       .loads = memory_allocate((size_t)solids->rigid_count + 1, sizeof *set->loads),
                       .marks = memory_allocate((size_t)cloth_count, sizeof *set->marks),
                       .group = memory_allocate((size_t)cloth_count, sizeof *set->group),
                       .next_in_group = memory_allocate((size_t)cloth_count, sizeof *set->next_in_group)};
    if (set->kick_spans && set->loads && set->marks && set->group && set->next_in_group && list_vertices(set) &&
        solver_create(set) && patches_lay_out(set) && list_renew(&set->moves, set->patches.count) &&
        list_renew(&set->repaired, set->patches.count) && solids_init(set, time))
        return set;
    dynamics_destroy(set);
    return NULL;
}

void dynamics_destroy(collision *set) {
    if (!set) return;
    for (findings *found = set->chunks.at; found < set->chunks.at + set->chunks.capacity; found++) {
        list_free(&found->contacts);
        list_free(&found->crossings);
        list_free(&found->pairs);
        list_free(&found->near);
    }
    for (int i = 0; set->marks && i < set->cloth_count; i++) {
        list_free(&set->marks[i].arrays);
        list_free(&set->marks[i].held);
    }
    memory_free(set->marks);
    memory_free(set->kick_spans);
    memory_free(set->loads);
    memory_free(set->group);
    memory_free(set->next_in_group);
    list_free(&set->vertices);
    list_free(&set->patches);
    list_free(&set->moves);
    list_free(&set->repaired);
    list_free(&set->near_solid);
    rigid_sweeps_free(&set->solids);
    list_free(&set->pairs);
    list_free(&set->old_pairs);
    list_free(&set->balls);
    list_free(&set->first_pair);
    list_free(&set->old_contacts);
    list_free(&set->contacts);
    list_free(&set->crossings);
    list_free(&set->chunks);
    list_free(&set->zone_sums);
    list_free(&set->zone_shifts);
    list_free(&set->blocks);
    list_free(&set->tangles);
    ball_grid_free(&set->grid);
    solver_destroy(set->solver);
    memory_free(set);
}

void dynamics_take_materials(collision *set) { set->regapping = true; }

/* Every watch runs out, and the pairs are searched again, so the next interval renews each contact. A gap that is to
 * grow does so no faster than contacts open, or the proof would take the cloth to have crossed. */
static void renew_gaps(collision *set, float dt) {
    const float growth_rate = 10; /* 1/s */
    set->regapping = false;
    for (patch *shape = set->patches.at; shape < set->patches.at + set->patches.count; shape++) {
        const float wanted = patch_gap(set, shape);
        shape->gap = float_min(wanted, shape->gap * (1 + growth_rate * dt));
        set->regapping |= shape->gap < wanted;
        set->near_solid.at[shape - set->patches.at].patience = -1;
    }
    for (int i = 0; i < set->pairs.count; i++) set->pairs.at[i].gap = set->pairs.at[i].state.patience = -1;
    for (int i = 0; i < set->vertices.count; i++) set->vertices.at[i].reach = 0;
}

/* One interval of a step. */
typedef struct {
    collision *set;
    const compute *cpu;
    float dt, span, left; /* s: the step, the interval, and what the step has left as that begins */
    fault *why;
} interval;

static float equal_part(double whole, float longest) {
    return (float)whole / float_max(ceilf((float)whole / longest - 1e-3F), 1);
}

/* This member of a group or, if it is frozen, the next that is not; -1 if there is none. */
static int moving_from(const collision *set, int member) {
    while (member >= 0 && set->cloths[member].nodes->frozen) member = set->next_in_group[member];
    return member;
}

static int next_moving(const collision *set, int member) { return moving_from(set, set->next_in_group[member]); }

/* Returns how long the substep was: the shortest stable one of the group, cut to divide what is `left`. */
static float substep(const interval *now, int leader, double left, bool has_contacts) {
    collision *set = now->set;
    const float undamped = left == now->span ? now->span : 0;
    float length = 1.0F / SOLID_LEAST_SUBSTEP_RATE;
    const int first = moving_from(set, leader);
    for (int i = first; i >= 0; i = next_moving(set, i))
        length = float_min(length, set->cloths[i].model->find_forces(set->cloths[i].self, now->cpu));
    length = equal_part(left, length);
    for (int i = first; i >= 0; i = next_moving(set, i), set->counts.substeps++) {
        set->kick_spans[i] = integrator_begin_substep(&set->cloths[i], length, undamped, now->cpu);
        if (!has_contacts) integrator_kick_and_drift(&set->cloths[i], set->kick_spans[i], now->cpu);
    }
    if (has_contacts) solver_substep(set, length, now->cpu);
    return length;
}

static drench_status unstable(const collision *set, const solid *fabric, fault *why) {
    return fault_set(why, DRENCH_FAILED, "the %s \"%s\" became unstable at %.4g s", fabric->kind, fabric->name,
                     set->time);
}

/* Cloths that touch take their substeps together, and any other at its own pace. */
static drench_status take_substeps(const interval *now) {
    collision *set = now->set;
    if (!solver_begin_interval(set)) return fault_no_memory(now->why, "contacts");
    for (int leader = 0; leader < set->cloth_count; leader++) {
        if (set->group[leader] != leader) continue;
        int contacts = solver_begin_group(set, leader, now->span, now->left, now->cpu);
        if (contacts < 0) return fault_no_memory(now->why, "contacts");
        for (int member = leader; member >= 0; member = set->next_in_group[member])
            if (!rewind_mark(set, member)) return fault_no_memory(now->why, "contacts");
        for (double left = now->span; left > 1e-6 * now->span;) {
            if (host_has_stopped()) return host_check(now->why);
            float length = substep(now, leader, left, contacts > 0);
            if (!(length > 1e-9 * now->span)) return unstable(set, &set->cloths[leader], now->why);
            left -= length;
        }
        solver_end_group(set, now->dt);
    }
    return DRENCH_OK;
}

static drench_status take_ends(const interval *now) {
    collision *set = now->set;
    moving_vertex *vertex = set->vertices.at;
    for (const solid *fabric = set->cloths; fabric < set->cloths + set->cloth_count; fabric++) {
        vec3 sum = {0};
        for (int own = 0; own < fabric->nodes->count; own++, vertex++) {
            vertex->end = position_of(fabric, own);
            vertex->move = collision_metres(set, vertex->end - vertex->start);
            sum += vec3_load(fabric->nodes->velocity, own);
        }
        if (!isfinite(sum[0] + sum[1] + sum[2])) return unstable(set, fabric, now->why);
    }
    return DRENCH_OK;
}

static drench_status find_crossings(const interval *now, occasion why) {
    if (!search_holds(now->set)) {
        drench_status status = search_pairs(now->set, now->cpu, now->why);
        if (status != DRENCH_OK) return status;
        why = FOR_NEW_MOVES;
    }
    return examine_paths(now->set, why, now->cpu) ? DRENCH_OK : fault_no_memory(now->why, "contacts");
}

static drench_status repair(const interval *now) {
    drench_status status = DRENCH_OK;
    for (int round = 0; status == DRENCH_OK && now->set->crossings.count > 0; round++) {
        status = repair_crossings(now->set, round, now->span, now->left - now->span, now->why);
        if (status == DRENCH_OK) status = find_crossings(now, FOR_REPAIRS);
    }
    return status;
}

static void start_from_ends(collision *set, float span) {
    moving_vertex *const first = set->vertices.at, *const last = first + set->vertices.count;
    vec3 mean = {0};
    for (const moving_vertex *vertex = first; vertex < last; vertex++) mean += vertex->move;
    mean /= (float)set->vertices.count;
    set->haste = 0;
    moving_vertex *vertex = first;
    for (const solid *fabric = set->cloths; fabric < set->cloths + set->cloth_count; fabric++) {
        float squared = 0;
        for (int own = 0; own < fabric->nodes->count; own++, vertex++) {
            squared = float_max(squared, vec3_dot(vertex->move - mean, vertex->move - mean));
            vertex->start = vertex->end;
            vertex->zone = -1;
            vertex->repaired = false;
        }
        set->haste = float_max(set->haste, sqrtf(squared) / (fabric->surface.deformable.edge * span));
    }
}

static drench_status try_interval(const interval *now) {
    solids_move(now->set, now->set->time + now->span);
    drench_status status = take_substeps(now);
    if (status == DRENCH_OK) status = take_ends(now);
    return status == DRENCH_OK ? find_crossings(now, FOR_NEW_MOVES) : status;
}

/* It may shorten the interval. */
static drench_status take_interval(interval *now) {
    collision *set = now->set;
    drench_status status = try_interval(now);
    for (int takes = 1; takes < MOST_TAKES && status == DRENCH_OK && set->crossings.count > 0; takes++) {
        if (!rewind_interval(set, now->span, now->cpu)) return fault_no_memory(now->why, "contacts");
        if (takes > 1) now->span /= 2;
        status = try_interval(now);
    }
    if (status == DRENCH_OK) status = repair(now);
    start_from_ends(set, now->span);
    for (rigid_load *body = set->loads; body < set->loads + set->solids.count; body++)
        for (int axis = 0; axis < 3; axis++) {
            body->step[axis] += body->pending[axis];
            body->pending[axis] = 0;
        }
    set->counts.intervals++;
    return status;
}

drench_status dynamics_advance(collision *set, double time, float dt, const compute *cpu, fault *why) {
    for (int i = 0; i < set->solids.count; i++) memset(set->loads[i].step, 0, sizeof set->loads[i].step);
    for (solid *fabric = set->cloths; fabric < set->cloths + set->cloth_count; fabric++)
        memset(fabric->nodes->contact_force, 0, (size_t)fabric->nodes->count * sizeof *fabric->nodes->contact_force);
    if (set->regapping) renew_gaps(set, dt);
    interval now = {.set = set, .cpu = cpu, .dt = dt, .why = why};
    /* Cloth that starts in contact has its contacts from the first substep. */
    drench_status status = set->counts.searches == 0 ? find_crossings(&now, FOR_NEW_MOVES) : DRENCH_OK;
    for (double left = dt; left > 1e-6 * dt && status == DRENCH_OK;) {
        float rate = float_clamp(INTERVALS_AN_EDGE * set->haste, SOLID_LEAST_INTERVAL_RATE, GREATEST_INTERVAL_RATE);
        set->time = time + (dt - left);
        now.left = (float)left;
        now.span = equal_part(left, 1 / rate);
        status = take_interval(&now);
        left -= now.span;
    }
    for (solid *fabric = set->cloths; fabric < set->cloths + set->cloth_count && status == DRENCH_OK; fabric++)
        if (!fabric->nodes->frozen && !integrator_end_step(fabric, set->all)) status = unstable(set, fabric, why);
    for (int i = 0; i < set->solids.count; i++)
        for (int axis = 0; axis < 3; axis++) solid_add_impulse(&set->all->rigid[i], axis, set->loads[i].step[axis]);
    return status;
}

void dynamics_begin_step(dynamics *set, double time, float dt, const compute *cpu) {
    for (int i = 0; i < set->cloth_count; i++)
        integrator_begin_step(&set->cloths[i], &set->all->surroundings, time, dt, cpu);
}

dynamics_counts dynamics_counts_of(const collision *set) { return set->counts; }
