/* The WebSocket of the real daemon. */
#include "support/service.h"
#include "support/tensor_view.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>

/* Frames 0 to 5 of 16,384 particles: 512 KiB each, which is several fragments, and more than a socket holds. */
static const char WIDE_SCENE[] =
    "{\"domain\": {\"size\": [1, 1, 1], \"cell\": 0.0625}, \"time\": {\"duration\": 0.005, \"fps\": 1000},"
    " \"fills\": {\"pool\": {\"shape\": {\"type\": \"box\", \"min\": [0, 0, 0], \"max\": [1, 0.5, 1]}}}}";

/* Its tap opens between frames 2 and 3, and overfills the closed box at once. */
static const char OVERFLOWING_SCENE[] =
    "{\"domain\": {\"size\": [1, 1], \"cell\": 0.25}, \"time\": {\"duration\": 1, \"fps\": 10},"
    " \"sources\": {\"tap\": {\"rate\": 1000, \"start\": 0.25,"
    " \"shape\": {\"type\": \"sphere\", \"center\": [0.5, 0.5], \"radius\": 0.25}}}}";

static int watch(const char *session_path, const char *query) {
    int stream = web_open_stream(web_format("%s/stream?%s", session_path, query));
    assert_string_equal(web_string(web_message(stream), "type"), "hello");
    return stream;
}

/* The next message but for `state` events, whose place among the frames depends on timing. */
static const web_answer *next(int stream) {
    for (;;) {
        const web_answer *message = web_message(stream);
        if (message->status != WEB_TEXT || strcmp(web_string(message, "type"), "state") != 0) return message;
    }
}

static void expect_end(int stream, const char *state, int last_frame) {
    const web_answer *end = next(stream);
    assert_string_equal(web_string(end, "type"), "end");
    assert_string_equal(web_string(end, "state"), state);
    assert_int_equal(web_number(end, "frame"), last_frame);
    assert_int_equal(web_close_code(web_message(stream)), 1000);
}

static void expect_frames_to_the_end(int stream, const char *session_path, int first, int last) {
    for (int number = first; number <= last; number++) service_check_frame(session_path, number, next(stream));
    expect_end(stream, "finished", last);
}

static void hello_has_the_session_and_its_scene(void **state) {
    (void)state;
    const char *path = service_create(SLOW_SCENE, "");
    const web_answer *hello = web_message(web_open_stream(web_format("%s/stream", path)));
    assert_true(cJSON_Compare(web_value(hello, "session"), web_expect(200, "GET", path, NULL)->json, true));
    assert_true(cJSON_Compare(web_value(hello, "scene"),
                              web_expect(200, "GET", web_format("%s/scene", path), NULL)->json, true));
    assert_true(cJSON_IsObject(web_value(hello, "obstacles")));
}

static void expect_the_ramp(const char *session_path) {
    cJSON *wanted = cJSON_Parse("{\"ramp\": {\"vertices\": [[0, 0.5, 0], [1, 0.5, 0], [0, 0.5, 1]],"
                                " \"triangles\": [[0, 1, 2]]}}");
    int stream = web_open_stream(web_format("%s/stream", session_path));
    assert_true(cJSON_Compare(web_value(web_message(stream), "obstacles"), wanted, true));
    web_close(stream);
    cJSON_Delete(wanted);
}

static void hello_has_each_mesh_obstacle_in_place_even_after_a_restart(void **state) {
    (void)state;
    static const char SCENE[] =
        "{\"domain\": {\"size\": [1, 1, 1], \"cell\": 0.25}, \"time\": {\"duration\": 0.1}, \"obstacles\": {"
        " \"ball\": {\"shape\": {\"type\": \"sphere\", \"center\": [0, 0, 0], \"radius\": 0.25}},"
        " \"ramp\": {\"shape\": {\"type\": \"mesh\", \"vertices\": [[0, 0, 0], [2, 0, 0], [0, 0, 2]],"
        " \"triangles\": [[0, 1, 2]], \"scale\": 0.5, \"offset\": [0, 0.5, 0]}}}}";
    expect_the_ramp(service_create(SCENE, "record=false"));
    const char *path = service_create(SCENE, "pace=fast");
    assert_string_equal(web_string(service_outcome(path), "state"), "finished");
    service_signal(SIGTERM);
    assert_int_equal(service_wait()->status, 0);
    service_start(NULL);
    expect_the_ramp(path);
}

static void every_frame_comes_live_and_afterwards(void **state) {
    (void)state;
    const char *path = service_create(SHORT_SCENE, "");
    expect_frames_to_the_end(watch(path, "from=0&delivery=all&encoding=full"), path, 0, 10);
    expect_frames_to_the_end(watch(path, "from=4&delivery=all"), path, 4, 10);
    expect_frames_to_the_end(watch(path, ""), path, 10, 10);
}

static void stalled_viewers_hold_up_neither_the_run_nor_each_other(void **state) {
    (void)state;
    const char *path = service_create(WIDE_SCENE, "pace=fast");
    int stalled[3];
    for (int i = 0; i < 3; i++) stalled[i] = watch(path, "from=0&delivery=all");
    expect_frames_to_the_end(watch(path, "from=0&delivery=all"), path, 0, 5);
    web_close(stalled[0]);
    expect_frames_to_the_end(stalled[1], path, 0, 5);
    service_signal(SIGTERM); /* nor the daemon's exit */
    assert_int_equal(service_wait()->status, 0);
}

static void a_hundred_compact_viewers_get_the_triangles_once(void **state) {
    (void)state;
    enum { VIEWERS = 100 };
    invocation_write_scene("scene.json");
    char *text = workspace_read("scene.json", NULL);
    const char *path = service_create(text, "");
    free(text);
    int streams[VIEWERS];
    for (int i = 0; i < VIEWERS; i++) streams[i] = watch(path, "from=0&delivery=all&encoding=compact&max_particles=50");
    for (int number = 0; number <= 2; number++) {
        const web_answer *first = next(streams[0]);
        tensor_view view = tensor_view_of(first->body, first->size);
        tensor_view_data(&view, "liquid.position", "U16", 50, 3);
        assert_int_equal(strstr(first->body + 8, ".triangles") != NULL, number == 0);
        cJSON_Delete(view.header);
        for (int i = 1; i < VIEWERS; i++) assert_memory_equal(next(streams[i])->body, first->body, first->size);
    }
    for (int i = 0; i < VIEWERS; i++) expect_end(streams[i], "finished", 2);
}

static void a_fetched_compact_frame_is_the_first_of_a_stream(void **state) {
    (void)state;
    const char *path = service_create(SHORT_SCENE, "paused=true");
    const web_answer *streamed = next(watch(path, "encoding=compact"));
    const char *names[] = {"0", "latest"};
    for (int i = 0; i < 2; i++) {
        const web_answer *fetched =
            web_expect(200, "GET", web_format("%s/frames/%s?encoding=compact", path, names[i]), NULL);
        assert_int_equal(fetched->size, streamed->size);
        assert_memory_equal(fetched->body, streamed->body, streamed->size);
    }
}

static void an_edit_is_announced_before_the_frames_that_it_changes(void **state) {
    (void)state;
    const char *path = service_create(SHORT_SCENE, "paused=true&pace=fast");
    int stream = watch(path, "delivery=all");
    service_check_frame(path, 0, next(stream));
    for (int number = 0; number < 3; number++) {
        web_expect(200, "POST", web_format("%s/step", path), web_format("{\"gravity\": [%d, 0]}", number));
        const web_answer *event = next(stream);
        assert_string_equal(web_string(event, "type"), "scene");
        assert_int_equal(web_number(event, "frame"), number);
        assert_int_equal(web_number(event, "scene.gravity.0"), number);
        service_check_frame(path, number + 1, next(stream));
    }
    int late = web_open_stream(web_format("%s/stream?delivery=all", path));
    assert_int_equal(web_number(web_message(late), "scene.gravity.0"), 2);
    web_expect(200, "POST", web_format("%s/resume", path), NULL);
    expect_frames_to_the_end(late, path, 3, 10);
}

static void the_close_waits_until_the_viewer_has_read_everything(void **state) {
    (void)state;
    int stream = watch(service_create(SHORT_SCENE, "pace=fast"), "from=10");
    assert_int_equal(next(stream)->status, WEB_BINARY);
    assert_string_equal(web_string(next(stream), "type"), "end");
    usleep(100000);
    char waiting[64];
    assert_int_equal(recv(stream, waiting, sizeof waiting, MSG_PEEK), 5);
    assert_memory_equal(waiting, "\x89\003end", 5); /* a ping, and nothing after it */
    assert_int_equal(web_close_code(web_message(stream)), 1000);
}

static void a_run_that_fails_says_why_even_after_a_restart(void **state) {
    (void)state;
    const char *path = service_create(OVERFLOWING_SCENE, "pace=fast");
    const char *cause = web_string(service_outcome(path), "error");
    assert_mentions(cause, "cannot meet its rate");
    service_signal(SIGKILL);
    service_wait();
    service_start(NULL);
    assert_string_equal(web_string(web_expect(200, "GET", path, NULL), "error"), cause);
    int stream = watch(path, "");
    service_check_frame(path, 2, next(stream));
    expect_end(stream, "failed", 2);
    service_signal(SIGTERM);
    assert_null(strstr(service_wait()->err, "event=resumed"));
}

static void deleting_ends_the_stream(void **state) {
    (void)state;
    const char *path = service_create(SLOW_SCENE, "record=false");
    int stream = watch(path, "");
    service_check_frame(path, 0, web_message(stream));
    web_expect(204, "DELETE", path, NULL);
    expect_end(stream, "deleted", 0);
}

static void a_damaged_frame_closes_the_stream_with_the_cause(void **state) {
    (void)state;
    const char *path = service_create(SHORT_SCENE, "pace=fast");
    const char *id = web_string(service_outcome(path), "id");
    workspace_sql(sample_recording_path(id), "UPDATE frames SET data = x'00' WHERE frame = 3");
    const web_answer *closing = web_message(watch(path, "from=3"));
    assert_int_equal(web_close_code(closing), 1011);
    assert_mentions(closing->body + 2, "damaged");
    web_expect(500, "GET", web_format("%s/frames/3", path), NULL);
}

static void a_connection_that_was_kept_alive_can_become_a_stream(void **state) {
    (void)state;
    const char *path = web_format("%s/stream", service_create(SLOW_SCENE, ""));
    int connection = web_connect();
    web_send(connection, "GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n");
    assert_int_equal(web_receive(connection)->status, 200);
    const web_answer *opened = web_handshake(connection, path, "Sec-WebSocket-Protocol: other, drench\r\n");
    assert_string_equal(web_header(opened, "Sec-WebSocket-Protocol"), "drench");
    assert_string_equal(web_string(web_message(connection), "type"), "hello");
}

static void refusals_are_ordinary_answers(void **state) {
    (void)state;
    const char *path = service_create(SHORT_SCENE, "pace=fast&record=false");
    service_outcome(path);
    const struct {
        int status;
        const char *query, *headers;
    } cases[] = {
        {409, "delivery=all", ""},
        {409, "from=9", ""},
        {404, "from=11", ""},
        {400, "from=-1", ""},
        {400, "", "Sec-WebSocket-Key: short\r\n"},
        {400, "", "Sec-WebSocket-Version: 8\r\n"},
        {403, "", "Origin: http://other.example\r\n"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        web_problem(web_handshake(web_connect(), web_format("%s/stream?%s", path, cases[i].query), cases[i].headers),
                    cases[i].status);
    web_expect(426, "GET", web_format("%s/stream", path), NULL);
    expect_frames_to_the_end(watch(path, "from=10"), path, 10, 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        service_test(hello_has_the_session_and_its_scene),
        service_test(hello_has_each_mesh_obstacle_in_place_even_after_a_restart),
        service_test(every_frame_comes_live_and_afterwards),
        service_test(stalled_viewers_hold_up_neither_the_run_nor_each_other),
        service_test(a_hundred_compact_viewers_get_the_triangles_once),
        service_test(a_fetched_compact_frame_is_the_first_of_a_stream),
        service_test(an_edit_is_announced_before_the_frames_that_it_changes),
        service_test(the_close_waits_until_the_viewer_has_read_everything),
        service_test(a_run_that_fails_says_why_even_after_a_restart),
        service_test(deleting_ends_the_stream),
        service_test(a_damaged_frame_closes_the_stream_with_the_cause),
        service_test(a_connection_that_was_kept_alive_can_become_a_stream),
        service_test(refusals_are_ordinary_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
