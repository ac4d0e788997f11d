/* The warp and the weft each have their own stiffness and prestress, on a sheet and on a mesh alike. */
#include "support/readings.h"
#include "support/swatch.h"

#include <stdio.h>

/* clang-format off */
/* 0.3 by 0.2 m, weightless, and held by its two ends along x. */
static const char PULLED[] = CASES_JSON({
    "domain": {"size": [1, 1, 1]}, "gravity": [0, 0, 0], "time": {"fps": 20},
    "cloths": {"c": {
        "shape": {"type": "sheet", "origin": [0.2, 0.5, 0.3], "u": [0.3, 0, 0], "v": [0, 0, 0.2], "resolution": [7, 5]},
        "material": {"density": 0.5, "stretch": [900, 200], "shear": 40, "bend": 1e-5, "max_strain": 1, "damping": 150},
        "pins": {"fixed": {"region": {"type": "box", "min": [0, 0, 0], "max": [0.2, 1, 1]}},
                 "jaw": {"region": {"type": "box", "min": [0.5, 0, 0], "max": [1, 1, 1]},
                         "motion": [{"time": 0.1, "offset": [0.006, 0, 0]}]}}}}});

/* 0.16 m long, of 16 cells: clamped by two columns, so from half way between them. */
static const char BEAM[] = CASES_JSON({
    "domain": {"size": [1, 1, 1]}, "time": {"fps": 10},
    "cloths": {"c": {
        "shape": {"type": "sheet", "origin": [0.2, 0.5, 0.3], "u": [0.16, 0, 0], "v": [0, 0, 0.04], "resolution": [17, 5]},
        "material": {"density": 0.3, "stretch": 500, "shear": 100, "bend": [0.06, 0.02], "damping": 90},
        "pins": {"clamp": {"region": {"type": "box", "min": [0, 0, 0], "max": [0.211, 1, 1]}}}}}});
/* clang-format on */

enum { WARP, WEFT };

/* By the thread that runs along x. */
static const double UV_MAPS[2][2][2] = {{{1, 0}, {0, 1}}, {{0, 1}, {1, 0}}};

typedef struct {
    const char *scene;
    int columns, rows;
    double length, width;
} cut;

static const cut PULLED_CUT = {PULLED, 7, 5, 0.3, 0.2}, BEAM_CUT = {BEAM, 17, 5, 0.16, 0.04};

/* As a sheet or as a jittered mesh, with one of its threads along x. */
static trial open_cut(const cut *piece, bool as_mesh, int thread, const char *settings) {
    if (as_mesh) {
        swatch *grid = swatch_grid(piece->columns, piece->rows, piece->length, piece->width, 0.2);
        return swatch_open(swatch_weave(grid, UV_MAPS[thread]), piece->scene, settings, NULL);
    }
    if (thread == WARP) return trial_open(piece->scene, settings);
    return trial_vary(piece->scene,
                      "cloths.c.shape.u=[0,0,%g];cloths.c.shape.v=[%g,0,0];cloths.c.shape.resolution=[%d,%d];%s",
                      piece->width, piece->length, piece->rows, piece->columns, settings);
}

static double pull_on(const trial *run) { return world_pin_stats_of(run->sim, 0, 0).force[0]; }

TEST(a_pull_meets_the_stretch_of_the_threads_along_it) {
    const double stretch[2] = {900, 200};
    for (int i = 0; i < 4; i++) {
        trial run = open_cut(&PULLED_CUT, i / 2, i % 2, "seed=0");
        trial_run_to(&run, 0.3);
        expect_percent(pull_on(&run), stretch[i % 2] * 0.2 * 0.02, 0.2);
        readings_expect_even_tension(&run, stretch[i % 2] * 0.02);
        trial_close(&run);
    }
}

TEST(a_cantilever_droops_by_the_bend_of_the_threads_along_it) {
    const double bend[2] = {0.06, 0.02};
    for (int i = 0; i < 4; i++) {
        trial run = open_cut(&BEAM_CUT, i / 2, i % 2, "seed=0");
        trial_run_to(&run, 0.4);
        expect_percent(0.5 - vectors_least(trial_vectors(&run, "cloths.c.position"), 1),
                       0.3 * TRIAL_GRAVITY * pow(0.155, 4) / (8 * bend[i % 2]), 3);
        trial_close(&run);
    }
}

/* The weft's is a strain of 0.4, at which a pull for each metre of slack width would be far off. */
TEST(prestress_is_the_tension_of_the_shape_as_given_and_outlasts_an_edit) {
    const double prestress[2] = {30, 80};
    for (int i = 0; i < 4; i++) {
        char settings[160];
        (void)snprintf(settings, sizeof settings, "cloths.c.pins.jaw.motion=null;cloths.c.prestress=[%g,%g]",
                       i % 2 == WARP ? prestress[WARP] : 0, i % 2 == WEFT ? prestress[WEFT] : 0);
        trial run = open_cut(&PULLED_CUT, i / 2, i % 2, settings);
        trial_run_to(&run, 0.1);
        expect_percent(pull_on(&run), prestress[i % 2] * 0.2, 0.2);
        readings_expect_even_tension(&run, prestress[i % 2]);
        trial_edit(&run, "{\"cloths\":{\"c\":{\"material\":{\"stretch\":3000}}}}");
        trial_run_to(&run, 0.2);
        expect_percent(pull_on(&run), prestress[i % 2] * 0.2, 0.2);
        trial_close(&run);
    }
}

TEST(a_mesh_with_no_uvs_has_its_prestress_in_every_direction) {
    trial run = swatch_open(
        swatch_grid(7, 5, 0.3, 0.2, 0.2), PULLED,
        "cloths.c.material.stretch=500;cloths.c.prestress=60;cloths.c.pins={\"rim\":{\"at\":[\"border\"]}}", NULL);
    trial_run_to(&run, 0.1);
    readings_expect_even_tension(&run, 60);
    expect_below(vectors_rms(trial_vectors(&run, "cloths.c.velocity")), 1e-4);
    trial_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pull_meets_the_stretch_of_the_threads_along_it),
        cmocka_unit_test(a_cantilever_droops_by_the_bend_of_the_threads_along_it),
        cmocka_unit_test(prestress_is_the_tension_of_the_shape_as_given_and_outlasts_an_edit),
        cmocka_unit_test(a_mesh_with_no_uvs_has_its_prestress_in_every_direction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
