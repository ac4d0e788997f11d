/* Limits that are outgrown, damage, crashes and failed allocations: each fails one session, and loses no frame. */
#include "session/producer/producer.h"
#include "support/failing_allocator.h"
#include "support/producing.h"
#include "support/sample_frames.h"
#include "support/sample_sessions.h"

#include <sqlite3.h>
#include <stdlib.h>

#define POURING_SCENE                                                                            \
    "{\"domain\": {\"size\": [1, 1], \"cell\": 0.03125}, \"sources\": {\"tap\": {\"rate\": 0.2," \
    " \"shape\": {\"type\": \"sphere\", \"center\": [0.5, 0.7], \"radius\": 0.2}}}}"

static fault why;

static void assert_frames_readable(session *subject) {
    for (int64_t number = 0; number < session_status_of(subject, NULL).frames; number++) {
        frame *found = NULL;
        if (session_read_frame(subject, number, &found, &why) != DRENCH_OK) fail_msg("%s", why.message);
        frame_release(found);
    }
}

/* Returns the session, failed. */
static session *outgrow(registry *all, const char *text, const char *cause) {
    session *subject = sample_session(all, text, PACE_FAST, true);
    session_status outcome = sample_outcome(subject);
    assert_int_equal(outcome.state, SESSION_FAILED);
    assert_mentions(outcome.error, cause);
    assert_true(outcome.frames > 2);
    assert_frames_readable(subject);
    return subject;
}

static void a_run_stops_when_it_outgrows_the_memory_or_the_particles(void **state) {
    (void)state;
    /* It has no duration, so its estimate has none of the particles that its source gives. */
    static const char FLOOD[] =
        "{\"domain\": {\"size\": [1, 1], \"cell\": 0.005}, \"time\": {\"fps\": 100}, \"sources\": {\"weir\": "
        "{\"rate\": 1,"
        " \"velocity\": [0, -1], \"shape\": {\"type\": \"box\", \"min\": [0, 0.9], \"max\": [1, 1]}}}}";
    scene *parsed = sample_scene(FLOOD);
    registry_options options[] = {sample_registry_options(), sample_registry_options()};
    options[0].memory_bytes = world_def_estimate(scene_definition(parsed)).memory_bytes + 50000;
    options[1].max_particles = 250;
    scene_destroy(parsed);
    for (int i = 0; i < 2; i++) {
        registry *all = sample_registry(&options[i]);
        session *subject = i == 0 ? outgrow(all, FLOOD, "--max-memory") : outgrow(all, POURING_SCENE, "250");
        assert_int_equal(registry_delete(all, subject, &why), DRENCH_OK);
        session_release(subject);
        registry_close(all);
    }
}

static void the_disk_limit_stops_a_run_and_refuses_more_until_it_is_deleted(void **state) {
    (void)state;
    registry_options options = sample_registry_options();
    options.disk_bytes = 200000;
    registry *all = sample_registry(&options);
    session *subject = outgrow(all, POURING_SCENE, "--max-disk"), *none = NULL;
    assert_int_equal(registry_fork(all, subject, 1, SESSION_NO_CLIENT, &none, &why), DRENCH_NO_MEMORY);
    assert_int_equal(registry_create(all, sample_scene(SHORT_SCENE), &(session_options){.recorded = true}, &none, &why),
                     DRENCH_NO_MEMORY);
    assert_mentions(why.message, "--max-disk");
    size_t size = 0;
    free(workspace_read(sample_recording_path(session_manifest(subject)->id), &size));
    assert_int_equal(registry_usage_of(all).disk_bytes, size);
    assert_int_equal(registry_delete(all, subject, &why), DRENCH_OK);
    assert_int_equal(registry_usage_of(all).disk_bytes, 0);
    session_release(subject);
    registry_close(all);
}

/* Another program holds the file, so nothing is stored. */
static void a_run_never_gets_more_than_thirty_frames_past_a_stored_checkpoint(void **state) {
    (void)state;
    registry *all = sample_registry(NULL);
    session *subject = sample_session(all, SAMPLE_SCENE("{\"fps\": 300}"), PACE_REALTIME, true);
    session_await_frame(subject, 1, SESSION_NO_CLIENT);
    sqlite3 *other = NULL;
    sqlite3_open(sample_recording_path(session_manifest(subject)->id), &other);
    sqlite3_busy_timeout(other, 60000);
    assert_int_equal(sqlite3_exec(other, "BEGIN IMMEDIATE", NULL, NULL, NULL), SQLITE_OK);
    int64_t stored = strtol(workspace_sql(sample_recording_path(session_manifest(subject)->id),
                                          "SELECT ifnull(max(frame), 0) FROM checkpoints"),
                            NULL, 10);
    session_await_frame(subject, stored + PRODUCER_MOST_LOST_FRAMES - 1, SESSION_NO_CLIENT);
    usleep(100000);
    int64_t newest = session_status_of(subject, NULL).frames - 1;
    sqlite3_close(other);
    assert_in_range(newest - stored, 1, 30);
    session_await_frame(subject, newest + 5, SESSION_NO_CLIENT);
    session_release(subject);
    registry_close(all);
}

static void slow_frames_get_a_checkpoint_before_they_come_to_a_minute(void **state) {
    (void)state;
    producer making = {0};
    making.current = making.owned = sample_scene(ENDLESS_SCENE);
    recording *file = NULL;
    assert_int_equal(sample_begin("run.drench", scene_resolved_json(making.current), &file, &why), DRENCH_OK);
    making.file = file;
    assert_int_equal(recorder_start(file, &making.writer, &why), DRENCH_OK);
    assert_int_equal(producer_wake(&making, &why), DRENCH_OK);
    for (int number = 0; number <= 5; number++) {
        frame *next = NULL;
        if (number > 0) making.work_seconds += 20;
        assert_int_equal(producing_next(&making, &next, &why), DRENCH_OK);
        frame_release(next);
        assert_int_equal(recorder_await_checkpoint(making.writer, &why), DRENCH_OK);
        assert_int_equal(recording_progress_of(file).checkpoint, number - number % 2);
    }
    recorder_destroy(making.writer);
    producer_clear(&making);
    recording_close(file);
}

static void damage_to_a_checkpoint_or_an_edit_fails_the_session_that_needs_it(void **state) {
    (void)state;
    static const char *const HARMS[][2] = {
        {"UPDATE states SET data = CAST(substr(data, 1, 99) || 'harm' || substr(data, 104) AS BLOB)", "is damaged"},
        {"DELETE FROM states", "is damaged"},
        {"UPDATE edits SET patch = replace(patch, '3', '4')", "is damaged"},
        {"UPDATE edits SET checksum = NULL, patch = replace(patch, '3', '4')",
         "does not reproduce the recorded frame 30"},
        {"UPDATE edits SET checksum = NULL, patch = '{'", "a recorded edit cannot be run"},
        {"UPDATE edits SET checksum = NULL, frame = 99", "damaged"},
    };
    registry *all = sample_registry(NULL);
    session *parent = sample_paused(all, ENDLESS_SCENE, true);
    sample_step(parent, NULL, 26);
    sample_step(parent, TILT, 4);
    for (size_t i = 0; i < sizeof HARMS / sizeof *HARMS; i++) {
        session *fork = sample_fork(all, parent, 30);
        workspace_sql(sample_recording_path(session_manifest(fork)->id), HARMS[i][0]);
        sample_resume(fork);
        session_status outcome = sample_outcome(fork);
        assert_true(outcome.state == SESSION_FAILED && outcome.frames == 31);
        assert_mentions(outcome.error, HARMS[i][1]);
        assert_frames_readable(fork);
        session_release(fork);
    }
    sample_step(parent, NULL, 1);
    session_release(parent);
    registry_close(all);
}

/* SLOW_SCENE makes no progress at real-time pace, so the first keeps its place on trial. */
static void suspects_are_tried_one_at_a_time_and_a_clean_stop_clears_them(void **state) {
    (void)state;
    registry *all = sample_registry(NULL);
    session *pair[2];
    for (int i = 0; i < 2; i++)
        session_await_frame(pair[i] = sample_session(all, SLOW_SCENE, PACE_REALTIME, true), 0, SESSION_NO_CLIENT);
    registry_close(all);
    for (int i = 0; i < 2; i++)
        workspace_sql(sample_recording_path(session_manifest(pair[i])->id), "UPDATE course SET attempts = 2");
    all = sample_registry(NULL);
    assert_int_equal(registry_usage_of(all).sessions[SESSION_QUEUED], 1);
    for (int i = 0; i < 2; i++) {
        session *subject = registry_find(all, session_manifest(pair[i])->id);
        if (sample_state(subject) == SESSION_RUNNING) sample_edit(subject, TILT); /* so that it has woken */
        session_release(subject);
    }
    registry_close(all);
    all = sample_registry(NULL);
    assert_int_equal(registry_usage_of(all).sessions[SESSION_RUNNING], 2);
    registry_close(all);
    for (int i = 0; i < 2; i++) session_release(pair[i]);
}

/* ---- Failed allocations. LeakSanitizer checks that nothing is left behind. ---- */

static sqlite3_mem_methods sqlite_own;

static void *allocate_for_sqlite(int size) { return may_allocate() ? sqlite_own.xMalloc(size) : NULL; }

static drench_status try_step(session *subject, const char *patch, int64_t frames) {
    session_edit edit = {.patch = patch, .size = strlen(patch)};
    session_status status;
    frame *newest = NULL;
    drench_status outcome = session_step(subject, &edit, frames, SESSION_NO_CLIENT, &status, &newest, &why);
    frame_release(newest);
    scene_report_clear(&edit.report);
    return outcome;
}

/* Creates, edits, steps past a checkpoint, forks and steps the fork, until something fails. Returns whether there was
 * an allocation of that number to fail. */
static bool fail_allocation(registry *all, session *reference, bool recorded, int number) {
    session *made[2] = {0};
    scene *parsed = sample_scene(ENDLESS_SCENE);
    allocations_left = number;
    drench_status status =
        registry_create(all, parsed, &(session_options){.recorded = recorded, .paused = true}, &made[0], &why);
    if (status == DRENCH_OK) status = try_step(made[0], TILT, 25);
    if (status == DRENCH_OK) status = registry_fork(all, made[0], SESSION_NEWEST, SESSION_NO_CLIENT, &made[1], &why);
    if (status == DRENCH_OK) status = try_step(made[1], TILT, 1);
    bool failed = atomic_exchange(&allocations_left, -1) < 0;
    if (status != DRENCH_OK && !strstr(why.message, "out of memory")) fail_msg("%d: %s", number, why.message);
    assert_true(failed || status == DRENCH_OK);
    for (int i = 0; i < 2 && made[i]; i++) {
        int64_t newest = session_status_of(made[i], NULL).frames - 1;
        if (newest >= 0) assert_true(sample_same_frame(made[i], reference, newest));
        assert_int_equal(registry_delete(all, made[i], &why), DRENCH_OK);
        session_release(made[i]);
    }
    assert_int_equal(workspace_count("data/sessions"), 1);
    return failed;
}

/* With EVERY_ALLOCATION set in the environment it skips none, and takes minutes. */
static void a_failed_allocation_fails_one_call_or_one_session(void **state) {
    (void)state;
    registry *all = sample_registry(NULL);
    session *reference = sample_paused(all, ENDLESS_SCENE, true);
    sample_step(reference, TILT, 26);
    for (int recorded = 0; recorded < 2; recorded++) {
        int number = 0, stride = getenv("EVERY_ALLOCATION") ? 1 : recorded ? 397 : 31;
        while (fail_allocation(all, reference, recorded, number)) number += stride;
        assert_true(number > 100);
    }
    assert_int_equal(registry_delete(all, reference, &why), DRENCH_OK);
    registry_usage left = registry_usage_of(all);
    assert_true(left.memory_bytes == 0 && left.disk_bytes == 0);
    session_release(reference);
    registry_close(all);
}

int main(void) {
    sqlite3_config(SQLITE_CONFIG_GETMALLOC, &sqlite_own);
    sqlite3_mem_methods failing = sqlite_own;
    failing.xMalloc = allocate_for_sqlite;
    sqlite3_config(SQLITE_CONFIG_MALLOC, &failing);
    const struct CMUnitTest tests[] = {
        workspace_test(a_run_stops_when_it_outgrows_the_memory_or_the_particles),
        workspace_test(the_disk_limit_stops_a_run_and_refuses_more_until_it_is_deleted),
        workspace_test(a_run_never_gets_more_than_thirty_frames_past_a_stored_checkpoint),
        workspace_test(slow_frames_get_a_checkpoint_before_they_come_to_a_minute),
        workspace_test(damage_to_a_checkpoint_or_an_edit_fails_the_session_that_needs_it),
        workspace_test(suspects_are_tried_one_at_a_time_and_a_clean_stop_clears_them),
        workspace_test(a_failed_allocation_fails_one_call_or_one_session),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
