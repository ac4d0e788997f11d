/* Sessions that keep only their scene and latest state. */
#include "scene/edit/edit.h"
#include "session/producer/producer.h"
#include "support/producing.h"
#include "support/sample_sessions.h"

#include <stdlib.h>

static fault why;

static session *rolling(registry *all, const char *text) {
    session *made = NULL;
    session_options options = {.pace = PACE_FAST, .rolling = true, .paused = true};
    assert_int_equal(registry_create(all, sample_scene(text), &options, &made, &why), DRENCH_OK);
    return made;
}

static void it_goes_on_through_restarts_and_forks_as_an_unbroken_run_does(void **state) {
    (void)state;
    registry *all = sample_registry(NULL);
    session *subject = rolling(all, ENDLESS_SCENE), *none = NULL;
    sample_edit(subject, TILT);
    sample_restart(&all, &subject);
    sample_step(subject, NULL, 7);
    sample_edit(subject, "{\"gravity\": [-2, -9]}");
    sample_restart(&all, &subject);
    const session_status status = session_status_of(subject, NULL);
    assert_true(status.state == SESSION_PAUSED && status.frames == 8 && status.edits == 2);
    assert_false(session_manifest(subject)->recorded);

    session *whole = sample_paused(all, ENDLESS_SCENE, true), *asleep = sample_fork(all, subject, SESSION_NEWEST);
    sample_step(whole, TILT, 7);
    sample_step(whole, "{\"gravity\": [-2, -9]}", 9);
    assert_true(sample_same_frame(subject, whole, 7));
    sample_step(subject, NULL, 4);
    session *awake = sample_fork(all, subject, 11);
    assert_int_equal(registry_fork(all, subject, 10, SESSION_NO_CLIENT, &none, &why), DRENCH_INVALID);
    frame *gone = NULL;
    assert_int_equal(session_read_frame(subject, 7, &gone, &why), DRENCH_NOT_FOUND);
    session *const each[] = {subject, asleep, awake};
    for (int i = 0; i < 3; i++) {
        sample_step(each[i], NULL, 17 - session_status_of(each[i], NULL).frames);
        assert_true(sample_same_frame(each[i], whole, 16));
        session_release(each[i]);
    }
    session_release(whole);
    registry_close(all);
}

static drench_status load_wedge(const void *context, const char *name, size_t most, attachment *out, fault *cause) {
    (void)context, (void)name, (void)most, (void)cause;
    out->bytes = workspace_read(workspace_project_path("tests/fixtures/wedge.obj"), &out->size);
    return DRENCH_OK;
}

/* Each edit names another file, and the clock is put on so that a checkpoint is due at every tenth. */
static void what_it_stores_does_not_grow_with_frames_edits_or_files(void **state) {
    (void)state;
    producer making = {0};
    making.current = making.owned = sample_scene(
        "{\"domain\": {\"size\": [1, 1, 1], \"cell\": 0.25}, \"time\": {\"fps\": 1000}, \"fills\": {\"f\": "
        "{\"shape\": {\"type\": \"box\", \"min\": [0, 0, 0], \"max\": [1, 0.5, 1]}}}}");
    const recording_start start = {.scene_json = scene_resolved_json(making.current), .rolling = true};
    assert_int_equal(recording_begin("latest.drench", &start, &making.file, &why), DRENCH_OK);
    assert_int_equal(recorder_start(making.file, &making.writer, &why), DRENCH_OK);
    assert_int_equal(producer_wake(&making, &why), DRENCH_OK);
    int64_t early_bytes = 0;
    for (int edit = 1; edit <= 205; edit++) {
        for (int i = 0; i < 2 && edit <= 100; i++) {
            frame *next = NULL;
            assert_int_equal(producing_next(&making, &next, &why), DRENCH_OK);
            frame_release(next);
        }
        char patch[128];
        snprintf(patch, sizeof patch,
                 "{\"probes\":{\"p\":{\"type\":\"volume\",\"shape\":{\"type\":\"mesh\",\"file\":\"%d.obj\"}}}}", edit);
        scene *next = NULL;
        scene_report report = {0};
        assert_int_equal(
            scene_edit(making.current, patch, strlen(patch), &(scene_files){.load = load_wedge}, &next, &report),
            DRENCH_OK);
        scene_report_clear(&report);
        if (edit % 10 == 0) making.checkpoint_time -= 60;
        assert_int_equal(producer_make_edit(&making, next, &why), DRENCH_OK);
        assert_int_equal(producer_queue_edit(&making, patch, &why), DRENCH_OK);
        assert_int_equal(producer_checkpoint_if_due(&making, &why), DRENCH_OK);
        assert_int_equal(producer_flush(&making, &why), DRENCH_OK);
        if (edit == 30) early_bytes = recording_progress_of(making.file).bytes;
    }
    assert_true(recording_progress_of(making.file).bytes < early_bytes * 5 / 4);
    recorder_destroy(making.writer);
    recording_close(making.file);
    producer_clear(&making);
    assert_string_equal(
        workspace_sql("latest.drench",
                      "SELECT (SELECT count(*) FROM edits) || ' ' || (SELECT count(*) FROM files) || ' ' "
                      "|| count(*) || ' ' || (SELECT group_concat(frame) FROM frames) FROM checkpoints"),
        "6 6 1 199");

    assert_int_equal(recording_open("latest.drench", RECORDING_READ, &making.file, &why), DRENCH_INVALID);
    assert_mentions(why.message, "only the latest state");
    assert_int_equal(recording_open_rolling("latest.drench", RECORDING_READ, &making.file, &why), DRENCH_OK);
    assert_int_equal(producer_wake(&making, &why), DRENCH_OK);
    assert_true(making.frames == 200 && making.edits == 205);
    assert_mentions(scene_resolved_json(making.current), "205.obj");
    recording_close(making.file);
    producer_clear(&making);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(it_goes_on_through_restarts_and_forks_as_an_unbroken_run_does),
        workspace_test(what_it_stores_does_not_grow_with_frames_edits_or_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
