/* Edits that name a mesh file which has changed since the run first met it. */
#include "scene/edit/edit.h"
#include "scene/host/files.h"
#include "support/expect.h"
#include "support/scene_cases.h"

#include <stdlib.h>
#include <string.h>

#define TETRAHEDRON(side) \
    "v 0 0 0\nv " side " 0 0\nv 0 " side " 0\nv 0 0 " side "\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
#define FILES(text)                                \
    (&(const scene_files){.load = held_files_load, \
                          .context = &(held_files){&(attachment){"m.obj", text, sizeof(text) - 1}, 1}})
#define SMALL FILES(TETRAHEDRON("0.25"))
#define LARGE FILES(TETRAHEDRON("0.5"))
#define NO_FILES (&(const scene_files){.load = held_files_load, .context = &(held_files){0}})

#define MESH "{\"shape\":{\"type\":\"mesh\",\"file\":\"m.obj\"}}"
#define SCENE(more) "{\"domain\":{\"size\":[1,1,1],\"cell\":0.1}" more "}"
#define SINK(name) "\"sinks\":{\"" name "\":" MESH "}"

static scene *started(const char *text) {
    scene *parsed;
    scene_report report = {0};
    assert_int_equal(scene_parse_with(text, strlen(text), NULL, 0, SMALL, &parsed, &report), DRENCH_OK);
    scene_report_clear(&report);
    return parsed;
}

/* Destroys the scene that it edits. */
static scene *edited(scene *current, const char *patch, const scene_files *present, const scene_files *recorded) {
    scene *next;
    scene_report report = {0};
    if (scene_edit_recorded(current, patch, strlen(patch), present, recorded, &next, &report) != DRENCH_OK)
        fail_msg("%s: %s", report.errors[0].pointer, report.errors[0].detail);
    assert_int_equal(report.warning_count, 0);
    scene_report_clear(&report);
    scene_destroy(current);
    return next;
}

static double side_of(const volume *shape) { return mesh_given(shape->mesh)->vertices[3]; }

static double sink_side(const scene *parsed, int index) {
    return side_of(&scene_definition(parsed)->liquid.sinks[index].shape);
}

TEST(a_named_file_has_its_new_bytes_and_other_shapes_keep_the_old) {
    scene *now = edited(started(SCENE("," SINK("a"))), "{" SINK("b") "}", LARGE, NULL);
    assert_true(sink_side(now, 0) == 0.25 && sink_side(now, 1) == 0.5);
    now = edited(now, "{\"gravity\":[0,0,0]}", FILES(TETRAHEDRON("0.75")), NULL);
    assert_true(sink_side(now, 0) == 0.25 && sink_side(now, 1) == 0.5);
    now = edited(now, "{\"sinks\":{\"a\":{\"shape\":{\"file\":\"m.obj\"}}}}", LARGE, NULL);
    assert_true(sink_side(now, 0) == 0.5 && sink_side(now, 1) == 0.5);
    int count = 0;
    scene_attachments(now, &count);
    assert_int_equal(count, 1);
    scene_destroy(now);
}

TEST(an_unchanged_or_deleted_file_keeps_its_name_and_bytes) {
    scene *now = edited(started(SCENE("," SINK("a"))), "{ " SINK("b") " }", SMALL, NULL);
    assert_string_equal(scene_applied_patch(now), "{" SINK("b") "}");
    now = edited(now, "{" SINK("c") "}", NO_FILES, NULL);
    assert_true(sink_side(now, 2) == 0.25);
    scene_destroy(now);
}

TEST(a_replay_meets_the_bytes_that_the_run_met) {
    /* Only the recording still has the old bytes. */
    scene *first = started(SCENE("")), *again;
    scene *next = edited(started(SCENE("")), "{" SINK("a") "}", LARGE, SMALL);
    assert_true(sink_side(next, 0) == 0.5);
    int count = 0;
    attachment recorded[] = {*((const held_files *)SMALL->context)->at, *scene_attachments(next, &count)};
    assert_string_not_equal(recorded[1].name, "m.obj");
    const scene_files files = {.load = held_files_load, .context = &(held_files){recorded, 2}};
    scene_report report = {0};
    assert_int_equal(scene_replay_edit(first, scene_applied_patch(next), &files, NULL, &again, &report), DRENCH_OK);
    assert_true(scene_continues(next, again));

    char *written = scene_as_written(scene_source_json(next), scene_resolved_json(next));
    assert_string_equal(written, SCENE("," SINK("a")));
    free(written);
    scene_report_clear(&report);
    scene_destroy(first);
    scene_destroy(next);
    scene_destroy(again);
}

TEST(a_shape_that_cannot_change_says_that_it_keeps_its_mesh) {
    const char *text = SCENE(",\"obstacles\":{\"o\":" MESH "}");
    scene *first = started(text), *next;
    scene_report report = {0};
    assert_int_equal(scene_edit(first, text, strlen(text), LARGE, &next, &report), DRENCH_OK);
    assert_true(side_of(&scene_definition(next)->obstacles->shape) == 0.25);
    assert_int_equal(report.warning_count, 1);
    assert_string_equal(report.warnings[0].pointer, "/obstacles/o/shape/file");
    scene_report_clear(&report);
    scene_destroy(first);
    scene_destroy(next);
}

TEST(new_bytes_that_are_no_mesh_are_refused) {
    scene *first = started(SCENE("," SINK("a"))), *next;
    const char *patch = "{" SINK("a") "}";
    scene_report report = {0};
    assert_int_equal(scene_edit(first, patch, strlen(patch), FILES("<html>"), &next, &report), DRENCH_INVALID);
    assert_string_equal(report.errors[0].pointer, "/sinks/a/shape/file");
    scene_report_clear(&report);
    scene_destroy(first);
}

TEST(a_coordinate_that_0_4_0_misread_is_refused_only_in_a_file_that_is_new) {
    const scene_files *flawed = FILES(TETRAHEDRON("0.25") "v 0 0 -1.#IND\nf 1 2 5\n");
    static const char TEXT[] = SCENE(",\"obstacles\":{\"o\":" MESH "}"), PATCH[] = "{" SINK("a") "}";
    scene *stored = NULL, *next = NULL, *bare = started(SCENE(""));
    scene_report report = {0};
    assert_int_equal(scene_parse_with(TEXT, strlen(TEXT), NULL, 0, flawed, &next, &report), DRENCH_INVALID);
    assert_non_null(strstr(report.errors[0].detail, "\"-1.#IND\" is not a number"));
    assert_int_equal(scene_edit(bare, PATCH, strlen(PATCH), flawed, &next, &report), DRENCH_INVALID);
    assert_non_null(strstr(report.errors[0].detail, "\"-1.#IND\" is not a number"));

    assert_int_equal(scene_parse_edited(TEXT, strlen(TEXT), flawed, &stored, &report), DRENCH_OK);
    assert_true(mesh_given(scene_definition(stored)->obstacles[0].shape.mesh)->vertices[14] == -1);
    scene_destroy(stored);
    static const char WITH_SINK[] = SCENE("," SINK("a"));
    const scene_files *closed = FILES("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1.#INF\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    assert_int_equal(scene_parse_accepted(WITH_SINK, strlen(WITH_SINK), NULL, 0, closed, &stored, &report), DRENCH_OK);
    scene_destroy(edited(stored, "{\"gravity\":[0,0,0]}", NO_FILES, NULL));
    assert_int_equal(scene_replay_edit(bare, PATCH, closed, NULL, &next, &report), DRENCH_OK);
    scene_destroy(next);
    scene_destroy(bare);
    scene_report_clear(&report);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_coordinate_that_0_4_0_misread_is_refused_only_in_a_file_that_is_new),
        cmocka_unit_test(a_named_file_has_its_new_bytes_and_other_shapes_keep_the_old),
        cmocka_unit_test(an_unchanged_or_deleted_file_keeps_its_name_and_bytes),
        cmocka_unit_test(a_replay_meets_the_bytes_that_the_run_met),
        cmocka_unit_test(a_shape_that_cannot_change_says_that_it_keeps_its_mesh),
        cmocka_unit_test(new_bytes_that_are_no_mesh_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
