#include "support/energy_audit.h"

#include "support/figures.h"

#include <stdio.h>

/* It cannot be 0. A velocity is half a substep behind its position, so the H of a vibration wavers about the value
 * that the integrator keeps; and contacts push overlaps apart by moving nodes, which does work. */
static const double MOST_RISE = 0.01;

static double change_of(const trial *run, ledger_item item) {
    double sum = 0;
    for (int stage = 0; stage < WORLD_STAGES; stage++) sum += world_ledger_of(run->sim)->change[stage][item];
    return sum;
}

/* W: what a support that bears this load gives to the cloth. */
static double power_of(const motion_def *motion, const double load[3]) {
    return motion->key_count > 0 ? -spot_dot(spot_from(load), spot_from(motion->keys->offset)) / motion->keys->time : 0;
}

/* J, with a 2D scene one cell deep, as in the ledger. */
static double work_in_frame(const trial *run) {
    const world_def *def = world_definition(run->sim);
    double power = 0;
    for (int i = 0; i < def->obstacle_count; i++) {
        double load[3];
        world_obstacle_force(run->sim, i, load);
        power += power_of(&def->obstacles[i].motion, load);
    }
    for (int i = 0; i < def->cloth_count; i++)
        for (int pin = 0; pin < def->cloths[i].pin_count; pin++) {
            const world_pin_stats held = world_pin_stats_of(run->sim, i, pin);
            power += power_of(&def->cloths[i].pins[pin].motion, held.force);
        }
    return power / def->fps * domain_depth(&def->domain);
}

/* J. The size is taken as a third of the width of the domain, as it is in support/dry_scenes.h. */
static double weight_times_size(const trial *run) {
    const domain *room = &world_definition(run->sim)->domain;
    const double weight = spot_length(spot_from(world_ledger_of(run->sim)->gravity_impulse)) / trial_stats(run).time;
    return weight * room->cell * room->cells[0] / 3;
}

const char *energy_audit_breach(energy_audit *audit, const trial *run) {
    const double elastic = change_of(run, LEDGER_ELASTIC);
    audit->work += work_in_frame(run);
    audit->most_work = fmax(audit->most_work, audit->work);
    audit->most_released = fmax(audit->most_released, -elastic);
    const double balance =
        change_of(run, LEDGER_SOLID_KINETIC) + change_of(run, LEDGER_POTENTIAL) + elastic - audit->work;
    const double spent = weight_times_size(run) + audit->most_released + audit->most_work;
    audit->least_balance = fmin(audit->least_balance, balance);
    audit->rise = fmax(audit->rise, (balance - audit->least_balance) / spent);
    (void)snprintf(audit->message, sizeof audit->message, "energy: a rise of %.4f of the %.3g J to spend", audit->rise,
                   spent);
    return isfinite(balance) && audit->rise <= MOST_RISE ? NULL : audit->message;
}
