/* What a daemon makes of the folder that it finds. Each test starts from a copy of the version 1 fixture: a finished
 * session of SHORT_SCENE. That fixture stands for users' data, and must never be changed. */
#include "record/disk/folder.h"
#include "support/sample_sessions.h"

#include <stdlib.h>
#include <sys/stat.h>

#define ID "0123456789ab"
#define MANIFEST "data/sessions/" ID "/session.json"
#define RECORDING "data/sessions/" ID "/recording.drench"

static void copy_session(const char *folder) {
    fault why;
    assert_int_equal(folder_create(folder, &why), DRENCH_OK);
    const char *const names[] = {"session.json", "recording.drench"};
    for (int i = 0; i < 2; i++) {
        char from[PATH_MAX], to[PATH_MAX];
        folder_join(from, workspace_project_path("tests/session/data-v1/sessions/" ID), names[i], &why);
        folder_join(to, folder, names[i], &why);
        workspace_copy(from, to);
    }
}

static int enter_fixture(void **state) {
    if (workspace_enter(state) != 0) return -1;
    copy_session("data/sessions/" ID);
    workspace_copy(workspace_project_path("tests/session/data-v1/drench-data.json"), "data/drench-data.json");
    return 0;
}

static void assert_cannot_open(const char *cause) {
    registry_options options = sample_registry_options();
    registry *all = NULL;
    fault why;
    assert_int_equal(registry_open(&options, &all, &why), DRENCH_INVALID);
    assert_mentions(why.message, cause);
}

static void version_1_opens_whole(void **state) {
    (void)state;
    registry *all = sample_registry(NULL);
    session *subject = registry_find(all, ID);
    assert_non_null(subject);
    const manifest *about = session_manifest(subject);
    assert_string_equal(about->name, "Block");
    assert_int_equal(about->created_ms, 1769851800000);
    assert_int_equal(about->pace, PACE_FAST);
    assert_true(about->recorded && about->fps == 100 && about->last_frame == 10);
    session_status status = session_status_of(subject, NULL);
    assert_int_equal(status.state, SESSION_FINISHED);
    assert_int_equal(status.frames, 11);
    fault why;
    for (int number = 0; number <= 10; number++) {
        frame *found = NULL;
        assert_int_equal(session_read_frame(subject, number, &found, &why), DRENCH_OK);
        assert_mentions(frame_stats(found), "\"particles\":64");
        frame_release(found);
    }
    char *text = NULL;
    assert_int_equal(session_read_scene(subject, &text, &why), DRENCH_OK);
    scene_destroy(sample_scene(text));
    free(text);
    session_release(subject);
    registry_close(all);
}

static void version_1_gains_a_key_that_lasts_and_can_be_forked(void **state) {
    (void)state;
    registry *all = sample_registry(NULL);
    session *subject = registry_find(all, ID);
    manifest first = *session_manifest(subject);
    assert_int_equal(strspn(first.embed_key, "0123456789abcdef"), 32);
    session *fork = sample_fork(all, subject, 5);
    assert_int_equal(sample_step(fork, NULL, 99).frames, 11);
    session_release(fork);
    sample_restart(&all, &subject);
    assert_string_equal(session_manifest(subject)->embed_key, first.embed_key);
    assert_string_equal(session_manifest(subject)->name, "Block");
    char *layout = workspace_read("data/drench-data.json", NULL);
    assert_mentions(layout, "\"version\": 3");
    free(layout);
    session_release(subject);
    registry_close(all);
}

static void a_second_user_is_kept_out(void **state) {
    (void)state;
    registry *all = sample_registry(NULL);
    assert_cannot_open("another drench process");
    registry_close(all);
    registry_close(sample_registry(NULL));
}

static unsigned mode_of(const char *path) {
    struct stat found;
    assert_int_equal(stat(path, &found), 0);
    return found.st_mode & ACCESSPERMS;
}

static void a_folder_that_all_may_read_keeps_its_contents_private(void **state) {
    (void)state;
    umask(0);
    assert_int_equal(chmod("data", 0755) | chmod("data/sessions", 0755) | mkdir("data/assets", 0777), 0);
    registry *all = sample_registry(NULL);
    session *subject = sample_paused(all, SHORT_SCENE, true);
    assert_int_equal(mode_of("data"), 0755);
    assert_int_equal(mode_of("data/sessions"), 0700);
    assert_int_equal(mode_of("data/assets"), 0700);
    assert_int_equal(mode_of("data/jobs"), 0700);
    assert_int_equal(mode_of("data/.drench-lock"), 0600);
    assert_int_equal(mode_of(MANIFEST), 0600);
    assert_int_equal(mode_of(sample_recording_path(session_manifest(subject)->id)), 0600);
    session_release(subject);
    registry_close(all);
}

static void a_newer_or_damaged_layout_is_refused_untouched(void **state) {
    (void)state;
    const char *const layouts[][2] = {{"{\"version\": 99}", "newer Drench"}, {"{}", "damaged"}, {"", "damaged"}};
    for (int i = 0; i < 3; i++) {
        workspace_write("data/drench-data.json", layouts[i][0]);
        uint64_t before = workspace_fingerprint("data");
        assert_cannot_open(layouts[i][1]);
        assert_int_equal(workspace_fingerprint("data"), before);
    }
}

static void what_a_crash_left_is_cleared_and_nothing_else(void **state) {
    (void)state;
    copy_session("data/sessions/ba9876543210.tmp");
    copy_session("data/sessions/backup.tmp");
    registry *all = sample_registry(NULL);
    assert_false(workspace_has("data/sessions/ba9876543210.tmp"));
    assert_true(workspace_has("data/sessions/backup.tmp/recording.drench"));
    assert_null(registry_find(all, "ba9876543210"));
    registry_close(all);
}

/* The session comes back failed with its recording as it was, can be deleted, and does not harm its neighbour. */
static void assert_fails_alone(const char *cause, int64_t frames) {
    copy_session("data/sessions/ffffffffffff");
    uint64_t before = workspace_has(RECORDING) ? workspace_fingerprint(RECORDING) : 0;
    registry *all = sample_registry(NULL);
    session *subject = registry_find(all, ID), *neighbour = registry_find(all, "ffffffffffff");
    session_status outcome = sample_outcome(subject);
    assert_int_equal(outcome.state, SESSION_FAILED);
    assert_mentions(outcome.error, cause);
    assert_int_equal(outcome.frames, frames);
    assert_int_equal(sample_outcome(neighbour).state, SESSION_FINISHED);
    assert_int_equal(workspace_has(RECORDING) ? workspace_fingerprint(RECORDING) : 0, before);
    fault why;
    assert_int_equal(registry_delete(all, subject, &why), DRENCH_OK);
    assert_int_equal(workspace_count("data/sessions"), 1);
    session_release(subject);
    session_release(neighbour);
    registry_close(all);
}

static void a_recording_cut_short_fails_its_session(void **state) {
    (void)state;
    assert_int_equal(truncate(RECORDING, 10000), 0);
    assert_fails_alone("damaged", 0);
}

static void a_newer_recording_fails_its_session(void **state) {
    (void)state;
    workspace_sql(RECORDING, "PRAGMA user_version = 99");
    assert_fails_alone("needs a newer Drench", 0);
}

static void a_missing_recording_fails_its_session(void **state) {
    (void)state;
    assert_int_equal(unlink(RECORDING), 0);
    assert_fails_alone("No such file", 0);
}

static void a_damaged_manifest_fails_its_session_but_keeps_the_frames(void **state) {
    (void)state;
    workspace_write(MANIFEST, "{\"name\": \"Block\", \"pace\": \"fast\", \"created_ms\": 1e300}");
    assert_fails_alone("session.json", 11);
}

static void an_unfinished_run_with_no_checkpoint_is_carried_on(void **state) {
    (void)state;
    workspace_sql(RECORDING, "UPDATE run SET state = 'unfinished'; DELETE FROM frames WHERE frame > 6; "
                             "DELETE FROM stats WHERE frame > 6");
    registry *all = sample_registry(NULL);
    session *subject = registry_find(all, ID);
    const session_status outcome = sample_outcome(subject);
    assert_true(outcome.state == SESSION_FINISHED && outcome.frames == 11);
    assert_string_equal(workspace_sql(RECORDING, "SELECT group_concat(first) FROM releases"), "0,7");
    session_release(subject);
    registry_close(all);
}

static void a_failed_run_comes_back_with_its_cause(void **state) {
    (void)state;
    workspace_sql(RECORDING, "UPDATE run SET state = 'failed', error = 'the cloth tore'");
    assert_fails_alone("the cloth tore", 11);
}

#define fixture_test(test) cmocka_unit_test_setup_teardown(test, enter_fixture, workspace_leave)

int main(void) {
    const struct CMUnitTest tests[] = {
        fixture_test(version_1_opens_whole),
        fixture_test(version_1_gains_a_key_that_lasts_and_can_be_forked),
        fixture_test(a_second_user_is_kept_out),
        fixture_test(a_folder_that_all_may_read_keeps_its_contents_private),
        fixture_test(a_newer_or_damaged_layout_is_refused_untouched),
        fixture_test(what_a_crash_left_is_cleared_and_nothing_else),
        fixture_test(a_recording_cut_short_fails_its_session),
        fixture_test(a_newer_recording_fails_its_session),
        fixture_test(a_missing_recording_fails_its_session),
        fixture_test(a_damaged_manifest_fails_its_session_but_keeps_the_frames),
        fixture_test(an_unfinished_run_with_no_checkpoint_is_carried_on),
        fixture_test(a_failed_run_comes_back_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
