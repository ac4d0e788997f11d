/* A scale model, with lengths times s and times times √s, moves as its original does. */
#include "support/trial.h"

#include <stdio.h>

/* In lengths of the original, at 0.1 of its seconds: the height of a strip that starts inside the top of a box and is
 * led out, or that lags a pin which has been driven into the box and has come back. */
static double height_at_scale(double s, bool is_driven) {
    const double root = sqrt(s), y = (is_driven ? 0.41 : 0.39) * s;
    char text[1024], pins[256] = "";
    if (is_driven)
        snprintf(pins, sizeof pins,
                 "\"p\":{\"at\":[\"all\"],\"motion\":[{\"time\":%.9g,\"offset\":[0,%.9g]},{\"time\":%.9g}]}",
                 0.05 * root, -0.1 * s, 0.06 * root);
    snprintf(
        text, sizeof text,
        "{\"domain\":{\"size\":[%.9g,%.9g],\"cell\":%.9g},\"time\":{\"fps\":%.9g},\"air\":{\"density\":0},"
        "\"obstacles\":{\"o\":{\"shape\":{\"type\":\"box\",\"min\":[0,0],\"max\":[%.9g,%.9g]}}},"
        "\"cloths\":{\"c\":{\"shape\":{\"type\":\"strip\",\"points\":[[%.9g,%.9g],[%.9g,%.9g]],\"resolution\":21},"
        "\"material\":{\"density\":%.9g,\"stretch\":%.9g,\"thickness\":%.9g,\"bend\":0,\"damping\":0},\"pins\":{%s}}}}",
        s, s, 0.05 * s, 2000 / root, s, 0.4 * s, 0.1 * s, y, 0.9 * s, y, 0.2 * s, 500 * s * s, 0.003 * s, pins);
    trial run = trial_open(text, NULL);
    trial_run_to(&run, 0.1 * root);
    const double height = vectors_mean(trial_vectors(&run, "cloths.c.position"), 1) / s;
    trial_close(&run);
    return height;
}

TEST(gaps_open_and_pins_catch_up_alike_at_any_size) {
    for (int is_driven = 0; is_driven < 2; is_driven++) {
        const double original = height_at_scale(1, is_driven);
        expect_above(original, 0.393);
        expect_near(height_at_scale(0.04, is_driven), original, 3e-4);
        expect_near(height_at_scale(100, is_driven), original, 3e-4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(gaps_open_and_pins_catch_up_alike_at_any_size)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
