#include "record/database/schema.h"
#include "support/sample_frames.h"
#include "support/workspace.h"

#include <drench/version.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char PATH[] = "run.drench";
enum { SIZE = 20000 };

static fault why;

static recording *opened(recording_access access) {
    recording *file = NULL;
    if (recording_open(PATH, access, &file, &why) != DRENCH_OK) fail_msg("%s", why.message);
    return file;
}

static void assert_holds(recording *file, int64_t number, size_t size) {
    frame *stored = NULL;
    assert_int_equal(recording_read_frame(file, number, &stored, &why), DRENCH_OK);
    assert_true(sample_frame_matches(stored, number, size));
    frame_release(stored);
}

static drench_status append(recording *file, int64_t number, size_t size) {
    frame *next = sample_frame(number, size);
    drench_status status = sample_append(file, next, &why);
    frame_release(next);
    return status;
}

static void assert_refused_untouched(const char *cause) {
    uint64_t before = workspace_fingerprint(".");
    for (recording_access access = RECORDING_READ; access <= RECORDING_WRITE; access++) {
        recording *file = NULL;
        assert_int_equal(recording_open(PATH, access, &file, &why), DRENCH_INVALID);
        assert_null(file);
        assert_mentions(why.message, PATH);
        assert_mentions(why.message, cause);
    }
    assert_int_equal(workspace_fingerprint("."), before);
}

static void frames_of_any_size_come_back_after_reopening(void **state) {
    (void)state;
    static const size_t SIZES[] = {1, 3, 4, 5, 8192, 300007};
    enum { COUNT = sizeof SIZES / sizeof *SIZES };
    recording *file = sample_recording(PATH, 0, 0);
    for (int i = 0; i < COUNT; i++) assert_int_equal(append(file, i, SIZES[i]), DRENCH_OK);
    recording_close(file);

    file = opened(RECORDING_READ);
    assert_string_equal(workspace_sql(PATH, "SELECT first || ' ' || release FROM releases"), "0 " DRENCH_VERSION);
    assert_string_equal(sample_scene_of(file), "{\"name\":\"sample\"}");
    assert_int_equal(recording_progress_of(file).frames, COUNT);
    for (int i = 0; i < COUNT; i++) assert_holds(file, i, SIZES[i]);
    char *stats = NULL;
    assert_int_equal(recording_read_stats(file, 3, &stats, &why), DRENCH_OK);
    assert_string_equal(stats, "{\"frame\":3}");
    free(stats);
    frame *missing = NULL;
    assert_int_equal(recording_read_frame(file, COUNT, &missing, &why), DRENCH_NOT_FOUND);
    assert_int_equal(recording_read_frame(file, -1, &missing, &why), DRENCH_NOT_FOUND);
    assert_int_equal(recording_read_stats(file, COUNT, &stats, &why), DRENCH_NOT_FOUND);
    assert_int_not_equal(append(file, COUNT, 8), DRENCH_OK);
    recording_close(file);
}

static void it_is_one_marked_file_with_a_rollback_journal(void **state) {
    (void)state;
    recording_close(sample_recording(PATH, 2, SIZE));
    assert_int_equal(workspace_count("."), 1);
    char *bytes = workspace_read(PATH, NULL);
    assert_memory_equal(bytes + 68, "DRNC", 4);
    free(bytes);
    assert_string_equal(workspace_sql(PATH, "PRAGMA user_version"), "3");
    assert_string_equal(workspace_sql(PATH, "PRAGMA journal_mode"), "delete");
}

static void it_keeps_how_the_run_ended(void **state) {
    (void)state;
    recording *file = sample_recording(PATH, 1, SIZE);
    assert_int_equal(recording_progress_of(file).state, RECORDING_UNFINISHED);
    assert_int_equal(recording_end(file, "it's gone wrong", &why), DRENCH_OK);
    recording_close(file);

    file = opened(RECORDING_WRITE);
    recording_progress progress = recording_progress_of(file);
    assert_int_equal(progress.state, RECORDING_FAILED);
    assert_string_equal(progress.error, "it's gone wrong");
    assert_int_equal(recording_continue(file, "{\"longer\":1}", &why), DRENCH_OK);
    assert_string_equal(workspace_sql(PATH, "SELECT state || ifnull(error, '') FROM run"), "unfinished");
    assert_int_equal(append(file, 1, SIZE), DRENCH_OK);
    assert_int_equal(recording_end(file, NULL, &why), DRENCH_OK);
    recording_close(file);

    file = opened(RECORDING_READ);
    assert_int_equal(recording_progress_of(file).state, RECORDING_FINISHED);
    assert_int_equal(recording_progress_of(file).frames, 2);
    assert_string_equal(sample_scene_of(file), "{\"longer\":1}");
    recording_close(file);
}

static void creating_replaces_nothing(void **state) {
    (void)state;
    workspace_write(PATH, "notes");
    uint64_t before = workspace_fingerprint(".");
    recording *file = NULL;
    assert_int_equal(sample_begin(PATH, "{}", &file, &why), DRENCH_INVALID);
    assert_int_equal(workspace_fingerprint("."), before);
}

static void names_that_mean_something_to_sqlite_are_only_names(void **state) {
    (void)state;
    static const char *const NAMES[] = {":memory:", "file:a?mode=memory"};
    for (int i = 0; i < 2; i++) {
        recording_close(sample_recording(NAMES[i], 1, SIZE));
        recording *file = NULL;
        assert_int_equal(recording_open(NAMES[i], RECORDING_READ, &file, &why), DRENCH_OK);
        assert_holds(file, 0, SIZE);
        recording_close(file);
    }
}

static void foreign_files_are_refused(void **state) {
    (void)state;
    recording *file = NULL;
    assert_int_equal(recording_open(PATH, RECORDING_WRITE, &file, &why), DRENCH_NOT_FOUND);
    assert_false(workspace_has(PATH));
    workspace_write(PATH, "");
    assert_refused_untouched("not a Drench recording");
    workspace_sql(PATH, "PRAGMA user_version = 1; CREATE TABLE run (scene)");
    assert_refused_untouched("not a Drench recording");
    workspace_write(PATH, "{\"domain\": {\"size\": [1, 1, 1]}}");
    assert_refused_untouched("not a Drench recording");
    assert_int_equal(unlink(PATH), 0);
    assert_int_equal(mkdir(PATH, 0777), 0);
    assert_refused_untouched("not a Drench recording");
}

static void a_newer_file_is_refused(void **state) {
    (void)state;
    recording_close(sample_recording(PATH, 1, SIZE));
    workspace_sql(PATH, "PRAGMA user_version = 99");
    assert_refused_untouched("needs a newer Drench");
}

static void a_file_cut_short_or_without_its_tables_is_refused(void **state) {
    (void)state;
    recording_close(sample_recording(PATH, 4, SIZE));
    workspace_copy(PATH, "whole");
    assert_int_equal(truncate(PATH, 2 * SIZE), 0);
    assert_refused_untouched("damaged");
    workspace_copy("whole", PATH);
    workspace_sql(PATH, "DELETE FROM run");
    assert_refused_untouched("damaged");
    workspace_sql(PATH, "DROP TABLE run");
    assert_refused_untouched("damaged");
}

static void damage_to_one_frame_spares_the_others(void **state) {
    (void)state;
    static const char *const HARMS[] = {
        "UPDATE frames SET data = CAST(substr(data, 1, 99) || 'harm' || substr(data, 104) AS BLOB) WHERE frame = 1",
        "UPDATE frames SET data = substr(data, 1, 5000) WHERE frame = 1",
        "UPDATE frames SET data = x'' WHERE frame = 1",
        "UPDATE frames SET data = 7 WHERE frame = 1",
        "UPDATE frames SET size = size + 1 WHERE frame = 1",
        "UPDATE frames SET size = 1 << 62 WHERE frame = 1",
        "DELETE FROM frames WHERE frame = 1",
    };
    recording_close(sample_recording("whole", 3, SIZE));
    for (size_t i = 0; i < sizeof HARMS / sizeof *HARMS; i++) {
        workspace_copy("whole", PATH);
        workspace_sql(PATH, HARMS[i]);
        recording *file = opened(RECORDING_READ);
        frame *harmed = NULL;
        assert_int_equal(recording_read_frame(file, 1, &harmed, &why), DRENCH_INVALID);
        assert_string_equal(why.message, "frame 1 of run.drench is damaged");
        assert_holds(file, 0, SIZE);
        assert_holds(file, 2, SIZE);
        recording_close(file);
    }
}

static void store_checkpoint(recording *file, int64_t number, const frame *noise) {
    checkpoint saved = {.frame = number, .state = (void *)frame_bytes(noise), .size = frame_size(noise)};
    assert_int_equal(recording_store(file, &(recording_batch){.saved = saved, .spacing = 30}, &why), DRENCH_OK);
}

static void checkpoints_are_thinned_and_a_large_one_comes_back_whole(void **state) {
    (void)state;
    enum { LARGE = (8 << 20) + 5 };
    recording *file = sample_recording(PATH, 0, 0);
    frame *small = sample_frame(1, SIZE), *large = sample_frame(2, LARGE);
    for (int number = 10; number <= 80; number += 10) store_checkpoint(file, number, number < 80 ? small : large);
    assert_string_equal(workspace_sql(PATH, "SELECT group_concat(frame) FROM checkpoints"), "30,60,80");
    assert_string_equal(workspace_sql(PATH, "SELECT group_concat(frame) FROM states"), "30,60,80,80,80");
    static const int64_t NEAREST[][2] = {{29, 0}, {30, 30}, {79, 60}, {1000, 80}};
    checkpoint found = {0};
    for (int i = 0; i < 4; i++) {
        checkpoint_clear(&found);
        assert_int_equal(recording_read_checkpoint(file, NEAREST[i][0], CHECKPOINT_WHOLE, &found, &why), DRENCH_OK);
        assert_int_equal(found.frame, NEAREST[i][1]);
    }
    assert_int_equal(found.size, LARGE);
    assert_int_equal(memcmp(found.state, frame_bytes(large), LARGE), 0);
    checkpoint_clear(&found);
    workspace_sql(PATH, "DELETE FROM states WHERE start = 4 << 20");
    assert_int_equal(recording_read_checkpoint(file, 80, CHECKPOINT_WHOLE, &found, &why), DRENCH_INVALID);
    assert_string_equal(why.message, "the checkpoint at frame 80 of run.drench is damaged");
    checkpoint_clear(&found);
    frame_release(small);
    frame_release(large);
    recording_close(file);
}

static void a_full_disk_keeps_what_was_stored(void **state) {
    (void)state;
    recording *file = sample_recording(PATH, 2, SIZE);
    sample_disk_limit(10 * SIZE);
    drench_status status = append(file, 2, 20 * SIZE);
    sample_disk_limit(0);
    assert_int_equal(status, DRENCH_IO);
    assert_mentions(why.message, "File too large");
    assert_int_equal(recording_progress_of(file).frames, 2);
    assert_holds(file, 1, SIZE);
    assert_int_equal(append(file, 2, 20 * SIZE), DRENCH_OK);
    recording_close(file);
    assert_string_equal(workspace_sql(PATH, "PRAGMA integrity_check"), "ok");
}

/* Leaves the file half written, with a journal beside it. */
static void kill_a_writer(void) {
    pid_t child = fork();
    if (child == 0) {
        sqlite3 *db = NULL;
        sqlite3_open(PATH, &db);
        sqlite3_exec(db, "PRAGMA cache_size = 1; BEGIN; UPDATE frames SET data = zeroblob(500000)", NULL, NULL, NULL);
        raise(SIGKILL);
    }
    assert_int_equal(waitpid(child, NULL, 0), child);
    assert_true(workspace_has("run.drench-journal"));
}

static void a_reader_undoes_the_work_of_a_killed_writer(void **state) {
    (void)state;
    recording_close(sample_recording(PATH, 2, SIZE));
    kill_a_writer();
    recording *file = opened(RECORDING_READ);
    assert_holds(file, 0, SIZE);
    assert_holds(file, 1, SIZE);
    recording_close(file);
}

static void the_journal_of_a_deleted_recording_does_not_reach_a_new_one(void **state) {
    (void)state;
    recording_close(sample_recording(PATH, 2, SIZE));
    kill_a_writer();
    assert_int_equal(unlink(PATH), 0);
    recording_close(sample_recording(PATH, 0, 0));
    assert_string_equal(workspace_sql(PATH, "PRAGMA integrity_check"), "ok");
    assert_string_equal(workspace_sql(PATH, "SELECT count(*) FROM frames"), "0");
}

static void migration_takes_only_the_missing_steps(void **state) {
    (void)state;
    static const char *const STEPS[] = {"CREATE TABLE a (x)", "CREATE TABLE b (x)", "INSERT INTO b SELECT x FROM a"};
    sqlite3 *db = NULL;
    assert_int_equal(sqlite3_open(PATH, &db), SQLITE_OK);
    assert_int_equal(schema_migrate(db, &(schema){STEPS, 1}), SQLITE_OK);
    workspace_sql(PATH, "INSERT INTO a VALUES (7)");
    for (int again = 0; again < 2; again++) assert_int_equal(schema_migrate(db, &(schema){STEPS, 3}), SQLITE_OK);
    sqlite3_close(db);
    assert_string_equal(workspace_sql(PATH, "SELECT group_concat(x) FROM b"), "7");
    assert_string_equal(workspace_sql(PATH, "PRAGMA user_version"), "3");
}

static void a_large_run_has_large_pages_and_forks_whole(void **state) {
    (void)state;
    recording *file = NULL;
    const recording_start start = {.scene_json = "{}", .memory_bytes = 1e9};
    assert_int_equal(recording_begin(PATH, &start, &file, &why), DRENCH_OK);
    const int64_t empty_bytes = recording_progress_of(file).bytes;
    assert_int_equal(append(file, 0, 300007), DRENCH_OK);
    assert_holds(file, 0, 300007);
    assert_int_equal(recording_fork(file, 0, 0, "fork.drench", NULL, &why), DRENCH_OK);
    recording_close(file);

    assert_int_equal(recording_open("fork.drench", RECORDING_READ, &file, &why), DRENCH_OK);
    assert_holds(file, 0, 300007);
    recording_close(file);
    file = sample_recording("small.drench", 0, 0);
    assert_int_equal(empty_bytes, 8 * recording_progress_of(file).bytes);
    recording_close(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(frames_of_any_size_come_back_after_reopening),
        workspace_test(a_large_run_has_large_pages_and_forks_whole),
        workspace_test(it_is_one_marked_file_with_a_rollback_journal),
        workspace_test(it_keeps_how_the_run_ended),
        workspace_test(creating_replaces_nothing),
        workspace_test(names_that_mean_something_to_sqlite_are_only_names),
        workspace_test(foreign_files_are_refused),
        workspace_test(a_newer_file_is_refused),
        workspace_test(a_file_cut_short_or_without_its_tables_is_refused),
        workspace_test(damage_to_one_frame_spares_the_others),
        workspace_test(checkpoints_are_thinned_and_a_large_one_comes_back_whole),
        workspace_test(a_full_disk_keeps_what_was_stored),
        workspace_test(a_reader_undoes_the_work_of_a_killed_writer),
        workspace_test(the_journal_of_a_deleted_recording_does_not_reach_a_new_one),
        workspace_test(migration_takes_only_the_missing_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
