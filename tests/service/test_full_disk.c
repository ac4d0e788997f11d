/* The daemon on a small disk of the test's own, which another program fills. */
#include "support/expect.h"
#include "support/service.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/mount.h>
#include <sys/stat.h>

static const char TRIANGLE[] = "v 0 .5 0\nv 1 .5 0\nv 0 .5 1\nf 1 2 3\n";
static const char JOB[] = "{\"scene\": " SHORT_SCENE ", \"runs\": [{}]}";
static const char JOB_WITH_MESH[] =
    "{\"scene\": {\"domain\": {\"size\": [1, 1, 1], \"cell\": 0.25}, \"time\": {\"duration\": 0.1}, \"obstacles\":"
    " {\"o\": {\"shape\": {\"type\": \"mesh\", \"file\": \"t.obj\"}}}}, \"runs\": [{}]}";

/* In a user namespace any user may mount a tmpfs, which no other process sees. False if the system forbids it. */
static bool mount_small_disk(void) {
    const char *users = web_format("0 %u 1", geteuid()), *groups = web_format("0 %u 1", getegid());
    if (unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0) return false;
    const char *const maps[][2] = {{"setgroups", "deny"}, {"uid_map", users}, {"gid_map", groups}};
    for (int i = 0; i < 3; i++) {
        int file = open(web_format("/proc/self/%s", maps[i][0]), O_WRONLY | O_CLOEXEC);
        bool is_written = write(file, maps[i][1], strlen(maps[i][1])) > 0;
        close(file);
        if (!is_written) return false;
    }
    return mkdir("data", 0700) == 0 && mount("tmpfs", "data", "tmpfs", 0, "size=8m") == 0;
}

static int leave_small_disk(void **state) {
    umount2("data", MNT_DETACH);
    return service_leave(state);
}

static void fill_disk(void) {
    static const char PAGE[4096];
    int file = open("data/filler", O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    while (write(file, PAGE, sizeof PAGE) > 0) continue;
    close(file);
}

static void expect_no_room(const char *method, const char *path, const char *body) {
    fill_disk();
    assert_mentions(web_string(web_expect(507, method, path, body), "detail"), "the disk is full");
}

static void expect_same(const char *path, const web_answer *before) {
    const web_answer *now = web_expect(200, "GET", path, NULL);
    assert_int_equal(now->size, before->size);
    if (strcmp(web_header(now, "Content-Type"), "application/zip") == 0) return; /* it holds the time of the request */
    assert_memory_equal(now->body, before->body, now->size);
}

TEST(what_needs_room_gets_507_and_nothing_is_lost) {
    if (!mount_small_disk()) skip();
    service_start(NULL);
    web_expect(201, "PUT", "/v1/assets/t.obj", TRIANGLE);
    const char *job_path = web_format("/v1/jobs/%s", web_string(web_expect(201, "POST", "/v1/jobs", JOB), "id"));
    eventually(strcmp(web_string(web_expect(200, "GET", job_path, NULL), "state"), "finished") == 0);
    const char *done = service_create(SHORT_SCENE, "pace=fast");
    service_outcome(done);
    const char *const reads[] = {"/v1/assets/t.obj", web_format("%s/table", job_path), web_format("%s/stats", done),
                                 web_format("%s/frames/1", done), web_format("%s/export?format=safetensors", done)};
    const char *const paused[] = {service_create(SHORT_SCENE, "paused=true"),
                                  service_create(ENDLESS_SCENE, "paused=true")};
    enum { READS = sizeof reads / sizeof *reads };
    const web_answer *before[READS];
    for (int i = 0; i < READS; i++) before[i] = web_expect(200, "GET", reads[i], NULL);

    expect_no_room("PUT", "/v1/assets/t.obj", "v 0 0 0\n");
    expect_no_room("POST", "/v1/jobs", JOB);
    expect_no_room("POST", "/v1/jobs", JOB_WITH_MESH);
    expect_no_room("POST", "/v1/sessions", SHORT_SCENE);
    expect_no_room("POST", web_format("%s/fork?frame=1", done), NULL);
    expect_no_room("GET", web_format("%s/export?format=drench", done), NULL);
    assert_int_equal(workspace_count("data/assets") + workspace_count("data/jobs"), 2);
    for (int i = 0; i < 2; i++) expect_no_room("POST", web_format("%s/step", paused[i]), TILT);
    assert_int_equal(workspace_count("data/sessions"), 4);
    for (int i = 0; i < READS; i++) expect_same(reads[i], before[i]);

    service_signal(SIGKILL);
    service_wait();
    fill_disk();
    service_start(NULL);
    for (int i = 0; i < READS; i++) expect_same(reads[i], before[i]);
    for (int i = 0; i < 2; i++)
        assert_string_equal(web_string(web_expect(200, "GET", paused[i], NULL), "state"), "paused");
    expect_no_room("PUT", "/v1/assets/new.obj", TRIANGLE);
    expect_no_room("POST", "/v1/sessions", SHORT_SCENE);
    web_expect(204, "DELETE", job_path, NULL);
    fill_disk();
    web_expect(204, "DELETE", done, NULL);
}

TEST(a_command_that_cannot_be_stored_gets_507_and_works_after_a_restart) {
    static const char *const COMMANDS[][3] = {
        {"PATCH", "scene", "{\"gravity\": [0, -1]}"}, {"POST", "step", NULL}, {"POST", "resume", NULL}};
    if (!mount_small_disk()) skip();
    service_start(NULL);
    for (int i = 0; i < 3; i++) {
        const char *live = service_create(SHORT_SCENE, "paused=true"), *its_scene = web_format("%s/scene", live);
        const char *command = web_format("%s/%s", live, COMMANDS[i][1]);
        web_expect(200, "POST", web_format("%s/step?frames=2", live), NULL);
        const web_answer *before = web_expect(200, "GET", its_scene, NULL);
        const web_answer *second = web_expect(200, "GET", web_format("%s/frames/2", live), NULL);
        expect_no_room(COMMANDS[i][0], command, COMMANDS[i][2]);
        service_signal(SIGTERM);
        service_wait();
        assert_int_equal(unlink("data/filler"), 0);
        service_start(NULL);
        assert_string_equal(web_string(web_expect(200, "GET", live, NULL), "state"), "paused");
        expect_same(its_scene, before);
        service_check_frame(live, 2, second);
        web_expect(200, COMMANDS[i][0], command, COMMANDS[i][2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(what_needs_room_gets_507_and_nothing_is_lost, workspace_enter,
                                        leave_small_disk),
        cmocka_unit_test_setup_teardown(a_command_that_cannot_be_stored_gets_507_and_works_after_a_restart,
                                        workspace_enter, leave_small_disk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
