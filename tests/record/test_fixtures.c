/* Recordings by released versions of the program. They must open whole for ever: never make them again. */
#include "record/recording/stats_csv.h"
#include "scene/scene.h"
#include "support/sample_frames.h"
#include "support/tensor_view.h"
#include "support/workspace.h"

#include <stdlib.h>

static const char COPY[] = "copy.drench";

static fault why;

static void assert_version_1_scene(const char *text) {
    scene *parsed = NULL;
    scene_report report = {0};
    assert_int_equal(scene_parse(text, strlen(text), NULL, 0, &parsed, &report), DRENCH_OK);
    assert_string_equal(scene_name(parsed), "Block on a strip");
    assert_int_equal(scene_last_frame(parsed), 2);
    assert_int_equal(scene_definition(parsed)->cloth_count, 1);
    scene_report_clear(&report);
    scene_destroy(parsed);
}

/* A block of 128 particles falls freely, at 10 frames a second, above a strip of 7 vertices. */
static void assert_version_1_frame(recording *file, int number) {
    static const uint64_t HASHES[] = {0x5b6da445cb91c517, 0xcef5d5b264c80bb9, 0x3c5b1cd05f6d4dbe};
    frame *stored = NULL;
    assert_int_equal(recording_read_frame(file, number, &stored, &why), DRENCH_OK);
    assert_int_equal(workspace_hash(WORKSPACE_HASH_START, frame_bytes(stored), frame_size(stored)), HASHES[number]);
    tensor_view view = tensor_view_of(frame_bytes(stored), frame_size(stored));
    assert_string_equal(tensor_view_metadata(&view, "stats"), frame_stats(stored));
    const float *velocity = tensor_view_data(&view, "liquid.velocity", "F32", 128, 3);
    for (int i = 0; i < 128; i++) assert_float_equal(velocity[3 * i + 1], -0.981f * number, 0.005);
    const float *band = tensor_view_data(&view, "cloths.band.position", "F32", 2 * 7, 3);
    assert_true(band[0] == 0.125f && band[1] == 0.25f);
    cJSON_Delete(view.header);
    frame_release(stored);
}

static void assert_version_1(recording_access access) {
    recording *file = NULL;
    assert_int_equal(recording_open(COPY, access, &file, &why), DRENCH_OK);
    char *release = NULL;
    assert_int_equal(recording_read_first_release(file, &release, &why), DRENCH_OK);
    assert_string_equal(release, "0.1.0");
    free(release);
    assert_int_equal(recording_progress_of(file).inherited, 3);
    if (access == RECORDING_WRITE) assert_int_equal(recording_set_paused(file, false, &why), DRENCH_OK);
    assert_version_1_scene(sample_scene_of(file));
    assert_int_equal(recording_progress_of(file).state, RECORDING_FINISHED);
    assert_int_equal(recording_progress_of(file).frames, 3);
    for (int number = 0; number < 3; number++) assert_version_1_frame(file, number);
    char table[2048] = "";
    FILE *out = fmemopen(table, sizeof table, "w");
    assert_int_equal(stats_csv_write(file, out, &why), DRENCH_OK);
    fclose(out);
    assert_mentions(table, "\n2,0.2,128,0.0009765625,0.125,0,0.125,0,0,");
    recording_close(file);
}

static void version_1_is_read_whole_and_unchanged_then_opens_for_writing(void **state) {
    (void)state;
    workspace_copy(workspace_project_path("tests/fixtures/recording_v1.drench"), COPY);
    uint64_t before = workspace_fingerprint(COPY);
    assert_version_1(RECORDING_READ);
    assert_int_equal(workspace_fingerprint(COPY), before);
    assert_version_1(RECORDING_WRITE);
    assert_string_equal(workspace_sql(COPY, "PRAGMA user_version"), "3");
    assert_string_equal(workspace_sql(COPY, "SELECT first || ' ' || release FROM releases"), "0 0.1.0");
    assert_string_equal(workspace_sql(COPY, "SELECT paused + (SELECT count(*) FROM edits) FROM course"), "0");
    assert_version_1(RECORDING_READ);
}

static void version_1_gives_back_the_files_of_its_scene(void **state) {
    (void)state;
    workspace_copy(workspace_project_path("tests/fixtures/recording_v1_mesh.drench"), COPY);
    size_t size = 0;
    char *wanted = workspace_read(workspace_project_path("tests/fixtures/wedge.obj"), &size);
    recording *file = NULL;
    attachment stored = {0};
    assert_int_equal(recording_open(COPY, RECORDING_READ, &file, &why), DRENCH_OK);
    assert_int_equal(recording_read_file(file, "other.obj", size, &stored, &why), DRENCH_NOT_FOUND);
    assert_int_equal(recording_read_file(file, "wedge.obj", size - 1, &stored, &why), DRENCH_INVALID);
    assert_int_equal(recording_read_file(file, "wedge.obj", size, &stored, &why), DRENCH_OK);
    assert_int_equal(stored.size, size);
    assert_memory_equal(stored.bytes, wanted, size);
    recording_close(file);
    free(stored.bytes);
    free(wanted);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(version_1_is_read_whole_and_unchanged_then_opens_for_writing),
        workspace_test(version_1_gives_back_the_files_of_its_scene),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
