/* The REST routes of the real daemon. */
#include "support/service.h"

#include <stdlib.h>

static const web_answer *get(int status, const char *session_path, const char *rest) {
    return web_expect(status, "GET", web_format("%s%s", session_path, rest), NULL);
}

static void a_post_answers_with_the_session(void **state) {
    (void)state;
    const web_answer *made = web_ask("POST", "/v1/sessions", "Host: localhost:9999\r\n", SLOW_SCENE);
    assert_int_equal(made->status, 201);
    assert_int_equal(made->body[made->size - 1], '\n');
    const char *id = web_string(made, "id");
    assert_string_equal(web_string(made, "url"), web_format("http://localhost:9999/#/sessions/%s", id));
    assert_string_equal(web_header(made, "Location"), web_format("../v1/sessions/%s", id));
    assert_string_equal(web_string(made, "links.stream"), web_format("v1/sessions/%s/stream", id));
    assert_string_equal(web_string(made, "name"), "Block");
    assert_string_equal(web_string(made, "state"), "running");
    assert_string_equal(web_string(made, "pace"), "realtime");
    assert_int_equal(web_number(made, "last_frame"), 2);
    assert_true(cJSON_IsTrue(web_value(made, "record")));
    get(200, "/", web_string(made, "links.self"));
    get(200, "/", web_string(made, "links.scene"));
    assert_int_equal(cJSON_GetArraySize(get(200, "/", web_string(made, "links.stats"))->json), 1);
    get(200, web_format("/v1/sessions/%s", id), "/frames/0");
}

static void assert_file_is(const char *path, const web_answer *answer) {
    size_t size = 0;
    char *bytes = workspace_read(path, &size);
    assert_int_equal(answer->size, size);
    assert_memory_equal(answer->body, bytes, size);
    free(bytes);
}

static void results_are_those_of_drench_run(void **state) {
    (void)state;
    workspace_write("scene.json", SHORT_SCENE);
    drench_exits(0, "run", "scene.json", "--out", "out", "--export", "safetensors");
    const char *path = service_create(SHORT_SCENE, "pace=fast");
    const web_answer *outcome = service_outcome(path);
    assert_string_equal(web_string(outcome, "state"), "finished");
    assert_true(web_number(outcome, "frame") == 10 && web_number(outcome, "time") == 0.1);
    assert_file_is("out/safetensors/frame_00007.safetensors", get(200, path, "/frames/7"));
    assert_file_is("out/safetensors/frame_00010.safetensors", get(200, path, "/frames/latest"));
    assert_file_is("out/stats.csv", get(200, path, "/stats?format=csv"));
    const web_answer *stats = get(200, path, "/stats");
    assert_int_equal(cJSON_GetArraySize(stats->json), 11);
    assert_int_equal(web_number(stats, "7.frame"), 7);
    const char *again = service_create(get(200, path, "/scene")->body, "pace=fast&record=false");
    service_outcome(again);
    service_check_frame(again, 10, get(200, path, "/frames/10"));
    get(404, path, "/frames/11");
    get(404, path, "/frames/-1");
    get(404, path, "/frames/99999999999999999999");
}

static void a_scene_without_a_duration_is_not_recorded(void **state) {
    (void)state;
    const char *path = service_create(ENDLESS_SCENE, "");
    eventually(web_number(get(200, path, ""), "frame") >= 1);
    assert_true(cJSON_IsNull(web_value(get(200, path, ""), "last_frame")));
    assert_false(workspace_has(sample_recording_path(strrchr(path, '/') + 1)));
    get(200, path, "/frames/latest");
    get(409, path, "/frames/0");
    get(409, path, "/stats");
}

static void the_list_comes_in_pages_and_forgets_the_deleted(void **state) {
    (void)state;
    const char *oldest = service_create(SLOW_SCENE, "");
    for (int i = 0; i < 2; i++) service_create(SLOW_SCENE, "");
    const web_answer *first = get(200, "/v1/sessions", "?limit=2");
    assert_int_equal(cJSON_GetArraySize(web_value(first, "items")), 2);
    const web_answer *second = get(200, "/", web_string(first, "next"));
    assert_string_equal(web_string(second, "items.0.links.self"), oldest + 1);
    assert_true(cJSON_IsNull(web_value(second, "next")));
    web_expect(204, "DELETE", oldest, NULL);
    web_expect(404, "DELETE", oldest, NULL);
    assert_int_equal(cJSON_GetArraySize(web_value(get(200, "/v1/sessions", ""), "items")), 2);
    assert_int_equal(workspace_count("data/sessions"), 2);
}

static void mistakes_in_a_scene_are_placed(void **state) {
    (void)state;
    const char *const paths[] = {"/v1/sessions", "/v1/validate"};
    for (int i = 0; i < 2; i++) {
        const web_answer *broken = web_expect(400, "POST", paths[i], "{\n  \"domain\": ?}");
        assert_true(web_number(broken, "line") == 2 && web_number(broken, "column") == 13);
        const web_answer *wrong = web_expect(422, "POST", paths[i], SAMPLE_SCENE("{\"duration\": \"x\", \"fps\": -1}"));
        assert_int_equal(cJSON_GetArraySize(web_value(wrong, "errors")), 2);
        assert_mentions(web_string(wrong, "errors.0.pointer"), "/time/");
        assert_mentions(web_expect(400, "POST", paths[i], "scenes/tarp.json")->body, "@FILE");
        assert_mentions(web_expect(400, "POST", paths[i], "")->body, "empty");
    }
    assert_null(web_value(get(200, "/v1/sessions", ""), "items.0"));
}

static void a_mesh_file_is_refused_though_it_is_there(void **state) {
    (void)state;
    static const char SCENE[] = "{\"domain\": {\"size\": [1, 1, 1]},"
                                " \"obstacles\": {\"o\": {\"shape\": {\"type\": \"mesh\", \"file\": \"a.obj\"}}}}";
    workspace_write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n");
    assert_mentions(web_expect(422, "POST", "/v1/sessions", SCENE)->body, "no such asset");
    assert_mentions(web_expect(422, "POST", "/v1/validate", SCENE)->body, "/obstacles/o/shape/file");
}

static void validating_gives_the_size_of_the_run(void **state) {
    (void)state;
    const web_answer *valid = web_expect(200, "POST", "/v1/validate", SHORT_SCENE);
    assert_int_equal(web_number(valid, "size.cells"), 8 * 8);
    assert_int_equal(web_number(valid, "size.particles"), 4 * 4 * 4);
    assert_int_equal(web_number(valid, "size.frames"), 11);
    assert_true(cJSON_IsArray(web_value(valid, "warnings")));
}

static void what_is_unknown_or_not_built_is_refused_by_name(void **state) {
    (void)state;
    const struct {
        int status;
        const char *method, *path, *cause;
    } cases[] = {
        {400, "POST", "/v1/sessions?paused=yes", "paused"},
        {400, "POST", "/v1/sessions?pace=slow", "realtime, fast"},
        {400, "POST", "/v1/sessions?pace", "realtime, fast"},
        {400, "POST", "/v1/sessions?pace=fast%00", "realtime, fast"},
        {400, "POST", "/v1/sessions?speed=fast", "\"speed\"; this route takes: pace, record"},
        {400, "POST", "/v1/sessions?pace=fast&pace=fast", "twice"},
        {400, "GET", "/v1/sessions?limit=0", "from 1 to 1000"},
        {400, "GET", "/v1/sessions?%ff=1", "\"?\""},
        {400, "GET", "/healthz?a&b&c&d&e&f&g&h&i&j&k&l&m&n&o&p&q", "more than 16"},
        {400, "GET", "/v1/sessions/x/stream?encoding=tiny", "it takes: full, compact"},
        {400, "GET", "/v1/sessions/x/stream?max_particles=0", "max_particles must be a whole number from 1"},
        {404, "POST", "/v1/sessions/x/pause", "no session"},
        {405, "GET", "/v1/sessions/x/pause", "POST"},
        {404, "GET", "/v1/sessions/x", "no session \"x\""},
        {404, "GET", "/v1/scenes/none", "no scene \"none\""},
        {404, "GET", "/v1%2Fsessions", "nothing at"},
        {404, "GET", "/healthz%00", "nothing at"},
        {404, "POST", "/nothing", "nothing at /nothing"},
        {405, "PUT", "/v1/sessions", "POST, GET, HEAD"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const web_answer *refusal = web_expect(cases[i].status, cases[i].method, cases[i].path, SHORT_SCENE);
        assert_mentions(web_string(refusal, "detail"), cases[i].cause);
    }
    assert_string_equal(web_header(web_expect(405, "PUT", "/v1/sessions/x/scene", NULL), "Allow"), "GET, HEAD, PATCH");
    assert_null(web_value(get(200, "/v1/sessions", ""), "items.0"));
}

static void a_foreign_page_gets_nothing(void **state) {
    (void)state;
    web_problem(web_ask("POST", "/v1/sessions", "Origin: http://other.example\r\n", SHORT_SCENE), 403);
    web_problem(web_ask("GET", "/v1/sessions", "Host: other.example\r\n", NULL), 403);
    const web_answer *own = web_ask("GET", "/v1/sessions", "Host: localhost:1\r\nOrigin: http://localhost:1\r\n", NULL);
    assert_int_equal(own->status, 200);
    assert_null(web_value(own, "items.0"));
}

static void the_built_in_files_are_served(void **state) {
    (void)state;
    const web_answer *page = get(200, "/", "");
    assert_mentions(page->body, "<html");
    assert_mentions(web_header(page, "Content-Type"), "text/html");
    assert_mentions(web_header(page, "Content-Security-Policy"), "default-src 'none'");
    assert_mentions(web_header(get(200, "/app.js", ""), "Content-Type"), "text/javascript");
    assert_int_equal(strtol(web_header(web_expect(200, "HEAD", "/", NULL), "Content-Length"), NULL, 10), page->size);
    assert_string_equal(web_string(get(200, "/healthz", ""), "status"), "ok");
    assert_file_is(workspace_project_path("api/openapi.json"), get(200, "/v1/openapi.json", ""));
    assert_file_is(workspace_project_path("api/scene.schema.json"), get(200, "/v1/scene.schema.json", ""));
    assert_file_is(workspace_project_path("scenes/tarp.json"), get(200, "/v1/scenes/tarp", ""));
    const web_answer *scenes = get(200, "/v1/scenes", "");
    int count = cJSON_GetArraySize(web_value(scenes, "items"));
    assert_true(count > 0);
    for (int i = 0; i < count; i++) {
        const web_answer *example = get(200, "/", web_string(scenes, web_format("items.%d.links.self", i)));
        assert_string_equal(web_string(example, "name"), web_string(scenes, web_format("items.%d.title", i)));
        web_expect(200, "POST", "/v1/validate", example->body);
    }
}

static void a_presets_value_is_a_number_or_a_pair(void **state) {
    (void)state;
    const web_answer *presets = get(200, "/v1/materials", "");
    assert_string_equal(web_string(presets, "items.2.name"), "cotton");
    assert_true(web_number(presets, "items.2.values.stretch.0") == 3950);
    assert_true(web_number(presets, "items.2.values.stretch.1") == 10400);
    assert_true(web_number(presets, "items.2.values.shear") == 158);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        service_test(a_post_answers_with_the_session),
        service_test(results_are_those_of_drench_run),
        service_test(a_scene_without_a_duration_is_not_recorded),
        service_test(the_list_comes_in_pages_and_forgets_the_deleted),
        service_test(mistakes_in_a_scene_are_placed),
        service_test(a_mesh_file_is_refused_though_it_is_there),
        service_test(validating_gives_the_size_of_the_run),
        service_test(what_is_unknown_or_not_built_is_refused_by_name),
        service_test(a_foreign_page_gets_nothing),
        service_test(the_built_in_files_are_served),
        service_test(a_presets_value_is_a_number_or_a_pair),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
