/* What takes room on the data disk, and that none of it fails a session which is not to blame. */
#include "record/disk/system_fault.h"
#include "session/assets.h"
#include "session/results/download.h"
#include "session/run.h"
#include "session/session_internal.h"
#include "session/turn.h"
#include "support/sample_frames.h"
#include "support/sample_sessions.h"

#include <sys/stat.h>
#include <sys/statvfs.h>

static registry *all;
static assets *store;
static session *subject;
static fault why;

/* The disk's free bytes, and what is left of them after each look. */
static _Atomic double free_bytes, shrinkage;

/* Takes the place of the C library's. NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int statvfs(const char *restrict path, struct statvfs *restrict disk) {
    (void)path;
    *disk = (struct statvfs){.f_frsize = 1, .f_bavail = (fsblkcnt_t)free_bytes};
    free_bytes = free_bytes * shrinkage;
    return 0;
}

static void open_folder(double most_bytes) {
    registry_options options = sample_registry_options();
    options.disk_bytes = most_bytes;
    all = sample_registry(&options);
    assert_int_equal(assets_open("data", all, &store, &why), DRENCH_OK);
}

static void close_folder(void) {
    session_release(subject);
    subject = NULL;
    assets_close(store);
    registry_close(all);
}

static int enter(void **state) {
    free_bytes = 1e9;
    shrinkage = 1;
    return workspace_enter(state);
}

static int leave(void **state) {
    close_folder();
    return workspace_leave(state);
}

static asset_draft *draft_of(size_t size) {
    static const char BYTES[1000000];
    asset_draft *draft = NULL;
    assert_int_equal(asset_draft_begin(store, "a", 0, &draft, &why), DRENCH_OK);
    assert_int_equal(asset_draft_append(draft, BYTES, size, &why), DRENCH_OK);
    return draft;
}

static drench_status publish(asset_draft *draft) {
    drench_status status = asset_draft_publish(draft, &(asset_info){0}, &(bool){false}, &why);
    asset_draft_destroy(draft);
    return status;
}

static void the_default_limit_is_on_top_of_the_assets(void **state) {
    (void)state;
    open_folder(0);
    assert_int_equal(publish(draft_of(500000)), DRENCH_OK);
    assert_int_equal(publish(draft_of(1000000)), DRENCH_OK);
    assert_int_equal(publish(draft_of(900000)), DRENCH_OK);
    assert_int_equal(registry_usage_of(all).disk_bytes, 904096);
    close_folder();
    free_bytes = 500000;
    open_folder(0);
    assert_int_equal(registry_usage_of(all).max_disk_bytes, 904096 + 450000);
    subject = sample_session(all, SHORT_SCENE, PACE_FAST, true);
    assert_int_equal(sample_outcome(subject).state, SESSION_FINISHED);
}

static void an_upload_gives_way_to_a_run(void **state) {
    (void)state;
    open_folder(1000000);
    asset_draft *draft = NULL;
    assert_int_equal(asset_draft_begin(store, "a", 1000000, &draft, &why), DRENCH_NO_MEMORY);
    assert_mentions(why.message, "--max-disk");
    subject = sample_paused(all, ENDLESS_SCENE, true);
    sample_step(subject, NULL, 1);
    draft = draft_of(1000000 - 4096 - (size_t)registry_usage_of(all).disk_bytes);
    assert_int_equal(asset_draft_append(draft, "x", 1, &why), DRENCH_NO_MEMORY);
    sample_step(subject, NULL, 30);
    sample_step(subject, NULL, 1);
    assert_int_equal(publish(draft), DRENCH_NO_MEMORY);
    assert_int_equal(workspace_count("data/assets"), 0);
    session_release(sample_fork(all, subject, 1));
    assert_true(registry_budget(all)->reserved_disk_bytes == 0);
}

/* A reader holds the recording open throughout, and with it the recorder. */
static void a_paused_session_does_without_a_checkpoint_that_does_not_fit(void **state) {
    (void)state;
    open_folder(0);
    subject = sample_paused(all, ENDLESS_SCENE, true);
    sample_step(subject, NULL, 3);
    recording *file = NULL;
    assert_int_equal(session_open_recording(subject, &file, &why), DRENCH_OK);
    turn_take(subject);
    sample_disk_limit((size_t)recording_progress_of(file).bytes / 2);
    run_suspend(subject);
    sample_disk_limit(0);
    turn_end(subject);
    assert_int_equal(recording_progress_of(file).checkpoint, 0);
    assert_int_equal(sample_state(subject), SESSION_PAUSED);
    assert_int_equal(sample_step(subject, NULL, 1).frames, 5);
    session_close_recording(subject);
}

static void only_a_new_data_folder_is_made_private(void **state) {
    (void)state;
    struct stat found;
    open_folder(0);
    assert_true(stat("data", &found) == 0 && (found.st_mode & 0777) == 0700);
    close_folder();
    assert_int_equal(chmod("data", 0750), 0);
    open_folder(0);
    assert_true(stat("data", &found) == 0 && (found.st_mode & 0777) == 0750);
}

static bool has_left(const void *unused) {
    (void)unused;
    return true;
}

static drench_status try_download(download_order order) {
    download *flow = NULL;
    drench_status status = download_start(subject, order, &flow, &why);
    download_end(flow);
    return status;
}

static void a_copy_needs_free_space_and_a_client(void **state) {
    (void)state;
    open_folder(0);
    subject = sample_session(all, SHORT_SCENE, PACE_FAST, true);
    sample_outcome(subject);
    workspace_sql(sample_recording_path(session_manifest(subject)->id),
                  "UPDATE frames SET data = zeroblob(3000000) WHERE frame = 5");
    assert_int_equal(try_download((download_order){.client = {has_left}}), DRENCH_CANCELLED);
    assert_int_equal(try_download((download_order){.client = {has_left}, .is_dry = true}), DRENCH_OK);
    free_bytes = 3000000;
    assert_int_equal(try_download((download_order){0}), DRENCH_NO_MEMORY);
    assert_mentions(why.message, "scratch space");
    free_bytes = 4000000;
    assert_int_equal(try_download((download_order){0}), DRENCH_OK);
}

static void an_export_stops_before_its_scratch_fills_the_disk(void **state) {
    (void)state;
    open_folder(0);
    subject = sample_session(all, SHORT_SCENE, PACE_FAST, true);
    sample_outcome(subject);
    shrinkage = 0.5;
    static const char *const NAMES[] = {"npz", "usd", "safetensors"};
    for (int i = 0; i < 3; i++) {
        bool needs_scratch = i < 2;
        free_bytes = 1e12;
        download_order order = {0};
        download *flow = NULL;
        assert_int_equal(export_format_find(NAMES[i], strlen(NAMES[i]), &order.format, &why), DRENCH_OK);
        assert_int_equal(download_start(subject, order, &flow, &why), needs_scratch ? DRENCH_IO : DRENCH_OK);
        if (needs_scratch) {
            assert_true(system_fault_is_full_disk(&why));
            continue;
        }
        char bytes[4096];
        ssize_t got = 0;
        while (got >= 0) got = download_read(flow, bytes, sizeof bytes);
        download_end(flow);
        assert_int_equal(got, DOWNLOAD_WHOLE);
    }
}

#define disk_test(test) cmocka_unit_test_setup_teardown(test, enter, leave)

int main(void) {
    const struct CMUnitTest tests[] = {
        disk_test(the_default_limit_is_on_top_of_the_assets),
        disk_test(an_upload_gives_way_to_a_run),
        disk_test(a_paused_session_does_without_a_checkpoint_that_does_not_fit),
        disk_test(only_a_new_data_folder_is_made_private),
        disk_test(a_copy_needs_free_space_and_a_client),
        disk_test(an_export_stops_before_its_scratch_fills_the_disk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
