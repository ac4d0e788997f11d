/* Coulomb's law, for cloth on cloth and on obstacles. */
#include "support/intersections.h"
#include "support/readings.h"

/* clang-format off */
/* A rug just over the plane y = 0.1. With a surface of 0.25, its friction is 0.5, which holds up to 26.6 degrees. */
static const char RUG[] = CASES_JSON({
    "domain": {"size": [0.8, 0.2, 0.2], "cell": 0.05}, "time": {"fps": 20}, "air": {"density": 0}, "gravity": [0, -9.81, 0],
    "cloths": {"rug": {"shape": {"type": "sheet", "origin": [0.04, 0.103, 0.06], "u": [0.1, 0, 0.01], "v": [-0.008, 0, 0.08], "resolution": [6, 5]},
                       "material": {"density": 0.3, "stretch": 500, "shear": 50, "damping": 10, "friction": 1}}}});

static const char RUG_2D[] = CASES_JSON({
    "domain": {"size": [0.8, 0.2], "cell": 0.05}, "time": {"fps": 20}, "air": {"density": 0}, "gravity": [0, -9.81],
    "cloths": {"rug": {"shape": {"type": "strip", "points": [[0.04, 0.103], [0.14, 0.103]], "resolution": 6},
                       "material": {"density": 0.3, "stretch": 500, "damping": 10, "friction": 1}}}});
/* clang-format on */

#define TABLE(shape) "obstacles.o.friction=0.25;obstacles.o.shape=" shape
#define GROUND(shape)                                                                                        \
    "cloths.ground={\"pins\":{\"all\":{\"at\":[\"all\"]}},\"material\":{\"stretch\":500,\"friction\":0.25}," \
    "\"shape\":" shape "}"

static const struct {
    const char *text, *surface;
} ON_OBSTACLES[] =
    {
        {RUG_2D, TABLE(BOX("-1,0", "2,0.1"))},
        {RUG, TABLE(BOX("-1,0,-1", "2,0.1,1"))},
        {RUG, TABLE("{\"type\":\"mesh\",\"vertices\":[[0,0.1,0],[0.4,0.1,0],[0,0.1,0.2],[2,0.1,0.2],[2,0.1,0]],"
                    "\"triangles\":[[0,1,2],[1,3,2],[1,4,3]]}")},
},
  ON_CLOTH[] = {
      {RUG_2D, GROUND("{\"type\":\"strip\",\"points\":[[0.01,0.1],[0.79,0.1]],\"resolution\":24}")},
      {RUG,
       GROUND(
           "{\"type\":\"sheet\",\"origin\":[0.01,0.1,0.02],\"u\":[0.78,0,0],\"v\":[0,0,0.16],\"resolution\":[24,6]}")},
};

static trial tilt(const char *text, const char *surface, double degrees) {
    const double angle = degrees * M_PI / 180;
    return trial_vary(text, "%s;gravity.0=%.17g;gravity.1=%.17g", surface, TRIAL_GRAVITY * sin(angle),
                      -TRIAL_GRAVITY * cos(angle));
}

static double place_of(trial *run) { return vectors_mean(trial_vectors(run, "cloths.rug.position"), 0); }
static double speed_of(trial *run) { return vectors_mean(trial_vectors(run, "cloths.rug.velocity"), 0); }

static void expect_coulomb(const char *text, const char *surface) {
    trial run = tilt(text, surface, 23);
    trial_run_to(&run, 0.3);
    const double settled = place_of(&run);
    trial_run_to(&run, 0.8);
    expect_near(place_of(&run), settled, 2e-5);
    trial_close(&run);

    run = tilt(text, surface, 40);
    trial_run_to(&run, 0.2);
    const double early = speed_of(&run), angle = 40 * M_PI / 180;
    assert_int_equal(intersections_worst(&run, 0.6), 0);
    expect_percent((speed_of(&run) - early) / 0.4, TRIAL_GRAVITY * (sin(angle) - 0.5 * cos(angle)), 5);
    trial_close(&run);
}

TEST(cloth_holds_and_slides_on_obstacles) {
    for (size_t i = 0; i < CASES_COUNT(ON_OBSTACLES); i++)
        expect_coulomb(ON_OBSTACLES[i].text, ON_OBSTACLES[i].surface);
}

TEST(cloth_holds_and_slides_on_cloth) {
    for (size_t i = 0; i < CASES_COUNT(ON_CLOTH); i++) expect_coulomb(ON_CLOTH[i].text, ON_CLOTH[i].surface);
}

/* The table sets off at 1 m/s. The rug gains μ g until it has caught up, and drags on the table meanwhile. */
TEST(a_moving_table_takes_a_rug_along_and_feels_it) {
    for (size_t i = 0; i < 2; i++) {
        const double weight = 0.3 * (i == 0 ? 0.1 : 0.00808) * TRIAL_GRAVITY;
        trial run =
            trial_vary(ON_OBSTACLES[i].text, "%s;obstacles.o.motion=[{\"time\":0.2},{\"time\":1.2,\"offset\":[1,0%s]}]",
                       ON_OBSTACLES[i].surface, i == 0 ? "" : ",0");
        trial_run_to(&run, 0.2);
        expect_percent(-readings_force(&run, 1), weight, 1);
        expect_percent(-readings_mean_force(&run, 0, 0.35), 0.5 * weight, 3);
        expect_percent(speed_of(&run), 0.5 * TRIAL_GRAVITY * 0.15, 3);
        trial_run_to(&run, 0.6);
        expect_percent(speed_of(&run), 1, 0.5);
        trial_close(&run);
    }
}

/* At a quarter of a turn a second it takes a twentieth of its friction to go round. It slips only while it sets off. */
TEST(a_turntable_carries_a_rug_round) {
    const char *disc = TABLE("{\"type\":\"cylinder\",\"from\":[0.05,0.05,0.1],\"to\":[0.05,0.1,0.1],\"radius\":0.2}");
    const char *turn = "obstacles.o.motion=[{\"time\":0.2},{\"time\":1.2,\"rotation\":[0,90,0]}]";
    trial run = trial_vary(RUG, "domain.origin=[-0.2,0,-0.2];domain.size=[0.6,0.2,0.6];%s;%s", disc, turn);
    trial_run_to(&run, 1.4);
    const float *corner = trial_vectors(&run, "cloths.rug.position").at[5]; /* which starts at x = 0.14, z = 0.07 */
    expect_near(corner[0], 0.05 - 0.03, 0.002);
    expect_near(corner[2], 0.1 - 0.09, 0.002);
    trial_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cloth_holds_and_slides_on_obstacles),
        cmocka_unit_test(cloth_holds_and_slides_on_cloth),
        cmocka_unit_test(a_moving_table_takes_a_rug_along_and_feels_it),
        cmocka_unit_test(a_turntable_carries_a_rug_round),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
