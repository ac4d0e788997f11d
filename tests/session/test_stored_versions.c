/* Data folders and recordings of versions 2 and 3, which stand for users' data and must never be made again.
 *
 * In most, a block of 16 particles falls for 10 frames of 5 ms, is pulled sideways at 2 m/s² for 16 more, and is left
 * paused with no gravity. In one, a tap runs on a towel at 0.02 m²/s for 27 frames of 1/30 s, and at twice that for 6.
 */
#include "base/format/json_parse.h"
#include "record/disk/folder.h"
#include "support/sample_sessions.h"
#include "support/tensor_view.h"

#include <drench/version.h>
#include <stdlib.h>

typedef struct {
    const char *folder, *id;
    const char *recording; /* NULL if it is in the folder */
    const char *name;      /* of that file there */
    const char *embed_key, *release;
} fixture;

static const fixture BLOCKS[] = {
    {"data-v2", "94abd1a4358e", "recording_v2.drench", "recording.drench", "2d1f4d2ef5b92aa79a2017d1bb572ecc", "0.2.9"},
    {"data-v3", "7c39e9db560b", "recording_v3.drench", "recording.drench", "57a3c10cb187b2c21e3c2a491dc945ae", "0.4.9"},
    {"data-v3", "711e2e26ceab", NULL, "latest.drench", "dd08f323eb6480a2aae0333d8ee916be", "0.4.9"},
};

static const fixture TOWEL = {"data-v2", "c01e78e18cce", NULL, "recording.drench", NULL, "0.4.0"};

static fault why;
static char original[PATH_MAX], copy[PATH_MAX]; /* of the recording */

static session *open_fixture(const fixture *stored, registry **all) {
    char folder[128], from[PATH_MAX], to[PATH_MAX];
    if (workspace_has("data")) assert_int_equal(folder_remove("data", &why), DRENCH_OK);
    snprintf(folder, sizeof folder, "data/sessions/%s", stored->id);
    assert_int_equal(folder_create(folder, &why), DRENCH_OK);
    snprintf(from, sizeof from, "tests/session/%s/drench-data.json", stored->folder);
    workspace_copy(workspace_project_path(from), "data/drench-data.json");
    snprintf(from, sizeof from, "tests/session/%s/sessions/%s/session.json", stored->folder, stored->id);
    snprintf(to, sizeof to, "%s/session.json", folder);
    workspace_copy(workspace_project_path(from), to);
    if (stored->recording)
        snprintf(from, sizeof from, "tests/fixtures/%s", stored->recording);
    else
        snprintf(from, sizeof from, "tests/session/%s/sessions/%s/%s", stored->folder, stored->id, stored->name);
    snprintf(original, sizeof original, "%s", workspace_project_path(from));
    snprintf(copy, sizeof copy, "%s/%s", folder, stored->name);
    workspace_copy(original, copy);
    *all = sample_registry(NULL);
    session *subject = registry_find(*all, stored->id);
    assert_non_null(subject);
    return subject;
}

static void assert_made_by(const fixture *stored, int first_own) {
    char wanted[64];
    snprintf(wanted, sizeof wanted, "0 %s,%d %s", stored->release, first_own, DRENCH_VERSION);
    assert_string_equal(workspace_sql(copy, "SELECT group_concat(first || ' ' || release) FROM releases"), wanted);
}

static void assert_velocity(session *subject, int number) {
    frame *found = NULL;
    assert_int_equal(session_read_frame(subject, number, &found, &why), DRENCH_OK);
    tensor_view view = tensor_view_of(frame_bytes(found), frame_size(found));
    const float *velocity = tensor_view_data(&view, "liquid.velocity", "F32", 16, 3);
    float mean[2] = {0};
    for (int i = 0; i < 16 * 2; i++) mean[i % 2] += velocity[3 * (i / 2) + i % 2] / 16;
    int falling = number < 10 ? number : 10, pulled = (number < 26 ? number : 26) - falling;
    assert_float_equal(mean[0], 2 * 0.005f * (float)pulled, 0.002);
    assert_float_equal(mean[1], -9.81f * 0.005f * (float)falling, 0.002);
    cJSON_Delete(view.header);
    frame_release(found);
}

static void assert_first_edit(session *subject) {
    recording *file = NULL;
    recording_edit edit;
    assert_int_equal(session_open_recording(subject, &file, &why), DRENCH_OK);
    assert_int_equal(recording_read_edit(file, 1, &edit, &why), DRENCH_OK);
    assert_int_equal(edit.frame, 10);
    assert_string_equal(edit.patch, "{\"gravity\":[2,0]}");
    free(edit.patch);
    session_close_recording(subject);
}

static void each_opens_whole_and_unchanged(void **state) {
    (void)state;
    for (const fixture *stored = BLOCKS; stored < BLOCKS + sizeof BLOCKS / sizeof *BLOCKS; stored++) {
        registry *all = NULL;
        session *subject = open_fixture(stored, &all);
        const manifest *about = session_manifest(subject);
        assert_string_equal(about->embed_key, stored->embed_key);
        session_status status = session_status_of(subject, NULL);
        assert_true(status.state == SESSION_PAUSED && status.frames == 27 && status.edits == 2);
        for (int number = about->recorded ? 0 : 26; number <= 26; number++) assert_velocity(subject, number);
        char *text = NULL;
        assert_int_equal(session_read_written_scene(subject, &text, &why), DRENCH_OK);
        assert_mentions(text, "\"gravity\":[0,0]");
        free(text);
        if (about->recorded) assert_first_edit(subject);
        session_release(subject);
        registry_close(all);
        assert_true(workspace_same(original, copy));
    }
}

static void each_can_be_forked_and_carried_on(void **state) {
    (void)state;
    for (const fixture *stored = BLOCKS; stored < BLOCKS + sizeof BLOCKS / sizeof *BLOCKS; stored++) {
        registry *all = NULL;
        session *subject = open_fixture(stored, &all);
        const bool recorded = session_manifest(subject)->recorded;
        for (int number = recorded ? 5 : 26; number <= 26; number += 7) {
            session *fork = sample_fork(all, subject, number);
            sample_step(fork, NULL, 1);
            assert_velocity(fork, number + 1);
            session_release(fork);
        }
        sample_step(subject, NULL, 4);
        for (int number = recorded ? 0 : 30; number <= 30; number++) assert_velocity(subject, number);
        session_release(subject);
        registry_close(all);
        assert_made_by(stored, 27);
    }
}

static void a_wet_run_with_an_edit_after_its_checkpoint_is_finished(void **state) {
    (void)state;
    registry *all = NULL;
    session *subject = open_fixture(&TOWEL, &all);
    sample_resume(subject);
    assert_int_equal(sample_outcome(subject).state, SESSION_FINISHED);
    char *text = NULL;
    assert_int_equal(session_read_stats(subject, 45, &text, &why), DRENCH_OK);
    cJSON *stats = json_parse(text);
    const cJSON *liquid = cJSON_GetObjectItem(stats, "liquid");
    assert_float_equal(cJSON_GetObjectItem(liquid, "emitted")->valuedouble, 0.02 * 0.9 + 0.04 * 0.6, 1e-6);
    assert_float_equal(cJSON_GetObjectItem(liquid, "absorbed")->valuedouble, 0.0008, 0.00041);
    assert_made_by(&TOWEL, 34);
    cJSON_Delete(stats);
    free(text);
    session_release(subject);
    registry_close(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(each_opens_whole_and_unchanged),
        workspace_test(each_can_be_forked_and_carried_on),
        workspace_test(a_wet_run_with_an_edit_after_its_checkpoint_is_finished),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
