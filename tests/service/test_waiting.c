/* Sessions that have to wait: for another program to stop reading, and with clients that give up meanwhile. */
#include "support/service.h"

#include <signal.h>
#include <sqlite3.h>
#include <sys/socket.h>

static const web_answer *get(const char *session_path, const char *part) {
    return web_expect(200, "GET", web_format("%s%s", session_path, part), NULL);
}

/* As a database browser does. The caller closes it. */
static sqlite3 *hold_open(const char *session_path) {
    sqlite3 *reader = NULL;
    sqlite3_open_v2(sample_recording_path(strrchr(session_path, '/') + 1), &reader, SQLITE_OPEN_READONLY, NULL);
    sqlite3_busy_timeout(reader, 60000);
    assert_int_equal(sqlite3_exec(reader, "BEGIN; SELECT count(*) FROM stats", NULL, NULL, NULL), SQLITE_OK);
    return reader;
}

static int begin(const char *method, const char *session_path, const char *action, const char *body) {
    int connection = web_connect();
    web_send(connection, web_format("%s %s/%s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %zu\r\n\r\n%s", method,
                                    session_path, action, strlen(body), body));
    return connection;
}

static void await_hold(const char *session_path) { eventually(web_value(get(session_path, ""), "waiting_for")); }

static void a_run_waits_for_a_reader_and_can_be_watched_meanwhile(void **state) {
    (void)state;
    const char *path = service_create(SAMPLE_SCENE("{\"duration\": 1, \"fps\": 100}"), "paused=true&pace=fast");
    web_expect(200, "POST", web_format("%s/step?frames=3", path), NULL);
    sqlite3 *reader = hold_open(path);
    int stepping = begin("POST", path, "step?frames=2", "");
    await_hold(path);
    assert_int_equal(web_number(get(path, ""), "frame"), 5);
    for (int number = 0; number <= 5; number++) get(path, web_format("/frames/%d", number));
    assert_int_equal(cJSON_GetArraySize(get(path, "/stats")->json), 4);
    assert_mentions(web_problem(web_ask("POST", web_format("%s/fork", path), "", NULL), 409), "another program");
    sqlite3_close(reader);
    assert_int_equal(web_number(web_receive(stepping), "frame"), 5);
    web_expect(200, "POST", web_format("%s/resume", path), NULL);
    const web_answer *outcome = service_outcome(path);
    assert_string_equal(web_string(outcome, "state"), "finished");
    assert_null(web_value(outcome, "waiting_for"));
    assert_int_equal(cJSON_GetArraySize(get(path, "/stats")->json), 101);
}

static void a_session_with_no_duration_is_not_failed_by_a_reader_either(void **state) {
    (void)state;
    const char *path = service_create(ENDLESS_SCENE, "paused=true");
    web_expect(200, "POST", web_format("%s/step", path), NULL);
    service_signal(SIGKILL);
    service_wait();
    service_start(NULL);
    sqlite3 *reader = NULL;
    sqlite3_open_v2(web_format("data/sessions/%s/latest.drench", strrchr(path, '/') + 1), &reader, SQLITE_OPEN_READONLY,
                    NULL);
    assert_int_equal(sqlite3_exec(reader, "BEGIN; SELECT count(*) FROM stats", NULL, NULL, NULL), SQLITE_OK);
    get(path, "/frames/latest");
    int stepping = begin("POST", path, "step", "");
    await_hold(path);
    get(path, "/scene?form=written");
    assert_int_equal(sqlite3_exec(reader, "COMMIT", NULL, NULL, NULL), SQLITE_OK);
    assert_int_equal(web_number(web_receive(stepping), "frame"), 2);
    sqlite3_close(reader);
}

static void a_reader_holds_up_neither_a_deletion_nor_a_stop(void **state) {
    (void)state;
    const char *paths[2];
    sqlite3 *readers[2];
    for (int i = 0; i < 2; i++) readers[i] = hold_open(paths[i] = service_create(ENDLESS_SCENE, "record=true"));
    for (int i = 0; i < 2; i++) await_hold(paths[i]);
    web_expect(204, "DELETE", paths[0], NULL);
    const double shown = web_number(get(paths[1], ""), "frame");
    service_signal(SIGTERM);
    assert_int_equal(service_wait()->status, 0);
    for (int i = 0; i < 2; i++) sqlite3_close(readers[i]);
    service_start(NULL);
    eventually(web_number(get(paths[1], ""), "frame") > shown);
}

/* A client that closes only its sending side counts as gone, and can still read that it was let go. */
static void commands_whose_clients_leave_hold_nothing_and_keep_their_order(void **state) {
    (void)state;
    static const char *const COMMANDS[][3] = {{"POST", "pause", ""}, {"PATCH", "scene", TILT}, {"POST", "resume", ""},
                                              {"POST", "step", ""},  {"POST", "pause", ""},    {"POST", "resume", ""}};
    enum { COUNT = sizeof COMMANDS / sizeof *COMMANDS };
    const char *path = service_create(ENDLESS_SCENE, "paused=true&record=true");
    sqlite3 *reader = hold_open(path);
    int stepping = begin("POST", path, "step", "");
    await_hold(path);
    for (int i = 0; i < COUNT; i++) {
        int connection = begin(COMMANDS[i][0], path, COMMANDS[i][1], COMMANDS[i][2]);
        assert_int_equal(shutdown(connection, SHUT_WR), 0);
        assert_int_equal(web_receive(connection)->status, i == 1 || i == 3 ? 409 : 200);
    }
    assert_string_equal(web_string(get(path, ""), "state"), "paused");
    sqlite3_close(reader);
    assert_int_equal(web_receive(stepping)->status, 200);
    eventually(web_number(get(path, ""), "frame") > 3);
    assert_int_equal(web_number(get(path, "/scene"), "gravity.0"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        service_test(a_run_waits_for_a_reader_and_can_be_watched_meanwhile),
        service_test(a_session_with_no_duration_is_not_failed_by_a_reader_either),
        service_test(a_reader_holds_up_neither_a_deletion_nor_a_stop),
        service_test(commands_whose_clients_leave_hold_nothing_and_keep_their_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
