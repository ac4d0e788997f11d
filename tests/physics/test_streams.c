/* A thin stream stays a stream: it falls as one even, narrow line, however little of a cell it fills. */
#include "support/trial.h"

/* clang-format off */
static const char TAP[] = CASES_JSON({
    "domain": {"size": [0.06, 0.24, 0.06], "cell": 0.005, "open": ["y-"]}, "time": {"fps": 20},
    "sources": {"s": {"shape": {"type": "cylinder", "from": [0.0313, 0.22, 0.0287], "to": [0.0313, 0.23, 0.0287], "radius": 0.007},
                      "rate": 1e-5, "velocity": [0, -0.065, 0]}}});

static const char SLOT[] = CASES_JSON({
    "domain": {"size": [0.06, 0.24], "cell": 0.005, "open": ["y-"]}, "time": {"fps": 20},
    "sources": {"s": {"shape": {"type": "box", "min": [0.0243, 0.22], "max": [0.0383, 0.23]}, "rate": 0.0014, "velocity": [0, -0.1]}}});
/* clang-format on */

static const double AXIS = 0.0313;    /* m: the x of both sources */
static const double LANDING = 0.05;   /* m: the stream is measured under this height */
static const double END_SPEED = 1.98; /* m/s: of free fall from the source to half of that */

/* Checks the root mean square of the particles' x about the axis, against that of a solid stream at END_SPEED. A
 * particle is half a cell wide, so its place is sure to a quarter of one. Each stretch of the line must also have the
 * particles that its rate gives, to within a quarter, or two. It closes the run. */
static void expect_line(trial run, double true_spread, double cell, double rate) {
    trial_run_to(&run, 0.25);
    double squares = 0, count = 0;
    while (trial_before(&run, 0.5)) {
        const vectors at = trial_vectors(&run, "liquid.position");
        const double before = count, wanted = rate / trial_stats(&run).particle_volume * LANDING / END_SPEED;
        for (int i = 0; i < at.count; i++) {
            if (at.at[i][1] > LANDING) continue;
            squares += pow(at.at[i][0] - AXIS, 2);
            count++;
        }
        expect_near(count - before, wanted, fmax(wanted / 4, 2));
    }
    expect_near(sqrt(squares / count), true_spread, cell / 4);
    trial_close(&run);
}

TEST(a_slow_tap_falls_as_one_narrow_line_on_any_grid) {
    for (int millimetres = 3; millimetres <= 12; millimetres *= 2) {
        const double cell = millimetres / 1000.0;
        expect_line(trial_vary(TAP, "domain.cell=%g", cell), sqrt(1e-5 / END_SPEED / M_PI) / 2, cell, 1e-5);
        expect_line(trial_vary(SLOT, "domain.cell=%g", cell), 0.0014 / END_SPEED / sqrt(12), cell, 0.0014);
    }
}

TEST(so_does_a_thread_of_honey) {
    expect_line(trial_open(TAP, "domain.cell=0.003;liquid.viscosity=10;liquid.density=1400;sources.s.rate=3e-6"),
                sqrt(3e-6 / END_SPEED / M_PI) / 2, 0.003, 3e-6);
}

/* The source has no height, and is full, so nothing is gathered at birth. */
TEST(a_stream_that_is_too_thin_for_the_grid_narrows_as_it_falls) {
    expect_line(trial_open(SLOT,
                           "domain.cell=0.004;sources.s.shape.min=[0.0293,0.225];sources.s.shape.max=[0.0333,0.225];"
                           "sources.s.rate=0.0012;sources.s.velocity.1=-0.3"),
                0.0012 / END_SPEED / sqrt(12), 0.002, 0.0012);
}

TEST(a_wide_source_still_gives_rain_and_a_long_one_a_curtain) {
    trial run = trial_open(TAP, "domain.size=[0.2,0.24,0.2];sources.s.shape={\"type\":\"box\",\"min\":[0.02,0.22,0.02],"
                                "\"max\":[0.18,0.23,0.18]};sources.s.rate=3e-4");
    trial_run_to(&run, 0.15);
    vectors at = trial_vectors(&run, "liquid.position");
    for (int axis = 0; axis < 3; axis += 2) expect_percent(vectors_most(at, axis) - vectors_least(at, axis), 0.16, 3);
    trial_close(&run);

    run = trial_open(TAP, "domain.size=[0.2,0.24,0.2];sources.s.shape={\"type\":\"box\",\"min\":[0.02,0.22,0.09],"
                          "\"max\":[0.18,0.23,0.11]};sources.s.rate=5e-5");
    trial_run_to(&run, 0.15);
    at = trial_vectors(&run, "liquid.position");
    expect_percent(vectors_most(at, 0) - vectors_least(at, 0), 0.16, 3);
    expect_between(vectors_most(at, 2) - vectors_least(at, 2), 0, 0.0025);
    trial_close(&run);
}

/* In 0.15 s free fall would reach 1.5 m/s. A rope of the length L gains ρ g L² / 8μ, which is 0.03 m/s here. */
TEST(a_thick_rope_of_tar_hangs_from_a_source_that_starts_empty) {
    trial run = trial_open(SLOT, "domain.cell=0.001;domain.size=[0.06,0.24];liquid.viscosity=50;sources.s.rate=0.0028;"
                                 "sources.s.velocity.1=-0.2");
    trial_run_to(&run, 0.15);
    const vectors velocity = trial_vectors(&run, "liquid.velocity");
    int hanging = 0;
    for (int i = 0; i < velocity.count; i++) hanging += fabs(velocity.at[i][1] + 0.215) < 0.03;
    expect_above(hanging, 0.85 * velocity.count); /* the first few leave before the source has filled */
    trial_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slow_tap_falls_as_one_narrow_line_on_any_grid),
        cmocka_unit_test(so_does_a_thread_of_honey),
        cmocka_unit_test(a_stream_that_is_too_thin_for_the_grid_narrows_as_it_falls),
        cmocka_unit_test(a_wide_source_still_gives_rain_and_a_long_one_a_curtain),
        cmocka_unit_test(a_thick_rope_of_tar_hangs_from_a_source_that_starts_empty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
