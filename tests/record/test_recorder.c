#include "record/recording/recorder.h"
#include "support/sample_frames.h"
#include "support/workspace.h"

#include <pthread.h>
#include <sqlite3.h>
#include <unistd.h>

static const char PATH[] = "run.drench";
enum { SIZE = 600, MANY = 1000, PATIENCE_MILLISECONDS = 60000 };

typedef struct {
    recording *file;
    recorder *writer;
    atomic_int appended, mismatches;
} rig;

static fault why;

static void start(rig *run) {
    *run = (rig){.file = sample_recording(PATH, 0, 0)};
    assert_int_equal(recorder_start(run->file, &run->writer, &why), DRENCH_OK);
}

static void finish(rig *run) {
    recorder_destroy(run->writer);
    recording_close(run->file);
}

static drench_status append(rig *run, size_t size) {
    frame *next = sample_frame(run->appended, size);
    drench_status status = recorder_append(run->writer, next, &why);
    frame_release(next);
    if (status == DRENCH_OK) run->appended++;
    return status;
}

static void *append_many(void *context) {
    for (int i = 0; i < MANY; i++) append(context, SIZE);
    return NULL;
}

static void *follow(void *context) {
    rig *run = context;
    for (int number = 0; number < MANY; number++) {
        while (run->appended <= number) usleep(200);
        frame *read = NULL;
        fault failure;
        if (recorder_read_frame(run->writer, number, &read, &failure) != DRENCH_OK ||
            !sample_frame_matches(read, number, SIZE))
            run->mismatches++;
        frame_release(read);
        if (number % 300 != 0) continue;
        if (recorder_flush(run->writer, &failure) != DRENCH_OK || recording_progress_of(run->file).frames <= number)
            run->mismatches++;
    }
    return NULL;
}

static void readers_get_every_frame_as_soon_as_it_is_appended(void **state) {
    (void)state;
    rig run;
    start(&run);
    pthread_t readers[3];
    for (int i = 0; i < 3; i++) assert_int_equal(pthread_create(&readers[i], NULL, follow, &run), 0);
    append_many(&run);
    for (int i = 0; i < 3; i++) pthread_join(readers[i], NULL);
    assert_int_equal(run.mismatches, 0);
    frame *beyond = NULL;
    assert_int_equal(recorder_read_frame(run.writer, MANY, &beyond, &why), DRENCH_NOT_FOUND);
    finish(&run);
    assert_string_equal(workspace_sql(PATH, "SELECT count(*) FROM frames"), "1000");
}

static void a_lone_frame_is_stored_without_a_flush(void **state) {
    (void)state;
    rig run;
    start(&run);
    assert_int_equal(append(&run, SIZE), DRENCH_OK);
    for (int waited = 0; waited < PATIENCE_MILLISECONDS && recording_progress_of(run.file).frames == 0; waited++)
        usleep(1000);
    assert_string_equal(workspace_sql(PATH, "SELECT count(*) FROM frames"), "1");
    finish(&run);
}

static void the_queue_is_bounded_while_another_program_holds_the_file(void **state) {
    (void)state;
    enum { QUEUE = 256 };
    rig run;
    start(&run);
    sqlite3 *other = NULL;
    sqlite3_open(PATH, &other);
    assert_int_equal(sqlite3_exec(other, "BEGIN EXCLUSIVE", NULL, NULL, NULL), SQLITE_OK);
    pthread_t producer;
    assert_int_equal(pthread_create(&producer, NULL, append_many, &run), 0);
    for (int waited = 0; waited < PATIENCE_MILLISECONDS && run.appended < QUEUE; waited++) usleep(1000);
    usleep(50000);
    int appended_while_held = run.appended;
    int64_t stored_while_held = recording_progress_of(run.file).frames;
    sqlite3_close(other);
    pthread_join(producer, NULL);
    assert_int_equal(appended_while_held, QUEUE);
    assert_int_equal(stored_while_held, 0);
    assert_int_equal(recorder_flush(run.writer, &why), DRENCH_OK);
    assert_int_equal(recording_progress_of(run.file).frames, MANY);
    finish(&run);
}

static void a_failed_write_reaches_the_run_and_keeps_earlier_frames(void **state) {
    (void)state;
    rig run;
    start(&run);
    assert_int_equal(append(&run, SIZE), DRENCH_OK);
    assert_int_equal(recorder_flush(run.writer, &why), DRENCH_OK);
    sample_disk_limit(100000);
    append(&run, 200000);
    drench_status status = recorder_flush(run.writer, &why);
    sample_disk_limit(0);
    assert_int_equal(status, DRENCH_IO);
    assert_int_equal(append(&run, SIZE), DRENCH_IO);
    assert_mentions(why.message, PATH);
    finish(&run);
    assert_string_equal(workspace_sql(PATH, "SELECT count(*) FROM frames"), "1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(readers_get_every_frame_as_soon_as_it_is_appended),
        workspace_test(a_lone_frame_is_stored_without_a_flush),
        workspace_test(the_queue_is_bounded_while_another_program_holds_the_file),
        workspace_test(a_failed_write_reaches_the_run_and_keeps_earlier_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
