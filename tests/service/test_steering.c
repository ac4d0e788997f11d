/* The routes that steer a session, and what their answers promise across kill -9. */
#include "support/service.h"

#include <signal.h>
#include <sys/socket.h>

static const web_answer *post(int status, const char *session_path, const char *action, const char *body) {
    return web_expect(status, "POST", web_format("%s/%s", session_path, action), body);
}

static const web_answer *get(const char *session_path, const char *part) {
    return web_expect(200, "GET", web_format("%s%s", session_path, part), NULL);
}

static void assert_stands(const web_answer *answer, const char *state, int number) {
    assert_string_equal(web_string(answer, "state"), state);
    assert_int_equal(web_number(answer, "frame"), number);
}

static void crash(void) {
    service_signal(SIGKILL);
    service_wait();
    service_start(NULL);
}

static void a_step_answers_with_its_stats_or_its_frame(void **state) {
    (void)state;
    const char *path = service_create(SHORT_SCENE, "paused=true");
    assert_stands(get(path, ""), "paused", 0);
    const web_answer *stepped = post(200, path, "step", NULL);
    assert_stands(stepped, "paused", 1);
    assert_int_equal(web_number(stepped, "stats.liquid.particles"), 64);
    service_check_frame(path, 4, post(200, path, "step?frames=3&return=frame", " { }\n"));
    assert_int_equal(cJSON_GetArraySize(web_value(get(path, "/edits"), "items")), 0);
    post(400, path, "step?frames=0", NULL);
    assert_stands(post(200, path, "step?frames=99", NULL), "finished", 10);
    static const char *const RULED_OUT[] = {"step", "pause", "resume"};
    for (int i = 0; i < 3; i++) post(409, path, RULED_OUT[i], NULL);
    web_expect(409, "PATCH", web_format("%s/scene", path), TILT);
}

static void edits_are_checked_applied_and_listed_in_pages(void **state) {
    (void)state;
    const char *path = service_create(SHORT_SCENE, "paused=true"), *scene_path = web_format("%s/scene", path);
    assert_int_equal(web_number(post(400, path, "step", "{\n\"gravity\""), "line"), 2);
    web_expect(400, "PATCH", scene_path, "");
    assert_string_equal(web_string(web_expect(422, "PATCH", scene_path, "{\"seed\": 4}"), "errors.0.pointer"), "/seed");
    assert_int_equal(web_number(web_expect(200, "PATCH", scene_path, "\xEF\xBB\xBF" TILT "\r\n"), "gravity.0"), 3);
    post(200, path, "step?frames=2", NULL);
    post(200, path, "step", "{\"gravity\": [0.30000000000000004, 0]}");
    const web_answer *page = get(path, "/edits?limit=1");
    assert_true(web_number(page, "items.0.frame") == 0 && web_number(page, "items.0.patch.gravity.1") == -9);
    page = get("/", web_string(page, "next"));
    assert_true(web_number(page, "items.0.frame") == 2 && web_number(page, "items.0.patch.gravity.0") == 0.1 + 0.2);
    assert_true(cJSON_IsNull(web_value(page, "next")));
    web_expect(409, "GET", web_format("%s/edits", service_create(ENDLESS_SCENE, "paused=true")), NULL);
}

static void a_fork_is_a_new_paused_session(void **state) {
    (void)state;
    const char *path = service_create(SHORT_SCENE, "pace=fast");
    const web_answer *parent = service_outcome(path), *fork = post(201, path, "fork?frame=6", NULL);
    assert_stands(fork, "paused", 6);
    assert_string_equal(web_header(fork, "Location"), web_format("../../../%s", web_string(fork, "links.self")));
    assert_string_not_equal(strchr(web_string(fork, "links.embed"), '?'),
                            strchr(web_string(parent, "links.embed"), '?'));
    service_check_frame(path, 7,
                        post(200, web_format("/%s", web_string(fork, "links.self")), "step?return=frame", NULL));
    post(404, path, "fork?frame=11", NULL);
}

static void whatever_was_answered_survives_a_crash(void **state) {
    (void)state;
    const char *whole = service_create(ENDLESS_SCENE, "paused=true&record=true");
    post(200, whole, "step?frames=27", NULL);
    post(200, whole, "step?frames=13", TILT);
    const char *path = service_create(ENDLESS_SCENE, "paused=true&record=true");
    crash();
    assert_stands(get(path, ""), "paused", 0);
    post(200, path, "step?frames=27", NULL);
    crash();
    assert_stands(get(path, ""), "paused", 27);
    web_expect(200, "PATCH", web_format("%s/scene", path), TILT);
    crash();
    assert_int_equal(web_number(get(path, "/scene"), "gravity.0"), 3);
    assert_string_equal(web_string(post(200, path, "resume", NULL), "state"), "running");
    crash();
    eventually(web_number(get(path, ""), "frame") >= 40);
    int paused_at = (int)web_number(post(200, path, "pause", NULL), "frame");
    crash();
    assert_stands(get(path, ""), "paused", paused_at);
    service_check_frame(whole, 40, get(path, "/frames/40"));
}

static void a_session_with_no_duration_survives_a_crash_with_its_edits(void **state) {
    (void)state;
    const char *whole = service_create(ENDLESS_SCENE, "paused=true&record=true");
    const char *path = service_create(ENDLESS_SCENE, "paused=true"),
               *fleeting = service_create(ENDLESS_SCENE, "record=false");
    const char *const both[] = {whole, path};
    for (int i = 0; i < 2; i++) {
        post(200, both[i], "step?frames=27", NULL);
        post(200, both[i], "step?frames=2", TILT);
    }
    crash();
    web_expect(404, "GET", fleeting, NULL);
    assert_stands(get(path, ""), "paused", 29);
    assert_true(cJSON_IsFalse(web_value(get(path, ""), "record")));
    assert_int_equal(web_number(get(path, "/scene"), "gravity.0"), 3);
    service_check_frame(whole, 29, get(path, "/frames/latest"));
    web_expect(409, "GET", web_format("%s/frames/27", path), NULL);
    post(200, whole, "step", NULL);
    service_check_frame(whole, 30, post(200, path, "step?return=frame", NULL));
    post(200, path, "resume", NULL);
    crash();
    eventually(web_number(get(path, ""), "frame") > 35);
    web_expect(204, "DELETE", path, NULL);
    assert_int_equal(workspace_count("data/sessions"), 1);
}

#define STRIP_SCENE                                                                                               \
    "{\"domain\": {\"size\": [1, 1], \"cell\": 0.125},\n\"cloths\": {\"c\": {\"material\": \"tarp\", \"shape\": " \
    "{\"type\": \"strip\", \"points\": [[0.2, 0.5], [0.8, 0.5]], \"resolution\": 4}}}}"

static void the_scene_can_be_had_as_it_was_written_with_its_edits(void **state) {
    (void)state;
    static const char *const QUERIES[] = {"paused=true", "paused=true&record=true", "paused=true&record=false"};
    for (int i = 0; i < 3; i++) {
        const char *path = service_create(STRIP_SCENE, QUERIES[i]);
        assert_mentions(get(path, "/scene?form=written")->body, STRIP_SCENE);
        post(200, path, "step", TILT);
        const char *fork = web_format("/%s", web_string(post(201, path, "fork", NULL), "links.self"));
        if (i < 2) crash();
        const web_answer *written = get(fork, "/scene?form=written");
        assert_string_equal(web_string(written, "cloths.c.material"), "tarp");
        assert_true(web_number(written, "gravity.0") == 3 && !web_value(written, "liquid"));
        assert_non_null(web_value(get(fork, "/scene"), "cloths.c.material.stretch"));
    }
}

/* Sinks that are under a cell across. */
static const char *small_sinks(const char *prefix, int count) {
    const char *sinks = "";
    for (int i = 0; i < count; i++)
        sinks =
            web_format("%s%s\"%s%d\": {\"shape\": {\"type\": \"sphere\", \"center\": [0.9, 0.9], \"radius\": 0.01}}",
                       sinks, i ? "," : "", prefix, i);
    return web_format("{\"sinks\": {%s}}", sinks);
}

static void an_edit_s_warnings_come_with_its_answer(void **state) {
    (void)state;
    const char *path = service_create(ENDLESS_SCENE, "paused=true"), *scene_path = web_format("%s/scene", path);
    assert_mentions(web_header(web_expect(200, "PATCH", scene_path, small_sinks("a", 1)), "Drench-Warnings"),
                    "%5B%7B%22pointer%22%3A%22%2Fsinks%2Fa0");
    assert_string_equal(web_header(web_expect(200, "PATCH", scene_path, TILT), "Drench-Warnings"), "");
    assert_mentions(web_header(post(200, path, "step?return=frame", small_sinks("b", 1)), "Drench-Warnings"), "b0");
    const web_answer *many = post(200, path, "step", small_sinks("c", 40));
    assert_int_equal(cJSON_GetArraySize(web_value(many, "warnings")), 40);
    assert_mentions(web_header(many, "Drench-Warnings"), "%20more%22%7D%5D");
}

/* At real-time pace, SLOW_SCENE makes no progress between the crashes. */
static void a_session_that_is_in_every_crash_without_progress_fails(void **state) {
    (void)state;
    const char *stuck = service_create(SLOW_SCENE, "paused=true");
    const char *file = web_format("%s", sample_recording_path(strrchr(stuck, '/') + 1));
    post(200, stuck, "resume", NULL);
    for (int attempts = 1; attempts <= 5; attempts++) {
        crash();
        assert_string_equal(web_string(get(stuck, ""), "state"), "running");
        post(409, stuck, "step", NULL);
        web_expect(200, "PATCH", web_format("%s/scene", stuck), TILT); /* which it can answer only once awake */
        assert_string_equal(workspace_sql(file, "SELECT attempts FROM course"), web_format("%d", attempts));
    }
    crash();
    assert_stands(get(stuck, ""), "failed", 0);
    assert_mentions(web_string(get(stuck, ""), "error"), "crashed 5 times");
    const char *fork = web_format("/%s", web_string(post(201, stuck, "fork", NULL), "links.self"));
    assert_stands(post(200, fork, "pause", NULL), "paused", 0);
}

static void sigterm_ends_a_long_step(void **state) {
    (void)state;
    const char *path = service_create(ENDLESS_SCENE, "paused=true&record=true");
    int connection = web_connect();
    web_send(connection, web_format("POST %s/step?frames=999999999 HTTP/1.1\r\nHost: localhost\r\n\r\n", path));
    eventually(web_number(get(path, ""), "frame") > 2);
    service_signal(SIGTERM);
    assert_mentions(web_problem(web_receive(connection), 503), "stopping");
    assert_int_equal(service_wait()->status, 0);
    service_start(NULL);
    assert_string_equal(web_string(get(path, ""), "state"), "paused");
}

static int begin_step(const char *session_path, int frames) {
    int connection = web_connect();
    web_send(connection,
             web_format("POST %s/step?frames=%d HTTP/1.1\r\nHost: localhost\r\n\r\n", session_path, frames));
    return connection;
}

static void a_step_ends_when_its_client_leaves_or_another_resumes(void **state) {
    (void)state;
    const char *path = service_create(ENDLESS_SCENE, "paused=true");
    int connection = begin_step(path, 1);
    assert_int_equal(shutdown(connection, SHUT_WR), 0);
    assert_stands(web_receive(connection), "paused", 1);

    connection = begin_step(path, 1000000000);
    eventually(web_number(get(path, ""), "frame") > 3);
    web_close(connection);
    double reached = web_number(post(200, path, "step", NULL), "frame"); /* which waits for its turn */

    connection = begin_step(path, 1000000000);
    eventually(web_number(get(path, ""), "frame") > reached);
    assert_string_equal(web_string(post(200, path, "resume", NULL), "state"), "running");
    assert_int_equal(web_receive(connection)->status, 200);
}

static void a_session_that_is_paused_in_the_queue_still_gets_frame_0(void **state) {
    (void)state;
    service_start_with("--max-running", "1");
    const char *first = service_create(SLOW_SCENE, ""), *second = service_create(SHORT_SCENE, "");
    assert_string_equal(web_string(post(200, second, "pause", NULL), "state"), "queued");
    web_expect(204, "DELETE", first, NULL);
    eventually(web_ask("GET", web_format("%s/frames/0", second), "", NULL)->status == 200);
    assert_stands(get(second, ""), "paused", 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        service_test(a_step_answers_with_its_stats_or_its_frame),
        service_test(edits_are_checked_applied_and_listed_in_pages),
        service_test(a_fork_is_a_new_paused_session),
        service_test(whatever_was_answered_survives_a_crash),
        service_test(a_session_with_no_duration_survives_a_crash_with_its_edits),
        service_test(the_scene_can_be_had_as_it_was_written_with_its_edits),
        service_test(an_edit_s_warnings_come_with_its_answer),
        service_test(a_session_that_is_in_every_crash_without_progress_fails),
        service_test(sigterm_ends_a_long_step),
        service_test(a_step_ends_when_its_client_leaves_or_another_resumes),
        service_own_test(a_session_that_is_paused_in_the_queue_still_gets_frame_0),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
