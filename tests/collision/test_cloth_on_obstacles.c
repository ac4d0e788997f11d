/* Cloth against obstacles of every kind, and what becomes of scenes that ask for the impossible. */
#include "support/intersections.h"
#include "support/readings.h"

/* clang-format off */
/* A coarse, rough sheet of 0.4 m, whose middle falls between its vertices. */
static const char COVER[] = CASES_JSON({
    "domain": {"size": [0.6, 1, 0.6], "cell": 0.05}, "time": {"fps": 50}, "air": {"density": 0},
    "cloths": {"c": {"shape": {"type": "sheet", "origin": [0.1, 0.41, 0.1], "u": [0.4, 0, 0], "v": [0, 0, 0.4], "resolution": [8, 8]},
                     "material": {"density": 0.3, "stretch": 500, "shear": 20, "bend": 1e-4, "damping": 20, "friction": 2}}}});

static const char COVER_2D[] = CASES_JSON({
    "domain": {"size": [0.6, 1], "cell": 0.05}, "time": {"fps": 50}, "air": {"density": 0},
    "cloths": {"c": {"shape": {"type": "strip", "points": [[0.1, 0.41], [0.5, 0.41]], "resolution": 8},
                     "material": {"density": 0.3, "stretch": 500, "bend": 1e-4, "damping": 20, "friction": 2}}}});
/* clang-format on */

#define BALL(center, radius) "{\"type\":\"sphere\",\"center\":[" center "],\"radius\":" radius "}"
#define POLE(from, to, radius) "{\"type\":\"cylinder\",\"from\":[" from "],\"to\":[" to "],\"radius\":" radius "}"
#define MESH(vertices, triangles) "{\"type\":\"mesh\",\"vertices\":[" vertices "],\"triangles\":[" triangles "]}"

/* Each has its top at y = 0.4, under the middle of the cloth. */
static const struct {
    const char *text, *shape;
} PROPS[] = {
    {COVER_2D, BOX("0.22,0.3", "0.38,0.4")},
    {COVER_2D, BOX("0.2999,0.1", "0.3001,0.4")},
    {COVER_2D, BALL("0.3,0.39", "0.01")},
    {COVER, BOX("0.22,0.3,0.24", "0.38,0.4,0.36")},
    {COVER, BOX("0.2999,0.1,0", "0.3001,0.4,0.6")},
    {COVER, BALL("0.3,0.3,0.3", "0.1")},
    {COVER, POLE("0.3,0.395,0", "0.3,0.395,0.6", "0.005")},
    {COVER, POLE("0.3,0,0.3", "0.3,0.4,0.3", "0.004")},
    {COVER, MESH("[0.3,0.4,0.3],[0.26,0,0.27],[0.34,0,0.27],[0.3,0,0.35]", "[0,1,2],[0,2,3],[0,3,1],[1,3,2]")},
    {COVER, MESH("[0.3,0.4,0],[0.3,0.4,0.6],[0.3,0.1,0.3]", "[0,1,2]")},
};

static bool is_flat(const char *text) { return text == COVER_2D; }
static double top_of(trial *run) { return vectors_most(trial_vectors(run, "cloths.c.position"), 1); }
static double speed_of(trial *run) { return vectors_rms(trial_vectors(run, "cloths.c.velocity")); }

static void expect_uncut(trial *run, double seconds) {
    const int worst = intersections_worst(run, seconds);
    if (worst > 0) fail_msg("%d intersections in %s", worst, scene_resolved_json(run->parsed));
}

TEST(every_kind_of_obstacle_bears_the_weight_of_a_cloth) {
    for (size_t i = 0; i < CASES_COUNT(PROPS); i++) {
        trial run = trial_vary(PROPS[i].text, "obstacles.o.shape=%s", PROPS[i].shape);
        expect_uncut(&run, 1);
        expect_between(top_of(&run), 0.38, 0.44);
        expect_percent(-readings_mean_force(&run, 1, 2), 0.3 * (is_flat(PROPS[i].text) ? 0.4 : 0.16) * TRIAL_GRAVITY,
                       3);
        trial_close(&run);
    }
}

/* In a frame it goes further than its own height, so one that slipped through would leave the cloth behind. */
TEST(every_kind_of_obstacle_takes_a_cloth_along_at_20_metres_a_second) {
    for (size_t i = 0; i < CASES_COUNT(PROPS); i++) {
        trial run =
            trial_vary(PROPS[i].text, "obstacles.o.shape=%s;obstacles.o.motion=[{\"time\":0.02,\"offset\":[0,0.4%s]}]",
                       PROPS[i].shape, is_flat(PROPS[i].text) ? "" : ",0");
        expect_uncut(&run, 0.02);
        expect_above(top_of(&run), 0.76);
        expect_uncut(&run, 0.1);
        trial_close(&run);
    }
}

TEST(no_kind_of_obstacle_cuts_a_cloth_as_it_tumbles) {
    for (size_t i = 0; i < CASES_COUNT(PROPS); i++) {
        const bool flat = is_flat(PROPS[i].text);
        trial run =
            trial_vary(PROPS[i].text,
                       "obstacles.o.shape=%s;obstacles.o.motion=[{\"time\":0.4,\"offset\":[0,0.25%s],\"rotation\":%s}]",
                       PROPS[i].shape, flat ? "" : ",0", flat ? "200" : "[40,200,90]");
        expect_uncut(&run, 0.5);
        expect_below((double)world_profile_of(run.sim).cloth.rewinds,
                     100); /* though the blades shear it against a wall */
        trial_close(&run);
    }
}

/* ---- Pins that are driven into things ---- */

/* The pin is sent 0.11 m down, into something 0.01 m below, waits there, and comes back. */
static void expect_to_lag(const char *text, const char *in_the_way) {
    const char *z = is_flat(text) ? "" : ",0";
    trial run = trial_vary(
        text,
        "%s;gravity=[0,0%s];cloths.c.pins.hand={\"at\":[\"all\"],\"motion\":[{\"time\":0.1,\"offset\":[0,-0.11%s]},"
        "{\"time\":0.3,\"offset\":[0,-0.11%s]},{\"time\":0.4}]}",
        in_the_way, z, z, z);
    const world_def *def = world_definition(run.sim);
    expect_uncut(&run, 0.3);
    expect_between(vectors_least(trial_vectors(&run, "cloths.c.position"), 1), 0.399, 0.41);
    const double load = world_pin_stats_of(run.sim, 0, 0).force[1];
    expect_above(load, 1);
    expect_percent(def->obstacle_count > 0 ? readings_force(&run, 1) : world_pin_stats_of(run.sim, 1, 0).force[1],
                   -load, 5);
    expect_uncut(&run, 0.6);
    expect_near(vectors_least(trial_vectors(&run, "cloths.c.position"), 1), 0.41, 1e-4);
    expect_near(world_pin_stats_of(run.sim, 0, 0).force[1], 0, load / 100);
    trial_close(&run);
}

#define FIXED(shape) \
    "cloths.d={\"material\":{\"stretch\":500},\"pins\":{\"all\":{\"at\":[\"all\"]}},\"shape\":" shape "}"
#define SHEET(origin, u) \
    "{\"type\":\"sheet\",\"origin\":[" origin "],\"u\":[" u "],\"v\":[0,0,0.5],\"resolution\":[9,9]}"
#define STRIP(points) "{\"type\":\"strip\",\"points\":[" points "],\"resolution\":9}"

TEST(a_pin_that_is_driven_into_an_obstacle_lags_and_reports_the_load) {
    expect_to_lag(COVER_2D, "obstacles.o.shape=" BOX("0,0.39", "0.6,0.4"));
    expect_to_lag(COVER, "obstacles.o.shape=" BOX("0,0,0", "0.6,0.4,0.6"));
    expect_to_lag(COVER, "obstacles.o.shape=" MESH("[-1,0.4,0],[2,0.4,0],[0.3,0.4,2]", "[0,1,2]"));
}

/* Either pin may give way, so long as they push on each other equally. */
TEST(pinned_cloths_that_are_driven_together_do_not_pass) {
    const char *const texts[] = {COVER_2D, COVER};
    const char *const others[] = {FIXED(STRIP("[0.05,0.4],[0.55,0.4]")), FIXED(SHEET("0.05,0.4,0.05", "0.5,0,0"))};
    for (size_t i = 0; i < CASES_COUNT(texts); i++) {
        const char *z = i == 0 ? "" : ",0";
        trial run = trial_vary(texts[i],
                               "%s;gravity=[0,0%s];cloths.c.pins.hand={\"at\":[\"all\"],\"motion\":[{\"time\":0.1,"
                               "\"offset\":[0,-0.11%s]}]}",
                               others[i], z, z);
        expect_uncut(&run, 0.4);
        expect_above(vectors_least(trial_vectors(&run, "cloths.c.position"), 1),
                     vectors_least(trial_vectors(&run, "cloths.d.position"), 1));
        const double load = world_pin_stats_of(run.sim, 0, 0).force[1];
        expect_above(load, 1);
        expect_percent(world_pin_stats_of(run.sim, 1, 0).force[1], -load, 5);
        trial_close(&run);
    }
}

/* ---- Bad starts. Nothing here can fall more than 0.41 m, which gives 2.8 m/s. ---- */

static void expect_calm(const char *text, const char *settings, double most_speed) {
    trial run = trial_open(text, settings);
    while (trial_before(&run, 1)) {
        expect_below(speed_of(&run), most_speed);
        expect_below(world_cloth_stats_of(run.sim, 0).max_strain, 0.1);
    }
    trial_close(&run);
}

TEST(cloth_that_starts_on_an_obstacle_stays_put) {
    expect_calm(COVER_2D, "obstacles.o.shape=" BOX("0,0", "0.6,0.41"), 0.1);
    expect_calm(COVER, "obstacles.o.shape=" BOX("0,0,0", "0.6,0.41,0.6"), 0.1);
    expect_calm(COVER, "obstacles.o.shape=" MESH("[-1,0.41,0],[2,0.41,0],[0.3,0.41,2]", "[0,1,2]"), 0.1);
}

TEST(cloth_that_starts_a_hair_over_cloth_stays_put) {
    expect_calm(COVER_2D, FIXED(STRIP("[0.05,0.4099],[0.55,0.4099]")), 0.1);
    expect_calm(COVER, FIXED(SHEET("0.05,0.4099,0.05", "0.5,0,0")), 0.1);
}

TEST(cloth_that_starts_cut_runs_calmly) {
    expect_calm(COVER_2D, "obstacles.o.shape=" BALL("0.3,0.38", "0.1"), 2.8);
    expect_calm(COVER, "obstacles.o.shape=" BALL("0.3,0.38,0.3", "0.1"), 2.8);
    expect_calm(COVER, "obstacles.o.shape=" POLE("0.3,0,0.3", "0.3,1,0.3", "0.02"), 2.8);
    expect_calm(COVER, "obstacles.o.shape=" MESH("[0.3,0.6,0],[0.3,0.6,0.6],[0.3,0.1,0.3]", "[0,1,2]"), 2.8);
    expect_calm(COVER_2D, FIXED(STRIP("[0.05,0.3],[0.55,0.5]")), 2.8);
    expect_calm(COVER, FIXED(SHEET("0.05,0.3,0.05", "0.5,0.2,0")), 2.8);
    expect_calm(COVER, FIXED(SHEET("0.05,0.41,0.05", "0.5,0,0")), 2.8);
}

/* The cloth starts partly inside the ball. The rim of that part creeps up to the ball in ever shorter intervals, until
 * its impacts are resolved by impulses. Nothing hangs over 0.13 m, which gives 1.6 m/s. */
TEST(an_impact_in_a_very_short_interval_does_not_fling_the_cloth) {
    for (int stretch = 500; stretch < 850; stretch += 37) {
        trial run = trial_vary(COVER, "obstacles.o.shape=" BALL("0.3,0.38,0.3", "0.1") ";cloths.c.material.stretch=%d",
                               stretch);
        while (trial_before(&run, 1)) expect_below(speed_of(&run), 1.6);
        trial_close(&run);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_obstacle_bears_the_weight_of_a_cloth),
        cmocka_unit_test(every_kind_of_obstacle_takes_a_cloth_along_at_20_metres_a_second),
        cmocka_unit_test(no_kind_of_obstacle_cuts_a_cloth_as_it_tumbles),
        cmocka_unit_test(a_pin_that_is_driven_into_an_obstacle_lags_and_reports_the_load),
        cmocka_unit_test(pinned_cloths_that_are_driven_together_do_not_pass),
        cmocka_unit_test(cloth_that_starts_on_an_obstacle_stays_put),
        cmocka_unit_test(cloth_that_starts_a_hair_over_cloth_stays_put),
        cmocka_unit_test(cloth_that_starts_cut_runs_calmly),
        cmocka_unit_test(an_impact_in_a_very_short_interval_does_not_fling_the_cloth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
