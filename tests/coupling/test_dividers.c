/* Random dividers, thin or without thickness, that turn and slide through a tank. Each is a plane, so a particle's side
 * of it follows from the frame's transform alone. */
#include "support/trial.h"

#include <stdio.h>

enum { SCENES = 12 };

/* clang-format off */
static const char TANK[] = CASES_JSON({
    "domain": {"size": [0.4, 0.4, 0.2]}, "time": {"fps": 15},
    "fills": {"f": {"shape": {"type": "box", "min": [0, 0, 0], "max": [0.19, 0.14, 1]}}}});
/* clang-format on */

static const double PLANE = 0.2; /* its x, where it starts */

static trial open_random(uint64_t seed) {
    char shape[256];
    if (seed % 2)
        snprintf(shape, sizeof shape, "{\"type\":\"box\",\"min\":[0.2,-2,-2],\"max\":[%.6f,2,2]}",
                 PLANE + pow(10, expect_random(&seed, -5, -1.3)));
    else
        snprintf(shape, sizeof shape,
                 "{\"type\":\"mesh\",\"vertices\":[[0.2,-3,-3],[0.2,6,-3],[0.2,-3,6]],\"triangles\":[[0,1,2]]}");
    double cell = expect_random(&seed, 0.03, 0.06), seconds = pow(10, expect_random(&seed, -1.3, -0.3));
    double viscosity = expect_random(&seed, 0, 1) < 0.3 ? 20 : 0.001, turn[3],
           slide = expect_random(&seed, -0.04, 0.04);
    for (int axis = 0; axis < 3; axis++) turn[axis] = expect_random(&seed, -150, 150);
    return trial_vary(TANK,
                      "domain.cell=%g;liquid.viscosity=%g;obstacles.o={\"shape\":%s,\"pivot\":[0.2,0.2,0.1],"
                      "\"motion\":[{\"time\":%g,\"offset\":[%g,0,0],\"rotation\":[%g,%g,%g]}]}",
                      cell, viscosity, shape, seconds, slide, turn[0], turn[1], turn[2]);
}

/* The greatest x of any particle, in the divider's own frame. */
static double furthest_across(trial *run) {
    const float(*transform)[4] = trial_tensor(run, "obstacles.o.transform", NULL);
    vectors all = trial_vectors(run, "liquid.position");
    double furthest = -INFINITY;
    for (int i = 0; i < all.count; i++) {
        double x = 0;
        for (int axis = 0; axis < 3; axis++) x += transform[axis][0] * (all.at[i][axis] - transform[axis][3]);
        furthest = fmax(furthest, x);
    }
    return furthest;
}

TEST(no_particle_crosses_a_divider_and_none_is_lost) {
    for (uint64_t seed = 0; seed < SCENES; seed++) {
        trial run = open_random(seed);
        int before = trial_stats(&run).particles;
        while (trial_before(&run, 0.6)) expect_below(furthest_across(&run), PLANE + 1e-6);
        assert_int_equal(trial_stats(&run).particles, before);
        trial_close(&run);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_particle_crosses_a_divider_and_none_is_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
