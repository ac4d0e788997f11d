#include "support/expect.h"
#include "support/sample_jobs.h"
#include "support/service.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>

/* The first two take both of the daemon's threads for as long as a test lasts. */
#define SLOW "{\"time\": {\"duration\": 1e5}, \"sources\": null}"
#define BLOCKED "\"runs\": [" SLOW ", " SLOW ", {\"name\": \"third\"}, {}, {}]"

static const web_answer *post_file(int status, const char *path) {
    char *text = workspace_read("job.json", NULL);
    const web_answer *answer = web_expect(status, "POST", path, text);
    free(text);
    return answer;
}

static const web_answer *post(int status, const char *path, const char *variation) {
    sample_job_write("job.json", variation);
    return post_file(status, path);
}

static const char *path_of(const web_answer *made) { return web_format("/%s", web_string(made, "links.self")); }

static const char *run_of(const web_answer *made, int run) {
    return web_format("/v1/sessions/%s", web_string(made, web_format("sessions.%d", run)));
}

static const web_answer *await_state(const char *path, const char *state) {
    eventually(strcmp(web_string(web_expect(200, "GET", path, NULL), "state"), state) == 0);
    return web_expect(200, "GET", path, NULL);
}

static void crash_and_restart(void) {
    service_signal(SIGKILL);
    service_wait();
    service_start(NULL);
}

TEST(a_job_gives_the_local_table_and_is_deleted_whole) {
    const web_answer *made = post(201, "/v1/jobs", SAMPLE_JOB_SWEEP);
    const web_answer *done = await_state(path_of(made), "finished");
    assert_int_equal(web_number(done, "counts.finished"), 3);
    assert_int_equal(web_number(done, "counts.failed"), 1);
    drench_exits(1, "run", "job.json", "--out", "local");
    char *table = workspace_read("local/runs.csv", NULL);
    assert_string_equal(web_expect(200, "GET", web_format("%s/table", path_of(made)), NULL)->body, table);
    free(table);
    web_expect(204, "DELETE", path_of(made), NULL);
    web_expect(404, "GET", path_of(made), NULL);
    web_expect(404, "GET", run_of(made, 0), NULL);
    assert_int_equal(workspace_count("data/jobs") + workspace_count("data/sessions"), 0);
}

TEST(a_wrong_job_leaves_nothing) {
    assert_string_equal(web_string(post(422, "/v1/jobs", "\"runs\": [{}, {\"sed\": 1}]"), "errors.0.pointer"),
                        "/runs/1/sed");
    assert_string_equal(web_string(post_file(422, "/v1/validate"), "errors.0.pointer"), "/runs/1/sed");
    assert_int_equal(web_number(post(200, "/v1/validate", SAMPLE_JOB_SWEEP), "runs"), 4);
    web_expect(400, "POST", "/v1/jobs", "{\"scene\": ");
    sample_job_write_with_mesh("job.json");
    assert_mentions(web_string(post_file(422, "/v1/jobs"), "errors.0.pointer"), "/scene/obstacles/wedge/shape/file");
    assert_int_equal(workspace_count("data/jobs") + workspace_count("data/sessions"), 0);
}

TEST(a_waiting_run_answers_as_a_session_and_a_crash_loses_nothing) {
    const web_answer *made = post(201, "/v1/jobs", BLOCKED);
    await_state(run_of(made, 1), "running");
    const web_answer *waiting = web_expect(200, "GET", run_of(made, 2), NULL);
    assert_string_equal(web_string(waiting, "state"), "queued");
    assert_string_equal(web_string(waiting, "name"), "third");
    const char *third = run_of(made, 2);
    assert_string_equal(web_string(web_expect(200, "GET", web_format("%s/scene", third), NULL), "name"), "third");
    assert_string_equal(web_expect(200, "GET", web_format("%s/stats", third), NULL)->body, "[]\n");
    assert_int_equal(web_expect(200, "GET", web_format("%s/stats?format=csv", third), NULL)->size, 0);
    assert_null(web_value(web_expect(200, "GET", web_format("%s/edits", third), NULL), "items.0"));
    web_expect(403, "GET", web_format("%s/embed", third), NULL);
    web_expect(404, "GET", web_format("%s/frames/latest", third), NULL);
    web_expect(409, "GET", web_format("%s/export?format=npz", third), NULL);
    web_expect(409, "PATCH", web_format("%s/scene", third), "{\"gravity\": [0, 0]}");
    assert_int_equal(workspace_count("data/sessions"), 2);
    web_expect(204, "DELETE", run_of(made, 3), NULL);
    crash_and_restart();
    web_expect(404, "GET", run_of(made, 3), NULL);
    web_expect(200, "POST", web_format("%s/pause", run_of(made, 0)), NULL); /* which lets the others by */
    await_state(run_of(made, 2), "finished");
    await_state(run_of(made, 4), "finished");
    const web_answer *now = web_expect(200, "GET", path_of(made), NULL);
    assert_string_equal(web_string(now, "state"), "running");
    assert_int_equal(web_number(now, "counts.deleted"), 1);
    assert_int_equal(web_number(now, "counts.paused"), 1);
}

TEST(a_run_takes_no_edit_but_its_fork_does) {
    static const char EDIT[] = "{\"gravity\": [0, 0]}";
    const char *run = run_of(post(201, "/v1/jobs", "\"runs\": [" SLOW "]"), 0);
    eventually(web_ask("GET", web_format("%s/frames/0", run), "", NULL)->status == 200);
    web_expect(200, "POST", web_format("%s/pause", run), NULL);
    assert_mentions(web_expect(409, "PATCH", web_format("%s/scene", run), EDIT)->body, "fork it");
    assert_mentions(web_expect(409, "POST", web_format("%s/step", run), EDIT)->body, "fork it");
    web_expect(200, "POST", web_format("%s/step", run), "{}");
    const char *twin = web_string(web_expect(201, "POST", web_format("%s/fork", run), NULL), "id");
    web_expect(200, "PATCH", web_format("/v1/sessions/%s/scene", twin), EDIT);
}

TEST(a_queued_job_keeps_its_assets_as_they_were) {
    const web_answer *blocker = post(201, "/v1/jobs", BLOCKED);
    char *wedge = workspace_read(workspace_project_path("tests/fixtures/wedge.obj"), NULL);
    web_expect(201, "PUT", "/v1/assets/w.obj", wedge);
    free(wedge);
    const web_answer *made = web_expect(
        201, "POST", "/v1/jobs",
        "{\"scene\": {\"domain\": {\"size\": [1, 1, 1], \"cell\": 0.25}, \"time\": {\"duration\": 0.1}, \"obstacles\":"
        " {\"o\": {\"shape\": {\"type\": \"mesh\", \"file\": \"w.obj\"}}}}, \"runs\": [{}]}");
    assert_string_equal(web_string(made, "state"), "queued");
    web_expect(204, "DELETE", "/v1/assets/w.obj", NULL);
    crash_and_restart();
    const web_answer *page = web_expect(200, "GET", "/v1/jobs?limit=1", NULL);
    assert_string_equal(web_string(page, "items.0.id"), web_string(made, "id"));
    assert_null(web_value(page, "items.0.sessions"));
    assert_non_null(web_value(web_expect(200, "GET", "/v1/jobs?sessions=true", NULL), "items.0.sessions"));
    page = web_expect(200, "GET", web_format("/%s", web_string(page, "next")), NULL);
    assert_string_equal(web_string(page, "items.0.id"), web_string(blocker, "id"));
    web_expect(204, "DELETE", path_of(blocker), NULL);
    assert_int_equal(web_number(await_state(path_of(made), "finished"), "counts.finished"), 1);
}

TEST(only_a_whole_twin_is_reused_and_waiting_runs_count_as_sessions) {
    service_signal(SIGTERM);
    service_wait();
    service_start(WORDS("serve", "--listen", "127.0.0.1:0", "--data", "data", "--threads", "2", "--max-sessions", "9"));
    const web_answer *made = post(201, "/v1/jobs?reuse=true", BLOCKED);
    assert_string_equal(web_string(post_file(200, "/v1/jobs?reuse=true"), "id"), web_string(made, "id"));
    assert_mentions(web_string(post_file(503, "/v1/jobs"), "detail"), "--max-sessions leaves room for 4");
    web_expect(204, "DELETE", run_of(made, 4), NULL);
    post_file(201, "/v1/jobs?reuse=true");
    assert_int_equal(workspace_count("data/jobs"), 2);
}

TEST(a_stored_job_of_version_1_is_carried_on_and_a_damaged_one_is_left) {
    service_signal(SIGTERM);
    service_wait();
    static const char *const FILES[] = {"about.json", "job.json", "started"};
    assert_int_equal(mkdir("data/jobs/0123456789ab", 0777) | mkdir("data/jobs/ba9876543210", 0777), 0);
    for (int i = 0; i < 3; i++)
        workspace_copy(workspace_project_path(web_format("tests/fixtures/job_v1/%s", FILES[i])),
                       web_format("data/jobs/0123456789ab/%s", FILES[i]));
    workspace_write("data/jobs/ba9876543210/about.json", "{\"version\": 1");
    service_start(NULL);
    const web_answer *done = await_state("/v1/jobs/0123456789ab", "finished");
    assert_string_equal(web_string(done, "sessions.1"), "000000000100");
    assert_int_equal(web_number(done, "counts.finished"), 2);
    workspace_copy("data/jobs/0123456789ab/job.json", "job.json");
    assert_string_equal(web_string(post_file(200, "/v1/jobs?reuse=true"), "id"), "0123456789ab");
    web_expect(404, "GET", "/v1/jobs/ba9876543210", NULL);
    assert_true(workspace_has("data/jobs/ba9876543210/about.json"));
}

/* The first run's folder is in the way of its own deletion, which stops there just as if the daemon were killed. */
TEST(a_deletion_that_is_cut_short_is_finished_at_the_next_start) {
    const web_answer *made = post(201, "/v1/jobs", SAMPLE_JOB_SWEEP);
    await_state(path_of(made), "finished");
    const web_answer *kept = post(201, "/v1/jobs", "\"runs\": [{}]");
    await_state(path_of(kept), "finished");
    const char *obstacle = web_format("data/sessions/%s.tmp", web_string(made, "sessions.0"));
    workspace_write(obstacle, "");
    web_expect(500, "DELETE", path_of(made), NULL);
    assert_int_equal(unlink(obstacle), 0);
    assert_int_equal(workspace_count("data/sessions"), 2);
    crash_and_restart();
    web_expect(404, "GET", path_of(made), NULL);
    web_expect(404, "GET", run_of(made, 0), NULL);
    assert_int_equal(web_number(web_expect(200, "GET", path_of(kept), NULL), "counts.finished"), 1);
    assert_int_equal(workspace_count("data/jobs"), 1);
    assert_int_equal(workspace_count("data/sessions"), 1);
}

TEST(a_job_is_reused_only_with_the_same_text_and_files) {
#define JOB_WITH(seed)                                                                                              \
    "{\"scene\": {\"domain\": {\"size\": [1, 1, 1], \"cell\": 0.25}, \"time\": {\"duration\": 0.1}, \"obstacles\":" \
    " {\"o\": {\"shape\": {\"type\": \"mesh\", \"file\": \"t.obj\"}}}}, \"runs\": [{\"seed\": " seed "}]}"
    web_expect(201, "PUT", "/v1/assets/t.obj", "v 0 .5 0\nv 1 .5 0\nv 0 .5 1\nf 1 2 3\n");
    const char *first = web_string(web_expect(201, "POST", "/v1/jobs?reuse=true", JOB_WITH("1")), "id");
    web_expect(201, "POST", "/v1/jobs?reuse=true", JOB_WITH("2"));
    assert_string_equal(web_string(web_expect(200, "POST", "/v1/jobs?reuse=true", JOB_WITH("1")), "id"), first);
    web_expect(200, "PUT", "/v1/assets/t.obj", "v 0 .5 0\nv 1 .6 0\nv 0 .5 1\nf 1 2 3\n");
    web_expect(201, "POST", "/v1/jobs?reuse=true", JOB_WITH("1"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        service_test(a_job_gives_the_local_table_and_is_deleted_whole),
        service_test(a_wrong_job_leaves_nothing),
        service_test(a_waiting_run_answers_as_a_session_and_a_crash_loses_nothing),
        service_test(a_run_takes_no_edit_but_its_fork_does),
        service_test(a_queued_job_keeps_its_assets_as_they_were),
        service_test(only_a_whole_twin_is_reused_and_waiting_runs_count_as_sessions),
        service_test(a_stored_job_of_version_1_is_carried_on_and_a_damaged_one_is_left),
        service_test(a_deletion_that_is_cut_short_is_finished_at_the_next_start),
        service_test(a_job_is_reused_only_with_the_same_text_and_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
