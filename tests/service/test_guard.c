/* Other users, the token, other origins and embed keys, in the real daemon. */
#include "net/routes/routes.h"
#include "support/expect.h"
#include "support/service.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/fsuid.h>
#include <unistd.h>

#define TOKEN "the-test-s-token"
static const char BEARER[] = "Authorization: Bearer " TOKEN "\r\n";

static const web_answer *create(void) {
    const web_answer *made = web_ask("POST", "/v1/sessions", BEARER, SLOW_SCENE);
    assert_int_equal(made->status, 201);
    return made;
}

/* The route's path, with that session's id and 0 for any other word. */
static const char *path_of(const route *row, const char *id) {
    const char *path = row->pattern;
    for (const char *word; (word = strchr(path, '{'));)
        path = web_format("%.*s%s%s", (int)(word - path), path, strncmp(word, "{id}", 4) == 0 ? id : "0",
                          strchr(word, '}') + 1);
    return path;
}

static bool is_public(const route *row) {
    return !strchr(row->pattern + 1, '/') && strcmp(row->pattern, "/metrics") != 0;
}

TEST(everything_but_health_and_the_dashboard_needs_the_token) {
    service_start_with("--token", TOKEN);
    const char *id = web_string(create(), "id");
    for (const route *row = ROUTES; row->method; row++) {
        if (is_public(row)) continue;
        const web_answer *refused = web_ask(row->method, path_of(row, id), "", NULL);
        web_problem(refused, 401);
        assert_mentions(web_header(refused, "WWW-Authenticate"), "Bearer");
        web_problem(web_ask(row->method, path_of(row, id), "Authorization: Bearer the-test\r\n", NULL), 401);
    }
    web_expect(200, "GET", "/healthz", NULL);
    web_expect(200, "GET", "/", NULL);
    web_expect(200, "GET", "/app.js", NULL);
    const char *stream = web_format("/v1/sessions/%s/stream", id);
    web_problem(web_handshake(web_connect(), stream, ""), 401);
    const web_answer *opened =
        web_handshake(web_connect(), stream, "Sec-WebSocket-Protocol: drench, bearer.dGhlLXRlc3Qtcy10b2tlbg\r\n");
    assert_string_equal(web_header(opened, "Sec-WebSocket-Protocol"), "drench");
    web_forget();
    service_signal(SIGTERM);
    const invocation *stopped = service_wait();
    assert_false(strstr(stopped->err, "the-test") || strstr(stopped->out, "the-test") || strstr(stopped->err, "dGhl"));
}

TEST(an_embed_key_opens_one_session_s_picture_and_nothing_else) {
    service_start_with("--token", TOKEN);
    const web_answer *own = create(), *other = create();
    const char *id = web_string(own, "id"), *page = web_format("/%s", web_string(own, "links.embed"));
    const char *key = strchr(page, '?');
    for (const route *row = ROUTES; row->method; row++) {
        if (is_public(row)) continue;
        bool shows = strstr(row->pattern, "/frames/") || strstr(row->pattern, "/embed");
        int wanted = shows ? 200 : strstr(row->pattern, "/stream") ? 426 : 401;
        web_expect(wanted, row->method, web_format("%s%s", path_of(row, id), key), NULL);
        web_expect(wanted == 401 ? 401 : 403, row->method,
                   web_format("%s%s", path_of(row, web_string(other, "id")), key), NULL);
    }
    web_close(web_open_stream(web_format("/v1/sessions/%s/stream%s", id, key)));
    web_expect(403, "GET", web_format("%.*s", (int)strlen(page) - 1, page), NULL);
    web_expect(403, "GET", web_format("/v1/sessions/%s/embed?key=", id), NULL);
    service_signal(SIGKILL);
    service_wait();
    service_start_with("--token", "another");
    web_expect(200, "GET", page, NULL);
}

/* A socket belongs to the file-system uid of the thread that made it. */
static void connect_as(uid_t user) { setfsuid(user); }

TEST(without_a_token_another_user_gets_only_health_the_dashboard_and_embeds) {
    if (geteuid() != 0) skip(); /* only root can be another user */
    service_start(NULL);
    const web_answer *made = create();
    const char *id = web_string(made, "id"), *page = web_format("/%s", web_string(made, "links.embed"));
    const char *stream = web_format("/v1/sessions/%s/stream", id);
    connect_as(4242);
    for (const route *row = ROUTES; row->method; row++)
        if (!is_public(row))
            assert_mentions(web_problem(web_ask(row->method, path_of(row, id), BEARER, NULL), 403), "DRENCH_TOKEN");
    web_problem(web_handshake(web_connect(), stream, ""), 403);
    web_expect(200, "GET", "/healthz", NULL);
    web_expect(200, "GET", "/", NULL);
    web_expect(200, "GET", page, NULL);
    web_close(web_open_stream(web_format("%s%s", stream, strchr(page, '?'))));
    service_signal(SIGSTOP); /* so that the socket is closed, and shown as root's, when the request is read */
    int hasty = web_connect();
    web_send(hasty, web_format("DELETE /v1/sessions/%s HTTP/1.1\r\nHost: localhost\r\n\r\n", id));
    web_close(hasty);
    usleep(250000); /* it keeps its uid until its FIN is acknowledged, which may be delayed by 200 ms */
    service_signal(SIGCONT);
    connect_as(0);
    eventually(strstr(web_expect(200, "GET", "/metrics", NULL)->body,
                      "method=\"DELETE\",route=\"/v1/sessions/{id}\",code=\"403\"} 2\n"));
    web_expect(200, "GET", web_format("/v1/sessions/%s", id), NULL);
}

static int leave_as_root(void **state) {
    connect_as(geteuid());
    return service_leave(state);
}

TEST(without_a_token_a_proxy_does_not_lend_its_user_to_others) {
    service_start(NULL);
    web_expect(200, "GET", "/v1/sessions", NULL);
    assert_mentions(web_problem(web_ask("GET", "/v1/sessions", "X-Forwarded-For: 192.0.2.7\r\n", NULL), 403), "proxy");
    web_problem(web_ask("GET", "/v1/sessions", "Forwarded: for=192.0.2.7\r\n", NULL), 403);
}

TEST(a_token_that_the_daemon_made_lasts_across_restarts) {
    service_start_with("--public-url", "https://sim.example/");
    char *line = workspace_read("data/drench-token", NULL);
    const char *token = web_format("%.*s", (int)strcspn(line, "\n"), line);
    free(line);
    assert_mentions(service_welcome(), web_format("DRENCH_TOKEN=%s\n", token));
    web_expect(401, "GET", "/v1/sessions", NULL);
    service_signal(SIGKILL);
    assert_null(strstr(service_wait()->err, token));
    service_start_with("--require-token");
    web_expect(401, "GET", "/v1/sessions", NULL);
    const char *bearer = web_format("Authorization: Bearer %s\r\n", token);
    assert_int_equal(web_ask("GET", "/v1/sessions", bearer, NULL)->status, 200);
    service_signal(SIGKILL);
    service_wait();
    service_start_with("--require-token", "--token", TOKEN);
    web_problem(web_ask("GET", "/v1/sessions", bearer, NULL), 401);
}

static bool may_be_framed(const char *path) {
    return !strstr(web_header(web_ask("GET", path, "", NULL), "Content-Security-Policy"), "frame-ancestors 'none'");
}

TEST(only_the_embed_page_may_be_framed_even_without_a_token) {
    service_start(NULL);
    const web_answer *made = create();
    assert_true(may_be_framed(web_format("/%s", web_string(made, "links.embed"))));
    assert_false(may_be_framed("/") || may_be_framed("/embed.html"));
    web_expect(403, "GET", web_format("/v1/sessions/%s/embed", web_string(made, "id")), NULL);
}

TEST(an_allowed_origin_may_read_the_answers) {
    service_start_with("--token", TOKEN, "--allow-origin", "https://lab.example", "--allow-host", "sim.example");
    const web_answer *preflight = web_ask(
        "OPTIONS", "/v1/sessions", "Origin: https://lab.example\r\nAccess-Control-Request-Method: POST\r\n", NULL);
    assert_int_equal(preflight->status, 204);
    assert_mentions(web_header(preflight, "Access-Control-Allow-Headers"), "Authorization");
    const web_answer *made =
        web_ask("POST", "/v1/sessions", web_format("%sOrigin: https://lab.example\r\nHost: sim.example:81\r\n", BEARER),
                SLOW_SCENE);
    assert_string_equal(web_header(made, "Access-Control-Allow-Origin"), "https://lab.example");
    assert_mentions(web_header(made, "Access-Control-Expose-Headers"), "Drench-Warnings");
    assert_mentions(web_string(made, "url"), "http://sim.example:81/#/sessions/");
    const web_answer *refused = web_ask(
        "OPTIONS", "/v1/sessions", "Origin: https://other.example\r\nAccess-Control-Request-Method: POST\r\n", NULL);
    assert_mentions(web_problem(refused, 403), "--allow-origin");
    assert_string_equal(web_header(refused, "Access-Control-Allow-Origin"), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        service_own_test(everything_but_health_and_the_dashboard_needs_the_token),
        service_own_test(an_embed_key_opens_one_session_s_picture_and_nothing_else),
        cmocka_unit_test_setup_teardown(without_a_token_another_user_gets_only_health_the_dashboard_and_embeds,
                                        workspace_enter, leave_as_root),
        service_own_test(without_a_token_a_proxy_does_not_lend_its_user_to_others),
        service_own_test(a_token_that_the_daemon_made_lasts_across_restarts),
        service_own_test(only_the_embed_page_may_be_framed_even_without_a_token),
        service_own_test(an_allowed_origin_may_read_the_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
