#include "support/side_audit.h"

#include "support/crossings.h"
#include "support/readings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { UNSEEN, OVER, UNDER };

/* A pin that gives way may draw the border a little off its wall. No vertical in the slit between them meets the cloth,
 * so it says nothing of a particle's side. */
static bool is_in_slit(const domain *box, double x, double cloth_least, double cloth_most) {
    const double low = box->origin[0], high = low + box->cells[0] * box->cell, widest = box->cell / 2;
    return (x < cloth_least && cloth_least < low + widest) || (x > cloth_most && cloth_most > high - widest);
}

/* `sides` is by id. A particle in a slit keeps the side that it had, so one that gets round is still noticed. */
static void look(trial *run, int cloth_index, vectors cloth, char *sides, side_audit *audit) {
    int count;
    const int64_t *ids = trial_tensor(run, "liquid.id", &count);
    uint8_t *odd = crossings_odd_rays(run, cloth_index);
    const domain *box = &world_definition(run->sim)->domain;
    const vectors at = trial_vectors(run, "liquid.position");
    const double least = vectors_least(cloth, 0), most = vectors_most(cloth, 0);
    audit->under = 0;
    for (int i = 0; i < count; i++) {
        if (is_in_slit(box, at.at[i][0], least, most)) {
            audit->under += sides[ids[i]] == UNDER;
            continue;
        }
        bool under = odd[i] & CROSSINGS_RAY(1, true);
        audit->under += under;
        audit->crossings += sides[ids[i]] == (under ? OVER : UNDER);
        sides[ids[i]] = under ? UNDER : OVER;
    }
    free(odd);
}

/* m. Every moment is within half a frame of one, so this allows for each vertex's travel in that time. */
static double highest_reach(trial *run, int cloth_index) {
    int count;
    const float(*at)[3] = trial_cloth_tensor(run, cloth_index, "position", &count);
    const float(*velocity)[3] = trial_cloth_tensor(run, cloth_index, "velocity", NULL);
    double highest = -INFINITY;
    for (int i = 0; i < count; i++)
        highest = fmax(highest, at[i][1] + fabsf(velocity[i][1]) / (2 * world_definition(run->sim)->fps));
    return highest;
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
        look(run, cloth_index, trial_vectors(run, positions), sides, &audit);
        audit.highest = fmax(audit.highest, highest_reach(run, cloth_index));
    } while (trial_before(run, seconds));
    return audit;
}
