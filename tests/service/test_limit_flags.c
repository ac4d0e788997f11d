/* Each limit's flag or variable reaches the daemon and the commands, and its refusal names it. */
#include "support/expect.h"
#include "support/service.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>

/* 64 cells, 64 particles, 9 cloth vertices, and 9 levels deep. */
static const char SCENE[] =
    "{\"domain\": {\"size\": [1, 1], \"cell\": 0.125}, \"time\": {\"duration\": 0.01, \"fps\": 100},"
    " \"fills\": {\"block\": {\"shape\": {\"type\": \"box\", \"min\": [0, 0], \"max\": [0.5, 0.5]}}},"
    " \"cloths\": {\"c\": {\"shape\": {\"type\": \"strip\", \"points\": [[0.1, 0.9], [0.9, 0.9]], \"resolution\": 9}}},"
    " \"metadata\": [[[[[[[[1]]]]]]]]}";

static const struct {
    const char *flag, *variable, *enough, *too_few, *pointer;
} SIZES[] = {
    {"--max-cells", "DRENCH_MAX_CELLS", "64", "63", "/domain/cell"},
    {"--max-particles", "DRENCH_MAX_PARTICLES", "64", "63", "/fills"},
    {"--max-cloth-vertices", "DRENCH_MAX_CLOTH_VERTICES", "9", "8", "/cloths"},
    {"--max-nesting", "DRENCH_MAX_NESTING", "9", "8", "/metadata/0/0/0/0/0/0/0"},
};

enum { SIZE_COUNT = sizeof SIZES / sizeof *SIZES };

TEST(a_scene_may_reach_each_limit_but_not_pass_it) {
    workspace_write("scene.json", SCENE);
    for (int i = 0; i < SIZE_COUNT; i++) {
        drench_exits(0, "validate", "scene.json", SIZES[i].flag, SIZES[i].enough);
        const char *const commands[] = {"validate", "run", "bench"};
        for (int k = 0; k < 3; k++) {
            const char *said = drench_exits(2, commands[k], "scene.json", SIZES[i].flag, SIZES[i].too_few)->err;
            assert_mentions(said, SIZES[i].flag);
            assert_mentions(said, SIZES[i].pointer);
        }
    }
}

TEST(the_daemon_names_every_limit_that_a_scene_passes) {
    for (int i = 1; i < SIZE_COUNT; i++) setenv(SIZES[i].variable, SIZES[i].too_few, 1);
    service_start(NULL);
    for (int i = 1; i < SIZE_COUNT; i++) unsetenv(SIZES[i].variable);
    const char *refusal = web_expect(422, "POST", "/v1/sessions", SCENE)->body;
    for (int i = 1; i < SIZE_COUNT; i++) assert_mentions(refusal, SIZES[i].flag);
}

TEST(the_defaults_admit_large_scenes) {
    service_start(NULL);
    const web_answer *size = web_expect(
        200, "POST", "/v1/validate",
        "{\"domain\": {\"size\": [1, 1, 1], \"cell\": 0.00390625},"
        " \"fills\": {\"pool\": {\"shape\": {\"type\": \"box\", \"min\": [0, 0, 0], \"max\": [1, 0.08, 1]}}},"
        " \"cloths\": {\"c\": {\"shape\": {\"type\": \"sheet\", \"origin\": [0, 0.5, 0], \"u\": [1, 0, 0],"
        " \"v\": [0, 0, 1], \"resolution\": [500, 500]}}}}");
    assert_int_equal(web_number(size, "size.cells"), 256 * 256 * 256);
    expect_above(web_number(size, "size.particles"), 1e7);
    assert_int_equal(web_number(size, "size.cloth_vertices"), 250000);
}

TEST(bodies_and_assets_have_limits_of_their_own) {
    service_start_with("--max-body", "1kB", "--max-asset", "2 KiB");
    web_expect(200, "POST", "/v1/validate", web_format("%-1000s", SCENE));
    assert_mentions(web_expect(413, "POST", "/v1/validate", web_format("%-1001s", SCENE))->body, "--max-body");
    web_expect(201, "PUT", "/v1/assets/a", web_format("%2048s", ""));
    assert_mentions(web_expect(413, "PUT", "/v1/assets/b", web_format("%2049s", ""))->body, "--max-asset");
    int connection = web_connect();
    web_send(connection, web_format("PUT /v1/assets/c HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n"
                                    "800\r\n%2048s\r\n1\r\nx\r\n0\r\n\r\n",
                                    ""));
    web_problem(web_receive(connection), 413);
    assert_int_equal(workspace_count("data/assets"), 1);
}

TEST(assets_count_against_the_disk_even_after_a_restart) {
    const char *bytes = web_format("%400000s", "");
    service_start_with("--max-disk", "1MB");
    web_expect(201, "PUT", "/v1/assets/a", bytes);
    for (int i = 0; i < 3; i++) web_expect(200, "PUT", "/v1/assets/a", bytes);
    web_expect(201, "PUT", "/v1/assets/b", bytes);
    service_signal(SIGKILL);
    service_wait();
    service_start_with("--max-disk", "1MB");
    assert_mentions(web_expect(503, "PUT", "/v1/assets/c", bytes)->body, "--max-disk");
    web_expect(204, "DELETE", "/v1/assets/a", NULL);
    web_expect(201, "PUT", "/v1/assets/c", bytes);
    web_expect(201, "PUT", "/v1/assets/d", web_format("%150000s", ""));
}

TEST(sessions_and_their_edits_keep_within_the_limits) {
    service_start_with("--max-sessions", "1", "--max-particles", "100", "--max-nesting", "9");
    const char *path = web_format("%s/scene", service_create(SCENE, "paused=true"));
    assert_mentions(web_expect(503, "POST", "/v1/sessions", SCENE)->body, "--max-sessions");
    static const char FLOOD[] = "{\"sources\": {\"tap\": {\"rate\": 100,"
                                " \"shape\": {\"type\": \"sphere\", \"center\": [0.7, 0.5], \"radius\": 0.2}}}}";
    assert_mentions(web_expect(422, "PATCH", path, FLOOD)->body, "--max-particles");
    assert_mentions(web_expect(422, "PATCH", path, "{\"metadata\": [[[[[[[[[1]]]]]]]]]}")->body, "--max-nesting");
}

/* The tap pours 256 particles in all. */
TEST(a_run_that_grows_past_the_limit_fails_with_that_cause) {
    static const char POURING[] =
        "{\"domain\": {\"size\": [1, 1], \"cell\": 0.0625}, \"time\": {\"duration\": 0.5}, \"sources\": {\"tap\": {"
        "\"rate\": 0.5, \"velocity\": [0, -1], \"shape\": {\"type\": \"sphere\", \"center\": [0.5, 0.7], \"radius\": "
        "0.25}}}}";
    static const char CAUSE[] = "limit of 100 particles (--max-particles)";
    workspace_write("scene.json", POURING);
    assert_mentions(drench_exits(1, "run", "scene.json", "--max-particles", "100")->err, CAUSE);
    assert_mentions(drench_exits(1, "bench", "scene.json", "--max-particles", "100")->err, CAUSE);
    service_start_with("--max-particles", "100");
    assert_mentions(web_string(service_outcome(service_create(POURING, "pace=fast")), "error"), CAUSE);
}

static bool takes_another_byte(int connection) { return send(connection, "x", 1, MSG_NOSIGNAL) == 1; }

/* The first two are never silent for long. The stream is, and is none the worse. */
TEST(a_client_that_trickles_is_cut_off) {
    service_start_with("--client-timeout", "1");
    const char *path = service_create(SLOW_SCENE, "");
    int stream = web_open_stream(web_format("%s/stream", path)), in_head = web_connect(), in_body = web_connect();
    web_send(in_head, "GET /healthz HTTP/1.1\r\nX-Slow: ");
    web_send(in_body, "PUT /v1/assets/a HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100000\r\n\r\n");
    eventually(takes_another_byte(in_head) + takes_another_byte(in_body) == 0);
    eventually(workspace_count("data/assets") == 0);
    web_expect(204, "DELETE", path, NULL);
    const web_answer *message = web_message(stream);
    while (message->status != WEB_CLOSE) message = web_message(stream);
    assert_int_equal(web_close_code(message), 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        service_own_test(a_scene_may_reach_each_limit_but_not_pass_it),
        service_own_test(the_daemon_names_every_limit_that_a_scene_passes),
        service_own_test(the_defaults_admit_large_scenes),
        service_own_test(bodies_and_assets_have_limits_of_their_own),
        service_own_test(assets_count_against_the_disk_even_after_a_restart),
        service_own_test(sessions_and_their_edits_keep_within_the_limits),
        service_own_test(a_run_that_grows_past_the_limit_fails_with_that_cause),
        service_own_test(a_client_that_trickles_is_cut_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
