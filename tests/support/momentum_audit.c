#include "support/momentum_audit.h"

#include "support/figures.h"

#include <stdio.h>
#include <string.h>

static const double MOST_ERROR = 0.05; /* "a few per cent", as for liquid alone */

static bool has_wall(const domain *room) {
    for (int side = 0; side < 2 * room->dimensions; side++)
        if (!domain_is_open(room, side)) return true;
    return false;
}

const char *momentum_audit_breach(momentum_audit *audit, const trial *run) {
    const world_ledger *ledger = world_ledger_of(run->sim);
    const spot weight = spot_from(ledger->gravity_impulse);
    spot error = spot_less((spot){{0}}, weight), of_liquid = {{0}};
    for (int stage = 0; stage < WORLD_STAGES; stage++) {
        const double *change = ledger->change[stage];
        const char *name = world_stage_name(stage);
        if (strcmp(name, "sort") == 0) continue;
        if (strcmp(name, "sources") == 0) {
            audit->most_exchanged =
                fmax(audit->most_exchanged, spot_length(spot_from(change + LEDGER_LIQUID_MOMENTUM)));
            continue;
        }
        of_liquid = spot_step(of_liquid, 1, spot_from(change + LEDGER_LIQUID_MOMENTUM));
        for (int item = LEDGER_LIQUID_MOMENTUM; item <= LEDGER_SUPPORT_IMPULSE; item += 3)
            error = spot_step(error, 1, spot_from(change + item));
    }
    audit->most_exchanged = fmax(audit->most_exchanged, spot_length(of_liquid));
    audit->most_error = fmax(audit->most_error, spot_length(error));
    if (trial_stats(run).frame < scene_last_frame(run->parsed) || has_wall(&world_definition(run->sim)->domain))
        return NULL;
    const double had =
        fmax(fmax(spot_length(weight), audit->most_exchanged), trial_starting_mass(run) * trial_starting_speed(run));
    (void)snprintf(audit->message, sizeof audit->message, "momentum: an error of %.3f of the %.3g N s in play",
                   audit->most_error / had, had);
    return audit->most_error <= MOST_ERROR * had ? NULL : audit->message;
}
