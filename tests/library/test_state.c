/* Edits and saved states, through the public library. */
#include "support/expect.h"
#include "support/scene_cases.h"
#include "support/workspace.h"

#include <drench/drench.h>

#include <stdlib.h>
#include <string.h>

static void advance(drench_world *handle, int frames) {
    for (int frame = 0; frame < frames; frame++) assert_int_equal(drench_world_advance(handle), DRENCH_OK);
}

static double liquid_stat(drench_world *handle, const char *key) {
    const char *text;
    assert_int_equal(drench_world_stats(handle, &text), DRENCH_OK);
    cJSON *stats = cJSON_Parse(text);
    const double value = cJSON_GetNumberValue(cJSON_GetObjectItem(cJSON_GetObjectItem(stats, "liquid"), key));
    cJSON_Delete(stats);
    return value;
}

static float value_of(const drench_world *handle, const char *name, int index) {
    float values[64];
    assert_int_equal(drench_tensor_read(drench_world_find_tensor(handle, name), values, sizeof values), DRENCH_OK);
    return values[index];
}

/* It was saved at 0.2 s. Its tap went from 1 to 2 litres a second at 0.1 s, when the wedge and the rag's edge began to
 * rise at 0.1 m/s. */
static drench_world *open_fixture(void) {
    size_t size;
    char *bytes = workspace_read(workspace_project_path("tests/fixtures/saved_v1.state"), &size);
    drench_world *handle;
    assert_int_equal(drench_world_restore(bytes, size, 1, &handle, NULL), DRENCH_OK);
    free(bytes);
    return handle;
}

TEST(a_version_1_state_carries_on) {
    drench_world *handle = open_fixture();
    const double particle = liquid_stat(handle, "particle_volume"), wet = 0.15 * 0.1 * 0.004 / 2;
    assert_int_equal(drench_world_frame(handle), 4);
    advance(handle, 4);
    expect_near(liquid_stat(handle, "initial"), 0.2 * 0.05 * 0.2 + wet, 1e-9);
    expect_near(liquid_stat(handle, "emitted"), 0.001 * 0.1 + 0.002 * 0.3, particle);
    expect_near(liquid_stat(handle, "free") + liquid_stat(handle, "absorbed"),
                liquid_stat(handle, "initial") + liquid_stat(handle, "emitted"), 1e-12);
    expect_near(value_of(handle, "obstacles.wedge.transform", 7), 0.03, 1e-6);
    expect_near(value_of(handle, "cloths.rag.position", 1), 0.23, 1e-6);
    drench_world_destroy(handle);
}

TEST(a_saved_world_outlives_its_handle_with_its_edits_and_files) {
    const char patch[] = CASES_JSON({"gravity" : [ 3, -9, 0 ]});
    drench_world *first = open_fixture(), *second;
    assert_int_equal(drench_world_edit(first, patch, strlen(patch), NULL), DRENCH_OK);
    assert_non_null(strstr(drench_world_scene(first), "\"gravity\":[3,-9,0]"));
    const void *bytes;
    size_t size;
    assert_int_equal(drench_world_save(first, &bytes, &size), DRENCH_OK);
    assert_int_equal(drench_world_restore(bytes, size, 2, &second, NULL), DRENCH_OK);
    advance(first, 3);
    const char *stats;
    assert_int_equal(drench_world_stats(first, &stats), DRENCH_OK);
    char *wanted = strdup(stats);
    drench_world_destroy(first);
    advance(second, 3);
    assert_int_equal(drench_world_stats(second, &stats), DRENCH_OK);
    assert_string_equal(stats, wanted);
    free(wanted);
    drench_world_destroy(second);
}

TEST(refusals_have_reports_and_change_nothing) {
    const char patch[] = CASES_JSON({"gravity" : [ 3, -9, 0 ], "seed" : 2});
    drench_world *handle = open_fixture(), *none;
    drench_report *report;
    assert_int_equal(drench_world_edit(handle, patch, strlen(patch), &report), DRENCH_INVALID);
    assert_string_equal(drench_report_error_pointer(report, 0), "/seed");
    assert_non_null(strstr(drench_world_scene(handle), "\"gravity\":[0,-9.81,0]"));
    advance(handle, 1);
    drench_report_destroy(report);
    assert_int_equal(drench_world_restore(patch, sizeof patch, 1, &none, &report), DRENCH_INVALID);
    assert_null(none);
    assert_string_equal(drench_report_error_detail(report, 0), "this is not a saved state");
    drench_report_destroy(report);
    drench_world_destroy(handle);
}

TEST(an_edit_reports_a_warning_once) {
    const char patch[] = "{\"sinks\":{\"far\":{\"shape\":" BOX("50,50,50", "60,60,60") "}}}";
    drench_world *handle = open_fixture();
    for (int wanted = 1; wanted >= 0; wanted--) {
        drench_report *report;
        assert_int_equal(drench_world_edit(handle, patch, strlen(patch), &report), DRENCH_OK);
        assert_int_equal(drench_report_warning_count(report), wanted);
        if (wanted) assert_string_equal(drench_report_warning_pointer(report, 0), "/sinks/far/shape");
        drench_report_destroy(report);
    }
    drench_world_destroy(handle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(a_version_1_state_carries_on),
        workspace_test(a_saved_world_outlives_its_handle_with_its_edits_and_files),
        workspace_test(refusals_have_reports_and_change_nothing),
        workspace_test(an_edit_reports_a_warning_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
