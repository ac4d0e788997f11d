/* What validation says that a cloth will cost, against what it then takes. */
#include "scene/output/size.h"
#include "scene/rules/cloth_advice.h"
#include "support/swatch.h"

#include <string.h>

/* clang-format off */
/* It is so light that an interval has many substeps, and their rounding to a whole number counts for little. */
static const char STILL[] = CASES_JSON({
    "domain": {"size": [1, 1, 1]}, "gravity": [0, 0, 0], "time": {"fps": 50},
    "cloths": {"c": {
        "shape": {"type": "sheet", "origin": [0.2, 0.5, 0.3], "u": [0.3, 0, 0], "v": [0, 0, 0.2], "resolution": [13, 11]},
        "material": {"density": 0.005, "stretch": 8000, "shear": 100, "bend": 1e-5, "max_strain": 0.1}}}});

static const char *const KINDS[] = {
    "seed=0", "cloths.c.material.bend=2", "cloths.c.material.shear=9000", "cloths.c.shape.v=[0.1,0,0.2]",
    "cloths.c.shape.resolution=[40,3]", "cloths.c.material.stretch=[9000,3000]", "cloths.c.material.bend=[0,2]",
    "cloths.c.material.stretch=1e6;fills.w={\"shape\":" BOX("0,0,0", "0.1,0.1,0.1") ",\"velocity\":[0.1,0,0]}",
    "cloths.c.prestress=[20,40];cloths.c.pins.p.at=[\"all\"]"};
/* clang-format on */

static cloth_cost cost_of(const trial *run) {
    cloth_cost cost;
    assert_true(
        cloth_cost_of(world_definition(run->sim)->cloths, world_def_liquid_blow(world_definition(run->sim)), &cost));
    return cost;
}

/* Closes it too. */
static double measured_work(trial run) {
    trial_run_to(&run, 0.02);
    double work = cost_of(&run).vertices * (double)world_profile_of(run.sim).cloth.substeps / 0.02;
    trial_close(&run);
    return work;
}

TEST(the_estimate_is_what_a_cloth_at_rest_takes) {
    for (size_t i = 0; i <= CASES_COUNT(KINDS); i++) {
        trial run = i < CASES_COUNT(KINDS) ? trial_open(STILL, KINDS[i])
                                           : swatch_open(swatch_grid(9, 7, 0.3, 0.2, 0.3), STILL, NULL, NULL);
        double estimate = cost_of(&run).work;
        expect_percent(measured_work(run), estimate, 7);
    }
}

/* The estimate is the most: that of explicit threads. Those of a mesh always are. */
TEST(the_estimate_at_the_limit_is_what_a_cloth_held_there_takes) {
    trial run = trial_open(STILL, "cloths.c.prestrain=0.1;cloths.c.pins.p.at=[\"all\"];cloths.c.shape.v=[0.01,0,0.2]");
    cloth_cost cost = cost_of(&run);
    expect_percent(measured_work(run), cost.vertices * cost.substeps_at_limit, 5);
}

TEST(the_advice_about_halves_the_work_and_leaves_the_material_alone) {
    for (size_t i = 0; i < CASES_COUNT(KINDS); i++) {
        trial run = trial_open(STILL, KINDS[i]);
        cloth_cost cost = cost_of(&run);
        cloth_advice advice = cloth_advise(world_definition(run.sim)->cloths, &cost);
        double before = measured_work(run);
        static const char COARSER[] = "lower shape.resolution to ";
        assert_int_equal(advice.count, 1);
        assert_memory_equal(advice.lines[0], COARSER, strlen(COARSER));
        trial followed =
            trial_vary(STILL, "%s;cloths.c.shape.resolution=%s", KINDS[i], advice.lines[0] + strlen(COARSER));
        expect_between(measured_work(followed) / before, 0.35, 0.53);
    }
}

TEST(an_uneven_mesh_is_told_to_be_remeshed) {
    swatch *cut = swatch_grid(9, 7, 0.3, 0.2, 0);
    for (int vertex = 0; vertex < cut->vertex_count; vertex++)
        cut->points[vertex][0] = 0.2 + 0.05 * (cut->points[vertex][0] - 0.2);
    trial run = swatch_open(cut, STILL, NULL, NULL);
    cJSON *size = size_json(run.parsed), *found = cJSON_GetObjectItem(cJSON_GetObjectItem(size, "cloths"), "c");
    assert_string_equal(cJSON_GetObjectItem(found, "vertices")->valuestring, "63");
    assert_non_null(strstr(cJSON_GetObjectItem(found, "cheaper")->child->valuestring, "remesh"));
    cJSON_Delete(size);
    trial_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_estimate_is_what_a_cloth_at_rest_takes),
        cmocka_unit_test(the_estimate_at_the_limit_is_what_a_cloth_held_there_takes),
        cmocka_unit_test(the_advice_about_halves_the_work_and_leaves_the_material_alone),
        cmocka_unit_test(an_uneven_mesh_is_told_to_be_remeshed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
