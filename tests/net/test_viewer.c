/* Which messages a viewer gets. The test stands in for the run, so it decides exactly when each frame comes. */
#include "net/stream/viewer.h"
#include "record/recording/recording_internal.h"
#include "session/session_internal.h"
#include "support/sample_frames.h"
#include "support/sample_sessions.h"

enum { FRAME_BYTES = 64 };

static session *subject;
static recording *file;
static frame_reader *reader;
static viewer *watching;
static atomic_bool changed;

static void note_change(void *unused) {
    (void)unused;
    atomic_store(&changed, true);
}

static void begin_session(bool recorded) {
    fault why;
    if (recorded) file = sample_recording("run.drench", 0, FRAME_BYTES);
    subject = session_create(&(manifest){.recorded = recorded, .fps = 1, .last_frame = -1}, NULL, "run.drench");
    subject->status.state = SESSION_RUNNING;
    if (!recorded) {
        subject->scene_json = strdup("{}");
        subject->meshes_json = strdup("{}");
    }
    assert_int_equal(frame_reader_start(&reader, &why), DRENCH_OK);
}

static int end_session(void **state) {
    viewer_destroy(watching);
    frame_reader_destroy(reader);
    session_release(subject);
    recording_close(file);
    file = NULL;
    return workspace_leave(state);
}

static void run_until(int64_t last) {
    for (int64_t number = session_status_of(subject, NULL).frames; number <= last; number++) {
        frame *next = sample_frame(number, FRAME_BYTES);
        fault why;
        if (file) assert_int_equal(sample_append(file, next, &why), DRENCH_OK);
        assert_int_equal(session_publish(subject, next, &(fault){0}), DRENCH_OK);
        frame_release(next);
    }
}

static void conclude(session_state state, const char *error) {
    session_status outcome = {.state = state, .frames = session_status_of(subject, NULL).frames};
    snprintf(outcome.error, sizeof outcome.error, "%s", error);
    session_publish_status(subject, &outcome);
}

/* Asks again only when told of a change, as the hub does. */
static viewer_message await_message(viewer_message_kind kind) {
    for (;;) {
        atomic_store(&changed, false);
        viewer_message message = viewer_next(watching);
        if (message.kind != VIEWER_WAIT) {
            assert_int_equal(message.kind, kind);
            return message;
        }
        eventually(atomic_load(&changed));
    }
}

static void expect_event(const char *text) { assert_string_equal(await_message(VIEWER_EVENT).bytes, text); }

static void expect_frame(int64_t number) {
    viewer_message message = await_message(VIEWER_FRAME);
    frame *expected = sample_frame(number, FRAME_BYTES);
    assert_int_equal(message.size, FRAME_BYTES);
    assert_memory_equal(message.bytes, frame_bytes(expected), FRAME_BYTES);
    frame_release(expected);
}

static void expect_nothing(void) { assert_int_equal(viewer_next(watching).kind, VIEWER_WAIT); }

static void watch(int64_t from, bool every_frame) {
    fault why;
    viewer_options options = {from, every_frame, .root = "http://localhost/"};
    assert_int_equal(viewer_create(subject, &options, &watching, &why), DRENCH_OK);
    viewer_start(watching, reader, note_change, NULL);
    const char *hello = await_message(VIEWER_EVENT).bytes;
    assert_mentions(hello, "\"type\":\"hello\"");
}

static void latest_skips_to_the_newest_and_includes_the_last(void **state) {
    (void)state;
    begin_session(false);
    run_until(3);
    watch(SESSION_NEWEST, false);
    expect_frame(3);
    expect_nothing();
    run_until(9);
    expect_frame(9);
    run_until(12);
    conclude(SESSION_FINISHED, "");
    expect_event("{\"type\":\"state\",\"state\":\"finished\",\"frame\":12}");
    expect_frame(12);
    expect_event("{\"type\":\"end\",\"state\":\"finished\",\"frame\":12}");
    await_message(VIEWER_DONE);
}

static void latest_starts_at_the_frame_asked_for(void **state) {
    (void)state;
    begin_session(true);
    run_until(6);
    watch(2, false);
    expect_frame(2);
    expect_frame(6);
}

static void all_skips_nothing_from_the_current_frame(void **state) {
    (void)state;
    begin_session(true);
    run_until(2);
    watch(SESSION_NEWEST, true);
    run_until(6);
    for (int number = 2; number <= 6; number++) expect_frame(number);
    expect_nothing();
}

static void a_frame_to_come_is_waited_for(void **state) {
    (void)state;
    begin_session(true);
    run_until(0);
    watch(4, true);
    run_until(3);
    expect_nothing();
    run_until(5);
    expect_frame(4);
}

static void a_failure_ends_the_stream_with_its_cause_as_utf8(void **state) {
    (void)state;
    begin_session(false);
    run_until(0);
    watch(5, false);
    conclude(SESSION_FAILED, "b\xC3\xA2"
                             "che \xE9 \xE2\x82");
    await_message(VIEWER_EVENT);
    expect_event("{\"type\":\"end\",\"state\":\"failed\",\"error\":\"b\xC3\xA2"
                 "che ? ??\",\"frame\":0}");
}

static void deleting_ends_the_stream_of_a_viewer_that_is_behind(void **state) {
    (void)state;
    begin_session(true);
    run_until(5);
    watch(0, true);
    viewer_next(watching); /* frame 0 is on order, or has just come */
    conclude(SESSION_DELETED, "");
    archive_seal(subject->stored);
    await_message(VIEWER_EVENT);
    expect_event("{\"type\":\"end\",\"state\":\"deleted\",\"frame\":5}");
}

static void a_damaged_frame_breaks_the_stream(void **state) {
    (void)state;
    begin_session(true);
    run_until(3);
    workspace_sql("run.drench", "UPDATE frames SET data = x'00' WHERE frame = 1");
    watch(0, true);
    expect_frame(0);
    const char *cause = await_message(VIEWER_BROKEN).bytes;
    assert_mentions(cause, "frame 1");
}

static void an_edit_and_the_end_may_come_before_the_viewer_starts(void **state) {
    (void)state;
    begin_session(true);
    run_until(0);
    viewer_options options = {SESSION_NEWEST, .root = "http://localhost/"};
    assert_int_equal(viewer_create(subject, &options, &watching, &(fault){0}), DRENCH_OK);
    assert_int_equal(session_publish_edit(subject, strdup("{}"), "{}", &(fault){0}), DRENCH_OK);
    session_publish_status(subject, &(session_status){.state = SESSION_FINISHED, .frames = 1, .edits = 1});
    viewer_start(watching, reader, note_change, NULL);
    await_message(VIEWER_EVENT);
    await_message(VIEWER_EVENT);
    expect_event("{\"type\":\"scene\",\"frame\":0,\"scene\":{}}");
}

static void a_frame_at_hand_does_not_wait_for_a_blocked_recording(void **state) {
    (void)state;
    begin_session(true);
    run_until(1);
    watching = NULL;
    recording *blocked = NULL;
    fault why;
    assert_int_equal(session_open_recording(subject, &blocked, &why), DRENCH_OK);
    pthread_mutex_lock(&blocked->connection);
    session_watcher watcher = {.changed = note_change};
    frame *full = sample_frame(0, FRAME_BYTES), *got = NULL;
    frame_order *stored = frame_reader_order(reader, &(frame_wish){.source = subject}, &watcher);
    frame_order *at_hand = frame_reader_order(reader, &(frame_wish){.source = subject, .full = full}, &watcher);
    eventually(frame_reader_collect(reader, at_hand, &got, &why));
    assert_false(frame_reader_collect(reader, stored, &got, &why));
    pthread_mutex_unlock(&blocked->connection);
    eventually(frame_reader_collect(reader, stored, &got, &why));
    frame_reader_release(reader, stored);
    frame_reader_release(reader, at_hand);
    frame_release(full);
    session_close_recording(subject);
}

#define viewer_test(test) cmocka_unit_test_setup_teardown(test, workspace_enter, end_session)

int main(void) {
    const struct CMUnitTest tests[] = {
        viewer_test(latest_skips_to_the_newest_and_includes_the_last),
        viewer_test(latest_starts_at_the_frame_asked_for),
        viewer_test(all_skips_nothing_from_the_current_frame),
        viewer_test(a_frame_to_come_is_waited_for),
        viewer_test(a_failure_ends_the_stream_with_its_cause_as_utf8),
        viewer_test(deleting_ends_the_stream_of_a_viewer_that_is_behind),
        viewer_test(a_damaged_frame_breaks_the_stream),
        viewer_test(an_edit_and_the_end_may_come_before_the_viewer_starts),
        viewer_test(a_frame_at_hand_does_not_wait_for_a_blocked_recording),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
