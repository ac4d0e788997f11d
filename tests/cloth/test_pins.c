/* What pins choose, where they take it, and the loads that they report. */
#include "support/trial.h"

/* clang-format off */
/* 0.4 by 0.3 m, and 60 g. */
static const char SHEET[] = CASES_JSON({
    "domain": {"size": [2, 2, 2]}, "air": {"density": 0}, "time": {"fps": 20},
    "cloths": {"c": {
        "shape": {"type": "sheet", "origin": [0.8, 1.5, 0.7], "u": [0.4, 0, 0], "v": [0, 0, 0.3], "resolution": [5, 4]},
        "material": {"density": 0.5, "stretch": 900, "shear": 30, "damping": 25},
        "pins": {"p": {"at": ["all"]}}}}});
/* clang-format on */

static const double MASS = 0.06;

/* `map` has a character for each vertex: its pin's number, or a dot. */
static void expect_pins(const char *pins, const char *map) {
    trial run = trial_vary(SHEET, "cloths.c.pins=%s", pins);
    const int32_t *pin = trial_tensor(&run, "cloths.c.pin", NULL);
    char found[21] = "";
    for (int i = 0; i < 20; i++) found[i] = (char)(pin[i] < 0 ? '.' : '0' + pin[i]);
    assert_string_equal(found, map);
    trial_close(&run);
}

TEST(a_vertex_belongs_to_the_first_pin_by_name_that_selects_it) {
    expect_pins("{\"p\":{\"at\":[\"u+\",\"v-\"]}}", "00000....0....0....0");
    expect_pins("{\"b\":{\"at\":[\"border\"]},\"a\":{\"at\":[\"corners\"]}}", "011101...11...101110");
    expect_pins("{\"a\":{\"vertices\":[5,7]},\"b\":{\"at\":[\"u-\"]}}", "1....0.0..1....1....");
}

TEST(a_region_holds_the_vertices_on_its_surface) {
    expect_pins("{\"p\":{\"region\":{\"type\":\"box\",\"min\":[0.9,1.5,0.8],\"max\":[1.1,1.5,0.9]}}}",
                "......000..000......");
}

TEST(pins_carry_the_weight_and_each_vertex_reports_its_share) {
    trial run = trial_open(SHEET, "cloths.c.pins.p.at=[\"corners\"]");
    expect_near(trial_pin_load(&run, 1), 0, 0);
    trial_run_to(&run, 1);
    expect_percent(trial_pin_load(&run, 1), -MASS * TRIAL_GRAVITY, 0.2);
    vectors loads = trial_vectors(&run, "cloths.c.pin_force");
    for (int i = 0; i < loads.count; i++)
        expect_percent(loads.at[i][1], i == 0 || i == 4 || i == 15 || i == 19 ? -MASS * TRIAL_GRAVITY / 4 : 0, 0.5);
    trial_close(&run);
}

/* Whether it went through springs, damping or the held vertices' own mass. */
TEST(the_impulse_on_a_pin_is_the_momentum_that_it_gave) {
    const char *places[] = {"all", "u+", "corners"};
    for (size_t i = 0; i < CASES_COUNT(places); i++) {
        trial run = trial_vary(SHEET,
                               "gravity=[0,0,0];cloths.c.pins.p={\"at\":[\"%s\"],\"motion\":[{\"time\":1,"
                               "\"offset\":[0.5,0,0]}]}",
                               places[i]);
        expect_percent(trial_mean_pin_load(&run, 0, 0.6) * 0.6, -MASS * 0.5, 0.5);
        trial_close(&run);
    }
}

TEST(a_pin_moves_and_turns_about_the_centre_of_its_vertices) {
    trial run =
        trial_open(SHEET, "cloths.c.pins.p.motion=[{\"time\":0.2,\"offset\":[0,-0.4,0],\"rotation\":[0,180,0]}]");
    trial_run_to(&run, 0.1); /* a quarter turn takes the first corner from (-0.2, -0.15) in x and z to (-0.15, 0.2) */
    const double wanted[3] = {1 - 0.15, 1.3, 0.85 + 0.2};
    for (int axis = 0; axis < 3; axis++)
        expect_near(trial_vectors(&run, "cloths.c.position").at[0][axis], wanted[axis], 1e-6);
    trial_close(&run);
}

TEST(a_pin_that_is_driven_into_a_wall_stops_there) {
    trial run = trial_open(SHEET, "cloths.c.pins.p.motion=[{\"time\":0.1,\"offset\":[0,30,0]}]");
    trial_run_to(&run, 0.15);
    expect_near(vectors_mean(trial_vectors(&run, "cloths.c.position"), 1), 2, 1e-6);
    trial_close(&run);
}

TEST(a_released_cloth_is_thrown_with_the_pins_velocity) {
    trial run = trial_open(SHEET, "cloths.c.pins.p.release=0.125;"
                                  "cloths.c.pins.p.motion=[{\"time\":1,\"offset\":[0.7,0,0]}]");
    trial_run_to(&run, 0.1);
    assert_int_equal(world_pin_stats_of(run.sim, 0, 0).vertices, 20);
    trial_run_to(&run, 0.5);
    assert_int_equal(world_pin_stats_of(run.sim, 0, 0).vertices, 0);
    expect_near(trial_pin_load(&run, 1), 0, 0);
    vectors at = trial_vectors(&run, "cloths.c.position");
    expect_percent(vectors_mean(at, 0) - 1, 0.7 * 0.5, 0.1);
    expect_percent(1.5 - vectors_mean(at, 1), TRIAL_GRAVITY * 0.375 * 0.375 / 2, 0.5);
    trial_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_vertex_belongs_to_the_first_pin_by_name_that_selects_it),
        cmocka_unit_test(a_region_holds_the_vertices_on_its_surface),
        cmocka_unit_test(pins_carry_the_weight_and_each_vertex_reports_its_share),
        cmocka_unit_test(the_impulse_on_a_pin_is_the_momentum_that_it_gave),
        cmocka_unit_test(a_pin_moves_and_turns_about_the_centre_of_its_vertices),
        cmocka_unit_test(a_pin_that_is_driven_into_a_wall_stops_there),
        cmocka_unit_test(a_released_cloth_is_thrown_with_the_pins_velocity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
