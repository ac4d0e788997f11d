#include "world/ledger_keeper.h"

/* ---- Measuring ---- */

static liquid_totals node_totals(const solid_set *solids) {
    liquid_totals totals = {0};
    for (int i = 0; i < solids->deformable_count; i++) {
        const node_set *nodes = solids->deformable[i].nodes;
        for (int node = 0; node < nodes->count; node++) {
            const double mass = nodes->mass[node];
            totals.mass += mass;
            for (int axis = 0; axis < 3; axis++) {
                const double speed = nodes->velocity[axis][node];
                totals.momentum[axis] += mass * speed;
                totals.kinetic += mass * speed * speed / 2;
                totals.moment[axis] += mass * nodes_coordinate(nodes, node, axis);
            }
        }
    }
    return totals;
}

static double elastic_energy(const solid_set *solids) {
    double energy = 0;
    for (const solid *body = solids->deformable; body < solids->deformable + solids->deformable_count; body++)
        energy += body->model->elastic_energy(body->self);
    return energy;
}

/* A pin's sum is whole only at the ends of a step, and goes when the pin lets go. So this is of the pins that hold
 * through the step in hand. */
static void measure_pins(ledger_keeper *keeper, const solid_set *solids) {
    memset(keeper->pin_impulse, 0, sizeof keeper->pin_impulse);
    for (int i = 0; i < solids->deformable_count; i++) {
        const pin_set *set = solids->deformable[i].pins;
        for (const pin_row *row = set->rows.at; row < set->rows.at + set->rows.count; row++) {
            if (set->pins[row->pin].release <= pins_release_time(keeper->time, keeper->dt)) continue;
            for (int axis = 0; axis < 3; axis++) keeper->pin_impulse[axis] += row->impulse[axis];
        }
    }
}

static void measure(ledger_keeper *keeper, const ledger_subject *subject, unsigned changes) {
    if (changes & (LEDGER_POSITIONS | LEDGER_TARGETS))
        keeper->liquid = liquid_particle_totals(subject->water, changes & LEDGER_TARGETS);
    if (changes & LEDGER_FACES) {
        const liquid_totals faces = liquid_grid_totals(subject->water);
        memcpy(keeper->liquid.momentum, faces.momentum, sizeof faces.momentum);
        keeper->liquid.kinetic = faces.kinetic;
    }
    if (changes & LEDGER_NODES) keeper->nodes = node_totals(subject->solids);
    if (changes & LEDGER_SHAPES) {
        keeper->elastic = elastic_energy(subject->solids);
        measure_pins(keeper, subject->solids);
    }
}

/* Sets `totals` from what has been measured. */
static void add_up(ledger_keeper *keeper, const ledger_subject *subject) {
    double *totals = keeper->totals;
    memset(totals, 0, sizeof keeper->totals);
    totals[LEDGER_FREE_VOLUME] = keeper->liquid.mass / subject->water->params.def->density;
    for (int i = 0; i < subject->wet->count; i++)
        totals[LEDGER_ABSORBED_VOLUME] += moisture_total(absorption_held_by(subject->wet, i));
    for (int axis = 0; axis < 3; axis++) {
        totals[LEDGER_LIQUID_MOMENTUM + axis] = keeper->liquid.momentum[axis];
        totals[LEDGER_SOLID_MOMENTUM + axis] = keeper->nodes.momentum[axis];
        totals[LEDGER_SUPPORT_IMPULSE + axis] = keeper->pin_impulse[axis];
        for (int i = 0; i < subject->solids->rigid_count; i++)
            totals[LEDGER_SUPPORT_IMPULSE + axis] += subject->solids->rigid[i].impulse[axis];
        totals[LEDGER_POTENTIAL] -=
            subject->solids->surroundings.gravity[axis] * (keeper->liquid.moment[axis] + keeper->nodes.moment[axis]);
    }
    totals[LEDGER_LIQUID_KINETIC] = keeper->liquid.kinetic;
    totals[LEDGER_SOLID_KINETIC] = keeper->nodes.kinetic;
    totals[LEDGER_ELASTIC] = keeper->elastic;
    totals[LEDGER_TRAPPED_AIR] = pockets_energy(&subject->water->params, &subject->water->air);
}

/* The particles that were ever made, less those that are free, absorbed or drained. It is 0, unless a saved state said
 * otherwise. A particle that cloth has just taken is counted twice until the sort: as absorbed, and as one of the
 * array. The sort will add it to `drained`, so 1 has been taken from that in advance. */
static uint64_t count_unaccounted(const ledger_subject *subject) {
    const liquid *water = subject->water;
    uint64_t count = (uint64_t)water->particles.next_id - (uint64_t)water->accounts.returned -
                     (uint64_t)water->particles.count - (uint64_t)water->accounts.drained;
    for (int i = 0; i < subject->wet->count; i++) count -= (uint64_t)absorption_held_by(subject->wet, i)->drops;
    return count;
}

/* ---- Entries ---- */

void ledger_begin_frame(ledger_keeper *keeper, const ledger_subject *subject) {
    measure(keeper, subject, LEDGER_POSITIONS | LEDGER_NODES | LEDGER_SHAPES);
    keeper->unaccounted = count_unaccounted(subject);
}

void ledger_begin_step(ledger_keeper *keeper, const ledger_subject *subject, double time, float dt) {
    keeper->time = time;
    keeper->dt = dt;
    measure_pins(keeper, subject->solids);
    add_up(keeper, subject);
    for (int axis = 0; axis < 3; axis++)
        keeper->sums.gravity_impulse[axis] +=
            (keeper->liquid.mass + keeper->nodes.mass) * subject->solids->surroundings.gravity[axis] * dt;
}

void ledger_end_stage(ledger_keeper *keeper, const ledger_subject *subject, int stage, unsigned changes) {
    ASSERT_INDEX(stage, WORLD_STAGES);
    ASSERT(count_unaccounted(subject) == keeper->unaccounted);
    double before[LEDGER_ITEMS];
    memcpy(before, keeper->totals, sizeof before);
    measure(keeper, subject, changes);
    add_up(keeper, subject);
    for (int item = 0; item < LEDGER_ITEMS; item++)
        keeper->sums.change[stage][item] += keeper->totals[item] - before[item];
}
