#include "support/expect.h"
#include "support/sample_jobs.h"
#include "support/service.h"

#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>

#define TOKEN "a-token-for-this-test"
#define EXPORTED "--export", "safetensors", "--out"

static const char *address;

static void start_daemon(const char *listen) {
    int port = service_start(WORDS("serve", "--listen", listen, "--data", "data", "--threads", "2", "--token", TOKEN));
    address = web_format("127.0.0.1:%d", port);
}

static int enter(void **state) {
    int status = workspace_enter(state);
    if (status == 0) start_daemon("127.0.0.1:0");
    return status;
}

#define SUBMIT(file) "submit", file, "--server", web_format("http://%s", address), "--token", TOKEN

TEST(it_fetches_what_run_writes_failures_too) {
    sample_job_write("job.json", SAMPLE_JOB_SWEEP);
    drench_exits(1, "run", "job.json", EXPORTED, "local");
    const invocation *client = drench_exits(1, SUBMIT("job.json"), EXPORTED, "remote");
    assert_mentions(client->err, "run 2 failed: the source");
    sample_job_compare("local", "remote", 4);
}

TEST(meshes_go_up_once_and_the_same_command_makes_no_second_job) {
    sample_job_write_with_mesh("job.json");
    drench_exits(0, "run", "job.json", EXPORTED, "local");
    const invocation *first = drench_exits(0, SUBMIT("job.json"));
    assert_mentions(first->err, "uploading meshes/wedge.obj");
    assert_mentions(first->out, web_format("http://%s/v1/jobs/", address));
    const invocation *second = drench_exits(0, SUBMIT("job.json"), EXPORTED, "remote");
    assert_mentions(second->err, "has this job already");
    assert_null(strstr(second->err, "uploading"));
    assert_int_equal(workspace_count("data/jobs"), 1);
    sample_job_compare("local", "remote", 2);
    assert_mentions(drench_exits(0, "run", "job.json", "--out", "remote", "--index", "1")->err, "the whole run");
}

TEST(a_lone_scene_lands_in_the_folder_itself) {
    invocation_write_scene("a.json");
    drench_exits(0, "run", "a.json", EXPORTED, "local");
    drench_exits(0, SUBMIT("a.json"), EXPORTED, "remote");
    assert_true(workspace_same("local/stats.csv", "remote/stats.csv"));
    assert_int_equal(workspace_count("remote"), 4);
    assert_mentions(drench_exits(2, SUBMIT("a.json"), "--out", "remote", "--set", "seed=1")->err, "a different scene");
    assert_int_equal(workspace_count("data/jobs"), 1);
}

TEST(a_fetch_keeps_what_the_user_has_changed) {
    sample_job_write("job.json", "\"runs\": [{}]");
    drench_exits(0, SUBMIT("job.json"), "--export", "usd", "--out", "out");
    static const char *const CHANGED[] = {"out/runs.csv", "out/0/stats.csv", "out/0/usd/run.usda"};
    workspace_write("mine", "mine");
    for (int i = 0; i < 3; i++) workspace_copy("mine", CHANGED[i]);
    drench_exits(0, SUBMIT("job.json"), "--export", "usd", "--out", "out", "--set", "time.duration=0.5");
    for (int i = 0; i < 3; i++) assert_true(workspace_same("mine", CHANGED[i]));
    assert_true(workspace_has("out/runs.new.csv") && workspace_has("out/0/usd/run.new.usda"));
}

TEST(a_fetch_does_not_cut_back_a_run_that_has_come_further) {
    workspace_write("a.json",
                    "{\"domain\": {\"size\": [1, 1], \"cell\": 0.125}, \"time\": {\"duration\": 0.1, \"fps\": 10}}");
    drench_exits(0, SUBMIT("a.json"), "--wait", "--set", "time.duration=0.4");
    glob_t found;
    assert_int_equal(glob("data/sessions/*/recording.drench", 0, NULL, &found), 0);
    /* As if the daemon's run had met a limit after two frames. */
    service_signal(SIGTERM);
    service_wait();
    workspace_sql(found.gl_pathv[0], "DELETE FROM frames WHERE frame > 1; DELETE FROM stats WHERE frame > 1;"
                                     "DELETE FROM checkpoints; UPDATE run SET state = 'failed', error = 'a limit'");
    globfree(&found);
    start_daemon("127.0.0.1:0");
    drench_exits(0, "run", "a.json", EXPORTED, "out", "--set", "time.duration=0.3");
    assert_mentions(drench_exits(1, SUBMIT("a.json"), EXPORTED, "out", "--set", "time.duration=0.4")->err, "a limit");
    assert_string_equal(workspace_sql("out/recording.drench", "SELECT count(*) FROM frames"), "4");
    assert_int_equal(workspace_count("out/safetensors"), 4);
}

TEST(a_fetch_does_not_replace_the_frames_of_another_release) {
    assert_int_equal(mkdir("out", 0777), 0);
    workspace_copy(workspace_project_path("tests/fixtures/unfinished_v2/scene.json"), "a.json");
    workspace_copy(workspace_project_path("tests/fixtures/unfinished_v2/recording.drench"), "out/recording.drench");
    workspace_sql("out/recording.drench",
                  "UPDATE run SET release = '0.3.0', scene = json_set(scene, '$.air.density', 500)");
    drench_exits(0, "run", "a.json", "--out", "out");
    uint64_t before = workspace_fingerprint("out/recording.drench");
    assert_mentions(drench_exits(1, SUBMIT("a.json"), "--out", "out", "--set", "time.duration=1.6")->err,
                    "out holds other frames than the daemon's run");
    assert_int_equal(workspace_fingerprint("out/recording.drench"), before);
}

TEST(it_rides_out_a_crash_of_the_daemon) {
    sample_job_write("job.json", "\"sweep\": {\"seed\": [1, 2, 3, 4, 5, 6, 7, 8]}");
    static invocation client;
    invocation_start(&client, NULL, WORDS(SUBMIT("job.json"), EXPORTED, "remote"));
    eventually(workspace_count("data/sessions") > 0);
    service_signal(SIGKILL);
    service_wait();
    drench_exits(0, "run", "job.json", EXPORTED, "local");
    start_daemon(address);
    invocation_wait(&client);
    if (client.status != 0) fail_msg("%s", client.err);
    assert_mentions(client.err, "trying again");
    assert_int_equal(workspace_count("data/jobs"), 1);
    sample_job_compare("local", "remote", 8);
}

TEST(what_is_wrong_is_named) {
    sample_job_write("job.json", "\"runs\": [{}]");
    assert_mentions(drench_exits(2, SUBMIT("job.json"), "--export", "pc2", "--out", "out")->err, "pc2");
    assert_false(workspace_has("out"));
    assert_int_equal(workspace_count("data/jobs"), 0);
    invocation_write_scene("a.json");
    const char *url = web_format("http://%s", address);
    assert_mentions(drench_exits(2, "submit", "a.json")->err, "--server");
    assert_mentions(drench_exits(2, "submit", "a.json", "--server", web_format("ftp://%s", address))->err, "URL");
    assert_mentions(drench_exits(2, "submit", "a.json", "--server", url)->err, "needs a token");
    const invocation *wrong = drench_exits(2, "submit", "a.json", "--server", url, "--token", "not-the-right-token");
    assert_mentions(wrong->err, "the token is wrong");
    assert_null(strstr(wrong->err, "not-the-right-token"));
    service_signal(SIGTERM);
    service_wait();
    assert_mentions(drench_exits(1, SUBMIT("a.json"), "--patience", "0")->err, "no answer from");
    service_start(WORDS("serve", "--listen", address, "--data", "data", "--max-cells", "100"));
    assert_mentions(drench_exits(2, SUBMIT("a.json"))->err, "a.json: error: /domain");
    sample_job_write("job.json", "\"runs\": [{\"domain\": {\"cell\": 0.0625}}]");
    drench_exits(2, SUBMIT("job.json"), "--out", "out");
    sample_job_write("job.json", "\"runs\": [{}]"); /* mended, it may have the same folder */
    drench_exits(0, SUBMIT("job.json"), "--out", "out");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(it_fetches_what_run_writes_failures_too, enter, service_leave),
        cmocka_unit_test_setup_teardown(meshes_go_up_once_and_the_same_command_makes_no_second_job, enter,
                                        service_leave),
        cmocka_unit_test_setup_teardown(a_lone_scene_lands_in_the_folder_itself, enter, service_leave),
        cmocka_unit_test_setup_teardown(a_fetch_keeps_what_the_user_has_changed, enter, service_leave),
        cmocka_unit_test_setup_teardown(a_fetch_does_not_cut_back_a_run_that_has_come_further, enter, service_leave),
        cmocka_unit_test_setup_teardown(a_fetch_does_not_replace_the_frames_of_another_release, enter, service_leave),
        cmocka_unit_test_setup_teardown(it_rides_out_a_crash_of_the_daemon, enter, service_leave),
        cmocka_unit_test_setup_teardown(what_is_wrong_is_named, enter, service_leave),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
