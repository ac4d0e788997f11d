/* drench serve: starting, stopping and starting again. */
#include "support/service.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>

static void the_line_to_try_suits_the_working_folder(void **state) {
    (void)state;
    int port = service_start(NULL);
    assert_mentions(service_welcome(), web_format("  curl -s http://127.0.0.1:%d/v1/scenes/tarp | curl -sS --json @- "
                                                  "http://127.0.0.1:%d/v1/sessions\n",
                                                  port, port));
    service_signal(SIGTERM);
    service_wait();
    assert_int_equal(mkdir("scenes", 0777), 0);
    workspace_write("scenes/tarp.json", SHORT_SCENE);
    port = service_start(NULL);
    assert_mentions(service_welcome(),
                    web_format("  curl --json @scenes/tarp.json http://127.0.0.1:%d/v1/sessions\n", port));
}

static void a_port_or_a_folder_in_use_is_named(void **state) {
    (void)state;
    const char *taken = web_format("127.0.0.1:%d", service_start(NULL));
    assert_mentions(drench_exits(1, "serve", "--listen", taken, "--data", "other")->err, "the port is in use");
    assert_false(workspace_has("other"));
    assert_mentions(drench_exits(2, "serve", "--listen", "127.0.0.1:0", "--data", "data")->err,
                    "another drench process");
}

/* The data folder is a file, so that no daemon could start even if a refusal were missing. */
static void wrong_flags_are_named(void **state) {
    (void)state;
    workspace_write("file", "");
    const char *const cases[][3] = {
        {"--listen", "other.example:0", "IP address"}, {"--listen", "8080", "HOST:PORT"},
        {"--token", "two secrets", "without spaces"},  {"--allow-origin", "example.org", "--allow-origin"},
        {"--max-body", "33MiB", "to 32 MiB"},          {"--max-asset", "5 bananas", "--max-asset"},
        {"--max-memory", "-1G", "--max-memory"},       {"--max-viewers", "0", "--max-viewers"}};
    setenv("DRENCH_LISTEN", "127.0.0.1:0", 1);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const invocation *refused = drench_exits(2, "serve", "--data", "file", cases[i][0], cases[i][1]);
        assert_mentions(refused->err, cases[i][2]);
        assert_null(strstr(refused->err, "secret"));
    }
}

static void variables_choose_the_port_and_the_folder(void **state) {
    (void)state;
    char *here = getcwd(NULL, 0);
    const char *const cases[][3] = {{"HOME", here, ".local/share/drench"},
                                    {"XDG_DATA_HOME", web_format("%s/shared", here), "shared/drench"},
                                    {"DRENCH_DATA", "chosen", "chosen"}};
    unsetenv("XDG_DATA_HOME");
    unsetenv("DRENCH_DATA");
    setenv("DRENCH_LISTEN", "127.0.0.1:0", 1);
    for (int i = 0; i < 3; i++) {
        setenv(cases[i][0], cases[i][1], 1);
        assert_int_not_equal(service_start(WORDS("serve")), 8080);
        assert_true(workspace_has(web_format("%s/drench-data.json", cases[i][2])));
        service_signal(SIGTERM);
        service_wait();
    }
    free(here);
}

static void either_signal_closes_streams_and_exits_cleanly(void **state) {
    (void)state;
    const int signals[] = {SIGINT, SIGTERM};
    for (int i = 0; i < 2; i++) {
        service_start(NULL);
        const char *path = service_create(ENDLESS_SCENE, "pace=fast");
        int stream = web_open_stream(web_format("%s/stream", path));
        service_signal(signals[i]);
        const web_answer *message = web_message(stream);
        while (message->status != WEB_CLOSE) message = web_message(stream);
        assert_int_equal(web_close_code(message), 1001);
        const invocation *stopped = service_wait();
        assert_int_equal(stopped->status, 0);
        assert_mentions(stopped->err, web_format("event=created session=%s ", strrchr(path, '/') + 1));
        assert_null(strstr(stopped->err, "event=http"));
        assert_null(strstr(stopped->err, "event=websocket"));
    }
}

static double resident_bytes(void) {
    static const char NAME[] = "\nprocess_resident_memory_bytes ";
    return strtod(strstr(web_expect(200, "GET", "/metrics", NULL)->body, NAME) + strlen(NAME), NULL);
}

/* Reading it takes about a second and 160 MB, as its slanted sheet is sewn as a mesh. */
static void a_signal_breaks_off_the_reading_of_a_scene(void **state) {
    (void)state;
    static const char LARGE[] =
        "{\"domain\": {\"size\": [10, 1, 10], \"cell\": 0.1}, \"cloths\": {\"c\": {\"material\": \"cotton\","
        " \"shape\": {\"type\": \"sheet\", \"origin\": [0.1, 0.5, 0.1], \"u\": [9, 0, 0], \"v\": [0.5, 0, 9],"
        " \"resolution\": [350, 350]}}}}";
    service_start(NULL);
    const double before = resident_bytes();
    const int client = web_connect();
    web_send(client, web_format("POST /v1/validate HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
                                "Content-Length: %zu\r\n\r\n%s",
                                strlen(LARGE), LARGE));
    eventually(resident_bytes() > before + 20e6);
    service_signal(SIGTERM);
    assert_mentions(web_problem(web_receive(client), 503), "the daemon is stopping");
    assert_int_equal(service_wait()->status, 0);
}

static void sessions_survive_kills_and_reach_the_same_bytes(void **state) {
    (void)state;
    static const char SCENE[] = SAMPLE_SCENE("{\"duration\": 1.5, \"fps\": 20}");
    service_start(NULL);
    const char *whole = service_create(SCENE, "pace=fast"), *unrecorded = service_create(SLOW_SCENE, "record=false");
    const char *created = web_string(service_outcome(whole), "created"), *broken = service_create(SCENE, "");
    for (int reached = 0; reached <= 15; reached += 15) {
        eventually(web_number(web_expect(200, "GET", broken, NULL), "frame") >= reached);
        service_signal(SIGKILL);
        service_wait();
        service_start(NULL);
    }
    web_expect(404, "GET", unrecorded, NULL);
    assert_string_equal(web_string(service_outcome(whole), "created"), created);
    assert_string_equal(web_string(service_outcome(broken), "state"), "finished");
    for (int number = 0; number <= 30; number++)
        service_check_frame(broken, number, web_expect(200, "GET", web_format("%s/frames/%d", whole, number), NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        service_own_test(the_line_to_try_suits_the_working_folder),
        service_own_test(a_port_or_a_folder_in_use_is_named),
        service_own_test(wrong_flags_are_named),
        service_own_test(variables_choose_the_port_and_the_folder),
        service_own_test(either_signal_closes_streams_and_exits_cleanly),
        service_own_test(a_signal_breaks_off_the_reading_of_a_scene),
        service_own_test(sessions_survive_kills_and_reach_the_same_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
