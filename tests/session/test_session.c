/* One session's run, its frames and its end. */
#include "base/clock.h"
#include "support/sample_frames.h"
#include "support/sample_sessions.h"

#include <signal.h>
#include <stdlib.h>

static drench_status try_frame(session *subject, int64_t number) {
    frame *found = NULL;
    fault why;
    drench_status status = session_read_frame(subject, number, &found, &why);
    if (status == DRENCH_OK && number != SESSION_NEWEST) assert_int_equal(frame_number(found), number);
    frame_release(found);
    return status;
}

static void a_recorded_session_keeps_every_frame(void **state) {
    (void)state;
    registry *all = sample_registry(NULL);
    session *subject = sample_session(all, SHORT_SCENE, PACE_FAST, true);
    session_status outcome = sample_outcome(subject);
    assert_int_equal(outcome.state, SESSION_FINISHED);
    assert_int_equal(outcome.frames, 11);
    for (int number = 0; number <= 10; number++) assert_int_equal(try_frame(subject, number), DRENCH_OK);
    assert_int_equal(try_frame(subject, 11), DRENCH_NOT_FOUND);
    session_release(subject);
    registry_close(all);
}

static void an_unrecorded_session_keeps_its_last_frame_and_no_file(void **state) {
    (void)state;
    registry *all = sample_registry(NULL);
    session *subject = sample_session(all, SHORT_SCENE, PACE_FAST, false);
    assert_int_equal(sample_outcome(subject).state, SESSION_FINISHED);
    assert_int_equal(try_frame(subject, 10), DRENCH_OK);
    assert_int_equal(try_frame(subject, SESSION_NEWEST), DRENCH_OK);
    assert_int_equal(try_frame(subject, 9), DRENCH_NOT_FOUND);
    assert_int_equal(workspace_count("data/sessions"), 0);
    session_release(subject);
    registry_close(all);
}

static void real_time_is_never_early_and_changes_no_byte(void **state) {
    (void)state;
    registry *all = sample_registry(NULL);
    double began = clock_seconds();
    session *paced = sample_session(all, SHORT_SCENE, PACE_REALTIME, false);
    sample_outcome(paced);
    assert_true(clock_seconds() - began >= 0.1);
    session *fast = sample_session(all, SHORT_SCENE, PACE_FAST, true);
    sample_outcome(fast);
    assert_true(sample_same_frame(paced, fast, 10));
    session_release(paced);
    session_release(fast);
    registry_close(all);
}

static void a_finished_session_holds_no_thread_file_or_frame(void **state) {
    (void)state;
    registry *all = sample_registry(NULL);
    int threads = workspace_count("/proc/self/task"), files = workspace_count("/proc/self/fd");
    session *subject = sample_session(all, SHORT_SCENE, PACE_FAST, true);
    sample_outcome(subject);
    assert_int_equal(try_frame(subject, 3), DRENCH_OK);
    frame *newest = NULL;
    session_status_of(subject, &newest);
    assert_null(newest);
    assert_int_equal(workspace_count("/proc/self/fd"), files);
    eventually(workspace_count("/proc/self/task") <= threads);
    session_release(subject);
    registry_close(all);
}

static void count_change(void *count) { atomic_fetch_add((atomic_int *)count, 1); }

static void deleting_wakes_a_sleeping_run_tells_watchers_and_frees_the_disk(void **state) {
    (void)state;
    registry *all = sample_registry(NULL);
    session *subject = sample_session(all, SLOW_SCENE, PACE_REALTIME, true);
    session_await_frame(subject, 0, SESSION_NO_CLIENT);
    atomic_int changes = 0;
    session_watcher watcher = {.changed = count_change, .context = &changes};
    session_watch(subject, &watcher);
    fault why;
    assert_int_equal(registry_delete(all, subject, &why), DRENCH_OK);
    assert_true(changes > 0);
    session_unwatch(subject, &watcher);
    assert_int_equal(session_status_of(subject, NULL).state, SESSION_DELETED);
    assert_int_equal(workspace_count("data/sessions"), 0);
    assert_null(registry_find(all, session_manifest(subject)->id));
    assert_int_equal(try_frame(subject, 0), DRENCH_NOT_FOUND);
    assert_int_equal(registry_delete(all, subject, &why), DRENCH_NOT_FOUND);
    session_release(subject);
    registry_close(all);
}

static void a_run_that_was_stopped_carries_on_to_the_same_bytes(void **state) {
    (void)state;
    registry *all = sample_registry(NULL);
    session *broken = sample_session(all, ENDLESS_SCENE, PACE_REALTIME, true);
    session_await_frame(broken, 5, SESSION_NO_CLIENT);
    sample_restart(&all, &broken);
    int64_t stored = session_status_of(broken, NULL).frames;
    assert_true(stored > 5);
    session *whole = sample_session(all, ENDLESS_SCENE, PACE_FAST, true);
    session_await_frame(broken, stored + 5, SESSION_NO_CLIENT);
    session_await_frame(whole, stored + 5, SESSION_NO_CLIENT);
    for (int64_t number = 0; number <= stored + 5; number++) assert_true(sample_same_frame(broken, whole, number));
    session_release(broken);
    session_release(whole);
    registry_close(all);
}

static void a_full_disk_fails_the_session_until_the_next_start(void **state) {
    (void)state;
    signal(SIGXFSZ, SIG_IGN);
    registry *all = sample_registry(NULL);
    sample_disk_limit(128 << 10);
    session *subject = sample_session(all, SAMPLE_SCENE("{\"duration\": 0.3, \"fps\": 1000}"), PACE_FAST, true);
    session_status outcome = sample_outcome(subject);
    sample_disk_limit(0);
    assert_int_equal(outcome.state, SESSION_FAILED);
    assert_mentions(outcome.error, "recording.drench");
    assert_true(outcome.frames < 301);
    for (int64_t number = 0; number < outcome.frames; number++) assert_int_equal(try_frame(subject, number), DRENCH_OK);
    sample_restart(&all, &subject);
    outcome = sample_outcome(subject);
    assert_int_equal(outcome.state, SESSION_FINISHED);
    assert_int_equal(outcome.frames, 301);
    session_release(subject);
    registry_close(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(a_recorded_session_keeps_every_frame),
        workspace_test(an_unrecorded_session_keeps_its_last_frame_and_no_file),
        workspace_test(real_time_is_never_early_and_changes_no_byte),
        workspace_test(a_finished_session_holds_no_thread_file_or_frame),
        workspace_test(deleting_wakes_a_sleeping_run_tells_watchers_and_frees_the_disk),
        workspace_test(a_run_that_was_stopped_carries_on_to_the_same_bytes),
        workspace_test(a_full_disk_fails_the_session_until_the_next_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
