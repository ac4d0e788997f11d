/* What a scene may say of warp and weft, and of prestress. */
#include "scene/edit/edit.h"
#include "scene/edit/inherit.h"
#include "scene/jobs/job.h"
#include "support/expect.h"
#include "support/scene_cases.h"

#include <stdio.h>
#include <stdlib.h>

/* clang-format off */
static const char FLAT[] = CASES_JSON({
    "domain": {"size": [1, 1, 1]}, "time": {"duration": 1},
    "cloths": {"c": {"material": "cotton",
        "shape": {"type": "sheet", "origin": [0.25, 0.5, 0.25], "u": [0.5, 0, 0], "v": [0, 0, 0.5], "resolution": [2, 2]}}}});

static const char BARE[] = CASES_JSON({
    "domain": {"size": [1, 1, 1]}, "time": {"duration": 1},
    "cloths": {"c": {"material": "cotton",
        "shape": {"type": "mesh", "vertices": [[0.25, 0.5, 0.25], [0.75, 0.5, 0.25], [0.25, 0.5, 0.75], [0.75, 0.5, 0.75]],
                  "triangles": [[0, 1, 2], [1, 3, 2]]}}}});

static const char LINE[] = CASES_JSON({
    "domain": {"size": [1, 1]},
    "cloths": {"c": {"material": "cotton", "shape": {"type": "strip", "points": [[0.25, 0.5], [0.75, 0.5]], "resolution": 5}}}});
/* clang-format on */

#define C "cloths.c."
#define STRETCH C "material.stretch"
#define UVS C "shape.uvs=[[0,0],[1,0],[0,1],[1,1]]"
#define SOME_UVS C "shape.uvs=[[0,0],[1,0],[0,1],[0,1]]"
#define USELESS_UVS C "shape.uvs=[[0,0],[0,0],[0,0],[0,0]]"
#define MATERIAL(value) "{\"cloths\":{\"c\":{\"material\":" value "}}}"

/* The caller frees it. */
static char *resolved_of(const char *text, const char *settings) {
    scene *parsed = cases_accept(text, settings);
    char *resolved = strdup(scene_resolved_json(parsed));
    scene_destroy(parsed);
    return resolved;
}

/* The resolved scene has this stretch, and so has the definition, however the scene is read back. Destroys it. */
static void expect_stretch(scene *parsed, const char *json, double warp, double weft) {
    const char *resolved = scene_resolved_json(parsed);
    char wanted[100];
    snprintf(wanted, sizeof wanted, "\"stretch\":%s,", json);
    if (!strstr(resolved, wanted)) fail_msg("%s is not in %s", wanted, resolved);
    const double *stretch = scene_definition(parsed)->cloths->material.stretch;
    assert_true(stretch[0] == warp && stretch[1] == weft);
    char *texts[] = {strdup(resolved), scene_as_written(NULL, resolved),
                     scene_as_written(scene_source_json(parsed), resolved)};
    for (size_t i = 0; i < CASES_COUNT(texts); i++) {
        char *again = resolved_of(texts[i], NULL);
        assert_string_equal(again, resolved);
        free(again);
        free(texts[i]);
    }
    scene_destroy(parsed);
}

#define EXPECT_PAIR(parsed, warp, weft) expect_stretch(parsed, "[" #warp "," #weft "]", warp, weft)
#define EXPECT_NUMBER(parsed, both) expect_stretch(parsed, #both, both, both)

static scene *edited(const char *text, const char *settings, const char *patch) {
    scene *first = cases_accept(text, settings), *next;
    scene_report report = {0};
    assert_int_equal(scene_edit(first, patch, strlen(patch), NULL, &next, &report), DRENCH_OK);
    scene_report_clear(&report);
    scene_destroy(first);
    return next;
}

static void expect_refused_edit(const char *text, const char *settings, const char *patch, const char *words) {
    scene *first = cases_accept(text, settings), *next;
    scene_report report = {0};
    assert_int_equal(scene_edit(first, patch, strlen(patch), NULL, &next, &report), DRENCH_INVALID);
    assert_non_null(strstr(report.errors[0].detail, words));
    scene_report_clear(&report);
    scene_destroy(first);
}

/* The first run of a sweep, with a setting unless that is NULL. */
static scene *swept(const char *scene_text, const char *setting, const char *sweep) {
    char *text = NULL;
    assert_true(asprintf(&text, "{\"scene\":%s,\"sweep\":{%s}}", scene_text, sweep) > 0);
    job *batch;
    scene *parsed;
    scene_report report = {0};
    assert_int_equal(job_parse(text, strlen(text), &setting, setting != NULL, &batch, &report), DRENCH_OK);
    assert_int_equal(job_check(batch, &(job_inspection){0}, &(job_summary){0}, &report), DRENCH_OK);
    assert_int_equal(job_scene(batch, 0, NULL, &parsed, &(fault){0}), DRENCH_OK);
    scene_report_clear(&report);
    job_destroy(batch);
    free(text);
    return parsed;
}

TEST(cloth_with_any_weave_gets_its_presets_pair) {
    EXPECT_PAIR(cases_accept(FLAT, NULL), 3950, 10400);
    EXPECT_PAIR(cases_accept(LINE, C "material=\"silk\""), 774, 1790);
    EXPECT_PAIR(cases_accept(BARE, UVS ";" C "material=\"denim\""), 3160, 5960);
    EXPECT_PAIR(cases_accept(BARE, SOME_UVS ";" C "material=\"pvc\""), 1246400, 1057800);
    EXPECT_NUMBER(cases_accept(FLAT, C "material=\"towel\""), 2000);
}

TEST(a_mesh_with_no_weave_gets_the_mean_and_goes_on_following_its_preset) {
    EXPECT_NUMBER(cases_accept(BARE, NULL), 7175);
    EXPECT_NUMBER(cases_accept(BARE, USELESS_UVS), 7175);
    EXPECT_NUMBER(edited(BARE, NULL, MATERIAL("{\"friction\":0.9}")), 7175);
    EXPECT_NUMBER(edited(BARE, NULL, MATERIAL("{\"preset\":\"silk\"}")), 1282);
    char *resolved = resolved_of(BARE, NULL), *written = scene_as_written(NULL, resolved);
    assert_non_null(strstr(written, "\"material\":\"cotton\""));
    EXPECT_NUMBER(cases_accept(resolved, C "material.preset=\"denim\""), 4560);
    EXPECT_NUMBER(swept(resolved, "seed=1", "\"" C "material.preset\":[\"silk\"]"), 1282);
    free(written);
    free(resolved);
}

TEST(one_cloths_want_of_a_weave_does_not_reach_the_next) {
    scene *parsed = cases_accept(BARE, "cloths.d={\"material\":\"silk\",\"shape\":{\"type\":\"sheet\",\"origin\":"
                                       "[0,0.2,0],\"u\":[1,0,0],\"v\":[0,0,1],\"resolution\":[2,2]}}");
    assert_true(scene_definition(parsed)->cloths[1].material.stretch[1] == 1790);
    scene_destroy(parsed);
}

TEST(a_mean_that_the_user_wrote_for_woven_cloth_stays) {
    EXPECT_NUMBER(edited(FLAT, STRETCH "=7175", MATERIAL("{\"friction\":0.9}")), 7175);
    EXPECT_PAIR(edited(BARE, UVS ";" STRETCH "=7175", MATERIAL("{\"friction\":0.9}")), 7175, 7175);
}

TEST(a_written_pair_needs_a_weave) {
    EXPECT(errors, BARE, {STRETCH "=[3950,10400]", "/cloths/c/material/stretch", "such as the mean, 7175"},
           {USELESS_UVS ";" C "material.bend=[1e-5,3e-5]", "/cloths/c/material/bend", "give it UVs"},
           {C "prestress=[10,20]", "/cloths/c/prestress", "such as the mean, 15"},
           {STRETCH "=[5,-1]", "/cloths/c/material/stretch/1", "from 0.001"});
    expect_refused_edit(BARE, NULL, MATERIAL("{\"stretch\":[1000,2000]}"), "no usable UVs");
    EXPECT_CLEAN(BARE, STRETCH "=[500,500]", SOME_UVS ";" STRETCH "=[500,900];" C "prestress=[10,20]");
    EXPECT_CLEAN(LINE, STRETCH "=[500,900]");
}

TEST(a_setting_or_a_sweep_may_change_one_direction) {
    EXPECT_PAIR(cases_accept(FLAT, STRETCH ".0=500"), 500, 10400);
    EXPECT_PAIR(cases_accept(FLAT, STRETCH "=700;" STRETCH ".1=500"), 700, 500);
    EXPECT_PAIR(cases_accept(FLAT, C "material=null;" STRETCH ".1=500"), 28600, 500);
    EXPECT_PAIR(swept(FLAT, NULL, "\"" STRETCH "\":[[1,2],[3,4]]"), 1, 2);
    char *resolved = resolved_of(FLAT, NULL);
    EXPECT_PAIR(cases_accept(resolved, STRETCH ".0=500"), 500, 10400);
    EXPECT_PAIR(swept(resolved, NULL, "\"" STRETCH ".0\":[500],\"" C "material.preset\":[\"silk\"]"), 500, 1790);
    free(resolved);
    resolved = resolved_of(FLAT, C "prestress.1=20");
    assert_non_null(strstr(resolved, "\"prestress\":[0,20]"));
    free(resolved);
    EXPECT(errors, FLAT, {STRETCH ".2=500", "/cloths/c/material/stretch", "no such item"});
}

/* As release 0.4.0 resolved cotton, without the keys that are newer. The caller frees it. */
static char *stored_by_0_4_0(const char *text) {
    char *resolved = resolved_of(text, STRETCH "=5360");
    const char *const newer[] = {"\"contact_angle\":", "\"loss_coefficient\":"};
    for (size_t i = 0; i < CASES_COUNT(newer); i++) {
        char *member = strstr(strstr(resolved, "\"material\":"), newer[i]);
        const char *next = strchr(member, ',') + 1;
        memmove(member, next, strlen(next) + 1);
    }
    return resolved;
}

static void expect_loss_coefficient(scene *parsed, double wanted) {
    expect_near(scene_definition(parsed)->cloths->material.loss_coefficient, wanted, 0);
    scene_destroy(parsed);
}

TEST(an_old_scene_has_no_loss_coefficient_until_it_asks_for_one) {
    char *old = stored_by_0_4_0(FLAT);
    expect_loss_coefficient(cases_accept(FLAT, NULL), 82);
    expect_loss_coefficient(cases_accept(old, NULL), 0);
    expect_loss_coefficient(cases_accept(old, C "material.friction=0.9"), 0);
    expect_loss_coefficient(edited(old, NULL, "{\"gravity\":[0,0,0]}"), 0);
    expect_loss_coefficient(swept(old, "seed=1", "\"air.gusts\":[0.5]"), 0);
    expect_loss_coefficient(edited(old, NULL, MATERIAL("{\"loss_coefficient\":null}")), 82);
    expect_loss_coefficient(edited(old, NULL, MATERIAL("{\"preset\":\"net\"}")), 0.32);
    free(old);
}

TEST(a_former_value_outlives_any_change_but_that_of_its_preset) {
    char *old = stored_by_0_4_0(FLAT);
    EXPECT_NUMBER(cases_accept(old, C "material.friction=0.9"), 5360);
    EXPECT_NUMBER(edited(old, NULL, "{\"gravity\":[0,0,0]}"), 5360);
    EXPECT_NUMBER(edited(old, NULL, MATERIAL("{\"preset\":\"cotton\",\"friction\":null}")), 5360);
    EXPECT_NUMBER(swept(old, "seed=1", "\"air.gusts\":[0.5]"), 5360);
    EXPECT_NUMBER(cases_accept(old, STRETCH "=5360;" C "material.preset=\"silk\""), 5360);
    EXPECT_PAIR(edited(old, NULL, MATERIAL("{\"stretch\":null}")), 3950, 10400);
    EXPECT_PAIR(edited(old, NULL, MATERIAL("\"cotton\"")), 3950, 10400);
    free(old);
}

TEST(a_change_of_preset_takes_effect_in_every_key_of_an_old_scene) {
    const char *const texts[] = {FLAT, BARE}, *const sweep = "\"" C "material.preset\":[\"silk\"]";
    for (size_t i = 0; i < CASES_COUNT(texts); i++) {
        char *old = stored_by_0_4_0(texts[i]), *silk = resolved_of(texts[i], C "material=\"silk\"");
        scene *changed[] = {cases_accept(old, C "material.preset=\"silk\""),
                            edited(old, NULL, MATERIAL("{\"preset\":\"silk\"}")),
                            swept(old, NULL, sweep),
                            swept(old, "seed=0", sweep),
                            swept(old, C "material.friction=null", sweep),
                            NULL};
        for (size_t way = 0; changed[way]; way++) {
            assert_string_equal(scene_resolved_json(changed[way]), silk);
            scene_destroy(changed[way]);
        }
        free(old);
        free(silk);
    }
}

/* The caller clears the result. */
static inherited_scene inherit(const char *stored, const char *text, const char *settings, const char *release) {
    scene *wanted = cases_accept(text, settings);
    inherited_scene found;
    assert_int_equal(scene_inherit(stored, NULL, former_defaults_of(release), wanted, &found), DRENCH_OK);
    scene_destroy(wanted);
    return found;
}

TEST(stored_runs_resume_with_their_own_stretch) {
    const struct {
        const char *text, *then, *release;
        double warp;
    } runs[] = {{FLAT, STRETCH "=5360", "0.4.0", 5360},
                {BARE, STRETCH "=5360", "0.4.0", 5360},
                {BARE, NULL, "0.4.0", 7175},
                {FLAT, STRETCH "=[4000,9000]", "9.9.9", 4000}};
    for (size_t i = 0; i < CASES_COUNT(runs); i++) {
        char *stored = resolved_of(runs[i].text, runs[i].then);
        inherited_scene found = inherit(stored, runs[i].text, NULL, runs[i].release);
        assert_null(found.difference);
        assert_true(scene_definition(found.parsed)->cloths->material.stretch[0] == runs[i].warp);
        inherited_scene_clear(&found);
        free(stored);
    }
}

TEST(an_old_scene_that_only_names_another_preset_is_known_for_it) {
    char *old = stored_by_0_4_0(FLAT), *name = strstr(old, "\"cotton\"");
    memcpy(name, (char[]){'"', 's', 'i', 'l', 'k', '"', ' ', ' '}, strlen("\"cotton\""));
    EXPECT(errors, old, {NULL, "/cloths/c/material/preset", "the values of \"cotton\""});
    inherited_scene found = inherit(old, FLAT, C "material=\"silk\"", "0.4.0");
    assert_string_equal(found.wrong_preset, "cotton");
    inherited_scene_clear(&found);
    free(old);
}

/* Cotton's knee is at a strain of 0.12: 474 N/m along the warp, 1248 along the weft, and 861 for their mean. */
TEST(prestress_stays_within_hookes_law) {
    EXPECT_CLEAN(FLAT, C "prestress=[474,1248]", C "prestress=100;" C "prestrain=0");
    EXPECT_CLEAN(BARE, C "prestress=861");
    EXPECT_CLEAN(LINE, C "prestress=[474,1e6]");
    EXPECT(errors, FLAT, {C "prestress=100;" C "prestrain=-0.01", "/cloths/c/prestress", "only one of the two"},
           {C "prestress=475", "/cloths/c/prestress", "475 N/m along the warp"},
           {C "prestress=[0,1300]", "/cloths/c/prestress", "up to 0.12, or 1248 N/m"},
           {C "prestress=100;" STRETCH "=0", "/cloths/c/material/stretch", "from 0.001"});
    EXPECT(errors, BARE, {C "prestress=862", "/cloths/c/prestress", "or 861 N/m"});
    expect_refused_edit(FLAT, C "prestress=400", MATERIAL("{\"stretch\":3000}"), "or 360 N/m");
    expect_refused_edit(FLAT, C "prestress=400", MATERIAL("{\"max_strain\":0.1}"), "or 316 N/m");
    char *resolved = resolved_of(FLAT, NULL);
    assert_null(strstr(resolved, "prestress"));
    free(resolved);
}

/* A run of a job borrows the meshes of the run before it, and skips the checks that would come out the same. */
TEST(the_cost_is_judged_again_when_only_the_prestress_differs) {
    char *scene_text = resolved_of(BARE, C "material={\"density\":1e-4,\"stretch\":1e9,\"max_strain\":10};" C
                                           "shape.vertices=[[0.3,0.5,0.3],[0.7,0.5,0.3],[0.3,0.5,0.7],[0.7,0.5,0.7]]"),
         *text = NULL;
    assert_true(asprintf(&text, "{\"scene\":%s,\"sweep\":{\"" C "prestress\":[0,1e9]}}", scene_text) > 0);
    job *batch;
    scene_report report = {0};
    assert_int_equal(job_parse(text, strlen(text), NULL, 0, &batch, &report), DRENCH_OK);
    assert_int_equal(job_check(batch, &(job_inspection){0}, &(job_summary){0}, &report), DRENCH_INVALID);
    assert_non_null(strstr(report.errors[0].detail, "substeps"));
    scene_report_clear(&report);
    job_destroy(batch);
    free(text);
    free(scene_text);
}

/* Drawn out by a tenth along u. A prestress of 395 N/m is another tenth along the warp, so 1.1² − 1 in all. */
#define DRAWN C "positions=[[0.25,0.5,0.25],[0.8,0.5,0.25],[0.25,0.5,0.75],[0.8,0.5,0.75]]"

TEST(prestress_counts_towards_the_strain_at_the_start) {
    EXPECT_CLEAN(FLAT, DRAWN, DRAWN ";" C "prestress=[0,1040]");
    EXPECT_CLEAN(BARE, DRAWN, DRAWN ";" UVS ";" C "prestress=[0,1040]");
    EXPECT(warnings, FLAT, {DRAWN ";" C "prestress=[395,0]", "/cloths/c/positions", "strain of 0.21,"});
    EXPECT(warnings, BARE, {DRAWN ";" C "prestress=717.5", "/cloths/c/positions", "strain of 0.21,"},
           {DRAWN ";" UVS ";" C "prestress=[395,0]", "/cloths/c/positions", "strain of 0.21,"});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cloth_with_any_weave_gets_its_presets_pair),
        cmocka_unit_test(a_mesh_with_no_weave_gets_the_mean_and_goes_on_following_its_preset),
        cmocka_unit_test(one_cloths_want_of_a_weave_does_not_reach_the_next),
        cmocka_unit_test(a_mean_that_the_user_wrote_for_woven_cloth_stays),
        cmocka_unit_test(a_written_pair_needs_a_weave),
        cmocka_unit_test(a_setting_or_a_sweep_may_change_one_direction),
        cmocka_unit_test(an_old_scene_has_no_loss_coefficient_until_it_asks_for_one),
        cmocka_unit_test(a_former_value_outlives_any_change_but_that_of_its_preset),
        cmocka_unit_test(a_change_of_preset_takes_effect_in_every_key_of_an_old_scene),
        cmocka_unit_test(stored_runs_resume_with_their_own_stretch),
        cmocka_unit_test(an_old_scene_that_only_names_another_preset_is_known_for_it),
        cmocka_unit_test(prestress_stays_within_hookes_law),
        cmocka_unit_test(the_cost_is_judged_again_when_only_the_prestress_differs),
        cmocka_unit_test(prestress_counts_towards_the_strain_at_the_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
