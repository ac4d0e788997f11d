/* From a resolved scene back to what the user wrote. */
#include "scene/edit/edit.h"
#include "support/expect.h"
#include "support/scene_cases.h"
#include "support/workspace.h"

#include <glob.h>
#include <stdlib.h>

#define SHEET "\"shape\":{\"type\":\"sheet\",\"origin\":[0,0.5,0],\"u\":[0.5,0,0],\"v\":[0,0,0.5],\"resolution\":[4,4]}"
#define SCENE(material, more)                                                                                    \
    "{\"time\":{\"fps\":30},\"domain\":{\"size\":[1,0.7,1]},\"cloths\":{\"c\":{\"material\":" material "," SHEET \
    "}}" more "}"

static void expect_written(const char *source, const char *resolved, const char *wanted) {
    char *written = scene_as_written(source, resolved);
    assert_string_equal(written, wanted);
    free(written);
}

/* `settings` may be NULL. */
static void expect_after(const char *text, const char *settings, const char *patch, const char *wanted) {
    scene *first = cases_accept(text, settings), *next;
    scene_report report = {0};
    assert_int_equal(scene_edit(first, patch, strlen(patch), NULL, &next, &report), DRENCH_OK);
    scene_destroy(first);
    expect_written(scene_source_json(next), scene_resolved_json(next), wanted);
    scene *again = cases_accept(wanted, NULL);
    assert_string_equal(scene_resolved_json(again), scene_resolved_json(next));
    scene_report_clear(&report);
    scene_destroy(again);
    scene_destroy(next);
}

#define MATERIAL(value) "{\"cloths\":{\"c\":{\"material\":" value "}}}"

TEST(an_unchanged_scene_is_the_very_text_without_its_mark) {
    expect_after("\xEF\xBB\xBF{\n  \"domain\": {\"size\": [1.0, 1e0]}\n}\n", NULL, "{}",
                 "{\n  \"domain\": {\"size\": [1.0, 1e0]}\n}\n");
}

TEST(edits_and_settings_come_in_and_the_users_words_stay) {
    expect_after(SCENE("\"silk\"", ""), "seed=3", "{\"air\":{\"wind\":[1,0,0]}}",
                 SCENE("\"silk\"", ",\"seed\":3,\"air\":{\"wind\":[1,0,0]}"));
    expect_after(SCENE("\"silk\"", ""), NULL, MATERIAL("{\"preset\":\"denim\"}"), SCENE("\"denim\"", ""));
    expect_after(SCENE("\"silk\"", ""), NULL, MATERIAL("{\"friction\":0.9}"),
                 SCENE("{\"preset\":\"silk\",\"friction\":0.9}", ""));
    expect_after(SCENE("{\"friction\":0.9,\"preset\":\"silk\"}", ""), NULL, MATERIAL("{\"friction\":null}"),
                 SCENE("{\"preset\":\"silk\"}", ""));
    expect_after(SCENE("\"silk\"", ",\"metadata\":{\"b\":1,\"a\":2}"), NULL, "{\"metadata\":{\"b\":null,\"c\":{}}}",
                 SCENE("\"silk\"", ",\"metadata\":{\"a\":2,\"c\":{}}"));
}

#define SHORTEST(material) "{\"domain\":{\"size\":[1,1,1]},\"cloths\":{\"c\":{" SHEET ",\"material\":" material "}}}"

TEST(with_no_source_it_is_what_no_default_or_preset_gives) {
    scene *parsed = cases_accept(SCENE("{\"preset\":\"silk\",\"friction\":0.15}", ""), "domain.size.1=1");
    expect_written(NULL, scene_resolved_json(parsed), SHORTEST("\"silk\""));
    scene_destroy(parsed);
}

TEST(a_stored_scene_gets_the_name_of_the_preset_that_it_ran_with) {
    scene *parsed = cases_accept(SHORTEST("\"cotton\""), NULL);
    char *stored = strdup(scene_resolved_json(parsed));
    memcpy(strstr(stored, "cotton"), (char[]){'r', 'u', 'b', 'b', 'e', 'r'}, strlen("cotton"));
    expect_written(NULL, stored, SHORTEST("\"cotton\""));
    scene_destroy(parsed);
    free(stored);
}

TEST(a_source_that_was_itself_resolved_can_have_its_preset_changed) {
    /* Cotton and silk have some values in common, which must not stay behind as overrides. */
    scene *first = cases_accept(SHORTEST("\"cotton\""), NULL);
    const char *source = scene_resolved_json(first), *settings[] = {NULL, "cloths.c.material.preset=\"silk\""};
    for (int i = 0; i < 2; i++) {
        scene *parsed = cases_accept(source, settings[i]);
        char *written = scene_as_written(source, scene_resolved_json(parsed));
        assert_mentions(written, i ? "\"material\":{\"preset\":\"silk\"}" : "\"material\":{\"preset\":\"cotton\"}");
        free(written);
        scene_destroy(parsed);
    }
    scene_destroy(first);
}

static void expect_round_trip(const char *text) {
    scene *parsed = cases_accept(text, NULL);
    const char *resolved = scene_resolved_json(parsed), *sources[] = {text, NULL};
    if (text != CASES_FULL) expect_written(text, resolved, text); /* that one writes a preset out in full */
    for (size_t i = 0; i < CASES_COUNT(sources); i++) {
        char *written = scene_as_written(sources[i], resolved);
        scene *again = cases_accept(written, NULL);
        assert_string_equal(scene_resolved_json(again), resolved);
        scene_destroy(again);
        free(written);
    }
    scene_destroy(parsed);
}

TEST(every_sample_resolves_to_itself_from_its_written_forms) {
    const char *texts[] = {CASES_TARP, CASES_STRIP, CASES_FULL, CASES_VESSELS};
    for (size_t i = 0; i < CASES_COUNT(texts); i++) expect_round_trip(texts[i]);
    glob_t found;
    assert_int_equal(glob("scenes/*.json", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char *text = workspace_read(found.gl_pathv[i], NULL);
        expect_round_trip(text);
        free(text);
    }
    globfree(&found);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unchanged_scene_is_the_very_text_without_its_mark),
        cmocka_unit_test(edits_and_settings_come_in_and_the_users_words_stay),
        cmocka_unit_test(with_no_source_it_is_what_no_default_or_preset_gives),
        cmocka_unit_test(a_stored_scene_gets_the_name_of_the_preset_that_it_ran_with),
        cmocka_unit_test(a_source_that_was_itself_resolved_can_have_its_preset_changed),
        cmocka_unit_test(every_sample_resolves_to_itself_from_its_written_forms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
