/* Changing the preset of a material whose values are written out. */
#include "scene/jobs/job.h"
#include "scene/reader/presets.h"
#include "support/expect.h"
#include "support/scene_cases.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MATERIAL "cloths.tarp.material"

/* The caller frees it. */
static char *resolved_with(const char *material) {
    char settings[200];
    snprintf(settings, sizeof settings, "time.duration=1;" MATERIAL "=%s", material);
    scene *parsed = cases_accept(CASES_TARP, settings);
    char *text = strdup(scene_resolved_json(parsed));
    scene_destroy(parsed);
    return text;
}

/* Destroys the scene. */
static void expect_material(scene *parsed, const char *material) {
    char *wanted = resolved_with(material);
    assert_string_equal(scene_resolved_json(parsed), wanted);
    scene_destroy(parsed);
    free(wanted);
}

TEST(a_setting_follows_the_rule_for_edits) {
    char *text = resolved_with("{\"preset\":\"cotton\",\"damping\":9}");
    expect_material(cases_accept(text, MATERIAL ".preset=\"silk\""), "{\"preset\":\"silk\",\"damping\":9}");
    /* 0.2 is cotton's own friction. */
    expect_material(cases_accept(text, MATERIAL ".friction=0.2;" MATERIAL ".preset=\"silk\""),
                    "{\"preset\":\"silk\",\"damping\":9,\"friction\":0.2}");
    free(text);
}

TEST(a_value_that_the_user_wrote_stays_even_if_the_old_preset_has_it) {
    char *text = resolved_with("\"cotton\"");
    char *written = scene_as_written(CASES_JSON({"cloths" : {"tarp" : {"material" : {"friction" : 0.2}}}}), text);
    expect_material(cases_accept(written, MATERIAL ".preset=\"silk\""), "{\"preset\":\"silk\",\"friction\":0.2}");
    free(written);
    free(text);
}

/* The caller destroys it. */
static job *job_of(const char *scene_text, const char *runs, drench_status wanted) {
    char *text = NULL;
    assert_true(asprintf(&text, "{\"scene\":%s,%s}", scene_text, runs) > 0);
    job *batch;
    scene_report report = {0};
    assert_int_equal(job_parse(text, strlen(text), NULL, 0, &batch, &report), DRENCH_OK);
    assert_int_equal(job_check(batch, &(job_inspection){0}, &(job_summary){0}, &report), wanted);
    scene_report_clear(&report);
    free(text);
    return batch;
}

static scene *first_run(job *batch) {
    scene *parsed;
    assert_int_equal(job_scene(batch, 0, NULL, &parsed, &(fault){0}), DRENCH_OK);
    job_destroy(batch);
    return parsed;
}

TEST(so_do_a_sweep_and_a_jobs_runs) {
    char *text = resolved_with("{\"preset\":\"cotton\",\"damping\":9}");
    const char *runs[] = {"\"sweep\":{\"" MATERIAL ".preset\":[\"silk\"]}",
                          "\"runs\":[{\"cloths\":{\"tarp\":{\"material\":{\"preset\":\"silk\"}}}}]"};
    for (size_t i = 0; i < CASES_COUNT(runs); i++)
        expect_material(first_run(job_of(text, runs[i], DRENCH_OK)), "{\"preset\":\"silk\",\"damping\":9}");
    free(text);
}

TEST(and_a_setting_on_a_job) {
    char *scene_text = resolved_with("\"cotton\""), *text = NULL;
    assert_true(asprintf(&text, "{\"scene\":%s,\"runs\":[{}]}", scene_text) > 0);
    job *batch;
    scene_report report = {0};
    assert_int_equal(job_parse(text, strlen(text), (const char *[]){MATERIAL ".preset=\"silk\""}, 1, &batch, &report),
                     DRENCH_OK);
    expect_material(first_run(batch), "\"silk\"");
    scene_report_clear(&report);
    free(scene_text);
    free(text);
}

/* A resolved scene with one value of the user's, and then only the preset's name changed. The caller frees it. */
static char *renamed(const char *from, const char *to) {
    char material[100], *changed = NULL;
    snprintf(material, sizeof material, "{\"preset\":\"%s\",\"damping\":9}", from);
    char *text = resolved_with(material), *name = strstr(text, "\"preset\":\"") + strlen("\"preset\":\"");
    assert_true(asprintf(&changed, "%.*s%s%s", (int)(name - text), text, to, name + strlen(from)) > 0);
    free(text);
    return changed;
}

TEST(a_preset_that_another_presets_values_override_is_refused_with_the_cause) {
    for (const field_choice *from = PRESETS; from->name; from++)
        for (const field_choice *to = PRESETS; to->name; to++) {
            char *text = renamed(from->name, to->name), cause[100];
            snprintf(cause, sizeof cause, "\"%s\" would have no effect, since the values of \"%s\"", to->name,
                     from->name);
            if (from == to)
                scene_destroy(cases_accept(text, NULL));
            else
                EXPECT(errors, text, {NULL, "/cloths/tarp/material/preset", cause});
            free(text);
        }
}

TEST(a_stored_scene_or_job_keeps_the_values_written_in_it) {
    char *text = renamed("cotton", "silk");
    scene *stored;
    scene_report report = {0};
    assert_int_equal(scene_parse_edited(text, strlen(text), NULL, &stored, &report), DRENCH_OK);
    assert_string_equal(scene_resolved_json(stored), text);
    scene *run = first_run(job_of(text, "\"runs\":[{}]", DRENCH_INVALID));
    assert_string_equal(scene_resolved_json(run), text);
    scene_report_clear(&report);
    scene_destroy(stored);
    scene_destroy(run);
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_setting_follows_the_rule_for_edits),
        cmocka_unit_test(a_value_that_the_user_wrote_stays_even_if_the_old_preset_has_it),
        cmocka_unit_test(so_do_a_sweep_and_a_jobs_runs),
        cmocka_unit_test(and_a_setting_on_a_job),
        cmocka_unit_test(a_preset_that_another_presets_values_override_is_refused_with_the_cause),
        cmocka_unit_test(a_stored_scene_or_job_keeps_the_values_written_in_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
