/* Liquid that is left alone keeps its motion, and gets none of its own. */
#include "support/readings.h"

#include <stdio.h>
#include <stdlib.h>

/* clang-format off */
static const char BOX[] = CASES_JSON({"domain": {"size": [1, 1], "cell": 0.03125}, "gravity": [0, 0], "time": {"fps": 10}});
/* clang-format on */

typedef bool flow(double x, double y, double velocity[2]);

/* Fills each of 12 by 12 patches of a square with the flow's velocity at its middle, where the flow has liquid. */
static trial open_flowing(flow *at, double low, double high, const char *settings) {
    enum { PATCHES = 12 };
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    assert_non_null(out);
    const double width = (high - low) / PATCHES;
    const char *before = "{";
    (void)fprintf(out, "%s;fills=", settings);
    for (int i = 0; i < PATCHES; i++)
        for (int j = 0; j < PATCHES; j++) {
            const double x = low + i * width, y = low + j * width;
            double velocity[2];
            if (!at(x + width / 2, y + width / 2, velocity)) continue;
            (void)fprintf(
                out, "%s\"f%d\":{\"shape\":{\"type\":\"box\",\"min\":[%g,%g],\"max\":[%g,%g]},\"velocity\":[%g,%g]}",
                before, i * PATCHES + j, x, y, x + width, y + width, velocity[0], velocity[1]);
            before = ",";
        }
    (void)fputs("}", out);
    assert_int_equal(fclose(out), 0);
    trial run = trial_open(BOX, text);
    free(text);
    return run;
}

static bool vortex(double x, double y, double velocity[2]) {
    velocity[0] = 2 * sin(M_PI * x) * cos(M_PI * y);
    velocity[1] = -2 * cos(M_PI * x) * sin(M_PI * y);
    return true;
}

/* Its first tenth of a second smooths the patches. It then turns a quarter of the way round. */
TEST(a_vortex_keeps_its_energy_at_any_frame_rate) {
    const char *const rates[] = {"time.fps=10;liquid.viscosity=0", "time.fps=1000;liquid.viscosity=0"};
    for (size_t i = 0; i < CASES_COUNT(rates); i++) {
        trial run = open_flowing(vortex, 0, 1, rates[i]);
        trial_run_to(&run, 0.1);
        const double before = readings_speed(&run);
        trial_run_to(&run, 0.4);
        expect_between(pow(readings_speed(&run) / before, 2), 0.985, 1.001);
        trial_close(&run);
    }
}

static bool spinning_disc(double x, double y, double velocity[2]) {
    velocity[0] = -5 * (y - 0.5);
    velocity[1] = 5 * (x - 0.5);
    return hypot(x - 0.5, y - 0.5) < 0.25;
}

/* m²/s, about the middle of the box. */
static double mean_angular_momentum(trial *run) {
    const vectors at = trial_vectors(run, "liquid.position"), velocity = trial_vectors(run, "liquid.velocity");
    double sum = 0;
    for (int i = 0; i < at.count; i++)
        sum += (at.at[i][0] - 0.5) * velocity.at[i][1] - (at.at[i][1] - 0.5) * velocity.at[i][0];
    return sum / at.count;
}

TEST(a_lump_of_tar_keeps_its_spin) {
    trial run = open_flowing(spinning_disc, 0.25, 0.75, "liquid.viscosity=1e5");
    trial_run_to(&run, 0.1);
    const double before = mean_angular_momentum(&run);
    trial_run_to(&run, 1.3);
    expect_percent(mean_angular_momentum(&run), before, 2);
    trial_close(&run);
}

TEST(each_particle_of_a_falling_blob_follows_a_parabola) {
    enum { FPS = 200 };
    trial run = trial_vary(
        BOX,
        "gravity=[0,-9.81];time.fps=%d;"
        "fills.f={\"shape\":{\"type\":\"sphere\",\"center\":[0.41,0.77],\"radius\":0.13},\"velocity\":[0.7,0]}",
        FPS);
    const int count = trial_vectors(&run, "liquid.position").count;
    double(*last)[2][2] = calloc((size_t)count, sizeof *last); /* by particle and axis: one and two frames ago */
    assert_non_null(last);
    for (int frame = 0; trial_before(&run, 0.2); frame++) {
        const vectors at = trial_vectors(&run, "liquid.position");
        for (int i = 0; i < count; i++)
            for (int axis = 0; axis < 2; axis++) {
                double *before = last[i][axis];
                if (frame >= 2)
                    expect_near((at.at[i][axis] - 2 * before[0] + before[1]) * FPS * FPS, -TRIAL_GRAVITY * axis, 0.05);
                before[1] = before[0];
                before[0] = at.at[i][axis];
            }
    }
    free(last);
    trial_close(&run);
}

/* 1.5 % of the speed of a fall through a cell. */
TEST(a_pool_rests_however_it_is_tilted_to_the_grid) {
    const double degrees[] = {9, 17, 26, 38};
    for (size_t i = 0; i < CASES_COUNT(degrees); i++) {
        const double sine = sin(degrees[i] * M_PI / 180), cosine = cos(degrees[i] * M_PI / 180);
        const double middle[2] = {0.25 + sine, 0.27 - cosine}; /* of a bar whose upper side is the surface */
        trial run = trial_vary(BOX,
                               "domain={\"size\":[0.5,0.55],\"cell\":0.025};gravity=[%g,%g];"
                               "fills.f.shape={\"type\":\"cylinder\",\"from\":[%g,%g],\"to\":[%g,%g],\"radius\":1}",
                               TRIAL_GRAVITY * sine, -TRIAL_GRAVITY * cosine, middle[0] - cosine, middle[1] - sine,
                               middle[0] + cosine, middle[1] + sine);
        trial_run_to(&run, 6);
        expect_below(readings_speed(&run), 0.015 * sqrt(TRIAL_GRAVITY * 0.025));
        trial_close(&run);
    }
}

/* The speed of its ripples, √(σ / (ρ R)), is 0.38 m/s. */
TEST(a_droplet_does_not_drive_itself) {
    for (int place = 0; place < 4; place++) {
        trial run = trial_vary(BOX,
                               "domain={\"size\":[0.01,0.01],\"cell\":0.00025};time.fps=100;"
                               "fills.f.shape={\"type\":\"sphere\",\"center\":[%g,%g],\"radius\":0.0005}",
                               0.00503 + 0.00006 * place, 0.00502 + 0.00011 * place);
        trial_run_to(&run, 0.03);
        const vectors velocity = trial_vectors(&run, "liquid.velocity");
        expect_below(hypot(vectors_mean(velocity, 0), vectors_mean(velocity, 1)), 0.1 * 0.38);
        trial_close(&run);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_vortex_keeps_its_energy_at_any_frame_rate),
        cmocka_unit_test(a_lump_of_tar_keeps_its_spin),
        cmocka_unit_test(each_particle_of_a_falling_blob_follows_a_parabola),
        cmocka_unit_test(a_pool_rests_however_it_is_tilted_to_the_grid),
        cmocka_unit_test(a_droplet_does_not_drive_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
