#include "support/side_audit.h"

#include "support/crossings.h"
#include "support/readings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { UNSEEN, OVER, UNDER };

/* `sides` is by id. */
static void look(trial *run, int cloth_index, char *sides, side_audit *audit) {
    int count;
    const int64_t *ids = trial_tensor(run, "liquid.id", &count);
    uint8_t *odd = crossings_odd_rays(run, cloth_index);
    audit->under = 0;
    for (int i = 0; i < count; i++) {
        bool under = odd[i] & CROSSINGS_RAY(1, true);
        audit->under += under;
        audit->crossings += sides[ids[i]] == (under ? OVER : UNDER);
        sides[ids[i]] = under ? UNDER : OVER;
    }
    free(odd);
}

side_audit side_audit_run(trial *run, const char *cloth_name, double seconds) {
    enum { MOST_IDS = 1 << 20 };
    static char sides[MOST_IDS];
    memset(sides, UNSEEN, sizeof sides);
    const world_def *def = world_definition(run->sim);
    int cloth_index = 0;
    while (strcmp(def->cloths[cloth_index].name, cloth_name) != 0) assert_true(++cloth_index < def->cloth_count);
    char positions[128];
    (void)snprintf(positions, sizeof positions, "cloths.%s.position", cloth_name);
    side_audit audit = {0};
    do {
        world_stats now = trial_stats(run);
        assert_true((now.initial + now.emitted) / now.particle_volume < MOST_IDS);
        look(run, cloth_index, sides, &audit);
        audit.highest = fmax(audit.highest, vectors_most(trial_vectors(run, positions), 1));
    } while (trial_before(run, seconds));
    return audit;
}
