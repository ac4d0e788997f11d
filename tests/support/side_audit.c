#include "support/side_audit.h"

#include <stdio.h>
#include <string.h>

enum { UNSEEN, OVER, UNDER };

/* Twice the area, seen from above, that an edge spans with the point. */
static double spanned(const float from[3], const float to[3], const double point[3]) {
    return (from[0] - point[0]) * (to[2] - point[2]) - (from[2] - point[2]) * (to[0] - point[0]);
}

static bool is_overhead(const float a[3], const float b[3], const float c[3], const double point[3]) {
    double facing_a = spanned(b, c, point), facing_b = spanned(c, a, point);
    if (facing_a * facing_b <= 0) return false;
    double facing_c = spanned(a, b, point);
    return facing_a * facing_c > 0 &&
           (facing_a * a[1] + facing_b * b[1] + facing_c * c[1]) / (facing_a + facing_b + facing_c) > point[1];
}

static const void *cloth_tensor(trial *run, const char *cloth_name, const char *kind, int *rows) {
    char name[TENSOR_NAME_SIZE];
    (void)snprintf(name, sizeof name, "cloths.%s.%s", cloth_name, kind);
    return trial_tensor(run, name, rows);
}

/* `sides` is by id. */
static void look(trial *run, const char *cloth_name, char *sides, side_audit *audit) {
    int triangles;
    const int32_t(*corners)[3] = cloth_tensor(run, cloth_name, "triangles", &triangles);
    const float(*vertices)[3] = cloth_tensor(run, cloth_name, "position", NULL);
    const int64_t *ids = trial_tensor(run, "liquid.id", NULL);
    vectors drops = trial_vectors(run, "liquid.position");
    audit->under = 0;
    for (int i = 0; i < drops.count; i++) {
        /* Moved by less than a float's last bit, so that the vertical meets no edge. */
        const double point[3] = {drops.at[i][0] + 1.37e-11, drops.at[i][1], drops.at[i][2] + 0.71e-11};
        bool under = false;
        for (int t = 0; t < triangles; t++)
            under ^= is_overhead(vertices[corners[t][0]], vertices[corners[t][1]], vertices[corners[t][2]], point);
        audit->under += under;
        audit->crossings += sides[ids[i]] == (under ? OVER : UNDER);
        sides[ids[i]] = under ? UNDER : OVER;
    }
}

side_audit side_audit_run(trial *run, const char *cloth_name, double seconds) {
    enum { MOST_IDS = 1 << 20 };
    static char sides[MOST_IDS];
    memset(sides, UNSEEN, sizeof sides);
    side_audit audit = {0};
    do {
        world_stats now = trial_stats(run);
        assert_true((now.initial + now.emitted) / now.particle_volume < MOST_IDS);
        look(run, cloth_name, sides, &audit);
    } while (trial_before(run, seconds));
    return audit;
}
