/* What is done about paths that would cross. For some rounds their ends are pushed apart. After that their vertices
 * are merged into zones that move as one (Provot 1997), which must end, since each round merges more. */
#include "collision/parts.h"

#include "dynamics/pin_constraint.h"

enum {
    PUSHING_ROUNDS = 12,
    ROUNDS_WITH_PINS_FAST = 6, /* after these, pins that take part give way */
    SWEEPS = 4,                /* over the crossings, in a round */
};

/* What a zone moves with, if not an obstacle. */
enum { OWN_MOMENTUM = -1, NOTHING = -2 };

static const float PIN_WEIGHT = 1000; /* in a zone's momentum, against a loose vertex */

static quad_int to_counts(const collision *set, vec3 metres) {
    vec3 counts = metres / set->unit;
    return __builtin_convertvector(counts + quad_select(counts < 0, vec3_all(-0.5F), vec3_all(0.5F)), quad_int);
}

/* Moves a vertex's end, and changes its velocity by the shift times `rate`. */
static void send_to(collision *set, int index, quad_int end, float rate) {
    moving_vertex *vertex = &set->vertices.at[index];
    solid *fabric = collision_cloth_of(set, index);
    const int own = collision_own_index(set, index);
    vertex->repaired |= quad_bits(end != vertex->end) != 0;
    vec3_store(fabric->nodes->velocity, own,
               vec3_load(fabric->nodes->velocity, own) + collision_metres(set, end - vertex->end) * rate);
    for (int axis = 0; axis < 3; axis++) fabric->nodes->position[axis][own] = end[axis];
    vertex->end = end;
    vertex->move = collision_metres(set, end - vertex->start);
}

/* As much of a shift from `at` as takes the vertex no further into a wall. */
static quad_int within_walls(const solid *fabric, quad_int at, quad_int shift) {
    for (int axis = 0; axis < 3; axis++)
        shift[axis] = int_clamp(shift[axis], int_min(fabric->nodes->limits.pin_low[axis] - at[axis], 0),
                                int_max(fabric->nodes->limits.pin_high[axis] - at[axis], 0));
    return shift;
}

static void tow(const collision *set, int index, float left) {
    if (!collision_is_loose(set, index))
        pins_make_compliant(collision_cloth_of(set, index), collision_own_index(set, index), left);
}

static void free_pins_in_the_way(const collision *set, const crossing *hit, bool at_any_rate, float left) {
    if (!at_any_rate && !collision_is_on_pins(set, hit->vertex, hit->weights)) return;
    for (int i = 0; i < 4; i++)
        if (hit->weights[i] != 0) tow(set, hit->vertex[i], left);
}

static void load_obstacle(collision *set, int obstacle, vec3 impulse) {
    for (int axis = 0; axis < 3 && obstacle >= 0; axis++) set->loads[obstacle].pending[axis] += impulse[axis];
}

/* Only what would have gone through changes the velocities. The parting beyond that is a mere shift: as a speed, in an
 * interval that has been halved again and again, it would fling the cloth. */
static void push_apart(collision *set, const crossing *hit, float span) {
    float missing = hit->needed, give = 0, lightness[4];
    for (int i = 0; i < 4; i++) {
        lightness[i] = collision_lightness(set, hit->vertex[i]);
        missing -= hit->weights[i] * vec3_dot(set->vertices.at[hit->vertex[i]].move, hit->normal);
        give += hit->weights[i] * hit->weights[i] * lightness[i];
    }
    if (missing <= 0 || give == 0) return;
    const vec3 push = hit->normal * (missing / give);
    const float rate = float_max(missing - hit->parting, 0) / (missing * span);
    for (int i = 0; i < 4; i++) {
        const quad_int end = set->vertices.at[hit->vertex[i]].end;
        quad_int shift = to_counts(set, push * (hit->weights[i] * lightness[i]));
        send_to(set, hit->vertex[i], end + within_walls(collision_cloth_of(set, hit->vertex[i]), end, shift), rate);
    }
    load_obstacle(set, hit->obstacle, -push * rate);
}

/* ---- Zones ---- */

static int zone_of(moving_vertex *all, int index) {
    while (all[index].zone != index) index = all[index].zone = all[all[index].zone].zone;
    return index;
}

/* A zone that holds frozen cloth stays still. Otherwise it goes with the first obstacle that it met. */
static bool give_carrier(moving_vertex *first, int carrier) {
    if (carrier == OWN_MOMENTUM || carrier == first->carrier) return false;
    if (first->carrier != OWN_MOMENTUM && carrier != NOTHING) return false;
    first->carrier = carrier;
    return true;
}

/* Returns whether anything changed. */
static bool merge(collision *set, const crossing *hit) {
    moving_vertex *all = set->vertices.at;
    bool changed = false;
    for (int i = 0; i < 4; i++) {
        const int index = hit->vertex[i];
        if (all[index].zone < 0) {
            all[index].zone = index;
            all[index].carrier = collision_cloth_of(set, index)->nodes->frozen ? NOTHING : OWN_MOMENTUM;
            changed = true;
        }
        int into = zone_of(all, hit->vertex[0]), from = zone_of(all, index);
        all[from].zone = into;
        give_carrier(&all[into], all[from].carrier);
        changed |= from != into;
    }
    return give_carrier(&all[zone_of(all, hit->vertex[0])], hit->obstacle) || changed;
}

/* Leaves each zone's shift at its first vertex: its mean move, by mass, as far as the walls let all of it go. */
static void find_shifts(collision *set) {
    moving_vertex *all = set->vertices.at;
    quad *sums = set->zone_sums.at;
    memset(sums, 0, (size_t)set->vertices.count * sizeof *sums);
    for (int index = 0; index < set->vertices.count; index++) {
        if (all[index].zone < 0) continue;
        float mass = collision_cloth_of(set, index)->nodes->mass[collision_own_index(set, index)];
        all[index].zone = zone_of(all, index);
        sums[all[index].zone] +=
            (all[index].move + (quad){0, 0, 0, 1}) * (collision_is_loose(set, index) ? mass : PIN_WEIGHT * mass);
    }
    for (int index = 0; index < set->vertices.count; index++)
        if (all[index].zone == index)
            set->zone_shifts.at[index] = to_counts(set, sums[index] * vec3_all(1) / sums[index][3]);
    for (int index = 0; index < set->vertices.count; index++) {
        if (all[index].zone < 0) continue;
        quad_int *shift = &set->zone_shifts.at[all[index].zone];
        *shift = within_walls(collision_cloth_of(set, index), all[index].start, *shift);
    }
}

static drench_status crush(const collision *set, int vertex, int obstacle, const char *against, fault *why) {
    return fault_set(why, DRENCH_FAILED,
                     "the %s \"%s\" crushes the %s \"%s\" against %s, at %.3g s: leave room for its thickness",
                     set->all->rigid[obstacle].kind, set->all->rigid[obstacle].name,
                     collision_cloth_of(set, vertex)->kind, collision_cloth_of(set, vertex)->name, against, set->time);
}

/* An obstacle may press cloth a little way into a wall, where there is no other room for it. */
static bool is_far_in_a_wall(const collision *set, const solid *fabric, quad_int at) {
    const double allowed = set->all->surroundings.box->cell / set->unit;
    for (int axis = 0; axis < 3; axis++)
        if (at[axis] < fabric->nodes->limits.pin_low[axis] - allowed ||
            at[axis] > fabric->nodes->limits.pin_high[axis] + allowed)
            return true;
    return false;
}

static drench_status move_zones(collision *set, float span, float left, fault *why) {
    find_shifts(set);
    for (int index = 0; index < set->vertices.count; index++) {
        moving_vertex *vertex = &set->vertices.at[index];
        if (vertex->zone < 0) continue;
        solid *fabric = collision_cloth_of(set, index);
        const int carrier = set->vertices.at[vertex->zone].carrier, own = collision_own_index(set, index);
        quad_int end = vertex->start;
        if (carrier == OWN_MOMENTUM) end += set->zone_shifts.at[vertex->zone];
        if (carrier >= 0) end = solid_carry(set, &set->solids.at[carrier], end);
        if (carrier >= 0 && is_far_in_a_wall(set, fabric, end)) return crush(set, index, carrier, "a wall", why);
        if (quad_bits(end != vertex->end)) tow(set, index, left);
        load_obstacle(set, carrier, collision_metres(set, vertex->end - end) * (fabric->nodes->mass[own] / span));
        send_to(set, index, end, 0);
        vec3_store(fabric->nodes->velocity, own, vertex->move / span);
    }
    return DRENCH_OK;
}

static drench_status make_zones(collision *set, float span, float left, fault *why) {
    if (!list_renew(&set->zone_sums, set->vertices.count) || !list_renew(&set->zone_shifts, set->vertices.count))
        return fault_no_memory(why, "contacts");
    bool changed = false;
    for (int i = 0; i < set->crossings.count; i++) changed |= merge(set, &set->crossings.at[i]);
    /* What is left crosses one obstacle while it goes with another. */
    if (!changed) return crush(set, set->crossings.at->vertex[0], set->crossings.at->obstacle, "another", why);
    return move_zones(set, span, left, why);
}

drench_status repair_crossings(collision *set, int round, float span, float left, fault *why) {
    const crossing *const first = set->crossings.at, *const last = first + set->crossings.count;
    for (int index = 0; index < set->vertices.count; index++) set->vertices.at[index].repaired = false;
    for (const crossing *hit = first; hit < last; hit++)
        for (int i = 0; i < 4; i++) set->vertices.at[hit->vertex[i]].repaired = true;
    set->counts.repairs += set->crossings.count;
    set->counts.zones += round == PUSHING_ROUNDS;
    if (round >= PUSHING_ROUNDS) return make_zones(set, span, left, why);
    for (const crossing *hit = first; hit < last; hit++)
        free_pins_in_the_way(set, hit, round >= ROUNDS_WITH_PINS_FAST, left);
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (const crossing *hit = first; hit < last; hit++) push_apart(set, hit, span);
    return DRENCH_OK;
}
