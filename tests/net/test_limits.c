/* The server's limits, set low on a server inside the test. */
#include "net/server.h"
#include "support/service.h"

#include <stdlib.h>

enum { MAX_BODY = 1000 };

static registry *sessions;
static job_queue *jobs;
static assets *store;
static server *front;
static const access_policy ANYONE_HERE;

static void start_server(int max_connections, double memory_bytes) {
    registry_options work = sample_registry_options();
    work.max_running = 1;
    work.memory_bytes = memory_bytes;
    sessions = sample_registry(&work);
    server_options web = {"127.0.0.1:0",
                          &ANYONE_HERE,
                          max_connections,
                          .max_viewers = 2,
                          .timeout_seconds = 60,
                          .max_body_bytes = MAX_BODY,
                          .max_bodies_bytes = 3 * MAX_BODY / 2,
                          .scenes = SCENE_LIMITS_HIGHEST};
    fault why;
    assert_int_equal(server_create(&web, &front, &why), DRENCH_OK);
    assert_int_equal(assets_open("data", sessions, &store, &why), DRENCH_OK);
    assert_int_equal(job_queue_open(sessions, &work, NULL, &jobs, &why), DRENCH_OK);
    assert_int_equal(server_start(front, sessions, jobs, store, &why), DRENCH_OK);
    web_use_port((int)strtol(strchr(server_address(front), ':') + 1, NULL, 10));
}

static int stop_server(void **state) {
    web_forget();
    server_destroy(front);
    job_queue_close(jobs);
    assets_close(store);
    registry_close(sessions);
    return workspace_leave(state);
}

static const char *padded_scene(int size) { return web_format("%-*s", size, SHORT_SCENE); }

static int begin_upload(const char *headers) {
    int connection = web_connect();
    web_send(connection, web_format("POST /v1/validate HTTP/1.1\r\nHost: localhost\r\n%s\r\n", headers));
    return connection;
}

static const web_answer *upload_in_chunks(int size) {
    int connection = begin_upload("Transfer-Encoding: chunked\r\n");
    const char *text = padded_scene(size);
    web_send(connection, web_format("10\r\n%.16s\r\n%x\r\n%s\r\n0\r\n\r\n", text, size - 16, text + 16));
    return web_receive(connection);
}

static void a_body_may_reach_the_limit_but_not_pass_it(void **state) {
    (void)state;
    start_server(50, 1e9);
    web_expect(200, "POST", "/v1/validate", padded_scene(MAX_BODY));
    assert_mentions(web_expect(413, "POST", "/v1/validate", padded_scene(MAX_BODY + 1))->body,
                    "1000 bytes (--max-body)");
    assert_int_equal(upload_in_chunks(MAX_BODY)->status, 200);
    web_problem(upload_in_chunks(MAX_BODY + 1), 413);
}

static void a_large_body_is_refused_before_it_is_sent(void **state) {
    (void)state;
    start_server(50, 1e9);
    web_problem(web_receive(begin_upload("Content-Length: 1001\r\nExpect: 100-continue\r\n")), 413);
    web_problem(web_receive(begin_upload("Content-Length: 1000000000000\r\n")), 413);
}

/* It is not, on the rare occasion that it overtakes the slow one. */
static bool is_refused_beside_a_slow_upload(const char *text) {
    int slow = begin_upload("Content-Length: 1000\r\n");
    web_send(slow, web_format("%.999s", text));
    usleep(10000);
    int status = web_ask("POST", "/v1/validate", "", text)->status;
    web_close(slow);
    return status == 503;
}

static void uploads_in_progress_share_a_limit(void **state) {
    (void)state;
    start_server(50, 1e9);
    const char *text = padded_scene(MAX_BODY);
    eventually(is_refused_beside_a_slow_upload(text));
    eventually(web_ask("POST", "/v1/validate", "", text)->status == 200);
}

static void a_connection_past_the_limit_is_told_so(void **state) {
    (void)state;
    start_server(2, 1e9);
    int first = web_connect(), second = web_connect();
    const web_answer *refused = web_expect(503, "GET", "/healthz", NULL);
    assert_mentions(refused->body, "limit of 2 connections (--max-connections)");
    assert_string_equal(web_header(refused, "Retry-After"), "5");
    web_send(first, "GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n");
    assert_int_equal(web_receive(first)->status, 200);
    web_close(second);
    eventually(web_ask("GET", "/healthz", "", NULL)->status == 200);
}

static void a_viewer_past_the_limit_is_refused_until_one_leaves(void **state) {
    (void)state;
    start_server(50, 1e9);
    const char *path = web_format("%s/stream", service_create(SLOW_SCENE, ""));
    int first = web_open_stream(path);
    web_open_stream(path);
    assert_mentions(web_problem(web_handshake(web_connect(), path, ""), 503), "limit of 2 viewers (--max-viewers)");
    web_close(first);
    eventually(web_ask("GET", path, "", NULL)->status == 426);
    web_open_stream(path);
}

static void a_session_with_no_room_now_is_told_to_retry(void **state) {
    (void)state;
    start_server(50, 1e9);
    service_create(SLOW_SCENE, "");
    const char *queued = service_create(SLOW_SCENE, "paused=true");
    assert_string_equal(web_string(web_expect(200, "GET", queued, NULL), "state"), "queued");
    assert_mentions(web_expect(503, "POST", web_format("%s/step", queued), NULL)->body, "limit of 1 running");
}

static void a_scene_that_could_never_fit_is_a_mistake(void **state) {
    (void)state;
    start_server(50, 1000);
    assert_mentions(web_string(web_expect(422, "POST", "/v1/sessions", SLOW_SCENE), "errors.0.detail"),
                    "memory budget");
}

#define limit_test(test) cmocka_unit_test_setup_teardown(test, workspace_enter, stop_server)

int main(void) {
    const struct CMUnitTest tests[] = {
        limit_test(a_body_may_reach_the_limit_but_not_pass_it),
        limit_test(a_large_body_is_refused_before_it_is_sent),
        limit_test(uploads_in_progress_share_a_limit),
        limit_test(a_connection_past_the_limit_is_told_so),
        limit_test(a_viewer_past_the_limit_is_refused_until_one_leaves),
        limit_test(a_session_with_no_room_now_is_told_to_retry),
        limit_test(a_scene_that_could_never_fit_is_a_mistake),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
