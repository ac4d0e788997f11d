/* Uploaded mesh files, in the real daemon. */
#include "support/expect.h"
#include "support/service.h"

#include <signal.h>

static const char LOW_RAMP[] = "v 0 0.25 0\nv 1 0.25 0\nv 0 0.25 1\nf 1 2 3\n";
static const char HIGH_RAMP[] = "v 0 0.75 0\r\nv 1 0.75 0\r\nv 0 0.75 1\r\nf 1 2 3\r\n";

static const char *scene_naming(const char *file) {
    return web_format("{\"domain\": {\"size\": [1, 1, 1], \"cell\": 0.25}, \"time\": {\"duration\": 0.1},"
                      " \"obstacles\": {\"ramp\": {\"shape\": {\"type\": \"mesh\", \"file\": \"%s\"}}}}",
                      file);
}

static void crash_and_restart(void) {
    service_signal(SIGKILL);
    service_wait();
    service_start(NULL);
}

/* Sends the head and the first bytes, and waits until the daemon is writing them down. */
static int begin_upload_with(const char *name, const char *headers) {
    int before = workspace_count("data/assets"), connection = web_connect();
    web_send(connection, web_format("PUT /v1/assets/%s HTTP/1.1\r\nHost: localhost\r\n%sContent-Length: 8\r\n\r\nhalf",
                                    name, headers));
    eventually(workspace_count("data/assets") > before);
    return connection;
}

static int begin_upload(const char *name) { return begin_upload_with(name, ""); }

static const char *contents(void) { return web_expect(200, "GET", "/v1/assets/a", NULL)->body; }

static int status_if(const char *method, const char *condition, const char *value, const char *body) {
    return web_ask(method, "/v1/assets/a", web_format("%s: %s\r\n", condition, value), body)->status;
}

TEST(an_asset_is_stored_replaced_listed_and_deleted) {
    assert_int_equal(web_number(web_expect(201, "PUT", "/v1/assets/ramp.v2.obj", LOW_RAMP), "size"), strlen(LOW_RAMP));
    web_expect(200, "PUT", "/v1/assets/ramp.v2.obj", HIGH_RAMP);
    web_expect(201, "PUT", "/v1/assets/one", "1");
    const char *large = web_format("%0*d", 1000000, 7);
    web_expect(201, "PUT", "/v1/assets/z..z", large);
    crash_and_restart();
    assert_string_equal(web_expect(200, "GET", "/v1/assets/ramp.v2.obj", NULL)->body, HIGH_RAMP);
    assert_string_equal(web_expect(200, "GET", "/v1/assets/z..z", NULL)->body, large);
    assert_int_equal(web_expect(200, "GET", "/v1/assets/one", NULL)->size, 1);
    const web_answer *page = web_expect(200, "GET", "/v1/assets?limit=2", NULL);
    assert_string_equal(web_string(page, "items.1.links.self"), "v1/assets/ramp.v2.obj");
    page = web_expect(200, "GET", web_format("/%s", web_string(page, "next")), NULL);
    assert_string_equal(web_string(page, "items.0.name"), "z..z");
    assert_true(cJSON_IsNull(web_value(page, "next")));
    web_expect(204, "DELETE", "/v1/assets/z..z", NULL);
    web_expect(404, "DELETE", "/v1/assets/z..z", NULL);
    web_expect(404, "GET", "/v1/assets/z..z", NULL);
}

TEST(an_upload_that_is_cut_short_changes_nothing) {
    web_expect(201, "PUT", "/v1/assets/a", "old");
    int connection = begin_upload("a");
    assert_string_equal(web_expect(200, "GET", "/v1/assets/a", NULL)->body, "old");
    assert_null(web_value(web_expect(200, "GET", "/v1/assets", NULL), "items.1"));
    web_close(connection);
    eventually(workspace_count("data/assets") == 1);
    begin_upload("a");
    crash_and_restart();
    assert_int_equal(workspace_count("data/assets"), 1);
    assert_string_equal(web_expect(200, "GET", "/v1/assets/a", NULL)->body, "old");
}

TEST(of_two_uploads_at_once_the_last_to_end_stays_whole) {
    int connection = begin_upload("a");
    web_expect(201, "PUT", "/v1/assets/a", "a longer one in between");
    web_send(connection, "done");
    assert_int_equal(web_receive(connection)->status, 200);
    assert_string_equal(web_expect(200, "GET", "/v1/assets/a", NULL)->body, "halfdone");
}

TEST(a_false_condition_changes_nothing) {
    assert_int_equal(status_if("PUT", "If-Match", "*", "one"), 412);
    const web_answer *made = web_ask("PUT", "/v1/assets/a", "If-None-Match: *\r\n", "one");
    const char *tag = web_header(made, "ETag");
    assert_string_equal(tag, web_string(made, "etag"));
    assert_mentions(web_problem(web_ask("PUT", "/v1/assets/a", "If-None-Match: *\r\n", "two"), 412), "exists already");
    const char *const refused[][2] = {
        {"If-None-Match", "*"},
        {"If-None-Match", web_format("\"a,b\", W/%s", tag)},
        {"If-None-Match", web_format("\"other\"\r\nif-none-match: %s", tag)},
        {"If-Match", "\"other\""},
        {"If-Match", web_format("W/%s", tag)},
        {"If-Unmodified-Since", "Sun, 06 Nov 1994 08:49:37 GMT"},
        {"If-Unmodified-Since", "Sunday, 06-Nov-94 08:49:37 GMT"},
        {"If-Unmodified-Since", "Sun Nov  6 08:49:37 1994"},
    };
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        assert_int_equal(status_if("PUT", refused[i][0], refused[i][1], "two"), 412);
        assert_int_equal(status_if("DELETE", refused[i][0], refused[i][1], NULL), 412);
    }
    assert_int_equal(status_if("PUT", "If-None-Match", "unquoted", "two"), 400);
    assert_int_equal(status_if("GET", "If-Match", "\"other\"", NULL), 412);
    assert_string_equal(contents(), "one");
    const char *path = service_create(SHORT_SCENE, "paused=true");
    web_problem(web_ask("DELETE", path, "If-Match: \"other\"\r\n", NULL), 412);
    assert_int_equal(web_ask("DELETE", path, "If-Match: *\r\n", NULL)->status, 204);
}

TEST(a_tag_names_one_version_across_restarts) {
    const char *first = web_header(web_expect(201, "PUT", "/v1/assets/a", "one"), "ETag");
    crash_and_restart();
    assert_string_equal(web_header(web_expect(200, "GET", "/v1/assets/a", NULL), "ETag"), first);
    assert_int_equal(status_if("PUT", "If-Match", web_format("\"other\", %s", first), "two"), 200);
    assert_int_equal(status_if("PUT", "If-Match", first, "six"), 412);
    assert_int_equal(status_if("GET", "If-None-Match", first, NULL), 200);
    assert_int_equal(status_if("PUT", "If-Unmodified-Since", "Fri, 01 Jan 2100 00:00:00 GMT", "ten"), 200);
    assert_int_equal(status_if("DELETE", "If-Match", first, NULL), 412);
    const char *last = web_string(web_expect(200, "GET", "/v1/assets", NULL), "items.0.etag");
    assert_int_equal(status_if("DELETE", "If-Match", last, NULL), 204);
    assert_int_equal(status_if("DELETE", "If-Match", last, NULL), 404);
}

TEST(a_condition_holds_against_an_upload_that_overtakes_it) {
    int connection = begin_upload_with("a", "If-None-Match: *\r\n");
    const char *tag = web_header(web_expect(201, "PUT", "/v1/assets/a", "quick"), "ETag");
    web_send(connection, "done");
    web_problem(web_receive(connection), 412);
    eventually(workspace_count("data/assets") == 1);
    connection = begin_upload_with("a", web_format("If-Match: %s\r\n", tag));
    web_expect(200, "PUT", "/v1/assets/a", "newer");
    web_send(connection, "done");
    web_problem(web_receive(connection), 412);
    assert_string_equal(contents(), "newer");
}

TEST(a_body_that_is_not_the_file_itself_is_refused) {
    const struct {
        const char *header, *cause;
        int status;
    } CASES[] = {
        {"Content-Range: bytes 3-4/5\r\n", "whole file", 400},
        {"Content-Encoding: identity, gzip\r\n", "uncompressed", 415},
        {"Content-Type: Multipart/form-data; boundary=x\r\n", "-F", 415},
    };
    web_expect(201, "PUT", "/v1/assets/a", "whole");
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        const web_answer *asset = web_ask("PUT", "/v1/assets/a", CASES[i].header, "le");
        assert_mentions(web_problem(asset, CASES[i].status), CASES[i].cause);
        web_problem(web_ask("POST", "/v1/sessions", CASES[i].header, SHORT_SCENE), CASES[i].status);
    }
    int connection = web_connect();
    web_send(connection, "PUT /v1/assets/a HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: gzip, chunked\r\n\r\n");
    web_problem(web_receive(connection), 501);
    assert_mentions(web_expect(400, "PUT", "/v1/assets/a", "")->body, "is empty");
    assert_string_equal(contents(), "whole");
    assert_int_equal(status_if("PUT", "Content-Encoding", "identity", "plain"), 200);
}

TEST(a_name_reaches_no_other_file) {
    workspace_write("data/private.obj", LOW_RAMP);
    web_expect(201, "PUT", "/v1/assets/a", LOW_RAMP);
    const char *const names[] = {"..",    ".",     ".draft-0", "..%2Fprivate.obj",     "%2e%2e",
                                 "a%00b", "a%5Cb", "a%20b",    web_format("%0128d", 0)};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *path = web_format("/v1/assets/%s", names[i]);
        assert_mentions(web_expect(400, "PUT", path, "x")->body, "an asset's name is");
        web_expect(400, "GET", path, NULL);
        web_expect(400, "DELETE", path, NULL);
    }
    web_expect(404, "GET", "/v1/assets/../private.obj", NULL);
    assert_mentions(web_expect(422, "POST", "/v1/sessions", scene_naming("../private.obj"))->body, "never a path");
    assert_int_equal(workspace_count("data/assets"), 1);
}

static double ramp_height_in_hello(const char *session_path) {
    int stream = web_open_stream(web_format("%s/stream", session_path));
    double height = web_number(web_message(stream), "obstacles.ramp.vertices.0.1");
    web_close(stream);
    return height;
}

TEST(a_session_keeps_the_asset_as_it_was) {
    const char *text = scene_naming("ramp.obj");
    assert_mentions(web_expect(422, "POST", "/v1/validate", text)->body, "PUT /v1/assets/ramp.obj");
    web_expect(201, "PUT", "/v1/assets/ramp.obj", LOW_RAMP);
    web_expect(200, "POST", "/v1/validate", text);
    const char *low = service_create(text, "paused=true"), *unrecorded = service_create(text, "record=false");
    web_expect(200, "PUT", "/v1/assets/ramp.obj", HIGH_RAMP);
    expect_near(ramp_height_in_hello(service_create(text, "")), 0.75, 0);
    expect_near(ramp_height_in_hello(unrecorded), 0.25, 0);
    web_expect(204, "DELETE", "/v1/assets/ramp.obj", NULL);
    crash_and_restart();
    web_expect(200, "POST", web_format("%s/step", low), "{\"gravity\": [0, -1, 0]}");
    expect_near(ramp_height_in_hello(low), 0.25, 0);
}

TEST(an_edit_may_name_an_asset) {
    static const char EDIT[] = "{\"sinks\": {\"s\": {\"shape\": {\"type\": \"mesh\", \"file\": \"wedge.obj\"}}}}";
    web_expect(201, "PUT", "/v1/assets/ramp.obj", LOW_RAMP);
    const char *path = service_create(scene_naming("ramp.obj"), "paused=true");
    assert_mentions(web_expect(422, "PATCH", web_format("%s/scene", path), EDIT)->body, "no such asset");
    workspace_copy(workspace_project_path("tests/fixtures/wedge.obj"), "data/assets/wedge.obj");
    web_expect(200, "PATCH", web_format("%s/scene", path), EDIT);
    web_expect(204, "DELETE", "/v1/assets/wedge.obj", NULL);
    crash_and_restart();
    assert_int_equal(web_number(web_expect(200, "POST", web_format("%s/step", path), NULL), "frame"), 1);
}

TEST(an_edit_takes_a_replaced_assets_new_bytes_and_a_fork_meets_both) {
    static const char POOL[] =
        "{\"domain\": {\"size\": [1, 1, 1], \"cell\": 0.1}, \"time\": {\"duration\": 1}, \"fills\": "
        "{\"f\": {\"shape\": {\"type\": \"box\", \"min\": [0, 0, 0], \"max\": [1, 0.5, 1]}}}}";
    static const char EDIT[] = "{\"sinks\": {\"s\": {\"shape\": {\"type\": \"mesh\", \"file\": \"w.obj\"}}}}";
    static const char FACES[] = "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
    const char *path = service_create(POOL, "paused=true"), *step = web_format("%s/step", path);
    web_expect(201, "PUT", "/v1/assets/w.obj", web_format("v 0 0 0\nv .2 0 0\nv 0 .2 0\nv 0 0 .2\n%s", FACES));
    assert_true(web_number(web_expect(200, "POST", step, EDIT), "stats.liquid.drained") < 0.01);
    web_expect(200, "PUT", "/v1/assets/w.obj", web_format("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n%s", FACES));
    assert_true(web_number(web_expect(200, "POST", step, EDIT), "stats.liquid.drained") > 0.1);
    web_expect(204, "DELETE", "/v1/assets/w.obj", NULL);
    const web_answer *forked = web_expect(201, "POST", web_format("%s/fork?frame=2", path), NULL);
    const char *fork_step = web_format("/v1/sessions/%s/step?return=frame", web_string(forked, "id"));
    web_expect(200, "POST", step, NULL);
    service_check_frame(path, 3, web_expect(200, "POST", fork_step, NULL));
}

TEST(an_upload_that_cannot_fit_is_refused_by_its_head) {
    service_start_with("--max-disk", "2MB");
    int connection = web_connect();
    web_send(connection, "PUT /v1/assets/a HTTP/1.1\r\nHost: localhost\r\nContent-Length: 5000000\r\n"
                         "Expect: 100-continue\r\n\r\n");
    assert_mentions(web_problem(web_receive(connection), 503), "--max-disk");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        service_test(an_asset_is_stored_replaced_listed_and_deleted),
        service_test(an_upload_that_is_cut_short_changes_nothing),
        service_test(of_two_uploads_at_once_the_last_to_end_stays_whole),
        service_test(a_false_condition_changes_nothing),
        service_test(a_tag_names_one_version_across_restarts),
        service_test(a_condition_holds_against_an_upload_that_overtakes_it),
        service_test(a_body_that_is_not_the_file_itself_is_refused),
        service_test(a_name_reaches_no_other_file),
        service_test(a_session_keeps_the_asset_as_it_was),
        service_test(an_edit_may_name_an_asset),
        service_test(an_edit_takes_a_replaced_assets_new_bytes_and_a_fork_meets_both),
        service_own_test(an_upload_that_cannot_fit_is_refused_by_its_head),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
