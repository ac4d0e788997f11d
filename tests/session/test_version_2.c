/* A data folder and a recording of version 2, which stand for users' data and must never be made again. A block of 16
 * particles falls for 10 frames of 5 ms, is pulled sideways at 2 m/s² for 16 more, and is left paused with no gravity.
 */
#include "record/folder.h"
#include "support/sample_sessions.h"
#include "support/tensor_view.h"

#include <stdlib.h>

#define ID "94abd1a4358e"

static fault why;

static session *open_fixture(registry **all) {
    assert_int_equal(folder_create("data/sessions/" ID, &why), DRENCH_OK);
    workspace_copy(workspace_project_path("tests/session/data-v2/drench-data.json"), "data/drench-data.json");
    workspace_copy(workspace_project_path("tests/session/data-v2/sessions/" ID "/session.json"),
                   "data/sessions/" ID "/session.json");
    workspace_copy(workspace_project_path("tests/fixtures/recording_v2.drench"), sample_recording_path(ID));
    *all = sample_registry(NULL);
    session *subject = registry_find(*all, ID);
    assert_non_null(subject);
    return subject;
}

static void assert_velocity(session *subject, int number) {
    frame *found = NULL;
    assert_int_equal(session_read_frame(subject, number, &found, &why), DRENCH_OK);
    tensor_view view = tensor_view_of(frame_bytes(found), frame_size(found));
    const float *velocity = tensor_view_data(&view, "liquid.velocity", "F32", 16, 3);
    float mean[2] = {0};
    for (int i = 0; i < 16 * 2; i++) mean[i % 2] += velocity[3 * (i / 2) + i % 2] / 16;
    int falling = number < 10 ? number : 10;
    assert_float_equal(mean[0], 2 * 0.005f * (float)(number - falling), 0.002);
    assert_float_equal(mean[1], -9.81f * 0.005f * (float)falling, 0.002);
    cJSON_Delete(view.header);
    frame_release(found);
}

static void it_opens_whole_and_unchanged(void **state) {
    (void)state;
    registry *all = NULL;
    session *subject = open_fixture(&all);
    assert_string_equal(session_manifest(subject)->embed_key, "2d1f4d2ef5b92aa79a2017d1bb572ecc");
    session_status status = session_status_of(subject, NULL);
    assert_true(status.frames == 27 && status.edits == 2);
    assert_mentions(status.error, "fork it at frame 24");
    for (int number = 0; number <= 26; number++) assert_velocity(subject, number);
    char *text = NULL;
    assert_int_equal(session_read_scene(subject, &text, &why), DRENCH_OK);
    assert_mentions(text, "\"gravity\":[0,0]");
    free(text);
    recording *file = NULL;
    recording_edit edit;
    assert_int_equal(session_open_recording(subject, &file, &why), DRENCH_OK);
    assert_true(recording_progress_of(file).paused);
    assert_int_equal(recording_read_edit(file, 1, &edit, &why), DRENCH_OK);
    assert_int_equal(edit.frame, 10);
    assert_string_equal(edit.patch, "{\"gravity\":[2,0]}");
    free(edit.patch);
    session_close_recording(subject);
    session_release(subject);
    registry_close(all);
    assert_true(
        workspace_same(workspace_project_path("tests/fixtures/recording_v2.drench"), sample_recording_path(ID)));
}

static void its_checkpoint_can_be_forked_and_carried_on(void **state) {
    (void)state;
    registry *all = NULL;
    session *subject = open_fixture(&all), *fork = sample_fork(all, subject, 24);
    sample_step(fork, NULL, 6);
    assert_velocity(fork, 30);
    session_release(fork);
    session_release(subject);
    registry_close(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(it_opens_whole_and_unchanged),
        workspace_test(its_checkpoint_can_be_forked_and_carried_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
