#include "support/energy_audit.h"

#include "support/figures.h"

#include <stdio.h>
#include <string.h>

/* It cannot be 0. A velocity is half a substep behind its position, so the H of a vibration wavers about the value
 * that the integrator keeps; and contacts push overlaps apart by moving nodes, which does work. */
static const double MOST_RISE = 0.01;

/* A source's pressure does work too, which is not counted. This is the bound of support/invariants.h. */
static const double MOST_RISE_IF_HARSH = 0.05;

/* Cells of head, for the liquid. It starts on a lattice, and is kept a fifth of a cell clear of cloth. */
static const double CELLS_OF_LIFT = 0.15;

static double change_in(const trial *run, const char *name, ledger_item item) {
    double sum = 0;
    for (int stage = 0; stage < WORLD_STAGES; stage++)
        if (!name || strcmp(world_stage_name(stage), name) == 0) sum += world_ledger_of(run->sim)->change[stage][item];
    return sum;
}

/* J, over one stage, or all of them. */
static double energy_change_in(const trial *run, const char *name) {
    double sum = 0;
    for (ledger_item item = LEDGER_LIQUID_KINETIC; item <= LEDGER_ELASTIC; item++) sum += change_in(run, name, item);
    return sum;
}

static spot offset_at(const motion_def *motion, double time) {
    motion_key before = {0};
    for (const motion_key *key = motion->keys; key < motion->keys + motion->key_count; before = *key++)
        if (time < key->time)
            return spot_step(spot_from(before.offset), (time - before.time) / (key->time - before.time),
                             spot_less(spot_from(key->offset), spot_from(before.offset)));
    return spot_from(before.offset);
}

/* W: what a support that bears this load has given in the last frame. */
static double power_of(const trial *run, const motion_def *motion, const double load[3]) {
    const double time = trial_stats(run).time, fps = world_definition(run->sim)->fps;
    return -spot_dot(spot_from(load), spot_less(offset_at(motion, time), offset_at(motion, time - 1 / fps))) * fps;
}

static bool turns(const motion_def *motion) {
    for (int i = 0; i < motion->key_count; i++)
        if (spot_length(spot_from(motion->keys[i].rotation)) > 0) return true;
    return false;
}

bool energy_audit_can_count(const trial *run) {
    const world_def *def = world_definition(run->sim);
    bool any_turns = false;
    for (int i = 0; i < def->obstacle_count; i++) any_turns |= turns(&def->obstacles[i].motion);
    for (int i = 0; i < def->cloth_count; i++)
        for (int pin = 0; pin < def->cloths[i].pin_count; pin++) any_turns |= turns(&def->cloths[i].pins[pin].motion);
    return !any_turns;
}

/* J, with a 2D scene one cell deep, as in the ledger. */
static double work_in_frame(const trial *run) {
    const world_def *def = world_definition(run->sim);
    double power = 0;
    for (int i = 0; i < def->obstacle_count; i++) {
        double load[3];
        world_obstacle_force(run->sim, i, load);
        power += power_of(run, &def->obstacles[i].motion, load);
    }
    for (int i = 0; i < def->cloth_count; i++)
        for (int pin = 0; pin < def->cloths[i].pin_count; pin++) {
            const world_pin_stats held = world_pin_stats_of(run->sim, i, pin);
            power += power_of(run, &def->cloths[i].pins[pin].motion, held.force);
        }
    return power / def->fps * domain_depth(&def->domain);
}

/* J. The size is taken as a third of the width of the domain, as it is in support/dry_scenes.h. */
static double weight_times_size(const trial *run) {
    const domain *room = &world_definition(run->sim)->domain;
    const double weight = spot_length(spot_from(world_ledger_of(run->sim)->gravity_impulse)) / trial_stats(run).time;
    return weight * room->cell * room->cells[0] / 3;
}

/* J that the ledger does not see. The liquid may settle, and free the energy of its surface: a layer one cell
 * deep has an area of 2 / h for each m³. */
static double unseen_energy(const trial *run) {
    const world_def *def = world_definition(run->sim);
    const world_stats stats = trial_stats(run);
    const double given = (stats.initial + stats.emitted) * domain_depth(&def->domain), cell = def->domain.cell;
    return given * (def->liquid.density * spot_length(spot_from(def->gravity)) * CELLS_OF_LIFT * cell +
                    liquid_def_resolved_tension(&def->liquid, cell, def->gravity) * 2 / cell);
}

const char *energy_audit_breach(energy_audit *audit, const trial *run) {
    audit->work += work_in_frame(run);
    audit->most_work = fmax(audit->most_work, audit->work + change_in(run, "sources", LEDGER_LIQUID_KINETIC));
    audit->most_released = fmax(audit->most_released, -change_in(run, NULL, LEDGER_ELASTIC));
    const double balance =
        energy_change_in(run, NULL) - energy_change_in(run, "sources") - energy_change_in(run, "sort") - audit->work;
    const double spent = weight_times_size(run) + audit->most_released + audit->most_work +
                         trial_starting_mass(run) * pow(trial_starting_speed(run), 2) / 2;
    if (!audit->is_harsh) audit->least_balance = fmin(audit->least_balance, balance);
    audit->rise = fmax(audit->rise, (balance - audit->least_balance - unseen_energy(run)) / spent);
    (void)snprintf(audit->message, sizeof audit->message, "energy: a rise of %.4f of the %.3g J to spend", audit->rise,
                   spent);
    return isfinite(balance) && audit->rise <= (audit->is_harsh ? MOST_RISE_IF_HARSH : MOST_RISE) ? NULL
                                                                                                  : audit->message;
}
