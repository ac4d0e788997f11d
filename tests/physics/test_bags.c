/* Liquid that cloth closes in: its volume, its momentum, and that it comes to rest. */
#include "support/readings.h"

/* clang-format off */
/* A square bag, full, whose two ends nearly meet at the top. */
static const char BAG[] = CASES_JSON({
    "domain": {"size": [0.5, 1], "cell": 0.0125}, "time": {"fps": 60}, "air": {"density": 0},
    "fills": {"f": {"shape": {"type": "box", "min": [0.175, 0.7], "max": [0.325, 0.85]}}},
    "cloths": {"c": {
        "shape": {"type": "strip", "resolution": 41,
                  "points": [[0.251, 0.85], [0.325, 0.85], [0.325, 0.7], [0.175, 0.7], [0.175, 0.85], [0.249, 0.85]]},
        "material": {"density": 0.2, "stretch": 3000, "bend": 1e-7, "max_strain": 1}}}});

/* Two taut strips, whose ends are pinned a millimetre apart, close in a square of water that is thrown down. */
static const char TWO_HALVES[] = CASES_JSON({
    "domain": {"size": [0.4, 0.6], "cell": 0.0125}, "time": {"fps": 60},
    "fills": {"f": {"shape": {"type": "box", "min": [0.125, 0.225], "max": [0.275, 0.375]}, "velocity": [0, -1]}},
    "cloths": {
        "c": {"shape": {"type": "strip", "points": [[0.275, 0.299], [0.275, 0.225], [0.125, 0.225], [0.125, 0.299]], "resolution": 41},
              "prestrain": 0.2, "material": {"stretch": 3000, "max_strain": 1}, "pins": {"ends": {"at": ["start", "end"]}}},
        "d": {"shape": {"type": "strip", "points": [[0.125, 0.301], [0.125, 0.375], [0.275, 0.375], [0.275, 0.301]], "resolution": 21},
              "prestrain": 0.2, "material": {"stretch": 3000, "max_strain": 1}, "pins": {"ends": {"at": ["start", "end"]}}}}});
/* clang-format on */

#define BY_ITS_NECK "cloths.c.pins.neck={\"at\":[\"start\",\"end\"]};fills.f.velocity=[0,-1]"
#define TAUT                                                                                                \
    "cloths.c.shape.points=[[0.175,0.85],[0.325,0.85],[0.325,0.7],[0.175,0.7]];cloths.c.shape.closed=true;" \
    "cloths.c.prestrain=0.2;"

static double share_filled(trial *run) {
    return readings_area_enclosed(run, "cloths.c.position") / trial_stats(run).free;
}

TEST(a_bag_falls_freely_with_water_or_tar_in_it) {
    const double viscosities[] = {0.001, 1000};
    for (size_t i = 0; i < CASES_COUNT(viscosities); i++) {
        trial run = trial_vary(BAG, "liquid.viscosity=%g", viscosities[i]);
        trial_run_to(&run, 0.3);
        expect_percent(-vectors_mean(trial_vectors(&run, "liquid.velocity"), 1), TRIAL_GRAVITY * 0.3, 1);
        trial_close(&run);
    }
}

/* It is caught by its neck, which stretches the bag taut round the water. */
TEST(a_bag_that_is_jerked_to_a_halt_keeps_its_volume) {
    trial run = trial_open(BAG, BY_ITS_NECK);
    while (trial_before(&run, 1.5)) expect_above(share_filled(&run), 0.98);
    assert_int_equal(trial_stats(&run).particles, 12 * 12 * 4);
    trial_close(&run);
}

TEST(and_then_hangs_still) {
    const double stretches[] = {5e3, 2e4};
    for (size_t i = 0; i < CASES_COUNT(stretches); i++) {
        trial run = trial_vary(BAG, BY_ITS_NECK ";time.fps=20;cloths.c.material.stretch=%g", stretches[i]);
        trial_run_to(&run, 12);
        while (trial_before(&run, 13)) expect_below(readings_speed(&run), 0.05); /* a twentieth of the jerk */
        trial_close(&run);
    }
}

/* It falls 0.7 m, through 56 cells, under a pressure of several kPa. The finer mesh has three edges to a cell. */
TEST(a_taut_bag_keeps_its_volume_as_it_falls_and_lands) {
    const int resolutions[] = {25, 145};
    for (size_t i = 0; i < CASES_COUNT(resolutions); i++) {
        trial run = trial_vary(BAG, TAUT "cloths.c.shape.resolution=%d", resolutions[i]);
        while (trial_before(&run, 0.35)) expect_percent(share_filled(&run), 1, 1);
        while (trial_before(&run, 0.6)) expect_above(share_filled(&run), 0.97);
        expect_above(vectors_mean(trial_vectors(&run, "liquid.velocity"), 1), 0); /* it has bounced */
        trial_close(&run);
    }
}

TEST(so_does_one_that_is_made_of_two_cloths) {
    trial run = trial_open(TWO_HALVES, NULL);
    const double between_pins = 0.15 * 0.002;
    while (trial_before(&run, 1))
        expect_percent(readings_area_enclosed(&run, "cloths.c.position") +
                           readings_area_enclosed(&run, "cloths.d.position") + between_pins,
                       trial_stats(&run).free, 2);
    trial_close(&run);
}

/* The cloth and the scale's top may lie between the same two centres, with the lower one in the open or buried. */
TEST(a_bag_on_a_scale_has_its_weight_and_volume_wherever_the_grid_lies) {
    for (int place = 0; place < 4; place++) {
        trial run = trial_vary(BAG, TAUT "liquid.viscosity=20;obstacles.scale.shape=" BOX("0.05,0.6", "0.45,%g"),
                               0.682 + 0.0031 * place);
        trial_run_to(&run, 1);
        expect_percent(-readings_mean_force(&run, 1, 2), 1000 * TRIAL_GRAVITY * trial_stats(&run).free, 3);
        expect_percent(share_filled(&run), 1, 2);
        trial_close(&run);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bag_falls_freely_with_water_or_tar_in_it),
        cmocka_unit_test(a_bag_that_is_jerked_to_a_halt_keeps_its_volume),
        cmocka_unit_test(and_then_hangs_still),
        cmocka_unit_test(a_taut_bag_keeps_its_volume_as_it_falls_and_lands),
        cmocka_unit_test(so_does_one_that_is_made_of_two_cloths),
        cmocka_unit_test(a_bag_on_a_scale_has_its_weight_and_volume_wherever_the_grid_lies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
