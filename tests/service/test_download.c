/* GET /v1/sessions/ID/export. tests/python compares each zip with what the command line writes. */
#include "session/results/download.h"
#include "support/service.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>

/* 12,000 particles, whose export is far more than the sockets on its way can hold. */
#define LARGE_SCENE                                                                                       \
    "{\"domain\": {\"size\": [1, 1], \"cell\": 0.015625}, \"time\": {\"duration\": 0.04, \"fps\": 1000}," \
    " \"fills\": {\"block\": {\"shape\": {\"type\": \"box\", \"min\": [0, 0], \"max\": [0.8, 0.9]}}}}"

static recording *fetch_recording(const char *path) {
    const web_answer *copy = web_expect(200, "GET", web_format("%s/export?format=drench", path), NULL);
    assert_mentions(web_header(copy, "Content-Disposition"), ".drench\"");
    recording *file = NULL;
    fault why;
    assert_int_equal(whole_file_write("copy.drench", copy->body, copy->size, WHOLE_FILE_CACHED, &why), DRENCH_OK);
    assert_string_equal(workspace_sql("copy.drench", "PRAGMA integrity_check"), "ok");
    assert_int_equal(recording_open("copy.drench", RECORDING_READ, &file, &why), DRENCH_OK);
    return file;
}

static void a_recording_is_whole_even_while_it_runs(void **state) {
    (void)state;
    const char *path = service_create(ENDLESS_SCENE, "pace=fast&record=true");
    for (int round = 0; round < 3; round++) {
        double seen = 0;
        eventually((seen = web_number(web_expect(200, "GET", path, NULL), "frame")) > 20 * round);
        recording *file = fetch_recording(path);
        recording_progress copied = recording_progress_of(file);
        assert_int_equal(copied.state, RECORDING_UNFINISHED);
        assert_true(copied.frames > seen);
        frame *last = NULL;
        assert_int_equal(recording_read_frame(file, copied.frames - 1, &last, &(fault){0}), DRENCH_OK);
        service_check_frame(path, (int)copied.frames - 1,
                            &(web_answer){.body = (char *)frame_bytes(last), .size = frame_size(last)});
        frame_release(last);
        recording_close(file);
    }
}

static void what_cannot_be_exported_is_refused_with_its_cause(void **state) {
    (void)state;
    const char *path = service_create(SHORT_SCENE, "pace=fast"), *live = service_create(ENDLESS_SCENE, "");
    assert_mentions(web_expect(400, "GET", web_format("%s/export", path), NULL)->body, "give a format");
    assert_mentions(web_expect(400, "GET", web_format("%s/export?format=gif", path), NULL)->body, "npz");
    assert_mentions(web_expect(409, "GET", web_format("%s/export?format=pc2", path), NULL)->body, "holds cloth");
    assert_mentions(web_expect(409, "GET", web_format("%s/export?format=drench", live), NULL)->body, "not recorded");
}

static void head_gives_the_size_of_the_recording(void **state) {
    (void)state;
    const char *path = service_create(SHORT_SCENE, "pace=fast");
    service_outcome(path);
    size_t size = web_expect(200, "GET", web_format("%s/export?format=drench", path), NULL)->size;
    static const char *const FORMATS[] = {"drench", "npz"};
    for (int i = 0; i < 2; i++) {
        int connection = web_connect();
        web_send(connection,
                 web_format("HEAD %s/export?format=%s HTTP/1.1\r\nHost: localhost\r\n\r\n", path, FORMATS[i]));
        char head[4096] = "";
        assert_true(read(connection, head, sizeof head - 1) > 0);
        assert_mentions(head, "200 OK");
        if (i == 0) assert_mentions(head, web_format("Content-Length: %zu\r", size));
    }
}

/* Returns once the answer has begun. */
static int start_download(const char *path, const char *format) {
    int connection = web_connect();
    web_send(connection, web_format("GET %s/export?format=%s HTTP/1.1\r\nHost: localhost\r\n\r\n", path, format));
    assert_int_equal(poll(&(struct pollfd){.fd = connection, .events = POLLIN}, 1, 60000), 1);
    return connection;
}

static void clients_that_stall_or_leave_hold_nothing_up(void **state) {
    (void)state;
    const char *path = service_create(LARGE_SCENE, "pace=fast");
    service_outcome(path);
    web_close(start_download(path, "usd"));
    start_download(path, "safetensors");
    start_download(path, "drench");
    web_expect(204, "DELETE", path, NULL);
    assert_int_equal(workspace_count("data/sessions"), 0);
    service_signal(SIGTERM);
    assert_int_equal(service_wait()->status, 0);
}

/* Reads to the end, and gives how it ended. *has_directory is whether that was as a whole zip does. */
static ssize_t drain(download *flow, bool *has_directory) {
    static char zipped[1 << 20];
    size_t size = 0;
    ssize_t got = 0;
    while ((got = download_read(flow, zipped + size, sizeof zipped - size)) >= 0) size += (size_t)got;
    *has_directory = memmem(zipped, size, "PK\5\6", 4) != NULL;
    download_end(flow);
    return got;
}

static void damage_breaks_a_zip_and_places_are_limited(void **state) {
    (void)state;
    registry *all = sample_registry(NULL);
    session *subject = sample_session(all, SHORT_SCENE, PACE_FAST, true);
    sample_outcome(subject);
    download *flows[DOWNLOAD_MAX_AT_ONCE], *extra = NULL;
    bool has_directory = false;
    fault why;
    for (int i = 0; i < DOWNLOAD_MAX_AT_ONCE; i++)
        assert_int_equal(download_start(subject, (download_order){.format = EXPORT_FORMATS[i % 6]}, &flows[i], &why),
                         DRENCH_OK);
    assert_int_equal(download_start(subject, (download_order){0}, &extra, &why), DRENCH_NO_MEMORY);
    assert_mentions(why.message, "16 exports at once");
    for (int i = 0; i < DOWNLOAD_MAX_AT_ONCE; i++) {
        assert_int_equal(drain(flows[i], &has_directory), DOWNLOAD_WHOLE);
        assert_true(has_directory);
    }

    workspace_sql(sample_recording_path(session_manifest(subject)->id),
                  "UPDATE frames SET data = x'00' WHERE frame = 5");
    assert_int_equal(download_start(subject, (download_order){.format = EXPORT_FORMATS[0]}, &extra, &why), DRENCH_OK);
    assert_int_equal(drain(extra, &has_directory), DOWNLOAD_BROKEN);
    assert_false(has_directory);
    workspace_sql(sample_recording_path(session_manifest(subject)->id), "UPDATE frames SET data = x'00'");
    assert_int_equal(download_start(subject, (download_order){.format = EXPORT_FORMATS[0]}, &extra, &why),
                     DRENCH_INVALID);
    session_release(subject);
    registry_close(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        service_test(a_recording_is_whole_even_while_it_runs),
        service_test(what_cannot_be_exported_is_refused_with_its_cause),
        service_test(head_gives_the_size_of_the_recording),
        service_test(clients_that_stall_or_leave_hold_nothing_up),
        workspace_test(damage_breaks_a_zip_and_places_are_limited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
