/* Patches: what they may change, and how they merge. */
#include "scene/edit/edit.h"
#include "support/expect.h"
#include "support/scene_cases.h"

#include <stdlib.h>
#include <string.h>

/* Destroys the scene that it edits. */
static scene *edited(scene *current, const char *patch) {
    scene *next;
    scene_report report = {0};
    if (scene_edit(current, patch, strlen(patch), NULL, &next, &report) != DRENCH_OK)
        fail_msg("%s: %s", report.errors[0].pointer, report.errors[0].detail);
    scene_report_clear(&report);
    scene_destroy(current);
    return next;
}

/* The patch must give the scene that these settings do. */
static void expect_like(const char *before, const char *patch, const char *after) {
    scene *patched = edited(cases_accept(CASES_TARP, before), patch), *wanted = cases_accept(CASES_TARP, after);
    assert_string_equal(scene_resolved_json(patched), scene_resolved_json(wanted));
    scene_destroy(patched);
    scene_destroy(wanted);
}

#define MATERIAL(value) "{\"cloths\":{\"tarp\":{\"material\":" value "}}}"

TEST(a_value_keeps_the_preset_and_a_preset_keeps_the_overrides) {
    const char *rough_silk = "cloths.tarp.material={\"preset\":\"silk\",\"friction\":0.9}";
    expect_like("cloths.tarp.material=\"silk\"", MATERIAL("{\"friction\":0.9}"), rough_silk);
    expect_like("cloths.tarp.material={\"friction\":0.9}", MATERIAL("{\"preset\":\"silk\"}"), rough_silk);
    expect_like(rough_silk, MATERIAL("{\"friction\":null}"), "cloths.tarp.material=\"silk\"");
    expect_like(rough_silk, MATERIAL("\"denim\""), "cloths.tarp.material=\"denim\"");
}

TEST(null_removes_and_a_list_is_replaced_whole) {
    expect_like(NULL, CASES_JSON({"sources" : {"tap" : null, "none" : null}}), "sources={}");
    expect_like("air.wind=[1,2,3];air.gusts=2", CASES_JSON({"air" : {"wind" : [ 0, 0, 4 ], "gusts" : null}}),
                "air.wind=[0,0,4]");
    expect_like(NULL, CASES_JSON({"metadata" : {"a" : {"b" : 1, "c" : null}}}), "metadata={\"a\":{\"b\":1}}");
}

TEST(another_type_or_selector_displaces_the_old_keys) {
    expect_like(NULL, "{\"sources\":{\"tap\":{\"shape\":" BOX("0.2,0.5,0.2", "0.3,0.6,0.3") "}}}",
                "sources.tap.shape=" BOX("0.2,0.5,0.2", "0.3,0.6,0.3"));
    expect_like(NULL, CASES_JSON({"cloths" : {"tarp" : {"pins" : {"rim" : {"vertices" : [3]}}}}}),
                "cloths.tarp.pins.rim={\"vertices\":[3]}");
}

TEST(a_whole_resolved_scene_is_a_patch_that_changes_nothing) {
    const char *texts[] = {CASES_FULL, CASES_VESSELS, CASES_STRIP};
    for (size_t i = 0; i < CASES_COUNT(texts); i++) {
        scene *first = cases_accept(texts[i], NULL);
        scene *again = edited(cases_accept(texts[i], NULL), scene_resolved_json(first));
        assert_string_equal(scene_resolved_json(again), scene_resolved_json(first));
        scene_destroy(first);
        scene_destroy(again);
    }
}

TEST(meshes_that_cannot_change_are_shared_and_outlive_the_first_scene) {
    const char *patch = CASES_JSON({"gravity" : [ 0, 0, 1 ]});
    scene *first = cases_accept(CASES_TARP, "cloths.tarp.shape.v=[0.1,0,0.5];obstacles.o.shape={\"type\":\"mesh\","
                                            "\"vertices\":[[0,0,0],[1,0,0],[0,0,1]],\"triangles\":[[0,1,2]]}");
    const mesh *surface = scene_definition(first)->obstacles->shape.mesh;
    const cloth_mesh *pattern = scene_definition(first)->cloths->shape.mesh;
    scene *third = edited(edited(first, patch), MATERIAL("\"silk\""));
    assert_ptr_equal(scene_definition(third)->obstacles->shape.mesh, surface);
    assert_ptr_equal(scene_definition(third)->cloths->shape.mesh, pattern);
    assert_true(mesh_given(surface)->triangle_count == 1 && pattern->vertex_count > 4);
    scene_destroy(third);
}

static scene_report refusal(const char *patch, drench_status wanted) {
    scene *current = cases_accept(CASES_TARP, NULL), *next;
    scene_report report = {0};
    assert_int_equal(scene_edit(current, patch, strlen(patch), NULL, &next, &report), wanted);
    assert_null(next);
    scene_destroy(current);
    return report;
}

TEST(what_cannot_be_edited_is_named) {
    const struct {
        const char *patch, *pointer, *words;
    } cases[] = {
        {CASES_JSON({"domain" : {"cell" : 0.5}}), "/domain/cell", "cannot be changed"},
        {CASES_JSON({"domain" : null}), "/domain", "cannot be changed"},
        {CASES_JSON({"time" : {"duration" : 77}}), "/time/duration", "cannot be changed"},
        {CASES_JSON({"liquid" : {"density" : 1000.0000000000001}}), "/liquid/density", "cannot be changed"},
        {CASES_JSON({"cloths" : {"tarp" : null}}), "/cloths/tarp", "added or removed"},
        {CASES_JSON({"obstacles" : {"new" : {"motion" : []}}}), "/obstacles/new", "added or removed"},
        {CASES_JSON({"cloths" : {"tarp" : {"shape" : {"type" : "mesh"}}}}), "/cloths/tarp/shape/type",
         "cannot be changed"},
        {CASES_JSON({"gravty" : [ 0, 0, 0 ]}), "/gravty", "gravity"},
        {CASES_JSON({"cloths" : {"tarp" : {"pins" : {"p" : {"vertices" : [99999]}}}}}),
         "/cloths/tarp/pins/p/vertices/0", "no vertex"},
        {CASES_JSON({"sinks" : {"s" : {"shape" : {"type" : "mesh", "file" : "a.obj"}}}}), "/sinks/s/shape/file",
         "inline"},
        {CASES_JSON({"sources" : {"tap" : {"motion" : [ {"offset" : [ 1e6, 0, 0 ]} ]}}}),
         "/sources/tap/motion/0/offset", "limit"},
        {"[]", "", "object"},
    };
    for (size_t i = 0; i < CASES_COUNT(cases); i++) {
        scene_report report = refusal(cases[i].patch, DRENCH_INVALID);
        assert_int_equal(report.error_count, 1);
        assert_string_equal(report.errors[0].pointer, cases[i].pointer);
        assert_non_null(strstr(report.errors[0].detail, cases[i].words));
        scene_report_clear(&report);
    }
}

TEST(every_mistake_is_reported_and_broken_text_has_its_place) {
    scene_report report = refusal(CASES_JSON({"seed" : 4, "air" : {"density" : -1}, "gravity" : 3}), DRENCH_INVALID);
    assert_int_equal(report.error_count, 3);
    scene_report_clear(&report);
    report = refusal("{\n  \"gravity\" [", DRENCH_SYNTAX);
    assert_int_equal(report.line, 2);
    scene_report_clear(&report);
}

TEST(a_missed_grasp_reads_back_only_as_an_edited_scene) {
    scene *missed = edited(cases_accept(CASES_TARP, NULL),
                           CASES_JSON({"cloths" : {"tarp" : {"pins" : {"p" : {"vertices" : []}}}}}));
    const char *text = scene_resolved_json(missed);
    scene *again;
    scene_report report = {0};
    assert_int_equal(scene_parse(text, strlen(text), NULL, 0, &again, &report), DRENCH_INVALID);
    assert_int_equal(scene_parse_edited(text, strlen(text), NULL, &again, &report), DRENCH_OK);
    assert_string_equal(scene_resolved_json(again), text);
    scene_report_clear(&report);
    scene_destroy(again);
    scene_destroy(missed);
}

TEST(a_resolved_material_whose_preset_alone_has_changed_is_refused) {
    scene *current = cases_accept(CASES_TARP, "cloths.tarp.material=\"cotton\""), *next;
    char *patch = strdup(scene_resolved_json(current));
    memcpy(strstr(patch, "cotton"), (char[]){'r', 'u', 'b', 'b', 'e', 'r'}, strlen("cotton"));
    scene_report report = {0};
    assert_int_equal(scene_edit(current, patch, strlen(patch), NULL, &next, &report), DRENCH_INVALID);
    assert_string_equal(report.errors[0].pointer, "/cloths/tarp/material/preset");

    /* If a recording has such an edit, it did what it did, and the run can be edited further. */
    assert_int_equal(scene_replay_edit(current, patch, NULL, NULL, &next, &report), DRENCH_OK);
    next = edited(next, MATERIAL("{\"friction\":0.9}"));
    assert_true(scene_definition(next)->cloths->material.density == 0.175);
    scene_report_clear(&report);
    scene_destroy(current);
    scene_destroy(next);
    free(patch);
}

/* Destroys the scene that it edits. `pointer` is that of the only warning, or NULL if there is to be none. */
static scene *edited_with_warning(scene *current, const char *patch, const char *pointer) {
    scene *next;
    scene_report report = {0};
    assert_int_equal(scene_edit(current, patch, strlen(patch), NULL, &next, &report), DRENCH_OK);
    assert_int_equal(report.warning_count, pointer != NULL);
    if (pointer) assert_string_equal(report.warnings[0].pointer, pointer);
    scene_report_clear(&report);
    scene_destroy(current);
    return next;
}

#define FAR_SINK "{\"shape\":" BOX("5,5,5", "6,6,6") "}"

TEST(an_edit_has_the_warnings_that_it_causes_and_no_others) {
    scene *now = cases_accept(CASES_TARP, "sinks.old=" FAR_SINK ";obstacles.o.shape=" BOX("0,0,0", "0.3,0.2,0.3"));
    now = edited_with_warning(now, CASES_JSON({"gravity" : [ 0, -5, 0 ]}), NULL);
    now = edited_with_warning(now, "{\"sinks\":{\"new\":" FAR_SINK "}}", "/sinks/new/shape");
    now = edited_with_warning(now, CASES_JSON({"sinks" : {"new" : null}}), NULL);
    now = edited_with_warning(now, "{\"sinks\":{\"new\":" FAR_SINK "}}", "/sinks/new/shape");
    now = edited_with_warning(now, "{\"sources\":{\"tap\":{\"shape\":" BOX("0.1,0.05,0.1", "0.2,0.15,0.2") "}}}",
                              "/sources/tap/shape");
    scene_destroy(edited_with_warning(now, "{}", NULL));
}

TEST(old_warnings_do_not_crowd_out_a_new_one) {
    char *sinks = cases_repeat("sinks={", "\"a", "\":" FAR_SINK, 300, "}");
    scene *now = cases_accept(CASES_TARP, sinks);
    scene_destroy(edited_with_warning(now, "{\"sinks\":{\"z\":" FAR_SINK "}}", "/sinks/z/shape"));
    free(sinks);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_value_keeps_the_preset_and_a_preset_keeps_the_overrides),
        cmocka_unit_test(null_removes_and_a_list_is_replaced_whole),
        cmocka_unit_test(another_type_or_selector_displaces_the_old_keys),
        cmocka_unit_test(a_whole_resolved_scene_is_a_patch_that_changes_nothing),
        cmocka_unit_test(meshes_that_cannot_change_are_shared_and_outlive_the_first_scene),
        cmocka_unit_test(what_cannot_be_edited_is_named),
        cmocka_unit_test(every_mistake_is_reported_and_broken_text_has_its_place),
        cmocka_unit_test(a_missed_grasp_reads_back_only_as_an_edited_scene),
        cmocka_unit_test(a_resolved_material_whose_preset_alone_has_changed_is_refused),
        cmocka_unit_test(an_edit_has_the_warnings_that_it_causes_and_no_others),
        cmocka_unit_test(old_warnings_do_not_crowd_out_a_new_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
